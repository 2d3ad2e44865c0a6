//! Reads the editor's messages, from its first to its last.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use concord_engine::Budget;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use reqwest::Url;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Client, log, send, warn};
use super::requests::{Handler, capabilities, handler};
use super::text::{Span, Text};
use super::view::View;
use super::workspace::{Documents, Source, Workspace};
use crate::latest::Latest;
use crate::remote::Remote;
use crate::status::Status;

/// An editor, and all that is kept between its messages.
struct Session {
    client: Client,
    /// Or else why nothing can be answered.
    workspace: Result<Arc<Workspace>, String>,
    documents: Documents,
    /// The requests that have no reply yet. Whoever takes one out sends that.
    pending: Arc<Mutex<HashMap<RequestId, Budget>>>,
}

#[derive(Deserialize)]
struct Change {
    range: Option<Span>,
    text: String,
}

/// Answers an editor from `server`, or `index`, or else an index of its workspace, until it leaves.
pub fn run(index: Option<PathBuf>, server: Option<Remote>, tree: Option<String>) -> Result<Status> {
    let source =
        server.map(Source::Server).or(index.map(|it| Source::Index(Latest::new(it), None)));
    ensure!(tree.is_none() || source.is_some(), "--tree goes with --server or --index");
    let mut options = Some((source, tree));
    let (mut input, mut session, mut is_shut_down) = (io::stdin().lock(), None::<Session>, false);
    loop {
        let message = match Message::read(&mut input) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                log("a message was not in the protocol's form, and is passed over");
                continue;
            }
            message => message?,
        };
        match (message, &mut session) {
            (None, _) => break,
            (Some(Message::Notification(note)), _) if note.method == "exit" => break,
            (Some(Message::Notification(note)), Some(session)) => {
                if let Err(error) = session.notice(&note) {
                    log(&format!("{} is passed over: {error}", note.method));
                }
            }
            (Some(Message::Request(request)), _) if is_shut_down => {
                refuse(request.id, ErrorCode::InvalidRequest, "the server was told to shut down");
            }
            (Some(Message::Request(request)), Some(_)) if request.method == "shutdown" => {
                is_shut_down = true;
                send(Response::new_ok(request.id, ()));
            }
            (Some(Message::Request(request)), Some(session)) => session.start(request),
            (Some(Message::Request(request)), None) => {
                match options.take_if(|_| request.method == "initialize") {
                    Some((source, tree)) => session = Some(Session::new(request, source, tree)),
                    None => {
                        refuse(request.id, ErrorCode::ServerNotInitialized, "send initialize first")
                    }
                }
            }
            (Some(Message::Notification(_) | Message::Response(_)), _) => {}
        }
    }
    Ok(Status::done_if(is_shut_down))
}

fn refuse(id: RequestId, code: ErrorCode, cause: &str) {
    send(Response::new_err(id, code as i32, cause.into()));
}

fn file_at(uri: &Value) -> Option<PathBuf> {
    Url::parse(uri.as_str()?).ok()?.to_file_path().ok()
}

impl Session {
    /// Answers `initialize`, and opens the workspace.
    fn new(
        Request { id, params, .. }: Request,
        source: Option<Source>,
        tree: Option<String>,
    ) -> Self {
        let client = Client::new(&params["capabilities"]);
        let about = json!({ "name": "concord", "version": env!("CARGO_PKG_VERSION") });
        send(Response::new_ok(
            id,
            json!({ "capabilities": capabilities(client), "serverInfo": about }),
        ));
        let folders = &params["workspaceFolders"];
        let open = || -> Result<_> {
            let folder = file_at(&folders[0]["uri"]).or_else(|| file_at(&params["rootUri"]));
            let folder = folder.or(params["rootPath"].as_str().map(PathBuf::from));
            let folder =
                folder.context("the editor has no folder open, so there is nothing to search")?;
            if folders.get(1).is_some() {
                warn(&format!("only the first folder is searched, which is {}", folder.display()));
            }
            Ok(Arc::new(Workspace::new(source, tree, folder, client)))
        };
        let workspace = open().map_err(|error| error.to_string()).inspect_err(|cause| warn(cause));
        if let Ok(workspace) = workspace.clone() {
            // Indexing starts, or a wrong address is told, before the first request.
            thread::spawn(move || _ = workspace.choose().inspect_err(|it| warn(&it.to_string())));
        }
        Self { client, workspace, documents: Documents::new(), pending: Arc::default() }
    }

    fn notice(&mut self, Notification { method, params }: &Notification) -> Result<()> {
        match (&method[..], file_at(&params["textDocument"]["uri"])) {
            ("$/cancelRequest", _) => {
                let id = RequestId::deserialize(&params["id"])?;
                if let Some(budget) = self.pending.lock().expect("no holder panics").remove(&id) {
                    budget.cancel();
                    refuse(id, ErrorCode::RequestCanceled, "it was cancelled");
                }
            }
            ("textDocument/didOpen", Some(file)) => {
                let text = String::deserialize(&params["textDocument"]["text"])?;
                self.documents.insert(file, Arc::new(Text::new(text)));
            }
            ("textDocument/didChange", Some(file)) => {
                let text = self.documents.get_mut(&file).context("the document is not open")?;
                for change in Vec::<Change>::deserialize(&params["contentChanges"])? {
                    *text = Arc::new(match change.range {
                        Some(span) => text.edited(span, &change.text, self.client.encoding),
                        None => Text::new(change.text),
                    });
                }
            }
            ("textDocument/didClose", Some(file)) => _ = self.documents.remove(&file),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
                self.workspace.iter().for_each(|workspace| workspace.refresh());
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives `request` a thread, with the documents as they are now.
    fn start(&self, Request { id, method, params }: Request) {
        let Some(handler) = handler(&method) else {
            return refuse(id, ErrorCode::MethodNotFound, "Concord does not answer this request");
        };
        let workspace = match &self.workspace {
            Ok(workspace) => workspace.clone(),
            Err(cause) => return refuse(id, ErrorCode::RequestFailed, cause),
        };
        let (client, documents) = (self.client, self.documents.clone());
        let (pending, budget) = (self.pending.clone(), Budget::default());
        pending.lock().expect("no holder panics").insert(id.clone(), budget.clone());
        let answer = move |handler: Handler| {
            let answerer = workspace.answerer(&documents, &budget)?;
            handler(&View::new(client, answerer, &documents, &budget), &params)
        };
        thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| answer(handler)));
            let outcome =
                outcome.unwrap_or_else(|_| Err(anyhow!("the request hit a fault in Concord")));
            if pending.lock().expect("no holder panics").remove(&id).is_none() {
                return;
            }
            match outcome {
                Ok(result) => send(Response::new_ok(id, result)),
                Err(error) if error.is::<serde_json::Error>() => {
                    refuse(id, ErrorCode::InvalidParams, &error.to_string());
                }
                Err(error) => refuse(id, ErrorCode::RequestFailed, &error.to_string()),
            }
        });
    }
}
