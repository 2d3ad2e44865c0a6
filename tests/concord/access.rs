//! Who gets in, and that a tree they may not see leaves no trace.

use std::sync::Arc;

use concord_server::{Access, Settings};
use regex::Regex;
use serde_json::json;

use crate::support::{Project, Site};

const RULES: &str = r#"
[proxy]
networks = ["127.0.0.0/8"]
user_header = "X-Forwarded-User"
groups_header = "X-Forwarded-Groups"

[[token]]
secret = "a-secret-of-the-bot"
user = "bot"

[[token]]
secret = "a-secret-of-the-lead"
user = "lead"

[[limit]]
trees = ["*closed*"]
users = ["lead"]
groups = ["partners"]
"#;
const BOT: (&str, &str) = ("authorization", "Bearer a-secret-of-the-bot");
const LEAD: (&str, &str) = ("authorization", "bearer a-secret-of-the-lead");

fn guarded(project: &Project, rules: &str) -> Site {
    project.write("access.toml", rules);
    let access = Some(Arc::new(Access::read(&project.path("access.toml")).unwrap()));
    Site::new(project.engine(), Settings { access, ..Settings::default() })
}

fn seen(site: &Site, headers: &[(&str, &str)]) -> Result<usize, u16> {
    let reply = site.get_with("/api/v2/search?q=x&fold=off", headers);
    reply.json()["files"].as_array().map(Vec::len).ok_or(reply.status)
}

#[test]
fn tokens_and_a_trusted_proxy_say_who_sees_what() {
    let project = Project::indexed("//- open/a.c\nint x;\n//- closed/a.c\nint x;\n");
    let site = guarded(&project, RULES);
    let user = |name| ("x-forwarded-user", name);
    assert_eq!(seen(&site, &[]), Err(401));
    assert_eq!(seen(&site, &[("authorization", "Bearer a-secret-of-the-bo")]), Err(401));
    assert_eq!((seen(&site, &[BOT]), seen(&site, &[LEAD])), (Ok(1), Ok(2)));
    assert_eq!((seen(&site, &[user("guest")]), seen(&site, &[user("lead")])), (Ok(1), Ok(2)));
    assert_eq!(seen(&site, &[user("guest"), ("x-forwarded-groups", "staff, partners")]), Ok(2));
    assert_eq!(seen(&site, &[user("lead"), user("guest")]), Err(401));
    assert_eq!(seen(&site, &[BOT, ("x-forwarded-groups", "partners")]), Ok(1));
    assert!(site.get("/").header("www-authenticate").starts_with("Bearer"));
    assert_eq!((site.get("/healthz").status, site.get("/readyz").status), (200, 200));

    let elsewhere = guarded(&project, &RULES.replace("127.0.0.0", "10.0.0.0"));
    assert_eq!(seen(&elsewhere, &[user("lead")]), Err(401));
    assert_eq!(seen(&guarded(&project, &format!("anonymous = true\n{RULES}")), &[]), Ok(1));
    let twice = format!("{RULES}[[limit]]\ntrees = ['closed']\nusers = ['bot']\n");
    assert_eq!(seen(&guarded(&project, &twice), &[LEAD]), Ok(1));
}

#[test]
fn a_token_may_carry_groups_and_a_wrong_one_is_never_anonymous() {
    let project = Project::indexed("//- open/a.c\nint x;\n//- closed/a.c\nint x;\n");
    let rules = RULES.replace("user = \"bot\"", "user = \"bot\"\ngroups = [\"partners\"]");
    let site = guarded(&project, &format!("anonymous = true\n{rules}"));
    assert_eq!(seen(&site, &[BOT]), Ok(2));
    assert_eq!(seen(&site, &[("authorization", "Bearer not-a-secret-of-anyone")]), Err(401));
    assert_eq!(seen(&site, &[("authorization", "Basic a-secret-of-the-lead")]), Ok(1));
    assert_eq!(seen(&site, &[("x-forwarded-user", ""), ("x-forwarded-groups", "partners")]), Ok(1));
}

