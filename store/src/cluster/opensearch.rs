//! The few calls of OpenSearch's REST API that the store makes, on one of its indexes.
//!
//! OpenSearch answers 200 for a bulk write in which documents failed, and for a search that lost shards
//! or ran out of time. Here each of those is an error.

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use concord_model::{Error, Result};
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use reqwest::{Client, Method, StatusCode, Url};
use serde_json::{Value, json};

use super::network::{causes, prepare_tls, unavailable, wait};

/// How long a caller waits for one request, and how often it is sent before they give up.
#[derive(Clone, Copy)]
struct Patience {
    time: Duration,
    tries: u32,
}

/// Somebody is waiting for a search, but a writer would lose much work by giving up.
const READING: Patience = Patience { time: Duration::from_secs(8), tries: 3 };
const WRITING: Patience = Patience { time: Duration::from_secs(300), tries: 10 };
const FIRST_PAUSE: Duration = Duration::from_millis(100);

/// A client for one index.
pub struct OpenSearch {
    client: Client,
    /// Of the index, with no credentials in it.
    url: Url,
    credentials: Option<(String, String)>,
    /// The address of Concord's index, for messages.
    address: PathBuf,
}

impl OpenSearch {
    /// `server` may have a user and a password in it.
    pub fn new(server: &str, index: &str, address: &Path) -> Result<Self> {
        // The text is not shown, since a password may be in it.
        let bad = || {
            Error::BadOption(
                "--opensearch takes a URL, such as https://search.example.org:9200, with any password percent-encoded".into(),
            )
        };
        let mut url = Url::parse(server)
            .ok()
            // An `@` further on ends a password that has a `/` in it, and a part of that would be shown.
            .filter(|url| {
                url.scheme().starts_with("http")
                    && !url.as_str()
                        [url.as_str().find(url.authority()).unwrap_or(0) + url.authority().len()..]
                        .contains('@')
            })
            .ok_or_else(bad)?;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let credentials =
            url.password().map(|password| (decoded(url.username()), decoded(password)));
        url.set_password(None).and_then(|()| url.set_username("")).map_err(|()| bad())?;
        url.path_segments_mut().map_err(|()| bad())?.pop_if_empty().extend([index, ""]);
        prepare_tls();
        let client = Client::builder().connect_timeout(Duration::from_secs(3)).build();
        let client = client.map_err(|error| Error::BadOption(causes(&error)))?;
        Ok(Self { client, url, credentials, address: address.into() })
    }

    /// The failure of a request that may do better later.
    pub fn failure(&self, cause: &str) -> Error {
        unavailable(&self.address, &format!("OpenSearch at {} failed", self.url.authority()), cause)
    }

    /// The status and the JSON of the answer. A server that is busy or out of reach is tried again.
    fn send(
        &self,
        method: &Method,
        path: &str,
        body: &str,
        patience: Patience,
    ) -> Result<(StatusCode, Value)> {
        let once = || async {
            let url = format!("{}{path}", self.url);
            let mut request = self
                .client
                .request(method.clone(), url.trim_end_matches('/'))
                .timeout(patience.time);
            if let Some((user, password)) = &self.credentials {
                request = request.basic_auth(user, Some(password));
            }
            let reply = request
                .header("content-type", "application/json")
                .body(body.to_owned())
                .send()
                .await?;
            Ok::<_, reqwest::Error>((reply.status(), reply.bytes().await?))
        };
        let mut cause = String::new();
        for attempt in 0..patience.tries {
            pause(attempt);
            match wait(once()) {
                Ok((status, _)) if matches!(status.as_u16(), 401 | 403) => {
                    return Err(self.failure(&format!(
                        "it answered {status}; give a user and a password in its URL"
                    )));
                }
                Ok((status, _)) if matches!(status.as_u16(), 429 | 502..=504) => {
                    cause = format!("it answered {status}")
                }
                Ok((status, bytes)) => {
                    let not_json =
                        |_| self.failure(&format!("it answered {status}, and not with JSON"));
                    return Ok((status, serde_json::from_slice(&bytes).map_err(not_json)?));
                }
                Err(error) if error.is_timeout() => {
                    return Err(self.failure("it gave no answer in time"));
                }
                Err(error) => cause = causes(&error.without_url()),
            }
        }
        Err(self.failure(&cause))
    }

