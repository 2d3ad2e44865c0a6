//! What the pages about symbols decide: where a click goes, what is offered, and what is drawn.

use itertools::Itertools;
use regex::Regex;

use crate::support::{Project, Site};

const HEADING: &str = "<h1>.*?<code>(.*?)</code>";
const CHOICES: &str = r#"<tr><td><a href="[^"]*"><code>(.*?)</code>.*?">(/.*?)</a>"#;
const CALLERS: &str = r#"(?s)<code>(.*?)</code>.*?class="where".*?>(.*?)</a>"#;
const BOXES: &str = "<text[^>]*>(.*?)</text>";
const NEXT: &str = r#"rel="next" href="[^"]*start=(\d+)"#;

/// What `pattern` captures in a page: one text for each match.
#[track_caller]
fn captured(site: &Site, address: &str, pattern: &str) -> Vec<String> {
    let reply = site.get(address);
    assert_eq!(reply.status, 200, "{address}");
    let pattern = Regex::new(pattern).unwrap();
    // Links are compared without the version of their file.
    let text = Regex::new(r"&#38;v=\w+").unwrap().replace_all(reply.text(), "");
    let matches = pattern.captures_iter(&text);
    matches
        .map(|found| found.iter().skip(1).flatten().map(|part| part.as_str()).join(" "))
        .collect()
}

/// `line` for each number below `count`, which takes the place of its `#`.
fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

#[test]
fn a_click_with_several_targets_or_on_a_definition_goes_to_the_symbol() {
    let site = Project::indexed(
        "//- t/a.cpp\nvoid f(int) {}\nvoid f(char) {}\nvoid g() { u(f); }\n//- t/a.py\ndef run(): pass\n",
    )
    .site();
    for (click, name) in [("a.cpp?at=3.14", "f"), ("a.cpp?at=3.6", "g"), ("a.py?at=1.6", "run")] {
        let found = site.api(&format!("symbol?name={name}"));
        let id = found["symbols"][0]["id"].as_str().unwrap();
        let id: String = form_urlencoded::byte_serialize(id.as_bytes()).collect();
        let reply = site.get(&format!("/xref/t/{click}"));
        assert_eq!(reply.header("location"), format!("/symbol?tree=t&id={id}"));
    }
}

#[test]
fn a_click_goes_to_the_declaration_of_what_has_no_definition() {
    let site = Project::indexed("//- t/a.c\nint f(void);\nint x = f();\n").site();
    assert_eq!(site.get("/xref/t/a.c?at=2.9").header("location"), "/xref/t/a.c#1");
    assert_eq!(site.get("/source/xref/t/a.c?at=2.9").header("location"), "/source/xref/t/a.c#1");
}

#[test]
fn a_lone_guess_is_offered_where_the_language_has_rules_and_several_always_are() {
    let site = Project::indexed(
        "//- t/a.cpp\nstruct S { int id; };\nint x = lost().id;
//- t/a.td\ndef A : Unseen;\n//- t/b.td\nclass Unseen;
//- t/near/a.py\nrun()\n//- t/near/b.py\ndef run(): pass\n//- t/far/c.py\ndef run(): pass\n",
    )
    .site();
    for (click, choices) in [
        ("a.cpp?at=2.16", &["S::id /t/a.cpp:1"][..]),
        ("a.td?at=1.9", &["Unseen /t/b.td:1"]),
        ("near/a.py?at=1.1", &["run /t/near/b.py:1", "run /t/far/c.py:1"]),
    ] {
        let address = format!("/xref/t/{click}");
        assert_eq!(captured(&site, &address, CHOICES), choices);
        assert!(site.get(&address).text().contains("This is a guess"));
    }
}

