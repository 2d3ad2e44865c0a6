//! Looks terms up, in all parts at once.

use std::path::PathBuf;
use std::sync::Arc;

use concord_model::{AtPath, BlobId, BlobSet, Result};
use memchr::memmem::Finder;
use tantivy::InvertedIndexReader;
use tantivy::postings::TermInfo;
use tantivy::schema::IndexRecordOption;

use super::errors::unwrapped;
use super::grams::{Grams, Group};
use super::segment::{OpenSegment, SYMBOLS, WORDS, open_segment};
use super::vocabulary::{self, Vocabulary};
use crate::layout::PartId;
use crate::terms::interface::{Keys, Limit, Lookup, Postings, TermReader, VisitTerm};
use crate::terms::keys::{self, Field};

/// One part, opened.
pub struct Part {
    id: PartId,
    folder: PathBuf,
    /// The blob of each document.
    blobs: Vec<BlobId>,
    words: Arc<InvertedIndexReader>,
    symbols: Arc<InvertedIndexReader>,
    pieces: Pieces,
}

/// How a part's words are found by a piece of them.
enum Pieces {
    Grams(Grams),
    Format1(Vocabulary),
}

impl Part {
    /// Maps the files in `folder`. None of them is kept open.
    pub fn open(id: PartId, folder: PathBuf) -> Result<Self> {
        let OpenSegment { reader, blobs, .. } = open_segment(&folder)?;
        let words = reader.inverted_index(WORDS).map_err(unwrapped).at(&folder)?;
        let symbols = reader.inverted_index(SYMBOLS).map_err(unwrapped).at(&folder)?;
        let pieces = if folder.join(vocabulary::FILE_NAME).try_exists().at(&folder)? {
            Pieces::Format1(Vocabulary::open(&folder)?)
        } else {
            Pieces::Grams(Grams::open(&folder).at(&folder)?)
        };
        Ok(Self { id, pieces, folder, blobs, words, symbols })
    }

    fn index(&self, field: Field) -> &InvertedIndexReader {
        match field {
            Field::Words => &self.words,
            Field::Symbols => &self.symbols,
        }
    }
}

/// Where one list of postings is.
struct Address {
    part: usize,
    field: Field,
    info: TermInfo,
}

/// All the parts of an index.
pub struct Reader(pub Vec<Part>);

impl TermReader for Reader {
    fn parts(&self) -> Vec<(PartId, &[BlobId])> {
        self.0.iter().map(|part| (part.id, &part.blobs[..])).collect()
    }

    fn find(
        &self,
        lookups: &[Lookup],
        visible: Option<&BlobSet>,
        visit: &mut VisitTerm,
    ) -> Result<Vec<bool>> {
        let answer = |(number, lookup)| {
            let visit = &mut |key: &[u8], postings| visit(number, key, postings);
            Search { reader: self, lookup, visible, visit }.run()
        };
        lookups.iter().enumerate().map(answer).collect()
    }

    fn read(
        &self,
        lists: &[&Postings],
        visible: Option<&BlobSet>,
        visit: &mut dyn FnMut(usize, &[BlobId]),
    ) -> Result<()> {
        lists.iter().enumerate().try_for_each(|(number, list)| {
            self.read_at(list.address(), visible, |blobs| visit(number, blobs))
        })
    }
}

/// Takes a term's field and key, and its blobs.
pub type VisitWhole<'a> = dyn FnMut(Field, &[u8], &[BlobId]) -> Result<()> + 'a;

impl Reader {
    /// Visits every term of `part`, in order, and gives the blobs that it has.
    pub fn for_each_term(part: Part, visit: &mut VisitWhole) -> Result<Vec<BlobId>> {
        let (reader, mut blobs) = (Self(vec![part]), Vec::new());
        let part = &reader.0[0];
        for field in [Field::Words, Field::Symbols] {
            let mut terms = part.index(field).terms().stream().damaged(&part.folder)?;
            while let Some((key, info)) = terms.next() {
                blobs.clear();
                let address = Address { part: 0, field, info: info.clone() };
                reader.read_at(&address, None, |some| blobs.extend(some))?;
                visit(field, key, &blobs)?;
            }
        }
        Ok(part.blobs.clone())
    }

    fn read_at(
        &self,
        Address { part, field, info }: &Address,
        visible: Option<&BlobSet>,
        mut visit: impl FnMut(&[BlobId]),
    ) -> Result<()> {
        let part = &self.0[*part];
        let blocks =
            part.index(*field).read_block_postings_from_terminfo(info, IndexRecordOption::Basic);
        let mut blocks = blocks.damaged(&part.folder)?;
        while !blocks.docs().is_empty() {
            let mut blobs = Vec::with_capacity(blocks.docs().len());
            for &document in blocks.docs() {
                let blob = part.blobs.get(document as usize);
                let &blob = blob.ok_or("it lists an unknown document").damaged(&part.folder)?;
                if visible.is_none_or(|visible| visible.contains(blob)) {
                    blobs.push(blob);
                }
            }
            visit(&blobs);
            blocks.advance();
        }
        Ok(())
    }
}

