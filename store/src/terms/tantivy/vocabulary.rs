//! A part's distinct words as plain lines, which format 1 has in the place of grams.
//!
//! The file is a line end, and then each word with its line end.

use std::fs::File;
use std::path::Path;

use concord_model::{AtPath, Result};
use memchr::{memchr, memmem, memrchr};
use memmap2::Mmap;

/// Its name within a part's folder.
pub const FILE_NAME: &str = "vocabulary";

/// The list of one part.
pub struct Vocabulary(Mmap);

impl Vocabulary {
    /// Maps the list of the part in `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let file = File::open(&path).at(&path)?;
        // SAFETY: the files of an index are never changed once written, only unlinked.
        unsafe { Mmap::map(&file) }.map(Self).at(&path)
    }

    /// The words that hold `needle`, which may end with a line end to mean the word's end.
    pub fn holding<'a>(&'a self, needle: &'a str) -> impl Iterator<Item = &'a [u8]> {
        let (lines, finder) = (&self.0[..], memmem::Finder::new(needle));
        let mut at = 1;
        std::iter::from_fn(move || {
            let found = at + finder.find(lines.get(at..)?)?;
            at = found + memchr(b'\n', &lines[found..])? + 1;
            Some(&lines[memrchr(b'\n', &lines[..found])? + 1..at - 1])
        })
    }
}
