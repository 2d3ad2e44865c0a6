//! Addresses that were written down long ago, by OpenGrok or by an earlier index.

use crate::git::{long_text, run_all};
use crate::support::Project;

const PLAIN: &str = "[[tree]]\nname = 't'\ngit = 'up'\n";

/// `ssl.c` was `sslio.c` at the first of the two commits, and `old/` is gone since.
fn mirrored() -> (Project, [String; 2]) {
    let project = Project::new("//- up/adapters/ae.h\nint ae;\n//- up/old/gone.c\nint gone;\n");
    project.write("up/sslio.c", long_text("ssl"));
    let first = project.commit("up", "Add");
    run_all(&project, "up", "mv sslio.c ssl.c; rm -q -r old");
    project.write("up/ssl.c", format!("\n\n\n{}", long_text("ssl")));
    project.write("up/adapters/uv.h", "int uv;\n");
    let second = project.commit("up", "Rename");
    project.sync(PLAIN);
    (project, [first, second])
}

#[test]
fn an_offset_is_a_line_of_the_revision_that_is_named() {
    let (project, [first, _]) = mirrored();
    let target = |query| {
        project.site().get(&format!("/source/xref/t/ssl.c?{query}")).header("location").to_owned()
    };
    assert_eq!(target(format!("r={first}&mo=24")), format!("/source/xref/t/ssl.c?r={first}#3"));
    assert_eq!(
        target(format!("r={first}&mo=26&fi=2")),
        format!("/source/xref/t/ssl.c?r={first}#2")
    );
    assert_eq!(target("mo=24".into()), "/source/xref/t/ssl.c#6");
}

#[test]
fn a_file_is_found_at_a_commit_before_its_rename() {
    let (project, [first, second]) = mirrored();
    let site = project.site();
    assert_eq!(site.get(&format!("/download/t/ssl.c?r={first:.8}")).text(), long_text("ssl"));
    assert!(site.main_of(&format!("/xref/t/ssl.c?r={first}")).contains("ssl19"));
    let blame = site.main_of(&format!("/xref/t/ssl.c?r={first}&a=true"));
    assert_eq!(blame.matches(&format!("changeset: {first}")).count(), 20);
    let diff = format!("/diff/t/ssl.c?r1=/t/ssl.c@{first}&r2=/t/ssl.c@{second}&format=text");
    let download = site.get(&format!("{diff}&action=download"));
    assert!(download.text().contains("+\n+\n+\n int ssl0;"));
    assert!(download.header("content-disposition").starts_with("attachment; "));
    assert!(!site.get(&diff).headers.contains_key("content-disposition"));
    assert_eq!(site.get(&format!("/raw/t/adapters/uv.h?r={first}")).status, 404);
}

#[test]
fn a_folder_is_listed_as_it_was() {
    let (project, [first, second]) = mirrored();
    let site = project.site();
    let adapters = site.main_of(&format!("/xref/t/adapters/?r={first}"));
    assert!(adapters.contains(&format!("adapters/ae.h?r={first}")) && !adapters.contains("uv.h"));
    assert!(site.main_of(&format!("/xref/t/?r={first}")).contains(&format!("/t/old/?r={first}")));
    assert!(site.main_of(&format!("/xref/t/old?r={first}")).contains("/t/old/gone.c"));
    assert_eq!(site.get(&format!("/xref/t/old/?r={second:.8}")).status, 404);
}

#[test]
fn a_long_folder_is_paged() {
    let project = Project::new("");
    (0..5001).for_each(|number| project.write(&format!("t/{number:04}"), ""));
    project.index();
    let site = project.site();
    assert!(site.main_of("/xref/t/").contains("?start=5000"));
    assert_eq!(site.main_of("/xref/t/?start=5000").matches("/xref/t/").count(), 1);
}

#[test]
fn the_name_of_an_entry_that_gained_refs_means_its_default_tree() {
    let (project, [first, _]) = mirrored();
    run_all(
        &project,
        "up",
        &format!("branch main {first}; branch zebra {first}; tag v1 {first}; tag v2"),
    );
    for (refs, tree) in [("'*'", "t@trunk"), ("'v*'", "t@v2")] {
        project.sync(&format!("{PLAIN}refs = [{refs}]"));
        let site = project.site();
        assert_eq!(site.main_of("/xref/t/ssl.c"), site.main_of(&format!("/xref/{tree}/ssl.c")));
        assert_eq!(site.get("/api/v1/file/content?path=/t/adapters/uv.h").text(), "int uv;\n");
        let found = site.main_of("/search?q=ae&project=t&fold=off");
        assert!(found.contains(&format!("/xref/{tree}/")) && !found.contains("t@v1"));
    }
    project.sync(&format!("{PLAIN}refs = ['*']"));
    project.git("up", "checkout -q main");
    project.git("up", "branch -q -D trunk");
    project.sync(&format!("{PLAIN}refs = ['*']"));
    assert!(project.site().get("/xref/t/").text().contains("data-tree=\"t@main\""));
}

#[test]
fn an_unknown_project_is_named_and_index_jsp_is_the_home_page() {
    let site = Project::indexed("//- p/a.c\nint x;\nint x;\n").site();
    let refused = site.get("/search?full=x&project=gone");
    assert!(refused.status == 404 && refused.text().contains("No tree is named"));
    let partly = site.main_of("/search?full=x&project=gone&project=p");
    assert!(partly.contains("No tree is named <b>gone</b>") && partly.contains("a.c"));
    assert_eq!(site.get_with("/search?full=x", &[("cookie", "OpenGrokProject=gone")]).status, 200);
    assert_eq!(site.main_of("/source/index.jsp"), site.main_of("/source/"));
}
