//! The compose file and the Debian package's scripts.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::Project;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_commands_of_the_compose_file_serve_the_fixtures_to_localhost_only() {
    let project = Project::new("");
    let compose = fs::read_to_string(format!("{ROOT}/docker-compose.yml")).unwrap();
    let (unprofiled, _) = compose.split_once("profiles:").unwrap();
    let commands = unprofiled.lines().filter_map(|line| line.trim().strip_prefix("command: "));
    let start = |command: &str| {
        let command = command
            .replace("/etc/concord", &format!("{ROOT}/deploy"))
            .replace("${CONCORD_HOST:-localhost}", "localhost")
            .replace(":8080", ":0");
        let mut command = project.command(&command.split(' ').collect::<Vec<_>>());
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut services: Vec<_> = commands.map(start).collect();
    let mut output = BufReader::new(services[0].stdout.take().unwrap()).lines();
    let line = output.next().unwrap().unwrap();
    let port: u16 = line.trim_end_matches('/').rsplit(':').next().unwrap().parse().unwrap();
    let ask = |host: &str| {
        let (mut stream, mut reply) =
            (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
        write!(stream, "GET /api/v2/search?q=defs:MIN32rr HTTP/1.0\r\nHost: {host}\r\n\r\n")
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    let is_served = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        ask("localhost").contains("WrenInstrInfo.td")
    });
    let foreign = ask("example.org");
    for mut service in services {
        service.kill().and_then(|()| service.wait()).unwrap();
    }
    assert!(is_served);
    assert!(foreign.contains(" 403 "), "{foreign}");
}

/// Runs the script on folders in `project`, with the system's own tools stood in for.
#[cfg(target_os = "linux")]
fn install_package(project: &Project) {
    let tools = r#"
        getent() { [ -f home ] && echo "concord:x:1:1::$(cat home):"; }
        adduser() { while [ "$1" != --home ]; do shift; done; echo "$2" >home; }
        usermod() { echo "$2" >home; echo usermod >>calls; }
        install() { shift 6; mkdir -p "$1"; }
        systemctl() { case $1 in stop | restart) echo "$*" >>calls ;; esac; }
    "#;
    let script = fs::read_to_string(format!("{ROOT}/deploy/postinst")).unwrap();
    let script = script.replace("/var/lib/", "lib/").replace("/run/systemd/system", "systemd");
    let mut shell = Command::new("sh");
    let output =
        shell.args(["-c", &format!("{tools}{script}")]).current_dir(project.path("")).output();
    assert!(output.unwrap().status.success());
    assert_eq!(fs::read_to_string(project.path("home")).unwrap(), "lib/concord-home\n");
}

#[cfg(target_os = "linux")]
#[test]
fn the_package_keeps_the_keys_out_of_the_index_also_after_an_upgrade() {
    let fresh = Project::new("");
    install_package(&fresh);
    assert!(fresh.path("lib/concord").is_dir() && fresh.path("lib/concord-home").is_dir());

    let upgraded = Project::new(
        "//- home\nlib/concord\n//- lib/concord/.ssh/key\n//- lib/concord/manifest.json\n//- systemd/x\n",
    );
    install_package(&upgraded);
    assert!(upgraded.path("lib/concord-home/.ssh/key").exists());
    let left =
        fs::read_dir(upgraded.path("lib/concord")).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(left.collect::<Vec<_>>(), ["manifest.json"]);
    let calls = fs::read_to_string(upgraded.path("calls")).unwrap().replace(".service", "");
    assert_eq!(
        calls,
        "stop concord\nstop concord-sync\nusermod\nrestart concord\nrestart concord-sync\n"
    );
}
