//! Fetching from remotes that fail, ask, dawdle or change. A script stands in for ssh.

use std::fs;
use std::process::Command;
use std::time::Duration;

use super::{messages, run_all, script};
use crate::support::Project;

/// A sync of the repository `up` by way of a script that runs `body`.
fn sync_through(project: &Project, body: &str, keys: &str) -> Command {
    project.write("concord.toml", format!("[[tree]]\nname = 't'\ngit = 'mock:up'\n{keys}"));
    let mut command = project.command(&["sync"]);
    command.env("GIT_SSH_COMMAND", script(project, "ssh", body)).env("GIT_SSH_VARIANT", "ssh");
    command
}

fn eventually(condition: impl Fn() -> bool) {
    while !condition() {
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ssh_has_nowhere_to_ask_and_its_refusal_is_passed_on() {
    let project = Project::new("");
    let body = r#"read -r _ _ _ _ _ session _ </proc/$$/stat
        echo "$session ${SSH_ASKPASS:-none}" >seen
        echo 'mock: Permission denied (publickey).' >&2; exit 255"#;
    let mut sync = sync_through(&project, body, "");
    let output =
        sync.env("SSH_ASKPASS", "window").env_remove("SSH_ASKPASS_REQUIRE").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.contains("Permission denied (publickey); Could not read from"), "{errors}");
    // A terminal belongs to one session.
    let (own, seen) = (
        fs::read_to_string("/proc/self/stat").unwrap(),
        fs::read_to_string(project.path("seen")).unwrap(),
    );
    let (session, askpass) = seen.trim().split_once(' ').unwrap();
    assert!(own.split(' ').nth(5) != Some(session) && askpass == "none", "{seen}");
}

#[test]
fn git_and_ssh_end_when_concord_is_killed() {
    let project = Project::new("");
    let body = "trap 'touch ended; exit' TERM; sleep 60 & touch started; wait; touch waited ended";
    let mut sync = sync_through(&project, body, "").spawn().unwrap();
    eventually(|| project.path("started").exists());
    sync.kill().and_then(|()| sync.wait()).unwrap();
    eventually(|| project.path("ended").exists());
    assert!(!project.path("waited").exists());
}

#[test]
fn a_fetch_asks_for_no_pull_requests_shows_progress_and_outlasts_a_helper_that_stays() {
    let project = Project::new("//- up/a.c\nint a;\n");
    project.commit("up", "One");
    project.git("up", "update-ref refs/pull/1/head HEAD");
    // The helper keeps standard error open until the project is deleted.
    let body =
        "(while [ -e ssh ]; do sleep 0.2; done) </dev/null >/dev/null &\nexec git upload-pack up";
    for keys in ["", "refs = ['tr*']"] {
        let mut sync = sync_through(&project, body, keys);
        assert!(
            sync.env("GIT_TRACE_PACKET", project.path("packets"))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let packets = fs::read_to_string(project.path("packets")).unwrap();
    assert!(packets.contains("refs/heads/trunk") && !packets.contains("refs/pull"));
    // Git shows progress only for what it keeps as a pack.
    assert_eq!(project.index_files(".pack").len(), 1);
    project.sync("[[tree]]\nname = 't'\ngit = 'up'\nrefs = ['refs/pull/*']");
    assert_eq!(project.tree_names(), ["t@pull-1-head"]);
}

#[test]
fn a_mirror_takes_the_hash_format_of_its_remote() {
    let project = Project::new("//- new/a.c\nint modern;\n//- old/a.c\nint dated;\n");
    project.git("new", "init -q -b trunk --object-format=sha256");
    let config = |url| format!("[[tree]]\nname = 't'\ngit = '{url}'\nrefs = ['v*']");
    assert_eq!(project.sync(&config("new")).status, 0);
    for (folder, word) in [("new", "modern"), ("old", "dated")] {
        let commit = project.commit(folder, "One");
        project.git(folder, "tag v1");
        assert_eq!(project.sync(&config(folder)).status, 0);
        assert!(project.site().get(&format!("/raw/t@v1/a.c?r={commit:.9}")).text().contains(word));
    }
}

#[test]
fn a_mirror_deepens_with_its_source_and_follows_a_detached_head() {
    let project = Project::new("//- up/a.c\nint a;\n");
    project.commit("up", "One");
    project.write("up/a.c", "int b;\n");
    project.commit("up", "Two");
    project.git("", &format!("clone -q --depth=1 file://{} clone", project.path("up").display()));
    run_all(&project, "clone", "tag v1; checkout -q --detach; branch -q -D trunk");
    let config =
        "[[tree]]\nname = 'h'\ngit = 'clone'\n[[tree]]\nname = 't'\ngit = 'clone'\nrefs = ['v1']";
    let logs = || {
        assert_eq!(project.sync(config).status, 0);
        ["h/a.c", "t@v1/a.c"].map(|file| messages(&project.site(), file).join(" "))
    };
    assert_eq!([logs(), logs()], [["Two"; 2]; 2]);
    project.git("clone", "fetch -q --unshallow");
    assert_eq!(logs(), ["Two One"; 2]);
}

#[test]
fn the_user_s_hooks_do_not_run_in_a_mirror_and_warnings_do_no_harm() {
    let project = Project::new("//- up/a.c\nint a;\n");
    project.commit("up", "One");
    script(&project, "hooks/reference-transaction", "exit 1");
    let hooks = project.path("hooks");
    project.write(
        "config",
        format!("[core]\nhooksPath = {}\nfsyncObjectFiles = true\n", hooks.display()),
    );
    let mut sync = sync_through(&project, "exec git upload-pack up", "");
    assert!(
        sync.env("GIT_CONFIG_GLOBAL", project.path("config")).output().unwrap().status.success()
    );
    project.git(".concord/mirrors/t.git", "config core.fsyncObjectFiles true");
    project.write("up/a.c", "int b;\n");
    project.commit("up", "Two");
    assert!(sync.output().unwrap().status.success());
    assert_eq!(project.hits("b"), ["t/a.c:1"]);
}
