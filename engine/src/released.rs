//! The insides that `concord-search` needs, since it released them. No front may use these.

use concord_languages::resolve::{Codebase, Decl};
use concord_model::FileId;

use crate::engine::Engine;
use crate::error::Result;
pub use crate::index::Index;
pub use crate::search::facets;
pub use crate::suggest::spellings_near;
use crate::xref::entity::Entity;
pub use crate::xref::identity::{entity_of, qualified_name};
pub use crate::xref::lookup::with_id;
pub use crate::xref::relations::{bases, derived, related_decls};
use crate::xref::resolution::Resolution;
pub use crate::xref::resolution::word;
pub use crate::xref::sites::{sites, sites_in, sites_of_each};
pub use crate::xref::unreferenced::unreferenced;

/// What `engine` answers from.
pub fn index(engine: &Engine) -> &Index {
    &engine.index
}

/// The declarations of `entity`, definitions first.
pub fn decls(entity: &Entity) -> &[Decl] {
    &entity.decls
}

/// The declarations that a click with this `resolution` can mean.
pub fn targets(resolution: &Resolution) -> &[Decl] {
    &resolution.targets
}

/// The innermost function that spans `line`.
pub fn function_around(index: &Index, file: FileId, line: u32) -> Result<Option<Decl>> {
    let symbols = index.symbols(file)?;
    let Some(function) = symbols.table.functions().around(line) else { return Ok(None) };
    Ok(symbols.matching(|symbol| std::ptr::eq(symbol, function)).next())
}
