//! Tells in which stretches of a part's dictionary a piece of a word may be.
//!
//! The words' terms are taken in *groups*, each of which the dictionary compresses as one block.
//! A *gram* is four bytes from any place in a word, filled up with NULs at its end. Neighbours in the
//! dictionary share most of their grams, so a list of groups for each gram is far smaller than a list
//! of words would be.
//!
//! The file has, in order: where each [`Group`] starts and where the last ends, those groups, the
//! lists, a dictionary of the lists, and where that starts.

use std::collections::VecDeque;
use std::io;
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

use concord_model::{AtPath, Result};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tantivy::HasLen;
use tantivy::directory::{Directory, FileSlice, MmapDirectory, OwnedBytes};
use tantivy::postings::TermInfo;
use tantivy::termdict::{TermDictionary, TermDictionaryBuilder};

use super::errors::unwrapped;
use crate::objects::disk::NewFile;
use crate::terms::keys;

/// Its name within a part's folder.
pub const FILE_NAME: &str = "grams";
/// Tantivy ends a block at 4,000 bytes, so none has more terms than this.
const MOST_GROUP_TERMS: usize = 2048;
const GRAM_BYTES: usize = 4;
const OFFSET_BYTES: usize = size_of::<u64>();

type Lists = FxHashMap<[u8; GRAM_BYTES], List>;

/// Terms that follow each other in the dictionary.
#[derive(Serialize, Deserialize)]
pub struct Group<'a> {
    pub first_key: &'a [u8],
    pub terms: usize,
}

/// The groups that have one gram, each as its distance from the one before.
#[derive(Default)]
struct List {
    bytes: Vec<u8>,
    /// One more than the last group.
    end: usize,
}

impl List {
    fn add(&mut self, group: usize) -> postcard::Result<()> {
        if group >= self.end {
            let gap = group - std::mem::replace(&mut self.end, group + 1);
            self.bytes = postcard::to_extend(&gap, std::mem::take(&mut self.bytes))?;
        }
        Ok(())
    }
}

/// Indexes `words` for the part in `folder`.
pub fn write(folder: &Path, words: &TermDictionary) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let mut file = NewFile::create(&path)?;
    let (groups, lists) = survey(words).at(&path)?;
    let mut end = (groups.len() + 1) * OFFSET_BYTES;
    for length in [0].into_iter().chain(groups.iter().map(Vec::len)) {
        end += length;
        file.write(&(end as u64).to_le_bytes())?;
    }
    file.write(&groups.concat())?;
    let mut dictionary = TermDictionaryBuilder::create(Vec::new()).at(&path)?;
    for (gram, list) in lists.into_iter().sorted_unstable_by_key(|&(gram, _)| gram) {
        let postings_range = end..end + list.bytes.len();
        end = postings_range.end;
        dictionary.insert(gram, &TermInfo { postings_range, ..TermInfo::default() }).at(&path)?;
        file.write(&list.bytes)?;
    }
    file.write(&dictionary.finish().at(&path)?)?;
    file.write(&(end as u64).to_le_bytes())?;
    file.finish()
}

/// Each group, as it is stored, and each gram's list.
fn survey(words: &TermDictionary) -> io::Result<(Vec<Vec<u8>>, Lists)> {
    // Tantivy does not list its blocks. Two keys are in one if as many bytes follow its start.
    let block = |key: &[u8]| {
        words.file_slice_for_range((Bound::Included(key), Bound::Unbounded), None).len()
    };
    let (mut groups, mut lists) = (Vec::new(), Lists::default());
    let (mut stream, mut ahead) = (words.stream()?, VecDeque::new());
    loop {
        while ahead.len() < MOST_GROUP_TERMS
            && let Some((key, _)) = stream.next()
        {
            ahead.push_back(key.to_vec());
        }
        let Some(first_key) = ahead.front() else { return Ok((groups, lists)) };
        let first_block = block(first_key);
        let terms = ahead.partition_point(|key| block(key) == first_block);
        groups.push(postcard::to_stdvec(&Group { first_key, terms }).map_err(io::Error::other)?);
        add_grams(&mut lists, groups.len() - 1, ahead.drain(..terms)).map_err(io::Error::other)?;
    }
}

