//! `/api/v2/complete`: ways to finish the last term of a query.

use itertools::Itertools;

use crate::support::{Project, Site};

fn site() -> Site {
    Project::indexed(
        "//- one/lib/parser.c
        int parse_top(void) { return parse_used(); } // parse_prose
        //- two/main.c
        int parse_two, type_id;",
    )
    .site()
}

/// Each completion as `term=kind`.
fn complete(site: &Site, query: &str) -> String {
    let reply = site.api(&format!("complete?q={query}"));
    let all = reply["completions"].as_array().unwrap().iter();
    all.map(|one| ["term", "kind"].map(|key| one[key].as_str().unwrap()).join("=")).join(" ")
}

#[test]
fn fields_and_their_values_are_completed() {
    let site = site();
    for (query, expected) in [
        ("t", "tree:=field type:=field"),
        ("ty", "type:=field type_id=symbol"),
        ("tree:", "tree:one=value tree:two=value"),
        ("type:pyt", "type:python=value"),
        ("kind:enum", "kind:enumerator=value"),
        ("in:co", "in:code=value in:comment=value"),
        ("is:", "is:test=value is:generated=value is:vendored=value"),
        ("case:", "case:yes=value case:no=value"),
        ("path:prs", "path:lib/parser.c=path"),
    ] {
        assert_eq!(complete(&site, query), expected, "{query}");
    }
}

#[test]
fn defined_names_come_first_and_a_field_narrows_the_words() {
    let site = site();
    assert_eq!(
        complete(&site, "PARSE_"),
        "parse_top=symbol parse_two=symbol parse_prose=word parse_used=word"
    );
    assert_eq!(complete(&site, "defs:parse_"), "defs:parse_top=symbol defs:parse_two=symbol");
    assert_eq!(
        complete(&site, "refs:parse_&tree=one"),
        "refs:parse_top=symbol refs:parse_used=word"
    );
}

#[test]
fn only_the_end_of_the_last_term_is_replaced() {
    let site = site();
    for (query, expected) in [
        ("int -is:t", "-is:test=value"),
        ("(defs:parse_to", "(defs:parse_top=symbol"),
        ("x->parse_to", "x->parse_top=symbol"),
    ] {
        assert_eq!(complete(&site, query), expected, "{query}");
    }
}

#[test]
fn nothing_is_offered_for_too_little_or_for_what_is_whole() {
    let site = site();
    for query in ["parse ", "defs:p", "path:", "parse_top", "is:test", "other:parse"] {
        assert_eq!(complete(&site, query), "", "{query}");
    }
}

#[test]
fn at_most_eight_are_offered() {
    let names = (0..9).map(|number| format!("tr{number}")).join(", ");
    let site = Project::indexed(&format!("//- t/a.c\nint {names};")).site();
    let symbols = (0..7).map(|number| format!("tr{number}=symbol")).join(" ");
    assert_eq!(complete(&site, "tr"), format!("tree:=field {symbols}"));
}

#[test]
fn after_a_scope_only_its_own_members_are_offered() {
    let site = Project::indexed(
        "//- t/a.cpp\nnamespace op { enum { FMIN, FMIN_NUM }; } int fminimum, FMINOR;\n//- u/b.cpp\n",
    )
    .site();
    assert_eq!(complete(&site, "refs:op::fmi"), "refs:op::FMIN=symbol refs:op::FMIN_NUM=symbol");
    assert_eq!(complete(&site, "other::fmi") + &complete(&site, "op::fmi&tree=u"), "");
}
