//! How queries are read, and written back.

use super::*;

#[track_caller]
fn check(query: &str, reading: &str) {
    let read = Query::parse(query)
        .map_or_else(|error| format!("error: {error}"), |query| query.to_string());
    assert!(
        read == reading || (reading.starts_with("error") && read.starts_with(reading)),
        "{query} reads as {read}"
    );
}

#[track_caller]
fn check_pattern(query: &str, pattern: fn(String) -> Pattern, text: &str) {
    assert_eq!(
        Query::parse(query).unwrap(),
        Query::Term(Term::new(Field::Full, pattern(text.into())))
    );
}

#[test]
fn plain_code_is_text() {
    for code in [
        "path::append",
        "p->id",
        "->id",
        "operator<<",
        "operator*",
        "a*b+c",
        "getNode(",
        "(12",
        "8/2",
        "(int)x",
        "()",
        "f(x)",
        "//",
        "/*",
        "/*x*/",
        "/usr/bin",
        "OR",
        "NOT",
        "default:",
        "type:",
        "\"",
        "\"\"",
        "\"a\",",
        "-1",
        "--flag",
        "*",
        ")",
        "((a)+b",
    ] {
        check_pattern(code, Pattern::Code, code);
    }
    check("a / b / c", "full:a full:/ full:b full:/ full:c");
    check("f(a, b)", "full:f(a, full:b)");
    check("case OR", "full:case full:OR");
}

#[test]
fn patterns() {
    check_pattern("get*Cost", Pattern::Wildcard, "get*Cost");
    check_pattern("f?o", Pattern::Wildcard, "f?o");
    check_pattern(r#""1 << \"a\" \\ \n""#, Pattern::Substring, r#"1 << "a" \ \n"#);
    check_pattern(r"/a\/ (b|c)/", Pattern::Regex, r"a\/ (b|c)");
    check_pattern("/ +$/", Pattern::Regex, " +$");
    check("path:/lib/", "path:/lib/");
}

#[test]
fn booleans() {
    check("a b OR c", "(full:a full:b) OR full:c");
    check("(a OR b) AND c", "(full:a OR full:b) full:c");
    check(
        "( a OR b ) -c -\"d e\" NOT (f)",
        "(full:a OR full:b) NOT full:c NOT full:\"d e\" NOT full:f",
    );
    check("(getNode( OR f(x))", "full:getNode( OR full:f(x)");
    check("(f(a, b) OR \")\") c", "((full:f(a, full:b)) OR full:\")\") full:c");
    check("((a OR b) c) OR -path:test/", "((full:a OR full:b) full:c) OR NOT path:test/");
}

#[test]
fn modifiers_narrow_their_neighbours() {
    check("a -in:comment", "full:a in:code in:string");
    check("a (in:comment OR in:string)", "full:a in:comment in:string");
    check("a in:code OR b", "(full:a in:code) OR full:b");
    check("defs:a b kind:class kind:struct", "(defs:a kind:class kind:struct) full:b");
    check("a kind:enum", "defs:a kind:enum");
    check("kind:macro path:x", "path:x (defs:* kind:macro)");
    check("case:yes a OR b", "full:a OR full:b case:yes");
}

#[test]
fn mistakes_name_their_remedy() {
    check(" ", "error: the query is empty");
    check("a type:cobol2", "error: type:cobol2 is not known; use one of plain");
    check("in:comment path:x", "error: in: says where a hit is");
    check(
        &format!("{}a{}", "(".repeat(40), ")".repeat(40)),
        "error: the query nests more than 32 deep",
    );
    check(&"a ".repeat(5000), "error: the query is longer than");
}

#[test]
fn any_input_parses_or_is_refused() {
    let pieces = [
        "(", ")", " ", " ", "\"", "/", "\\", "-", "a", "é", "OR", "NOT", "AND", "path:", "in:code",
        "*",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let query: String =
            (0..rng.usize(1..10)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        if let Err(error) = Query::parse(&query) {
            assert!(query.trim().is_empty() || query.contains("in:"), "{query}: {error}");
        }
    }
}