#[test]
fn a_limit_on_an_entry_covers_every_tree_that_it_gives() {
    let project = Project::new("//- origin/a.c\nint x;\n");
    project.commit("origin", "Add x");
    project.git("origin", "branch other");
    assert_eq!(project.sync("[[tree]]\nname = 't'\ngit = 'origin'\nrefs = ['*']\n").status, 0);
    let site = guarded(&project, &RULES.replace("*closed*", "t"));
    assert_eq!((seen(&site, &[BOT]), seen(&site, &[LEAD])), (Ok(0), Ok(2)));
}

#[test]
fn a_mistake_in_the_rules_stops_the_server_and_names_its_line() {
    let project = Project::indexed("//- t/a.c\n");
    for (right, wrong, cause) in [
        ("a-secret-of-the-bot", "short", "access.toml:8: a secret needs"),
        ("[[limit]]", "[[limits]]", "access.toml:15: unknown field"),
        ("*closed*", "[", "access.toml:16:"),
        (RULES, "", "lets nobody in"),
    ] {
        project.write("access.toml", RULES.replace(right, wrong));
        project.run(&["serve", "--access", "access.toml"]).assert_refused(cause);
    }
}

#[test]
fn a_foreign_host_name_is_refused_unless_it_is_configured() {
    let project = Project::indexed("//- t/a.c\n");
    let hosts = Some(vec!["code.example.org".into()]);
    let site = Site::new(project.engine(), Settings { hosts, ..Settings::default() });
    let status = |host| site.get_with("/", &[("host", host)]).status;
    assert_eq!(
        ["localhost:8080", "127.0.0.1", "[::1]:80", "Code.Example.org:443"].map(status),
        [200; 4]
    );
    assert_eq!(
        ["example.org", "localhost.example.org", "127.0.0.1.example.org", ""].map(status),
        [403; 4]
    );
    assert_eq!(site.get_with("/healthz", &[("host", "10.1.2.3")]).status, 200);
}