    /// As [`Self::send`], for a write, which may find that its job is done already: the error `done`.
    fn change(&self, method: &Method, path: &str, body: &str, done: &str) -> Result<Value> {
        let (_, answer) = self.send(method, path, body, WRITING)?;
        match fault(&answer) {
            Some(cause) if answer["error"]["type"] != done => Err(self.failure(&cause)),
            _ => Ok(answer),
        }
    }

    /// Makes the index, unless it is there. Its shards and replicas are the operator's to choose.
    pub fn create(&self, mappings: &Value) -> Result<()> {
        let body = json!({ "mappings": mappings, "settings": { "refresh_interval": "60s" } });
        self.change(&Method::PUT, "", &body.to_string(), "resource_already_exists_exception")
            .map(drop)
    }

    /// Writes each document under its id, so that a second try does no harm.
    pub fn put_all(&self, mut documents: Vec<(String, Value)>) -> Result<()> {
        for attempt in 0..WRITING.tries {
            pause(attempt);
            let lines = documents
                .iter()
                .map(|(id, it)| format!("{}\n{it}\n", json!({ "index": { "_id": id } })));
            let answer = self.change(&Method::POST, "_bulk", &lines.collect::<String>(), "")?;
            let items = answer["items"].as_array().filter(|items| items.len() == documents.len());
            let items = items.ok_or_else(|| self.failure("it did not answer for each document"))?;
            let status = |item: &Value| item["index"]["status"].as_u64().unwrap_or(0);
            if let Some(item) =
                items.iter().find(|item| !matches!(status(item), 200 | 201 | 429 | 503))
            {
                return Err(
                    self.failure(&format!("it refused a document: {}", item["index"]["error"]))
                );
            }
            let mut is_refused = items.iter().map(|item| status(item) > 201);
            documents.retain(|_| is_refused.next() == Some(true));
            if documents.is_empty() {
                return Ok(());
            }
        }
        Err(self.failure("it stayed too busy to take the documents"))
    }

    /// Makes all that was written searchable.
    pub fn refresh(&self) -> Result<()> {
        self.change(&Method::POST, "_refresh", "", "").map(drop)
    }

    /// Deletes the documents that `query` matches.
    pub fn delete(&self, query: &Value) -> Result<()> {
        let (body, missing) = (json!({ "query": query }).to_string(), "index_not_found_exception");
        self.change(&Method::POST, "_refresh", "", missing)?;
        self.change(&Method::POST, "_delete_by_query?conflicts=proceed", &body, missing).map(drop)
    }

    /// The `hits` of each of `searches`, in one round trip. An index that is not there has none.
    pub fn search(&self, searches: &[Value]) -> Result<Vec<Value>> {
        let body = searches.iter().map(|search| format!("{{}}\n{search}\n")).join("");
        let mut cause = String::new();
        for attempt in 0..READING.tries {
            pause(attempt);
            let (_, mut answer) =
                self.send(&Method::POST, "_msearch?ignore_unavailable=true", &body, READING)?;
            let Some(answers) =
                answer["responses"].as_array_mut().filter(|all| all.len() == searches.len())
            else {
                return Err(
                    self.failure(&fault(&answer).unwrap_or("it did not answer each search".into()))
                );
            };
            match answers.iter().find_map(fault) {
                Some(fault) => cause = fault,
                None => {
                    return Ok(answers.iter_mut().map(|answer| answer["hits"].take()).collect());
                }
            }
        }
        Err(self.failure(&cause))
    }
}

/// Waits before any try but the first, and longer before each.
fn pause(attempt: u32) {
    if attempt > 0 {
        sleep((FIRST_PAUSE * (1 << attempt)).mul_f32(fastrand::f32() / 2.0 + 0.25));
    }
}

/// Why `answer` is not whole, if it is not.
fn fault(answer: &Value) -> Option<String> {
    let failures = answer["failures"].as_array().and_then(|failures| failures.first());
    if let Some(error) = answer.get("error").or(failures) {
        let error = error["root_cause"].get(0).unwrap_or(error);
        Some(error["reason"].as_str().map_or_else(|| error.to_string(), String::from))
    } else if answer["timed_out"] == true || answer["terminated_early"] == true {
        Some("a search was stopped before its end".into())
    } else {
        let failed = answer["_shards"]["failed"].as_u64().filter(|&count| count > 0)?;
        Some(format!("{failed} of its shards failed"))
    }
}
