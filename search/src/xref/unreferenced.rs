//! Finds the definitions of a file that nothing refers to.
//!
//! A mark must be right, so a definition that would cost too much to settle gets none.

use std::ops::Range;

use concord_indexer::analysis::cpp::tokenize;
use concord_indexer::analysis::{Flags, Kind, Name, Symbol};
use concord_indexer::words::{fold, is_word, words};
use concord_indexer::{File, FileId, Fragment, Occurrence, Placement};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Place;
use super::references::Finder;
use super::table::Decl;
use crate::{Deadline, Engine, Result};

/// A name that more files spell is taken to be in use.
const MOST_FILES: usize = 8;
/// How much source is read to count names, and how much to resolve them, for one page.
const COUNTED_BYTES: u64 = 4 << 20;
const RESOLVED_BYTES: u64 = 1 << 20;

/// Whether a use of it would spell its name. Callers of the others go unseen.
fn is_called_by_name(decl: &Decl) -> bool {
    let is_structor = decl.written_path().last() == Some(&decl.name.as_str());
    let is_implicit = matches!(&decl.name[..], "main" | "begin" | "end")
        || decl.flags.intersects(Flags::VIRTUAL | Flags::SPECIALIZATION);
    is_word(&decl.name)
        && !is_structor
        && !is_implicit
        && !matches!(decl.kind, Kind::Namespace | Kind::Defm)
}

impl Engine {
    /// The places of the unreferenced definitions among `lines`.
    pub fn unreferenced(&self, file: File, lines: Range<u32>) -> Result<FxHashSet<Place>> {
        let symbols = self.symbols(file.id)?;
        let mut counts: FxHashMap<FileId, FxHashMap<Name, usize>> = FxHashMap::default();
        let (mut counted, mut resolved) = (0, 0);
        let (mut unreferenced, mut referenced) = (FxHashSet::default(), FxHashSet::default());
        let is_shown = |symbol: &Symbol| {
            symbol.is_definition() && lines.contains(&symbol.line) && symbol.step.is_none()
        };
        for decl in symbols.matching(is_shown).filter(|_| file.language().is_c_family()) {
            let files = if is_called_by_name(&decl) {
                self.few_files_spelling(file, &decl.name)?
            } else {
                None
            };
            let is_unreferenced = 'verdict: {
                let Some(files) = files else { break 'verdict false };
                let namesakes = self.namesakes(&decl.name)?;
                let is_shared = namesakes
                    .iter()
                    .filter(|(_, holder)| files.iter().any(|file| file.id == holder.file))
                    .map(|(owner, _)| owner)
                    .unique()
                    .count()
                    > 1;
                let mut is_spelled = false;
                for &other in &files {
                    // A file that spells the name and declares no such thing must be using it.
                    let declared = namesakes.iter().any(|(_, holder)| holder.file == other.id);
                    is_spelled = !declared || {
                        if !counts.contains_key(&other.id) {
                            counted += other.size();
                            counts.insert(
                                other.id,
                                if counted <= COUNTED_BYTES {
                                    self.declaration_counts(other)?
                                } else {
                                    FxHashMap::default()
                                },
                            );
                        }
                        counts[&other.id].get(&decl.name) != Some(&0)
                    };
                    if is_spelled {
                        break;
                    }
                }
                if is_spelled {
                    resolved += if is_shared { files.iter().map(File::size).sum() } else { 0 };
                    if !is_shared || resolved > RESOLVED_BYTES {
                        break 'verdict false;
                    }
                } else if decl.kind != Kind::Method
                    || decl.qualifier.is_empty()
                        && decl.owner().is_some_and(|class| class.bases.is_empty())
                {
                    break 'verdict true;
                }
                self.has_no_reference(&decl, if is_spelled { &files } else { &[] })?
            };
            if is_unreferenced { &mut unreferenced } else { &mut referenced }.insert(decl.place());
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
                files.extend(snapshot.copies(blob).filter(|file| tree.contains(file)))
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
