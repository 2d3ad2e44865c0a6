//! Clicks in the languages that `scoped.rs` and the folders do not cover. The marks are explained in `support/marks.rs`.

use crate::support::{check_clicks, check_jumps};

/// For names that are defined once: the API calls each a guess, and a click goes straight there.
#[track_caller]
fn check_by_name(fixture: &str) {
    check_jumps(fixture);
    check_clicks(fixture);
}

#[test]
fn names_in_shell_lead_to_their_definitions() {
    check_by_name(
        "//- t/lib.sh
        «variable»ROOT=/srv
        «function»build() { local «local»to=1; echo $‹variable›ROOT $‹local›to; }
        «dashed»build-all() { ‹function›build; }
        ‹dashed›build-all
        //- t/run.sh
        ‹function?›build all",
    );
}

#[test]
fn names_in_cmake_lead_to_their_definitions() {
    check_by_name(
        "//- t/cmake/Tools.cmake
        option(«option»FAST Quick)
        function(«function»add_tool «parameter»name)
          set(«local»FAST ${‹parameter›name})
          message(${‹local›FAST})
        endfunction()
        MACRO(«macro»set_flags)
        ENDMACRO()
        //- t/CMakeLists.txt
        ‹function?›add_tool(a)
        ‹function?›ADD_TOOL(${‹option?›FAST})
        ‹macro?›set_flags()",
    );
}

#[test]
fn names_in_assembly_lead_to_their_definitions() {
    check_by_name(
        "//- t/a.s
        .macro «macro»save
        .endm
        «label»start:
          ‹macro?›save
          jmp ‹label›start",
    );
}

#[test]
fn assembly_and_c_name_each_other() {
    check_jumps(
        "//- t/spin.S
          .globl spin
        «spin»spin:
          call ‹wait?›wait
        ENTRY(«halt»halt)
        //- t/wait.c
        void spin(void); void halt(void);
        void «wait»wait(void) { ‹spin›spin(); ‹halt›halt(); }",
    );
}

#[test]
fn a_script_is_known_by_its_first_line() {
    check_jumps(
        "//- t/bin/tidy
#!/usr/bin/env -S python3.12 -u
def «sweep»sweep(): pass
‹sweep›sweep()
//- t/bin/notes
#!/usr/bin/pythonic
def sweep(): pass
‹›sweep()",
    );
}

#[test]
fn a_name_leads_to_its_nearest_namesake_in_its_own_language() {
    check_jumps(
        "//- t/far/lib.py
def run(): pass
//- t/near/lib.py
def «near»run(): pass
//- t/near/lib.go
package lib
func build() {}
//- t/near/use.py
‹near?›run(); ‹›build(); ‹›unknown()",
    );
}

#[test]
fn in_ir_each_sigil_has_its_own_names() {
    check_jumps(
        "//- t/a.ll
        %«type»x = type { i8 }
        @«global»x = global %‹type›x zeroinitializer
        !x = !{!‹zero›0}
        define void @f(i8 %«value»x) #‹group›0 {
          store i8 %‹value›x, ptr @‹global›x, !note !‹zero›0
        }
        attributes #«group»0 = { nounwind }
        !«zero»0 = !{}",
    );
}

#[test]
fn in_ir_names_may_be_numbered_or_quoted_or_used_before_they_are_defined() {
    check_jumps(
        r#"//- t/a.ll
        declare void @"«quoted»a b"(i8)
        define void @f(i8 %«first»0,
                       i8 %«second»1) {
        «entry»entry:
          br label %‹loop›2
        «loop»2:
          %i = phi i8 [ %‹first›0, %‹entry›entry ], [ %‹next›next, %‹loop›2 ]
          %«next»next = add i8 %i, %‹second›1
          call void @"‹quoted›a b"(i8 %i)
        }"#,
    );
}

#[test]
fn in_ir_a_comment_names_functions_but_no_values_and_a_string_names_nothing() {
    check_jumps(
        r#"//- t/a.ll
        @s = constant [2 x i8] c"@‹›f"
        define void @«f»f(i8 %x) {
          ; CHECK: call @‹f›f(i8 %‹›x)
          ‹›call void @‹›elsewhere()
        }
        //- t/b.ll
        define void @elsewhere() { ret void }"#,
    );
}
