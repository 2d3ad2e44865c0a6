//! A part's distinct words as plain lines, in which a fragment is found at memory speed.
//!
//! The file is a line end, each word with its line end, and a CRC of all that.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use memchr::{memchr, memmem, memrchr};
use memmap2::Mmap;
use tantivy::termdict::TermDictionary;

use super::keys;
use crate::error::{AtPath, Result};
use crate::store::layout::map;

pub const FILE_NAME: &str = "vocabulary";

pub fn write(folder: &Path, dictionary: &TermDictionary) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let write = || -> io::Result<()> {
        let mut file = BufWriter::new(File::create(&path)?);
        let mut checksum = crc32fast::Hasher::new();
        let mut write_line = |word: &str| {
            checksum.update(word.as_bytes());
            checksum.update(b"\n");
            writeln!(file, "{word}")
        };
        let mut latest = String::new();
        write_line(&latest)?;
        let mut terms = dictionary.stream()?;
        while let Some((key, _)) = terms.next() {
            if let Some((word, _)) = keys::split(key).filter(|&(word, _)| word != latest) {
                word.clone_into(&mut latest);
                write_line(word)?;
            }
        }
        file.write_all(&checksum.finalize().to_le_bytes())?;
        file.into_inner()?.sync_all()
    };
    write().at(&path)
}

pub struct Vocabulary {
    path: PathBuf,
    bytes: Mmap,
}

impl Vocabulary {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        Ok(Self { bytes: map(&path)?, path })
    }

    fn lines(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().saturating_sub(size_of::<u32>())]
    }

    /// The words that hold `needle`, which may end with a line end to mean the word's end.
    pub fn holding<'a>(&'a self, needle: &'a str) -> impl Iterator<Item = &'a [u8]> {
        let (lines, finder) = (self.lines(), memmem::Finder::new(needle));
        let mut at = 1;
        std::iter::from_fn(move || {
            let found = at + finder.find(lines.get(at..)?)?;
            at = found + memchr(b'\n', &lines[found..])? + 1;
            Some(&lines[memrchr(b'\n', &lines[..found])? + 1..at - 1])
        })
    }

    pub fn verify(&self) -> Result<()> {
        let is_whole = self.bytes.ends_with(&crc32fast::hash(self.lines()).to_le_bytes());
        is_whole.then_some(()).ok_or("its checksum is wrong").damaged(&self.path)
    }
}
