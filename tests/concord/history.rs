//! Logs, blame, diffs and versions.

use crate::support::Project;

/// Two commits in `up`, whose folder `src` is also indexed as a checkout.
fn project() -> (Project, [String; 2]) {
    let project = Project::new(
        "//- up/src/old.c\nint one;\nint two;\nint three;\n//- up/outside.c\nint hidden;\n//- up/src/key.pem\nx\n",
    );
    let first = project.commit("up", "Add <b>quokkas</b>");
    project.git("up", "mv src/old.c src/new.c");
    project.write("up/src/new.c", "int one;\nint two;\nint three;\nint four;\n");
    let second = project.commit("up", "Rename it\n\nAnd count on.");
    let config = "[[tree]]\nname = 'm'\ngit = 'up'\n[[tree]]\nname = 'c'\npath = 'up/src'\nexclude = ['*.pem']";
    assert_eq!(project.sync(config).status, 0);
    (project, [first, second])
}

#[test]
fn pages_follow_a_file_across_its_rename() {
    let (project, [first, second]) = project();
    let site = project.site();
    insta::assert_snapshot!("log", site.main_of("/history/c/new.c"));
    insta::assert_snapshot!("commit", site.main_of(&format!("/commit/m/?r={second}")));
    insta::assert_snapshot!("feed", site.get("/rss/m/src/new.c").text());
    for file in ["m/src/new.c", "c/new.c"] {
        let blame = site.main_of(&format!("/xref/{file}?a=true"));
        assert_eq!(
            [&first, &second].map(|commit| blame.matches(&format!("changeset: {commit}")).count()),
            [3, 1]
        );
    }
    assert_eq!(
        site.get(&format!("/raw/c/old.c?r={first:.8}")).text(),
        "int one;\nint two;\nint three;\n"
    );
    assert!(
        site.main_of(&format!("/xref/m/src/old.c?r={first}"))
            .contains("links only in the current version")
    );
    let diff = site.get(&format!("/diff/c/new.c?r1=/c/old.c@{first}&r2=/m/src/new.c&format=t"));
    assert!(diff.text().ends_with(" int three;\n+int four;\n"));
    assert_eq!(project.hits("one hist:quokkas"), ["c/new.c:1", "m/src/new.c:1"]);
    assert_eq!(project.hits("four hist:\"count on\""), ["c/new.c:4", "m/src/new.c:4"]);
    assert_eq!(project.hits("int hist:quokka"), [""; 0]);
}

#[test]
fn history_shows_nothing_outside_its_tree_and_takes_no_options() {
    let (project, [first, _]) = project();
    let site = project.site();
    for address in
        ["/raw/c/../outside.c", "/raw/c/%2E%2E/outside.c", "/raw/c/key.pem", "/raw/c/--output=x"]
    {
        assert_eq!(site.get(&format!("{address}?r={first}")).status, 404, "{address}");
    }
    assert_eq!(site.get("/raw/c/new.c?r=--output=x").status, 400);
    assert!(site.main_of("/history/c/--all").contains("No commit"));
    let commit = site.main_of(&format!("/commit/c/?r={first}"));
    assert!(commit.contains("old.c") && !commit.contains("outside") && !commit.contains("key.pem"));
}

#[test]
fn versions_of_a_file_and_of_a_symbol() {
    let project = Project::demo();
    let (site, engine) = (project.site(), project.engine());
    let groups = engine.versions_of_file(engine.file("toyc-2.0", "lib/CodeGen/Graph.cpp").unwrap());
    let trees =
        groups.iter().map(|group| group.iter().map(|file| &file.tree.name[..]).collect::<Vec<_>>());
    assert_eq!(trees.collect::<Vec<_>>(), [vec!["synth", "toyc-1.0"], vec!["toyc-2.0"]]);
    for (name, expected) in
        [("ISD::FMINIMUM", "absent absent first"), ("Graph::build", "first first changed")]
    {
        let page = site.main_of(&format!("/symbol?name={name}"));
        let changes =
            page.split("<li class=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        assert_eq!(changes.collect::<Vec<_>>().join(" "), expected);
    }
    assert!(
        site.main_of("/history/synth/").contains("has no history, since it did not come from git")
    );
}
