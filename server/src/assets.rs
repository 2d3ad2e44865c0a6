//! The files of `static/`, compiled in.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::context::Context;
use crate::error::{Error, Result};

const ASSETS: [(&str, &str, &str); 2] = [
    ("concord.css", "text/css; charset=utf-8", include_str!("../../static/concord.css")),
    ("icon.svg", "image/svg+xml", include_str!("../../static/icon.svg")),
];

/// Pages add this to an asset's address, so that browsers can keep each version for good.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    ASSETS.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
});

pub fn asset(context: &Context) -> Result<Response> {
    let (name, _) = context.place();
    let (_, content_type, content) = ASSETS
        .into_iter()
        .find(|(known, ..)| *known == name)
        .ok_or_else(|| Error::not_found(format!("there is no asset {name}")))?;
    Ok((
        [
            (header::CONTENT_TYPE, content_type),
            (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        ],
        content,
    )
        .into_response())
}
