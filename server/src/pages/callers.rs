//! One level of the tree of callers, as a piece of a page.

use askama::Template;
use axum::response::Response;
use itertools::Itertools;

use super::jump::place;
use super::render;
use crate::context::Context;
use crate::error::Result;

/// The callers are those of this many references.
const REFERENCES: usize = 1000;

#[derive(Template)]
#[template(path = "callers.html")]
struct Callers {
    callers: Vec<Caller>,
    has_more: bool,
}

struct Caller {
    qualified: String,
    calls: usize,
    first_call: String,
    callers: String,
}

pub fn callers(context: &Context) -> Result<Response> {
    let (engine, links) = (&context.engine, &context.links);
    let entities = engine
        .resolve(context.file()?, place(context.params.required("at")?)?, &context.deadline)?
        .entities;
    let found = engine.references(
        entities.get(..1).unwrap_or_default(),
        "",
        0,
        REFERENCES,
        &context.deadline,
    )?;
    let sites = found
        .references
        .iter()
        .filter(|reference| reference.certain)
        .map(|reference| &reference.site)
        .collect_vec();
    let mut callers = Vec::new();
    for calls in
        sites.chunk_by(|a, b| (&a.path, a.shown.scope_line) == (&b.path, b.shown.scope_line))
    {
        let file = engine.file(&calls[0].tree, &calls[0].path)?;
        if let Some(function) = engine.function_around(file, calls[0].line)? {
            let qualified = engine.qualified_name(&function)?;
            callers.push(Caller {
                qualified,
                calls: calls.len(),
                first_call: links.site(calls[0]),
                callers: links.callers(file, &function),
            });
        }
    }
    render(&Callers { callers, has_more: found.next_offset.is_some() })
}
