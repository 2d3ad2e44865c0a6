//! Finds the definitions of a file that nothing refers to.
//!
//! A mark must be right, so a definition that would cost too much to settle gets none.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::time::Duration;

use concord_languages::resolve::{Codebase, Decl};
use concord_model::{Budget, FileId, Flags, Kind, Name, Occurrence, Place, Symbol};
use concord_store::File;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::Entity;
use super::finder::Finder;
use super::identity::entity_of;
use super::relations::{ancestors, overridden};
use super::resolvers::Resolvers;
use crate::error::{Error, Result};
use crate::file::FileExt;
use crate::index::Index;

/// A name that more files spell is taken to be in use.
const MOST_FILES: usize = 8;
/// How much source is read to count names, and how much to resolve them, for one page.
const COUNTED_BYTES: u64 = 2 << 20;
const RESOLVED_BYTES: u64 = 1 << 20;
/// The index is asked about this many definitions at once.
const BATCH: usize = 256;
/// A page does not wait longer than this for its marks.
const MARKING_TIME: Duration = Duration::from_millis(500);

/// The places of the unreferenced definitions among `lines`.
pub fn unreferenced(
    index: &Index,
    file: File,
    lines: Range<u32>,
    budget: &Budget,
) -> Result<FxHashSet<Place>> {
    let budget = budget.within(MARKING_TIME);
    let mut survey = Survey {
        pasting_text: None,
        index,
        file,
        budget,
        unused: FxHashMap::default(),
        counted_bytes: 0,
        resolved_bytes: 0,
    };
    let (mut unreferenced, mut referenced) = (FxHashSet::default(), FxHashSet::default());
    let is_shown = |symbol: &Symbol| symbol.is_definition() && lines.contains(&symbol.line);
    let decls = index.symbols(file.id)?.matching(is_shown).collect_vec();
    for batch in decls.chunks(BATCH) {
        let verdicts = match survey.verdicts(batch) {
            Err(Error::OutOfTime) => vec![false; batch.len()],
            verdicts => verdicts?,
        };
        for (decl, is_unreferenced) in batch.iter().zip(verdicts) {
            let places = if is_unreferenced { &mut unreferenced } else { &mut referenced };
            places.insert(decl.place());
        }
    }
    // One use of a macro may make several symbols.
    Ok(&unreferenced - &referenced)
}

/// Whether something may use `entity` and be missing from its references: the language itself,
/// or a call through a base.
pub fn may_be_used_unnamed(index: &Index, entity: &Entity, budget: &Budget) -> Result<bool> {
    let language = index.language(entity.first().file());
    if !language.has_lookup_rules() || entity.is_generated() {
        return Ok(false);
    }
    Ok(language.is_used_implicitly(entity.first())
        || is_reached_through_base(&mut Resolvers::new(index, budget), entity)?)
}

/// Whether `entity` overrides a method, or may override one of a base that the tree lacks.
fn is_reached_through_base(resolvers: &mut Resolvers, entity: &Entity) -> Result<bool> {
    if entity.decls.iter().any(|decl| decl.flags.contains(Flags::VIRTUAL))
        || !overridden(resolvers, entity)?.is_empty()
    {
        return Ok(true);
    }
    let class =
        entity.decls.iter().filter(|decl| decl.kind == Kind::Method).find_map(Decl::owner_class);
    class.map_or(Ok(false), |class| Ok(ancestors(resolvers, &class)?.1))
}

/// What has been read so far, for the definitions of one file.
struct Survey<'a> {
    index: &'a Index,
    file: File<'a>,
    budget: Budget,
    /// For each file that was read, the names that it only declares.
    unused: FxHashMap<FileId, FxHashSet<Name>>,
    /// Once it is needed: the file's text if its macros paste names together, and else nothing.
    pasting_text: Option<String>,
    counted_bytes: u64,
    resolved_bytes: u64,
}

impl<'a> Survey<'a> {
    /// Whether each of `decls` is unreferenced.
    fn verdicts(&mut self, decls: &[Decl]) -> Result<Vec<bool>> {
        self.budget.check()?;
        let language = self.file.language().support();
        let names = decls.iter().filter(|decl| language.is_used_by_name(decl));
        let rare = self.rare_names(&names.map(|decl| decl.name.as_str()).unique().collect_vec())?;
        self.index.load_namesakes(rare.keys().copied().collect())?;
        let verdict = |decl: &Decl| match rare.get(decl.name.as_str()) {
            Some(files) if language.is_used_by_name(decl) => {
                Ok(self.is_unreferenced(decl, files)? && !self.may_be_pasted(decl)?)
            }
            _ => Ok(false),
        };
        decls.iter().map(verdict).collect()
    }

