//! How the API says that a request failed.

use axum::Json;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::openapi::{ContentBuilder, RefOr, ResponseBuilder};
use utoipa::{PartialSchema, ToSchema};

use crate::error::Error;

#[derive(Serialize, ToSchema)]
struct Failure {
    /// The cause and its remedy.
    error: String,
}

/// `error` as JSON, with its status.
pub fn error(error: &Error) -> Response {
    (error.status, Json(Failure { error: error.message.clone() })).into_response()
}

/// The answers that every route may give.
pub struct Failures;

impl utoipa::IntoResponses for Failures {
    fn responses() -> std::collections::BTreeMap<String, RefOr<utoipa::openapi::Response>> {
        let content = || ContentBuilder::new().schema(Some(Failure::schema())).build();
        let response = |description| {
            ResponseBuilder::new()
                .description(description)
                .content("application/json", content())
                .into()
        };
        [("4XX", "The request cannot be answered"), ("503", "The server is busy, or out of time")]
            .map(|(status, text)| (status.into(), response(text)))
            .into()
    }
}
