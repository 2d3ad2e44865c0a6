//! Looks words and symbols up, in all parts at once.

use std::path::PathBuf;
use std::sync::Arc;

use concord_model::{AtPath, BlobId, BlobSet, Kind, Name, Occurrence, Result, Role};
use tantivy::InvertedIndexReader;
use tantivy::postings::TermInfo;
use tantivy::schema::IndexRecordOption;

use super::segment::{OpenSegment, SYMBOLS, WORDS, open_segment};
use super::vocabulary::Vocabulary;
use crate::layout::{Area, PartId};
use crate::storage::Storage;
use crate::terms::keys;

/// Where in a word a fragment must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placement {
    Whole,
    Start,
    End,
    Anywhere,
}

/// Part of a word, with its case folded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fragment {
    pub placement: Placement,
    pub text: String,
}

/// A list of blobs that has not been read yet.
pub struct Postings {
    part: usize,
    is_symbol: bool,
    info: TermInfo,
    blob_count: usize,
}

impl Postings {
    pub fn blob_count(&self) -> usize {
        self.blob_count
    }
}

/// One spelling of a word, and blobs that use it in one way.
pub struct Word {
    pub spelling: Name,
    pub occurrence: Occurrence,
    pub postings: Postings,
}

pub struct SymbolTerm {
    pub name: Name,
    pub role: Role,
    pub kind: Kind,
    /// The innermost scope around it.
    pub owner: Name,
    pub postings: Postings,
}

struct Part {
    id: PartId,
    folder: PathBuf,
    open: OpenSegment,
    words: Arc<InvertedIndexReader>,
    symbols: Arc<InvertedIndexReader>,
    vocabulary: Vocabulary,
}

pub struct Terms {
    parts: Arc<[Part]>,
    /// If given, no other blob is listed or counted, and a term that only others have is absent.
    visible: Option<BlobSet>,
}

impl Terms {
    /// Words longer than this many bytes are not indexed, and names are cut to it.
    pub const LONGEST_NAME: usize = keys::LONGEST_NAME;

    pub(crate) fn open(storage: &Storage, ids: &[PartId], next_blob: BlobId) -> Result<Self> {
        let open_part = |&id: &PartId| {
            let folder = storage.path(&Area::Terms.part(id));
            let open = open_segment(&folder)?;
            if open.blobs.iter().any(|&blob| blob >= next_blob) {
                return Err("it names an unknown blob").damaged(&folder);
            }
            let words = open.reader.inverted_index(WORDS).damaged(&folder)?;
            let symbols = open.reader.inverted_index(SYMBOLS).damaged(&folder)?;
            Ok(Part { id, vocabulary: Vocabulary::open(&folder)?, folder, open, words, symbols })
        };
        Ok(Self { parts: ids.iter().map(open_part).collect::<Result<_>>()?, visible: None })
    }

    pub(crate) fn restricted(&self, visible: BlobSet) -> Self {
        Self { parts: self.parts.clone(), visible: Some(visible) }
    }

    fn postings(&self, part: usize, is_symbol: bool, info: TermInfo) -> Result<Postings> {
        let mut postings = Postings { part, is_symbol, blob_count: info.doc_freq as usize, info };
        if self.visible.is_some() {
            let mut count = 0;
            self.for_each_blob(&postings, |_| count += 1)?;
            postings.blob_count = count;
        }
        Ok(postings)
    }

    pub(crate) fn part_blobs(&self) -> impl Iterator<Item = (PartId, &[BlobId])> {
        self.parts.iter().map(|part| (part.id, &part.open.blobs[..]))
    }

