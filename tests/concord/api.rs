//! `/api/v2`.

use std::time::Duration;

use serde_json::json;

use crate::support::Project;

#[test]
fn search() {
    let reply =
        Project::demo().site().api("search?q=refs:ADD type:cxx&limit=2&lines=2&count=exact");
    insta::assert_snapshot!(format!("{reply:#}"));
}

#[test]
fn outline_and_trees() {
    let site = Project::indexed("//- v10/a.h\nstruct S { void f(); };\n//- v9/b\n").site();
    assert_eq!(
        site.api("outline?tree=v10&path=a.h")["symbols"][1],
        json!({"name": "f", "qualified": "S::f", "kind": "method", "role": "declaration", "line": 1, "column": 17, "first_line": 1, "last_line": 1})
    );
    let trees = &site.api("trees")["trees"];
    assert_eq!((&trees[0]["name"], &trees[1]["files"]), (&json!("v9"), &json!(1)));
}

#[test]
fn errors_name_their_cause() {
    let site = Project::indexed("//- t/a.c\n").site();
    for (route, status, cause) in [
        ("search", 400, "q is missing"),
        ("search?q=/(/", 400, "unclosed group"),
        ("search?q=a&limit=1001", 400, "1 to 1000"),
        ("search?q=a&fold=some", 400, "similar, identical or off"),
        ("search?q=a&tree=u", 404, "the index has: t"),
        ("outline?tree=t&path=b.c", 404, "no file"),
        ("nothing", 404, "nothing at"),
    ] {
        let reply = site.get(&format!("/api/v2/{route}"));
        assert_eq!(reply.status, status, "{route}");
        assert!(reply.json()["error"].as_str().unwrap().contains(cause), "{}", reply.text());
    }
}

#[test]
fn a_new_index_is_picked_up() {
    let project = Project::indexed("//- t/a.c\nint old;");
    let site = project.site();
    project.write("t/a.c", "int fresh;");
    project.index();
    let is_seen = |_| {
        std::thread::sleep(Duration::from_millis(50));
        site.api("search?q=fresh")["total_files"] == 1
    };
    assert!((0..600).any(is_seen));
}
