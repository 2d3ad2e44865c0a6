//! `/api/v2`. Its OpenAPI document is generated from the handlers here.

mod files;
mod search;
mod symbols;

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{Paging, limits};
use serde::Serialize;
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::openapi::{
    ArrayBuilder, ContentBuilder, ObjectBuilder, RefOr, Required, ResponseBuilder, Schema, Type,
};
use utoipa::{OpenApi, PartialSchema, ToSchema};

use crate::context::Context;
use crate::error::{Error, Result};
pub use files::{files, outline, trees};
pub use search::{complete, hits, search};
pub use symbols::{references, resolve, symbol};

#[derive(OpenApi)]
#[openapi(
    info(title = "Concord", description = "Cross-reference code search"),
    paths(
        search::search,
        search::hits,
        search::complete,
        symbols::resolve,
        symbols::symbol,
        symbols::references,
        files::outline,
        files::files,
        files::trees
    )
)]
struct Document;

pub fn document(context: &Context) -> utoipa::openapi::OpenApi {
    let mut document = Document::openapi();
    document.servers = Some(vec![utoipa::openapi::Server::new(format!("{}/", context.links.base))]);
    document
}

pub fn openapi(context: &Context) -> Result<Response> {
    Ok(Json(document(context)).into_response())
}

#[derive(Serialize, ToSchema)]
struct Failure {
    /// The cause and its remedy.
    error: String,
}

pub fn error(error: &Error) -> Response {
    (error.status, Json(Failure { error: error.message.clone() })).into_response()
}

/// The answers that every route may give.
struct Failures;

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

/// The parameters of every route that pages.
struct Paged;

impl utoipa::IntoParams for Paged {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let number =
            |least: usize| ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(least));
        let schemas: [(_, Schema); 3] = [
            ("tree", ArrayBuilder::new().items(String::schema()).build().into()),
            ("offset", number(0).build().into()),
            ("limit", number(1).maximum(Some(limits::PAGE_ROWS)).build().into()),
        ];
        schemas
            .map(|(name, schema)| {
                Parameter::builder()
                    .name(name)
                    .parameter_in(ParameterIn::Query)
                    .required(Required::False)
                    .schema(Some(schema))
                    .build()
            })
            .into()
    }
}

fn paging(context: &Context, usual_limit: usize) -> Result<Paging> {
    let limit = context.params.number("limit")?.unwrap_or(usual_limit);
    if !(1..=limits::PAGE_ROWS).contains(&limit) {
        let most = limits::PAGE_ROWS;
        return Err(Error::bad_request(format!(
            "limit={limit} is not valid; give 1 to {most}, and page with offset"
        )));
    }
    Ok(Paging { offset: context.params.number("offset")?.unwrap_or(0), limit, exact_count: false })
}
