//! Finds the definitions of a file that nothing refers to.
//!
//! A mark must be right, so a definition that would cost too much to settle gets none.

use std::collections::hash_map::Entry;
use std::ops::Range;

use concord_indexer::analysis::cpp::tokenize;
use concord_model::words::{fold, is_word, words};
use concord_model::{Deadline, FileId, Flags, Kind, Name, Occurrence, Place, Symbol};
use concord_store::{File, Fragment, Placement};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::references::Finder;
use super::table::Decl;
use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;

/// A name that more files spell is taken to be in use.
const MOST_FILES: usize = 8;
/// How much source is read to count names, and how much to resolve them, for one page.
const COUNTED_BYTES: u64 = 2 << 20;
const RESOLVED_BYTES: u64 = 1 << 20;

/// Whether a use of it would spell its name. Callers of the others go unseen.
fn is_called_by_name(decl: &Decl) -> bool {
    let is_structor = decl.written_path().last() == Some(&decl.name.as_str());
    let is_implicit = matches!(&decl.name[..], "main" | "begin" | "end")
        || decl.flags.intersects(Flags::VIRTUAL | Flags::SPECIALIZATION);
    is_word(&decl.name) && !is_structor && !is_implicit && decl.kind != Kind::Namespace
}

/// What one page has read so far.
#[derive(Default)]
struct Survey {
    counts: FxHashMap<FileId, FxHashMap<Name, usize>>,
    counted_bytes: u64,
    resolved_bytes: u64,
}

impl Survey {
    fn is_unreferenced(&mut self, engine: &Engine, file: File, decl: &Decl) -> Result<bool> {
        let files = if is_called_by_name(decl) {
            engine.few_files_spelling(file, &decl.name)?
        } else {
            None
        };
        let Some(files) = files else { return Ok(false) };
        let namesakes = engine.namesakes(&decl.name)?;
        let declaring = namesakes
            .iter()
            .filter(|(_, holder)| files.iter().any(|file| file.id == holder.file))
            .collect_vec();
        // A file that spells the name and declares no such thing must be using it.
        let mut is_used =
            files.iter().any(|file| declaring.iter().all(|(_, holder)| holder.file != file.id));
        for &file in &files {
            is_used = is_used || self.may_use(engine, file, &decl.name)?;
        }
        if !is_used {
            return Ok(decl.kind != Kind::Method || engine.has_no_reference(decl, &[])?);
        } else if declaring.iter().map(|(owner, _)| owner).all_equal() {
            return Ok(false);
        }
        // The uses may all be of a namesake.
        self.resolved_bytes += files.iter().map(File::size).sum::<u64>();
        Ok(self.resolved_bytes <= RESOLVED_BYTES && engine.has_no_reference(decl, &files)?)
    }

    fn may_use(&mut self, engine: &Engine, file: File, name: &str) -> Result<bool> {
        if let Entry::Vacant(vacant) = self.counts.entry(file.id) {
            self.counted_bytes += file.size();
            vacant.insert(if self.counted_bytes <= COUNTED_BYTES {
                engine.declaration_counts(file)?
            } else {
                FxHashMap::default()
            });
        }
        Ok(self.counts[&file.id].get(name) != Some(&0))
    }
}

impl Engine {
    /// The places of the unreferenced definitions among `lines`.
    pub fn unreferenced(&self, file: File, lines: Range<u32>) -> Result<FxHashSet<Place>> {
        let (symbols, mut survey) = (self.symbols(file.id)?, Survey::default());
        let (mut unreferenced, mut referenced) = (FxHashSet::default(), FxHashSet::default());
        let is_shown = |symbol: &Symbol| symbol.is_definition() && lines.contains(&symbol.line);
        for decl in symbols.matching(is_shown).filter(|_| file.language().is_c_family()) {
            if survey.is_unreferenced(self, file, &decl)? {
                &mut unreferenced
            } else {
                &mut referenced
            }
            .insert(decl.place());
        }
        // One use of a macro may make several symbols.
        Ok(&unreferenced - &referenced)
    }

    fn has_no_reference(&self, decl: &Decl, files: &[File]) -> Result<bool> {
        let (entity, deadline) = (self.entity_of(decl)?, Deadline::default());
        if entity.decls.iter().any(|decl| decl.flags.contains(Flags::VIRTUAL))
            || !self.overridden(&entity)?.is_empty()
        {
            return Ok(false);
        } else if files.is_empty() {
            return Ok(true);
        }
        let finder = Finder::new(self, entity)?;
        files.iter().try_fold(true, |is_free, &file| {
            Ok(is_free && finder.hits(self, file, &deadline)?.is_empty())
        })
    }

    /// The files of `file`'s tree whose code spells `name`, if they are few.
    fn few_files_spelling(&self, file: File, name: &str) -> Result<Option<Vec<File<'_>>>> {
        let (snapshot, tree) = (self.snapshot(), file.tree.file_ids());
        let fragment = Fragment { placement: Placement::Whole, text: fold(name) };
        let mut words =
            snapshot.terms().words(&fragment, |_| true, usize::MAX)?.unwrap_or_default();
        words.retain(|word| word.spelling == name && word.occurrence != Occurrence::Prose);
        if words
            .iter()
            .any(|word| word.postings.blob_count() > 4 * MOST_FILES * snapshot.trees().len())
        {
            return Ok(None);
        }
        let mut files = Vec::new();
        for word in &words {
            snapshot.terms().for_each_blob(&word.postings, |blob| {
                files.extend(snapshot.copies(blob).filter(|file| tree.contains(*file)))
            })?;
        }
        let files = files
            .into_iter()
            .map(|id| snapshot.file(id))
            .filter(|other| file.language().may_be_named_in(other.language()));
        Ok(Some(files.collect_vec()).filter(|files| (1..=MOST_FILES).contains(&files.len())))
    }

    /// For each name that `file` declares, how often it spells the name apart from that.
    fn declaration_counts(&self, file: File) -> Result<FxHashMap<Name, usize>> {
        let (table, text) = (self.analysis(file)?, file.open()?.text()?);
        let mut counts: FxHashMap<Name, usize> =
            table.outline().map(|symbol| (symbol.name.clone(), 0)).collect();
        let declared: FxHashSet<_> =
            table.outline().map(|symbol| (symbol.place(), symbol.name.as_str())).collect();
        let mut count = |name: &str| counts.get_mut(name).map(|count| *count += 1);
        if file.language().is_c_family() {
            tokenize(&text)
                .iter()
                .filter(|token| !declared.contains(&(token.place(), token.text)))
                .for_each(|token| _ = count(token.text));
        } else {
            words(&text).for_each(|word| _ = count(&text[word]));
        }
        Ok(counts)
    }
}
