//! What exists only so that OpenGrok's links and clients keep working.

mod files;
mod projects;
mod search;
pub mod web;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, Result};

/// Clients turn features on by this number.
pub const VERSION: &str = "1.14.0";

/// All of `/api/v1`.
pub fn rest(context: &Context) -> Result<Response> {
    let route = context.route.trim_start_matches("/api/v1").trim_matches('/');
    let text = |text: String| {
        Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], text).into_response())
    };
    let json = match route.split('/').collect::<Vec<_>>()[..] {
        ["search"] => return search::search(context),
        ["suggest"] => search::suggest(context)?,
        ["suggest", "config"] => search::suggest_config(),
        ["file", "content"] => return files::content(context),
        ["file", "defs"] => files::definitions(context)?,
        ["file", "genre"] => return text(files::genre(context)?.into()),
        ["history"] => files::history(context)?,
        ["annotation"] => return files::annotation(context),
        ["list"] => files::list(context)?,
        ["projects"] | ["projects", "indexed"] => projects::names(context)?,
        ["groups"] => projects::groups(context)?,
        ["projects", name, "files"] => projects::files(context, name)?,
        ["projects", name, "repositories"] => projects::repositories(context, name)?,
        ["system", "ping"] => return Ok(StatusCode::OK.into_response()),
        ["system", "version"] => {
            return text(format!("{VERSION} (concord-{})", env!("CARGO_PKG_VERSION")));
        }
        ["system", "indextime"] => projects::index_time(context)?,
        _ => {
            return Err(Error::not_found(format!(
                "Concord does not offer /api/v1/{route}; {INSTEAD}"
            )));
        }
    };
    Ok(Json(json).into_response())
}

/// What to tell a client whose call Concord does not offer.
pub const INSTEAD: &str = "list trees in concord.toml and run `concord sync` to change the index, and see /api for all that can be read";

/// `error` in the shape of OpenGrok's.
pub fn error(error: &Error) -> Response {
    (error.status, Json(json!({ "message": error.message }))).into_response()
}
