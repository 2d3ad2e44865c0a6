//! What the server says of a parameter that is missing or not valid.

use crate::support::{Project, Site};

fn site() -> Site {
    Project::indexed("//- t/a.c\nint x;\n").site()
}

/// The address must be refused with `message`, as JSON by the API and as a page elsewhere.
#[track_caller]
fn check_refused(site: &Site, address: &str, status: u16, message: &str) {
    let reply = site.get(address);
    assert_eq!(reply.status, status, "{address}");
    if address.starts_with("/api/v2/") {
        assert_eq!(reply.json()["error"], message, "{address}");
    } else {
        // A page makes a sentence of it.
        assert!(reply.text().contains(&message[1..]), "{address}: {}", reply.text());
    }
}

#[test]
fn a_missing_or_blank_parameter_is_named() {
    let site = site();
    for (address, name) in [
        ("/api/v2/search?q= ", "q"),
        ("/api/v2/complete", "q"),
        ("/api/v2/files", "q"),
        ("/api/v2/hits?tree=t&path=a.c", "q"),
        ("/api/v2/outline?path=a.c", "tree"),
        ("/api/v2/outline?tree=t&path=", "path"),
        ("/api/v2/resolve?tree=t&path=a.c&column=1", "line"),
        ("/api/v2/resolve?tree=t&path=a.c&line=1", "column"),
        ("/api/v2/symbol", "name"),
        ("/api/v2/references", "symbol"),
        ("/api/v2/record", "symbol"),
        ("/api/v2/callers", "symbol"),
        ("/api/v2/call-path", "from"),
        ("/calls", "id"),
        ("/api/v1/file/content", "path"),
        ("/symbol", "name"),
        ("/callers/t/a.c", "at"),
    ] {
        let message = format!("the parameter {name} is missing; add {name}=...");
        check_refused(&site, address, 400, &message);
    }
    check_refused(&site, "/more/t/a.c", 400, "there is no query; add ?q=...");
}

#[test]
fn a_bad_value_is_repeated_with_what_to_give() {
    let site = site();
    for (start, parameter, remedy) in [
        ("/api/v2/search?q=x&", "limit=0", "1 to 1000, and page with offset"),
        ("/api/v2/search?q=x&", "limit=many", "a whole number"),
        ("/api/v2/search?q=x&", "offset=-1", "a whole number"),
        ("/api/v2/search?q=x&", "lines=some", "a whole number, or all"),
        ("/api/v2/search?q=x&", "count=rough", "exact, or leave it out"),
        ("/api/v2/symbol?name=x&", "limit=1001", "1 to 1000, and page with offset"),
        ("/api/v2/resolve?tree=t&path=a.c&column=1&", "line=0", "a number from 1"),
        ("/api/v2/resolve?tree=t&path=a.c&line=1&", "column=x", "a number from 1"),
        ("/api/v1/search?full=x&", "sort=size", "relevancy, lastmodtime or fullpath"),
        ("/api/v1/search?full=x&", "maxresults=x", "a whole number"),
        ("/search?q=x&", "start=x", "a whole number"),
        ("/search?q=x&", "fold=some", "similar, identical or off"),
        ("/symbol?name=x&", "start=x", "a whole number"),
        ("/xref/t/a.c?", "at=1", "LINE.COLUMN"),
        ("/callers/t/a.c?", "at=1:5", "LINE.COLUMN"),
    ] {
        let message = format!("{parameter} is not valid; give {remedy}");
        check_refused(&site, &format!("{start}{parameter}"), 400, &message);
    }
}

#[test]
fn a_malformed_id_is_told_from_one_that_is_gone() {
    let site = site();
    let malformed = "\"x\" is no symbol's id; take one from `resolve` or `symbol`";
    check_refused(&site, "/api/v2/references?symbol=x", 400, malformed);
    let found = site.api("symbol?name=x");
    let gone = found["symbols"][0]["id"].as_str().unwrap().replace("//x", "//y");
    let message = format!("there is no symbol {gone}; look it up again by name");
    check_refused(&site, &format!("/api/v2/references?symbol={gone}"), 404, &message);
    check_refused(&site, &format!("/symbol?id={gone}"), 404, &message);
}

#[test]
fn a_blank_value_is_left_out_and_the_first_of_two_counts() {
    let site = site();
    assert_eq!(site.api("search?q=x&limit=&tree=&unknown=1")["total_files"], 1);
    assert_eq!(site.api("search?q=&q=x&q=absent")["total_files"], 1);
}
