//! What operators and other expressions evaluate to, as seen in the names of records.

use itertools::Itertools;
use serde_json::json;

use crate::support::Project;

const RECORDS: &str = r#"
class Base; class Other; class Sized<int n, string unit = "b"> : Base { int Size = n; string Unit = unit; int Unset; }
def op : Base; def alt : Other; def byte : Sized<8>;
class Mask<bits<4> given> { bits<4> Given = given; bits<4> Own = 5; }
deftype Count = int; deftype Nibble = bits<4>; deftype Nibbles = list<Nibble>;
class Code { bits<4> Half = 0; bits<8> Whole = {Half, Half}; Nibble Ones = -1; Nibbles All = [1, 2]; bits<2> Open; }
def three : Code { let Half = 3; } def patched : Code { let Half{0-1} = 0b10; let Half{3} = 1; }
class Wide { bits<100> Bits = 0; let Bits{99...96} = 9; } def wide : Wide;
class Fibonacci<int n> { int Value = !if(!lt(n, 2), n, !add(Fibonacci<!sub(n, 1)>.Value, Fibonacci<!sub(n, 2)>.Value)); }
"#;

/// Each expression must evaluate to its text, which is pasted into a record's name.
#[track_caller]
fn check_values(table: &[(&str, &str)]) {
    let mut source = String::from("//- t/a.td\n");
    source.push_str(RECORDS);
    for (row, (expression, _)) in table.iter().enumerate() {
        source.push_str(&format!("foreach value = [{expression}] in\ndef R{row}_#value;\n"));
    }
    let site = Project::indexed(&source).site();
    for (row, (expression, text)) in table.iter().enumerate() {
        let line = RECORDS.lines().count() + 2 * (row + 1);
        let def = site.api(&format!("resolve?tree=t&path=a.td&line={line}&column=5"));
        assert_eq!(def["symbols"][0]["makes"], json!([format!("R{row}_{text}")]), "{expression}");
    }
}

