//! The places whose name means a symbol. Each goes through the same resolver as a click does.

use std::hash::BuildHasher;
use std::sync::Arc;

use concord_languages::Linkage;
use concord_languages::resolve::{Codebase, Decl, Meaning};
use concord_model::{
    Basis, Budget, Categories, FileId, FileRange, FileSet, Flags, Kind, LineIndex, Place,
};
use concord_store::File;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Serialize, Serializer};

use super::entity::Entity;
use super::identity::entity_of;
use super::resolution::meanings;
use super::sites::{Site, sites_in};
use crate::error::{Error, Result};
use crate::file::{FileExt, block_text};
use crate::index::{Index, Use, Uses};
use crate::matching::{Candidates, TextMatcher};
use crate::query::{Field, Pattern, Term};

/// At least this many places of a file are resolved together.
const LEAST_BATCH: usize = 256;

/// A place that refers to a symbol.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Reference {
    #[serde(flatten)]
    pub site: Site,
    /// False where only the name agrees.
    #[serde(rename = "certain", serialize_with = "as_certainty")]
    #[schema(value_type = bool)]
    pub basis: Basis,
}

fn as_certainty<S: Serializer>(basis: &Basis, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(basis.is_certain())
}

/// One page of references.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct References {
    pub references: Vec<Reference>,
    pub next_offset: Option<usize>,
    /// False if the budget cut the listing short.
    pub complete: bool,
}

/// Which references are wanted.
#[derive(Clone, Copy)]
pub struct ReferenceQuery<'a> {
    /// Only those in files whose paths start with this.
    pub prefix: &'a str,
    pub offset: usize,
    pub limit: usize,
}

/// One page of the references to `entities`.
pub fn references(
    index: &Index,
    entities: &[Entity],
    query: ReferenceQuery,
    budget: &Budget,
) -> Result<References> {
    let ReferenceQuery { prefix, offset, limit } = query;
    let mut page = References { complete: true, ..References::default() };
    let mut passed = 0;
    for entity in entities {
        let finder = Finder::new(index, entity.clone(), budget)?;
        for file in finder.files(index, prefix)? {
            // One more than the page holds tells whether it is the last.
            let wanted = offset.saturating_add(limit).saturating_add(1) - passed;
            let uses = match finder.first_uses(index, file, wanted, budget) {
                Err(Error::OutOfTime) => {
                    let next_offset = Some(passed.max(offset));
                    return Ok(References { complete: false, next_offset, ..page });
                }
                uses => uses?,
            };
            let room = limit - page.references.len();
            let shown = uses.iter().skip(offset.saturating_sub(passed)).take(room);
            let names = shown.clone().map(|one| (one.place, &entity.name[..]));
            // What was resolved in time is shown, and that is at most a page.
            let sites = sites_in(index, file, names, &Budget::default())?;
            let listed = sites.into_iter().zip(shown);
            page.references.extend(listed.map(|(site, one)| Reference { site, basis: one.basis }));
            passed += uses.len();
            if passed > offset.saturating_add(limit) {
                return Ok(References { next_offset: Some(offset + limit), ..page });
            }
        }
    }
    Ok(page)
}

/// Finds the uses of one symbol, a file at a time.
pub(crate) struct Finder {
    pub entity: Entity,
    /// The files that spell it, and can see it.
    pub candidates: FileSet,
    /// The class, if the symbol is its constructors.
    constructed: Option<Entity>,
    spellings: Vec<TextMatcher>,
    /// What its uses are cached by.
    key: u64,
}

impl Finder {
    /// Asks the index which files to look in. It opens none of them.
    pub fn new(index: &Index, entity: Entity, budget: &Budget) -> Result<Self> {
        let first = entity.first();
        let (mut spellings, mut candidates) = (Vec::new(), index.snapshot().no_files());
        for name in entity.names() {
            let (matcher, files) = spelling(index, name.trim_start_matches('~'))?;
            spellings.push(matcher);
            candidates |= &files;
        }
        // What a source file includes from its middle may use its private names.
        let includes = index.includes(first.file())?;
        let included = includes.files.iter().map(|&(_, file)| file);
        let included = included.filter(|&file| candidates.contains(file)).collect_vec();
        candidates.keep_range(files_that_see(index, first));
        if !first.is_local() {
            candidates.extend(included);
        }

        let class = entity.decls.iter().find_map(|decl| {
            decl.owner().filter(|class| class.name == decl.name && class.kind.is_class())
        });
        let constructed = class.map(|class| entity_of(index, &class, budget)).transpose()?;
        let key = FxBuildHasher.hash_one((&entity.id, first.place()));
        Ok(Self { entity, constructed, spellings, candidates, key })
    }

