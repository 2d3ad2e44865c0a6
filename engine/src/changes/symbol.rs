//! One symbol between two trees.

use std::cmp::Reverse;

use concord_languages::resolve::{Codebase, Decl, Lines};
use concord_model::{Budget, Categories, Kind, Name};
use concord_store::Tree;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::members::{FieldChange, MemberChange, field_changes, member_changes};
use super::patch::{Outcome, Patch, check_size};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::records::fields::record;
use crate::similarity::{ALIKE, Fingerprint};
use crate::xref::counterparts::{Counterpart, Counterparts, extent, origin, read};
use crate::xref::entity::Entity;
use crate::xref::lookup::{SymbolQuery, named, unknown_id, without_constructors};
use crate::xref::overloads::overloads;

/// One symbol as two trees have it. At least one does.
pub struct SymbolPair {
    pub entities: [Option<Entity>; 2],
    /// The two are in files of different names, and were matched by their text.
    pub is_guess: bool,
}

/// What changed in a symbol.
#[derive(Serialize, utoipa::ToSchema)]
pub struct SymbolDiff {
    pub qualified: String,
    #[schema(value_type = String)]
    pub kind: Kind,
    /// `moved` only if it is in another file, and nothing else changed.
    pub change: Outcome,
    /// Null if the old tree lacks it.
    pub old_id: Option<String>,
    pub new_id: Option<String>,
    /// False if it is a guess that the two are one symbol.
    pub certain: bool,
    /// Its definitions, with the first declaration of each function.
    pub parts: Vec<Part>,
    /// What a class or an enum gained and lost.
    pub members: Vec<MemberChange>,
    /// The final fields of a record that differ.
    pub fields: Vec<FieldChange>,
    /// Why `fields` may lack some.
    pub gap: Option<String>,
}

/// One definition or declaration, in both trees or in one.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Part {
    pub change: Outcome,
    pub old: Option<Excerpt>,
    pub new: Option<Excerpt>,
    #[serde(flatten)]
    pub patch: Patch,
}

/// The lines of a definition or a declaration.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Excerpt {
    pub tree: String,
    pub path: String,
    pub first_line: u32,
    pub last_line: u32,
    /// False for a declaration.
    pub definition: bool,
    /// A function's, as in `(int, const char *) const`. Empty for other kinds.
    pub parameters: String,
    #[serde(skip)]
    pub text: String,
    /// For a statement that makes a record, how many `defm`s stand above it.
    #[serde(skip)]
    step: Option<u8>,
}

impl SymbolPair {
    /// The new one, or else the old.
    pub fn entity(&self) -> &Entity {
        self.entities.iter().flatten().next_back().expect("one tree has it")
    }
}

/// The symbols that `query` means in either of `trees` at a path that starts with `under`, each with
/// what the other tree has for it. Those of tests are last.
pub fn symbol_pairs(
    index: &Index,
    trees: [&Tree; 2],
    query: SymbolQuery,
    under: &str,
    budget: &Budget,
) -> Result<Vec<SymbolPair>> {
    let [old, new] = trees;
    let entities = match query {
        SymbolQuery::Name(name) => {
            [named(index, new, name, budget)?, named(index, old, name, budget)?].concat()
        }
        SymbolQuery::Id(id) => {
            let all = [new, old].into_iter().chain(index.snapshot().ranked_trees());
            vec![origin(index, all, id, budget)?.ok_or_else(|| unknown_id(id))?]
        }
    };
    let entities = without_constructors(entities);
    let by_id = entities.iter().into_group_map_by(|entity| &entity.id);
    let (mut pairs, mut seen) = (Vec::new(), FxHashSet::default());
    let mut counterparts = Counterparts::new(index, budget);
    let key = |entity: &Entity| (entity.location.tree.clone(), entity.id.clone());
    // Those that keep their id go first, so that none of them is taken for the end of a move.
    let wanted = entities.iter().filter(|entity| entity.location.path.starts_with(under));
    for entity in wanted.sorted_by_key(|entity| by_id[&entity.id].len() == 1) {
        if seen.contains(&key(entity)) {
            continue;
        }
        let [old, new] = match by_id[&entity.id][..] {
            [new, old] => [old, new].map(|it| Ok(Some(Counterpart::certain(it.whole().clone())))),
            _ => trees.map(|tree| counterparts.of(entity.whole(), tree)),
        };
        let found = [old?, new?].map(|it| it.filter(|it| !seen.contains(&key(&it.entity))));
        let is_guess = found.iter().flatten().any(|found| found.is_guess);
        let entities = found.map(|found| found.map(|found| found.entity));
        seen.extend(entities.iter().flatten().map(key));
        if entities.iter().any(Option::is_some) {
            pairs.push(SymbolPair { entities, is_guess });
        }
    }
    let file = |pair: &SymbolPair| index.file(pair.entity().first().file());
    pairs.sort_by_key(|pair| file(pair).categories.contains(Categories::TEST));
    match query {
        SymbolQuery::Id(id) if pairs.is_empty() => Err(Error::NotFound(format!(
            "neither {} nor {} has the symbol {id}; compare other trees",
            old.name, new.name
        ))),
        _ => Ok(pairs),
    }
}

