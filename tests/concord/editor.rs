//! `concord lsp`, through its protocol.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Editor, Project, Server};

const SOURCE: &str = "//- work/pump.h
struct Part { virtual int flow() const = 0; };
struct Pump : Part { int flow() const override; int turns; };
/// Scales a `rate`.
int scale(int rate);
double scale(double rate);
//- work/the lib/pump.cpp
#include \"../pump.h\"
int scale(int rate) { return rate; }
double scale(double rate) { return rate; }
int Pump::flow() const { /*é😀*/ return scale(turns); }
void spin(Pump &pump) { pump.turns = 1; }
//- work/Ops.td
class Op { string Namespace = \"Toy\"; }
multiclass Forms { def _rr : Op; }
defm Mix : Forms;
//- work/Uses.td
include \"Ops.td\"
def User { Op used = Mix_rr; }
";
const BODY: &str = "the lib/pump.cpp";

fn start(project: &Project, arguments: &[&str]) -> Editor {
    Editor::start(project, "work", arguments, json!({}))
}

fn insertion(line: u32, character: u32, text: &str) -> Value {
    let position = json!({ "line": line - 1, "character": character - 1 });
    json!({ "range": { "start": position, "end": position }, "text": text })
}

fn names(list: &Value, pointer: &str) -> String {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it.pointer(pointer).unwrap().as_str().unwrap())
        .join(" ")
}

#[test]
fn each_request_has_one_answer_from_the_cache_an_index_and_a_server() {
    let project = Project::indexed(SOURCE);
    let server = Server::start(&project, &["--listen", "127.0.0.1:0"]);
    for arguments in [&[][..], &["--index", ".concord"], &["--server", &server.url()]] {
        let mut editor = start(&project, arguments);
        for (method, place, expected) in [
            ("definition", "the lib/pump.cpp:4:41", "the lib/pump.cpp:2:5"),
            ("definition", "the lib/pump.cpp:4:46", "the lib/pump.cpp:2:5"),
            ("definition", "the lib/pump.cpp:1:14", "pump.h:1:1"),
            ("definition", "Uses.td:2:22", "Ops.td:3:6 Ops.td:2:24"),
            ("definition", "pump.h:3:8", ""),
            ("references", "Ops.td:3:6", "Uses.td:2:22"),
            ("declaration", "the lib/pump.cpp:3:8", "pump.h:5:8"),
            ("references", "pump.h:4:5", "the lib/pump.cpp:4:41"),
            ("implementation", "pump.h:1:27", "the lib/pump.cpp:4:11"),
            ("implementation", "pump.h:1:8", "pump.h:2:8"),
            ("documentHighlight", "the lib/pump.cpp:5:30", ":4:47 :5:30"),
        ] {
            assert_eq!(editor.places(method, place), expected, "{method} {place} {arguments:?}");
        }
        let hover = editor.at("hover", "the lib/pump.cpp:4:41");
        assert_eq!(
            hover["contents"]["value"],
            "function scale\n\nint scale(int rate)\n\nScales a `rate`."
        );
        assert_eq!(
            names(&editor.ask("workspace/symbol", json!({ "query": "pum" })), "/name"),
            "Pump"
        );
        assert_eq!(
            names(
                &editor.ask("workspace/symbol", json!({ "query": "Pump::fl" })),
                "/containerName"
            ),
            "Pump"
        );
        for (prepare, place, method, pointer, expected) in [
            (
                "prepareCallHierarchy",
                "pump.h:4:5",
                "callHierarchy/incomingCalls",
                "/from/detail",
                "Pump::flow",
            ),
            (
                "prepareCallHierarchy",
                "pump.h:2:26",
                "callHierarchy/outgoingCalls",
                "/to/name",
                "scale",
            ),
            ("prepareTypeHierarchy", "pump.h:1:8", "typeHierarchy/subtypes", "/name", "Pump"),
            ("prepareTypeHierarchy", "pump.h:2:8", "typeHierarchy/supertypes", "/name", "Part"),
        ] {
            let item = editor.at(prepare, place)[0].clone();
            assert_eq!(names(&editor.ask(method, json!({ "item": item })), pointer), expected);
        }
        assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
        assert_eq!(editor.exit(), 0);
    }
    assert_eq!(walkdir::WalkDir::new(project.path("work")).into_iter().count(), 6);
}

