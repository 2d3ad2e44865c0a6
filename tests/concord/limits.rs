//! Whatever is asked, an answer is streamed, paged, or cut and marked, and others are still served.

use std::process::Command;
use std::time::Duration;

use concord_engine::{Budget, Engine};
use serde_json::Value;

use crate::support::{Project, Server};

/// Its answers are limited to 4 MiB.
fn small_server(project: &Project) -> Server {
    project.index();
    Server::start(
        project,
        &["--listen", "127.0.0.1:0", "--memory", "64MiB", "--search-time", "600"],
    )
}

#[track_caller]
fn json(server: &Server, address: &str) -> Value {
    let (status, body) = server.get(address);
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}

#[test]
fn a_file_with_too_many_lines_is_cut_and_says_so() {
    let project = Project::new("//- t/other.txt\n1\n");
    project.write("t/data.txt", "0\n".repeat(150_000));
    let server = small_server(&project);

    let page = json(&server, "/api/v2/search?q=0&lines=all");
    assert_eq!(
        (&page["complete"], &page["files"][0]["total_lines"]),
        (&false.into(), &150_000.into())
    );
    assert!((10_000..100_000).contains(&page["files"][0]["lines"].as_array().unwrap().len()));
    for (address, status, mark) in [
        ("/more/t/data.txt?q=0", 200, "only those up to line"),
        ("/xref/t/data.txt?whole=true", 200, "too long for one page"),
        ("/xref/t/data.txt?lines=1&count=150000", 400, "lower count"),
        ("/diff/t/data.txt?r1=/t/data.txt&r2=/t/other.txt", 200, "do not fit on one page"),
        ("/api/v1/search?full=0", 400, "lower maxresults"),
    ] {
        let (got, body) = server.get(address);
        assert!(got == status && body.contains(mark) && body.len() < 6 << 20, "{address}: {got}");
    }
}

#[test]
fn a_page_that_fills_its_answer_ends_early_and_loses_no_row() {
    let project = Project::new("");
    for number in 0..5 {
        project.write(&format!("t/{number}.txt"), format!("{number} x\n").repeat(12_000));
    }
    let server = small_server(&project);
    let (mut sizes, mut offset) = (Vec::new(), Value::from(0));
    while !offset.is_null() {
        let page = json(&server, &format!("/api/v2/search?q=x&lines=all&offset={offset}"));
        assert_eq!(page["complete"], true);
        sizes.push(page["files"].as_array().unwrap().len());
        offset = page["next_offset"].clone();
    }
    assert_eq!(sizes, [3, 2]);
}

#[test]
fn a_page_of_symbols_ends_once_it_has_many_sites() {
    let class = |n| format!("struct C{} : C{n} {{ void run() override; }};\n", n + 1);
    let classes: String = (0..150).map(class).collect();
    let project =
        Project::indexed(&format!("//- t/a.cpp\nstruct C0 {{ virtual void run(); }};\n{classes}"));
    let site = project.site();
    let next = site.api("symbol?name=run")["next_offset"].as_u64().unwrap();
    let rest = site.api(&format!("symbol?name=run&offset={next}"));
    assert_eq!(next as usize + rest["symbols"].as_array().unwrap().len(), 151);
}

#[test]
fn stalled_readers_cannot_take_the_memory_that_others_need() {
    let project = Project::new("//- t/a.c\nint walrus;\n");
    // A binary file is stored in one piece, so its reply is held until it is read.
    project.write("t/data.bin", vec![0; 12 << 20]);
    let text = format!("{}\r\n", "-".repeat(998)).repeat(12_000);
    project.write("t/data.txt", &text);
    let server = small_server(&project);

    let stalled: Vec<_> = (0..8).map(|_| server.ask("/raw/t/data.bin")).collect();
    assert_eq!((stalled[0].0, stalled[7].0), (200, 503));
    assert!(server.get("/raw/t/data.bin").1.contains("short of memory"));
    assert_eq!(json(&server, "/api/v2/search?q=walrus")["total_files"], 1);

    let streamed: Vec<_> = (0..8).map(|_| server.ask("/raw/t/data.txt")).collect();
    assert!(streamed.iter().all(|(status, _)| *status == 200));
    assert!(server.get("/raw/t/data.txt").1 == text);
    drop(stalled);
    let is_served = |_| {
        std::thread::sleep(Duration::from_millis(20));
        server.ask("/raw/t/data.bin").0 == 200
    };
    assert!((0..1000).any(is_served));
}

#[test]
fn no_route_reads_a_whole_file_that_memory_has_no_room_for() {
    let project = Project::new("");
    project.write("t/a.txt", format!("{}\n", " ".repeat(999)).repeat(54_000) + "needle\n");
    let server = small_server(&project);
    for address in
        ["/xref/t/a.txt?mo=50000000", "/s?full=needle", "/api/v1/file/content?path=/t/a.txt"]
    {
        assert_eq!(server.get(address).0, 503, "{address}");
    }
    assert_eq!(server.get("/xref/t/a.txt").0, 200);
}

#[cfg(unix)]
#[test]
fn idle_connections_make_way_for_new_ones() {
    let project = Project::indexed("//- t/a.c\nint walrus;\n");
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -n 64; exec \"$0\" serve --listen 127.0.0.1:0 --index \"$1\""]);
    command.arg(env!("CARGO_BIN_EXE_concord")).arg(project.index_folder());
    let server = Server::spawn(command);
    let _idle: Vec<_> = (0..100).map(|_| server.connect()).collect();
    assert_eq!(server.get("/healthz").0, 200);
}

#[test]
fn a_spent_budget_leaves_a_page_without_its_marks() {
    let project = Project::indexed("//- t/a.c\nstatic int unused(void) { return 1; }\n");
    let engine = Engine::open(&project.index_folder()).unwrap();
    let is_marked = |budget| {
        let file = engine.file("t", "a.c").unwrap();
        engine.annotations(file, 1..2, &budget).unwrap().definitions[0].is_unreferenced
    };
    assert!(!is_marked(Budget::after(Duration::ZERO)));
    assert!(is_marked(Budget::default()));
}

#[test]
fn references_are_the_same_however_they_are_paged() {
    let calls = "  f();\n".repeat(900);
    let project = Project::indexed(&format!("//- t/a.c\nvoid f();\nvoid g() {{\n{calls}}}\n"));
    let (site, mut lines, mut offset) = (project.site(), Vec::new(), Value::from(0));
    while !offset.is_null() {
        let page =
            site.api(&format!("references?symbol=function:a.c//f&limit=256&offset={offset}"));
        let references = page["references"].as_array().unwrap();
        lines.extend(references.iter().map(|site| site["line"].as_u64().unwrap()));
        offset = page["next_offset"].clone();
    }
    assert_eq!(lines, Vec::from_iter(3..903));
}