    fn may_be_pasted(&mut self, decl: &Decl) -> Result<bool> {
        let language = self.file.language().support();
        let text = match &mut self.pasting_text {
            Some(text) => text,
            unread => unread.insert(
                Some(self.file.open()?.text()?)
                    .filter(|text| language.may_paste(text))
                    .unwrap_or_default(),
            ),
        };
        Ok(!language.pasted_parts(text, &decl.name).is_empty())
    }

    /// `files` are all those whose code spells the name.
    fn is_unreferenced(&mut self, decl: &Decl, files: &[File]) -> Result<bool> {
        self.budget.check()?;
        let namesakes = self.index.namesakes(&decl.name)?;
        let declaring = namesakes
            .iter()
            .filter(|(_, holder)| files.iter().any(|file| file.id == holder.file))
            .collect_vec();
        // A file that spells the name and declares no such thing must be using it.
        let mut is_used =
            files.iter().any(|file| declaring.iter().all(|(_, holder)| holder.file != file.id));
        for &file in files {
            is_used = is_used || self.may_use(file, &decl.name)?;
        }
        if !is_used {
            return Ok(decl.kind != Kind::Method || self.has_no_reference(decl, &[])?);
        } else if declaring.iter().map(|(owner, _)| owner).all_equal() {
            return Ok(false);
        }
        // The uses may all be of a namesake.
        self.resolved_bytes += files.iter().map(File::size).sum::<u64>();
        Ok(self.resolved_bytes <= RESOLVED_BYTES && self.has_no_reference(decl, files)?)
    }

    /// Whether `file` spells `name` outside its declarations, or is not read to see.
    fn may_use(&mut self, file: File, name: &str) -> Result<bool> {
        if let Entry::Vacant(unread) = self.unused.entry(file.id) {
            self.counted_bytes += file.size();
            unread.insert(if self.counted_bytes <= COUNTED_BYTES {
                let (text, table) = (file.open()?.text()?, self.index.table(file)?);
                file.language().support().unused_names(&text, &table)
            } else {
                FxHashSet::default()
            });
        }
        Ok(!self.unused[&file.id].contains(name))
    }

    /// Whether no call through a base, and no name in `files`, can reach `decl`.
    fn has_no_reference(&self, decl: &Decl, files: &[File]) -> Result<bool> {
        let entity = entity_of(self.index, decl, &self.budget)?;
        let resolvers = &mut Resolvers::new(self.index, &self.budget);
        if is_reached_through_base(resolvers, &entity)? {
            return Ok(false);
        } else if files.is_empty() {
            return Ok(true);
        }
        let finder = Finder::new(self.index, entity)?;
        for file in files {
            if !finder.first_uses(resolvers, file.id, 1, |_| true)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Those of `names` that the code of few files in the tree spells, each with those files.
    fn rare_names<'n>(&self, names: &[&'n str]) -> Result<FxHashMap<&'n str, Vec<File<'a>>>> {
        let (snapshot, tree) = (self.index.snapshot(), self.file.tree.file_ids());
        let found = snapshot.terms().whole_words(names)?;
        // Counts are of all trees and languages, so only a far larger one settles it.
        let most_blobs = 4 * MOST_FILES * snapshot.trees().len();
        let mut lists = Vec::new();
        for (&name, mut words) in names.iter().zip(found) {
            words.retain(|word| word.spelling == name && word.occurrence != Occurrence::Prose);
            if words.iter().all(|word| word.postings.blob_count() <= most_blobs) {
                lists.extend(words.into_iter().map(|word| (name, word.postings)));
            }
        }
        let mut rare = FxHashMap::<_, Vec<_>>::default();
        snapshot.terms().for_each_blob(lists.iter().map(|(_, list)| list), |at, blob| {
            let copies = snapshot.copies(blob).filter(|&file| tree.contains(file));
            let files = copies.map(|file| snapshot.file(file));
            let may_name_it = |other: &File| self.file.language().may_be_named_in(other.language());
            rare.entry(lists[at].0).or_default().extend(files.filter(may_name_it));
        })?;
        rare.retain(|_, files| (1..=MOST_FILES).contains(&files.len()));
        Ok(rare)
    }
}
