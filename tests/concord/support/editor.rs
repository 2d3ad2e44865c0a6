//! Drives `concord lsp` as an editor does.

use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use itertools::Itertools;
use lsp_server::{Message, Notification, Request};
use reqwest::Url;
use serde_json::{Value, json};

use super::Project;

pub struct Editor {
    process: Child,
    replies: BufReader<ChildStdout>,
    root: PathBuf,
    count: i32,
    /// The parameters of each notification so far.
    pub told: Vec<Value>,
}

impl Editor {
    /// Opens `folder` of `project`. The user's cache is `.cache` there.
    pub fn start(project: &Project, folder: &str, arguments: &[&str], capabilities: Value) -> Self {
        let mut command = project.command(&[&["lsp"], arguments].concat());
        command.env("XDG_CACHE_HOME", project.path(".cache"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut editor =
            Self { process, replies, root: project.path(folder), count: 0, told: vec![] };
        editor
            .ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.root.join(path)).unwrap().into()
    }

    fn write(&mut self, message: impl Into<Message>) {
        message.into().write(self.process.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn tell(&mut self, method: &str, parameters: Value) {
        self.write(Notification::new(method.into(), parameters));
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send(&mut self, method: &str, parameters: Value) -> i32 {
        self.count += 1;
        self.write(Request::new(self.count.into(), method.into(), parameters));
        self.count
    }

    /// The next reply's result, or its error's code and message.
    pub fn reply(&mut self) -> Result<Value, (i32, String)> {
        loop {
            match Message::read(&mut self.replies).unwrap().expect("the server has not ended") {
                Message::Response(it) => {
                    return it.response_result.map_err(|it| (it.code, it.message));
                }
                Message::Notification(it) => self.told.push(it.params),
                Message::Request(_) => {}
            }
        }
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters);
        self.reply().unwrap()
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(path), "text": text } }),
        );
    }

    /// Tells of `event` in one document, such as `didSave`.
    pub fn event(&mut self, event: &str, path: &str, changes: Value) {
        let parameters =
            json!({ "textDocument": { "uri": self.uri(path) }, "contentChanges": changes });
        self.tell(&format!("textDocument/{event}"), parameters);
    }

    /// The parameters for `path:line:character`, both counted from 1.
    pub fn position(&self, place: &str) -> Value {
        let (path, line, character) = place.split(':').collect_tuple().unwrap();
        let [line, character] = [line, character].map(|it| it.parse::<u32>().unwrap() - 1);
        json!({ "textDocument": { "uri": self.uri(path) }, "position": { "line": line, "character": character } })
    }

    #[track_caller]
    pub fn at(&mut self, method: &str, place: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.position(place))
    }

    /// The places that `method` gives, written as [`Self::position`] takes them.
    #[track_caller]
    pub fn places(&mut self, method: &str, place: &str) -> String {
        let written = |found: &Value, root: &str| {
            let start = |key: &str| found["range"]["start"][key].as_u64().unwrap() + 1;
            let path =
                found["uri"].as_str().unwrap_or_default().replace(root, "").replace("%20", " ");
            format!("{path}:{}:{}", start("line"), start("character"))
        };
        let root = self.uri("") + "/";
        self.at(method, place).as_array().unwrap().iter().map(|it| written(it, &root)).join(" ")
    }

    /// Asks for a definition until the index has caught up.
    #[track_caller]
    pub fn await_definition(&mut self, place: &str, expected: &str) {
        let _ = (0..1200).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            self.places("definition", place) == expected
        });
        assert_eq!(self.places("definition", place), expected);
    }

    /// Says `exit`, and gives the status.
    pub fn exit(mut self) -> i32 {
        self.tell("exit", Value::Null);
        self.process.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
