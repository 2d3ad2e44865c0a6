//! Clicks outside C++ and TableGen. The marks are explained in `support/marks.rs`.
//!
//! Only LLVM IR has rules of lookup. Elsewhere a name leads to its namesakes, as a guess.

use crate::support::{check_clicks, check_jumps};

/// For names that are defined once: the API calls each a guess, and a click goes straight there.
#[track_caller]
fn check_by_name(fixture: &str) {
    check_jumps(fixture);
    check_clicks(fixture);
}

#[test]
fn names_in_python_lead_to_their_definitions() {
    check_by_name(
        "//- t/shape.py
«limit»LIMIT = 3
class «class»Shape:
    «field»sides = 0
    def «method»area(self): return self.‹field?›sides
«lambda»twice = lambda x: 2 * x
//- t/use.py
def run(): return ‹lambda?›twice(‹class?›Shape().‹method?›area()) + ‹limit?›LIMIT",
    );
}

#[test]
fn names_in_rust_lead_to_their_definitions() {
    check_by_name(
        "//- t/shape.rs
        struct «struct»Shape { «field»sides: u32 }
        enum «enum»Fill { «variant»Solid }
        trait «trait»Draw {}
        const «const»LIMIT: u32 = 3;
        impl ‹struct?›Shape { fn «method»area(&self) -> u32 { self.‹field?›sides } }
        macro_rules! «macro»twice { () => {} }
        //- t/use.rs
        fn run(s: ‹struct?›Shape, _: &dyn ‹trait?›Draw) { s.‹method?›area(); ‹enum?›Fill::‹variant?›Solid; ‹const?›LIMIT; ‹macro?›twice!(); }",
    );
}

#[test]
fn names_in_go_lead_to_their_definitions() {
    check_by_name(
        "//- t/shape.go
        package shape
        type «struct»Shape struct { «field»sides int }
        const «const»Limit = 3
        func (s *‹struct?›Shape) «method»Area() int { return s.‹field?›sides }
        func «func»New() *Shape { return nil }
        //- t/use.go
        package shape
        func run() int { return ‹func?›New().‹method?›Area() + ‹const?›Limit }",
    );
}

#[test]
fn names_in_java_lead_to_their_definitions() {
    check_by_name(
        "//- t/Shape.java
        interface «interface»Drawn {}
        enum «enum»Fill { «constant»SOLID }
        class «class»Shape implements ‹interface?›Drawn { int «field»sides;
          int «method»area() { return ‹field?›sides; } }
        //- t/Use.java
        class Use { Object run(‹class?›Shape s) { s.‹method?›area(); return ‹enum?›Fill.‹constant?›SOLID; } }",
    );
}

#[test]
fn javascript_and_typescript_name_each_other() {
    check_by_name(
        "//- t/shape.js
        export class «class»Shape { «method»area() { return ‹const?›LIMIT; } }
        export function «function»make() { return ‹arrow?›twice(1); }
        const «const»LIMIT = 3;
        //- t/types.ts
        export interface «interface»Sized { «field»size: number }
        export type «alias»Id = string;
        export const «arrow»twice = (x: number) => 2 * x;
        //- t/use.tsx
        function run(s: ‹interface?›Sized, id: ‹alias?›Id): ‹class?›Shape { return <b>{‹function?›make().‹method?›area() + s.‹field?›size}</b>; }",
    );
}

#[test]
fn names_in_shell_lead_to_their_definitions() {
    check_by_name(
        "//- t/lib.sh
        «variable»ROOT=/srv
        «function»build() { echo $‹variable?›ROOT; }
        //- t/run.sh
        ‹function?›build all",
    );
}

#[test]
fn names_in_cmake_lead_to_their_definitions() {
    check_by_name(
        "//- t/cmake/Tools.cmake
        function(«function»add_tool name)
        endfunction()
        MACRO(«macro»set_flags)
        ENDMACRO()
        //- t/CMakeLists.txt
        ‹function?›add_tool(a)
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
          jmp ‹label?›start",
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
