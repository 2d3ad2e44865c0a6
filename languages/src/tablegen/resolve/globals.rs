//! Looks names up among the stored symbols of all that a file's root includes.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use concord_model::{FileId, Flags, Kind, Name, Place, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::resolve::{Closure, Codebase, Decl, Symbols, distance, nearest};

/// What a parent of a `defm` or of a multiclass may be, likeliest first.
pub const MULTICLASS_PARENTS: &[Kind] = &[Kind::Multiclass, Kind::Class];

#[derive(PartialEq, Eq, Hash)]
struct Question {
    file: FileId,
    name: Name,
    kinds: &'static [Kind],
}

/// Keeps its answers, so that a file's many uses of one name cost one lookup.
pub struct Globals<'a> {
    pub codebase: &'a dyn Codebase,
    roots: FxHashMap<FileId, Arc<Closure>>,
    answers: FxHashMap<Question, Option<Decl>>,
    /// For each file, the symbols that are written in it, in the order of their places.
    written: FxHashMap<FileId, Vec<Decl>>,
}

impl<'a> Globals<'a> {
    /// One that knows nothing yet.
    pub fn new(codebase: &'a dyn Codebase) -> Self {
        let (roots, answers, written) = Default::default();
        Self { codebase, roots, answers, written }
    }

    /// All that the nearest root above `file` includes.
    pub fn visible(&mut self, file: FileId) -> Result<Arc<Closure>> {
        if let Some(known) = self.roots.get(&file) {
            return Ok(known.clone());
        }
        let includers = self.codebase.includers(file)?;
        let (mut root, mut passed) = (file, FxHashSet::from_iter([file]));
        while let Some(above) =
            includers.get(&root).and_then(|all| nearest(self.codebase, file, all))
            && passed.insert(above)
        {
            root = above;
        }
        let closure = self.codebase.closure(root)?;
        Ok(self.roots.entry(file).or_insert(closure).clone())
    }

    /// What `name` means at the top of `file`'s root, if it is one of `kinds`. An earlier kind
    /// wins, and then a nearer file.
    pub fn get(
        &mut self,
        file: FileId,
        name: &str,
        kinds: &'static [Kind],
    ) -> Result<Option<Decl>> {
        let question = Question { file, name: name.into(), kinds };
        if let Some(known) = self.answers.get(&question) {
            return Ok(known.clone());
        }
        let answer = self.look_up(&question)?;
        Ok(self.answers.entry(question).or_insert(answer).clone())
    }

    fn look_up(&mut self, Question { file, name, kinds }: &Question) -> Result<Option<Decl>> {
        let codebase = self.codebase;
        // Nothing can beat this, so the index need not be asked.
        if let Some(decl) = global_in(&codebase.symbols(*file)?, name, kinds[0]) {
            return Ok(Some(decl));
        }
        let (visible, namesakes) = (self.visible(*file)?, codebase.namesakes(name)?);
        for &kind in *kinds {
            let holders = namesakes
                .iter()
                .map(|(_, holder)| holder)
                .filter(|holder| holder.kind == kind && visible.files.contains(&holder.file))
                .map(|holder| holder.file)
                .unique()
                .sorted_by_key(|&holder| distance(codebase.file(*file), codebase.file(holder)));
            for holder in holders {
                if let Some(decl) = global_in(&codebase.symbols(holder)?, name, kind) {
                    return Ok(Some(decl));
                }
            }
        }
        Ok(None)
    }

    /// The parents of a class, a multiclass, a `def` or a `defm`. Those out of sight are left out.
    pub fn bases(&mut self, decl: &Decl) -> Result<Vec<Decl>> {
        let kinds = match decl.kind {
            Kind::Defm | Kind::Multiclass => MULTICLASS_PARENTS,
            _ => &[Kind::Class],
        };
        decl.bases.iter().map(|base| self.get(decl.file(), base, kinds)).flatten_ok().collect()
    }

    /// The symbols that are written at `place`, and not the records that they make.
    pub fn written_at(&mut self, file: FileId, place: Place) -> Result<&[Decl]> {
        let written = match self.written.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let symbols = self.codebase.symbols(file)?;
                let written = symbols.matching(|symbol| !symbol.flags.contains(Flags::PASTED));
                new.insert(written.sorted_by_key(|decl| decl.place()).collect())
            }
        };
        let rest = &written[written.partition_point(|decl| decl.place() < place)..];
        Ok(&rest[..rest.partition_point(|decl| decl.place() == place)])
    }
}

fn global_in(symbols: &Symbols, name: &str, kind: Kind) -> Option<Decl> {
    let globals = symbols.named(name).filter(|decl| {
        let is_own = !decl.flags.intersects(Flags::ALIAS | Flags::GENERATED);
        decl.kind == kind && decl.parent.is_none() && decl.is_definition() && is_own
    });
    // Where a root was not run to its end, an announced class is told only by being the shorter.
    globals.max_by_key(|decl| decl.last_line - decl.first_line)
}
