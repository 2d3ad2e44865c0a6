//! The C++ symbols that rules make of records. They stand in the records' files, in place of code
//! that a tree with no build lacks.

use concord_model::{Categories, Flags, Kind, Name, Result};
use itertools::Itertools;

use super::codebase::{Codebase, Holder, SourceFile};
use super::decl::Decl;
use super::distance::distance;

impl Decl {
    /// Whether a rule declared it for C++.
    pub fn is_made_by_rule(&self) -> bool {
        self.flags.contains(Flags::GENERATED) && !matches!(self.kind, Kind::Record | Kind::Label)
    }

    /// Whether it is a member of the scope `path`. A rule need not know the outer part of that.
    pub fn is_made_in(&self, path: &[Name]) -> bool {
        let written = self.written_path();
        let Some(outer) = path.len().checked_sub(written.len()) else { return false };
        let is_whole = self.qualifier.is_empty() || self.qualifier.starts_with("::");
        path[outer..] == written[..] && (outer == 0 || !is_whole)
    }
}

/// Whether `holder` may have a symbol that a rule made for the language of `reader`.
pub fn may_hold_made(codebase: &dyn Codebase, reader: SourceFile, holder: &Holder) -> bool {
    let file = codebase.file(holder.file);
    let is_foreign_test = file.categories.difference(reader.categories).contains(Categories::TEST);
    file.profile.has_rules && holder.kind != Kind::Record && !is_foreign_test
}

/// What rules declare as `name` in the scope `path`, in the one file that is nearest to `reader`.
pub fn made_in(
    codebase: &dyn Codebase,
    reader: SourceFile,
    path: &[Name],
    name: &str,
) -> Result<Vec<Decl>> {
    let owner = path.last().map_or("", Name::as_str);
    let holders = codebase.holders(reader.tree, owner, name)?;
    let holders = holders.iter().filter(|holder| may_hold_made(codebase, reader, holder));
    let files = holders.map(|holder| holder.file).dedup();
    for file in files.sorted_by_cached_key(|&file| distance(reader, codebase.file(file))) {
        let symbols = codebase.symbols(file)?;
        let is_it = |decl: &Decl| decl.is_made_by_rule() && decl.is_made_in(path);
        let made = symbols.named_in(owner, name).filter(is_it).collect_vec();
        if !made.is_empty() {
            return Ok(made);
        }
    }
    Ok(Vec::new())
}
