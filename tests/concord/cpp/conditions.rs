//! Which arm of an `#if` an included fragment takes.

use crate::support::Project;

const MACROS: &str = "#define VERSION 305
    #define SUM 1 + 2
    #define TWICE(x) ((x) * 2)
    #define IS_SET defined(VERSION)
    #define ITEM(name) name,";

/// A project whose enum has `Right0`, `Right1` and so on for the conditions that are true.
fn project(conditions: &[&str]) -> Project {
    let arms = |(n, condition)| {
        format!("#if {condition}\nITEM(Right{n})\n#else\nITEM(Wrong{n})\n#endif\n")
    };
    let items: String = conditions.iter().enumerate().map(arms).collect();
    Project::new(&format!(
        "//- t/include/lib/there.h\n#pragma once\n//- t/items.def\n{items}
        //- t/a.cpp\n{MACROS}\nenum Kind {{\n#include \"items.def\"\n}};"
    ))
}

#[track_caller]
fn check_true(conditions: &[&str]) {
    let project = project(conditions);
    assert!(project.index().trees[0].notes.is_empty());
    let is_false = |(n, _): &(usize, _)| project.hits(&format!("defs:Right{n}")).is_empty();
    let wrong: Vec<_> = conditions.iter().enumerate().filter(is_false).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn operators_bind_as_in_expressions() {
    check_true(&[
        "2 + 3 * 4 == 14",
        "7 - 2 - 1 == 4",
        "-7 / 2 == -3",
        "-7 % 4 == -3",
        "1 << 2 + 1 == 8",
        "-8 >> 1 == -4",
        "8 >> 1 > 3",
        "(6 & 3 ^ 7 | 8) == 13",
        "~5 == -6",
        "+1 == - -1",
        "1 || 0 && 0",
        "1 <= 1 != 2 >= 3",
        "(1 ? 2 : 0 ? 3 : 4) == 2",
        "(0 ? 1 : 0 ? 3 : 4) == 4",
        "(0, 1)",
        "1 << 64 == 0",
        "4 << -1 == 2",
    ]);
}

#[test]
fn operators_may_be_words() {
    check_true(&["not 0 and (0 or 1)", "(6 bitand 3 xor 7 bitor 8) == 13", "compl 0 not_eq 0"]);
}

#[test]
fn literals_have_any_base_and_suffix() {
    check_true(&[
        "010 == 8",
        "0B11 == 3",
        "0XfF == 255",
        "1'000 == 1000",
        "0x1'0 == 16",
        "1ull + 1LU == 2",
        "0 == 00",
        "true && !false",
        "'A' == 65",
        r"'\n' == 10",
        r"'\'' == 39",
        r"'\\' == 92",
        r"'\101' == '\x41'",
        r"'\0' == 0",
        r"'\377' < 0",
        "'ab' == 0x6162",
        "L'é' == 233",
        r"U'\U0001F600' == 0x1F600",
        "u8'a' == 97",
    ]);
}

#[test]
fn an_unsigned_operand_makes_the_other_so() {
    check_true(&[
        "-1 > 0u",
        "0xFFFFFFFFFFFFFFFF > 0",
        "-1 / 2u > 0",
        "-1u >> 63 == 1",
        "-1 >> 1u < 0",
        "(1 ? -1 : 0u) > 0",
        "(0u < 1) - 2 < 0",
        "!0u - 2 < 0",
        "u'a' - 98 > 0",
        "0x7FFFFFFFFFFFFFFF + 1 < 0",
    ]);
}

#[test]
fn what_is_not_evaluated_cannot_fail() {
    check_true(&["1 || 1 / 0", "!(0 && 1 % 0)", "1 ? 1 : 1 / 0", "(1 ? -1 : 1u / 0) > 0"]);
}

#[test]
fn macros_are_expanded_but_for_the_operand_of_defined() {
    check_true(&[
        "VERSION / 100 == 3",
        "SUM * 2 == 5",
        "TWICE(SUM) == 6",
        "defined VERSION && defined(TWICE)",
        "!defined UNKNOWN",
        "IS_SET",
        "UNKNOWN == 0",
        "!__has_feature(modules)",
        "__cplusplus >= 202002L",
    ]);
}

#[test]
fn headers_and_attributes_can_be_asked_for() {
    check_true(&[
        "defined(__has_include) && defined __has_cpp_attribute",
        "__has_include(<lib/there.h>)",
        "__has_include(\"lib/there.h\") && !__has_include(\"absent.h\")",
        "__has_cpp_attribute(nodiscard) >= 201907",
        "!__has_cpp_attribute(vendor::own)",
    ]);
}

#[test]
fn a_header_that_appears_changes_the_arm() {
    let project = project(&["__has_include(\"late.h\")"]);
    project.index();
    assert_eq!(project.hits("defs:Wrong0").len(), 1);
    project.write("t/late.h", "#pragma once");
    project.index();
    assert_eq!(project.hits("defs:Right0").len(), 1);
}

#[test]
fn a_condition_with_no_value_is_false_and_noted() {
    let deep = format!("{}1", "- ".repeat(500));
    for condition in ["1 / 0", "1 +", "(1", "1 2", "1.5", "09", &deep] {
        let project = project(&[condition]);
        let note = project.index().trees[0].notes[0].to_string();
        assert!(note.contains("has no value, and counts as false"), "{note}");
        assert_eq!(project.hits("defs:Wrong0").len(), 1);
    }
}
