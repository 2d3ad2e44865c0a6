//! The comments, debug records and rarer names of LLVM IR.

use crate::support::{Project, check_jumps};

#[test]
fn a_block_comment_defines_and_hides_nothing() {
    let project = check_jumps(
        r#"//- t/a.ll
        /* It's "open;
        define i8 @retired() {
        */ @«first»first = global i8 0 ; /* not a comment's start
        define i8 @f(i8 /* { */ %«x»x /* @odd */) { /* }
          %sum = add i8 %‹›x, 0
        old: */
          %«sum»sum = add i8 %‹x›x, 1
          br label %‹done›done
        /* here */ «done»done:
          ret i8 %‹sum›sum
        } /* the end */
        @text = constant [2 x i8] c"/*"
        @«late»late = global ptr @‹first›first
        /* a note */ @noted = global ptr @‹late›late"#,
    );
    assert!(project.hits("defs:retired").is_empty());
    assert_eq!(project.hits("defs:noted"), ["t/a.ll:14"]);
}

#[test]
fn a_pattern_in_a_comment_of_machine_ir_opens_no_block() {
    let project =
        Project::indexed("//- t/a.mir\n# RUN: rm %t/*\n--- |\n  define void @f() { ret void }\n");
    assert_eq!(project.hits("defs:f"), ["t/a.mir:3"]);
}

#[test]
fn debug_records_comdats_and_summaries_have_names() {
    let project = check_jumps(
        r#"//- t/a.ll
        $«group»group = comdat any
        define void @f(i24 %«x»x) comdat($‹group›group) {
          #dbg_value(i24 %‹x›x, !‹variable›1, !DIExpression(), !‹variable›1)
          br label %‹odd›$odd
        «odd»$odd:
          ret void
        }
        !«variable»1 = !DILocalVariable(name: "x")
        ^«module»0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
        ^1 = gv: (name: "f", summaries: (function: (module: ^‹module›0)))"#,
    );
    let page = project.site().main_of("/xref/t/a.ll");
    assert!(page.contains("dbg_value") && !page.contains("dbg_value</a>"), "{page}");
}