/// Every reply must be the one that an index without the hidden trees gives.
#[test]
fn a_hidden_tree_leaves_no_trace_on_any_route() {
    let project = Project::new("");
    project.write("origin/base.h", "struct Widget { virtual int size(); };\nint unused();\n");
    project
        .write("origin/use.cpp", "#include \"base.h\"\nint use(Widget &w) { return w.size(); }\n");
    project.write("origin/parts.td", "def Gear { int Teeth = 8; }\n");
    let open = project.commit("origin", "Add the widget");
    project.git("origin", "checkout -q -b closed");
    project.write(
        "origin/use.cpp",
        "#include \"base.h\"\nint use(Widget &w) { return w.size() + unused(); }\n",
    );
    project.write(
        "origin/secret.cpp",
        "#include \"base.h\"\nstruct WidgetSecret : Widget { int size(); };\nint widgit;\n",
    );
    project.write("origin/parts.td", "def Gear { int Teeth = 9; }\ndef Spring;\n");
    let closed = project.commit("origin", "Add the secret widget");
    let config = |refs| format!("[[tree]]\nname = 't'\ngit = 'origin'\nrefs = {refs}\n");
    let lone = Project::new("");
    lone.git(
        "",
        &format!(
            "clone -q --single-branch -b trunk file://{} origin",
            project.path("origin").display()
        ),
    );
    assert_eq!(
        (project.sync(&config("['*']")).status, lone.sync(&config("['trunk']")).status),
        (0, 0)
    );

    let mut addresses = vec![];
    let general = "/ /index.jsp /xref /xref/ /help /help.jsp /api /opensearch /sign-in /metrics /nothing \
        /api/v2/openapi.json /api/v2/trees /api/v1/projects /api/v1/projects/indexed /api/v1/groups \
        /api/v1/system/indextime /search?q=hist:secret /search?q=is:test /api/v2/search?q=/./";
    addresses.extend(general.split_whitespace().map(String::from));
    let named = "/search?q=N /s?defs=N /search?q=N*&fold=off /search?q=refs:N /symbol?name=N \
        /api/v2/search?q=N /api/v2/symbol?name=N /api/v2/complete?q=N /api/v2/files?q=N \
        /api/v2/leads?text=N::size() /api/v2/leads?text=N.cpp:2 /search?q=N.cpp /xref/t@trunk/gone/N.cpp \
        /api/v1/search?full=N /api/v1/suggest?field=full&full=N";
    for name in ["Widget", "Wid", "WidgetSecret", "widgat", "size", "unused", "secret"] {
        addresses.extend(named.split_whitespace().map(|address| address.replace('N', name)));
    }
    // An id is the same in every tree, so a visitor can write that of a symbol they cannot see.
    let whole = project.site();
    for name in ["Widget", "WidgetSecret", "Widget::size", "unused"] {
        let found = whole.api(&format!("symbol?name={name}"));
        let id = found["symbols"][0]["id"].as_str().unwrap();
        addresses.extend([
            format!("/api/v2/references?symbol={id}"),
            format!("/api/v2/callers?symbol={id}"),
            format!("/api/v2/callees?symbol={id}"),
            format!("/api/v2/call-path?from={id}&to={id}"),
            format!("/api/v2/hierarchy?symbol={id}"),
            format!("/calls?id={id}"),
            format!("/changes?id={id}&from=t@trunk&to=t@closed"),
            format!("/changes?id={id}&from=t@trunk&to=t@trunk"),
            format!("/api/v2/diff/symbol?symbol={id}&from=t@trunk&to=t@closed"),
            format!("/api/v2/references?symbol={id}&tree=t@trunk"),
            format!("/symbol?id={id}&tree=t@trunk"),
            format!("/symbol?id={id}"),
            format!("/symbol?id={id}&tree=t@trunk&all=on"),
        ]);
    }
    for name in ["Gear", "Spring"] {
        let found = whole.api(&format!("symbol?name={name}"));
        let id = found["symbols"][0]["id"].as_str().unwrap();
        let trees = ["", "&tree=t@closed", "&tree=t@trunk"];
        addresses.extend(trees.map(|tree| format!("/api/v2/record?symbol={id}{tree}")));
    }
    let placed = "/xref/T/ /xref/T/F /xref/T/F?a=true /more/T/F?q=Widget /history/T/F /history/T/ \
        /rss/T/ /raw/T/F /download/T/F /callers/T/F?at=1.29 /callers/T/F?at=2.5 /xref/T/F?at=2.29 /commit/T/?r=C /xref/T/F?r=C \
        /xref/T/?r=C /xref/T/F?r=C&mo=3 /xref/t/F \
        /raw/T/F?r=C /diff/T/F?r1=/T/F@O&r2=/T/F@C /diff/t@trunk/F?r1=/T/F&r2=/t@trunk/F /search?q=Widget&tree=T \
        /search?q=tree:T /search?full=Widget&project=T /symbol?tree=T&name=Widget \
        /changes?from=t@trunk&to=T /changes?from=t@trunk&to=T&path=F /api/v2/diff/folder?from=t@trunk&to=T \
        /api/v2/diff/file?from=t@trunk&to=T&path=F /api/v2/symbol?tree=T&name=widgit /search?q=defs:widgit&tree=T \
        /api/v2/outline?tree=T&path=F /api/v2/hits?tree=T&path=F&q=Widget \
        /api/v2/resolve?tree=T&path=F&line=2&column=9 /api/v1/file/content?path=/T/F \
        /api/v1/file/defs?path=/T/F /api/v1/history?path=/T/F /api/v1/list?path=/T \
        /api/v1/annotation?path=/T/F&revision=C /api/v1/projects/T/files /api/v1/projects/T/repositories";
    for (tree, file) in
        itertools::iproduct!(["t@trunk", "t@closed"], ["base.h", "use.cpp", "secret.cpp"])
    {
        let fill = |address: &str| {
            address.replace('T', tree).replace('F', file).replace('O', &open).replace('C', &closed)
        };
        addresses.extend(placed.split_whitespace().map(fill));
    }

    // An agent's question goes to `/mcp` too.
    let mut tools = vec![("trees", json!({}))];
    let mut questions = vec![json!({ "editor": { "tree": "", "ask": "trees" } })];
    for name in ["Widget", "WidgetSecret", "size", "unused", "Gear", "t@closed/use.cpp:2:5"] {
        let of_symbols = [
            "definition",
            "references",
            "callers",
            "callees",
            "overrides",
            "derived",
            "versions",
            "record",
        ];
        tools.extend(of_symbols.map(|tool| (tool, json!({ "name": name, "tree": "t@closed" }))));
        tools.extend([("search", json!({ "query": name })), ("versions", json!({ "name": name }))]);
        questions.push(json!({ "terminal": { "refs": { "lookup": { "name": name } } } }));
        questions.push(
            json!({ "editor": { "tree": "t@closed", "ask": { "symbols": { "start": name } } } }),
        );
    }
    tools.extend(
        ["read", "outline", "history"]
            .map(|it| (it, json!({ "tree": "t@closed", "path": "use.cpp" }))),
    );
    tools.push(("diff", json!({ "old": "t@trunk", "new": "t@closed" })));
    questions
        .extend(tools.iter().map(|(tool, arguments)| json!({ "agent": { *tool: arguments } })));
    addresses.extend(questions.iter().map(|question| format!("/api/ask?question={question}")));

    let (site, plain) = (guarded(&project, RULES), lone.site());
    for (tool, arguments) in &tools {
        let answer = |site: &Site, who| site.tool(tool, arguments, &[who]).json()["result"].clone();
        assert_eq!(answer(&site, BOT), answer(&plain, BOT), "{tool} {arguments}");
        assert_eq!(answer(&site, LEAD)["isError"], false, "{tool} {arguments}");
        assert_eq!(site.tool(tool, arguments, &[]).status, 401);
    }
    let changing = r#""(generation|time)":\d+|\d{4}-\d\d-\d\d[T ][\d:.]+|\d\d-[A-Z][a-z]{2}-\d{4}|<span class="user">.*?</span>|just now|\d+ \w+ ago|(?m)^concord_(req|tree_age).*\n"#;
    let changing = Regex::new(changing).unwrap();
    let mut revealing = Vec::new();
    for address in &addresses {
        let ask = |site: &Site, who| {
            let reply = site.get_with(address, &[who]);
            (reply.status, changing.replace_all(reply.text(), "").into_owned())
        };
        let expected = ask(&plain, BOT);
        assert!(expected.0 < 500, "{address}");
        assert_eq!(ask(&site, BOT), expected, "{address}");
        assert_eq!(site.get(address).status, 401, "{address}");
        let unlimited = ask(&site, LEAD);
        // A malformed address is refused before any tree is read, and so could show no leak.
        assert_ne!(unlimited.0, 400, "{address}");
        if unlimited != expected {
            revealing.push(address);
        }
    }
    // An address can show a leak only if the hidden tree changes its reply.
    assert!(revealing.len() > addresses.len() / 2);
    for route in ["/api/v2/references", "/api/v2/record", "/symbol?id", "/callers/", "/diff/"] {
        assert!(revealing.iter().any(|address| address.starts_with(route)), "{route}");
    }
    let metrics = site.get_with("/metrics", &[BOT]);
    assert!(!metrics.text().contains("closed"));
    for pattern in concord_server::route_patterns() {
        assert!(
            metrics.text().contains(&format!("route=\"{pattern}\"")),
            "no address tries {pattern}"
        );
    }
}

#[test]
fn a_browser_is_told_how_to_get_in_and_then_who_it_is() {
    let site = guarded(&Project::indexed("//- open/a.c\nint x;\n"), RULES);
    let refusal = site.get_with("/xref/open/a.c", &[("accept", "text/html")]);
    assert_eq!(refusal.status, 401);
    assert!(refusal.text().contains("href=\"/sign-in\"") && !refusal.text().contains("a.c"));
    assert_eq!(site.get("/static/0/concord.css").status, 200);
    assert!(site.get("/sign-in").header("www-authenticate").starts_with("Basic"));

    // These are `me:a-secret-of-the-bot` and `me:wrong`.
    let password = ("authorization", "Basic bWU6YS1zZWNyZXQtb2YtdGhlLWJvdA==");
    assert_eq!(site.get_with("/sign-in", &[password]).header("location"), "/");
    assert!(site.get_with("/", &[password]).text().contains("Signed in as <b>bot</b>"));
    assert_eq!(seen(&site, &[("authorization", "Basic bWU6d3Jvbmc=")]), Err(401));
}