#[test]
fn an_unknown_name_offers_a_search_and_is_missing_only_if_it_was_typed() {
    let site = Project::indexed("//- t/a.c\nint x = lost();\n").site();
    for (address, status) in [("/xref/t/a.c?at=1.10", 200), ("/symbol?name=lost", 404)] {
        let reply = site.get(address);
        assert_eq!(reply.status, status);
        assert!(reply.text().contains(r#"href="/search?q=refs%3Alost">Search for its uses"#));
    }
}

#[test]
fn the_last_tree_stands_for_a_symbol_that_several_have() {
    let site = Project::indexed(
        "//- v9/a.h\nstruct A { int id; };\nstruct Old { int id; };\n//- v10/a.h\nstruct A { int id; };\n",
    )
    .site();
    assert_eq!(
        captured(&site, "/symbol?name=id", CHOICES),
        ["Old::id /v9/a.h:2", "A::id /v10/a.h:1"]
    );
    let current = r#"aria-current="page">(v\d+)</a> <small>"#;
    assert_eq!(captured(&site, "/symbol?name=A::id", current), ["v10"]);
    assert_eq!(captured(&site, "/symbol?name=A::id&tree=v9", current), ["v9"]);
}

#[test]
fn a_class_stands_for_its_constructors() {
    let site = Project::indexed("//- t/a.h\nnamespace n { struct S { S(); S(int); }; }\n").site();
    assert_eq!(captured(&site, "/symbol?name=S", HEADING), ["n::S"]);
    assert_eq!(captured(&site, "/symbol?name=S::S", HEADING), ["n::S::S"]);
}

#[test]
fn many_namesakes_come_in_pages() {
    let classes = numbered(201, "struct S# { int id; };");
    let site = Project::indexed(&format!("//- t/a.h\n{classes}")).site();
    assert_eq!(captured(&site, "/symbol?name=id", CHOICES).len(), 200);
    assert_eq!(captured(&site, "/symbol?name=id", NEXT), ["200"]);
    assert_eq!(captured(&site, "/symbol?name=id&start=200", CHOICES), ["S200::id /t/a.h:201"]);
    assert_eq!(captured(&site, "/symbol?name=id&start=200", NEXT), [""; 0]);
}

#[test]
fn a_symbol_says_in_which_trees_it_changed() {
    let site = Project::indexed(
        "//- v1/a.c\n//- v2/a.c\nint f() { return 1; }\n//- v3/a.c\n\nint f(){return 1;}\n//- v4/a.c\nint f() { return 2; }\n",
    )
    .site();
    assert_eq!(
        captured(&site, "/symbol?name=f", r"(v\d)(?:</a>)? <small>(?:<a [^>]*>)?(\w+)"),
        ["v1 absent", "v2 first", "v3 same", "v4 changed"]
    );
}

#[test]
fn references_are_of_one_tree_unless_all_are_asked_for_and_may_be_narrowed() {
    let tree = "//- T/a.c\nint f() {}\n//- T/lib/b.c\nint x = f();\n//- T/tool/c.c\nint y = f();\n";
    let site = Project::indexed(&(tree.replace('T', "v1") + &tree.replace('T', "v2"))).site();
    let files = |rest: &str| {
        let links = captured(&site, &format!("/symbol?name=f{rest}"), r"/xref/(\w+/\w+/\w\.c)#1");
        links.into_iter().dedup().collect_vec()
    };
    assert_eq!(files(""), ["v2/lib/b.c", "v2/tool/c.c"]);
    assert_eq!(files("&all=on&path=lib/"), ["v1/lib/b.c", "v2/lib/b.c"]);
    assert!(site.get("/symbol?name=f&path=none/").text().contains("No references here."));
    assert!(site.get("/symbol?name=x").text().contains("Unreferenced: nothing in v2 names"));
}

#[test]
fn many_references_come_in_pages() {
    let uses = numbered(201, "int x# = f();");
    let site = Project::indexed(&format!("//- t/a.c\nint f();\n{uses}")).site();
    let range = "References <small>(.*?)</small>";
    assert_eq!(captured(&site, "/symbol?name=f", range), ["1 – 200 of 201"]);
    assert_eq!(captured(&site, "/symbol?name=f", NEXT), ["200"]);
    assert_eq!(captured(&site, "/symbol?name=f&start=200", range), ["201 – 201 of 201"]);
    let previous = r#"rel="prev" href="[^"]*start=(\d+)"#;
    assert_eq!(captured(&site, "/symbol?name=f&start=200", previous), ["0"]);
}

#[test]
fn the_callers_of_the_name_at_a_place_come_as_a_piece_of_a_page() {
    let site = Project::indexed(
        "//- t/a.cpp
struct S { int get(); };
namespace n { int twice(S s) {
  s.get();
  return s.get(); } }
int unsure() { return lost().get(); }
",
    )
    .site();
    assert_eq!(
        captured(&site, "/callers/t/a.cpp?at=1.16", CALLERS),
        ["n::twice a.cpp:3 and 1 more"]
    );
    assert!(
        site.get("/callers/t/a.cpp?at=5.5").text().contains("No function is known to call it.")
    );
}

#[test]
fn a_hierarchy_has_each_ancestor_once_and_only_direct_heirs() {
    let site = Project::indexed(
        "//- t/a.h
struct Top {};
struct Left : Top {};
struct Right : Top {};
struct Own : Left, Right {};
struct Child : Own {};
struct Grandchild : Child {};
struct Alone {};
",
    )
    .site();
    let own = "/symbol?name=Own";
    assert_eq!(captured(&site, own, BOXES), ["Top", "Left", "Right", "Own", "Child"]);
    assert_eq!(captured(&site, own, r#"<path d="(M[\d ]+C[\d ]+)"/>"#).len(), 5);
    assert_eq!(captured(&site, own, r#"class="own"/><text[^>]*>(\w+)"#), ["Own"]);
    assert_eq!(captured(&site, own, r#"\?at=([\d.]+)"><rect"#), ["1.8", "2.8", "3.8", "5.8"]);
    assert_eq!(captured(&site, "/symbol?name=Alone", BOXES), [""; 0]);
}

#[test]
fn a_hierarchy_is_cut_at_six_levels_and_twelve_rows() {
    let chain: String = (1..=8).map(|n| format!("struct C{n} : C{} {{}};\n", n - 1)).collect();
    let heirs = numbered(15, "struct H# : C8 {};");
    let site = Project::indexed(&format!("//- t/a.h\nstruct C0 {{}};\n{chain}{heirs}")).site();
    assert_eq!(
        captured(&site, "/symbol?name=C8", BOXES).join(" "),
        "C2 C3 C4 C5 C6 C7 C8 H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 H10 H11 3 more"
    );
}

#[test]
fn a_record_with_a_pasted_name_is_linked_by_that_name() {
    let site = Project::indexed("//- t/a.td\nmulticlass M { def rr; }\ndefm ADD : M;\n").site();
    assert_eq!(
        captured(
            &site,
            "/symbol?name=ADD",
            r#"<li><a href="(?:/symbol\?.*?name=|/xref/t/)(.*?)"><code>"#
        ),
        ["a.td?at=1.12", "ADDrr"]
    );
    assert!(site.get("/symbol?name=ADDrr").text().contains("<h2>Lines that generate it"));
}

#[test]
fn a_source_page_links_names_but_no_keywords_or_prose() {
    let site = Project::indexed(
        "//- t/a.td\ndefvar v = !add(first, NAME, \"prose\", \"ISD::ADD\", [{ return inner; }]);
//- t/a.ll\n@g = global ptr @other ; prose\n",
    )
    .site();
    let links = r#"<a href="\?at=[^>]*>([^<]*)</a>"#;
    assert_eq!(captured(&site, "/xref/t/a.td", links), ["v", "first", "ISD", "ADD", "inner"]);
    assert_eq!(captured(&site, "/xref/t/a.ll", links), ["@g", "@other"]);
}
