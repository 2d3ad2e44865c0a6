//! Offers the tools through the protocol's own library, on any transport.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool as Offer,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::answers::Tool;
use super::page::clipped;

/// An error may quote what it was given.
const ERROR_BYTES: usize = 2000;

const INSTRUCTIONS: &str = "Concord searches indexed source trees, and resolves names in them with no \
    build. A place is written tree/path:line. What is marked [guess] or [likely] was not settled by the \
    language's rules. The index has the files as they were when it was made, without later edits.";

/// A server whose function answers each call, or says why it cannot. The function's future is dropped
/// if the call is cancelled.
pub struct Tools<F>(pub F);

/// One for each variant of [`Tool`], from its comments and its arguments.
fn offers() -> Vec<Offer> {
    let unwrap_lines = |schema: &mut schemars::Schema| {
        if let Some(Value::String(text)) = schema.get_mut("description") {
            *text = text.replace('\n', " ");
        }
    };
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let generator = settings.with_transform(RecursiveTransform(unwrap_lines)).into_generator();
    let schema = generator.into_root_schema_for::<Tool>().to_value();
    let offer = |variant: &Value| {
        let (name, arguments) = variant["properties"].as_object()?.iter().next()?;
        let description = variant["description"].as_str()?.to_owned();
        let offer = Offer::new(name.clone(), description, arguments.as_object()?.clone());
        Some(offer.with_annotations(ToolAnnotations::new().read_only(true).open_world(false)))
    };
    schema["oneOf"].as_array().into_iter().flatten().filter_map(offer).collect()
}

impl<F, Answer> ServerHandler for Tools<F>
where
    F: Fn(Tool) -> Answer + Send + Sync + 'static,
    Answer: Future<Output = Result<String, String>> + Send + 'static,
{
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("concord", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(offers()))
    }

    async fn call_tool(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // The protocol counts wrong arguments as the tool's own error, which a model can mend.
        let outcome = match serde_json::from_value(json!({ &*name: arguments.unwrap_or_default() }))
        {
            Ok(tool) => {
                let answer = context.ct.run_until_cancelled(self.0(tool)).await;
                answer.unwrap_or(Err("the call was cancelled".into()))
            }
            Err(cause) if offers().iter().any(|it| it.name == name) => Err(cause.to_string()),
            Err(_) => return Err(ErrorData::invalid_params("there is no such tool", None)),
        };
        let result = match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(cause) => {
                CallToolResult::error(vec![ContentBlock::text(clipped(&cause, ERROR_BYTES))])
            }
        };
        Ok(result.into())
    }
}
