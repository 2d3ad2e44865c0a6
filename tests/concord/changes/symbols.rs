//! One symbol between two trees.

use serde_json::Value;

use super::{link, rows};
use crate::support::Project;

const SHAPES: &str = "
//- geo-1/shape.h
class Shape {
public:
  enum Sort { Round, Flat };
  Shape();
  int area(int scale) const;
  int area(double scale) const;
  void move(int x);
  int Sides;
};
//- geo-1/shape.cpp
#include \"shape.h\"
int other() { return 1; }
int Shape::area(int scale) const {
  int size = Sides;
  return size * scale;
}
int Shape::area(double scale) const { return 0; }
static int helper(int a) {
  int twice = a + a;
  int more = twice + 1;
  return more;
}
static int setup() {
  int first = 1;
  int second = 2;
  return first + second;
}
//- geo-2/shape.h
// Shapes.
class Shape {
public:
  enum Sort { Round, Hollow };
  Shape();
  int area(int factor) const;
  int area(double scale) const;
  int area(char unit, bool exact) const { return unit; }
  void move(long x);
  int Sides;
};
//- geo-2/area.cpp
#include \"shape.h\"
int other() { return 2; }


int Shape::area(double scale) const { return 0; }
int Shape::area(int factor) const {
  int size = Sides;
  return size * factor;
}
static int helper(int a) {
  int twice = a + a;
  int more = twice + 2;
  return more;
}
static int setup() {
  start();
  wait();
  return finish();
}
";

