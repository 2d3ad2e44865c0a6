//! Finds where a field of a class or a record is declared.

use concord_model::{Budget, FileId, Flags, Kind, Name, Result};
use rustc_hash::FxHashMap;

use super::globals::Globals;
use crate::resolve::{Decl, Error, steps_named};

/// A field, and how many classes above its heir it is declared.
#[derive(Clone)]
struct Inherited {
    field: Decl,
    distance: usize,
}

/// What is known of the fields of one name.
#[derive(Default)]
struct Namesakes {
    /// For each file, the field that each of its symbols declares itself.
    own: FxHashMap<FileId, FxHashMap<u32, Decl>>,
    inherited: FxHashMap<Decl, Option<Inherited>>,
}

/// Chains of classes are too long to be walked by recursion.
enum Visit {
    Enter(Decl),
    /// Its parents are now known.
    Leave(Decl, Vec<Decl>),
}

/// Keeps what it learns of each class, so that a chain is walked once for all its heirs.
#[derive(Default)]
pub struct Fields {
    by_name: FxHashMap<Name, Namesakes>,
}

impl Fields {
    /// The field `name` of `record`, or of the nearest class above it that has one.
    pub fn get(
        &mut self,
        globals: &mut Globals,
        record: &Decl,
        name: &str,
        budget: &Budget,
    ) -> Result<Option<Decl>, Error> {
        let known = self.by_name.entry(name.into()).or_default();
        let mut pending = vec![Visit::Enter(record.clone())];
        while let Some(visit) = pending.pop() {
            budget.check()?;
            match visit {
                Visit::Enter(class) if known.inherited.contains_key(&class) => {}
                Visit::Enter(class) => {
                    let own = known.own(&class, name).map(|field| Inherited { field, distance: 0 });
                    if own.is_none() {
                        let parents = if class.flags.contains(Flags::PASTED) {
                            statements(globals, &class)?
                        } else {
                            globals.bases(&class)?
                        };
                        pending.push(Visit::Leave(class.clone(), parents.clone()));
                        pending.extend(parents.into_iter().map(Visit::Enter));
                    }
                    known.inherited.insert(class, own);
                }
                Visit::Leave(class, parents) => {
                    let theirs =
                        parents.iter().filter_map(|parent| known.inherited[parent].clone());
                    let nearest = theirs.min_by_key(|found| found.distance);
                    let own =
                        nearest.map(|found| Inherited { distance: found.distance + 1, ..found });
                    known.inherited.insert(class, own);
                }
            }
        }
        Ok(known.inherited[record].clone().map(|found| found.field))
    }
}

impl Namesakes {
    fn own(&mut self, class: &Decl, name: &str) -> Option<Decl> {
        let in_file = self.own.entry(class.file()).or_insert_with(|| {
            let mut by_parent = FxHashMap::default();
            for field in class.home.named(name).filter(|decl| decl.kind == Kind::Field) {
                if let Some(parent) = field.parent {
                    by_parent.entry(parent).or_insert(field);
                }
            }
            by_parent
        });
        in_file.get(&class.index).cloned()
    }
}

/// The statements, as they are written, that make the record of which `pasted` is a step.
fn statements(globals: &mut Globals, pasted: &Decl) -> Result<Vec<Decl>> {
    let origin = |decl: &Decl| decl.step.as_ref().map(|step| step.origin);
    let file = globals.codebase.file(pasted.file());
    let mut statements = Vec::new();
    for step in steps_named(globals.codebase, file, &pasted.name)? {
        if origin(&step) == origin(pasted) {
            statements.extend_from_slice(globals.written_at(step.file(), step.place())?);
        }
    }
    Ok(statements)
}
