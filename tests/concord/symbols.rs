//! Symbols through the API, the pages and the terminal.

use serde_json::{Value, json};

use crate::support::Project;

const SHAPES: &str = "//- t/shape.h
namespace geo {
/// Has an area.
struct Shape {
  /// In square units.
  virtual int area() const;
  int area(int scale);
};
template <class Base> struct Named : Base {};
struct Square : Shape { int area() const; };
struct Tile : Named<Square> { int area() const override; };
struct Field { int area() const; int unused(); };
}
//- t/shape.cpp
#include \"shape.h\"
using namespace geo;
int Shape::area() const { return 0; }
int Shape::area(int scale) { return scale * area(); }
int Field::area() const { return 1; }
int total(Shape &s) { return s.area(2) + lost().area(); }
";

fn lines(sites: &Value) -> Vec<u64> {
    sites.as_array().unwrap().iter().map(|site| site["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_symbol_has_its_sites_comment_and_relations() {
    let site = Project::indexed(SHAPES).site();
    let area = &site.api("symbol?name=Shape::area")["symbols"][0];
    assert_eq!(
        (&area["qualified"], &area["comment"]),
        (&json!("geo::Shape::area"), &json!("In square units."))
    );
    assert_eq!(area["signature"], "int Shape::area() const");
    assert_eq!(
        ["definitions", "declarations", "overrides"].map(|key| lines(&area[key])),
        [[3, 4], [5, 6], [9, 10]]
    );
    assert_eq!(lines(&site.api("symbol?name=Tile::area")["symbols"][0]["overridden"]), [9, 5]);
    assert_eq!(lines(&site.api("symbol?name=::geo::Shape")["symbols"][0]["derived"]), [9]);
    assert_eq!(site.api("symbol?name=area")["symbols"].as_array().unwrap().len(), 4);

    let references =
        |rest: &str| site.api(&format!("references?symbol={}{rest}", area["id"].as_str().unwrap()));
    let all = references("")["references"].clone();
    let facts = all.as_array().unwrap().iter().map(|site| json!([site["scope"], site["certain"]]));
    assert_eq!(Value::from_iter(facts), json!([["area", true], ["total", true], ["total", false]]));
    assert_eq!(
        (&references("&offset=1&limit=1")["references"][0], &references("&limit=2")["next_offset"]),
        (&all[1], &json!(2))
    );
    assert_eq!(references("&path=other/")["references"], json!([]));
}

#[test]
fn qualified_queries_and_commands_go_through_the_resolver() {
    let project = Project::indexed(SHAPES);
    assert_eq!(project.hits("defs:geo::Field::area"), ["t/shape.cpp:5"]);
    assert_eq!(project.hits("refs:Square::area"), ["t/shape.h:9"]);
    assert_eq!(
        project.run(&["def", "Field::area"]).out,
        "t/shape.cpp:5:int Field::area() const { return 1; }\n"
    );
    let references = project.run(&["refs", "Shape::area", "--vimgrep"]);
    assert_eq!(
        references.out.lines().map(|line| &line[..17]).collect::<Vec<_>>(),
        ["t/shape.cpp:4:45:", "t/shape.cpp:6:32:"]
    );
    assert!(references.errors.contains("1 more place may mean it"));
    assert_eq!(project.run(&["def", "absent"]).status, 1);
}

#[test]
fn a_click_leads_to_the_definition_its_page_or_a_choice() {
    let site = Project::indexed(SHAPES).site();
    let click = |at: &str| site.get(&format!("/xref/t/{at}"));
    assert_eq!(click("shape.cpp?at=6.32").header("location"), "/xref/t/shape.cpp#4");
    assert_eq!(click("shape.h?at=5.15").header("location"), "/xref/t/shape.cpp#3");
    assert!(click("shape.cpp?at=3.12").header("location").starts_with("/symbol?"));
    assert!(click("shape.cpp?at=6.49").text().contains("This is a guess"));
    assert!(click("shape.cpp?at=6.42").text().contains("Nothing in these trees"));

    let source = site.main_of("/xref/t/shape.cpp");
    assert!(source.contains("href=\"/xref/t/shape.h\""));
    let unreferenced = source
        .split("title=\"Unreferenced\"")
        .skip(1)
        .map(|rest| rest.split(['>', '<']).nth(1).unwrap());
    assert_eq!(unreferenced.collect::<Vec<_>>(), ["total"]);
    insta::assert_snapshot!(site.main_of("/symbol?name=Shape::area"));
}
