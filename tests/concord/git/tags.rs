//! Tags in logs and as revisions, and the first release of a commit.

use itertools::Itertools;

use super::{link, run_all, site_without, text_of};
use crate::support::{Project, Site};

const MIRROR: &str = "[[tree]]\nname = 't'\ngit = 'up'\n";

/// Five commits to `a.c`. The third is on a branch, which is merged only after `v1.0`.
fn released() -> (Project, [String; 5]) {
    let project = Project::new("");
    let commit = |path: &str, message: &str, then: &str| {
        project.write(&format!("up/{path}"), message);
        let id = project.commit("up", message);
        run_all(&project, "up", then);
        id
    };
    let commits = [
        commit("a.c", "One", "tag v1.0-rc1; tag wip; branch side"),
        commit("a.c", "Two", "tag -a -m Note v1.0; checkout -q side"),
        commit("b.c", "Three", "checkout -q trunk; merge -q -m Merge side; tag rel/1.1+x"),
        commit("a.c", "Four", "tag v2-rc1"),
        commit("a.c", "Five", "checkout -q -b closed"),
    ];
    commit("a.c", "Closed", "tag v3; checkout -q trunk");
    (project, commits)
}

/// Each commit's message, first release and tags.
fn rows(site: &Site, address: &str) -> Vec<String> {
    let page = site.main_of(address);
    let rows = page.split("<tr id=").skip(1).map(|row| row.split("</tr>").next().unwrap());
    rows.map(|row| row.split("<td>").skip(5).map(text_of).join(" | ").trim().into()).collect()
}

#[test]
fn a_log_has_tags_and_first_releases_whichever_refs_are_trees() {
    let (project, commits) = released();
    let others = "[[tree]]\nname = 'r'\ngit = 'up'\nrefs = ['trunk', 'v1*']\n\
        [[tree]]\nname = 'c'\npath = 'up'";
    project.sync(&format!("{MIRROR}{others}"));
    let site = project.site();
    for tree in ["t", "r@trunk", "c"] {
        let expected = [
            "Five | None yet |",
            "Four | v2-rc1 | v2-rc1",
            "Merge | rel/1.1+x | rel/1.1+x",
            "One | v1.0 | v1.0-rc1 wip",
            "Three | rel/1.1+x |",
            "Two | v1.0 | v1.0",
        ];
        let rows = rows(&site, &format!("/history/{tree}/"));
        assert_eq!(rows.iter().sorted().collect_vec(), expected, "{tree}");
    }
    assert_eq!(rows(&site, "/history/r@v1.0/a.c?start=1"), ["One | v1.0 | v1.0-rc1 wip"]);
    let page = site.main_of(&format!("/commit/t/?r={}", commits[2]));
    assert!(text_of(&page).contains("First released in rel/1.1+x"));
    assert_eq!(site.get(&link(&page, "rel/1.1+x")).status, 303);
    assert_eq!(site.get("/api/v1/history?path=/t/a.c").json()["entries"][2]["tags"], "v1.0");
}

#[test]
fn a_tag_is_a_revision_wherever_a_hash_is() {
    let (project, commits) = released();
    project.sync(MIRROR);
    let site = project.site();
    assert_eq!(site.get("/raw/t/a.c?r=v1.0").text(), "Two");
    assert_eq!(site.get("/raw/t/b.c?r=rel/1.1+x").text(), "Three");
    let page = site.get("/xref/t/a.c?r=v1.0&a=true");
    assert!(
        text_of(page.text()).contains(&format!("v1.0, which is the commit {:.10}", commits[1]))
    );
    assert_eq!(link(page.text(), "Permalink"), format!("/xref/t/a.c?r={}", commits[1]));
    assert!(site.main_of("/commit/t/?r=v1.0").contains(&commits[1]));
    let diff = site.get("/diff/t/a.c?r1=/t/a.c@v1.0-rc1&r2=/t/a.c@v1.0&format=t");
    assert!(diff.text().starts_with("--- /t/a.c@v1.0-rc1\n+++ /t/a.c@v1.0\n"));
    let blame = site.get("/api/v1/annotation?path=/t/a.c&revision=wip").json();
    assert_eq!(blame[0]["revision"], commits[0]);
    for (revision, status) in [("v9", 404), ("HEAD", 404), ("v1.0~1", 400), ("-v", 400)] {
        assert_eq!(site.get(&format!("/raw/t/a.c?r={revision}")).status, status, "{revision}");
    }

    // A sync that changes no tree still follows the remote's tags.
    run_all(&project, "up", "tag -d wip; tag -f v1.0 v2-rc1");
    project.sync(MIRROR);
    assert_eq!(site.get("/raw/t/a.c?r=v1.0").text(), "Four");
    assert_eq!(site.get("/raw/t/a.c?r=wip").status, 404);
}

#[test]
fn neither_a_hidden_tree_s_tag_nor_one_on_a_hidden_commit_shows() {
    let (project, _) = released();
    project.sync(&format!("{MIRROR}refs = ['trunk', 'closed', 'v1.0']"));
    let site = project.site();
    assert_eq!(rows(&site, "/history/t@trunk/a.c")[0], "Five | v3 |");
    assert_eq!(site.get("/raw/t@trunk/a.c?r=v3").text(), "Closed");

    let site = site_without(&project, "['t@closed', 't@v1.0']");
    let rows = rows(&site, "/history/t@trunk/a.c");
    assert_eq!([&rows[0], &rows[2]], ["Five | None yet |", "Two | rel/1.1+x |"]);
    for tag in ["v3", "v1.0"] {
        assert_eq!(site.get(&format!("/raw/t@trunk/a.c?r={tag}")).status, 404);
    }
}

#[test]
fn a_folder_of_a_checkout_gives_only_the_date_of_a_commit_to_another() {
    let project = Project::new("//- up/open/a.c\nint a;\n");
    project.commit("up", "First");
    project.write("up/closed/b.c", "int b;\n");
    project.commit("up", "Add the walrus");
    project.git("up", "tag v1");
    project.sync("[[tree]]\nname = 't'\npath = 'up/open'");
    let page = project.site().main_of("/xref/t/a.c?r=v1");
    assert!(page.contains("of DATE.") && !page.contains("walrus"), "{page}");
}