/// One lookup, under way.
struct Search<'a> {
    reader: &'a Reader,
    lookup: &'a Lookup<'a>,
    visible: Option<&'a BlobSet>,
    visit: &'a mut dyn FnMut(&[u8], Postings),
}

impl Search<'_> {
    /// False if it is given up.
    fn run(&mut self) -> Result<bool> {
        match &self.lookup.keys {
            Keys::Exactly(key) => self.exactly(key),
            Keys::StartingWith(prefix) => self.starting_with(prefix),
            Keys::NameHolding(text) => self.holding(text, false),
            Keys::NameEndingWith(text) => self.holding(text, true),
        }
    }

    fn exactly(&mut self, key: &[u8]) -> Result<bool> {
        for (number, part) in self.reader.0.iter().enumerate() {
            let dictionary = part.index(self.lookup.field).terms();
            if let Some(info) = dictionary.get(key).damaged(&part.folder)? {
                self.offer(number, key, &info)?;
            }
        }
        Ok(true)
    }

    fn starting_with(&mut self, prefix: &str) -> Result<bool> {
        let mut count = 0;
        for part in 0..self.reader.0.len() {
            let most = match self.lookup.limit {
                Limit::None => usize::MAX,
                Limit::First(most) => most,
                Limit::GiveUpPast(limit) => limit.saturating_add(1) - count,
            };
            count += self.scan(part, prefix, most)?;
            if matches!(self.lookup.limit, Limit::GiveUpPast(limit) if count > limit) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holding(&mut self, text: &str, is_end: bool) -> Result<bool> {
        let Lookup { wanted, limit, .. } = *self.lookup;
        let mut room = if let Limit::GiveUpPast(limit) = limit { limit } else { usize::MAX };
        for (number, part) in self.reader.0.iter().enumerate() {
            let most = room.saturating_add(1);
            let count = match &part.pieces {
                Pieces::Grams(grams) => self.sift(number, grams, text, is_end, most)?,
                Pieces::Format1(vocabulary) => {
                    let needle = if is_end { format!("{text}\n") } else { text.into() };
                    let names = vocabulary.holding(&needle).flat_map(str::from_utf8);
                    // All names are found first, so that too many cost no look-up.
                    let names: Vec<_> = names.filter(|name| wanted(name)).take(most).collect();
                    for name in names.iter().filter(|_| names.len() < most) {
                        self.scan(number, &format!("{name}\0"), usize::MAX)?;
                    }
                    names.len()
                }
            };
            let Some(left) = room.checked_sub(count) else { return Ok(false) };
            room = left;
        }
        Ok(true)
    }

    /// Visits the terms of the first `most` words of a part that hold `text`, and counts the words.
    fn sift(
        &mut self,
        number: usize,
        grams: &Grams,
        text: &str,
        is_end: bool,
        most: usize,
    ) -> Result<usize> {
        let Part { words, folder, .. } = &self.reader.0[number];
        let needle = if is_end { format!("{text}\0") } else { text.into() };
        let (finder, mut latest, mut count) = (Finder::new(&needle), Vec::new(), 0);
        for Group { first_key, terms } in grams.stretches(needle.as_bytes()).damaged(folder)? {
            let mut stream = words.terms().range().ge(first_key).into_stream().damaged(folder)?;
            for _ in 0..terms {
                let Some((key, info)) = stream.next() else { break };
                let Some(found) = finder.find(key) else { continue };
                // What follows the name in a key may happen to hold the text too.
                let name = keys::split(key).map_or("", |(name, _)| name).as_bytes();
                let is_in_name = !name.is_empty() && found + text.len() <= name.len();
                if is_in_name && self.offer(number, key, info)? && name != latest {
                    name.clone_into(&mut latest);
                    count += 1;
                    if count == most {
                        return Ok(count);
                    }
                }
            }
        }
        Ok(count)
    }

    /// Visits the first `most` terms of a part that start with `prefix`, and counts them.
    fn scan(&mut self, number: usize, prefix: &str, most: usize) -> Result<usize> {
        let part = &self.reader.0[number];
        // A prefix is UTF-8, and so is the rest of the name, or it is followed by a small number.
        let end = [prefix.as_bytes(), &[u8::MAX]].concat();
        let range = part.index(self.lookup.field).terms().range().ge(prefix).lt(end);
        let (mut stream, mut count) = (range.into_stream().damaged(&part.folder)?, 0);
        while count < most
            && let Some((key, info)) = stream.next()
        {
            count += usize::from(self.offer(number, key, info)?);
        }
        Ok(count)
    }

    /// Visits a term if it is wanted and visible, and says whether it is.
    fn offer(&mut self, part: usize, key: &[u8], info: &TermInfo) -> Result<bool> {
        if !keys::split(key).is_some_and(|(name, _)| (self.lookup.wanted)(name)) {
            return Ok(false);
        }
        let address = Address { part, field: self.lookup.field, info: info.clone() };
        let mut blob_count = info.doc_freq as usize;
        if self.visible.is_some() {
            blob_count = 0;
            self.reader.read_at(&address, self.visible, |blobs| blob_count += blobs.len())?;
        }
        if blob_count > 0 {
            (self.visit)(key, Postings::new(blob_count, address));
        }
        Ok(blob_count > 0)
    }
}