#[test]
fn the_editor_chooses_how_columns_count_and_how_rich_answers_are() {
    let project = Project::new(SOURCE);
    for (encoding, column) in [("utf-8", 44), ("utf-16", 41), ("utf-32", 40)] {
        let capabilities = json!({ "general": { "positionEncodings": ["other", encoding] } });
        let mut editor = Editor::start(&project, "work", &[], capabilities);
        let place = format!("{BODY}:4:{column}");
        assert_eq!(editor.places("references", "pump.h:4:5"), place);
        assert_eq!(editor.places("declaration", &place), "pump.h:4:5");
        assert_eq!(
            names(&editor.at("documentSymbol", "pump.h:1:1"), "/name"),
            "Part flow Pump flow turns scale scale"
        );
    }
    project.write("work/odd.h", "/// ``` [a](b)\nint odd;\n");
    let document = json!({
        "hover": { "contentFormat": ["markdown"] },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
    });
    let capabilities = json!({ "textDocument": document, "window": { "workDoneProgress": true } });
    let mut editor = Editor::start(&project, "work", &[], capabilities);
    editor.await_definition("odd.h:2:5", "odd.h:2:5");
    let hover = editor.at("hover", "odd.h:2:5")["contents"]["value"].clone();
    assert!(hover.as_str().unwrap().ends_with("````text\n``` [a](b)\n````"), "{hover}");
    let outline = editor.at("documentSymbol", "pump.h:1:1");
    assert_eq!(
        (names(&outline, "/name"), names(&outline[1]["children"], "/name")),
        ("Part Pump scale scale".into(), "flow turns".into())
    );
    assert_eq!(editor.told[0]["value"]["kind"], "begin");
}

#[test]
fn unsaved_text_counts_at_once_and_until_it_is_closed() {
    let project = Project::new(SOURCE);
    let mut editor = start(&project, &[]);
    for path in ["pump.h", BODY, "Ops.td"] {
        let text = std::fs::read_to_string(project.path("work").join(path)).unwrap();
        editor.open(path, &text.replace('\n', "\r\n"));
    }
    editor.event("didChange", "pump.h", json!([insertion(1, 1, "long scale(long, long);\r\n")]));
    let changes = [insertion(4, 41, "scale(1L, 2L) + "), insertion(2, 1, "\n")];
    editor.event("didChange", BODY, json!(changes));
    editor.event(
        "didChange",
        "Ops.td",
        json!([insertion(3, 18, " // Changed."), insertion(1, 1, "// A new line.\n")]),
    );
    assert_eq!(editor.places("definition", "the lib/pump.cpp:5:41"), "pump.h:1:6");
    assert_eq!(editor.places("references", "pump.h:1:6"), "the lib/pump.cpp:5:41");
    assert_eq!(editor.places("references", "pump.h:5:5"), "the lib/pump.cpp:5:57");
    assert_eq!(editor.places("definition", "Uses.td:2:22"), "Ops.td:4:6 Ops.td:3:24");
    editor.event("didClose", BODY, Value::Null);
    assert_eq!(editor.places("references", "pump.h:5:5"), "the lib/pump.cpp:4:41");
}

#[test]
fn two_editors_keep_up_with_saves_and_branches() {
    let project = Project::new(SOURCE);
    project.write("work/use.cpp", "int use() { return fresh(); }\n");
    project.write("work/.gitignore", "ignored.cpp\n");
    project.write("work/ignored.cpp", "int fresh() { return 0; }\n");
    project.commit("work", "Start");
    let (mut first, mut second) = (start(&project, &[]), start(&project, &[]));
    assert_eq!(first.places("definition", "use.cpp:1:20"), "");
    assert_eq!(second.places("definition", "use.cpp:1:20"), "");
    project.write("work/new.cpp", "int fresh() { return 1; }\n");
    first.event("didSave", "new.cpp", Value::Null);
    second.await_definition("use.cpp:1:20", "new.cpp:1:5");
    project.commit("work", "Add a function");
    project.git("work", "checkout -q -b moved");
    project.git("work", "mv new.cpp moved.cpp");
    first.await_definition("use.cpp:1:20", "moved.cpp:1:5");
}

