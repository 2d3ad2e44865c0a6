//! A server as an operator meets it: probes, metrics, logs and signals.

use std::time::Duration;

use crate::support::{Project, Server};

#[cfg(unix)]
#[test]
fn a_server_is_ready_once_it_has_an_index_and_stops_when_told() {
    let project = Project::new("//- t/a.c\nint x;\n");
    let options = "--listen 127.0.0.1:0 --wait --log-format json --log-level debug";
    let server = Server::start(&project, &options.split(' ').collect::<Vec<_>>());
    let status = |path| server.status(path, "localhost");
    assert_eq!(["/healthz", "/readyz", "/"].map(status), [200, 503, 503]);
    project.index();
    while status("/xref/t/a.c") != 200 {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!((status("/readyz"), server.status("/", "example.org")), (200, 403));
    let log = server.stop();
    let events: Vec<serde_json::Value> =
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        events.iter().any(|event| event["address"] == "/xref/t/a.c?" && event["status"] == 200),
        "{log}"
    );
    assert!(events.iter().all(|event| event["level"] != "WARN"), "{log}");
}

#[cfg(unix)]
#[test]
fn an_open_server_beyond_loopback_warns() {
    let project = Project::new("");
    let server = Server::start(&project, &["--listen", "0.0.0.0:0", "--wait"]);
    assert_eq!(server.status("/healthz", "example.org"), 200);
    assert!(server.stop().contains("anyone who reaches this address"));
}

#[test]
fn metrics_count_requests_by_route_and_give_each_trees_age() {
    let site = Project::indexed("//- a\"b/a.c\nint x;\n").site();
    assert_eq!(
        (site.get("/xref/none/a.c").status, site.get("/api/v2/search?q=x").status),
        (404, 200)
    );
    let metrics = site.get("/metrics");
    for line in [
        r#"concord_requests_total{route="/xref/{*place}",status="404"} 1"#,
        r#"concord_request_duration_seconds_count{route="/api/v2/search"} 1"#,
        r#"concord_tree_age_seconds{tree="a\"b"} "#,
    ] {
        assert!(metrics.text().contains(line), "{}", metrics.text());
    }
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let project = Project::new("");
    assert!(project.run(&["completions", "bash"]).out.contains("--repair"));
    assert!(project.run(&["manual"]).out.contains(".TH concord 1"));
    assert_eq!(project.run(&["manual", "man"]).status, 0);
    assert!(
        std::fs::read_to_string(project.path("man/concord-serve.1")).unwrap().contains("listen")
    );
}
