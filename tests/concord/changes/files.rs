//! A folder between two trees, and a file across a move.

use std::ops::Range;

use super::{decoded, link, rows};
use crate::support::Project;

const ROW: &str = "change old_path new_path similarity certain";

fn lines(word: &str, numbers: Range<u32>) -> String {
    numbers.map(|number| format!("int {word}{number};\n")).collect()
}

fn project() -> Project {
    let project = Project::new("");
    for (path, text) in [
        // It moves and leaves a stub, which the next version drops.
        ("geo-1/adt/triple.h", lines("triple", 0..10)),
        ("geo-2/adt/triple.h", "#include \"parser/triple.h\"\n".into()),
        ("geo-2/parser/triple.h", lines("triple", 1..11)),
        ("geo-3/parser/triple.h", lines("triple", 2..12)),
        ("geo-1/adt/exact.h", lines("exact", 0..4)),
        ("geo-2/util/other_name.h", lines("exact", 0..4)),
        ("geo-1/adt/list.h", lines("list", 0..10)),
        ("geo-2/adt/lists.h", lines("list", 3..13)),
        // These share only their name.
        ("geo-1/adt/gone.h", lines("gone", 0..5)),
        ("geo-2/util/gone.h", lines("fresh", 0..5)),
        ("geo-1/adt/edited.h", lines("edited", 0..5)),
        ("geo-2/adt/edited.h", lines("edited", 0..6)),
        ("geo-1/adt/kept.h", lines("kept", 0..5)),
        ("geo-2/adt/kept.h", lines("kept", 0..5)),
        ("geo-1/adt/empty", String::new()),
        ("geo-2/util/empty", String::new()),
    ] {
        project.write(path, text);
    }
    project.index();
    project
}

#[test]
fn a_folder_lists_what_was_added_removed_changed_and_moved() {
    let project = project();
    let diff = project.site().api("diff/folder?from=geo-1&to=geo-2");
    assert_eq!(
        rows(&diff["files"], ROW),
        [
            "changed adt/edited.h adt/edited.h true",
            "removed adt/empty true",
            "removed adt/gone.h true",
            "moved adt/list.h adt/lists.h 70 false",
            "changed adt/triple.h adt/triple.h true",
            "moved adt/triple.h parser/triple.h 90 false",
            "added util/empty true",
            "added util/gone.h true",
            "moved adt/exact.h util/other_name.h 100 true",
        ]
    );
    let totals = serde_json::json!({"same": 1, "changed": 2, "added": 2, "removed": 2, "moved": 3});
    assert_eq!(diff["totals"], totals);
    assert_eq!(rows(&diff["folders"], "name paths"), ["adt 7", "parser 1", "util 3"]);
    let printed = project.run(&["diff", "geo-1", "geo-2", "--json"]).out;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&printed).unwrap(), diff);
}

#[test]
fn a_move_shows_in_the_folder_at_either_end_and_in_either_direction() {
    let project = project();
    let moves = |from, to, folder| {
        project.run(&["diff", from, to, "--path", folder, "--only", "moved"]).out
    };
    let exact = "moved   adt/exact.h -> util/other_name.h\n";
    assert_eq!(moves("geo-1", "geo-2", "util/"), exact);
    assert_eq!(
        moves("geo-1", "geo-2", "adt"),
        format!(
            "{exact}moved   adt/list.h -> adt/lists.h [a guess: 70% of the lines are shared]\n\
             moved   adt/triple.h -> parser/triple.h [a guess: 90% of the lines are shared]\n"
        )
    );
    assert!(moves("geo-2", "geo-1", "parser").contains("parser/triple.h -> adt/triple.h"));
}

#[test]
fn one_file_moves_to_one_place_and_twins_make_it_a_guess() {
    let text = "int twin;\n";
    let project = Project::indexed(&format!(
        "//- geo-1/old/x/a.c\n{text}//- geo-2/new/x/a.c\n{text}//- geo-2/new/y/a.c\n{text}"
    ));
    assert_eq!(
        rows(&project.site().api("diff/folder?from=geo-1&to=geo-2")["files"], ROW),
        ["moved old/x/a.c new/x/a.c 100 false", "added new/y/a.c true"]
    );
}

#[test]
fn pages_of_any_size_give_each_row_once() {
    let site = project().site();
    for filter in ["", "moved", "added", "removed", "changed"] {
        let route = format!("diff/folder?from=geo-1&to=geo-2&change={filter}");
        let all = rows(&site.api(&route)["files"], ROW);
        assert!(all.len() > 1 && all.iter().all(|row| row.starts_with(filter)));
        for limit in [1, 2] {
            let (mut paged, mut offset) = (Vec::new(), Some(0));
            while let Some(start) = offset {
                let page = site.api(&format!("{route}&limit={limit}&offset={start}"));
                assert!((1..=limit).contains(&page["files"].as_array().unwrap().len()));
                paged.extend(rows(&page["files"], ROW));
                offset = page["next_offset"].as_u64();
            }
            assert_eq!(paged, all);
        }
    }
}

