//! The commands that read: on a server, with grep's options, and from inside a checkout.

use serde_json::Value;

use crate::support::{Outcome, Project, Server};

const SOURCE: &str = "//- t/inc/part.h
struct Part { virtual int flow(); };
struct Pump : Part { int flow() override; };
struct Jet : Pump {};
int scale(int);
int scale(double);
//- t/lib/use.cpp
#include \"../inc/part.h\"
int whole() { return scale(1); }
int half() { return scale(0.5); }
//- t/notes.txt
1
hit
3
4
5
hit
hit
l
";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_server_gives_the_same_output_as_its_index() {
    let project = Project::demo();
    let server = Server::start(&project, &["--listen", "127.0.0.1:0"]);
    for line in [
        "search fminimum --color always",
        "search getNode --json",
        "search -C1 getNode --order path",
        "search -c -F ISD::",
        "search defs:MIN32rr --tree toyc-1.0",
        "search /(/",
        "def Wren::MIN32rr --vimgrep",
        "def nothing",
        "refs getNode --use call --group --path lib/",
        "callers synth/src/patch.cpp:7:16 --json",
        "callees Graph::build --no-tests",
        "derived toy::Value",
        "record MIN32rr --all",
        "diff toyc-1.0 toyc-2.0 Graph::build -U1",
        "diff toyc-1.0 toyc-2.0 --only added",
        "diff toyc-1.0 toyc-2.0 lib/x",
        "diff toyc-1.0 missing",
    ] {
        let near = project.run(&words(line));
        let far = Outcome::of(
            project.command(&words(line)).env("CONCORD_SERVER", server.url()).current_dir("/"),
        );
        assert!(!near.out.is_empty() || !near.errors.is_empty(), "{line}");
        assert_eq!(
            (far.status, far.out, far.errors),
            (near.status, near.out, near.errors),
            "{line}"
        );
    }
}

#[test]
fn trouble_with_a_server_is_named_and_shows_no_secret() {
    let project = Project::indexed(SOURCE);
    project.write("access.toml", "[[token]]\nsecret = 'a-secret-of-the-bot'\nuser = 'bot'\n");
    let server = Server::start(&project, &["--listen", "127.0.0.1:0", "--access", "access.toml"]);
    let run = |url: &str, token: &str| {
        Outcome::of(project.command(&["def", "Jet", "--server", url]).env("CONCORD_TOKEN", token))
    };
    assert_eq!(
        run(&server.url(), "a-secret-of-the-bot").out,
        "t/inc/part.h:3:struct Jet : Pump {};\n"
    );
    run(&server.url(), "wrong").assert_refused("set CONCORD_TOKEN");
    run("localhost:1", "").assert_refused("give --server as");
    let hasty = Server::start(&project, &["--listen", "127.0.0.1:0", "--search-time", "0"]);
    project.run(&["refs", "scale", "--server", &hasty.url()]).assert_refused("ran out of time");
    let url = server.url();
    assert_eq!(project.run(&["remove", "t", "--server", &url]).status, 2);
    drop(server);
    let gone = run(&url.replace("//", "//me:hidden@"), "");
    gone.assert_refused(&format!("cannot reach {url}"));
    assert!(!gone.errors.contains("hidden"));
    let named =
        Outcome::of(project.command(&words("def Jet --index .concord")).env("CONCORD_SERVER", url));
    assert_eq!(named.status, 0);
}

#[test]
fn search_has_the_habits_of_grep() {
    let project = Project::indexed(SOURCE);
    for (line, expected) in [
        ("-l hit", "\n"),
        ("hit -l", "\n"),
        ("-c hit", ":3\n"),
        ("-Fc it", ":3\n"),
        ("-C1 hit", "-1-1\n:2:hit\n-3-3\n--\n-5-5\n:6:hit\n:7:hit\n-8-l\n"),
        ("-nA1 hit", ":2:hit\n-3-3\n--\n:6:hit\n:7:hit\n-8-l\n"),
        ("hit -A 3", ":2:hit\n-3-3\n-4-4\n-5-5\n:6:hit\n:7:hit\n-8-l\n"),
        ("hit path:notes -B1", "-1-1\n:2:hit\n--\n-5-5\n:6:hit\n:7:hit\n"),
        ("-- hit -l", ""),
        ("-c -- hit -C1", ":3\n"),
        ("-scale hit -c", ":3\n"),
    ] {
        let outcome = project.run(&words(&format!("search {line}")));
        assert_eq!(outcome.out.replace("t/notes.txt", ""), expected, "{line}: {}", outcome.errors);
    }
    assert!(project.run(&words("search -w hit")).errors.contains("-w is no option here"));
}

#[test]
fn a_symbol_can_be_named_by_a_place_and_its_relatives_listed() {
    let project = Project::indexed(SOURCE);
    for (line, expected) in [
        ("def t/lib/use.cpp:3:21", "t/inc/part.h:5:int scale(double);\n"),
        ("refs /elsewhere/inc/part.h:4:5", "t/lib/use.cpp:2:int whole() { return scale(1); }\n"),
        ("callers part.h:5:5", "t/lib/use.cpp:3:half()\n"),
        ("def flow --path lib/", ""),
        ("overrides Part::flow", "t/inc/part.h:2:Pump::flow\n"),
        ("derived Part --vimgrep", "t/inc/part.h:2:8:Pump\nt/inc/part.h:3:8:  Jet\n"),
    ] {
        assert_eq!(project.run(&words(line)).out, expected, "{line}");
    }
    project
        .run(&words("def lib/gone.cpp:1:1"))
        .assert_refused("no indexed file is at lib/gone.cpp");
    for (line, pointer, expected) in [
        ("def Jet", "/sites/0/path", "inc/part.h"),
        ("refs Part", "/use", "base"),
        ("callees half", "/signature", "int scale(double)"),
        ("derived Pump", "/qualified", "Jet"),
    ] {
        let found: Value =
            serde_json::from_str(&project.run(&words(&format!("{line} --json"))).out).unwrap();
        assert_eq!(found.pointer(pointer).unwrap(), expected);
    }
}

#[test]
fn paths_open_from_inside_a_checkout() {
    let project = Project::new(&format!("{SOURCE}{}", SOURCE.replace("//- t/", "//- u/")));
    project.commit("u", "Start");
    assert_eq!(project.run(&words("index t")).status, 0);
    assert_eq!(project.run(&words("index u --name renamed")).status, 0);
    let run = |folder: &str, line: &str| {
        let mut command = project.command(&words(line));
        Outcome::of(
            command.current_dir(project.path(folder)).env("CONCORD_INDEX", project.index_folder()),
        )
        .out
    };
    assert_eq!(run("t/lib", "search -l Jet --order path"), "renamed/inc/part.h\n../inc/part.h\n");
    assert_eq!(run("u", "search -l Jet --order path"), "inc/part.h\nt/inc/part.h\n");
    assert_eq!(run("u/lib", "def use.cpp:2:22"), "../inc/part.h:4:int scale(int);\n");
    assert_eq!(run("t/lib", "def use.cpp:2:22 --tree-paths"), "t/inc/part.h:4:int scale(int);\n");
    assert_eq!(run("t/lib", "refs scale --path . --tree t").lines().count(), 2);
    project.write("u/lib/use.cpp", "int half() { return scale(0.5); }\n");
    assert_eq!(run("u/lib", "def use.cpp:1:21"), "../inc/part.h:5:int scale(double);\n");
    assert_eq!(run("u/lib", "def t/lib/use.cpp:2:scale"), "t/inc/part.h:4:int scale(int);\n");
}
