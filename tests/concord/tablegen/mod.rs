//! TableGen's records, and their names in C++ and IR. The marks are explained in `support/marks.rs`.

mod broken;
mod clicks;
mod includes;
mod ir;
mod limits;
mod values;

use itertools::Itertools;

use crate::support::{Project, check_jumps};

/// `source` must make the records named in `expected` and no others, with no fault.
#[track_caller]
fn check_records(source: &str, expected: &str) {
    let project = Project::new(&format!("//- t/a.td\n{source}"));
    assert_eq!(project.index().trees[0].notes, []);
    assert_eq!(records(&project), expected);
}

fn records(project: &Project) -> String {
    let engine = project.engine();
    let tables = engine
        .tree("t")
        .unwrap()
        .file_ids()
        .map(|id| engine.snapshot().file(id).analysis().unwrap());
    let steps = tables.flat_map(|table| table.symbols).filter(|symbol| symbol.step.is_some());
    steps.map(|symbol| symbol.name).sorted().dedup().join(" ")
}

#[test]
fn names_are_pasted_through_multiclasses() {
    check_records(
        r#"multiclass Inner<string s = "x"> { def _#s; def P#NAME; defvar n = NAME#"v"; def n; def : C; }
        class C;
        multiclass Outer<int w> : Inner { defm w : Inner<s = "y">; defm "" : Inner<"z">; defm : Inner; }
        defm A : Outer<8>, C;"#,
        "A8_y A8v A_x A_z Av PA PA8",
    );
}

#[test]
fn loops_conditions_and_the_preprocessor() {
    check_records(
        r#"#define ON
        defvar sizes = [8] # !listsplat(16, 1);
        foreach i = {0-1, 3...2} in if !ne(i, 1) then def R#i; else def One;
        foreach s = sizes in let X = s in def W#s#sizes;
        #ifndef ON
        def Off;
        #else
        def On;
        #endif"#,
        "On One R0 R2 R3 W16sizes W8sizes",
    );
}

#[test]
fn the_last_word_on_a_field_counts() {
    check_records(
        r#"class A<string s> { string N = s; string Twice = N # N; string Own = NAME; }
        class B<int n = 1, int m = !add(n, 1)> : A<"b" # m>;
        multiclass M { let N = "in" in def x : B; def y : B { let N = "body"; } }
        defset list<A> All = { def p : B; let N = "let" in { def q : B; defm r : M; } defm s : M; def : A<"anon">; }
        foreach a = All in def Z#a.Twice;
        def Y#!cast<A>("s" # "x").Own#B<5>.N;"#,
        "Ysxb6 Zanonanon Zb2b2 Zbodybody Zinin Zletlet p q rx ry sx sy",
    );
}

