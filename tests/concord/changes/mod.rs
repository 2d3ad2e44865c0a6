//! What changed between two trees, in every front.

mod files;
mod missing;
mod symbols;

use itertools::Itertools;
use serde_json::Value;

/// Some keys of each entry of a list, with those that are null or empty left out.
fn rows(list: &Value, keys: &str) -> Vec<String> {
    let row = |entry: &Value| {
        let values = keys.split(' ').filter_map(|key| entry.pointer(&format!("/{key}")));
        let texts = values.filter(|value| !value.is_null()).map(|value| match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        texts.filter(|text| !text.is_empty()).join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

/// The address of the link on `page` whose text is `label`.
#[track_caller]
fn link(page: &str, label: &str) -> String {
    let (before, _) = page.split_once(&format!(">{label}</a>")).expect(label);
    let address = before.rsplit("href=\"").next().unwrap().split('"').next().unwrap();
    decoded(&address.replace("&#38;", "&").replace("&amp;", "&"))
}

/// An address as a test's site takes it.
fn decoded(address: &str) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let mut pairs = form_urlencoded::parse(query.as_bytes()).map(|(k, v)| format!("{k}={v}"));
    format!("{path}?{}", pairs.join("&"))
}
