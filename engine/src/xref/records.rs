//! TableGen's records: their steps, their names in C++ and IR, and their generated enumerators.

use concord_indexer::Language;
use concord_model::{Flags, Kind, Name, Traits};
use concord_store::File;
use itertools::Itertools;

use super::directory::distance;
use super::entity::Entity;
use super::identity::Copies;
use super::table::Decl;
use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;

/// How well a record fits the scope that C++ names it in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Namespace,
    /// It has no namespace, and its file or folder is named after the scope. Backends put features
    /// and diagnostics in such a scope.
    Path,
    /// Every target's namespace repeats it.
    Shared,
    None,
}

fn fit(record: &Decl, file: File, scope: &str) -> Fit {
    let named_like =
        |step: &str| step.get(..scope.len()).is_some_and(|start| start.eq_ignore_ascii_case(scope));
    match record.written_path().pop() {
        namespace if namespace.unwrap_or_default() == scope => Fit::Namespace,
        None if file.path.rsplit('/').take(2).any(named_like) => Fit::Path,
        Some("TargetOpcode") if !scope.is_empty() => Fit::Shared,
        _ => Fit::None,
    }
}

fn bare(qualified: &str) -> &str {
    qualified.rsplit("::").next().unwrap_or(qualified)
}

impl Engine {
    /// The steps, in `reader`'s tree, of the records that have this name or alias.
    fn steps_named(&self, reader: File, name: &str) -> Result<Vec<Decl>> {
        let (namesakes, tree) = (self.namesakes(name)?, reader.tree.file_ids());
        let holders = namesakes
            .iter()
            .filter(|(_, holder)| holder.kind == Kind::Record && tree.contains(holder.file));
        let mut steps = Vec::new();
        for file in holders.map(|(_, holder)| holder.file).sorted().dedup() {
            steps.extend(self.symbols(file)?.named(name).filter(|decl| decl.step.is_some()));
        }
        Ok(steps)
    }

    /// The records that `name` may mean after any of `scopes`, best first, each by its first step.
    pub(super) fn records_named(
        &self,
        reader: File,
        scopes: &[&str],
        name: &str,
    ) -> Result<Vec<(Fit, Decl)>> {
        let file = |decl: &Decl| self.snapshot().file(decl.file());
        let tops = self
            .steps_named(reader, name)?
            .into_iter()
            .filter(|decl| decl.step.as_ref().is_some_and(|step| step.depth == 0));
        let fitted = tops.map(|decl| {
            (
                scopes
                    .iter()
                    .map(|scope| fit(&decl, file(&decl), scope))
                    .min()
                    .unwrap_or(Fit::None),
                decl,
            )
        });
        let is_foreign_test =
            |decl: &Decl| file(decl).traits().difference(reader.traits()).contains(Traits::TEST);
        Ok(fitted
            .sorted_by_key(|(fit, decl)| {
                (*fit == Fit::None, is_foreign_test(decl), *fit, distance(reader, file(decl)))
            })
            .collect())
    }

    /// The record that a generated enumerator stands for.
    pub(super) fn record_behind(&self, decl: &Decl) -> Result<Option<Decl>> {
        let file = self.snapshot().file(decl.file());
        if decl.kind != Kind::Enumerator || !file.traits().contains(Traits::GENERATED) {
            return Ok(None);
        }
        let records =
            self.records_named(file, &[decl.written_path().pop().unwrap_or_default()], &decl.name)?;
        Ok(records.into_iter().find(|(fit, _)| *fit != Fit::None).map(|(_, record)| record))
    }

    /// The record of which `decl` is a step, under any of its names.
    pub(super) fn record(&self, decl: &Decl) -> Result<Entity> {
        let file = |decl: &Decl| self.snapshot().file(decl.file());
        let step = decl.step.as_deref().expect("only a step has a record");
        let mut steps = self.steps_named(
            file(decl),
            step.spellings.first().map_or(&decl.name, |name| bare(name)),
        )?;
        steps.retain(|other| {
            other.step.as_ref().is_some_and(|other| other.origin == step.origin)
                && !other.flags.contains(Flags::ALIAS)
        });
        let copies = Copies::among(steps.iter().map(file));
        steps.retain(|other| copies.of(file(other)) == copies.of(file(decl)));
        steps.sort_by_key(|other| other.step.as_ref().map(|step| step.depth));
        if steps.is_empty() {
            steps.push(decl.clone());
        }

        let names =
            step.spellings.iter().map(|name| bare(name)).chain([decl.name.as_str()]).unique();
        let (tree, mut generated) = (file(decl).tree.file_ids(), Vec::new());
        for name in names {
            let namesakes = self.namesakes(name)?;
            let holders = namesakes.iter().filter(|(_, holder)| {
                holder.kind == Kind::Enumerator && tree.contains(holder.file)
            });
            let files = holders
                .map(|(_, holder)| holder.file)
                .filter(|&file| self.snapshot().file(file).traits().contains(Traits::GENERATED));
            for holder in files.unique() {
                for enumerator in self.symbols(holder)?.named(name) {
                    let is_this = |record: Decl| {
                        (record.file(), record.place()) == (steps[0].file(), steps[0].place())
                    };
                    generated.extend(
                        self.record_behind(&enumerator)?.is_some_and(is_this).then_some(enumerator),
                    );
                }
            }
        }
        let path = steps[0].written_path().into_iter().map(Name::from).collect_vec();
        let mut entity = Entity::in_order(self, &path, [steps, generated].concat());
        entity.aliases = step.spellings.iter().skip(1).cloned().collect();
        Ok(entity)
    }

    /// The records that a `defm`, or a `def` with a pasted name, helps to make.
    pub(super) fn made_by(&self, decl: &Decl) -> Vec<Decl> {
        let is_tablegen = self.snapshot().file(decl.file()).language() == Language::TableGen;
        let is_made = |symbol: &concord_indexer::analysis::Symbol| {
            symbol.place() == decl.place()
                && symbol.flags.contains(Flags::PASTED)
                && !symbol.flags.contains(Flags::ALIAS)
        };
        if is_tablegen && decl.step.is_none() {
            decl.home.matching(is_made).collect()
        } else {
            Vec::new()
        }
    }
}