#[test]
fn bang_operators() {
    for (value, text) in [
        (r#"!interleave(!foreach(i, !filter(i, !range(5), !and(i, 1)), !shl(i, 1)), "_")"#, "2_6"),
        (r#"!foldl("", ["a", "b"], all, one, !toupper(one) # all)"#, "BA"),
        (
            r#"!cond(!lt("b", "a"): "no", !empty(!tail([1])): !subst("x", "y", !substr("axbxc", 1, 3)))"#,
            "yby",
        ),
        (r#"!getdagname(!con((op 1:$a), !dag(op, [2], ["b"])), 1) # !size((op 1, 2))"#, "b2"),
        (r#"!if(!and(!isa<C>(op), !not(!exists<C>("none"))), [4, 5, 6][1...2][1], missing)"#, "6"),
        ("!add(0b1101{3-1}, {1, 0}, !div(-4, 2), !logtwo(9))", "9"),
    ] {
        check_records(&format!("class C; def op : C; def A#{value};"), &format!("A{text} op"));
    }
}

#[test]
fn a_fault_costs_only_what_depends_on_it() {
    let project = Project::new(
        r#"//- t/a.td
        include "missing.td"
        include "b.td"
        def Broken : ;
        class Loop<int n> { int Next = Loop<!add(n, 1)>.Next; }
        def A#Loop<0>.Next;
        foreach i = 0...1000000000 in def B#i;
        foreach i = 0...999 in foreach j = 0...999 in def C#i#_#j;
        multiclass M { def x#!unknown(1); def y; }
        multiclass Endless { defm x : Endless; }
        defm D : M;
        defm E : Endless;
        //- t/b.td
        include "a.td"
        def Kept;"#,
    );
    let notes = project.index().trees.remove(0).notes;
    insta::assert_snapshot!(notes.iter().join("\n"));
    assert_eq!(records(&project), "Dy Kept");
}

#[test]
fn cpp_leads_to_the_record_of_its_own_target() {
    let target = |name: &str, label: u8| {
        format!(
            "//- t/lib/{name}/{name}.td\ninclude \"base/Target.td\"\nlet Namespace = \"{name}\" in {{
            defm «{label}»ADD : ‹forms›Forms;
            def «class{label}»GPR : RegisterClass; }}
            def «feature{label}»Fast;\n"
        )
    };
    check_jumps(&format!(
        "//- t/include/base/Target.td
        class Instruction {{ string Namespace = \"\"; }}
        class RegisterClass {{ string Namespace; }}
        multiclass «forms»Forms {{
          def «1,2»rr : Instruction; }}
        {}{}//- t/build/WrenGenInstrInfo.inc
        namespace Wren {{ enum {{ «2»ADDrr }}; }}
        int Table[] = {{ Wren::‹2›ADDrr }};
        //- t/lib/use.cpp
        int a = Kite::‹1›ADDrr + Wren::‹2›ADDrr + Wren::‹class2›GPRRegClassID + Kite::‹feature1›Fast;
        int f() {{ using namespace Kite; return ‹1›ADDrr; }}",
        target("Kite", 1),
        target("Wren", 2)
    ));
}

#[test]
fn an_intrinsic_is_one_symbol_under_three_names() {
    let project = check_jumps(
        r#"//- t/a.td
        class Intrinsic<string name = ""> { string LLVMName = name; }
        def «1»int_sum : Intrinsic;
        def «2»int_sum_sat : Intrinsic;
        def «3»int_odd : Intrinsic<"llvm.wipe_line">;
        def : Intrinsic { dag Pattern = (‹1›int_sum 1); }
        //- t/a.cpp
        int a = Intrinsic::‹1›sum + Intrinsic::‹3›odd;
        //- t/a.ll
        declare i32 @‹1›llvm.sum.i32(i32)
        declare i32 @‹2›llvm.sum.sat.i32(i32)
        ; CHECK: call @‹3›llvm.wipe_line()"#,
    );
    for query in ["defs:llvm.sum.sat", "defs:Intrinsic::sum_sat"] {
        assert_eq!(project.hits(query), ["t/a.td:3"]);
    }
    assert_eq!(project.site().api("symbol?name=Intrinsic::odd")["symbols"][0]["name"], "int_odd");
}

#[test]
fn names_in_tablegen_are_links() {
    check_jumps(
        r#"//- t/isd.h
        namespace ISD { enum { «cpp»ADD }; }
        namespace Other { enum { ADD }; }
        //- t/a.td
        class «node»Node<string «op»op> { string «field»Opcode = ‹op›op; }
        class Other { string Opcode; }
        def «add»add : ‹node›Node<"ISD::‹cpp›ADD">;
        multiclass «m»M<‹node›Node «arg»add> {
          foreach «i»i = [1] in def x#‹i›i : Node<""> { let ‹field›Opcode = ‹arg›add.Opcode; } }
        defm A : ‹m›M<‹add›add>;"#,
    );
}

#[test]
fn names_in_ir_lead_to_their_own_file_and_function() {
    check_jumps(
        r#"//- t/a.ll
        %«type»T = type { i8 }
        @«g»g = global %‹type›T zeroinitializer
        define i8 @«f»f(i8 %«x»x, ptr byval(%‹type›T) %p) #‹attributes›0 {
          %«sum»a.b = add i8 %‹x›x, 1, !note !‹meta›0
          br label %‹done›done
        «done»done:
          store i8 %‹sum›a.b, ptr @‹g›g
        }
        define void @h(i8 %«other»x) {
          call i8 @‹f›f(i8 %‹other›x)
        }
        attributes #«attributes»0 = { nounwind }
        !«meta»0 = !{}
        //- t/b.ll
        define void @f() { ret void }"#,
    );
}

#[test]
fn pages_show_the_chain_and_what_a_defm_makes() {
    let site = Project::demo().site();
    insta::assert_snapshot!(site.main_of("/symbol?name=Wren::MIN32rr&tree=toyc-2.0"));
    let defm =
        site.api("resolve?tree=toyc-2.0&path=lib/Target/Wren/WrenInstrInfo.td&line=19&column=6");
    assert_eq!(
        defm["symbols"][0]["makes"],
        serde_json::json!(["MIN16rr", "MIN16ri", "MIN32rr", "MIN32ri"])
    );
    let class = site.api("symbol?name=WrenInst&tree=toyc-2.0");
    assert_eq!(class["symbols"][0]["derived"].as_array().unwrap().len(), 4);
}

#[test]
fn a_name_that_uses_name_anywhere_takes_no_prefix() {
    check_records(
        r#"class Wrap<string s> { string Text = s; }
        def op;
        multiclass M {
          def !tolower(NAME);
          def "b" # [NAME][0];
          defvar wrapped = Wrap<NAME>.Text; def "c" # wrapped;
          def "d" # !getdagarg<string>((op NAME), 0);
          def !tolower("E"); }
        defm X : M;"#,
        "Xe bX cX dX op x",
    );
}

#[test]
fn a_body_may_have_variables_and_a_class_may_be_announced() {
    check_records(
        "class C;
        class C<int n> { defvar twice = !mul(n, 2); int F = !add(twice, 1); }
        def a : C<3>;
        foreach f = [a.F] in def R#f;",
        "R7 a",
    );
}

#[test]
fn a_directive_may_stand_within_a_statement() {
    check_records(
        "#define ON
        foreach i = [1,
        #ifdef OFF
          2,
        #else
          3,
        #endif
        #ifdef ON
          4,
        #endif
          5] in def R#i;
        def A {
        #ifdef ON
          int F;
        #endif
        }",
        "A R1 R3 R4 R5",
    );
}

#[test]
fn a_set_holds_the_records_of_an_anonymous_defm() {
    check_records(
        "class C<int n> { int N = n; }
        multiclass M { def x : C<1>; def y : C<2>; }
        defset list<C> All = { defm : M; }
        foreach c = All in def R#c.N;",
        "R1 R2",
    );
}

#[test]
fn a_let_may_append_or_prepend() {
    check_records(
        r#"def op;
        class C { string S = "c"; list<int> L = [1]; dag D = (op 1); string Open; int append = 0; }
        class Heir : C { let append S = "h"; let prepend L = [0]; }
        multiclass M { let append S = "i" in def x : Heir { let prepend S = "b"; } }
        let append S = "o", append = 7 in let append S = "p", append Open = "u" in defm m : M;
        def d : Heir { let append D = (op 2); let prepend D = (op 0); let append L = [2]; }
        def reset : Heir { let S = "r"; let append S = "s"; }
        foreach s = [mx.S, mx.Open, reset.S, !interleave(d.L, "")] in def R#s;
        foreach n = [mx.append, !getdagarg<int>(d.D, 2)] in def N#n;"#,
        "N2 N7 R012 Rbchiop Rrs Ru d mx op reset",
    );
}

#[test]
fn instances_are_those_made_so_far_in_the_order_of_their_names() {
    check_records(
        r#"class C<string s> { string S = s; }
        class Names<list<C> all> { string S = !interleave(!foreach(c, all, c.S), ""); }
        def r10 : C<"c">; def r2 : C<"b">; def : C<"a">;
        defvar early = !instances<C>();
        def held : Names<!instances<C>("^r")>;
        multiclass M<string regex> {
          foreach c = !instances<C>() in def _read#c.S;
          foreach c = !instances<C>(regex) in def _run#c.S; }
        def r3 : C<"d">;
        foreach s = [Names<early>.S, held.S, Names<!instances<C>()>.S] in def N#s;
        defm m : M<"3">;"#,
        "Nabc Nabdc Nbc held m_reada m_readb m_readc m_rund r10 r2 r3",
    );
}

#[test]
fn a_field_does_not_see_later_records() {
    check_records(
        r#"class C { int Later = !exists<C>("b"); int Own = !exists<C>(NAME); }
        def a : C; def b : C;
        foreach c = [a, b] in def R#c.Later#c.Own;"#,
        "R01 R11 a b",
    );
}

#[test]
fn a_name_that_holds_an_anonymous_one_is_no_symbol() {
    check_records("class C<int n>; foreach c = [C<1>] in def R#c; def Kept;", "Kept");
}

#[test]
fn a_conditional_may_choose_among_the_items_of_a_body() {
    check_records(
        r#"class C { string S = "plain"; bits<2> B = {0, 1}; }
        def a : C { let B{0} = 0;
        #ifdef OFF
          let S = "off";
        #endif
        }
        foreach s = [a.S] in def R#s;"#,
        "Rplain a",
    );
}

#[test]
fn a_conditional_may_open_a_block_or_follow_a_comment() {
    check_records(
        r#"class C { string S = "plain"; }
        /* a note */ #ifdef OFF
        let S = "off" in {
        #endif
          foreach i = [1] in def A#i : C;
        #ifdef OFF
        }
        #endif
        #ifndef OFF
        let S = "on" in
        #endif
        def b : C;
        foreach c = [A1, b] in def R#c.S;"#,
        "A1 Ron Rplain b",
    );
}

#[test]
fn a_multiclass_gives_its_parent_a_number_with_its_sign() {
    check_records(
        "class C<bits<5> given> { bits<5> F = given; }
        multiclass Base<bits<5> x> { def _#!eq(x, -1)#_#!cast<int>({0b1, x})#_#C<x>.F; }
        multiclass Heir : Base<-1>;
        defm direct : Base<-1>;
        defm heir : Heir;",
        "direct_0_63_31 heir_1_63_31",
    );
}
