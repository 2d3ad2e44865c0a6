//! A file's names, read a block at a time.

use std::ops::Range;

use concord_model::{FileId, LineIndex, Place, Result};

use super::codebase::Codebase;

/// Keeps the block that it read last, so places are best asked for in order.
pub struct NamedText<'a> {
    codebase: &'a dyn Codebase,
    file: FileId,
    find: fn(&str) -> Vec<Range<usize>>,
    text: String,
    lines: LineIndex,
    names: Vec<Range<usize>>,
}

impl<'a> NamedText<'a> {
    /// `find` gives the names of some whole lines, in order.
    pub fn new(
        codebase: &'a dyn Codebase,
        file: FileId,
        find: fn(&str) -> Vec<Range<usize>>,
    ) -> Self {
        let (text, lines) = (String::new(), LineIndex::new(""));
        Self { codebase, file, find, text, lines, names: Vec::new() }
    }

    /// Some lines around `place`, and the name in them that covers it.
    pub fn name_at(&mut self, place: Place) -> Result<Option<(&str, Range<usize>)>> {
        if self.lines.line(place.line).is_none() {
            let (first_line, text) = self.codebase.text(self.file, place.line..=place.line)?;
            (self.lines, self.names) =
                (LineIndex::from_line(first_line, &text), (self.find)(&text));
            self.text = text;
        }
        let found = offset_of(&self.lines, place).and_then(|offset| covering(&self.names, offset));
        Ok(found.map(|index| (&self.text[..], self.names[index].clone())))
    }
}

/// The offset of `place`, if its line reaches so far.
pub fn offset_of(lines: &LineIndex, place: Place) -> Option<usize> {
    let line = lines.line(place.line)?;
    Some(line.start + (place.column as usize).checked_sub(1)?).filter(|&offset| offset < line.end)
}

/// The index of the one of `names`, which are in order, that covers `offset`.
pub fn covering(names: &[Range<usize>], offset: usize) -> Option<usize> {
    let index = names.partition_point(|name| name.end <= offset);
    names.get(index)?.contains(&offset).then_some(index)
}
