//! OpenGrok's queries, addresses and REST calls.

use concord_server::Settings;
use itertools::Itertools;
use serde_json::json;

use crate::support::{Project, Site};

const FILES: &str = "//- p/src/Main.java
class Main { int round = 0x1F; }
//- p/src/a.cpp
int round(int x) { return ISD ::
  ADD + 3.14; } // to nearest
//- q/b.ll
; round.tonearest adds
";

#[test]
fn queries_mean_what_they_do_in_opengrok() {
    let site = Project::indexed(FILES).site();
    for (query, expected) in [
        ("full=round", "Main.java a.cpp b.ll"),
        ("full=tonearest.round", "b.ll"),
        ("full=\"tonearest.round\"", ""),
        ("full=\"isd::add\"", "a.cpp"),
        ("full=\"add isd\"~3", ""),
        ("full=\"add isd\"~4", "a.cpp"),
        ("full=\"int int\"~1", ""),
        ("full=x1f", "Main.java"),
        ("full=14 OR 3", ""),
        ("full=3.1*", "a.cpp"),
        ("full=*nearest -/ad+s/", "a.cpp"),
        ("full=nearset~1^2", "a.cpp"),
        ("full=nearset^2~1", "a.cpp"),
        ("full=nearset ~1 ^2.5", "a.cpp"),
        ("full=\"add isd\"^3~4", "a.cpp"),
        ("full=/ad+s/~ ad?s~1", "b.ll"),
        ("full=\\u0061dd\\u0073", "b.ll"),
        ("full=\"isd\\u003a:add\"", "a.cpp"),
        ("full=ad\\u0064?", "b.ll"),
        ("full=defs : Main", "Main.java"),
        ("full=* : *^2 -int", "b.ll"),
        ("full=round ::", "a.cpp"),
        ("full=[\"add \" TO \"adz]\"]", "b.ll"),
        ("full={add TO adz]", "b.ll"),
        ("full=main adds OR isd", "Main.java"),
        ("full=!(main || adds)", "a.cpp"),
        ("full=\\+", "a.cpp"),
        ("def=r?und&type=cxx", "a.cpp"),
        ("symbol=nearest", ""),
        ("refs=ADDS~1", "a.cpp"),
        ("path=\"p/src\" -java", "a.cpp"),
        ("path=Main.jav", ""),
        ("full=round&projects=q,p&type=perl", ""),
        ("full=round&projects=q&projects=retired", "b.ll"),
    ] {
        let reply = site.get(&format!("/api/v1/search?{query}")).json();
        let names = reply["results"]
            .as_object()
            .expect(query)
            .keys()
            .map(|path| path.rsplit('/').next().unwrap());
        assert_eq!(names.sorted().join(" "), expected, "{query}");
    }
    for (query, place) in [
        ("a (b", "column 3"),
        ("a AND", "column 6"),
        ("a/b", "column 2"),
        ("a:b", "column 1"),
        ("a)", "column 2"),
        ("a \\u12", "column 3"),
        ("a [b TO]", "column 3"),
    ] {
        let reply = site.get(&format!("/api/v1/search?full={query}"));
        assert!(reply.status == 400 && reply.text().contains(place), "{}", reply.text());
    }
}

#[test]
fn rest_replies_have_opengrok_s_shapes() {
    let site = Project::indexed(FILES).site();
    let get = |call: &str| site.get(&format!("/source/api/v1/{call}"));
    let mut found = get("search?def=round&projects=p&path=cpp").json();
    found["time"] = json!(0);
    let line = json!({"line": "int <b>round</b>(int x) { return ISD ::", "lineNumber": "1", "tag": "function"});
    assert_eq!(
        found,
        json!({"time": 0, "resultCount": 1, "startDocument": 0, "endDocument": 0, "results": {"/p/src/a.cpp": [line]}})
    );
    assert_eq!(get("search?path=ll").json()["results"]["/q/b.ll"][0]["line"], "...");
    assert_eq!(
        get("suggest?field=defs&defs=rou&projects[]=p").json()["suggestions"],
        json!([{"phrase": "round", "projects": ["p"], "score": 2}])
    );
    assert_eq!(get("file/defs?path=src/a.cpp").json()[0]["signature"], "(int x)");
    assert_eq!(get("file/content?path=q/b.ll").text(), "; round.tonearest adds\n");
    assert_eq!(
        (&get("list?path=/p").json()[0]["isDirectory"], get("projects/q/files").json()),
        (&json!(true), json!(["/q/b.ll"]))
    );
    assert!(get("search?full=round&projects=retired").text().contains("no tree is named"));
    assert!(get("configuration").json()["message"].as_str().unwrap().contains("concord sync"));
}

#[test]
fn pages_redirect_remember_and_sit_under_any_prefix() {
    let project = Project::indexed(FILES);
    let site =
        Site::new(project.engine(), Settings { base_path: "/code".into(), ..Settings::default() });
    assert_eq!(
        site.get("/code/s?defs=Main").header("location"),
        "/code/xref/p/src/Main.java?fi=Main#Main"
    );
    assert_eq!(site.get("/search?full=add").header("location"), "/code/xref/p/src/a.cpp?mo=35");
    assert_eq!(
        site.get("/code/xref//p/src/a.cpp?mo=35").header("location"),
        "/code/xref/p/src/a.cpp#2"
    );
    let picked = site.get("/code/search?full=round&project=q&xrd=1");
    let cookie = [("cookie", picked.header("set-cookie").split(';').next().unwrap())];
    assert!(!site.get_with("/code/search?full=round&xrd=1", &cookie).text().contains("a.cpp"));
    assert!(site.get_with("/code/search?full=round&nn=0", &cookie).text().contains("a.cpp"));
    assert!(
        site.get("/opensearch?project=p")
            .text()
            .contains("/code/search?project=p&#38;full={searchTerms}")
    );
}