    /// Calls `visit` on each term of a part that starts with `prefix`, while it returns true.
    fn scan(
        &self,
        part: usize,
        is_symbol: bool,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], Postings) -> bool,
    ) -> Result<bool> {
        let Part { words, symbols, folder, .. } = &self.parts[part];
        let dictionary = if is_symbol { symbols } else { words }.terms();
        // A prefix is UTF-8, and so is the rest of the name, or it is followed by a small number.
        let end = [prefix, &[u8::MAX]].concat();
        let mut stream = dictionary.range().ge(prefix).lt(end).into_stream().damaged(folder)?;
        while let Some((key, info)) = stream.next() {
            let postings = self.postings(part, is_symbol, info.clone())?;
            if postings.blob_count > 0 && !visit(key, postings) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The words that hold `fragment` and whose folded form is `wanted`. `None` if there are more
    /// than `limit`. Words too long to index are not among them: see [`Self::add_overlong`].
    pub fn words(
        &self,
        fragment: &Fragment,
        wanted: impl Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Option<Vec<Word>>> {
        let needle = match fragment.placement {
            Placement::End => format!("{}\n", fragment.text),
            _ => fragment.text.clone(),
        };
        // All prefixes are found first, so that too many cost no look-up.
        let mut prefixes: Vec<(usize, &str)> = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            if matches!(fragment.placement, Placement::Whole | Placement::Start) {
                prefixes.push((index, &fragment.text));
                continue;
            }
            let found =
                part.vocabulary.holding(&needle).filter_map(|word| str::from_utf8(word).ok());
            let room = limit.saturating_add(1) - prefixes.len();
            prefixes.extend(found.filter(|word| wanted(word)).take(room).map(|word| (index, word)));
            if prefixes.len() > limit {
                return Ok(None);
            }
        }
        let end = if fragment.placement == Placement::Start { "" } else { "\0" };
        let mut words = Vec::new();
        for (part, prefix) in prefixes {
            let is_within_limit =
                self.scan(part, false, [prefix, end].concat().as_bytes(), |key, postings| {
                    if keys::split(key).is_some_and(|(folded, _)| wanted(folded))
                        && let Some((spelling, occurrence)) = keys::read_word(key)
                    {
                        words.push(Word { spelling, occurrence, postings });
                    }
                    fragment.placement != Placement::Start || words.len() <= limit
                })?;
            if !is_within_limit {
                return Ok(None);
            }
        }
        Ok(Some(words))
    }

    /// The first `most` words of each part whose folded form starts with `prefix`.
    pub fn first_words(&self, prefix: &str, most: usize) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        for part in 0..self.parts.len() {
            let end = words.len() + most;
            self.scan(part, false, prefix.as_bytes(), |key, postings| {
                words.extend(keys::read_word(key).map(|(spelling, occurrence)| Word {
                    spelling,
                    occurrence,
                    postings,
                }));
                words.len() < end
            })?;
        }
        Ok(words)
    }

    /// The symbols named `name`. The empty name gives one term for each kind and role.
    pub fn symbols_named(&self, name: &str) -> Result<Vec<SymbolTerm>> {
        self.symbols_starting_with(&format!("{}\0", keys::clip(name)), |_| true)
    }

    /// The symbols named `name` whose innermost scope is named `owner`.
    pub fn symbols_in(&self, owner: &str, name: &str) -> Result<Vec<SymbolTerm>> {
        self.symbols_starting_with(
            &format!("{}\0{}\0", keys::clip(name), keys::clip(owner)),
            |_| true,
        )
    }

    pub fn symbols_starting_with(
        &self,
        prefix: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<SymbolTerm>> {
        let mut symbols = Vec::new();
        for part in 0..self.parts.len() {
            self.scan(part, true, prefix.as_bytes(), |key, postings| {
                if let Some((name, role, kind, owner)) =
                    keys::read_symbol(key).filter(|(name, ..)| wanted(name))
                {
                    symbols.push(SymbolTerm {
                        name: name.into(),
                        role,
                        kind,
                        owner: owner.into(),
                        postings,
                    });
                }
                true
            })?;
        }
        Ok(symbols)
    }

    /// Calls `visit` on the blobs in which something derives from a class called `name`.
    pub fn for_each_deriving(&self, name: &str, mut visit: impl FnMut(BlobId)) -> Result<()> {
        let mut key = Vec::new();
        keys::write_base(&mut key, name);
        for (part, Part { symbols, folder, .. }) in self.parts.iter().enumerate() {
            if let Some(info) = symbols.terms().get(&key).damaged(folder)? {
                self.for_each_blob(&self.postings(part, true, info)?, &mut visit)?;
            }
        }
        Ok(())
    }

    /// Adds the blobs that have a word too long to index.
    pub fn add_overlong(&self, blobs: &mut BlobSet) -> Result<()> {
        for (part, Part { words, folder, .. }) in self.parts.iter().enumerate() {
            if let Some(info) = words.terms().get(keys::OVERLONG).damaged(folder)? {
                self.add_blobs(&self.postings(part, false, info)?, blobs)?;
            }
        }
        Ok(())
    }

    pub fn add_blobs(&self, postings: &Postings, blobs: &mut BlobSet) -> Result<()> {
        self.for_each_blob(postings, |blob| blobs.insert(blob))
    }

    /// Some of the blobs may no longer be in any tree.
    pub fn for_each_blob(&self, postings: &Postings, mut visit: impl FnMut(BlobId)) -> Result<()> {
        let part = &self.parts[postings.part];
        let index = if postings.is_symbol { &part.symbols } else { &part.words };
        let blocks =
            index.read_block_postings_from_terminfo(&postings.info, IndexRecordOption::Basic);
        let mut blocks = blocks.damaged(&part.folder)?;
        while !blocks.docs().is_empty() {
            for &document in blocks.docs() {
                let blob = part.open.blobs.get(document as usize);
                let &blob = blob.ok_or("it lists an unknown document").damaged(&part.folder)?;
                if self.visible.as_ref().is_none_or(|visible| visible.contains(blob)) {
                    visit(blob);
                }
            }
            blocks.advance();
        }
        Ok(())
    }
}