/// What changed in a symbol, with `context` lines around each change.
pub fn symbol_diff(
    index: &Index,
    pair: &SymbolPair,
    context: usize,
    budget: &Budget,
) -> Result<SymbolDiff> {
    let (entity, [old, new]) = (pair.entity(), pair.entities.each_ref().map(Option::as_ref));
    if entity.kind == Kind::Namespace {
        let name = &entity.qualified;
        return Err(Error::BadQuery(format!("{name} is a namespace; compare a folder instead")));
    }
    let [before, after] =
        [old, new].map(|it| it.map_or(Ok(Vec::new()), |it| excerpts(index, it, budget)));
    let parts = paired(before?, after?, budget)?.into_iter();
    let parts: Vec<Part> = parts.map(|sides| Part::new(sides, context, budget)).try_collect()?;
    check_size(parts.iter().map(|part| part.patch.diff.len()).sum(), budget)?;
    let mut diff = SymbolDiff {
        qualified: entity.qualified.clone(),
        kind: entity.kind,
        change: Outcome::between(old.map(drop), new.map(drop)),
        old_id: old.map(|old| old.id.clone()),
        new_id: new.map(|new| new.id.clone()),
        certain: !pair.is_guess,
        parts,
        members: Vec::new(),
        fields: Vec::new(),
        gap: None,
    };
    let (Some(old), Some(new)) = (old, new) else { return Ok(diff) };
    if entity.is_generated() {
        (diff.fields, diff.gap) = fields(index, [old, new], budget)?;
    } else if !entity.kind.is_function() {
        diff.members = member_changes(index, [old, new], budget)?;
    }
    let has = |outcome| diff.parts.iter().any(|part| part.change == outcome);
    let has_other_text = [Outcome::Changed, Outcome::Added, Outcome::Removed].into_iter().any(has)
        || diff.parts.iter().any(|part| !part.patch.diff.is_empty());
    if has_other_text || !diff.fields.is_empty() || !diff.members.is_empty() {
        diff.change = Outcome::Changed;
    } else if has(Outcome::Moved) {
        diff.change = Outcome::Moved;
    }
    Ok(diff)
}

/// The fields that differ between two records, and why some may be missing.
fn fields(
    index: &Index,
    entities: [&Entity; 2],
    budget: &Budget,
) -> Result<(Vec<FieldChange>, Option<String>)> {
    Ok(match entities.map(|entity| record(index, entity, 0..0, budget)) {
        [Ok(Some(old)), Ok(Some(new))] => {
            let gap = "some fields could not be evaluated; the record's own page says why";
            (field_changes([&old, &new]), (!old.complete || !new.complete).then(|| gap.into()))
        }
        [Err(Error::Index(error)), _] | [_, Err(Error::Index(error))] => return Err(error.into()),
        [Err(Error::OutOfTime), _] | [_, Err(Error::OutOfTime)] => {
            (Vec::new(), Some("there was no time to evaluate both records; ask again".into()))
        }
        [Err(error), _] | [_, Err(error)] => (Vec::new(), Some(error.to_string())),
        _ => (Vec::new(), None),
    })
}

