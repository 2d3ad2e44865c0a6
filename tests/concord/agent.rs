//! `concord mcp` and `/mcp`, through their protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Project, Server, Site};

fn call(site: &Site, tool: &str, arguments: Value) -> Result<String, String> {
    let result = &site.tool(tool, &arguments, &[]).json()["result"];
    let text = result["content"][0]["text"].as_str().unwrap().to_owned();
    if result["isError"] == true { Err(text) } else { Ok(text) }
}

#[test]
fn each_tool_answers_in_few_words() {
    let (site, mut all) = (Project::demo().site(), String::new());
    let new = "toyc-2.0";
    for (tool, arguments) in [
        ("search", json!({ "query": "defs:getNode" })),
        ("search", json!({ "query": "getNoed", "tree": new })),
        ("definition", json!({ "name": "Wren::MIN32rr" })),
        ("definition", json!({ "name": "synth/src/patch.cpp:7:16" })),
        ("definition", json!({ "name": "nothing" })),
        ("references", json!({ "name": "ISD::FMINIMUM", "tree": new, "path": "lib/" })),
        ("callers", json!({ "name": "Graph::getNode", "tree": new })),
        ("callees", json!({ "name": "Graph::build", "tree": new })),
        ("derived", json!({ "name": "toy::Value", "tree": new })),
        (
            "read",
            json!({ "tree": new, "path": "lib/CodeGen/Graph.cpp", "first_line": 8, "last_line": 9 }),
        ),
        ("outline", json!({ "tree": new, "path": "lib/CodeGen/Graph.cpp" })),
        ("outline", json!({ "tree": new })),
        ("trees", json!({})),
        ("versions", json!({ "name": "Graph::build" })),
        ("diff", json!({ "old": "toyc-1.0", "new": new, "name": "Graph::build" })),
        ("record", json!({ "name": "MIN32rr" })),
        ("history", json!({ "tree": new })),
        ("search", json!({ "query": "/(/" })),
        ("read", json!({ "tree": new, "file": "a.c" })),
    ] {
        let text =
            call(&site, tool, arguments.clone()).unwrap_or_else(|it| format!("error: {it}\n"));
        all += &format!("> {tool} {arguments}\n{text}\n");
    }
    insta::assert_snapshot!(all);
}

#[test]
fn a_long_answer_comes_whole_in_short_pages() {
    let project = Project::new("//- t/a.h\nvoid ring(int);\n");
    let line = |number| format!("void f{number}() {{ ring({number}); }} // {}\n", "é".repeat(90));
    for file in 0..30 {
        let lines: String = (0..10).map(|number| line(10 * file + number)).collect();
        project.write(&format!("t/{file}.c"), format!("#include \"a.h\"\n{lines}"));
    }
    project.write("t/long.txt", (0..300).map(line).collect::<String>().replace("ring", "toll"));
    project.index();
    let (site, more) = (project.site(), Regex::new(r"call again with (\w+)=(\d+)\.\n$").unwrap());
    for (tool, mut arguments, mark, expected) in [
        ("references", json!({ "name": "ring" }), "[in f", 300),
        ("callers", json!({ "name": "ring" }), ": f", 300),
        ("search", json!({ "query": "ring" }), "5 more lines", 30),
        ("read", json!({ "tree": "t", "path": "long.txt" }), "toll", 300),
    ] {
        let mut pages = vec![call(&site, tool, arguments.clone()).unwrap()];
        while let Some(found) = more.captures(pages.last().unwrap()) {
            arguments[&found[1]] = found[2].parse::<u64>().unwrap().into();
            pages.push(call(&site, tool, arguments.clone()).unwrap());
        }
        assert!(pages.len() > 1 && pages.iter().all(|page| page.len() < 16_000), "{tool}");
        assert_eq!(pages.concat().matches(mark).count(), expected, "{tool}");
    }
}

#[test]
fn a_guess_is_marked_and_history_is_told() {
    let project =
        Project::new("//- t/a.cpp\nstruct A { void go(); };\nvoid f() { unknown().go(); }\n");
    let commit = project.commit("t", "Start");
    project.index();
    let site = project.site();
    assert!(call(&site, "references", json!({ "name": "go" })).unwrap().ends_with("[guess]\n"));
    let history = call(&site, "history", json!({ "tree": "t", "path": "a.cpp" })).unwrap();
    assert_eq!(history, format!("{commit:.10} 2024-05-01 Tester <tester@example.org>: Start\n"));
}

#[test]
fn other_hosts_and_pages_of_other_sites_are_refused() {
    let site = Project::indexed("//- t/a.c\nint x;\n").site();
    let status = |name, value| site.tool("trees", &json!({}), &[(name, value)]).status;
    assert_eq!(status("origin", "http://localhost:6274"), 200);
    assert_eq!([status("origin", "https://example.org"), status("origin", "null")], [403; 2]);
    assert_eq!(status("host", "example.org"), 403);
    assert_eq!(site.tool("search", &json!({ "query": "x".repeat(70_000) }), &[]).status, 413);
}

#[test]
fn standard_input_has_the_same_tools_with_an_index_or_a_server() {
    let project = Project::indexed("//- t/a.c\nint x;\n");
    let server = Server::start(&project, &["--listen", "127.0.0.1:0"]);
    let expected = call(&project.site(), "definition", json!({ "name": "x" })).unwrap();
    for arguments in [&["mcp"][..], &["mcp", "--server", &server.url()]] {
        let mut command = project.command(arguments);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = process.stdin.take().unwrap();
        let mut replies = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut ask = |id: Option<u32>, method: &str, parameters: Value| {
            let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": parameters });
            id.inspect(|&id| message["id"] = id.into());
            writeln!(input, "{message}").unwrap();
            id.map(|_| serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap())
        };
        let client = json!({ "name": "test", "version": "1" });
        ask(
            Some(1),
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        ask(None, "notifications/initialized", json!({}));
        let tools = ask(Some(2), "tools/list", json!({})).unwrap()["result"]["tools"].clone();
        assert_eq!(tools.as_array().unwrap().len(), 14);
        for tool in tools.as_array().unwrap() {
            assert!(
                tool["annotations"]["readOnlyHint"] == true
                    && tool["inputSchema"]["type"] == "object",
                "{tool}"
            );
        }
        let found = ask(
            Some(3),
            "tools/call",
            json!({ "name": "definition", "arguments": { "name": "x" } }),
        );
        assert_eq!(found.unwrap()["result"]["content"][0]["text"], expected);
        assert_eq!(
            ask(Some(4), "tools/call", json!({ "name": "write" })).unwrap()["error"]["code"],
            -32602
        );
        drop(input);
        assert!(process.wait().unwrap().success());
    }
}
