//! Keeps an answer short, and says how to get the rest.

use std::fmt::Write;

/// What the entries of one answer may take. Notes come on top, and all stays under 16,000 bytes.
const ENTRIES_BYTES: usize = 12_000;
const NOTES_BYTES: usize = 3000;
/// A longer line is cut.
pub const LINE_BYTES: usize = 300;

/// Some entries of a list, each of one line or more.
pub struct Page {
    notes: String,
    entries: String,
    /// The argument that goes on, and its value for the next entry.
    argument: &'static str,
    next: usize,
    has_more: bool,
}

/// `text`, or as much of it as `bytes` allows and a mark.
pub fn clipped(text: &str, bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(bytes)];
    format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" })
}

impl Page {
    /// One that starts at `offset` in its list.
    pub fn at(offset: Option<usize>) -> Self {
        Self::counted_by("offset", offset.unwrap_or(0))
    }

    /// One whose first entry is that at which `argument` is `start`.
    pub fn counted_by(argument: &'static str, start: usize) -> Self {
        Self {
            notes: String::new(),
            entries: String::new(),
            argument,
            next: start,
            has_more: false,
        }
    }

    /// The number of the next entry.
    pub fn offset(&self) -> usize {
        self.next
    }

    /// Adds a line above the entries.
    pub fn note(&mut self, note: &str) {
        _ = writeln!(self.notes, "{note}");
    }

    /// Adds the next entry, and says whether there was room for it.
    pub fn add(&mut self, entry: &str) -> bool {
        self.has_more |=
            !self.entries.is_empty() && self.entries.len() + entry.len() >= ENTRIES_BYTES;
        if !self.has_more {
            _ = writeln!(self.entries, "{}", clipped(entry, ENTRIES_BYTES));
            self.next = self.next.saturating_add(1);
        }
        !self.has_more
    }

    /// Adds as many of `entries` as fit. The list `goes_on` after them, or not.
    pub fn fill(mut self, entries: impl IntoIterator<Item = String>, goes_on: bool) -> String {
        let all_fit = entries.into_iter().all(|entry| self.add(&entry));
        let mut text = clipped(&self.notes, NOTES_BYTES) + &self.entries;
        if goes_on || !all_fit || self.has_more {
            _ = writeln!(text, "There is more: call again with {}={}.", self.argument, self.next);
        } else if self.entries.is_empty() {
            text += "Nothing was found.\n";
        }
        text
    }

    /// As [`Self::fill`], of a whole list.
    pub fn of_all(self, entries: impl IntoIterator<Item = String>) -> String {
        let offset = self.next;
        self.fill(entries.into_iter().skip(offset), false)
    }
}
