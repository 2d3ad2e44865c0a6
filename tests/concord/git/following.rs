//! Following a line or a file through its history, backwards and forwards.

use itertools::Itertools;
use regex::Regex;

use super::{link, long_text, run_all, text_of};
use crate::support::{Project, Site};

const MIRROR: &str = "[[tree]]\nname = 't'\ngit = 'up'\n";

/// `one.c` becomes `two.c` and then `lib/three.c`, and another file takes its first name.
fn renamed_twice() -> (Project, [String; 4]) {
    let project = Project::new("");
    let text = long_text("a");
    project.write("up/one.c", &text);
    let added = project.commit("up", "Add quokkas");
    project.git("up", "mv one.c two.c");
    let text = format!("// Two\n\n{}", text.replace("int a7;", "int fresh;\nlong a7 = 1;"));
    project.write("up/two.c", &text);
    let edited = project.commit("up", "Widen");
    project.write("up/lib/three.c", format!("// Three\n{text}"));
    project.git("up", "rm -q two.c");
    let moved = project.commit("up", "Move");
    project.write("up/one.c", long_text("other"));
    let reused = project.commit("up", "Add walruses");
    project.sync(MIRROR);
    (project, [added, edited, moved, reused])
}

/// Where "before" leads from a line of the blame at `address`.
fn before(site: &Site, address: &str, line: usize) -> Option<String> {
    let page = site.main_of(address);
    let row = page.lines().find(|row| row.contains(&format!(" name=\"{line}\""))).unwrap();
    row.contains(">before<").then(|| site.get(&link(row, "before")).header("location").into())
}

