//! The result page: its numbers, its facets, and the ways on from a dead end.

use itertools::Itertools;
use regex::Regex;

use crate::support::{Project, Site};

/// Every file has the words of `1 << 12`, and one in three has the text.
fn scattered() -> Site {
    let project = Project::new("");
    let folders = ["clang", "lldb/Clang", "lldb/clang", "clang/test", "docs"];
    for (tree, number) in itertools::iproduct!(["v1", "v2"], 0..600) {
        let (folder, extension) = (folders[number % 5], ["c", "py"][number % 2]);
        let text = if number % 3 == 0 && folder != "docs" { "1 << 12" } else { "12 << 1" };
        let own = if number % 4 == 0 { tree } else { "" };
        project.write(
            &format!("{tree}/{folder}/{number}.{extension}"),
            format!("{text}\n{number}{own}"),
        );
    }
    project.index();
    project.site()
}

/// The first file and the last that a page holds, and its total.
fn numbers(site: &Site, address: &str) -> (usize, usize, String) {
    let (page, heading) =
        (site.words_of(address), Regex::new(r"Results (\d+) – (\d+) of (.*?) file").unwrap());
    let found = heading.captures(&page).unwrap_or_else(|| panic!("{address}: {page}"));
    (found[1].parse().unwrap(), found[2].parse().unwrap(), found[3].into())
}

#[test]
fn a_total_is_a_floor_until_it_is_exact_and_the_pages_add_up_to_it() {
    let site = scattered();
    let (.., total) = numbers(&site, "/search?q=1 << 12");
    assert!(total.strip_prefix("at least ").unwrap().parse::<usize>().unwrap() <= 320);
    let (mut next, mut seen) = (Some("/search?q=1 << 12".to_owned()), 0);
    while let Some(address) = next {
        let (first, last, total) = numbers(&site, &format!("{address}&count=exact"));
        assert_eq!((first, &total[..]), (seen + 1, "320"));
        let mut links = Site::links_in(&site.main_of(&address)).into_iter();
        (next, seen) = (links.find(|(words, _)| words == "Next →").map(|(_, to)| to), last);
    }
    assert_eq!(seen, 320);
}

#[test]
fn each_facet_finds_as_many_files_as_it_says() {
    let site = scattered();
    for address in ["/search?q=1 << 12", "/search?q=/1 <+ 12/&count=exact", "/search?q=1 OR 12"] {
        let page = site.main_of(address);
        let facets = page.split_once("id=\"facets\"").unwrap().1.split("</nav>").next().unwrap();
        let links = Site::links_in(facets);
        assert!(links.len() >= 4, "{address}");
        for (words, narrowed) in links {
            let (said, (.., found)) = (
                words.rsplit(' ').next().unwrap(),
                numbers(&site, &format!("{narrowed}&count=exact")),
            );
            match said.strip_suffix('+') {
                Some(least) => assert!(least.parse::<usize>().unwrap() <= found.parse().unwrap()),
                None => assert_eq!(said, found, "{narrowed}"),
            }
        }
    }
}

#[test]
fn a_leading_slash_starts_at_the_top_of_a_tree_that_has_the_folder() {
    let project =
        Project::indexed("//- t/clang/a.c\nx\n//- t/lldb/Clang/b.c\nx\n//- u/deps/clang/c.c\nx\n");
    assert_eq!(project.hits("x path:/clang/"), ["t/clang/a.c:1", "u/deps/clang/c.c:1"]);
    assert_eq!(project.hits("x path:/t/lldb/"), ["t/lldb/Clang/b.c:1"]);
    assert_eq!(project.hits("x path:clang/").len(), 3);
}

#[test]
fn there_is_a_choice_of_order() {
    let project = Project::indexed("//- t/a.c\n// x\n//- t/b.c\nint x;\n");
    assert!(project.run(&["search", "x"]).out.starts_with("t/b.c"));
    assert!(project.run(&["search", "x", "--order", "path"]).out.starts_with("t/a.c"));
    assert_eq!(project.site().api("search?q=x&order=path")["files"][0]["path"], "a.c");
    assert_eq!(project.site().get("/api/v2/search?q=x&order=any").status, 400);
}

