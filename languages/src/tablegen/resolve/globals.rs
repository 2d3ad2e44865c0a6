//! Looks names up among the stored symbols of all that a file's root includes.

use std::sync::Arc;

use concord_model::{Flags, Kind, Result};
use itertools::Itertools;

use crate::resolve::{Closure, Codebase, Decl, SourceFile, distance, nearest, reachable};

/// What a parent of a `defm` or of a multiclass may be, likeliest first.
pub const MULTICLASS_PARENTS: &[Kind] = &[Kind::Multiclass, Kind::Class];

/// All that the nearest root above `file` includes.
pub fn root_closure(codebase: &dyn Codebase, file: SourceFile) -> Result<Arc<Closure>> {
    let includers = codebase.includers(file.id)?;
    let (mut root, mut passed) = (file.id, vec![file.id]);
    while let Some(above) = includers.get(&root).and_then(|all| nearest(codebase, file.id, all))
        && !passed.contains(&above)
    {
        root = above;
        passed.push(above);
    }
    codebase.closure(root)
}

/// What `name` means at the top of `file`'s root, if it is one of `kinds`. An earlier kind wins,
/// and then a nearer file.
pub fn global(
    codebase: &dyn Codebase,
    file: SourceFile,
    name: &str,
    kinds: &[Kind],
) -> Result<Option<Decl>> {
    let (visible, namesakes) = (root_closure(codebase, file)?, codebase.namesakes(name)?);
    for &kind in kinds {
        let holders = namesakes
            .iter()
            .map(|(_, holder)| holder)
            .filter(|holder| holder.kind == kind && visible.files.contains(&holder.file))
            .sorted_by_key(|holder| distance(file, codebase.file(holder.file)));
        for holder in holders {
            let symbols = codebase.symbols(holder.file)?;
            let globals = symbols.named(name).filter(|decl| {
                decl.kind == kind && decl.parent.is_none() && !decl.flags.contains(Flags::ALIAS)
            });
            // A class may be declared before it is defined, and its definition is the longer.
            if let Some(decl) = globals.max_by_key(|decl| decl.last_line - decl.first_line) {
                return Ok(Some(decl));
            }
        }
    }
    Ok(None)
}

/// The parents of a class, a multiclass, a `def` or a `defm`. Those out of sight are left out.
pub fn bases(codebase: &dyn Codebase, decl: &Decl) -> Result<Vec<Decl>> {
    let kinds = match decl.kind {
        Kind::Defm | Kind::Multiclass => MULTICLASS_PARENTS,
        _ => &[Kind::Class],
    };
    let file = codebase.file(decl.file());
    decl.bases.iter().map(|base| global(codebase, file, base, kinds)).flatten_ok().collect()
}

/// The field `name` of `record`, or of the nearest class above it that has one.
pub fn field(codebase: &dyn Codebase, record: &Decl, name: &str) -> Result<Option<Decl>> {
    let ancestors = reachable(record, |decl| bases(codebase, decl))?;
    Ok(std::iter::once(record).chain(&ancestors).find_map(|class| {
        let is_own = |decl: &Decl| decl.kind == Kind::Field && decl.parent == Some(class.index);
        class.home.named(name).find(is_own)
    }))
}
