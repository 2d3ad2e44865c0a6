//! Validators, conditional requests and proxies' headers.

use crate::support::{Project, Site};

fn site() -> Site {
    Project::indexed("//- t/a.c\nint a;\n").site()
}

#[test]
fn head_has_the_headers_of_get() {
    let site = site();
    for address in ["/xref/t/a.c", "/raw/t/a.c", "/help", "/api/v2/trees"] {
        let (get, head) = (site.get(address), site.ask("HEAD", address, &[]));
        assert_eq!(head.headers, get.headers, "{address}");
        assert!(head.header("etag").starts_with("W/"));
    }
}

#[test]
fn conditions_are_judged_in_the_standard_s_order() {
    const PAST: &str = "Sun, 06 Nov 1994 08:49:37 GMT";
    const FUTURE: &str = "Fri, 01 Jan 2100 00:00:00 GMT";
    let site = site();
    let plain = site.get("/raw/t/a.c");
    let tag = plain.header("etag");
    let (listed, strong) = (format!("\"other\", {tag}"), tag.trim_start_matches("W/"));
    for (conditions, status) in [
        (&[("if-none-match", &listed[..])][..], 304),
        (&[("if-none-match", "\"other\""), ("if-none-match", tag)], 304),
        (&[("if-none-match", strong)], 304),
        (&[("if-none-match", "*")], 304),
        (&[("if-none-match", "\"other\""), ("if-modified-since", FUTURE)], 200),
        (&[("if-modified-since", FUTURE)], 304),
        (&[("if-modified-since", PAST)], 200),
        (&[("if-modified-since", "soon")], 200),
        (&[("if-match", "\"other\""), ("if-none-match", tag)], 412),
        (&[("if-match", "*"), ("if-unmodified-since", PAST)], 200),
        (&[("if-unmodified-since", PAST)], 412),
    ] {
        assert_eq!(site.get_with("/raw/t/a.c", conditions).status, status, "{conditions:?}");
    }
    let held = site.get_with("/raw/t/a.c", &[("if-none-match", tag)]);
    for name in ["etag", "vary", "cache-control"] {
        assert_eq!(held.header(name), plain.header(name));
    }
    assert_eq!(site.get_with("/raw/t/none.c", &[("if-none-match", "*")]).status, 404);
}

#[test]
fn whole_addresses_name_the_site_that_the_client_reached() {
    let site = site();
    for (headers, expected) in [
        (
            &[("x-forwarded-host", "a.example, b.example"), ("x-forwarded-proto", "HTTPS, http")][..],
            "https://a.example",
        ),
        (
            &[("forwarded", "for=192.0.2.1; Proto=https; host=\"a.example:8443\", host=b.example")],
            "https://a.example:8443",
        ),
        (
            &[("x-forwarded-host", "a.example/path"), ("host", "localhost:81")],
            "http://localhost:81",
        ),
    ] {
        let reply = site.get_with("/opensearch", headers);
        assert!(reply.text().contains(&format!("\"{expected}/search")), "{}", reply.text());
    }
}
