//! The server, asked without a socket.

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, Request};
use concord_search::Engine;
use concord_server::{Settings, Start};
use serde_json::{Value, json};
use tower::ServiceExt;

pub struct Site(Router);

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}

impl Site {
    pub fn new(engine: Engine, settings: Settings) -> Self {
        Self(concord_server::router(Start::Open(Box::new(engine)), settings))
    }

    /// The values in the address's query string are encoded here. Only `&` is written `%26`.
    pub fn get(&self, address: &str) -> Reply {
        self.get_with(address, &[])
    }

    pub fn get_with(&self, address: &str, headers: &[(&str, &str)]) -> Reply {
        self.ask("GET", address, headers)
    }

    /// Calls a tool at `/mcp`.
    pub fn tool(&self, name: &str, arguments: &Value, headers: &[(&str, &str)]) -> Reply {
        let call = json!({ "name": name, "arguments": arguments });
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call });
        let usual = [
            ("host", "localhost"),
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
        ];
        self.send("POST", "/mcp", &[&usual, headers].concat(), message.to_string().into())
    }

    pub fn ask(&self, method: &str, address: &str, headers: &[(&str, &str)]) -> Reply {
        self.send(method, address, headers, Body::empty())
    }

    fn send(&self, method: &str, address: &str, headers: &[(&str, &str)], body: Body) -> Reply {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        let pairs = pairs.map(|(name, value)| (name, value.replace("%26", "&")));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        let peer = ConnectInfo(std::net::SocketAddr::from(([127, 0, 0, 1], 4000)));
        let mut request =
            Request::builder().method(method).uri(format!("{path}?{query}")).extension(peer);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let response = self.0.clone().oneshot(request.body(body).unwrap()).await;
            let (parts, body) = response.unwrap().into_parts();
            let bytes = to_bytes(body, usize::MAX).await.unwrap().into();
            Reply { status: parts.status.as_u16(), headers: parts.headers, bytes }
        })
    }

    #[track_caller]
    pub fn api(&self, route: &str) -> Value {
        let reply = self.get(&format!("/api/v2/{route}"));
        assert_eq!(reply.status, 200, "{}", reply.text());
        reply.json()
    }

    /// What a reader sees of a page's `main` element, on one line.
    #[track_caller]
    pub fn words_of(&self, address: &str) -> String {
        let text = regex::Regex::new("<[^>]*>")
            .unwrap()
            .replace_all(&self.main_of(address), "")
            .into_owned();
        unescaped(&text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The words and the address of each link in `html`. The address is as [`Self::get`] takes it.
    pub fn links_in(html: &str) -> Vec<(String, String)> {
        let link = regex::Regex::new(r#"<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>"#).unwrap();
        let tag = regex::Regex::new("<[^>]*>").unwrap();
        let decoded = |address: &str| {
            let Some((path, query)) = address.split_once('?') else { return address.to_owned() };
            let pairs = form_urlencoded::parse(query.as_bytes());
            let pairs = pairs.map(|(name, value)| format!("{name}={}", value.replace('&', "%26")));
            format!("{path}?{}", pairs.collect::<Vec<_>>().join("&"))
        };
        let parts = |found: regex::Captures| {
            (unescaped(&tag.replace_all(&found[2], "")), decoded(&unescaped(&found[1])))
        };
        link.captures_iter(html).map(parts).collect()
    }

    /// A page's `main` element, without what changes from day to day.
    #[track_caller]
    pub fn main_of(&self, address: &str) -> String {
        let reply = self.get(address);
        let (_, main) = reply.text().split_once("<main").unwrap();
        let main = format!("<main{}", main.split("</main>").next().unwrap());
        let dates = regex::Regex::new(r"\d\d-[A-Z][a-z]{2}-\d{4}").unwrap();
        dates.replace_all(&main, "DATE").replace("<br/>", "<br/>\n")
    }
}

fn unescaped(html: &str) -> String {
    let signs = [("&#60;", "<"), ("&#62;", ">"), ("&#34;", "\""), ("&#39;", "'"), ("&#38;", "&")];
    signs.iter().fold(html.into(), |text, (entity, sign)| text.replace(entity, sign))
}
