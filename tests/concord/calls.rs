//! Callers, callees, chains of calls, and whole hierarchies.

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use crate::support::{Project, Site};

const SHAPES: &str = "//- t/a.cpp
struct Shape { virtual int area() const = 0; };
struct Round : Shape { int area() const override { return scale(1); } static int scale(int); static int scale(char); };
struct Ring : Round { int area() const override { return Round::area() - scale('a'); } };
struct Square : Shape { int area() const override { return 4; } };
int any(const Shape &shape) { return shape.area() + shape.area(); }
int round_one(const Round &round) { return round.area(); }
#define TOTAL(shape) any(shape)
struct Sum { Sum(int); Sum operator+(Sum); };
int report(Square square) { Sum sum(1); sum + sum; return TOTAL(square); }
int first = report({});
//- t/test/a.cpp
#include \"../a.cpp\"
int check(Ring ring) { return ring.area() + any(ring); }
";

fn id(site: &Site, name: &str) -> String {
    site.api(&format!("symbol?name={name}"))["symbols"][0]["id"].as_str().unwrap().into()
}

/// Each row's name, with a `*` if it is virtual.
fn rows(site: &Site, route: &str, name: &str, rest: &str) -> String {
    let page = site.api(&format!("{route}?symbol={}{rest}", id(site, name)));
    let row = |call: &Value| {
        format!(
            "{}{}",
            call["qualified"].as_str().unwrap(),
            if call["virtual"] == true { "*" } else { "" }
        )
    };
    page["calls"].as_array().unwrap().iter().map(row).join(" ")
}

#[test]
fn a_call_through_a_base_reaches_the_overrides_that_its_object_can_have() {
    let site = Project::indexed(SHAPES).site();
    assert_eq!(rows(&site, "callers", "Square::area", ""), "any*");
    assert_eq!(rows(&site, "callers", "Round::area", ""), "Ring::area any* round_one");
    assert_eq!(rows(&site, "callers", "Ring::area", ""), "any* round_one* check");
    assert_eq!(rows(&site, "callees", "round_one", ""), "Round::area Ring::area*");
    assert_eq!(rows(&site, "callees", "Ring::area", ""), "Round::area Round::scale");
}

#[test]
fn operators_constructors_macros_and_initialisers_take_part() {
    let site = Project::indexed(SHAPES).site();
    assert_eq!(rows(&site, "callees", "report", ""), "Sum::Sum Sum::operator+ TOTAL");
    assert_eq!(rows(&site, "callees", "TOTAL", ""), "any");
    assert_eq!(rows(&site, "callers", "report", ""), "first");
}

#[test]
fn callers_are_of_one_overload_and_are_paged_and_filtered() {
    let site = Project::indexed(SHAPES).site();
    assert_eq!(rows(&site, "callers", "scale", ""), "Round::area Ring::area");
    assert_eq!(rows(&site, "callers", "scale", "//(char)"), "Ring::area");
    assert_eq!(rows(&site, "callers", "Ring::area", "&tests=false"), "any* round_one*");
    assert_eq!(rows(&site, "callers", "Ring::area", "&path=test/"), "check");
    assert_eq!(rows(&site, "callers", "Ring::area", "&offset=1&limit=1"), "round_one*");
    let page = site.api(&format!("callers?symbol={}&limit=1", id(&site, "Ring::area")));
    assert_eq!(
        (page["next_offset"].as_u64(), page["calls"][0]["sites"].as_array().unwrap().len()),
        (Some(1), 2)
    );
}

#[test]
fn a_chain_is_a_shortest_one() {
    let site = Project::indexed(SHAPES).site();
    let chain = |from, to| {
        let found = site.api(&format!("call-path?from={}&to={}", id(&site, from), id(&site, to)));
        assert_eq!(found["complete"], true);
        let step = |step: &Value| {
            format!("{}:{}", step["qualified"].as_str().unwrap(), step["site"]["line"])
        };
        found["path"].as_array().unwrap().iter().map(step).join(" ")
    };
    assert_eq!(chain("report", "Square::area"), "report:9 TOTAL:9 any:7 Square::area:5");
    assert_eq!(chain("check", "scale"), "check:2 Ring::area:2 Round::scale:3");
    assert_eq!(chain("any", "any"), "any:5");
    assert_eq!(chain("round_one", "Square::area"), "");
}

