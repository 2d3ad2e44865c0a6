//! One distinct content as it is stored: its text in blocks of whole lines, and its analysis.
//!
//! A record is a header, the header's CRC, and then one zstd frame for each block, for the
//! analysis, for its needs, and for the original bytes where the text does not give them.

use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use encoding_rs::Encoding;
use memchr::{memchr, memchr_iter};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout::{compress, decode, decompress, encode};
use crate::analysis::{Analysis, Needs};
use crate::error::{AtPath, Result};
use crate::{Language, Traits};

/// A block ends at the first line end past this size that is outside comments and strings.
const BLOCK_BYTES: usize = 64 << 10;

/// What makes two files the same to the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlobKey {
    /// Of the encoding's name and the bytes.
    pub digest: [u8; 20],
    pub language: Language,
    analyser: u16,
}

impl BlobKey {
    pub fn new(bytes: &[u8], language: Language, encoding: &'static Encoding) -> Self {
        // The name goes last: BLAKE3 is fastest on input that starts at a chunk's edge.
        Self::of([bytes, b"\0", encoding.name().as_bytes()], language)
    }

    /// The key of the symbols that linking gave a file. `inputs` must determine them.
    pub fn linked(inputs: &[u8], language: Language) -> Self {
        Self::of([inputs, b"\0linked"], language)
    }

    fn of<const N: usize>(parts: [&[u8]; N], language: Language) -> Self {
        let mut hasher = blake3::Hasher::new();
        parts.iter().for_each(|part| _ = hasher.update(part));
        let mut digest = [0; 20];
        hasher.finalize_xof().fill(&mut digest);
        Self { digest, language, analyser: crate::analysis::VERSION }
    }

    pub fn is_current(&self) -> bool {
        self.analyser == crate::analysis::VERSION
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Marks: u8 {
        const BINARY = 1;
        const REPLACED_BYTES = 1 << 1;
        const PARTLY_ANALYSED = 1 << 2;
    }
}

/// What is known of a blob without opening it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BlobFacts {
    pub key: BlobKey,
    pub size: u32,
    pub symbols: u32,
    pub marks: Marks,
    pub traits: Traits,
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

pub fn encode_record(
    bytes: &[u8],
    text: &str,
    language: Language,
    analysis: &Analysis,
) -> io::Result<Vec<u8>> {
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
    for block in split(text, language) {
        let lines =
            memchr_iter(b'\n', block.as_bytes()).count() + usize::from(!block.ends_with('\n'));
        header.blocks.push((lines as u32, append(compress(block.as_bytes())?)));
    }
    if !analysis.symbols.is_empty() || !analysis.problems.is_empty() {
        header.analysis_length = append(encode(analysis)?);
    }
    if analysis.needs != Needs::default() {
        header.needs_length = append(encode(&analysis.needs)?);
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
    record.extend(frames);
    Ok(record)
}

fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

fn split(text: &str, language: Language) -> impl Iterator<Item = &str> {
    let mut regions = language.syntax().regions(text).peekable();
    let mut start = 0;
    std::iter::from_fn(move || {
        let mut end = start + BLOCK_BYTES;
        loop {
            let line_end = text.as_bytes().get(end..).and_then(|rest| memchr(b'\n', rest));
            let Some(line_end) = line_end.map(|at| end + at) else {
                end = text.len();
                break;
            };
            while regions.next_if(|region| region.range.end <= line_end).is_some() {}
            end = line_end + 1;
            match regions.peek() {
                Some(region) if region.range.start < line_end => end = region.range.end,
                _ => break,
            }
        }
        let block = &text[std::mem::replace(&mut start, end)..end];
        (!block.is_empty()).then_some(block)
    })
}

/// A stored content, opened.
pub struct Blob<'a> {
    pack: &'a Path,
    blocks: Vec<Block<'a>>,
    analysis: &'a [u8],
    needs: &'a [u8],
    original: Original,
    original_frame: &'a [u8],
}

/// A run of whole lines that starts outside any comment or string.
pub struct Block<'a> {
    pub lines: Range<u32>,
    pack: &'a Path,
    frame: &'a [u8],
}

impl Block<'_> {
    pub fn text(&self) -> Result<String> {
        let bytes = decompress(self.frame).damaged(self.pack)?;
        String::from_utf8(bytes).damaged(self.pack)
    }
}

impl<'a> Blob<'a> {
    pub(super) fn open(record: &'a [u8], pack: &'a Path) -> Result<Self> {
        let (header, mut rest) = postcard::take_from_bytes::<Header>(record).damaged(pack)?;
        let checksum = crc32fast::hash(&record[..record.len() - rest.len()]).to_le_bytes();
        rest = rest.strip_prefix(&checksum).ok_or("a record's checksum is wrong").damaged(pack)?;
        let mut take = |length: u32| {
            rest.split_off(..length as usize).ok_or("a record is cut short").damaged(pack)
        };
        let mut blocks = Vec::with_capacity(header.blocks.len());
        let mut line = 1;
        for (lines, length) in header.blocks {
            blocks.push(Block { lines: line..line + lines, pack, frame: take(length)? });
            line += lines;
        }
        let (analysis, needs) = (take(header.analysis_length)?, take(header.needs_length)?);
        Ok(Self { pack, blocks, analysis, needs, original: header.original, original_frame: rest })
    }

    /// None for a binary file.
    pub fn blocks(&self) -> &[Block<'a>] {
        &self.blocks
    }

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
        self.decoded(self.analysis)
    }

    pub fn needs(&self) -> Result<Needs> {
        self.decoded(self.needs)
    }

    fn decoded<T: Default + DeserializeOwned>(&self, frame: &[u8]) -> Result<T> {
        if frame.is_empty() { Ok(T::default()) } else { decode(frame).damaged(self.pack) }
    }

    /// The file as it was read.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        match self.original {
            Original::Text => Ok(self.text()?.into()),
            Original::TextWithCrlf => Ok(with_crlf(&self.text()?).into()),
            Original::Stored => decompress(self.original_frame).damaged(self.pack),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_never_start_within_a_comment() {
        let line = "int filler;\n";
        let lines = line.repeat(BLOCK_BYTES / line.len());
        let text = format!("{lines}/*\n{lines}*/ /*\n*/\n{lines}{lines}last");
        let blocks: Vec<_> = split(&text, Language::Cpp).collect();
        assert_eq!(blocks.concat(), text);
        assert_eq!(blocks.len(), 3);
        assert!(blocks[0].ends_with("*/ /*\n*/\n"));
    }
}