#[test]
fn many_moves_are_listed_but_not_counted() {
    let project = Project::new("");
    for (folder, number) in itertools::iproduct!(["geo-1/a", "geo-2/b"], 0..1001) {
        project.write(&format!("{folder}/{number}"), format!("text {number}"));
    }
    project.index();
    let site = project.site();
    let diff = site.api("diff/folder?from=geo-1&to=geo-2&limit=1");
    assert_eq!(rows(&diff["files"], ROW), ["moved a/0 b/0 100 true"]);
    assert!(diff["totals"]["moved"].is_null());
    let page = site.main_of("/changes?from=geo-1&to=geo-2");
    assert!(page.contains("Moves were not counted"));
    let next = site.main_of(&format!("/changes{}", link(&page, "Next →")));
    assert!(next.contains("outcome moved") && !next.contains(">b/0<"));
}

#[test]
fn a_file_is_compared_across_its_move_from_either_path() {
    let project = project();
    let site = project.site();
    for path in ["adt/triple.h", "parser/triple.h"] {
        let diff = site.api(&format!("diff/file?from=geo-1&to=geo-2&path={path}&context=0"));
        assert_eq!(diff["diff"], "@@ -1 +0,0 @@\n-int triple0;\n@@ -10,0 +10 @@\n+int triple10;\n");
    }
    assert_eq!(
        project.run(&["diff", "geo-1", "geo-3", "--path", "adt/triple.h", "-U0"]).out,
        "moved   adt/triple.h -> parser/triple.h [a guess: 80% of the lines are shared]\n\
         --- geo-1/adt/triple.h\n+++ geo-3/parser/triple.h\n\
         @@ -1,2 +0,0 @@\n-int triple0;\n-int triple1;\n@@ -10,0 +9,2 @@\n+int triple10;\n+int triple11;\n"
    );

    let across =
        |to| format!("/diff/{to}/parser/triple.h?r1=/geo-1/adt/triple.h&r2=/{to}/parser/triple.h");
    let in_place =
        |to| format!("/diff/geo-1/adt/triple.h?r1=/geo-1/adt/triple.h&r2=/{to}/adt/triple.h");
    assert_eq!(decoded(site.get(&in_place("geo-3")).header("location")), across("geo-3"));
    assert_eq!(link(&site.main_of(&in_place("geo-2")), "Compare across the move"), across("geo-2"));
    assert!(site.main_of(&across("geo-2")).contains("That is a guess: they share 90%"));
}

#[test]
fn a_file_with_no_lines_to_show_says_why() {
    let project =
        Project::indexed("//- geo-1/a\nx\n//- geo-2/a\nx\r\n//- geo-1/b\n\0a\n//- geo-2/b\n\0b\n");
    let printed = |path| project.run(&["diff", "geo-1", "geo-2", "--path", path]).out;
    assert!(printed("a").contains("line ends") && printed("b").contains("binary"));
}

#[test]
fn the_versions_of_a_file_include_those_that_moved() {
    let site = project().site();
    let page = site.get("/xref/geo-3/parser/triple.h");
    assert!(page.text().contains("geo-1 <small>adt/triple.h (likely moved)</small>"));
    assert!(
        site.get("/xref/geo-1/adt/exact.h").text().contains("<small>util/other_name.h</small>")
    );
}

#[test]
fn the_page_is_reached_from_the_folder() {
    let site = project().site();
    let address = link(site.get("/xref/geo-2/adt/").text(), "Compare");
    assert_eq!(address, "/changes?from=geo-1&to=geo-2&path=adt/");
    insta::assert_snapshot!(site.main_of(&address));
}

#[test]
fn paths_and_source_stay_text() {
    let project = Project::indexed(
        "//- geo-1/<u>/a.c\nint f() { return 1; } // <u>\n//- geo-2/<u>/<u>.c\nint f() { return 1; } // <u>\nint g;\n",
    );
    let site = project.site();
    for address in [
        "/changes?from=geo-1&to=geo-2",
        "/changes?from=geo-1&to=geo-2&path=<u>",
        "/changes?from=geo-1&to=geo-2&name=f",
        "/diff/geo-1/?r1=/geo-1/<u>/a.c&r2=/geo-2/<u>/<u>.c",
        "/search?q=defs:g&tree=geo-1",
    ] {
        let reply = site.get(address);
        assert_eq!((reply.status, reply.text().contains("<u>")), (200, false), "{address}");
    }
}