#[test]
fn the_open_rows_of_the_tree_are_in_its_address() {
    let site = Project::indexed(SHAPES).site();
    let toggle = |page: &str| {
        let link = Regex::new(r#"class="toggle" href="[^"]*open=([^"]*)#"#).unwrap();
        link.captures(page).unwrap()[1].to_string()
    };
    let closed = format!("/calls?tree=t&id={}", id(&site, "Square::area"));
    let opened =
        site.main_of(&format!("{closed}&via=report&open={}", toggle(&site.main_of(&closed))));
    assert_eq!(toggle(&opened), "");
    insta::assert_snapshot!(opened);
    assert_eq!(site.get(&format!("{closed}&open={}", "a.".repeat(101))).status, 400);
}

#[test]
fn the_terminal_prints_each_function_after_its_call() {
    let project = Project::indexed(SHAPES);
    assert_eq!(
        project.run(&["callers", "Square::area"]).out,
        "t/a.cpp:5:any(const Shape &shape) [virtual]\n"
    );
    assert_eq!(
        project.run(&["callees", "TOTAL", "--vimgrep"]).out,
        "t/a.cpp:7:22:any(const Shape &shape)\n"
    );
}

#[test]
fn a_hierarchy_is_whole_and_offers_what_an_unknown_base_may_hide() {
    let site = Project::indexed(&format!(
        "{SHAPES}//- t/b.cpp
#include \"a.cpp\"
template <class Base> struct Mixin : Base {{}};
using Filled = Mixin<Ring>;
struct Disc : Filled {{}};
struct Star : GeneratedShape {{ int area() const override; }};
struct Plot : GeneratedPlot {{ int area(int) override; }};
"
    ))
    .site();
    let listed = |name: &str, key: &str| {
        let found = site.api(&format!("hierarchy?symbol={}", id(&site, name)));
        let row = |one: &Value| {
            format!(
                "{}{}",
                "-".repeat(one["depth"].as_u64().unwrap_or(0) as usize),
                one["qualified"].as_str().unwrap()
            )
        };
        found[key].as_array().unwrap().iter().map(row).join(" ")
    };
    assert_eq!(listed("Shape", "derived"), "-Round --Ring ---Disc -Square");
    assert_eq!(
        [listed("Shape", "likely"), listed("Shape::area", "likely")],
        ["Star", "Star::area"]
    );
    let page = site.main_of("/symbol?name=Shape");
    assert!(
        page.contains("4, of which 2 directly") && page.contains("Likely derived too"),
        "{page}"
    );
}

#[test]
fn only_real_calls_count() {
    let site = Project::indexed(
        "//- t/a.cpp
struct Base { Base(); ~Base(); virtual void run(); int operator()(int); };
struct Own : Base { void run() override; };
struct Cut : Generated { void run() override; };
#define CALL(f) f()
void leaf();
void ends(Base *p) { p->~Base(); Base declared(); Base (*pointer)(int); }
void by_value(Base base) { base.run(); CALL(leaf); }
void by_reference(Base &base) { base.run(); (leaf)(); }
",
    )
    .site();
    assert_eq!(rows(&site, "callees", "ends", ""), "Base::~Base");
    assert_eq!(rows(&site, "callees", "by_value", ""), "Base::run CALL leaf");
    assert_eq!(rows(&site, "callers", "leaf", ""), "by_value by_reference");
    assert_eq!(rows(&site, "callers", "Own::run", ""), "by_reference*");
    let likely = site.api(&format!("callers?symbol={}", id(&site, "Cut::run")));
    assert_eq!(
        [&likely["calls"][0]["qualified"], &likely["calls"][0]["basis"]],
        ["by_reference", "inferred"]
    );
}
