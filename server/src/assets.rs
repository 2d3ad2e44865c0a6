//! The files of `static/`, compiled in.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::links::Links;

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../static/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = &assets![
    "concord.css",
    "frame.css",
    "results.css",
    "source.css",
    "history.css",
    "symbol.css",
    "record.css",
    "icon.svg",
    "main.js",
    "page.js",
    "back.js",
    "menus.js",
    "search.js",
    "results.js",
    "completion.js",
    "finder.js",
    "lines.js",
    "outline.js",
    "hover.js",
    "history.js",
    "hits.js",
    "marks.js"
];

/// The names of the style sheets or of the JavaScript modules. Every page loads them all.
pub fn ending_with(extension: &str) -> impl Iterator<Item = &'static str> {
    ASSETS.iter().map(|&(name, _)| name).filter(move |name| name.ends_with(extension))
}

/// Pages add this to an asset's address, so that browsers can keep each version for good.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    ASSETS.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
});

/// The file that the address names. Anyone may have it, since the page that turns them away needs it.
pub async fn asset(Path((_, name)): Path<(String, String)>) -> Response {
    let Some((_, content)) = ASSETS.iter().find(|(known, _)| *known == name) else {
        return (StatusCode::NOT_FOUND, "there is no such asset\n").into_response();
    };
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    (
        [
            (header::CONTENT_TYPE, content_type),
            (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        ],
        *content,
    )
        .into_response()
}

/// The address of a file of `static/`.
pub fn address(links: &Links, name: &str) -> String {
    format!("{}/static/{}/{name}", links.base, *VERSION)
}
