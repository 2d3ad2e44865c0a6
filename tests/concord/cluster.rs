//! An index in S3 and OpenSearch. `tests/cluster` starts the servers for the tests that need them.

use std::process::{Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::sync::{Mutex, Once};
use std::thread::sleep;
use std::time::Duration;

use itertools::Itertools;

use crate::support::{Outcome, Project, Proxy, Server};

const TREES: &str = "//- a/a.c\nint shared, only_a;\n//- b/b.c\nint shared, only_b;\n//- c/c.c\nint shared, only_c;\n";

/// A command on a machine of its own.
fn on(project: &Project, machine: &str, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    command.env("XDG_CACHE_HOME", project.path(&format!(".{machine}")));
    command
}

#[track_caller]
fn done(command: &mut Command) -> String {
    let outcome = Outcome::of(command);
    assert_eq!(outcome.status, 0, "{}", outcome.errors);
    outcome.out
}

/// The trees that have the word `shared`.
fn trees(project: &Project) -> String {
    project.run(&["search", "shared"]).out.lines().map(|line| &line[..1]).sorted().join("")
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..600).any(|_| holds() || (sleep(Duration::from_millis(100)), false).1));
}

/// Starts an indexer, which stops just before it first replaces the manifest until the result is called.
fn stalled(project: &Project, tree: &str) -> (std::process::Child, impl FnOnce() + use<>) {
    let proxy = Proxy::before("AWS_ENDPOINT_URL");
    let ((arrive, arrived), (release, released)) = (channel(), channel::<()>());
    let (once, released) = (Once::new(), Mutex::new(released));
    proxy.answer(move |head, _| {
        if head.starts_with("PUT") && head.contains("manifest.json") {
            once.call_once(|| (_, _) = (arrive.send(()), released.lock().unwrap().recv()));
        }
        None
    });
    let mut command = on(project, tree, &["index", tree]);
    command
        .env("AWS_ENDPOINT_URL", &proxy.url)
        .env("AWS_TIMEOUT", "10m")
        .env("CONCORD_GRACE_SECONDS", "2");
    let child = command.stdout(Stdio::null()).spawn().unwrap();
    arrived.recv().unwrap();
    (child, move || drop(release))
}

/// Has a run collect garbage twice, more than a grace period apart, and gives what is left unused.
fn collect(project: &Project) -> Option<String> {
    for pause in [4, 0] {
        done(on(project, "collector", &["index", "a"]).env("CONCORD_GRACE_SECONDS", "2"));
        sleep(Duration::from_secs(pause));
    }
    done(&mut project.command(&["check"]))
        .lines()
        .find_map(|line| Some(line.strip_prefix("Not in use: ")?[..2].trim().into()))
}

#[test]
fn an_address_needs_opensearch_and_never_shows_a_password() {
    let project = Project::new(TREES);
    let without = Outcome::of(
        project.command(&["index", "a", "--index", "s3://b/p"]).env_remove("CONCORD_OPENSEARCH"),
    );
    without.assert_refused("needs --opensearch");
    let with_keys = project.run(&[
        "check",
        "--index",
        "s3://me:hunter2@b/p",
        "--opensearch",
        "http://127.0.0.1:1",
    ]);
    let help = Outcome::of(
        project.command(&["--help"]).env("CONCORD_OPENSEARCH", "http://me:hunter2@host"),
    );
    with_keys.assert_refused("AWS_*");
    assert!(!(with_keys.errors + &help.out).contains("hunter2"));
}

#[test]
fn a_folder_is_copied_whole_but_never_onto_an_index() {
    let project = Project::indexed(TREES);
    done(&mut project.command(&["copy", "--to", ".copy"]));
    done(&mut project.command(&["check", "--index", ".copy"]));
    assert_eq!(
        project.run(&["search", "shared", "--index", ".copy"]).out,
        project.run(&["search", "shared"]).out
    );
    project.run(&["copy", "--to", ".copy"]).assert_refused("has an index with trees already");
}

