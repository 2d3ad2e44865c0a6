//! The command line.

use std::fs::File;
use std::io::Read;
use std::net::TcpListener;
use std::process::{Command, Stdio};

use crate::support::Project;

#[test]
fn index_search_check_and_remove() {
    let project = Project::new("//- a/x.c\nint twin, twin;\n//- b/y.bin\n\0twin");
    let report = project.run(&["index", "a", "b"]);
    assert_eq!((report.status, &report.errors[..]), (0, ""));
    assert!(report.out.starts_with("a: 1 file (16 B), 1 distinct content (1 new), 2 symbols\n"));
    assert_eq!(project.run(&["search", "twin"]).out, "a/x.c:1:int twin, twin;\n");
    assert_eq!(
        project.run(&["search", "--vimgrep", "twin"]).out,
        "a/x.c:1:5:int twin, twin;\na/x.c:1:11:int twin, twin;\n"
    );
    assert_eq!(project.run(&["search", "path:y.bin"]).out, "b/y.bin\n");
    let json: serde_json::Value = project.run(&["search", "--json", "twin"]).out.parse().unwrap();
    assert_eq!(json, project.site().api("search?q=twin"));
    assert!(project.run(&["check"]).out.contains("b/y.bin: binary"));
    assert_eq!(project.run(&["remove", "a"]).status, 0);
    assert_eq!(project.run(&["search", "twin"]).status, 1);
}

#[test]
fn options_choose_what_is_indexed() {
    let project = Project::new(
        "//- src/a.c\nx\n//- src/.gitignore\n*.log\n//- src/b.log\nx\n//- src/doc/c\nx\n//- out/d\nx\n",
    );
    project.write("src/e", b"x caf\xE9");
    let options = "--name t --attach build=out --exclude doc --gitignore --encoding latin1";
    let arguments: Vec<_> = ["index", "src"].into_iter().chain(options.split(' ')).collect();
    assert_eq!(project.run(&arguments).status, 0);
    assert_eq!(project.run(&["search", "x"]).out, "t/a.c:1:x\nt/build/d:1:x\nt/e:1:x café\n");
}

#[test]
fn bad_input_gets_one_line_and_loses_nothing() {
    let project = Project::new("//- t/a.c\nint kept;\n");
    project.run(&["search", "a"]).assert_refused("no index in .concord");
    project.run(&["index", "--index", "t", "t"]).assert_refused("holds other files");
    project.index();
    project.run(&["index", "t", "gone"]).assert_refused("cannot read the folder gone");
    project.run(&["index", "t", "--encoding", "klingon"]).assert_refused("unknown encoding");
    project.run(&["search", "/(/"]).assert_refused("bad regex");
    project.run(&["remove", "u"]).assert_refused("the index has: t");

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    project.run(&["serve", "--listen", &address]).assert_refused("--listen");

    let lock = File::open(project.index_folder().join("lock")).unwrap();
    lock.lock().unwrap();
    project.run(&["index", "t"]).assert_refused("another indexer");
    assert_eq!(project.hits("kept"), ["t/a.c:1"]);
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_is_reported_and_keeps_its_last_content() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    let project = Project::indexed("//- t/a.c\nint kept;\n//- t/b.c\n");
    project.write("t/b.c", "int added;");
    std::fs::set_permissions(project.path("t/a.c"), PermissionsExt::from_mode(0o000)).unwrap();
    // Root reads anything, so it hands the folder and a copy of the binary to another user.
    // `cp` makes the copy, since one that a forking process has open cannot be run.
    let mut copy = Command::new("cp");
    assert!(
        copy.arg(env!("CARGO_BIN_EXE_concord")).arg(project.path("")).status().unwrap().success()
    );
    let mut command = Command::new(project.path("concord"));
    if project.path("").metadata().unwrap().uid() == 0 {
        for entry in walkdir::WalkDir::new(project.path("")) {
            chown(entry.unwrap().path(), Some(NOBODY), None).unwrap();
        }
        command.uid(NOBODY);
    }
    let output = command.args(["index", "t"]).current_dir(project.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("t/a.c: unreadable"));
    assert_eq!(project.hits("kept OR added"), ["t/a.c:1", "t/b.c:1"]);
}

#[test]
fn a_closed_pipe_ends_a_search_quietly() {
    let project = Project::new("");
    project.write("t/a.txt", "needle\n".repeat(50_000));
    project.index();
    let mut command = project.command(&["search", "needle"]);
    let mut search = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    search.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = search.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn json_holds_no_character_that_a_terminal_obeys() {
    let project = Project::indexed("//- t/a.c\nint walrus; // \u{9b}2J \u{7f} \u{1b}\n");
    let out = project.run(&["search", "--json", "walrus"]).out;
    assert!(out.contains(r"int walrus; // \u009b2J \u007f \u001b"), "{out}");
}
