//! A name that a tree lacks.

use super::{link, rows};
use crate::support::Project;

const VERSIONS: &str = "
//- geo-1/maybe.h
namespace geo { class Maybe { Maybe(); }; }
//- geo-2/maybe.h

namespace geo { class Maybe { Maybe(); }; }
//- geo-3/use.cpp
geo::Maybe first;
int later = future();
//- geo-4/test/mock.cpp
namespace geo { class Maybe {}; }
//- geo-5/new.c
int future() { return 1; }
//- geo-6/new.c
int future() { return 1; }
//- maps/a.c
int foreign;
";
const ROW: &str = "missing_from when qualified site/tree site/line";

#[test]
fn the_nearest_version_of_the_family_is_named() {
    let site = Project::indexed(VERSIONS).site();
    let elsewhere = |route: &str| rows(&site.api(route)["elsewhere"], ROW);
    let (last, first) = (["geo-3 earlier geo::Maybe geo-2 2"], ["geo-3 later future geo-5 1"]);
    assert_eq!(elsewhere("symbol?tree=geo-3&name=Maybe"), last);
    assert_eq!(elsewhere("symbol?tree=geo-3&name=future"), first);
    assert_eq!(elsewhere("resolve?tree=geo-3&path=use.cpp&line=1&column=6"), last);
    assert_eq!(elsewhere("search?q=defs:Maybe&tree=geo-3"), last);
    assert_eq!(elsewhere("search?q=defs:future tree:geo-3"), first);
    for route in ["tree=geo-3&name=foreign", "tree=geo-1&name=Maybe", "name=future"] {
        assert_eq!(elsewhere(&format!("symbol?{route}")), [""; 0], "{route}");
    }
    let reply = site.get("/api/v2/references?tree=geo-3&symbol=type:maybe.h//geo::Maybe");
    assert!(
        reply.text().contains("geo::Maybe was last in geo-2, at maybe.h:2"),
        "{}",
        reply.text()
    );
}

#[test]
fn a_stand_in_in_a_test_does_not_hide_that_a_class_is_gone() {
    let site = Project::indexed(VERSIONS).site();
    for tree in ["geo-4", "geo-5"] {
        let found = site.api(&format!("symbol?tree={tree}&name=geo::Maybe"));
        assert_eq!(rows(&found["elsewhere"], "site/tree"), ["geo-2"]);
    }
    assert!(site.main_of("/symbol?tree=geo-4&name=Maybe").contains("was last in <b>geo-2</b>"));
    let page = site.main_of("/symbol?tree=geo-2&name=Maybe");
    assert!(page.contains("<li class=\"absent\">geo-4"));
    assert_eq!(site.get("/symbol?tree=geo-4&id=type:maybe.h//geo::Maybe").status, 404);
}

#[test]
fn pages_say_where_it_was() {
    let site = Project::indexed(VERSIONS).site();
    for address in [
        "/symbol?tree=geo-3&name=Maybe",
        "/symbol?tree=geo-3&id=type:maybe.h//geo::Maybe",
        "/xref/geo-3/use.cpp?at=1.6",
        "/search?q=defs:Maybe&project=geo-3",
        "/search?defs=Maybe&project=geo-3",
        "/search?q=Maybe path:maybe&project=geo-3",
    ] {
        let page = site.main_of(address);
        assert!(page.contains("was last in <b>geo-2</b>"), "{address}");
        assert!(!page.contains("system header"), "{address}");
        assert!(site.main_of(&link(&page, "Compare with geo-3")).contains("Only <b>geo-2</b> has"));
    }
    assert!(site.main_of("/xref/geo-3/use.cpp?at=2.13").contains("first appears in <b>geo-5</b>"));
    assert!(site.main_of("/symbol?tree=geo-3&name=printf").contains("system header"));
}

#[test]
fn commands_say_where_it_was() {
    let project = Project::indexed(VERSIONS);
    let said = "concord: geo-3 does not define it; geo::Maybe was last in geo-2, at maybe.h:2\n";
    for command in [["def", "Maybe"], ["refs", "Maybe"], ["search", "defs:Maybe"]] {
        let outcome = project.run(&[command[0], command[1], "--tree", "geo-3"]);
        assert_eq!((outcome.status, &outcome.out[..], &outcome.errors[..]), (1, "", said));
    }
}
