//! The files of `static/`, compiled in.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::context::Context;
use crate::error::{Error, Result};

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../static/", $name)))),*] };
}

const ASSETS: [(&str, &str); 16] = assets![
    "concord.css",
    "source.css",
    "symbol.css",
    "record.css",
    "icon.svg",
    "main.js",
    "page.js",
    "search.js",
    "completion.js",
    "finder.js",
    "lines.js",
    "outline.js",
    "hover.js",
    "history.js",
    "hits.js",
    "marks.js"
];

/// The names of the JavaScript modules, which every page preloads.
pub fn scripts() -> impl Iterator<Item = &'static str> {
    ASSETS.into_iter().map(|(name, _)| name).filter(|name| name.ends_with(".js"))
}

/// Pages add this to an asset's address, so that browsers can keep each version for good.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    ASSETS.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
});

/// The file that the address names.
pub fn asset(context: &Context) -> Result<Response> {
    let (_, name) = context.tree_and_path();
    let (_, content) = ASSETS
        .into_iter()
        .find(|(known, _)| *known == name)
        .ok_or_else(|| Error::not_found(format!("there is no asset {name}")))?;
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok((
        [
            (header::CONTENT_TYPE, content_type),
            (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        ],
        content,
    )
        .into_response())
}
