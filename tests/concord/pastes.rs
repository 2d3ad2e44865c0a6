//! Frames, mangled names, paths and messages, as people paste them.

use itertools::Itertools;

use crate::support::{Project, Site};

const COMPILER: &str = r#"//- cc-2/lib/Graph.cpp
    namespace cc { struct Node; struct Type {};
    struct Graph { void add(Node *n); void add(unsigned op, const Type &type); void add(Type type); };
    void Graph::add(Node *n) {}
    void Graph::add(unsigned op, const Type &type) {}
    void Graph::add(Type type) {
    }
    namespace { struct Folder { void run() {} }; }
    template <class T> struct List { void push(T item) {} };
    }
    //- cc-2/lib/Split.cpp
    void split(int size) {
      fail("Cannot split a vector of this "
           "shape!\n");
      out << "lane " << size << " is out of range for the vector";
      printf("expected %d operands but found %-3lu\n", 1, 2);
    }
    //- cc-2/lib/Messages.td
    class Warning<string text>;
    def unused_parameter : Warning<"parameter %0 is set but never read">;
    def unused_variable : Warning<"variable %0 is set but never read">;
    def too_many : Warning<"too many %select{arguments|initialisers}0 for %1, which takes %2 value%s2">;
    def expected : Warning<"expected %0">;
    def expected_bracket : Warning<"expected ']'">;
    //- cc-2/test/check.cpp
    const char *expected = "variable 'count' is set but never read";
    //- cc-2/tools/a/main.c
    //- cc-2/tools/b/main.c
    //- cc-1/lib/Graph.cpp
    namespace cc { struct Graph { void add(Type type) {} void gone() {} }; }
    "#;

