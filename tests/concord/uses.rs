//! The roles of uses, and the filters and counts of a listing.

use itertools::Itertools;
use serde_json::json;

use crate::support::Project;

const COUNTER: &str = "//- t/a.cpp
struct Counter { int n; int *p; Counter() : n(0) {} };
void f(Counter c, Counter *d) {
  c.n = 1; d->n += 2; ++c.n; (c.n)--; c.n <<= 1; c.n *= 2;
  *c.p = c.n; c.p[c.n] = 1 & c.n; if (c.n == 1) use(&c.n);
}
struct Wide : Counter { Counter::Part part; };
void g() { auto later = f; f({}, 0); }
//- t/test/a.cpp
#include \"../a.cpp\"
void check(Counter c) { c.n = 0; }
";

#[test]
fn each_use_has_a_role() {
    let site = Project::indexed(COUNTER).site();
    let roles = |id: &str| {
        let page = site.api(&format!("references?symbol={id}&tests=false"));
        page["references"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["use"].as_str().unwrap())
            .join(" ")
    };
    assert_eq!(
        roles("value:a.cpp//Counter::n"),
        "write ".repeat(7) + "read read read read address"
    );
    assert_eq!(roles("value:a.cpp//Counter::p"), "read read");
    assert_eq!(roles("type:a.cpp//Counter"), "type type base scope");
    assert_eq!(roles("function:a.cpp//f"), "address call");
}

#[test]
fn a_listing_is_filtered_by_role_and_counted() {
    let site = Project::indexed(COUNTER).site();
    let page =
        site.api("references?symbol=value:a.cpp//Counter::n&use=address,write&limit=2&total=true");
    assert_eq!(
        (page["references"].as_array().unwrap().len(), &page["next_offset"]),
        (2, &json!(2))
    );
    let by_use = json!({"write": 8, "address": 1, "read": 4});
    assert_eq!(page["total"], json!({"all": 9, "certain": 9, "by_use": by_use, "complete": true}));
    let refusal = site.get("/api/v2/references?symbol=value:a.cpp//Counter::n&use=wrote");
    assert!(refusal.status == 400 && refusal.text().contains("give write, call"));
    insta::assert_snapshot!(site.main_of("/symbol?name=Counter::n&tests=false"));
}

#[test]
fn the_terminal_filters_and_groups_by_role() {
    let project = Project::indexed(COUNTER);
    let lines = |arguments: &[&str]| {
        let outcome = project.run(&[&["refs", "Counter::n"], arguments].concat());
        outcome.out.lines().map(|line| line.split(':').take(2).join(":")).join(", ")
    };
    assert_eq!(lines(&["--use", "write"]), "t/a.cpp:1, t/a.cpp:3, t/test/a.cpp:2");
    assert_eq!(lines(&["--path", "test/"]), "t/test/a.cpp:2");
    assert_eq!(
        lines(&["--no-tests", "--group"]),
        "write (7), t/a.cpp:1, t/a.cpp:3, address (1), t/a.cpp:4, read (4), t/a.cpp:4"
    );
}

#[test]
fn pages_join_up_whichever_core_resolves_a_file() {
    let file = |number: usize| {
        format!(
            "//- t/{number:02}.c\n#include \"a.h\"\nint x = {}0;\n",
            "f() + ".repeat(number % 4)
        )
    };
    let project = Project::indexed(&format!("//- t/a.h\nint f();\n{}", (0..30).map(file).join("")));
    let listed = |query: &str| {
        project.site().api(&format!("references?symbol=function:a.h//f&{query}"))["references"]
            .as_array()
            .unwrap()
            .clone()
    };
    let paged =
        (0..7).flat_map(|page| listed(&format!("limit=7&offset={}", 7 * page))).collect_vec();
    assert_eq!((paged.len(), &paged), (43, &listed("limit=1000")));
}

#[test]
fn only_what_nothing_could_reach_is_called_unreferenced() {
    let site = Project::indexed(
        "//- t/a.cpp
struct Base { virtual void run(); }; struct Own : Base { void run(); void idle(); operator int(); };
struct Middle : Generated {}; struct Cut : Middle { void hook(); };
#define HANDLE(name) on_##name()
static void on_open() {}
void start() { HANDLE(open); }
",
    )
    .site();
    let is_unreferenced =
        |name: &&str| site.main_of(&format!("/symbol?name={name}")).contains("Unreferenced");
    let names = ["Own::run", "Own::idle", "Own::operator int", "Cut::hook", "on_open"];
    assert_eq!(names.into_iter().filter(is_unreferenced).collect_vec(), ["Own::idle"]);
}

#[test]
fn casts_and_conditions_are_no_operands() {
    let site = Project::indexed(
        "//- t/a.c\nint n; void f(int c) { (long)&n; if (c) (n) = 2; c++ & n; sizeof(int *) & n; if (n) ++c; }\n",
    )
    .site();
    let page = site.api("references?symbol=value:a.c//n");
    let roles =
        page["references"].as_array().unwrap().iter().map(|one| one["use"].as_str().unwrap());
    assert_eq!(roles.collect_vec(), ["address", "write", "read", "read", "read"]);
}

#[test]
fn a_type_that_a_test_defines_is_sought_only_in_tests() {
    let site = Project::indexed(
        "//- t/test/a.cpp\nstruct Mock {}; Mock own;\n//- t/lib/b.cpp\nMock other;\n",
    )
    .site();
    let page = site.api("references?symbol=type:test/a.cpp//Mock");
    assert_eq!(
        page["references"].as_array().unwrap().iter().map(|one| &one["path"]).collect_vec(),
        ["test/a.cpp"]
    );
}