    /// The candidates under `prefix`, in the order of the listing: those that declare the symbol,
    /// those that name its class too, the rest, and tests last.
    fn files(&self, index: &Index, prefix: &str) -> Result<Vec<FileId>> {
        let (snapshot, first) = (index.snapshot(), self.entity.first());
        let owner = first.written_path().pop().map(|owner| spelling(index, owner)).transpose()?;
        let range = snapshot.file(first.file()).tree.files_starting_with(prefix);
        let declaring: FxHashSet<_> = self.entity.best().map(Decl::file).collect();
        let rank = |&file: &FileId| {
            let only_uses = !declaring.contains(&file);
            let is_test = snapshot.file(file).categories().contains(Categories::TEST);
            let lacks_owner = owner.as_ref().is_some_and(|(_, files)| !files.contains(file));
            (only_uses, is_test, lacks_owner)
        };
        let files = self.candidates.iter().filter(|&file| range.contains(file));
        Ok(files.sorted_by_cached_key(rank).collect())
    }

    /// The places in `file` that may mean the symbol, in order: all, or at least the first `wanted`.
    pub fn first_uses(
        &self,
        index: &Index,
        file: FileId,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Arc<[Use]>> {
        let mut uses = index.uses.get((self.key, file)).unwrap_or_default();
        let is_enough = |uses: &Uses| uses.is_whole || uses.found.len() >= wanted;
        if is_enough(&uses) {
            return Ok(uses.found);
        }
        let places = self.places(index, index.snapshot().file(file), budget)?;
        while !is_enough(&uses) {
            // Each batch reads the file again, so there must be few.
            let lacking = wanted - uses.found.len();
            let size = lacking.max(uses.resolved).max(LEAST_BATCH);
            let end = places.len().min(uses.resolved.saturating_add(size));
            let batch = &places[uses.resolved..end];
            let meanings = meanings(index, file, batch, budget)?;
            let new = batch
                .iter()
                .zip(&meanings)
                .filter_map(|(&place, meaning)| self.as_use(place, meaning));
            let found = uses.found.iter().copied().chain(new).collect();
            uses = Uses { found, resolved: end, is_whole: end == places.len() };
            // A request that runs out of time leaves the next less to do.
            index.uses.insert((self.key, file), uses.clone());
        }
        Ok(uses.found)
    }

    /// Where the file spells the symbol, but for its own declarations.
    fn places(&self, index: &Index, file: File, budget: &Budget) -> Result<Vec<Place>> {
        let (first, language) = (self.entity.first(), file.language());
        if !index.file(first.file()).profile.may_be_named_in(language.profile()) {
            return Ok(Vec::new());
        }
        let mut places = Vec::new();
        for block in file.open()?.blocks() {
            let (text, mut hits) = (block_text(block, budget)?, Vec::new());
            for spelling in &self.spellings {
                hits.extend(spelling.hits(&text, language, budget)?);
            }
            if !hits.is_empty() {
                let lines = LineIndex::from_line(block.lines.start, &text);
                places.extend(hits.iter().map(|hit| lines.place(hit.start)));
            }
        }
        let is_variable = first.home.table.local_to == Some(first.place());
        // A destructor is declared at its `~`, and spelled just after.
        let shift = u32::from(self.entity.name.starts_with('~'));
        places.retain(|&place| {
            let start = Place::new(place.line, place.column.saturating_sub(shift));
            (!is_variable || first.spans(place.line)) && !self.entity.is_declared_at(file.id, start)
        });
        Ok(places.into_iter().sorted().dedup().collect())
    }

    /// `None` if `meaning` is of other symbols only.
    fn as_use(&self, place: Place, meaning: &Meaning) -> Option<Use> {
        let class = self.constructed.as_ref().filter(|_| meaning.is_construction);
        let is_it =
            |decl| self.entity.contains(decl) || class.is_some_and(|class| class.contains(decl));
        let position = meaning.decls.iter().position(is_it)?;
        // The name of a constructor's own declaration is no use of its class.
        if position > 0 && meaning.basis().is_certain() && self.entity.kind.is_class() {
            return None;
        }
        Some(Use { place, basis: meaning.basis_of(position), is_first_choice: position == 0 })
    }
}

/// The file of `decl` if no other can name it, or else its whole tree.
fn files_that_see(index: &Index, decl: &Decl) -> FileRange {
    let file = index.file(decl.file());
    let is_unexported = decl.flags.contains(Flags::FILE_LOCAL) || decl.kind == Kind::Macro;
    let is_private = decl.is_local()
        || file.profile.linkage == Linkage::File
        || (is_unexported && file.is_translation_unit());
    if is_private { FileRange::only(file.id) } else { file.tree }
}

/// What finds `name` as an identifier, and the files that may have it.
fn spelling(index: &Index, name: &str) -> Result<(TextMatcher, FileSet)> {
    // Suffixes may follow a dotted name, and `refs:` would refuse them.
    let field = if name.contains('.') { Field::Full } else { Field::Refs };
    let term = Term { exact_case: true, ..Term::new(field, Pattern::Code(name.into())) };
    let matcher = TextMatcher::new(&term)?;
    let candidates = Candidates::of_text(index.snapshot(), &term, &matcher)?;
    Ok((matcher, index.snapshot().files_of(&candidates.maybe)))
}
