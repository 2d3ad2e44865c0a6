//! Puts questions to a running `concord serve`.

use std::io::{BufReader, Read};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use concord_questions::Question;
use reqwest::blocking::Client;
use reqwest::{StatusCode, Url, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;

const CONNECTING: Duration = Duration::from_secs(10);
/// A server has a limit of its own, which is far shorter.
const ANSWERING: Duration = Duration::from_secs(600);
const ERROR_BYTES: u64 = 64 << 10;

/// The way to one server.
pub struct Remote {
    client: Client,
    url: Url,
    /// Its address, without any password.
    name: String,
    token: Option<String>,
}

impl Remote {
    /// Checks `address`, and does not connect yet.
    pub fn new(address: &str) -> Result<Self> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url =
            url.ok_or_else(|| anyhow!("give --server as http://HOST:PORT or https://HOST"))?;
        let base = url.path().trim_end_matches('/').to_owned();
        url.set_path(&format!("{base}/api/ask"));
        concord_store::prepare_tls();
        // A redirect is to a page for signing in, and no place for the token.
        let client = Client::builder().redirect(redirect::Policy::none());
        Ok(Self {
            client: client.connect_timeout(CONNECTING).timeout(ANSWERING).build()?,
            name: format!("{}{base}", url.origin().ascii_serialization()),
            token: std::env::var("CONCORD_TOKEN").ok().filter(|token| !token.is_empty()),
            url,
        })
    }

    /// The answer to `question`, which is one value.
    pub fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<T> {
        self.ask_for_all(question)?.next().unwrap_or_else(|| Err(self.cut_short()))
    }

    /// The values that answer `question`, as they come.
    pub fn ask_for_all<T: DeserializeOwned>(
        &self,
        question: &Question,
    ) -> Result<impl Iterator<Item = Result<T>>> {
        let (name, mut url) = (&self.name, self.url.clone());
        url.query_pairs_mut().append_pair("question", &serde_json::to_string(question)?);
        let mut request = self.client.get(url);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token.trim());
        }
        let response = request.send().map_err(|error| {
            anyhow!(
                "cannot reach {name}: {}",
                anyhow::Error::from(error.without_url()).root_cause()
            )
        })?;
        let status = response.status();
        if status != StatusCode::OK {
            let reply =
                serde_json::from_reader::<_, Value>(response.take(ERROR_BYTES)).unwrap_or_default();
            match reply["error"].as_str() {
                _ if status == StatusCode::UNAUTHORIZED => {
                    bail!("{name} wants a valid token; set CONCORD_TOKEN")
                }
                Some(cause) if !cause.contains("/api/ask") => bail!("{cause}"),
                Some(_) => {
                    bail!("{name} does not take --server; check the address, or upgrade the server")
                }
                None => {
                    bail!("{name} answered {status}, and not as Concord does; check the address")
                }
            }
        }
        let values = serde_json::Deserializer::from_reader(BufReader::new(response)).into_iter();
        Ok(values.map(move |value| {
            value.map_err(|cause| anyhow!("cannot read the answer of {name}: {cause}"))
        }))
    }

    /// The failure of an answer that ends too soon.
    pub fn cut_short(&self) -> anyhow::Error {
        anyhow!("the answer of {} was cut short", self.name)
    }
}
