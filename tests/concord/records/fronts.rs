//! A record on its page, in the API and in a terminal.

use serde_json::Value;

use super::{TARGET, record, route, site_of};
use crate::support::Project;

#[test]
fn the_page_has_the_encoding_the_fields_and_the_patterns() {
    insta::assert_snapshot!(Project::indexed(TARGET).site().main_of("/symbol?name=ADD"));
}

#[test]
fn what_is_no_record_is_refused_and_has_no_fields_on_its_page() {
    let site = site_of("class C { int Size = 1; }\nmulticlass M { def x : C; }\ndefm A : M;");
    for name in ["C", "A"] {
        let reply = site.get(&format!("/api/v2/{}", route(&site, "t", name)));
        assert_eq!(reply.status, 400, "{name}");
        assert!(reply.text().contains("is no record with fields"), "{}", reply.text());
        assert!(!site.main_of(&format!("/symbol?name={name}")).contains(r#"id="fields""#));
    }
}

#[test]
fn the_command_prints_what_was_set() {
    let project = Project::indexed(TARGET);
    let outcome = project.run(&["record", "Lark::ADD"]);
    assert_eq!((outcome.status, outcome.errors.as_str()), (0, ""));
    insta::assert_snapshot!(outcome.out);
    let default = "  int Size = 0;  // t/Core.td:6\n";
    assert!(!outcome.out.contains(default));
    assert!(project.run(&["record", "ADD", "--all"]).out.contains(default));
}

#[test]
fn the_command_prints_the_json_of_the_api() {
    let project = Project::indexed(TARGET);
    let printed: Value =
        serde_json::from_str(&project.run(&["record", "ADD", "--json"]).out).unwrap();
    assert_eq!(printed, record(&project.site(), "ADD"));
}

#[test]
fn the_command_says_why_it_prints_nothing() {
    let project = Project::indexed(TARGET);
    for (name, cause) in [("Lost", "no symbol has that name"), ("Binary", "no record with fields")]
    {
        let outcome = project.run(&["record", name]);
        assert_eq!((outcome.status, outcome.out.as_str()), (1, ""));
        assert!(outcome.errors.contains(cause), "{}", outcome.errors);
    }
}
