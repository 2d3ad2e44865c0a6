//! Base and derived classes, and overriding methods.

use std::sync::Arc;

use concord_indexer::Language;
use concord_indexer::analysis::cpp::last_name;
use concord_model::{Deadline, Flags, Kind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cpp::{Resolver, like_any};
use super::entity::Entity;
use super::table::Decl;
use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;

#[derive(Default)]
pub struct Relations {
    pub bases: Vec<Decl>,
    /// The classes that derive directly.
    pub derived: Vec<Decl>,
    /// The methods that this one overrides, nearest first.
    pub overridden: Vec<Decl>,
    /// The methods that override this one, each where its class declares it.
    pub overrides: Vec<Decl>,
    /// The records that a `defm` makes, or a `def` whose name is pasted.
    pub made: Vec<Decl>,
}

impl Engine {
    pub fn relations(&self, entity: &Entity, deadline: &Deadline) -> Result<Relations> {
        let mut relations =
            Relations { made: self.made_by(entity.first()), ..Relations::default() };
        if matches!(entity.kind, Kind::Record | Kind::Defm) {
            // The last step is the `def`, which is written apart from a pasted name.
            let def = entity
                .definitions()
                .filter(|decl| decl.kind != Kind::Enumerator)
                .last()
                .unwrap_or(entity.first());
            let written = def
                .home
                .matching(|symbol| symbol.place() == def.place() && !symbol.bases.is_empty())
                .next();
            relations.bases =
                written.map(|written| self.bases(&written)).transpose()?.unwrap_or_default();
        } else if entity.kind.is_class() || entity.kind == Kind::Multiclass {
            for class in entity.definitions() {
                relations.bases.extend(self.bases(class)?);
            }
            relations.bases = relations.bases.into_iter().unique().collect();
            // A template may have no definition but its specialisations.
            let primary =
                entity.decls.iter().find(|decl| !decl.flags.contains(Flags::SPECIALIZATION));
            relations.derived = self.derived(primary.unwrap_or(entity.first()), deadline)?;
        }
        relations.overridden = self.overridden(entity)?;
        let inherits = |method: &Decl| {
            relations.overridden.iter().any(|other| other.arity.most == method.arity.most)
        };
        let methods =
            in_class(entity).filter(|method| is_virtual(method) || inherits(method)).collect_vec();
        if let Some(class) = methods.first().and_then(|method| method.owner()) {
            relations.overrides =
                counterparts(&kin(&class, |class| self.derived(class, deadline))?, &methods);
            relations.overrides.sort_by_key(|method| (method.file(), method.place()));
        }
        Ok(relations)
    }

    pub(super) fn overridden(&self, entity: &Entity) -> Result<Vec<Decl>> {
        let methods = in_class(entity).collect_vec();
        let Some(class) = methods.first().and_then(|method| method.owner()) else {
            return Ok(Vec::new());
        };
        let mut above = counterparts(&kin(&class, |class| self.bases(class))?, &methods);
        // A method is virtual if any that it overrides is, whatever it says itself.
        above.truncate(above.iter().rposition(is_virtual).map_or(0, |last| last + 1));
        Ok(above)
    }

    pub fn bases(&self, class: &Decl) -> Result<Vec<Decl>> {
        if class.bases.is_empty() {
            Ok(Vec::new())
        } else if self.snapshot().file(class.file()).language().is_c_family() {
            Resolver::new(self, class.file())?.bases_of(class)
        } else if self.snapshot().file(class.file()).language() == Language::TableGen {
            self.tablegen_bases(class)
        } else {
            let file = self.snapshot().file(class.file());
            let nearest = |base: &str| {
                Ok(self.guess(file, last_name(base), &Default::default())?.into_iter().next())
            };
            class.bases.iter().map(|base| nearest(base)).flatten_ok().collect()
        }
    }

    pub fn derived(&self, class: &Decl, deadline: &Deadline) -> Result<Vec<Decl>> {
        if class.is_local() {
            return Ok(Vec::new());
        }
        let derived =
            self.answers.derived.get_or_insert_with(&(class.file(), class.index), || {
                let (snapshot, tree) =
                    (self.snapshot(), self.snapshot().file(class.file()).tree.file_ids());
                let mut files = Vec::new();
                snapshot.terms().for_each_deriving(&class.name, |blob| {
                    files.extend(
                        snapshot.holders_of_symbols(blob).filter(|file| tree.contains(*file)),
                    );
                })?;
                let is_private = class.flags.contains(Flags::FILE_LOCAL)
                    && super::directory::is_source(snapshot.file(class.file()));
                let mut derived = Vec::new();
                for file in
                    files.into_iter().filter(|&file| !is_private || file == class.file()).sorted()
                {
                    deadline.check()?;
                    let symbols = self.symbols(file)?;
                    let names_it = |symbol: &concord_indexer::analysis::Symbol| {
                        symbol.is_definition() && symbol.base_words().any(|word| word == class.name)
                    };
                    for other in symbols.matching(names_it) {
                        derived.extend(
                            self.bases(&other)?
                                .iter()
                                .any(|base| {
                                    (base.file(), &base.name) == (class.file(), &class.name)
                                        && base.parent == class.parent
                                })
                                .then_some((file, other.index)),
                        );
                    }
                }
                Ok::<_, crate::Error>(Arc::from(derived))
            })?;
        derived.iter().map(|&(file, index)| Ok(self.symbols(file)?.get(index))).collect()
    }
}

fn is_virtual(method: &Decl) -> bool {
    method.flags.contains(Flags::VIRTUAL)
}

fn in_class(entity: &Entity) -> impl Iterator<Item = &Decl> {
    entity.decls.iter().filter(|decl| decl.kind == Kind::Method && decl.qualifier.is_empty())
}

/// The methods of `classes` with the name of `methods`, and the parameters of one of them.
fn counterparts(classes: &[Decl], methods: &[&Decl]) -> Vec<Decl> {
    let own = |class: &Decl| {
        let name = &methods[0].name;
        let name =
            if name.starts_with('~') { format!("~{}", class.name) } else { name.to_string() };
        let namesakes = class
            .home
            .named(&name)
            .filter(|other| other.parent == Some(class.index) && other.kind == Kind::Method);
        like_any(namesakes.collect(), methods)
    };
    classes.iter().flat_map(own).collect()
}

/// The classes that `next` leads to from `class`, in any number of steps, nearest first.
pub(super) fn kin(class: &Decl, next: impl Fn(&Decl) -> Result<Vec<Decl>>) -> Result<Vec<Decl>> {
    let (mut classes, mut seen) =
        (vec![class.clone()], FxHashSet::from_iter([(class.file(), class.index)]));
    let mut at = 0;
    while let Some(class) = classes.get(at) {
        classes.extend(
            next(class)?.into_iter().filter(|other| seen.insert((other.file(), other.index))),
        );
        at += 1;
    }
    Ok(classes.split_off(1))
}
