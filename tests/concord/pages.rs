//! The pages, on the fixtures. `INSTA_UPDATE=always cargo test` rewrites the snapshots.

use crate::support::Project;

#[test]
fn snapshots() {
    let site = Project::demo().site();
    for (name, address) in [
        ("home", "/"),
        ("results", "/search?q=refs:FMINIMUM"),
        ("no_results", "/search?q=absent&project=synth"),
        ("bad_query", "/search?q=/(/"),
        ("lines_matching", "/more/toyc-2.0/test/CodeGen/Wren/minimum.ll?full=round"),
        ("folder", "/xref/toyc-2.0/"),
        ("source", "/xref/synth/src/wave.c"),
    ] {
        insta::assert_snapshot!(name, site.main_of(address), address);
    }
}

#[test]
fn source_paths_and_queries_stay_text() {
    let site = Project::indexed("//- t/<u>\"#?.c\nint needle; // <u>\n").site();
    let file = "t/%3Cu%3E%22%23%3F.c";
    assert!(site.get("/search?q=needle").text().contains(&format!("href=\"/xref/{file}#1\"")));
    for address in
        ["/search?q=<u>", "/xref/t/", &format!("/xref/{file}"), &format!("/more/{file}?q=<u>")]
    {
        let reply = site.get(address);
        assert_eq!((reply.status, reply.text().contains("<u>")), (200, false), "{address}");
    }
}

#[test]
fn raw_files_are_plain_text_and_can_be_cached() {
    let site = Project::indexed("//- t/a.html\n<script>\r\n").site();
    let reply = site.get("/source//raw/t/a.html");
    assert_eq!(reply.text(), "<script>\r\n");
    assert_eq!(reply.header("content-type"), "text/plain; charset=utf-8");
    assert_eq!(
        site.get_with("/raw/t/a.html", &[("if-none-match", reply.header("etag"))]).status,
        304
    );
    assert_eq!(site.get("/raw/t/../t/a.html").status, 404);
}

#[test]
fn a_readme_can_run_nothing_and_load_nothing() {
    let readme = "# Title\n<script>x</script>\n\n[a](javascript:x) [b](JAVASCRIPT&#58;x) ![c](http://example.org/c.png) [d](docs/d.md)\n";
    let page = Project::indexed(&format!("//- t/README.md\n{readme}")).site().main_of("/xref/t/");
    assert!(page.contains("<h2>Title</h2>") && page.contains("href=\"docs/d.md\""));
    assert!(
        !["<script", "<img", "javascript:"].iter().any(|text| page.to_lowercase().contains(text))
    );
}

#[test]
fn replies_are_compressed_and_tagged() {
    let site = Project::demo().site();
    let reply = site.get_with("/search?q=Node", &[("accept-encoding", "gzip")]);
    assert_eq!(reply.header("content-encoding"), "gzip");
    assert_eq!(
        site.get_with("/search?q=Node", &[("if-none-match", reply.header("etag"))]).status,
        304
    );
}
