//! Offsets to lines and columns.

use memchr::memchr_iter;

/// Maps byte offsets of a text to lines and columns, both counted from 1.
pub struct LineStarts(Vec<u32>);

impl LineStarts {
    pub fn new(text: &str) -> Self {
        let starts = memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32 + 1);
        Self(std::iter::once(0).chain(starts).collect())
    }

    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start as usize <= offset);
        (line as u32, offset as u32 - self.0[line - 1] + 1)
    }
}
