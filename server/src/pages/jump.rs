//! Where a click on a name leads.

use axum::response::{IntoResponse, Redirect, Response};
use concord_indexer::Language;
use itertools::Itertools;

use super::choice::{self, Choice};
use crate::context::Context;
use crate::error::{Error, Result};

/// `at` is a line and a column, as in `12.5`.
pub fn place(at: &str) -> Result<(u32, u32)> {
    let place = at
        .split_once('.')
        .and_then(|(line, column)| Some((line.parse().ok()?, column.parse().ok()?)));
    place.ok_or_else(|| Error::bad_request(format!("at={at} is not valid; give LINE.COLUMN")))
}

pub fn jump(context: &Context, at: &str) -> Result<Response> {
    let (engine, file, place) = (&context.engine, context.file()?, place(at)?);
    let resolution = engine.resolve(file, place, &context.deadline)?;
    // Where no language rules apply, a name that is defined once needs no asking.
    let is_plain = !file.language().is_c_family()
        && file.language() != Language::TableGen
        && resolution.entities.len() == 1;
    let Some(entity) = resolution.entities.first().filter(|_| resolution.is_certain || is_plain)
    else {
        let name = engine.word_at(file, place)?;
        return choice::page(
            context,
            Choice { name: &name, entities: &resolution.entities, is_guess: true },
        );
    };
    let address = match resolution
        .targets
        .iter()
        .map(|decl| (decl.file(), decl.line))
        .dedup()
        .exactly_one()
    {
        Ok((target, line)) if !resolution.is_definition => {
            let target = engine.snapshot().file(target);
            format!("{}#{line}", context.links.xref(&target.tree.name, target.path))
        }
        _ => context.links.symbol(&file.tree.name, entity),
    };
    Ok(Redirect::to(&address).into_response())
}