fn diffs(project: &Project, name: &str) -> Vec<Value> {
    let out = project.run(&["diff", "geo-1", "geo-2", name, "--json"]).out;
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_overload_is_compared_with_itself_in_whichever_file_it_is() {
    let project = Project::indexed(SHAPES);
    let [diff] = &diffs(&project, "Shape::area")[..] else { panic!() };
    let mut parts = rows(&diff["parts"], "new/parameters change old/path new/path added_lines");
    parts.sort();
    assert_eq!(
        parts,
        [
            "(char, bool) const added shape.h 1",
            "(double) const moved shape.cpp area.cpp 0",
            "(double) const same shape.h shape.h 0",
            "(int) const changed shape.h shape.h 1",
            "(int) const moved shape.cpp area.cpp 2",
        ]
    );
    // Either tree's id gives the same answer, and so does the API.
    for id in ["old_id", "new_id"].map(|key| diff[key].as_str().unwrap()) {
        assert_eq!(
            project.site().api(&format!("diff/symbol?from=geo-1&to=geo-2&symbol={id}")),
            *diff
        );
    }
    let out = project.run(&["diff", "geo-1", "geo-2", "Shape::area"]).out;
    let hunk = "--- geo-1/shape.cpp\n+++ geo-2/area.cpp\n@@ -3,4 +6,4 @@\n\
        -int Shape::area(int scale) const {\n+int Shape::area(int factor) const {\n   int size = Sides;\n";
    assert!(out.contains(hunk) && !out.contains("other"), "{out}");
}

#[test]
fn a_class_lists_the_members_that_came_and_went() {
    let [diff] = &diffs(&Project::indexed(SHAPES), "Shape")[..] else { panic!() };
    assert_eq!(
        rows(&diff["members"], "change name parameters site/tree site/line"),
        [
            "removed Flat geo-1 3",
            "removed move (int) geo-1 7",
            "added Hollow geo-2 4",
            "added area (char, bool) const geo-2 8",
            "added move (long) geo-2 9",
        ]
    );
}

#[test]
fn a_private_function_in_another_file_is_a_guess_that_takes_a_like_text() {
    let project = Project::indexed(SHAPES);
    let summary = |name| rows(&diffs(&project, name).into(), "change certain");
    assert_eq!(summary("helper"), ["changed false"]);
    assert_eq!(summary("setup"), ["added true", "removed true"]);
    assert_eq!(summary("other"), ["changed true"]);
    assert!(project.run(&["diff", "geo-1", "geo-2", "helper"]).out.contains("[a guess"));

    let site = project.site();
    let page = site.main_of("/symbol?name=helper&tree=geo-1");
    assert!(page.contains(", a guess</small>"));
    assert!(site.main_of(&link(&page, "changed")).contains("It is a guess that these are one"));
    let choice = site.main_of("/changes?from=geo-1&to=geo-2&name=setup");
    assert!(
        site.main_of(&link(&choice, "<code>setup</code>")).contains("Only <b>geo-2</b> has it")
    );
}

#[test]
fn a_namesake_that_was_there_before_is_not_taken_for_a_move() {
    let text = "static int run() {\n  return 1;\n}\n";
    let project = Project::indexed(&format!(
        "//- geo-1/a.c\n{text}//- geo-1/b.c\n{text}//- geo-2/b.c\n{text}"
    ));
    assert_eq!(
        rows(&diffs(&project, "run").into(), "change old_id"),
        ["same function:b.c//run", "removed function:a.c//run"]
    );
    let narrowed = project.run(&["diff", "geo-1", "geo-2", "run", "--path", "./b.c"]);
    assert_eq!(narrowed.out, "function run: same\n");
}

#[test]
fn a_private_namesake_in_an_unrelated_file_of_the_same_name_is_no_move() {
    let project = Project::indexed(
        "//- geo-1/net/util.c\nstatic int init(void) {\n  return listen();\n}\n\
         //- geo-2/gfx/util.c\nstatic void init(float scale) {\n  draw(scale);\n}\n",
    );
    assert_eq!(rows(&diffs(&project, "init").into(), "change"), ["added", "removed"]);
}

#[test]
fn namesakes_are_told_by_their_paths_and_those_of_tests_come_last() {
    let project = Project::indexed(
        "//- geo-1/a.h\nint size();\n//- geo-1/test/b.c\nstatic int size() {}\n\
         //- geo-2/test/b.c\nstatic int size() {}\n",
    );
    let out = project.run(&["diff", "geo-1", "geo-2", "size"]).out;
    let heads = out.lines().filter(|line| line.starts_with("function"));
    assert!(
        heads.eq(["function size in a.h: removed", "function size in test/b.c: same"]),
        "{out}"
    );
}

#[test]
fn each_statement_that_makes_a_record_is_compared_whole() {
    let project = Project::indexed(
        "//- geo-1/a.td\nclass C<int n>;\nmulticlass M<int n> {\ndef rr : C<\n1>;\n}\ndefm ADD : M<\n2>;\n\
         //- geo-2/a.td\nclass C<int n>;\nmulticlass M<int m> {\ndef rr:C<\n3>;\n}\ndefm ADD : M<\n4>;\n",
    );
    let [diff] = &diffs(&project, "ADDrr")[..] else { panic!() };
    let parts = rows(&diff["parts"], "change old/first_line new/first_line new/last_line");
    assert_eq!(parts, ["changed 6 6 7", "changed 3 3 4"]);
}

#[test]
fn a_record_shows_the_fields_that_its_class_changed() {
    let project = Project::indexed(
        "//- geo-1/a.td\nclass Part<int n> { int Size = n; bit Old = 1; int Kept = 7; }\ndef Gear : Part<2>;\n\
         //- geo-2/a.td\nclass Part<int n> { int Size = !add(n, 1); bit New = 0; int Kept = 7; }\ndef Gear : Part<2>;\n",
    );
    let [diff] = &diffs(&project, "Gear")[..] else { panic!() };
    assert_eq!(rows(&diff["parts"], "change"), ["same"]);
    assert_eq!(
        rows(&diff["fields"], "change name old new"),
        ["added New 0", "removed Old 1", "changed Size 2 3"]
    );
    assert_eq!(diff["change"], "changed");
    let page = project.site().main_of("/changes?from=geo-1&to=geo-2&name=Gear");
    assert!(page.contains("<code>Size</code></td><td><code>2</code></td><td><code>3</code>"));
}

#[test]
fn the_page_is_reached_from_the_symbol_and_has_the_lines_of_the_files() {
    let site = Project::indexed(SHAPES).site();
    let page = site.main_of("/symbol?name=Shape::area&tree=geo-2");
    let address = link(&page, "Compare versions");
    assert_eq!(address, link(&page, "changed"));
    let diff = site.main_of(&address);
    for line in ["geo-1/shape.cpp#5\"", "geo-2/area.cpp#8\""] {
        assert!(diff.contains(line), "{line}");
    }
    assert!(!diff.contains("area.cpp#2\"") && diff.contains("The same text, from"));
    assert!(
        site.main_of("/changes?from=geo-1&to=geo-2&name=Shape").contains("<code>Hollow</code>")
    );
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let project =
        Project::indexed("//- geo-1/a.h\nnamespace n {}\n//- geo-2/a.h\n//- geo-3/a.h\nint x;\n");
    project.run(&["diff", "geo-1", "geo-2", "n"]).assert_refused("is a namespace");
    project.run(&["diff", "geo-1", "geo-2", "a.h"]).assert_refused("use --path");
    let only = project.run(&["diff", "geo-1", "geo-2", "--path", "a.h", "--only", "moved"]);
    only.assert_refused("--only is for a folder");
    project.run(&["diff", "geo-1", "geo-9"]).assert_refused("the index has: geo-1");
    assert_eq!(project.run(&["diff", "geo-1", "geo-2", "absent"]).status, 1);
    for (route, status, cause) in [
        ("symbol?from=geo-1&to=geo-2&symbol=value:a.h//x", 404, "neither geo-1 nor geo-2"),
        ("symbol?from=geo-1&symbol=value:a.h//x", 400, "to is missing"),
        ("symbol?from=geo-1&to=geo-2&symbol=x", 400, "no symbol's id"),
        ("file?from=geo-1&to=geo-2&path=b.h", 404, "has a file \"b.h\""),
        ("file?from=geo-1&to=geo-2&path=a.h&context=-1", 400, "a whole number"),
        ("folder?from=geo-1&to=geo-2&path=lib", 404, "has a folder \"lib\""),
        ("folder?from=geo-1&to=geo-2&change=same", 400, "changed, added, removed or moved"),
    ] {
        let reply = project.site().get(&format!("/api/v2/diff/{route}"));
        assert_eq!(reply.status, status, "{route}");
        assert!(reply.json()["error"].as_str().unwrap().contains(cause), "{}", reply.text());
    }
}