#[test]
fn a_server_of_another_version_is_mapped_onto_the_checkout() {
    let project = Project::indexed(&format!("{SOURCE}//- other/notes.txt\n"));
    let server = Server::start(&project, &["--listen", "127.0.0.1:0"]);
    std::fs::rename(project.path("work"), project.path("mine")).unwrap();
    let read = |path: &str| std::fs::read_to_string(project.path("mine").join(path)).unwrap();
    project.write("mine/pump.h", format!("\n\n{}", read("pump.h")));
    let mut editor =
        Editor::start(&project, "mine/the lib", &["--server", &server.url()], json!({}));
    editor.open("pump.cpp", &format!("Pump *mine;\n{}", read(BODY)));
    let in_header = |found: String| found.rsplit('/').next().unwrap().to_owned();
    assert_eq!(in_header(editor.places("declaration", "pump.cpp:5:41")), "pump.h:6:5");
    assert_eq!(editor.places("definition", "pump.cpp:5:41"), "pump.cpp:3:5");
    assert_eq!(in_header(editor.places("definition", "pump.cpp:1:1")), "pump.h:4:8");
    assert!(editor.at("hover", "pump.cpp:1:1").to_string().contains("struct Pump (a guess)"));

    let mut lost =
        Editor::start(&project, "mine", &["--server", &server.url(), "--tree", "other"], json!({}));
    lost.send("textDocument/hover", lost.position("pump.h:3:8"));
    assert!(lost.reply().unwrap_err().1.contains("is like none of the trees (other, work)"));
}

#[test]
fn a_request_can_be_cancelled_and_a_bad_one_costs_nothing() {
    let project = Project::new(SOURCE);
    // It takes connections and never answers, so the request cannot end by itself.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut editor =
        start(&project, &["--server", &format!("http://{}", silent.local_addr().unwrap())]);
    let id = editor.send("textDocument/definition", editor.position("pump.h:4:5"));
    editor.tell("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.reply().unwrap_err().0, -32800);
    assert_eq!(editor.exit(), 1);

    let mut editor = start(&project, &[]);
    for (method, code) in [("textDocument/rename", -32601), ("textDocument/hover", -32602)] {
        editor.send(method, json!({}));
        assert_eq!(editor.reply().unwrap_err().0, code);
    }
    editor.event("didChange", "pump.h", json!([insertion(1, 1, "never opened")]));
    assert_eq!(editor.places("definition", "pump.h:900:900"), "");
    assert_eq!(editor.places("definition", "../elsewhere.h:1:1"), "");
    assert_eq!(editor.places("definition", "pump.h:4:5"), "the lib/pump.cpp:2:5");
}

#[test]
fn a_node_is_the_record_that_it_names_and_not_the_line_that_makes_it() {
    let project = Project::new(SOURCE);
    let mut editor = start(&project, &[]);
    let item = editor.at("prepareTypeHierarchy", "Uses.td:2:22")[0].clone();
    assert_eq!(
        names(&editor.ask("typeHierarchy/supertypes", json!({ "item": item })), "/name"),
        "Op"
    );
}

#[test]
fn a_folder_that_the_server_lacks_gets_an_index_which_can_be_deleted() {
    let project = Project::indexed("//- other/notes.txt\n");
    let server = Server::start(&project, &["--listen", "127.0.0.1:0"]);
    project.write("work/a.c", "int x;\nint *y = &x;\n");
    let mut editor = start(&project, &["--server", &server.url()]);
    assert_eq!(editor.places("definition", "a.c:2:11"), "a.c:1:5");
    assert!(editor.told[0]["message"].as_str().unwrap().contains("so it is indexed here"));
    std::fs::remove_dir_all(project.path(".cache")).unwrap();
    editor.await_definition("a.c:2:11", "a.c:1:5");
}