/// As [`check_values`], for lists, whose items are joined with `_`.
#[track_caller]
fn check_lists(table: &[(&str, &str)]) {
    let joined = table.iter().map(|(list, _)| format!(r#"!interleave({list}, "_")"#)).collect_vec();
    check_values(&joined.iter().zip(table).map(|(list, row)| (list.as_str(), row.1)).collect_vec());
}

#[test]
fn arithmetic() {
    check_values(&[
        ("!add(1, 2, 4)", "7"),
        ("!sub(3, 5)", "-2"),
        ("!mul(2, 3, -4)", "-24"),
        ("!div(7, 2)", "3"),
        ("!div(-7, 2)", "-3"),
        ("!logtwo(1)", "0"),
        ("!logtwo(1023)", "9"),
    ]);
}

#[test]
fn logic_and_shifts() {
    check_values(&[
        ("!and(14, 7, 12)", "4"),
        ("!or(1, 3, 8)", "11"),
        ("!xor(1, 3, 8)", "10"),
        ("!not(0)", "1"),
        ("!not(2)", "0"),
        ("!shl(3, 4)", "48"),
        ("!sra(-16, 2)", "-4"),
        ("!srl(-16, 60)", "15"),
    ]);
}

#[test]
fn comparisons() {
    // Each row compares a lesser, an equal and a greater operand.
    for (operator, truths) in
        [("eq", "010"), ("ne", "101"), ("lt", "100"), ("le", "110"), ("gt", "001"), ("ge", "011")]
    {
        let numbers = format!("!{operator}(-3, 2) # !{operator}(2, 2) # !{operator}(10, 2)");
        let strings =
            format!(r#"!{operator}("10", "2") # !{operator}("2", "2") # !{operator}("a", "B")"#);
        check_values(&[(&numbers, truths), (&strings, truths)]);
    }
    check_values(&[("!eq(op, op) # !eq(op, byte) # !ne(op, byte)", "101"), ("!eq(0b11, 3)", "1")]);
}

#[test]
fn choices() {
    check_values(&[
        (r#"!if(2, "yes", "no")"#, "yes"),
        (r#"!if(false, "yes", "no")"#, "no"),
        (r#"!cond(false: "a", true: "b", true: "c")"#, "b"),
    ]);
}

#[test]
fn strings() {
    check_values(&[
        (r#"!strconcat("a", "b", "c")"#, "abc"),
        (r#"!tolower("aB1") # !toupper("aB1")"#, "ab1AB1"),
        (r#"!subst("ab", "x", "abcab")"#, "xcx"),
        (r#"!substr("abcde", 2)"#, "cde"),
        (r#"!substr("abcde", 1, 2)"#, "bc"),
        (r#"!substr("abcde", 3, 9)"#, "de"),
        (r#"!find("abcabc", "bc")"#, "1"),
        (r#"!find("abcabc", "bc", 2)"#, "4"),
        (r#"!find("abc", "x")"#, "-1"),
        (r#"!size("abc") # !empty("") # !empty("a")"#, "310"),
        (r#"!interleave(["a", "b"], "xx")"#, "axxb"),
        ("!repr(12)", "12"),
    ]);
}

#[test]
fn operators_that_make_lists() {
    check_lists(&[
        ("!listconcat([1], [2, 3], [4])", "1_2_3_4"),
        ("!listsplat(7, 3)", "7_7_7"),
        ("!listremove([1, 2, 3, 2], [2, 9])", "1_3"),
        ("!listflatten([[1, 2], [3]])", "1_2_3"),
        ("!listflatten([1, 2])", "1_2"),
        ("!tail([1, 2, 3])", "2_3"),
        ("!range(3)", "0_1_2"),
        ("!range(2, 5)", "2_3_4"),
        ("!range(1, 8, 3)", "1_4_7"),
        ("!range(5, 1, -2)", "5_3"),
        ("!range(5, 1)", ""),
        (r#"!range(["a", "b"])"#, "0_1"),
        ("!foreach(x, [1, 2], !mul(x, 3))", "3_6"),
        ("!filter(x, [1, 5, 2, 7], !gt(x, 2))", "5_7"),
    ]);
}

#[test]
fn operators_that_read_lists() {
    check_values(&[
        ("!head([4, 5])", "4"),
        ("!size([4, 5]) # !empty([4]) # !empty([]<int>)", "201"),
        ("!foldl(9, [1, 2], total, x, !add(!mul(total, 10), x))", "912"),
    ]);
}

#[test]
fn dags() {
    check_values(&[
        ("!size((op 1, 2, 3)) # !empty((op)) # !empty((op 1))", "310"),
        ("!getdagop<Base>((op 1))", "op"),
        ("!getdagop<Other>(!setdagop((op 1), alt))", "alt"),
        ("!getdagarg<int>((op 4:$a, 5:$b), 0)", "4"),
        (r#"!getdagarg<int>((op 4:$a, 5:$b), "b")"#, "5"),
        ("!getdagname((op 4:$a, $b), 1)", "b"),
        (r#"!getdagarg<int>(!setdagarg((op 4:$a, 5:$b), 1, 9), "b")"#, "9"),
        (r#"!getdagarg<int>(!setdagname((op 4:$a, 5:$b), "a", "c"), "c")"#, "4"),
        ("!getdagarg<int>(!con((op 1), (op 2), (op 3, 4)), 2)", "3"),
        (r#"!getdagarg<int>(!dag(op, [4, 5], ["a", "b"]), "b")"#, "5"),
        (r#"!getdagname(!dag(op, ?, ["a", "b"]), 1)"#, "b"),
        ("!getdagop<Other>(!foreach(x, (op 1), !subst(op, alt, x)))", "alt"),
        (
            "!getdagarg<Other>(!getdagarg<dag>(!foreach(x, (byte (byte op)), !subst(op, alt, x)), 0), 0)",
            "alt",
        ),
    ]);
}

#[test]
fn the_former_names_of_dag_operators() {
    check_values(&[("!getop<Other>(!setop((op 1), alt))", "alt")]);
}

#[test]
fn casts_and_tests_of_type() {
    check_values(&[
        ("!cast<string>(12) # !cast<string>(byte)", "12byte"),
        (r#"!cast<Sized>("by" # "te").Size"#, "8"),
        ("!cast<int>(0b101)", "5"),
        ("!isa<Base>(byte) # !isa<Sized>(byte) # !isa<Other>(byte)", "110"),
        (r#"!isa<string>("a") # !isa<int>(1) # !isa<int>("a") # !isa<dag>((op))"#, "1101"),
        (r#"!exists<Base>("byte") # !exists<Other>("byte") # !exists<Base>("none")"#, "100"),
        ("!initialized(byte.Size) # !initialized(byte.Unset)", "10"),
        ("!subst(op, byte, op) # !subst(byte, op, op)", "byteop"),
    ]);
}

#[test]
fn literals() {
    check_values(&[
        ("0x1F", "31"),
        ("!add(0b110, +1, -3)", "4"),
        ("!add(true, true, false)", "2"),
        (r#""a" "b""#, "ab"),
        ("[{code}]", "code"),
        (r#"!size("\t\n\"\\")"#, "4"),
        (r#"!find("nt\n\t", "\t") # !find("nt\n\t", "\n")"#, "32"),
    ]);
}

#[test]
fn bits() {
    check_values(&[
        ("!cast<int>({1, 0, 0b11})", "11"),
        ("!cast<int>(0b1100{3...1})", "6"),
        ("!cast<int>(0b1100{1-3})", "3"),
        ("!cast<int>(0b1100{0, 3})", "1"),
        ("!cast<int>({1, Mask<3>.Given})", "19"),
        ("!cast<int>({1, Mask<3>.Own})", "21"),
    ]);
}

#[test]
fn slices_and_pasted_lists() {
    check_lists(&[
        ("[4, 5, 6, 7][1...2]", "5_6"),
        ("[4, 5, 6, 7][3-2, 0]", "7_6_4"),
        ("[4, 5, 6, 7][1,]", "5"),
        ("[4, 5, 6, 7][!range(2), 3]", "4_5_7"),
        ("[[4, 5], [6]][0]", "4_5"),
        ("[1] # [2, 3,]", "1_2_3"),
    ]);
}

#[test]
fn fields_and_arguments() {
    check_values(&[
        ("byte.Size", "8"),
        ("byte.Unit", "b"),
        (r#"Sized<2, "k">.Unit"#, "k"),
        (r#"Sized<unit = "m", n = 3>.Size"#, "3"),
        (r#""x" # undefined # 1"#, "xundefined1"),
    ]);
}

#[test]
fn and_and_or_stop_once_the_result_is_settled() {
    check_values(&[
        ("!and(0, !div(1, 0))", "0"),
        ("!and(1, 0, !div(1, 0))", "0"),
        ("!or(-1, !div(1, 0))", "-1"),
        ("!or(1, 2)", "3"),
    ]);
}

#[test]
fn a_switch_takes_the_first_equal_case() {
    check_values(&[
        (r#"!switch(2, 1: "a", 0b10: "b", 2: "c", "d")"#, "b"),
        (r#"!switch("x", "y": !div(1, 0), 7)"#, "7"),
        ("!switch(alt, op: 1, alt: 2, !div(1, 0))", "2"),
    ]);
}

#[test]
fn a_sort_is_stable() {
    check_lists(&[
        ("!sort(n, [10, -1, 9], n)", "-1_9_10"),
        (r#"!sort(s, ["b", "10", "9"], s)"#, "10_9_b"),
        (r#"!sort(s, ["bb", "c", "aa", "a"], !size(s))"#, "c_a_bb_aa"),
        ("!sort(n, []<int>, n)", ""),
    ]);
}

#[test]
fn regular_expressions_are_posix_ones() {
    check_values(&[
        (r#"!match("add16", "[0-9]{2}$") # !match("add8", "[0-9]{2}$")"#, "10"),
        (r#"!match("sub", "^(add|sub)$") # !match("a1", "^[[:alpha:]]+$")"#, "10"),
        (r#"!match("d", "\\d") # !match("1", "\\d") # !match("ab", "a\\.")"#, "100"),
        (r#"!match("\\", "[\\]") # !match("]", "[]a]") # !match("&", "[a&&b]")"#, "111"),
        (r#"!match("-", "[a-]") # !match("b", "[^a-c]") # !match("[", "[[]")"#, "101"),
        (r#"!match("a{", "a{") # !match("a\nb", "^a.b$")"#, "11"),
    ]);
}

#[test]
fn the_operator_of_a_dag_has_a_name() {
    check_values(&[
        ("!getdagopname((op:$tag 1))", "tag"),
        (r#"!getdagopname(!setdagopname((op 1), "new"))"#, "new"),
        ("!getdagopname(!con((op 1), (op:$right 2)))", "right"),
        ("!getdagop<Base>(!con((? 1), (op 2)))", "op"),
    ]);
}

#[test]
fn a_dag_argument_of_another_type_is_unset() {
    check_values(&[
        (r#"!initialized(!getdagarg<int>((op "text"), 0))"#, "0"),
        ("!initialized(!getdagarg<Other>((op byte), 0))", "0"),
        ("!initialized(!getdagarg<Base>((op byte), 0))", "1"),
        ("!getdagarg<Count>((op 0b11), 0)", "3"),
    ]);
}

#[test]
fn a_value_takes_the_type_that_is_declared_for_it() {
    check_values(&[
        ("!cast<int>(three.Whole)", "51"),
        ("!cast<int>(three.Ones)", "15"),
        ("!cast<int>({three.All[0], three.All[1]})", "18"),
        ("!cast<int>({1, Mask<-2>.Given})", "30"),
        ("!cast<int>({1, !cast<Nibble>(3)})", "19"),
        ("!initialized(three.Open)", "1"),
        ("!isa<Count>(3) # !isa<Nibble>(0b11) # !isa<Nibble>(0b0011)", "101"),
        (r#"!isa<list<int>>(["a"]) # !isa<list<Base>>([op, byte])"#, "01"),
    ]);
}

#[test]
fn bits_are_set_one_by_one_at_any_width() {
    check_values(&[
        ("!cast<int>(patched.Whole)", "153"),
        ("!cast<int>(wide.Bits{99...95})", "18"),
        ("0xFFFFFFFFFFFFFFFF # -9223372036854775808", "-1-9223372036854775808"),
    ]);
}

#[test]
fn the_same_arguments_give_the_same_record() {
    check_values(&[
        ("!eq(Sized<1>, Sized<1>) # !eq(Sized<1>, Sized<2>)", "10"),
        ("!eq(Sized<0b1>, Sized<!add(0, 1)>) # !eq(Sized<1>, Sized<n = 1>)", "10"),
        ("!size(!listremove([Sized<1>, Sized<2>], [Sized<1>]))", "1"),
        ("!isa<Sized>(Sized<1>) # !isa<Base>(Sized<1>) # !isa<Other>(Sized<1>)", "110"),
        ("Fibonacci<60>.Value", "1548008755920"),
    ]);
}

#[test]
fn repr_prints_as_llvm_tblgen_does() {
    let dag = r#"(op:$n 1:$a, $b, "s", [1, 2], {1, ?}, (alt))"#;
    let printed = r#"(op:$n 1:$a, ?:$b, \"s\", [1, 2], { 1, ? }, (alt))"#;
    check_values(&[(&format!(r#"!eq(!repr({dag}), "{printed}")"#), "1")]);
}
