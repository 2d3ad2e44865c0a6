//! The values of fields, the lines that set them, and encodings.

use super::{TARGET, record, rows, site_of, values};
use crate::support::Project;

#[test]
fn each_kind_of_value_is_printed_with_its_type() {
    let site = site_of(
        r#"def op; class Unit; def Alu : Unit; deftype Count = int;
        def A {
          bit Flag = true;
          Count Number = 0b101;
          bits<4> Half = -2;
          string Text = "a" # 1;
          code Plain = "b";
          string Body = [{ return; }] # "c";
          list<bits<2>> Pairs = [1, 2];
          list<Unit> Units = [Alu];
          list<int> None = [];
          dag Tree = (op:$top Alu:$a, $b, (op), "s", 0b10);
          int Unset = ?;
        }"#,
    );
    assert_eq!(
        rows(&record(&site, "A")["fields"], &["/type", "/name", "/value"]),
        [
            "bit Flag 1",
            "int Number 5",
            "bits<4> Half { 1, 1, 1, 0 }",
            r#"string Text "a1""#,
            r#"string Plain "b""#,
            "code Body [{ return; c}]",
            "list<bits<2>> Pairs [{ 0, 1 }, { 1, 0 }]",
            "list<Unit> Units [Alu]",
            "list<int> None []",
            r#"dag Tree (op:top Alu:$a, ?:$b, (op), "s", { 1, 0 })"#,
            "int Unset ?",
        ]
    );
}

#[test]
fn unset_bits_are_named_by_their_field() {
    let site = site_of(
        "class I { bits<3> imm; bit wide; bits<2> mode; bits<6> Inst = {imm{2-1}, wide, mode, ?}; }
        def A : I { let mode{0} = 1; }
        def B : I { let imm = 4; let wide = 0; let Inst{0} = Inst{5}; }",
    );
    let inst = |name| {
        values(&record(&site, name)).into_iter().find(|row| row.starts_with("Inst")).unwrap()
    };
    assert_eq!(inst("A"), "Inst { imm{2}, imm{1}, wide, mode{1}, 1, ? }");
    assert_eq!(inst("B"), "Inst { 1, 0, 0, mode{1}, mode{0}, 1 }");
}

#[test]
fn an_anonymous_record_is_spelled_by_its_class_and_arguments() {
    let site = site_of(
        "class Box<int a, int b = 2, int c = 3> { int Sum = !add(a, b, c); }
        def A { list<Box> Boxes = [Box<1>, Box<1, c = 5>]; int Sum = Boxes[1].Sum; }",
    );
    assert_eq!(values(&record(&site, "A")), ["Boxes [Box<1>, Box<1, c = 5>]", "Sum 8"]);
}

#[test]
fn a_field_has_the_line_that_set_it_last_and_defaults_come_last() {
    let site = site_of(
        "class Base<int given, int usual = 7> {
          int Untouched = 0;
          int Usual = usual;
          int Given = given;
          int Doubled = !mul(Given, 2);
          int ByClass = 0; int ByLet = 0; int ByBody = 0; int ByDefm = 0; int ByMixin = 0;
        }
        class Derived : Base<1> { let ByClass = 1; let ByLet = 1; }
        class Mixin { int ByMixin = 5; }
        multiclass M {
          let ByLet = 2, ByBody = 2 in
          def x : Derived { let ByBody = 3; let ByDefm = 3; }
        }
        let ByDefm = 4 in
        defm A : M, Mixin;",
    );
    assert_eq!(
        rows(&record(&site, "Ax")["fields"], &["/name", "/value", "/site/line", "/default"]),
        [
            "Given 1 4 false",
            "Doubled 2 5 false",
            "ByClass 1 8 false",
            "ByLet 2 11 false",
            "ByBody 3 12 false",
            "ByDefm 4 14 false",
            "ByMixin 5 9 false",
            "Untouched 0 2 true",
            "Usual 7 3 true",
        ]
    );
}

#[test]
fn declaring_a_field_again_sets_it_only_if_the_value_differs() {
    let site = site_of(
        "class Base { list<int> Same = []; int Other = 0; }
        class Again : Base { list<int> Same = []; int Other = 1; }
        def A : Again;",
    );
    let fields = rows(&record(&site, "A")["fields"], &["/name", "/default"]);
    assert_eq!(fields, ["Other false", "Same true"]);
}

#[test]
fn a_loop_variable_hides_a_field_of_its_name() {
    let site = site_of(
        "class Part<int width> { int Size = width; int InClass = Size; }
        multiclass M { def x : Part<64> { int InBody = Size; } }
        foreach Size = [2] in { def A : Part<64> { int InBody = Size; } defm B : M; }",
    );
    for name in ["A", "Bx"] {
        assert_eq!(values(&record(&site, name)), ["Size 64", "InClass 2", "InBody 2"], "{name}");
    }
}

#[test]
fn bits_from_an_unset_record_are_unset() {
    let site = site_of(
        "class Kind { bits<2> Code = 1; }
        class I { field bits<3> Inst; Kind K; let Inst{1-0} = K.Code; }
        def A : I { let Inst{2-1} = 0; }",
    );
    assert_eq!(values(&record(&site, "A"))[0], "Inst { 0, 0, ? }");
}

#[test]
fn records_of_one_line_have_their_own_values() {
    let site = site_of("foreach n = [1, 11] in def R#n { int Twice = !mul(n, 2); }");
    assert_eq!(values(&record(&site, "R11")), ["Twice 22"]);
    assert_eq!(values(&record(&site, "R1")), ["Twice 2"]);
}

#[test]
fn an_encoding_is_cut_into_bit_fields() {
    let site = Project::indexed(TARGET).site();
    let columns = ["/high", "/low", "/kind", "/value", "/name", "/site/line"];
    assert_eq!(
        rows(&record(&site, "ADD")["encoding"], &columns),
        [
            "11 8 fixed 0110 opcode 8",
            "7 5 operand rd{2-0} null 9",
            "4 3 unset ?? null 7",
            "2 0 operand rs{2-0} null 10",
        ]
    );
}

#[test]
fn scattered_bits_of_an_operand_are_fields_of_their_own() {
    let site = site_of(
        "def A { bits<4> imm; bits<5> Inst = {imm{0}, imm{3-2}, 0b1, imm{1}}; }
        def Pseudo { bits<5> Inst; }",
    );
    let encoding = |name| rows(&record(&site, name)["encoding"], &["/value"]);
    assert_eq!(encoding("A"), ["imm{0}", "imm{3-2}", "1", "imm{1}"]);
    assert!(encoding("Pseudo").is_empty());
}

#[test]
fn a_target_that_numbers_bits_from_the_top_is_drawn_as_its_machine_word() {
    let site = site_of(
        "def A { bits<3> rd; bits<7> Inst; let Inst{0-3} = 0b0111; let Inst{4-6} = rd; }
        class Info { bit isLittleEndianEncoding = 1; }
        def Set : Info;
        class Target { Info InstructionSet = Set; }
        def Lark : Target;",
    );
    let encoding = rows(&record(&site, "A")["encoding"], &["/high", "/low", "/value"]);
    assert_eq!(encoding, ["6 3 0111", "2 0 rd{2-0}"]);
}
