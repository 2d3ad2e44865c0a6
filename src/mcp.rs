//! `concord mcp`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use concord_engine::Budget;
use concord_questions::Question;
use concord_questions::agent::{Tool, Tools};
use concord_server::Settings;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::latest::Latest;
use crate::remote::Remote;
use crate::status::Status;

/// Answers an agent on standard input and output, until it closes them.
pub fn run(index: &Path, server: Option<Remote>) -> Result<Status> {
    let sources = Arc::new((Latest::new(index.into()), server));
    let shared = sources.clone();
    let call = move |tool: Tool| {
        let (sources, budget) = (shared.clone(), Budget::after(Settings::default().search_time));
        async move {
            let _cancel = budget.cancel_on_drop();
            let answer = tokio::task::spawn_blocking(move || match &*sources {
                (_, Some(server)) => server.ask(&Question::Agent(tool)),
                (index, None) => Ok(tool.call(&*index.engine()?, &budget)?),
            });
            answer
                .await
                .unwrap_or_else(|fault| Err(fault.into()))
                .map_err(|error| error.to_string())
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match Tools(call).serve(rmcp::transport::stdio()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            service => _ = service?.waiting().await?,
        }
        Ok(Status::Done)
    });
    // It must not wait for a read of standard input. `sources` ends only here, outside async code.
    runtime.shutdown_background();
    served
}