/// Each lead's targets, as `file:line` with a `?` for a guess.
fn leads(site: &Site, text: &str) -> String {
    let target = |target: &serde_json::Value| {
        let place =
            format!("{}/{}", target["tree"].as_str().unwrap(), target["path"].as_str().unwrap());
        let line = target["line"]["line"].as_u64().map(|line| format!(":{line}"));
        let doubt = if target["certain"] == true { "" } else { "?" };
        format!("{}{}{doubt}", place.replace("cc-2/lib/", ""), line.unwrap_or_default())
    };
    let reply = site.api(&format!("leads?text={}", text.replace('&', "%26")));
    let all = reply["leads"].as_array().unwrap().iter();
    all.map(|lead| lead["targets"].as_array().unwrap().iter().map(target).join(" ")).join(" | ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let site = Project::indexed(COMPILER).site();
    for (text, expected) in cases {
        assert_eq!(leads(&site, text), *expected, "{text}");
    }
}

#[test]
fn a_function_leads_to_the_overload_that_has_its_types() {
    check(&[
        ("cc::Graph::add(cc::Node*)", "Graph.cpp:3"),
        ("_ZN2cc5Graph3addEjRKNS_4TypeE", "Graph.cpp:4"),
        ("#5 0x000055d0 cc::Graph::add(cc::Type) (bin/cc+0x1a2)", "Graph.cpp:5"),
        ("#2  0x00007f in cc::Graph::add (this=0x5, op=3, type=...)", "Graph.cpp:4"),
        ("cc::(anonymous namespace)::Folder::run()", "Graph.cpp:7"),
        ("void cc::List<int>::push(int)", "Graph.cpp:8"),
        ("#1 0x01 outer::cc::List<int>::push(int)", "Graph.cpp:8?"),
        ("cc::Graph::gone()", "cc-1/lib/Graph.cpp:1"),
        ("add(x)", ""),
    ]);
}

#[test]
fn a_path_from_any_checkout_leads_to_its_line() {
    check(&[
        ("/home/me/cc/lib/Graph.cpp:4:17", "Graph.cpp:4"),
        (r"C:\work\lib\Split.cpp(2,3): note", "Split.cpp:2"),
        ("cc-1/lib/Graph.cpp:1", "cc-1/lib/Graph.cpp:1"),
        ("https://example.org/cc/blob/main/lib/Split.cpp#L4", "Split.cpp:4"),
        ("Split.cpp(2)", "Split.cpp:2"),
        ("#1 0x01 split(int) Split.cpp:0:0", "Split.cpp:1?"),
        ("Split.cpp", "Split.cpp"),
        ("Split.cpp:900", "Split.cpp?"),
        ("main.c", "cc-2/tools/a/main.c? cc-2/tools/b/main.c?"),
        ("#0 0x01 split(int) ../lib/Split.cpp:2:3", "Split.cpp:2"),
        ("#0 0x01 cc::Folder::run() ../lib/Graph.cpp:2:3", "Graph.cpp:7 Graph.cpp:2?"),
    ]);
}

#[test]
fn a_trace_has_a_lead_for_each_frame_with_or_without_its_line_ends() {
    let frames = [
        "Stack dump:",
        "#0 0x01 raise ./signal/main.c:3:1",
        "#1 0x02 cc::Graph::add(cc::Node*)",
        "#2 0x03 split(int) /b/lib/Split.cpp:4",
    ];
    let traces = ["\n", " ⏎ ", " "].map(|between| frames.join(between));
    check(&traces.each_ref().map(|trace| (&trace[..], " | Graph.cpp:3 | Split.cpp:4")));
}

#[test]
fn a_message_leads_to_the_string_that_makes_it() {
    check(&[
        ("main.c:3:7: warning: variable 'count' is set but never read [-Wnone]", "Messages.td:3"),
        ("parameter 'p' is set but never read", "Messages.td:2"),
        ("error: too many initialisers for 'pair', which takes 2 values", "Messages.td:4"),
        ("FATAL ERROR: Cannot split a vector of this shape!", "Split.cpp:2"),
        ("lane 9 is out of range for the vector", "Split.cpp:4"),
        ("error: expected 3 operands but found 12", "Split.cpp:5"),
        ("the vector is never out", ""),
        ("a.c:1:2: error: expected ')'", "Messages.td:5"),
        ("lane = size is out of range for the vector;", ""),
    ]);
}

#[test]
fn the_search_box_goes_straight_to_the_one_place_unless_it_is_being_typed_in() {
    let site = Project::indexed(COMPILER).site();
    let address = "/search?q=_ZN2cc5Graph3addEPNS_4NodeE";
    assert_eq!(site.get(address).header("location"), "/xref/cc-2/lib/Graph.cpp#3");
    assert!(site.words_of(&format!("{address}&xrd=1")).contains("Definition lib/Graph.cpp:3"));
    assert_eq!(
        site.get("/search?q=Graph.cpp:1 tree:cc-1").header("location"),
        "/xref/cc-1/lib/Graph.cpp#1"
    );
    // It is longer than a query may be.
    let trace = "#1 0x02 cc::Graph::add(cc::Node*) (bin/cc+0x1)\n".repeat(301);
    let page = site.words_of(&format!("/search?q={trace}"));
    assert_eq!(page.matches("lib/Graph.cpp:3").count(), 300);
    assert!(page.contains("The later lines were not looked up"));
    assert_eq!(site.get(&format!("/api/v2/leads?text={}", "a.".repeat(30_001))).status, 400);
}

#[test]
fn the_terminal_takes_a_frame_for_a_name() {
    let project = Project::indexed(COMPILER);
    let found = project.run(&[
        "def",
        "--tree",
        "cc-2",
        "#5 0x01 cc::Graph::add(unsigned int, cc::Type const&) (cc+0x1)",
    ]);
    assert_eq!(found.out.lines().map(|line| &line[..21]).join(" "), "cc-2/lib/Graph.cpp:4:");
}

const CODE: &str = "//- t/a.c\nint mask = 1 << 12;\nreturn -EINVAL;\n//- t/b.c\nreturn 12 << 1;\n//- t/c.c\n1 << 123";

#[test]
fn the_page_finds_code_as_typed_and_links_to_the_other_reading() {
    let site = Project::indexed(CODE).site();
    let files = |address: &str| {
        ["a.c", "b.c", "c.c"].iter().filter(|it| site.words_of(address).contains(*it)).join(" ")
    };
    for (query, typed, terms) in [
        ("1 << 12", "a.c", "a.c b.c"),
        ("return -EINVAL; type:c", "a.c", "b.c"),
        ("-O2", "", "a.c b.c c.c"),
    ] {
        let address = format!("/search?q={query}");
        let links = Site::links_in(&site.main_of(&address));
        let (_, other) =
            links.iter().find(|(words, _)| words == "Read it as separate terms").unwrap();
        assert_eq!((&files(&address)[..], &files(other)[..]), (typed, terms), "{query}");
    }
    assert_eq!(files("/search?q=return 1"), "a.c b.c");
    assert_eq!(files("/search?q=mask = 1 ⏎ return -EINVAL; ⏎ }"), "a.c");
}

#[test]
fn the_api_and_the_terminal_keep_their_reading_and_hint_at_a_switch() {
    let project = Project::indexed(CODE);
    let site = project.site();
    let terms = site.api("search?q=return -EINVAL;");
    assert_eq!(terms["files"][0]["path"], "b.c");
    assert!(terms["hint"].as_str().unwrap().contains("literal=true"));
    assert_eq!(site.api("search?q=return -mask").get("hint"), None);
    assert_eq!(site.api("search?q=1 << 12&literal=true&filter=-path:a")["files"][0]["path"], "c.c");

    assert!(project.run(&["search", "return -EINVAL;"]).errors.contains("-F finds the text"));
    let literal = project.run(&["search", "-F", "-EINVAL", "type:c"]);
    assert_eq!((&literal.out[..], &literal.errors[..]), ("t/a.c:2:return -EINVAL;\n", ""));
}
