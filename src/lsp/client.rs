//! The editor: what it can do, and the way to tell it things.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use concord_indexer::Progress;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::text::Encoding;

/// What the editor said that it can do.
#[derive(Clone, Copy)]
pub struct Client {
    pub encoding: Encoding,
    pub has_markdown: bool,
    pub has_nested_symbols: bool,
    has_progress: bool,
}

impl Client {
    /// From the `capabilities` that it starts with.
    pub fn new(capabilities: &Value) -> Self {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default().into_iter();
        let mut encodings = list(&capabilities["general"]["positionEncodings"]);
        let document = &capabilities["textDocument"];
        Self {
            encoding: encodings
                .find_map(|name| serde_json::from_value(name).ok())
                .unwrap_or_default(),
            has_markdown: list(&document["hover"]["contentFormat"])
                .any(|format| format == "markdown"),
            has_nested_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
            has_progress: capabilities["window"]["workDoneProgress"] == true,
        }
    }
}

/// Sends a message, from any thread. If the editor has gone, the end of standard input will tell.
pub fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut std::io::stdout().lock());
}

fn notify(method: &str, parameters: Value) {
    send(Notification::new(method.into(), parameters));
}

/// Shows the user a warning.
pub fn warn(message: &str) {
    notify("window/showMessage", json!({ "type": 2, "message": format!("Concord: {message}") }));
}

/// Adds to the editor's log.
pub fn log(message: &str) {
    notify("window/logMessage", json!({ "type": 3, "message": message }));
}

/// A run of the indexer, as the editor shows it until this is dropped.
pub struct Indexing {
    /// `None` if the editor shows no progress.
    token: Option<String>,
    /// Its label, how many steps it has, and how many are taken.
    stage: Mutex<(String, usize, usize)>,
}

impl Indexing {
    /// Starts to show one.
    pub fn begin(client: Client) -> Self {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        let token = client.has_progress.then(|| format!("concord-{}", RUNS.fetch_add(1, Relaxed)));
        if let Some(token) = &token {
            let method = "window/workDoneProgress/create".into();
            send(Request::new(token.clone().into(), method, json!({ "token": token })));
        }
        let indexing = Self { token, stage: Mutex::default() };
        indexing.tell(json!({ "kind": "begin", "title": "Indexing" }));
        indexing
    }

    fn tell(&self, value: Value) {
        if let Some(token) = &self.token {
            notify("$/progress", json!({ "token": token, "value": value }));
        }
    }
}

impl Progress for Indexing {
    fn stage(&self, label: &str, steps: usize) {
        *self.stage.lock().expect("no holder panics") = (label.into(), steps, 0);
        self.tell(json!({ "kind": "report", "message": label }));
    }

    fn step(&self) {
        let (label, steps, taken) = &mut *self.stage.lock().expect("no holder panics");
        *taken += 1;
        if *steps > 0 && *taken % (*steps / 50).max(100) == 0 {
            self.tell(
                json!({ "kind": "report", "message": format!("{label}: {taken} of {steps}") }),
            );
        }
    }
}

impl Drop for Indexing {
    fn drop(&mut self) {
        self.tell(json!({ "kind": "end" }));
    }
}