#[test]
fn a_slip_in_any_term_gets_a_hint_that_keeps_the_others() {
    let site = Project::demo().site();
    for (query, hint) in [
        ("isComutative path:include/ -is:test", "isCommutative path:include/ -is:test"),
        ("defs:ISD::FMINIMUN", "defs:ISD::FMINIMUM"),
        ("defs:IDS::FMINIMUM type:cxx", "defs:ISD::FMINIMUM type:cxx"),
        ("ISD::FMINIMUN", "ISD::FMINIMUM"),
        ("WrenLowerign.cpp:7", "WrenLowering.cpp:7"),
        ("def:Graph", "defs:Graph"),
        ("Graph file:Lowering", "Graph path:Lowering"),
        ("Graph path:Lowerign", "Graph path:Lowering"),
        ("Graph tree:toyc-2", "Graph tree:toyc-2.0"),
        ("Graph type:tablgen OR fminimum", "Graph type:tablegen OR fminimum"),
        (r"/isComm\w+ type:cxx", r"/isComm\w+/ type:cxx"),
        (r"isComm\w+/", r"/isComm\w+/"),
        ("isComm type:cxx", "\"isComm\" type:cxx"),
    ] {
        let links = Site::links_in(&site.main_of(&format!("/search?q={query}")));
        let offered =
            links.iter().map(|(words, _)| words.trim_start_matches("Search for ")).collect_vec();
        assert!(offered.contains(&hint), "{query}: {offered:?}");
    }
}

#[test]
fn an_error_is_a_sentence_with_links_that_lead_on() {
    let site = Project::demo().site();
    for (address, sentence, way) in [
        ("/search?q=/(/ path:lib/", "Bad regex", "/search?q=\"/(/\" path:lib/"),
        (
            "/search?q=Graph&project=none",
            "No tree is named",
            "/search?q=Graph&project=none&searchall=true",
        ),
        ("/xref/synth/old/wave.c", "The tree synth has no file", "/xref/synth/src/wave.c"),
        ("/xref/synth/src/none/a.c", "The tree synth has no file", "/xref/synth/src/"),
        ("/nothing", "There is nothing at", "/"),
    ] {
        let ways = Site::links_in(&site.main_of(address));
        assert!(site.words_of(address).contains(sentence), "{}", site.words_of(address));
        assert!(ways.iter().any(|(_, to)| to == way), "{address}: {ways:?}");
    }
}

#[test]
fn the_examples_of_the_home_page_work_on_any_index() {
    let site = Project::indexed("//- t/a.py\ndef load_config():\n    pass\n").site();
    let links = Site::links_in(&site.main_of("/"));
    let examples = links.iter().filter(|(_, to)| to.starts_with("/search")).collect_vec();
    assert_eq!(examples.len(), 7);
    for (_, address) in examples {
        assert!(site.main_of(&format!("{address}&xrd=1")).contains("class=\"s\""), "{address}");
    }
}

#[test]
fn a_hit_has_the_colour_of_a_comment_that_began_above_it() {
    let site = Project::indexed("//- t/a.c\n/*\nreturn x\n*/\nreturn x;\n").site();
    let page = site.main_of("/search?q=x");
    assert!(page.contains("2</span> <span class=\"c\">return </span><b>x</b>"), "{page}");
    assert!(page.contains("4</span> <span class=\"k\">return</span> <b>x</b>"), "{page}");
}

#[test]
fn references_are_filtered_by_a_path_as_the_page_shows_it() {
    let site = Project::demo().site();
    let page =
        site.words_of("/symbol?tree=toyc-2.0&name=Graph::getNode&path=/toyc-2.0/lib/Target/");
    let (_, references) = page.rsplit_once("References").unwrap();
    assert!(references.contains("WrenLowering.cpp") && !references.contains("Graph.cpp"));
}
