//! `concord sync`, on local repositories and archives.

use std::fs;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::Project;

const REFS: &str = "[[tree]]\nname = 'toy'\ngit = 'up'\nrefs = ['trunk', 'v*', 'fix/*']\n";

fn report(project: &Project) -> Value {
    serde_json::from_slice(&fs::read(project.path("report.json")).unwrap()).unwrap()
}

#[test]
fn refs_come_and_go_as_trees() {
    let project = Project::new("//- up/a.c\nint first;\n");
    project.commit("up", "One");
    ["tag v10", "tag -a -m note v9", "branch fix/a", "tag other"]
        .iter()
        .for_each(|command| _ = project.git("up", command));
    project.write("up/b.c", "int secret;\n");
    let dropped = project.commit("up", "Two");
    assert_eq!(project.sync(REFS).status, 0);
    assert_eq!(project.tree_names(), ["toy@fix-a", "toy@trunk", "toy@v9", "toy@v10"]);
    assert!(project.sync(REFS).out.starts_with("4 trees unchanged"));

    ["reset --hard HEAD~1", "tag -d v10", "branch -m fix/a fix/a/b"]
        .iter()
        .for_each(|command| _ = project.git("up", command));
    assert_eq!(project.sync(&format!("{REFS}permalink_days = 0")).status, 0);
    assert_eq!(report(&project)["removed"], json!(["toy@fix-a", "toy@v10"]));
    assert_eq!(project.hits("secret"), [""; 0]);
    assert_eq!(project.site().get(&format!("/raw/toy@trunk/b.c?r={dropped}")).status, 404);

    assert_eq!(project.sync("[[tree]]\nname = 'plain'\npath = 'up'").status, 0);
    assert_eq!(project.tree_names(), ["plain"]);
    assert_eq!(project.index_files("mirrors"), []);
}

#[test]
fn empty_shallow_and_bare_repositories_with_links_and_submodules() {
    let project = Project::new("//- up/a.c\nint a;\n");
    let first = project.commit("up", "One");
    project.git("up", &format!("update-index --add --cacheinfo 160000,{first},module"));
    project.git("up", "commit -q -m Two");
    project.git(
        "",
        &format!("clone -q --bare --depth 1 file://{} shallow", project.path("up").display()),
    );
    project.git("", "init -q --bare empty");
    let outcome = project
        .sync("[[tree]]\nname = 's'\ngit = 'shallow'\n[[tree]]\nname = 'e'\ngit = 'empty'\n");
    assert!(
        outcome.status == 0 && outcome.out.contains("e: the repository has no such branch"),
        "{}",
        outcome.errors
    );
    assert_eq!(project.hits("defs:a"), ["s/a.c:1"]);
    assert!(
        project
            .site()
            .main_of("/xref/s/module")
            .contains(&format!("A submodule, at the commit <code>{first}"))
    );
}

#[test]
fn a_remote_that_hangs_costs_only_its_own_update_and_no_credentials_leak() {
    let project = Project::new("//- up/a.c\nint kept;\n//- plain/b.c\nint fresh;\n");
    project.commit("up", "One");
    project.sync("[[tree]]\nname = 'toy'\ngit = 'up'");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://tester:hunter2@{}/x.git", silent.local_addr().unwrap());
    project.write("concord.toml", format!("[[tree]]\nname = 'toy'\ngit = '{url}'\ntimeout = 1\n[[tree]]\nname = 'p'\npath = 'plain'"));
    let run = || {
        project.command(&["sync", "--report", "report.json"]).env("no_proxy", "*").output().unwrap()
    };
    let hung = run();
    assert_eq!(
        (hung.status.code(), &report(&project)["failures"][0]["cause"]),
        (Some(1), &json!("git gave no answer in time"))
    );
    drop(silent);
    let refused = run();
    assert_eq!(project.hits("kept OR fresh"), ["p/b.c:1", "toy/a.c:1"]);
    assert!(project.site().main_of("/").contains(">stale<"));
    let stored = project.index_files("").into_iter().map(|(path, _)| fs::read(path).unwrap());
    for bytes in stored.chain([hung.stderr, refused.stderr, report(&project).to_string().into()]) {
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"));
    }
    project.sync("[[tree]]\nname = 'toy'\ngit = 'up'");
    assert_eq!(project.site().api("trees")["trees"][0]["stale"], Value::Null);
}

#[test]
fn a_mistake_is_reported_with_its_line_before_anything_changes() {
    let project = Project::new("//- a/a.c\n");
    for (rest, cause) in [
        ("paht = 'a'", ":5: unknown field `paht`"),
        ("path = 'a'\nencoding = 'klingon'", ":6: unknown encoding"),
        ("path = 'a'\nrefs = ['main']", ":6: `refs` needs `git`"),
        ("git = 'x'\nrefs = ['[']", ":6: error parsing glob"),
        ("git = 'https://me:hunter2@host/x", ":5: "),
        ("", ":3: a tree needs either"),
    ] {
        let outcome =
            project.sync(&format!("\u{FEFF}# trees\r\n\r\n[[tree]]\r\nname = 'b'\r\n{rest}"));
        outcome.assert_refused(&format!("concord.toml{cause}"));
        assert!(!outcome.errors.contains("hunter2") && !project.index_folder().exists());
    }
}

#[test]
fn an_archive_is_read_without_its_wrapper_and_a_broken_one_loses_nothing() {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, text) in
        [("toy-1/lib/a.c", "int packed;\n"), ("toy-1/../../escape.c", "int escaped;\n")]
    {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        archive.append(&header, text.as_bytes()).unwrap();
    }
    let (project, bytes) = (Project::new(""), archive.into_inner().unwrap());
    let config = "[[tree]]\nname = 'toy'\npath = 'toy-1.tar'";
    project.write("toy-1.tar", &bytes);
    assert!(project.sync(config).out.contains("escape.c: skipped: its path leads out of the tree"));
    project.write("toy-1.tar", &bytes[..515]);
    assert_eq!(project.sync(config).status, 1);
    assert_eq!(project.hits("packed OR escaped"), ["toy/lib/a.c:1"]);
}
