//! The names in `.mir`, `.mlir` and assembly.

use crate::support::{Project, check_jumps};

const TARGETS: &str = r#"//- t/include/Target.td
class Instruction<string n, string text = ""> { string Namespace = n; string AsmString = text; bit isCodeGenOnly = 0; }
class InstAlias<string text> { string AsmString = text; }
def «copy»COPY : Instruction<"TargetOpcode">;
//- t/lib/Kite/Kite.td
include "Target.td"
def «kite»ADD : Instruction<"Kite", "add $a, $b">;
def «small»tDIP : Instruction<"Kite", "dip.w\t$a">;
def «both»LIFT : Instruction<"Kite", "lift{l}\t{$a, $b|$b, $a}">;
def «jump»Jcc : Instruction<"Kite", "j.$cc $to">;
def «dot»ADD_rec : Instruction<"Kite", "add. $a">;
def Hidden : Instruction<"Kite", "add $a"> { let isCodeGenOnly = 1; }
def «alias»: InstAlias<"rest">;
//- t/lib/Wren/Wren.td
include "Target.td"
def «wren»ADD : Instruction<"Wren", "ADD $a">;
"#;

#[test]
fn an_opcode_leads_to_the_instruction_of_the_tests_target() {
    check_jumps(&format!(
        "{TARGETS}//- t/test/Kite/a.mir
        name: ADD
        body: |
          «block»bb.0:
            ; CHECK: [[A:%[0-9]+]]:gpr = ‹kite›ADD $r0
            %0:gpr = nsw ‹kite›ADD %1, %‹›ADD
            frame-setup ‹small›tDIP $r0
            $r1 = ‹copy›COPY %0
        //- t/test/other/b.mir
        # RUN: llc -mtriple=wren-none
            $r0 = ‹wren›ADD $r0
        //- t/test/other/c.mir
            $r0 = ‹kite?›ADD $r0"
    ));
}

#[test]
fn a_mnemonic_leads_to_its_instruction_and_not_to_a_label() {
    let project = check_jumps(&format!(
        "{TARGETS}//- t/test/Kite/a.s
        «label»add: ‹kite›add r0, r1
          ‹small›dip.w ‹label›add
          ‹both›liftl r0, r1
          ‹both›lift r1, r0
          ‹jump?›j.eq done
          ‹dot›add. r0
          ‹alias›rest
          ‹›unknown r0
        //- t/test/Wren/b.s
          ‹wren›add r0
          ‹›lift r0
        //- t/test/Wren/c.s
        .macro «macro»add
        .endm
          ‹macro?›add
        unknown:"
    ));
    assert!(project.hits("defs:add path:lib").is_empty());
}

#[test]
fn a_mnemonic_that_records_of_one_defm_share_is_a_guess() {
    let project = Project::indexed(&format!(
        r#"{TARGETS}//- t/lib/Lark/Lark.td
        include "Target.td"
        multiclass Forms {{ def rr : Instruction<"Lark", "sub $a">; def rmi : Instruction<"Lark", "sub $m">; }}
        defm SUB : Forms;
        //- t/test/Lark/a.s
          sub r0
          sub_e32 r0"#
    ));
    for line in [1, 2] {
        let place = format!("resolve?tree=t&path=test/Lark/a.s&line={line}&column=11");
        let found = project.site().api(&place);
        let names = found["symbols"].as_array().unwrap().iter().map(|it| it["name"].as_str());
        assert_eq!(names.flatten().collect::<Vec<_>>(), ["SUBrr", "SUBrmi"]);
        assert_eq!(found["certain"], false);
    }
}

#[test]
fn mlir_names_its_dialects_records() {
    check_jumps(
        r#"//- t/Ops.td
        class Dialect { string name = "nest"; }
        def D : Dialect;
        class Op<string n> { Dialect opDialect = D; string opName = n; }
        class TypeDef<string n> { Dialect dialect = D; string mnemonic = n; }
        def «op»WeaveOp : Op<"weave">;
        def «long»TightOp : Op<"weave.tight">;
        def «type»Egg : TypeDef<"egg">;
        //- t/test/a.mlir
        // CHECK: ‹op›nest.weave
        // A word on ‹›nest.weave.
        %0 = ‹op›nest.weave : !‹type›nest.egg
        "‹op›nest.weave"() : () -> ()
        ‹long›nest.weave.tight
        ‹›nest.‹›other
        //- t/test/b.mlir
        func.func @other() {}
        //- t/test/c.fir
        %0 = ‹op›nest.weave"#,
    );
}

#[test]
fn values_blocks_and_symbols_of_mlir_lead_within_their_file() {
    check_jumps(
        r#"//- t/test/a.mlir
        #«map»map = affine_map<(i) -> (i)>
        memref.global "private" @«table»table : memref<4xi8>
        func.func @«f»f(%«x»x: i32) {
          %«a»a, %«b»b:2 = nest.split %‹x›x {by = #‹map›map, from = @‹table›table}
          scf.for %«i»i = %‹a›a to %‹b›b#1 {
            %«inner»t = nest.use %‹i›i : i32
            nest.use %‹inner›t : i32
          }
          %«outer»t = nest.use %‹a›a : i32
          cf.br ^‹done›done(%‹outer›t : i32)
        ^«done»done(%«r»r: i32):
          return %‹r›r : i32
        }
        func.func private @«bare»bare(%y: i32) -> i32
        func.func @g(%«other»x: i32) {
          call @‹f›f(%‹other›x) : (i32) -> ()
          call @‹bare›bare()
          cf.br ^‹›done
        }
        // -----
        func.func @«second»f() { call @‹second›f() }
        //- t/test/b.mlir
        func.func @h() { call @‹›f() }"#,
    );
}

#[test]
fn an_instructions_page_lists_its_tests_apart() {
    let site = Project::demo().site();
    let page = site.main_of("/symbol?name=Wren::MULHI&tree=toyc-2.0");
    insta::assert_snapshot!(&page[page.find("<section id=\"references\"").unwrap()..]);
    let found = site.api("symbol?name=Wren::MULHI&tree=toyc-2.0");
    let id = found["symbols"][0]["id"].as_str().unwrap();
    let tests = site.api(&format!("references?tree=toyc-2.0&symbol={id}&use=test"));
    let paths =
        tests["references"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
    let mir = "test/CodeGen/Wren/mulhi.mir";
    assert_eq!(paths.collect::<Vec<_>>(), [mir, mir, "test/MC/Wren/mulhi.s"]);
}