#[test]
fn a_shard_changes_only_its_own_entries_and_those_that_are_gone() {
    let project = Project::new(TREES);
    let sync = |names: &str, shard| {
        project.write(
            "concord.toml",
            names.chars().map(|it| format!("[[tree]]\nname = '{it}'\npath = '{it}'\n")).join(""),
        );
        done(&mut project.command(&["sync", "--shard", shard]));
        trees(&project)
    };
    assert_eq!([sync("abc", "2/2"), sync("abc", "1/2"), sync("ab", "2/2")], ["b", "abc", "ab"]);
    assert_eq!(project.run(&["sync", "--shard", "3/2"]).status, 2);
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn a_copy_answers_as_its_folder_does_and_can_be_copied_back() {
    let (folder, cluster) = (Project::demo(), Project::new("").in_cluster());
    let address = cluster.index_folder();
    done(&mut folder.command(&["copy", "--to", address.to_str().unwrap()]));
    done(&mut cluster.command(&["copy", "--to", "back"]));
    done(&mut cluster.command(&["check", "--index", "back"]));
    let (near, far) = (folder.site(), cluster.site());
    for page in [
        "/search?q=Node",
        "/search?q=\"etNod\"&fold=identical",
        "/search?q=defs:/.*Op.*/",
        "/search?q=isComutative",
        "/symbol?tree=toyc-2.0&name=Graph::getNode",
        "/symbol?tree=toyc-2.0&name=MIN32rr",
        "/symbol?tree=toyc-2.0&name=Lowering",
        "/xref/toyc-2.0/lib/CodeGen/Graph.cpp",
    ] {
        assert_eq!(far.main_of(page), near.main_of(page), "{page}");
    }
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn indexers_work_at_once_and_a_server_fetches_its_own_mirrors() {
    let project = Project::new(TREES).in_cluster();
    for tree in ["a", "b", "c"] {
        project.commit(tree, "Share a word");
    }
    project.write(
        "concord.toml",
        ["a", "b", "c"].map(|it| format!("[[tree]]\nname = '{it}'\ngit = '{it}'\n")).concat(),
    );
    let start = |shard: &str| {
        on(&project, &shard[..1], &["sync", "--shard", shard])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    assert!(
        ["1/3", "2/3", "3/3"]
            .map(start)
            .iter_mut()
            .all(|indexer| indexer.wait().unwrap().success())
    );
    assert_eq!(trees(&project), "abc");

    let server = Server::spawn(on(&project, "server", &["serve", "--listen", "127.0.0.1:0"]));
    assert_eq!(server.get("/history/b/b.c").0, 404);
    done(&mut on(&project, "server", &["sync", "--mirrors-only"]));
    assert!(server.get("/history/b/b.c").1.contains("Share a word"));
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn a_slow_indexer_loses_neither_its_parts_nor_the_race() {
    let project = Project::new(TREES).in_cluster();
    done(&mut project.command(&["index", "a", "c"]));
    // Its tree has a content that is about to leave the index.
    project.write("b/c.c", "int shared, only_c;\n");
    let (mut slow, go_on) = stalled(&project, "b");
    done(&mut project.command(&["remove", "c"]));
    collect(&project);
    go_on();
    assert!(slow.wait().unwrap().success());
    assert_eq!(trees(&project), "abb");
    done(&mut project.command(&["check"]));
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn a_killed_indexer_leaves_nothing_visible_and_its_garbage_goes() {
    let project = Project::new(TREES).in_cluster();
    done(&mut project.command(&["index", "a"]));
    let (mut killed, never) = stalled(&project, "b");
    std::mem::forget(never);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert_eq!(trees(&project), "a");
    assert!(project.run(&["check"]).out.contains("Not in use: 3 parts"));
    // Only the catalog that the last run replaced is still waiting.
    assert_eq!(collect(&project).as_deref(), Some("1"));
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn a_server_that_fails_is_named_and_all_recovers() {
    let project = Project::new(TREES).in_cluster();
    done(&mut project.command(&["index", "a", "b"]));
    let (search, bucket) = (Proxy::before("CONCORD_OPENSEARCH"), Proxy::before("AWS_ENDPOINT_URL"));
    search.answer(|_, _| Some((503, String::new())));
    let with_password = search.url.replace("//", "//me:hunter2@");
    let mut command = on(
        &project,
        "server",
        &["serve", "--listen", "127.0.0.1:0", "--opensearch", &with_password],
    );
    command.env("AWS_ENDPOINT_URL", &bucket.url);
    let server = Server::spawn(command);
    let refusal = |word: &str| {
        eventually(|| server.get("/readyz").1.contains("has failed"));
        let (status, text) = server.get(&format!("/api/v2/search?q={word}"));
        assert!(status == 503 && !text.contains("hunter2"), "{text}");
        text
    };
    let recovery = |proxy: &Proxy| {
        proxy.answer(|_, _| None);
        eventually(|| server.get("/readyz").0 == 200);
    };
    assert!(refusal("shared").contains("OpenSearch"));
    recovery(&search);

    let partial = r#"{"hits":{"total":{"value":0},"hits":[]},"_shards":{"failed":1}}"#;
    search.answer(move |_, body| {
        let answers = vec![partial; body.iter().filter(|&&byte| byte == b'\n').count() / 2];
        Some((200, format!(r#"{{"responses":[{}]}}"#, answers.join(","))))
    });
    assert!(refusal("only_a").contains("1 of its shards failed"));
    recovery(&search);

    bucket
        .answer(|_, _| Some((500, "<Error><Code>Broken</Code><Key>hunter2</Key></Error>".into())));
    eventually(|| server.get("/readyz").1 == "S3 has failed\n");
    recovery(&bucket);
    assert!(server.get("/api/v2/search?q=only_b").1.contains("b.c"));
    assert!(!server.stop().contains("hunter2"));
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn a_refused_document_is_sent_again_or_fails_the_run() {
    let (project, search) = (Project::new(TREES).in_cluster(), Proxy::before("CONCORD_OPENSEARCH"));
    let refuse = |status: u16, times: usize| {
        let count = AtomicUsize::new(0);
        search.answer(move |head, body| {
            let item = format!(r#"{{"index":{{"status":{status},"error":"no room"}}}}"#);
            let items =
                vec![item; body.iter().filter(|&&byte| byte == b'\n').count() / 2].join(",");
            (head.contains("_bulk") && count.fetch_add(1, Relaxed) < times)
                .then(|| (200, format!(r#"{{"items":[{items}]}}"#)))
        });
    };
    refuse(429, 2);
    done(&mut project.command(&["index", "a", "--opensearch", &search.url]));
    refuse(400, 1);
    project
        .run(&["index", "b", "--opensearch", &search.url])
        .assert_refused("it refused a document");
    assert_eq!(trees(&project), "a");
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn lost_terms_are_never_an_empty_answer_and_are_loaded_again() {
    let (project, search) = (Project::new(TREES).in_cluster(), Proxy::before("CONCORD_OPENSEARCH"));
    let (tell, paths) = channel();
    search.answer(move |head, _| tell.send(head.split(' ').nth(1)?.to_owned()).ok().and(None));
    done(&mut project.command(&["index", "a", "b", "--opensearch", &search.url]));
    let server = Server::start(&project, &["--listen", "127.0.0.1:0"]);
    let index =
        paths.try_iter().find(|path| path.ends_with("/_bulk")).unwrap().replace("/_bulk", "");
    done(Command::new("curl").args([
        "-sf",
        "--noproxy",
        "*",
        "-X",
        "DELETE",
        &format!("{}{index}", search.url),
    ]));

    let (status, text) = server.get("/api/v2/search?q=shared");
    assert!(status == 503 && text.contains("check --repair"), "{text}");
    assert_eq!(project.run(&["check"]).status, 1);
    assert!(done(&mut project.command(&["check", "--repair"])).contains("loaded again"));
    assert!(server.get("/api/v2/search?q=shared").1.contains("b.c"));
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn a_bucket_that_ignores_conditions_is_refused_at_the_start() {
    let (project, bucket) = (Project::new(TREES).in_cluster(), Proxy::before("AWS_ENDPOINT_URL"));
    bucket.answer(|head, _| {
        (head.contains("/started") && head.contains("if-match")).then(|| (200, String::new()))
    });
    Outcome::of(project.command(&["index", "a"]).env("AWS_ENDPOINT_URL", &bucket.url))
        .assert_refused("ignores conditional writes");
    project.run(&["search", "shared"]).assert_refused("no index in");
}