fn add_grams(
    lists: &mut Lists,
    group: usize,
    keys: impl Iterator<Item = Vec<u8>>,
) -> postcard::Result<()> {
    let mut before = Vec::new();
    for mut word in keys {
        word.truncate(keys::split(&word).map_or(0, |(name, _)| name.len()));
        word.extend([0; GRAM_BYTES - 1]);
        // The group has the grams of the word before already.
        let shared = word.iter().zip(&before).take_while(|(a, b)| a == b).count();
        for &gram in word[shared.saturating_sub(GRAM_BYTES - 1)..].array_windows() {
            lists.entry(gram).or_default().add(group)?;
        }
        before = word;
    }
    Ok(())
}

/// The grams of one part.
pub struct Grams {
    file: OwnedBytes,
    dictionary: TermDictionary,
    groups: usize,
}

impl Grams {
    /// Maps the file of the part in `folder`.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let directory = MmapDirectory::open(folder).map_err(unwrapped)?;
        let file = directory.open_read(FILE_NAME.as_ref()).map_err(unwrapped)?.read_bytes()?;
        let end = file.len().saturating_sub(OFFSET_BYTES);
        let start = offset_at(&file, end).filter(|&start| start < end).ok_or_else(cut_short)?;
        let dictionary = TermDictionary::open(FileSlice::new(Arc::new(file.slice(start..end))))?;
        // The first group starts where the offsets end.
        let offsets = offset_at(&file, 0).filter(|&first| first <= start).ok_or_else(cut_short)?;
        Ok(Self { file, dictionary, groups: (offsets / OFFSET_BYTES).saturating_sub(1) })
    }

    /// The groups whose words may hold `needle`, in order, with neighbours joined. `needle` may end
    /// with a NUL, to mean the word's end.
    pub fn stretches(&self, needle: &[u8]) -> io::Result<Vec<Group<'_>>> {
        let mut groups = FixedBitSet::with_capacity(self.groups);
        groups.insert_range(..);
        // No gram starts at a word's end, and every word has one.
        let needle = if needle == [0] { &[] } else { needle };
        for start in needle.windows(needle.len().clamp(1, GRAM_BYTES)) {
            groups &= self.groups_of(start)?;
            if groups.count_ones(..) <= 1 {
                break;
            }
        }
        let mut stretches: Vec<Group> = Vec::new();
        for number in groups.ones() {
            let group = self.group(number).ok_or_else(cut_short)?;
            match stretches.last_mut().filter(|_| groups.contains(number - 1)) {
                Some(stretch) => stretch.terms = stretch.terms.saturating_add(group.terms),
                None => stretches.push(group),
            }
        }
        Ok(stretches)
    }

    fn group(&self, number: usize) -> Option<Group<'_>> {
        let start = |number| offset_at(&self.file, number * OFFSET_BYTES);
        postcard::from_bytes(self.file.get(start(number)?..start(number + 1)?)?).ok()
    }

    /// The groups that have a gram with this `start`.
    fn groups_of(&self, start: &[u8]) -> io::Result<FixedBitSet> {
        let mut groups = FixedBitSet::with_capacity(self.groups);
        // No byte of UTF-8 is so high.
        let end = [start, &[u8::MAX]].concat();
        let mut grams = self.dictionary.range().ge(start).lt(end).into_stream()?;
        while let Some((_, info)) = grams.next() {
            let mut list = self.file.get(info.postings_range.clone()).ok_or_else(cut_short)?;
            let mut next = 0usize;
            while !list.is_empty() {
                let gap: usize;
                (gap, list) = postcard::take_from_bytes(list).map_err(io::Error::other)?;
                next = next.saturating_add(gap);
                if next >= self.groups {
                    return Err(io::Error::other("it lists an unknown word"));
                }
                groups.insert(next);
                next += 1;
            }
        }
        Ok(groups)
    }
}

fn offset_at(file: &[u8], at: usize) -> Option<usize> {
    Some(u64::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize)
}

fn cut_short() -> io::Error {
    io::Error::other("its grams are cut short")
}
