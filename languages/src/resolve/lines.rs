//! A file's lines, read a block at a time.

use concord_model::{FileId, LineIndex, Result};

use super::codebase::Codebase;

/// Keeps the block that it read last, so lines are best asked for in order.
pub struct Lines<'a> {
    codebase: &'a dyn Codebase,
    file: FileId,
    text: String,
    index: LineIndex,
}

impl<'a> Lines<'a> {
    /// Nothing is read yet.
    pub fn new(codebase: &'a dyn Codebase, file: FileId) -> Self {
        Self { codebase, file, text: String::new(), index: LineIndex::new("") }
    }

    /// A line without its end. Empty if there is no such line.
    pub fn get(&mut self, line: u32) -> Result<&str> {
        if self.index.line(line).is_none() {
            let (first_line, text) = self.codebase.text(self.file, line..=line)?;
            self.index = LineIndex::from_line(first_line, &text);
            self.text = text;
        }
        Ok(self.text[self.index.line(line).unwrap_or_default()].trim_end_matches('\n'))
    }
}
