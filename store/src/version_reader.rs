//! Reads and searches versions of a file, so that the lines which they share cost only once.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use concord_model::Result;

use crate::blob::{Frame, PackedBlock};
use crate::delta::Run;
use crate::layout::PartId;

/// Where in a text something was found.
type Hits = Vec<Range<usize>>;

/// Keeps the whole blocks that it read last, and what was found in them.
pub struct VersionReader {
    kept: VecDeque<Kept>,
    /// How much text it may keep, beside the blocks that are in use.
    room: usize,
}

struct Kept {
    address: (PartId, u64),
    text: Arc<String>,
    /// By the number of each search.
    hits: Vec<(usize, Hits)>,
}

/// The block that a [`VersionReader`] read last.
pub struct SharedBlock<'r> {
    reader: &'r mut VersionReader,
    text: Arc<String>,
    /// The places among the kept blocks of those that it borrows from, or else of itself.
    sources: Vec<usize>,
    /// `None` if it is stored whole.
    runs: Option<Vec<Run>>,
}

impl VersionReader {
    /// One that keeps about `room` bytes.
    pub fn new(room: usize) -> Self {
        Self { kept: VecDeque::new(), room }
    }

    /// Decompresses `block`, and as much of its base as is not kept.
    pub fn read(&mut self, block: PackedBlock) -> Result<SharedBlock<'_>> {
        let lenders = block.lenders();
        let mut bytes: usize = self.kept.iter().map(|kept| kept.text.len()).sum();
        let is_lent = |kept: &Kept| lenders.iter().any(|frame| frame.address() == kept.address);
        while let Some(old) = self.kept.pop_front_if(|old| bytes > self.room && !is_lent(old)) {
            bytes -= old.text.len();
        }
        if lenders.is_empty() {
            let place = self.keep(block.frame(), || block.text())?;
            let text = self.kept[place].text.clone();
            return Ok(SharedBlock { reader: self, text, sources: vec![place], runs: None });
        }
        let sources = lenders.iter().map(|&frame| self.keep(frame, || frame.text()));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let lent: Vec<_> = sources.iter().map(|&place| self.kept[place].text.clone()).collect();
        let (text, runs) = block.rebuilt(&lent)?;
        Ok(SharedBlock { reader: self, text: text.into(), sources, runs: Some(runs) })
    }

    /// The place of `frame` among the kept blocks.
    fn keep(&mut self, frame: Frame, read: impl FnOnce() -> Result<String>) -> Result<usize> {
        let address = frame.address();
        if let Some(place) = self.kept.iter().position(|kept| kept.address == address) {
            return Ok(place);
        }
        self.kept.push_back(Kept { address, text: read()?.into(), hits: Vec::new() });
        Ok(self.kept.len() - 1)
    }
}

impl SharedBlock<'_> {
    /// Its lines.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What `find` gives for its text. `find` must judge each line alone, give its hits in order,
    /// and be the same whenever `search` is. It is also shown lines that only the base has, but no
    /// hit in those is returned.
    pub fn find<E>(
        &mut self,
        search: usize,
        find: impl Fn(&str) -> Result<Hits, E>,
    ) -> Result<Hits, E> {
        let (mut lent, mut start) = (Vec::new(), 0);
        for &place in &self.sources {
            let Kept { text, hits, .. } = &mut self.reader.kept[place];
            match hits.iter().find(|(other, _)| *other == search) {
                Some((_, known)) => lent.extend(moved(known, 0, start)),
                None => {
                    let found = find(text)?;
                    lent.extend(moved(&found, 0, start));
                    // Only the text counts against the room, so the hits must be small beside it.
                    if size_of_val(&found[..]) <= text.len() / 4 {
                        hits.push((search, found));
                    }
                }
            }
            start += text.len();
        }
        let Some(runs) = &self.runs else { return Ok(lent) };
        let (mut hits, mut at) = (Vec::new(), 0);
        let end = Run { start: self.text.len(), source: 0..0 };
        for Run { start, source } in runs.iter().chain([&end]) {
            if at < *start {
                hits.extend(moved(&find(&self.text[at..*start])?, 0, at));
            }
            let [first, last] =
                [source.start, source.end].map(|edge| lent.partition_point(|hit| hit.start < edge));
            hits.extend(moved(&lent[first..last], source.start, *start));
            at = start + source.len();
        }
        Ok(hits)
    }
}

/// Where `hits` are once the text at `from` is at `to`.
fn moved(hits: &[Range<usize>], from: usize, to: usize) -> impl Iterator<Item = Range<usize>> {
    hits.iter().map(move |hit| hit.start - from + to..hit.end - from + to)
}
