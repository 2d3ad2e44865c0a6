//! One distinct content as it is stored: its text in blocks of whole lines, and its analysis.
//!
//! A record is a header, the header's CRC, and then one zstd frame for each block, for the
//! analysis, for its needs, and for the original bytes where the text does not give them.

use std::io;
use std::ops::{Range, RangeInclusive};

use concord_model::{Analysis, AtPath, Categories, Needs, Occurrence, Result};
use memchr::memchr_iter;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::codec::{compress, content_size, decode, decompress, encode};
use crate::facts::Marks;
use crate::pack::{Pack, Record, Slot};
use crate::records::{AnalysisRecord, NeedsRecord};

/// All that is stored and indexed of one blob. The store works none of it out.
pub struct Content<'a> {
    /// The file as it was read.
    pub bytes: &'a [u8],
    /// Its text, with LF for line ends. Empty if it has none.
    pub text: &'a str,
    /// The text again, as runs of whole lines. Each can be read back without the others.
    pub blocks: Vec<&'a str>,
    /// Each distinct word of the text, with its most telling use.
    pub words: FxHashMap<&'a str, Occurrence>,
    pub analysis: Analysis,
    pub marks: Marks,
    /// What the text says of the file.
    pub categories: Categories,
}

#[derive(Serialize, Deserialize)]
struct Header {
    /// Each block's count of lines and stored length.
    blocks: Vec<(u32, u32)>,
    /// Zero if there is nothing in the analysis.
    analysis_length: u32,
    needs_length: u32,
    original: Original,
}

/// How to get the file's own bytes back.
#[derive(Serialize, Deserialize)]
enum Original {
    Text,
    TextWithCrlf,
    Stored,
}

/// Compresses `content` into the bytes that a pack keeps.
pub fn encode_record(content: Content) -> io::Result<Record> {
    let Content { bytes, text, blocks, mut analysis, .. } = content;
    let needs = std::mem::take(&mut analysis.needs);
    let mut frames = Vec::new();
    let mut append = |frame: Vec<u8>| {
        frames.extend_from_slice(&frame);
        frame.len() as u32
    };
    let mut header = Header {
        blocks: Vec::new(),
        analysis_length: 0,
        needs_length: 0,
        original: Original::Text,
    };
    for block in blocks {
        let lines =
            memchr_iter(b'\n', block.as_bytes()).count() + usize::from(!block.ends_with('\n'));
        header.blocks.push((lines as u32, append(compress(block.as_bytes())?)));
    }
    if !analysis.symbols.is_empty() || !analysis.problems.is_empty() {
        header.analysis_length = append(encode(&AnalysisRecord::from(analysis))?);
    }
    if needs != Needs::default() {
        header.needs_length = append(encode(&NeedsRecord::from(needs))?);
    }
    if text.as_bytes() != bytes {
        header.original = Original::TextWithCrlf;
        if with_crlf(text).as_bytes() != bytes {
            header.original = Original::Stored;
            append(compress(bytes)?);
        }
    }
    let mut record = postcard::to_stdvec(&header).map_err(io::Error::other)?;
    record.extend(crc32fast::hash(&record).to_le_bytes());
    let header_length = record.len() as u32;
    record.extend(frames);
    Ok(Record { bytes: record, header_length })
}

fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

/// A stored content, opened.
pub struct Blob<'a> {
    blocks: Vec<Block<'a>>,
    analysis: Frame<'a>,
    needs: Frame<'a>,
    original: Original,
    original_frame: Frame<'a>,
}

/// A run of whole lines that starts outside any comment or string.
pub struct Block<'a> {
    pub lines: Range<u32>,
    frame: Frame<'a>,
}

struct Frame<'a> {
    pack: &'a Pack,
    offset: u64,
    length: u32,
}

impl Frame<'_> {
    fn bytes(&self) -> Result<Vec<u8>> {
        decompress(&self.pack.read(self.offset, self.length)?).damaged(&self.pack.path)
    }

    fn value<T: Default + DeserializeOwned>(&self) -> Result<T> {
        if self.length == 0 {
            return Ok(T::default());
        }
        decode(&self.pack.read(self.offset, self.length)?).damaged(&self.pack.path)
    }
}

impl Block<'_> {
    /// Reads its lines.
    pub fn text(&self) -> Result<String> {
        self.fetch()?.text()
    }

    /// Reads it as it is stored. A block is small, unless it has a very long line or comment.
    pub fn fetch(&self) -> Result<PackedBlock<'_>> {
        let Frame { pack, offset, length } = self.frame;
        Ok(PackedBlock { frame: pack.read(offset, length)?, pack })
    }
}

/// A block that is read, and still compressed.
pub struct PackedBlock<'a> {
    frame: Vec<u8>,
    pack: &'a Pack,
}

impl PackedBlock<'_> {
    /// How long its text is.
    pub fn text_bytes(&self) -> usize {
        content_size(&self.frame).unwrap_or(0)
    }

    /// Its lines.
    pub fn text(self) -> Result<String> {
        String::from_utf8(decompress(&self.frame).damaged(&self.pack.path)?)
            .damaged(&self.pack.path)
    }
}

impl<'a> Blob<'a> {
    /// Reads the header of the record in `slot`.
    pub(super) fn open(pack: &'a Pack, slot: &Slot) -> Result<Self> {
        let head = pack.read(slot.offset, slot.header_length)?;
        let (header, _) = head
            .split_last_chunk()
            .filter(|&(header, checksum)| crc32fast::hash(header).to_le_bytes() == *checksum)
            .ok_or("a record's checksum is wrong")
            .damaged(&pack.path)?;
        let header: Header = postcard::from_bytes(header).damaged(&pack.path)?;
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
            blocks.push(Block { lines, frame: take(length) });
        }
        let (analysis, needs) = (take(header.analysis_length), take(header.needs_length));
        Ok(Self {
            blocks,
            analysis,
            needs,
            original: header.original,
            original_frame: take(u32::MAX),
        })
    }

    /// Each frame has a checksum, so reading it verifies it.
    pub(super) fn verify(&self) -> Result<()> {
        let others = [&self.analysis, &self.needs, &self.original_frame];
        let frames = self.blocks.iter().map(|block| &block.frame).chain(others);
        frames.filter(|frame| frame.length > 0).try_for_each(|frame| frame.bytes().map(drop))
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
        self.analysis.value::<AnalysisRecord>().map(Analysis::from)
    }

    /// Its includes and macros.
    pub fn needs(&self) -> Result<Needs> {
        self.needs.value::<NeedsRecord>().map(Needs::from)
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
            Original::Stored => self.original_frame.bytes(),
        }
    }
}