/// The text that makes up `entity`.
fn excerpts(index: &Index, entity: &Entity, budget: &Budget) -> Result<Vec<Excerpt>> {
    let functions = overloads(index, entity, budget)?;
    let mut decls: Vec<(&Decl, Name)> = Vec::new();
    for function in &functions {
        // A default argument or a `virtual` is written only where the function is declared.
        let own = function.declarations().take(1).chain(function.definitions());
        decls.extend(own.map(|decl| (decl, function.overload_key().into())));
    }
    if functions.is_empty() {
        // What a build made of a record only repeats it.
        let own = entity.best().filter(|decl| decl.step.is_some() == entity.is_generated());
        let most = if entity.first().is_definition() { usize::MAX } else { 1 };
        decls.extend(own.take(most).map(|decl| (decl, Name::default())));
    }
    // One macro call may declare several.
    let decls = decls.into_iter().unique_by(|(it, _)| (it.file(), it.first_line, it.last_line));
    let mut excerpts = Vec::new();
    for (file, decls) in &decls.chunk_by(|(decl, _)| decl.file()) {
        let mut lines = Lines::new(index, file);
        for (decl, parameters) in decls {
            let text = read(&mut lines, decl, budget)?;
            let (first_line, last_line) = extent(decl).into_inner();
            excerpts.push(Excerpt {
                tree: entity.location.tree.clone(),
                path: index.file(file).path.into(),
                first_line,
                last_line,
                definition: decl.is_definition(),
                parameters: parameters.into(),
                text,
                step: decl.step.as_ref().map(|step| step.depth),
            });
        }
    }
    Ok(excerpts)
}

/// Each of `new` with what it was in `old`, and then the rest of `old`.
fn paired(
    old: Vec<Excerpt>,
    new: Vec<Excerpt>,
    budget: &Budget,
) -> Result<Vec<[Option<Excerpt>; 2]>> {
    let [old_prints, new_prints] =
        [&old, &new].map(|all| all.iter().map(|it| Fingerprint::of(&it.text)).collect_vec());
    let mut matches = Vec::new();
    for (to, after) in new.iter().enumerate() {
        budget.check()?;
        for (from, before) in old.iter().enumerate() {
            let similarity = old_prints[from].similarity(&new_prints[to]);
            let is_same_role = before.definition == after.definition;
            let is_same_function =
                !after.parameters.is_empty() && before.parameters == after.parameters;
            let is_same_step = after.step.is_some() && before.step == after.step;
            if is_same_function || is_same_step || (is_same_role && similarity >= ALIKE) {
                let is_same_place = before.path == after.path;
                let rank = (is_same_function, is_same_role, similarity, is_same_place);
                matches.push((Reverse(rank), to, from));
            }
        }
    }
    let mut old = old.into_iter().map(Some).collect_vec();
    let mut pairs = new.into_iter().map(|after| [None, Some(after)]).collect_vec();
    for (_, to, from) in matches.into_iter().sorted_unstable() {
        if pairs[to][0].is_none() {
            pairs[to][0] = old[from].take();
        }
    }
    // Where just one went and just one came, the one was rewritten as the other.
    for is_definition in [true, false] {
        let has_role =
            |it: &Option<Excerpt>| it.as_ref().is_some_and(|it| it.definition == is_definition);
        let gone = old.iter_mut().filter(|it| has_role(it)).exactly_one();
        let come = pairs.iter_mut().filter(|[old, new]| old.is_none() && has_role(new));
        if let (Ok(before), Ok([slot, _])) = (gone, come.exactly_one()) {
            *slot = before.take();
        }
    }
    pairs.extend(old.into_iter().flatten().map(|before| [Some(before), None]));
    Ok(pairs)
}

impl Part {
    fn new(sides: [Option<Excerpt>; 2], context: usize, budget: &Budget) -> Result<Self> {
        let texts = sides.each_ref().map(|side| side.as_ref().map(|side| &side.text[..]));
        let first_lines = sides.each_ref().map(|side| side.as_ref().map_or(1, |it| it.first_line));
        let patch = Patch::new(texts.map(Option::unwrap_or_default), first_lines, context, budget)?;
        let change = match &sides {
            [Some(old), Some(new)] if old.path != new.path => Outcome::Moved,
            _ => Outcome::between(texts[0], texts[1]),
        };
        let [old, new] = sides;
        Ok(Self { change, old, new, patch })
    }
}
