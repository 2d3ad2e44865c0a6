//! `/api/ask`, which answers another Concord that was given `--server`, and `/mcp`.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use concord_questions::Question;
use concord_questions::agent::{Tool, Tools};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::access::Visitor;
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::host;

/// As much as the address of any other request may have.
const MESSAGE_BYTES: usize = 64 << 10;

/// Answers the question in the address.
pub fn ask(context: &Context) -> Result<Response> {
    let question: Question =
        serde_json::from_str(context.params.required("question")?).map_err(|cause| {
            Error::bad_request(format!(
                "the server is of another release, and cannot read the question: {cause}"
            ))
        })?;
    let answer = question.answer(&context.engine, &context.budget)?;
    Ok(([(header::CONTENT_TYPE, "application/jsonl")], answer).into_response())
}

/// Answers one message of the Model Context Protocol. Nothing is kept between them, so any replica can.
pub async fn mcp(app: Arc<App>, visitor: Visitor, request: Request) -> Result<Response> {
    host::check_origin(request.headers(), app.settings.hosts.as_deref())?;
    let call = move |tool: Tool| {
        let (app, visitor) = (app.clone(), visitor.clone());
        async move {
            let answer = app.work(visitor, move |engine, budget| tool.call(&engine, &budget)).await;
            answer.and_then(|answer| Ok(answer?)).map_err(|error| error.message)
        }
    };
    // The router has checked the host.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MESSAGE_BYTES);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(Tools(call.clone())), sessions, config);
    Ok(service.handle(request).await.map(Body::new))
}
