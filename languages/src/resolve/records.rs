//! Finds the record that a name in generated code stands for.
//!
//! A record is made by one language and named in several, so all their resolvers look here.

use concord_model::{Categories, Flags, Kind, Result};
use itertools::Itertools;

use super::codebase::{Codebase, Holder, SourceFile};
use super::decl::Decl;
use super::distance::distance;
use crate::vocabulary::Vocabulary;

/// How well a record fits the scope that code names it in, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The scope is the record's own namespace.
    Namespace,
    /// It has no namespace, and its file or folder is named after the scope. Backends put features
    /// and diagnostics in such a scope.
    Path,
    /// Every target's namespace repeats it.
    Shared,
    /// It is an alias with no scope, since the code that includes it chooses one.
    Anywhere,
    /// Only the name agrees.
    None,
}

impl Decl {
    /// The own name of the record of which it is a step. Empty if it is none.
    pub fn record_name(&self) -> &str {
        let Some(step) = &self.step else { return "" };
        step.spellings.first().and_then(|name| name.rsplit("::").next()).unwrap_or(&self.name)
    }
}

/// Whether `record` is an instruction that all targets have.
pub fn is_shared_by_targets(record: &Decl) -> bool {
    record.owner_name() == "TargetOpcode"
}

/// How well `record`, in the file at `path`, fits the last `scope` before its name.
pub fn fit(record: &Decl, path: &str, scope: &str) -> Fit {
    let named_like =
        |step: &str| step.get(..scope.len()).is_some_and(|start| start.eq_ignore_ascii_case(scope));
    match record.owner_name() {
        namespace if namespace == scope => Fit::Namespace,
        "" if path.rsplit('/').take(2).any(named_like) => Fit::Path,
        "" if record.flags.contains(Flags::ALIAS) => Fit::Anywhere,
        _ if is_shared_by_targets(record) && !scope.is_empty() => Fit::Shared,
        _ => Fit::None,
    }
}

/// Whether what `holder` declares may be a record, or an alias of one.
pub fn may_hold_step(codebase: &dyn Codebase, holder: &Holder) -> bool {
    // Members are many, and are symbols of their own.
    !matches!(holder.kind, Kind::Method | Kind::Field)
        && codebase.file(holder.file).profile.has_rules
}

/// The steps, in `reader`'s tree, of the records that have this name or alias.
pub fn steps_named(codebase: &dyn Codebase, reader: SourceFile, name: &str) -> Result<Vec<Decl>> {
    let namesakes = codebase.namesakes(name)?;
    let holders = namesakes
        .iter()
        .map(|(_, holder)| holder)
        .filter(|holder| reader.tree.contains(holder.file) && may_hold_step(codebase, holder));
    let mut steps = Vec::new();
    for file in holders.map(|holder| holder.file).sorted().dedup() {
        steps.extend(codebase.symbols(file)?.named(name).filter(|decl| decl.step.is_some()));
    }
    Ok(steps)
}

/// The records that `name` may mean after any of `scopes`, best first, each by its first step.
pub fn records_named(
    codebase: &dyn Codebase,
    reader: SourceFile,
    scopes: &[&str],
    name: &str,
) -> Result<Vec<(Fit, Decl)>> {
    let mut records = Vec::new();
    for decl in steps_named(codebase, reader, name)? {
        let is_in_code = Vocabulary::of_scope(decl.owner_name()).is_none();
        if is_in_code && decl.step.as_ref().is_some_and(|step| step.depth == 0) {
            let path = codebase.file(decl.file()).path;
            let best = scopes.iter().map(|scope| fit(&decl, path, scope)).min();
            records.push((best.unwrap_or(Fit::None), decl));
        }
    }
    records.sort_by_key(|(fit, decl)| {
        let file = codebase.file(decl.file());
        let is_foreign_test =
            file.categories.difference(reader.categories).contains(Categories::TEST);
        (*fit == Fit::None, is_foreign_test, *fit, distance(reader, file))
    });
    Ok(records)
}
