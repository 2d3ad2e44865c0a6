//! Tells in which stretches of a part's dictionary a piece of a word may be.
//!
//! The words' terms are taken in groups of [`GROUP_TERMS`]. A *gram* is four bytes from any place in
//! a word, filled up with NULs at its end. Neighbours in the dictionary share most of their grams, so
//! a list of groups for each gram is far smaller than a list of words would be.
//!
//! The file has, in order: where each group's first key starts and where the last ends, those keys,
//! the lists, a dictionary of the lists, and where that starts.

use std::io;
use std::path::Path;
use std::sync::Arc;

use concord_model::{AtPath, Result};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use tantivy::directory::{Directory, FileSlice, MmapDirectory, OwnedBytes};
use tantivy::postings::TermInfo;
use tantivy::termdict::{TermDictionary, TermDictionaryBuilder};

use super::errors::unwrapped;
use crate::objects::disk::NewFile;
use crate::terms::keys;

/// Its name within a part's folder.
pub const FILE_NAME: &str = "grams";
/// Reading this many terms costs about as much as finding the first.
const GROUP_TERMS: usize = 256;
const GRAM_BYTES: usize = 4;
const OFFSET_BYTES: usize = size_of::<u64>();

type Lists = FxHashMap<[u8; GRAM_BYTES], List>;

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
    let (first_keys, lists) = survey(words).at(&path)?;
    let mut end = (first_keys.len() + 1) * OFFSET_BYTES;
    for length in [0].into_iter().chain(first_keys.iter().map(Vec::len)) {
        end += length;
        file.write(&(end as u64).to_le_bytes())?;
    }
    file.write(&first_keys.concat())?;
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

/// Each group's first key, and each gram's list.
fn survey(words: &TermDictionary) -> io::Result<(Vec<Vec<u8>>, Lists)> {
    let (mut first_keys, mut lists) = (Vec::new(), Lists::default());
    let (mut terms, mut word, mut before) = (words.stream()?, Vec::new(), Vec::new());
    for number in 0.. {
        let Some((key, _)) = terms.next() else { break };
        if number % GROUP_TERMS == 0 {
            first_keys.push(key.to_vec());
            before.clear();
        }
        word.clear();
        word.extend(keys::split(key).map_or("", |(name, _)| name).bytes());
        word.extend([0; GRAM_BYTES - 1]);
        // The group has the grams of the word before already.
        let shared = word.iter().zip(&before).take_while(|(a, b)| a == b).count();
        for &gram in word[shared.saturating_sub(GRAM_BYTES - 1)..].array_windows() {
            lists.entry(gram).or_default().add(number / GROUP_TERMS).map_err(io::Error::other)?;
        }
        std::mem::swap(&mut word, &mut before);
    }
    Ok((first_keys, lists))
}

/// The grams of one part.
pub struct Grams {
    file: OwnedBytes,
    dictionary: TermDictionary,
    groups: usize,
}

impl Grams {
    /// Maps the file of the part in `folder`, which has `words`.
    pub fn open(folder: &Path, words: &TermDictionary) -> io::Result<Self> {
        let directory = MmapDirectory::open(folder).map_err(unwrapped)?;
        let file = directory.open_read(FILE_NAME.as_ref()).map_err(unwrapped)?.read_bytes()?;
        let end = file.len().saturating_sub(OFFSET_BYTES);
        let start = offset_at(&file, end).filter(|&start| start < end).ok_or_else(cut_short)?;
        let dictionary = TermDictionary::open(FileSlice::new(Arc::new(file.slice(start..end))))?;
        Ok(Self { file, dictionary, groups: words.num_terms().div_ceil(GROUP_TERMS) })
    }

    /// The stretches of terms whose words may hold `needle`, in order, each as its first key and its
    /// length. `needle` may end with a NUL, to mean the word's end.
    pub fn stretches(&self, needle: &[u8]) -> io::Result<Vec<(&[u8], usize)>> {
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
        let runs = groups.ones().map(|group| (group, 1)).coalesce(|a, b| match a.0 + a.1 == b.0 {
            true => Ok((a.0, a.1 + 1)),
            false => Err((a, b)),
        });
        let stretch = |(first, count)| Some((self.first_key(first)?, count * GROUP_TERMS));
        runs.map(stretch).collect::<Option<_>>().ok_or_else(cut_short)
    }

    fn first_key(&self, group: usize) -> Option<&[u8]> {
        let start = |group| offset_at(&self.file, group * OFFSET_BYTES);
        self.file.get(start(group)?..start(group + 1)?)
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
