//! One distinct content as it is read: its text in blocks of whole lines, and its analysis.
//!
//! `record` says how it is stored. Nothing here shows any text of a base but the lines that are
//! copied from it, since a base may belong to a tree that the reader must not see.

use std::io;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Mutex};

use concord_model::{Analysis, AtPath, Needs, Result};

use crate::codec::{content_size, decompress, decompress_after, from_bytes};
use crate::delta::{Delta, Run};
use crate::layout::PartId;
use crate::pack::{Pack, Slot};
use crate::record::{
    Borrowing, Header, LONGEST_SHARED_BLOCK, Original, Unpacked, Window, with_crlf,
};
use crate::records::{AnalysisRecord, NeedsRecord};

/// A stored content, opened.
pub struct Blob<'a> {
    blocks: Vec<Block<'a>>,
    analysis: Extra<'a>,
    needs: Extra<'a>,
    original: Original,
    original_bytes: Extra<'a>,
}

/// A run of whole lines that starts outside any comment or string.
pub struct Block<'a> {
    pub lines: Range<u32>,
    frame: Frame<'a>,
    borrowed: Option<(Arc<Base<'a>>, Window)>,
}

/// The blocks of the blob that another borrows from.
struct Base<'a> {
    blocks: Vec<Frame<'a>>,
    /// The block that was read last, with its number. The next window often starts with it.
    latest: Mutex<Option<(usize, Arc<String>)>>,
}

impl Base<'_> {
    fn text(&self, number: usize) -> Result<Arc<String>> {
        let mut latest = self.latest.lock().expect("no holder panics");
        if let Some((_, text)) = latest.as_ref().filter(|(known, _)| *known == number) {
            return Ok(text.clone());
        }
        let text = self.blocks[number].text()?;
        Ok(latest.insert((number, Arc::new(text))).1.clone())
    }
}

/// Where one zstd frame is.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pack: &'a Pack,
    offset: u64,
    length: u32,
}

impl Frame<'_> {
    /// No other frame of the index has the same.
    pub fn address(&self) -> (PartId, u64) {
        (self.pack.id, self.offset)
    }

    /// The lines of a block that is stored whole.
    pub fn text(&self) -> Result<String> {
        String::from_utf8(self.bytes()?).damaged(&self.pack.path)
    }

    fn stored(&self) -> Result<Vec<u8>> {
        self.pack.read(self.offset, self.length)
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        decompress(&self.stored()?).damaged(&self.pack.path)
    }
}

/// A frame that is not text, and the one of the base that it is compressed after.
struct Extra<'a> {
    frame: Frame<'a>,
    before: Option<Frame<'a>>,
}

impl Extra<'_> {
    fn bytes(&self) -> Result<Vec<u8>> {
        match self.before {
            _ if self.frame.length == 0 => Ok(Vec::new()),
            None => self.frame.bytes(),
            Some(before) => decompress_after(&before.bytes()?, &self.frame.stored()?)
                .damaged(&self.frame.pack.path),
        }
    }

    fn value<T: Default>(&self, read: fn(&[u8]) -> io::Result<T>) -> Result<T> {
        if self.frame.length == 0 {
            return Ok(T::default());
        }
        read(&self.bytes()?).damaged(&self.frame.pack.path)
    }
}

impl Block<'_> {
    /// Reads its lines.
    pub fn text(&self) -> Result<String> {
        self.fetch()?.text()
    }

    /// Reads it as it is stored. A block is small, unless it has a very long line or comment.
    pub fn fetch(&self) -> Result<PackedBlock<'_>> {
        Ok(PackedBlock { frame: self.frame.stored()?, block: self })
    }
}

/// A block that is read, and still compressed.
pub struct PackedBlock<'a> {
    frame: Vec<u8>,
    block: &'a Block<'a>,
}

impl<'a> PackedBlock<'a> {
    /// Where it is.
    pub(super) fn frame(&self) -> Frame<'a> {
        self.block.frame
    }

    /// The blocks of its base that it borrows from.
    pub(super) fn lenders(&self) -> &'a [Frame<'a>] {
        self.block
            .borrowed
            .as_ref()
            .map_or(&[], |(base, window)| &base.blocks[window.blocks.clone()])
    }

    /// How long its text is.
    pub fn text_bytes(&self) -> usize {
        match &self.block.borrowed {
            Some((_, window)) => window.text_bytes,
            None => content_size(&self.frame).unwrap_or(0),
        }
    }

    /// Its lines.
    pub fn text(self) -> Result<String> {
        let path = &self.block.frame.pack.path;
        let Some((base, window)) = &self.block.borrowed else {
            return String::from_utf8(decompress(&self.frame).damaged(path)?).damaged(path);
        };
        let lent = window.blocks.clone().map(|number| base.text(number));
        Ok(self.rebuilt(&lent.collect::<Result<Vec<_>>>()?)?.0)
    }

    /// Its lines, and the runs of them that are copied from the blocks that are `lent`.
    pub(super) fn rebuilt(&self, lent: &[Arc<String>]) -> Result<(String, Vec<Run>)> {
        let rebuild = |base: &str| {
            let delta: Delta = from_bytes(&decompress_after(base.as_bytes(), &self.frame)?)?;
            let misfit = || io::Error::other("a difference does not fit its base");
            delta.apply(base, self.text_bytes()).ok_or_else(misfit)
        };
        let rebuilt = match lent {
            [only] => rebuild(only),
            _ => rebuild(&lent.iter().map(|text| text.as_str()).collect::<Vec<_>>().concat()),
        };
        rebuilt.damaged(&self.block.frame.pack.path)
    }
}

