//! A visitor reaches only the commits that their own trees reach.

use itertools::Itertools;

use super::run_all;
use crate::support::Project;

const BRANCHES: &str = "[[tree]]\nname = 't'\ngit = 'up'\nrefs = ['*']\n";

/// The branch `trunk`, which is checked out, and the hash of a commit on the branch `closed`.
fn with_closed_branch() -> (Project, String) {
    let project = Project::new("//- up/a.c\nint open;\n");
    project.commit("up", "Open");
    project.git("up", "checkout -q -b closed");
    project.write("up/a.c", "int walrus;\n");
    let closed = project.commit("up", "Closed");
    project.git("up", "checkout -q trunk");
    (project, closed)
}

/// What each route that takes a revision answers, with the revision itself left out.
fn replies(project: &Project, tree: &str, revision: &str) -> Vec<(u16, String)> {
    let site = project.site();
    let addresses = "/xref/T/a.c?r=R /xref/T/a.c?r=R&a=true /xref/T/a.c?r=R&mo=1 /xref/T/?r=R \
        /raw/T/a.c?r=R /download/T/a.c?r=R /commit/T/?r=R /diff/T/a.c?r1=/T/a.c&r2=/T/a.c@R \
        /api/v1/annotation?path=/T/a.c&revision=R";
    let reply = |address: &str| site.get(&address.replace('R', revision).replace('T', tree));
    let replies = addresses.split_whitespace().map(reply);
    replies.map(|reply| (reply.status, reply.text().replace(revision, "R"))).collect()
}

#[track_caller]
fn assert_hidden(project: &Project, tree: &str, revision: &str) {
    let absent = replies(project, tree, &"0".repeat(revision.len()));
    assert!(absent.iter().all(|(status, _)| *status == 404));
    assert_eq!(replies(project, tree, revision), absent);
}

#[track_caller]
fn assert_shown(project: &Project, tree: &str, revision: &str) {
    for (status, text) in replies(project, tree, revision) {
        assert!(status < 400, "{text}");
    }
}

#[test]
fn a_removed_tree_takes_its_commits_with_it() {
    let (project, closed) = with_closed_branch();
    project.sync(BRANCHES);
    assert_shown(&project, "t@trunk", &closed[..4]);
    assert_eq!(project.run(&["remove", "t@closed"]).status, 0);
    assert_hidden(&project, "t@trunk", &closed[..4]);
    assert_hidden(&project, "t@trunk", &closed);
}

#[test]
fn a_checkout_shows_no_other_branch_by_any_name() {
    let (project, closed) = with_closed_branch();
    run_all(&project, "up", &format!("tag cafe closed; replace trunk {closed}"));
    project.index();
    assert_hidden(&project, "up", &closed);
    assert_hidden(&project, "up", "cafe");
    let site = project.site();
    assert_eq!(super::messages(&site, "up/a.c"), ["Open"]);
    assert!(!site.main_of("/commit/up/").contains("walrus"));
}

#[test]
fn only_commits_that_can_be_seen_make_a_short_hash_ambiguous() {
    let project = Project::new("");
    let commit = |number| {
        format!(
            "commit refs/heads/closed\ncommitter T <t@example.org> {number} +0000\ndata 0\n\
             M 100644 inline a.c\ndata 2\n{}\n\n",
            number % 10
        )
    };
    project.write("commits", (0..800).map(commit).join(""));
    project.git("up", "init -q -b trunk");
    let mut import = std::process::Command::new("git");
    import.args(["fast-import", "--quiet"]).current_dir(project.path("up"));
    let commits = std::fs::File::open(project.path("commits")).unwrap();
    assert!(import.stdin(commits).status().unwrap().success());
    let hashes = project.git("up", "rev-list --reverse closed");
    let later = hashes.lines().duplicates_by(|hash| &hash[..4]).next().unwrap();

    project.git("up", &format!("checkout -q -B trunk {later}~1"));
    project.index();
    assert_shown(&project, "up", &later[..4]);
    project.git("up", &format!("checkout -q -B trunk {later}"));
    project.index();
    assert!(replies(&project, "up", &later[..4])[0].1.contains("give more digits"));
}

#[test]
fn a_permalink_outlives_a_force_push_for_as_long_as_is_configured() {
    let (project, closed) = with_closed_branch();
    project.sync(BRANCHES);
    project.git("up", "branch -f closed trunk");
    assert_eq!(project.sync(BRANCHES).status, 0);
    // The later sync drops another ref, and so collects the mirror's garbage.
    run_all(&project, "up", "checkout -q -b brief; commit -q --allow-empty -m Brief");
    project.sync(BRANCHES);
    run_all(&project, "up", "checkout -q trunk; branch -q -D brief");
    project.sync(BRANCHES);
    assert_eq!(
        project.site().get(&format!("/raw/t@closed/a.c?r={closed}")).text(),
        "int walrus;\n"
    );
    assert_shown(&project, "t@closed", &closed[..8]);
    assert_hidden(&project, "t@closed", &closed[..6]);

    let site = super::site_without(&project, "['t@closed']");
    assert_eq!(site.get(&format!("/raw/t@trunk/a.c?r={closed}")).status, 404);

    project.sync(&format!("{BRANCHES}permalink_days = 0"));
    assert_hidden(&project, "t@closed", &closed);
    let objects =
        project.git(".concord/mirrors/t.git", "cat-file --batch-all-objects --batch-check");
    assert!(!objects.contains(&closed));
}

#[test]
fn a_tree_keeps_a_replaced_commit_of_its_checkout_but_none_of_another_remote() {
    let (project, closed) = with_closed_branch();
    run_all(&project, "", "clone -q -b closed up private; clone -q -b closed up own");
    let config =
        |url| format!("[[tree]]\nname = 'm'\ngit = '{url}'\n[[tree]]\nname = 'c'\npath = 'own'");
    project.sync(&config("private"));
    project.git("own", "reset -q --hard HEAD~1");
    project.sync(&config("up"));
    assert_shown(&project, "c", &closed);
    assert_hidden(&project, "m", &closed);
}

#[test]
fn a_folder_of_a_checkout_shows_nothing_of_the_others() {
    let project = Project::new("//- up/open/keys/a.pem\nwalrus\n//- up/open/a.c\nint a;\n");
    let first = project.commit("up", "First");
    project.write("up/closed/b.c", super::long_text("walrus"));
    let elsewhere = project.commit("up", "Add the walrus");
    project.git("up", "mv closed/b.c open/b.c");
    let moved = project.commit("up", "Publish");
    project.sync("[[tree]]\nname = 't'\npath = 'up/open'\nexclude = ['/keys/a.pem']");
    let site = project.site();
    for address in [
        format!("/commit/t/?r={elsewhere}"),
        format!("/raw/t/b.c?r={elsewhere}"),
        format!("/raw/t/a.c?r={elsewhere:.6}"),
        format!("/xref/t/keys/?r={first}"),
        format!("/raw/t/keys%2F%2Fa.pem?r={first}"),
    ] {
        let reply = site.get(&address);
        assert!(reply.status == 404 && !reply.text().contains("walrus"), "{address}");
    }
    assert_eq!(super::messages(&site, "/t/b.c"), ["Publish"]);
    assert!(
        site.main_of(&format!("/commit/t/?r={moved}")).contains(&format!("{first}\">its parent"))
    );
}