/// The versions that a form has checked, as a query.
fn checked(html: &str) -> String {
    let radio = Regex::new(r#"name="(r\d)" value="([^"]*)"[^>]* checked"#).unwrap();
    radio.captures_iter(html).map(|it| format!("{}={}", &it[1], &it[2])).sorted().join("&")
}

#[test]
fn blame_steps_back_to_the_same_line_across_renames() {
    let (project, [added, edited, ..]) = renamed_twice();
    let (site, blame) = (project.site(), "/xref/t/lib/three.c?a=true");
    let oldest = format!("/xref/t/one.c?r={added}&a=true");
    // The changed line, the new one above it, and the first of the file.
    assert_eq!(before(&site, blame, 12), Some(format!("{oldest}#8")));
    assert_eq!(before(&site, blame, 2), Some(format!("{oldest}#1")));
    assert_eq!(before(&site, blame, 1), Some(format!("/xref/t/two.c?r={edited}&a=true#1")));
    assert_eq!(before(&site, blame, 13), None);
    assert_eq!(before(&site, &oldest, 8), None);
}

#[test]
fn blame_finds_a_line_that_moved_and_a_path_that_git_quotes() {
    let project = Project::new("");
    let (old, new) = ("up/a\"\u{1}é.c", "up/b\t.c");
    project.write(old, long_text("value") + "int last_of_all;\n");
    let first = project.commit("up", "Add");
    std::fs::remove_file(project.path(old)).unwrap();
    project.write(new, format!("  int last_of_all;\n{}", long_text("value")));
    project.commit("up", "Move");
    project.sync(MIRROR);
    let address = before(&project.site(), "/xref/t/b%09.c?a=true", 1);
    assert_eq!(address, Some(format!("/xref/t/a%22%01%C3%A9.c?r={first}&a=true#21")));
}

#[test]
fn the_blame_of_a_long_file_comes_in_chunks() {
    let project = Project::new("");
    let lines = (1..=20_100).map(|number| format!("{number}\n")).join("");
    project.write("up/a.txt", &lines);
    let first = project.commit("up", "Add");
    project.write("up/a.txt", format!("0\n{}", lines.replace("20050", "20050 more")));
    project.commit("up", "Edit");
    project.sync(MIRROR);
    let site = project.site();
    let page = site.main_of("/xref/t/a.txt?a=true");
    assert_eq!(page.matches("changeset:").count(), 200);
    assert!(page.contains("data-lines=\"20001\""));
    let query = page.split("data-query=\"").nth(1).unwrap().split('"').next().unwrap();
    let chunk = site.get(&format!("/xref/t/a.txt?lines=20001&{}", query.replace("#38;", "")));
    assert_eq!(chunk.text().matches(&format!("changeset: {first}")).count(), 100);
    let row = chunk.text().lines().find(|row| row.ends_with("more") || row.contains(">more<"));
    let before = site.get(&link(row.unwrap(), "before"));
    assert_eq!(before.header("location"), format!("/xref/t/a.txt?r={first}&a=true#20050"));
}

#[test]
fn a_later_revision_leads_back_to_the_file_of_an_earlier_tree() {
    let (project, [added, ..]) = renamed_twice();
    run_all(&project, "up", &format!("tag v1 {added}; tag v2"));
    project.sync(&format!("{MIRROR}refs = ['v*']"));
    let page = project.site().main_of("/xref/t@v1/lib/three.c?r=v2");
    assert_eq!(link(&page, "Go to the current version"), "/xref/t@v1/one.c");
}

#[test]
fn an_old_revision_names_its_commit_and_leads_to_the_file_as_it_is_now() {
    let (project, [added, edited, ..]) = renamed_twice();
    let site = project.site();
    for (path, commit) in [("one.c", &added), ("two.c", &edited), ("lib/three.c", &added)] {
        let reply = site.get(&format!("/xref/t/{path}?r={commit:.7}"));
        let page = reply.text();
        assert!(
            text_of(page).contains(&format!("the commit {commit:.10} of 01-May-2024 by Tester"))
        );
        assert_eq!(link(page, "Go to the current version"), "/xref/t/lib/three.c");
        assert!(text_of(&site.main_of(&link(page, "Compare with it"))).contains("+// Three"));
        let choice = checked(&site.main_of(&link(page, "History")));
        assert!(choice.ends_with(&format!("@{commit}&r2=/t/lib/three.c")), "{choice}");
        assert_eq!(link(page, "t"), format!("/xref/t/?r={commit}"));
        for label in ["Blame", "Raw", "Permalink"] {
            assert_eq!(site.get(&link(page, label)).status, 200, "{label}");
        }
    }
}

#[test]
fn a_deleted_file_has_no_link_that_leads_nowhere() {
    let project = Project::new("//- up/gone.c\nint gone;\n//- up/a.c\n");
    let added = project.commit("up", "Add");
    project.git("up", "rm -q gone.c");
    let deleted = project.commit("up", "Delete");
    project.sync(MIRROR);
    let site = project.site();
    let page = site.main_of(&format!("/xref/t/gone.c?r={added}"));
    assert!(page.contains("does not have this file") && !page.contains("Go to"));
    let log = site.main_of("/history/t/gone.c");
    assert!(
        !log.contains(&format!("gone.c@{deleted}")) && !log.contains(&format!(".c?r={deleted}"))
    );
}

#[test]
fn hist_follows_renames_and_not_a_name_that_another_file_took() {
    let (project, _) = renamed_twice();
    let files = |query| {
        project.rows(query, concord_search::Fold::Off).into_iter().map(|row| row.path).join(" ")
    };
    assert_eq!(files("int hist:quokkas"), "lib/three.c");
    assert_eq!(files("int hist:widen"), "lib/three.c");
    assert_eq!(files("int hist:walruses"), "one.c");
}

#[test]
fn hist_follows_a_subtree_merge_a_late_branch_and_a_rename_that_was_undone() {
    let project = Project::new("//- t/out.c\nint out;\n");
    project.write(".lib/in.c", long_text("inner"));
    project.commit(".lib", "Write");
    project.commit("t", "Outer");
    run_all(
        &project,
        "t",
        "fetch -q ../.lib trunk; merge -q -s ours --no-commit --allow-unrelated-histories FETCH_HEAD; \
         read-tree --prefix=lib/ -u FETCH_HEAD; commit -q -m Import; branch side; \
         mv lib/in.c lib/new.c; mv out.c brief.c; commit -q -m Rename; \
         mv brief.c out.c; commit -q -m Undo; checkout -q side",
    );
    project.write("t/lib/in.c", long_text("inner") + "int side;\n");
    project.commit("t", "Late");
    run_all(&project, "t", "checkout -q trunk; merge -q -m Merge side");
    project.index();
    for word in ["write", "late"] {
        assert_eq!(project.hits(&format!("side hist:{word}")), ["t/lib/new.c:21"], "{word}");
    }
    assert_eq!(project.hits("int hist:outer"), ["t/out.c:1"]);
}

#[test]
fn hist_follows_many_files_only_as_far_as_each_tree() {
    let project = Project::new("");
    (0..20)
        .for_each(|number| project.write(&format!("up/a/{number}.c"), format!("int n{number};")));
    project.commit("up", "Add quokkas");
    run_all(&project, "up", "mv a b; commit -q -m Move; tag v1; mv b c; commit -q -m Move; tag v2");
    project.write("up/b/7.c", "int n7, other;");
    project.commit("up", "Reuse");
    project.sync(&format!("{MIRROR}refs = ['v*', 'trunk']"));
    let hits = project.hits("n7 hist:quokkas").into_iter().sorted().join(" ");
    assert_eq!(hits, "t@trunk/c/7.c:1 t@v1/b/7.c:1 t@v2/c/7.c:1");
}

#[test]
fn a_choice_of_versions_lasts_across_pages_and_goes_from_old_to_new() {
    let (project, [added, edited, moved, _]) = renamed_twice();
    let (site, log) = (project.site(), "/history/t/lib/three.c");
    let (oldest, middle) = (format!("/t/one.c@{added}"), format!("/t/two.c@{edited}"));
    assert_eq!(checked(&site.main_of(log)), format!("r1={middle}&r2=/t/lib/three.c@{moved}"));
    let last = site.main_of(&format!("{log}?n=2&start=2"));
    assert_eq!(checked(&last), format!("r1={oldest}&r2=/t/lib/three.c"));

    let choice = format!("r1={middle}&r2={oldest}");
    let first = site.main_of(&format!("{log}?n=2&{choice}"));
    assert_eq!(checked(&site.main_of(&format!("{log}{}", link(&first, "Next →")))), choice);
    let diff = |order| site.get(&format!("/diff/t/?{choice}&format=t&order={order}"));
    assert!(diff("age").text().contains("\n+int fresh;"));
    assert!(diff("").text().contains("\n-int fresh;"));
}

#[test]
fn the_menu_of_versions_starts_from_the_file_in_view() {
    let project = Project::new("");
    for (tree, text) in [("g-1", "a"), ("g-2", "b"), ("g-3", "b"), ("g-4", "c")] {
        project.write(&format!("{tree}/a.c"), text);
    }
    project.index();
    let choice = |tree| checked(project.site().get(&format!("/xref/{tree}/a.c")).text());
    assert_eq!(choice("g-1"), "r1=/g-1/a.c&r2=/g-2/a.c");
    assert_eq!(choice("g-3"), "r1=/g-1/a.c&r2=/g-3/a.c");
    assert_eq!(choice("g-4"), "r1=/g-2/a.c&r2=/g-4/a.c");
}

#[test]
fn a_page_past_the_end_says_so_and_leads_to_the_last() {
    let (project, _) = renamed_twice();
    let page = project.site().main_of("/history/t/lib/three.c?n=2&start=40");
    assert!(page.contains("past the end of the log, which has 3 commits"), "{page}");
    assert_eq!(link(&page, "← Previous"), "?n=2&start=1");
}

#[test]
fn each_file_of_a_mirror_has_the_date_of_its_last_commit_in_that_tree() {
    let project = Project::new("//- up/a.c\n0\n//- up/b.c\n0\n//- up/c.c\n0\n");
    let commit = |file: &str, text: &str, year: u16| {
        project.write(&format!("up/{file}"), text);
        run_all(
            &project,
            "up",
            &format!("add -A; commit -q -m Edit --date={year}-06-01T00:00:00Z"),
        );
    };
    let years = |tree: &str| {
        let engine = project.engine();
        let files = ["a.c", "b.c", "c.c"].map(|path| engine.file(tree, path).unwrap());
        files.iter().map(|file| file.modified().strftime("%Y")).join(" ")
    };
    project.git("up", "init -q -b trunk");
    commit("a.c", "1", 2001);
    commit("b.c", "1", 2002);
    run_all(&project, "up", "tag v1; checkout -q -b side");
    commit("c.c", "1", 2003);
    project.git("up", "checkout -q trunk");
    commit("a.c", "2", 2004);
    commit("a.c", "1", 2005);
    project.git("up", "merge -q -m Merge side");
    let config = format!("{MIRROR}refs = ['trunk', 'v1']\n");
    project.sync(&format!("{config}exclude = ['b.c']"));
    project.sync(&config);
    assert_eq!([years("t@v1"), years("t@trunk")], ["2001 2002 2001", "2005 2002 2003"]);

    commit("c.c", "2", 2006);
    commit("a.c", "3", 2007);
    project.sync(&config);
    assert_eq!(years("t@trunk"), "2007 2002 2006");
}
