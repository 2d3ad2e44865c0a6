//! The same symbol in another tree, wherever it has moved to.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;
use std::rc::Rc;

use concord_languages::resolve::{Codebase, Decl, Lines};
use concord_model::{Budget, Categories, FileId, Flags, Kind, shared_tail};
use concord_store::Tree;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::Entity;
use super::identity::never_leaves_file;
use super::lookup::{in_its_file, named, with_id};
use super::overloads::overloads;
use crate::error::Result;
use crate::index::Index;
use crate::similarity::{ALIKE, Fingerprint, path_likeness};

/// The text of this many namesakes is compared, where the name does not settle which is meant.
const MOST_COMPARED: usize = 20;

/// What another tree has for a symbol.
#[derive(Clone)]
pub struct Counterpart {
    pub entity: Entity,
    /// It is in a file of another name, and was chosen for its text.
    pub is_guess: bool,
}

impl Counterpart {
    /// One that is no guess.
    pub fn certain(entity: Entity) -> Self {
        Self { entity, is_guess: false }
    }
}

/// The symbol `id` in the first of `trees` that has it in the file that the id names, or else in the
/// first that has it at all.
pub fn origin<'a>(
    index: &Index,
    trees: impl IntoIterator<Item = &'a Tree>,
    id: &str,
    budget: &Budget,
) -> Result<Option<Entity>> {
    let mut moved = None;
    for tree in trees {
        match with_id(index, tree, id, budget)? {
            Some(entity) if entity.id == id => return Ok(Some(entity)),
            found => moved = moved.or(found),
        }
    }
    Ok(moved)
}

/// Finds counterparts. A name's symbols are looked up once, however many of them have moved.
pub struct Counterparts<'a> {
    index: &'a Index,
    budget: &'a Budget,
    /// By the first file of their tree, and their qualified name.
    namesakes: FxHashMap<(FileId, String), Rc<[Entity]>>,
}

impl<'a> Counterparts<'a> {
    /// With nothing looked up yet.
    pub fn new(index: &'a Index, budget: &'a Budget) -> Self {
        Self { index, budget, namesakes: FxHashMap::default() }
    }

    /// What `tree` has for `entity`.
    pub fn of(&mut self, entity: &Entity, tree: &Tree) -> Result<Option<Counterpart>> {
        let Self { index, budget, .. } = *self;
        budget.check()?;
        if tree.file_ids().contains(entity.first().file()) {
            return Ok(Some(Counterpart::certain(entity.clone())));
        } else if entity.first().is_local() || entity.kind == Kind::Namespace {
            return Ok(with_id(index, tree, &entity.id, budget)?.map(Counterpart::certain));
        }
        let stays = |found: &Entity| {
            found.decls.iter().any(|decl| index.file(decl.file()).path == entity.location.path)
        };
        let stayed = match self.namesakes.get(&(tree.file_ids().start, entity.qualified.clone())) {
            Some(all) => all.iter().find(|it| is_like(it, entity) && stays(it)).cloned(),
            None => in_its_file(index, tree, &entity.whole().id, budget)?.filter(stays),
        };
        let whole = match stayed {
            Some(found) => Some(Counterpart::certain(found)),
            None => self.moved(entity.whole(), tree)?,
        };
        match whole {
            Some(whole) if entity.whole.is_some() => {
                let mut functions = overloads(index, &whole.entity, budget)?.into_iter();
                let same = functions.find(|it| it.overload_key() == entity.overload_key());
                Ok(same.map(|entity| Counterpart { entity, ..whole }))
            }
            whole => Ok(whole),
        }
    }

    fn named(&mut self, tree: &Tree, qualified: &str) -> Result<Rc<[Entity]>> {
        Ok(match self.namesakes.entry((tree.file_ids().start, qualified.into())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(named(self.index, tree, qualified, self.budget)?.into()).clone()
            }
        })
    }

    /// The namesake in `tree` that `entity` became, given that its own file no longer has it.
    fn moved(&mut self, entity: &Entity, tree: &Tree) -> Result<Option<Counterpart>> {
        let Self { index, budget, .. } = *self;
        let (first, path) = (entity.first(), &entity.location.path);
        let is_test = |decl: &Decl| index.file(decl.file()).categories.contains(Categories::TEST);
        let likeness = |other: &Entity| shared_tail(&other.location.path, path);
        let may_be = |other: &&Entity| {
            is_like(other, entity)
                && (is_test(other.first()) == is_test(first) || likeness(other) > 1)
        };
        let theirs = self.named(tree, &entity.qualified)?;
        let mut candidates = theirs.iter().filter(may_be).collect_vec();
        if candidates.is_empty() {
            return Ok(None);
        }
        let ours = self.named(index.snapshot().file(first.file()).tree, &entity.qualified)?;
        let fellows: FxHashSet<_> = ours.iter().filter(may_be).map(|it| &it.id).collect();
        let is_private = first.flags.contains(Flags::FILE_LOCAL) || never_leaves_file(index, first);
        let is_sole = !is_private && fellows.len() <= 1 && candidates.len() == 1;
        // What stood beside it already is not what it became.
        candidates.retain(|candidate| !fellows.contains(&candidate.id));
        candidates.sort_by_cached_key(|other| Reverse(path_likeness(&other.location.path, path)));
        // Unrelated files share a name such as `util.c`, and then their private names too.
        let is_telling = |other: &Entity| likeness(other) > usize::from(is_private);
        if let Some(&best) = candidates.first().filter(|best| is_sole || is_telling(best)) {
            return Ok(Some(Counterpart::certain(best.clone())));
        }
        let fingerprint = |decl| text_of(index, decl, budget).map(|text| Fingerprint::of(&text));
        let (own, mut best) = (fingerprint(first)?, (ALIKE - 1, None));
        for candidate in candidates.into_iter().take(MOST_COMPARED) {
            let similarity = own.similarity(&fingerprint(candidate.first())?);
            if similarity > best.0 {
                best = (similarity, Some(candidate));
            }
        }
        Ok(best.1.map(|it| Counterpart { entity: it.clone(), is_guess: likeness(it) == 0 }))
    }
}

fn is_like(a: &Entity, b: &Entity) -> bool {
    (&a.qualified, a.first().family()) == (&b.qualified, b.first().family())
}

/// The whole lines of a declaration, with its body.
fn text_of(index: &Index, decl: &Decl, budget: &Budget) -> Result<String> {
    read(&mut Lines::new(index, decl.file()), decl, budget)
}

/// The numbers of those lines.
pub fn extent(decl: &Decl) -> RangeInclusive<u32> {
    if decl.is_local() {
        // A local's lines are those of its scope.
        decl.line..=decl.line
    } else if decl.step.is_some() {
        // A record whose name is pasted has only a place. The statement there has its end.
        let statements = decl.home.matching(|symbol| symbol.place() == decl.place());
        decl.first_line..=statements.map(|it| it.last_line).fold(decl.last_line, u32::max)
    } else {
        decl.first_line..=decl.last_line
    }
}

/// As [`text_of`], from the `lines` of its file.
pub fn read(lines: &mut Lines, decl: &Decl, budget: &Budget) -> Result<String> {
    let mut text = String::new();
    for number in extent(decl) {
        budget.check()?;
        text.extend([lines.get(number)?, "\n"]);
    }
    Ok(text)
}