impl<'a> Blob<'a> {
    /// Reads the header of the record in `slot`. `base` is that of the slot, opened.
    pub(super) fn open(pack: &'a Pack, slot: &Slot, base: Option<Self>) -> Result<Self> {
        let head = pack.read(slot.offset, slot.header_length)?;
        let (header, _) = head
            .split_last_chunk()
            .filter(|&(header, checksum)| crc32fast::hash(header).to_le_bytes() == *checksum)
            .ok_or("a record's checksum is wrong")
            .damaged(&pack.path)?;
        let (header, rest) = postcard::take_from_bytes::<Header>(header).damaged(&pack.path)?;
        let mut used = slot.header_length;
        let mut take = |length: u32| {
            let length = length.min(slot.length.saturating_sub(used));
            used += length;
            Frame { pack, offset: slot.offset + u64::from(used - length), length }
        };
        let mut blocks = Vec::with_capacity(header.blocks.len());
        let mut line = 1u32;
        for (lines, length) in header.blocks {
            let lines = line..line.saturating_add(lines);
            line = lines.end;
            blocks.push(Block { lines, frame: take(length), borrowed: None });
        }
        let [analysis, needs, original_bytes] =
            [header.analysis_length, header.needs_length, u32::MAX]
                .map(|length| Extra { frame: take(length), before: None });
        let mut blob = Self { blocks, analysis, needs, original: header.original, original_bytes };
        if let Some(base) = base {
            from_bytes(rest).and_then(|what| blob.borrow(base, what)).damaged(&pack.path)?;
        }
        Ok(blob)
    }

    fn borrow(&mut self, base: Self, borrowing: Borrowing) -> io::Result<()> {
        let extras = [&mut self.analysis, &mut self.needs, &mut self.original_bytes];
        for ((own, lent), borrows) in extras.into_iter().zip(base.extras()).zip(borrowing.extras) {
            own.before = borrows.then_some(lent.frame);
        }
        let blocks = base.blocks.iter().map(|block| block.frame).collect();
        let base = Arc::new(Base { blocks, latest: Mutex::default() });
        for (block, window) in self.blocks.iter_mut().zip(borrowing.blocks) {
            let Some(window) = window else { continue };
            if base.blocks.get(window.blocks.clone()).is_none()
                || window.text_bytes > LONGEST_SHARED_BLOCK
            {
                return Err(io::Error::other("a record does not fit its base"));
            }
            block.borrowed = Some((base.clone(), window));
        }
        Ok(())
    }

    fn extras(&self) -> [&Extra<'a>; 3] {
        [&self.analysis, &self.needs, &self.original_bytes]
    }

    /// Each frame has a checksum, so reading it verifies it.
    pub(super) fn verify(&self) -> Result<()> {
        self.blocks.iter().try_for_each(|block| block.text().map(drop))?;
        self.extras().iter().try_for_each(|extra| extra.bytes().map(drop))
    }

    /// Reads all of it, so that it can be stored in another way.
    pub(super) fn unpack(&self) -> Result<Unpacked<'static>> {
        let (mut text, mut blocks) = (String::new(), Vec::new());
        for block in &self.blocks {
            let start = text.len();
            text += &block.text()?;
            blocks.push(start..text.len());
        }
        let [analysis, needs, original_bytes] = self.extras().map(Extra::bytes);
        let extras = [analysis?.into(), needs?.into(), original_bytes?.into()];
        Ok(Unpacked { text: text.into(), blocks, extras, original: self.original })
    }

    /// None for a binary file.
    pub fn blocks(&self) -> &[Block<'a>] {
        &self.blocks
    }

    /// How many lines its text has.
    pub fn line_count(&self) -> u32 {
        self.blocks.last().map_or(0, |block| block.lines.end - 1)
    }

    /// The whole text, with LF for line ends.
    pub fn text(&self) -> Result<String> {
        self.blocks.iter().map(Block::text).collect()
    }

    /// The lines `wanted` and maybe more around them, with the number of the first.
    pub fn text_around(&self, wanted: RangeInclusive<u32>) -> Result<(u32, String)> {
        let start = self.blocks.partition_point(|block| block.lines.end <= *wanted.start());
        let blocks =
            self.blocks[start..].iter().take_while(|block| block.lines.start <= *wanted.end());
        let first_line = self.blocks.get(start).map_or(*wanted.start(), |block| block.lines.start);
        Ok((first_line, blocks.map(Block::text).collect::<Result<_>>()?))
    }

    /// What the content alone shows. [`super::File::analysis`] adds what linking found.
    pub fn analysis(&self) -> Result<Analysis> {
        self.analysis.value(AnalysisRecord::from_stored).map(Analysis::from)
    }

    /// Its includes and macros.
    pub fn needs(&self) -> Result<Needs> {
        self.needs.value(from_bytes::<NeedsRecord>).map(Needs::from)
    }

    /// How the file's own lines end, if its bytes are those of its blocks but for that.
    pub fn line_end(&self) -> Option<&'static str> {
        match self.original {
            Original::Text => Some("\n"),
            Original::TextWithCrlf => Some("\r\n"),
            Original::Stored => None,
        }
    }

    /// The file as it was read.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        match self.original {
            Original::Text => Ok(self.text()?.into()),
            Original::TextWithCrlf => Ok(with_crlf(&self.text()?).into()),
            Original::Stored => self.original_bytes.bytes(),
        }
    }
}
