//! `/xref`: a file's source, a folder's listing, or where a click on a name leads.

use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::Jump;
use concord_engine::git::Revision;

use super::choice::{self, Choice, Reason};
use super::{blame, folder, source};
use crate::context::Context;
use crate::error::Result;
use crate::opengrok::web;

/// Tells from the address which of them is meant.
pub fn xref(context: &Context) -> Result<Response> {
    let (name, path) = context.tree_and_path();
    let tree = context.engine.tree(name)?;
    let folder =
        if path.is_empty() { String::new() } else { format!("{}/", path.trim_end_matches('/')) };
    if context.params.get("at").is_some() {
        return jump(context);
    } else if let Some(offset) = context.params.number("mo")? {
        return web::match_offset(context, offset);
    } else if context.params.get("after").is_some() {
        return blame::step_back(context);
    }
    let is_file = tree.find(path).is_some();
    if let Some(revision) = context.revision()? {
        let repository = context.repository()?;
        let entries = if is_file { None } else { repository.list(&revision, &folder)? };
        match entries {
            // The listing's links are permalinks, and a tag may move.
            Some(_) if context.params.parsed::<Revision>("r", "").is_err() => {
                let commit = repository.heading(&revision, &folder)?.id;
                let address = context.links.revision("xref", name, &folder, &commit);
                Ok(Redirect::to(&address).into_response())
            }
            Some(entries) => folder::old_listing(context, &folder, &entries),
            None => source::source(context),
        }
    } else if is_file || (!path.is_empty() && tree.files_starting_with(&folder).is_empty()) {
        source::source(context)
    } else if context.route.ends_with('/') {
        folder::listing(context, tree, &folder)
    } else {
        Ok(Redirect::to(&context.links.xref(name, &folder)).into_response())
    }
}

fn jump(context: &Context) -> Result<Response> {
    let address = match context.engine.jump(context.file()?, context.place()?, &context.budget)? {
        Jump::Definition(location) => context.links.line(&location),
        Jump::Symbol(entity) => context.links.symbol(&entity),
        Jump::Overloads(entities) => {
            let choice =
                Choice { name: &entities[0].name, entities: &entities, reason: Reason::Overloads };
            return choice::page(context, choice);
        }
        Jump::Guesses { name, entities } => {
            return choice::page(
                context,
                Choice { name: &name, entities: &entities, reason: Reason::Guess },
            );
        }
    };
    Ok(Redirect::to(&address).into_response())
}
