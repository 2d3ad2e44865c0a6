//! Reads a request's parameters into a struct, which also describes them in the OpenAPI document.

use concord_engine::{Entity, File, Paging, SymbolQuery, limits};
use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;

use crate::context::Context;
use crate::error::Result;
use crate::params::{invalid, missing};

/// The parameters that `T` names. Where one is given twice, the first counts.
pub fn read<T: DeserializeOwned>(context: &Context) -> Result<T> {
    let pairs = context.params.pairs().unique_by(|&(name, _)| name);
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    let deserializer =
        serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(deserializer).map_err(|error| {
        let name = error.path().to_string();
        match context.params.get(&name) {
            Some(value) => invalid(&name, value, expected(&name)),
            // Serde says "missing field `name`".
            None => missing(error.to_string().split('`').nth(1).unwrap_or_default()),
        }
    })
}

/// What a valid value is. A name means the same on every route.
fn expected(name: &str) -> &'static str {
    match name {
        "line" | "column" => "a number from 1",
        _ => "a whole number",
    }
}

/// The parameters that name a file.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct InFile {
    tree: String,
    path: String,
    /// The start of the content's digest, as in the ETag of /raw. Another content gives status 409
    #[expect(dead_code, reason = "the context reads it, as it does for pages")]
    v: Option<String>,
}

impl InFile {
    /// The file that a request names.
    pub fn of(context: &Context) -> Result<File<'_>> {
        let Self { tree, path, .. } = read(context)?;
        let file = context.engine.file(&tree, &path)?;
        context.check_version(file)?;
        Ok(file)
    }
}

/// The parameter that names a symbol.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfSymbol {
    /// The id of a symbol or of an overload, from resolve or symbol
    symbol: String,
}

impl OfSymbol {
    /// The symbol in each tree that the request names.
    pub fn of(context: &Context) -> Result<Vec<Entity>> {
        let Self { symbol } = read(context)?;
        Ok(context.engine.symbols(&context.trees()?, SymbolQuery::Id(&symbol), &context.budget)?)
    }
}

/// The parameters that narrow a listing to some files.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "the context reads them, as it does for pages")]
pub struct InFiles {
    /// A prefix of the paths
    path: Option<String>,
    /// False leaves tests out
    tests: Option<bool>,
}

/// The parameters of every route that pages.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paged {
    offset: Option<usize>,
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
}

impl Paged {
    /// The page that a request asks for.
    pub fn of(context: &Context, usual_limit: usize) -> Result<Paging> {
        let Self { offset, limit } = read(context)?;
        let (limit, most) = (limit.unwrap_or(usual_limit), limits::PAGE_ROWS);
        if !(1..=most).contains(&limit) {
            return Err(invalid(
                "limit",
                &limit.to_string(),
                &format!("1 to {most}, and page with offset"),
            ));
        }
        Ok(Paging { offset: offset.unwrap_or(0), limit, exact_count: false })
    }
}
