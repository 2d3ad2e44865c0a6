//! Draws the differences between two texts, within a limit on the answer.

use std::time::Instant;

use askama::Template;
use concord_engine::{Budget, DIFF_TIME, Error, Language, compare};
use itertools::Itertools;
use similar::{DiffTag, TextDiff};

use super::diffline::{Painter, mark_changes};
use crate::error::Result;

/// How many unchanged lines are usually shown around a change.
pub const CONTEXT_LINES: usize = 4;
/// About what a row's markup takes, beside its addresses and its text.
const ROW_BYTES: usize = 300;

/// How a table is drawn, and how much room the page has left for tables.
pub struct Layout {
    pub is_unified: bool,
    /// How many unchanged lines are shown around a change.
    pub radius: usize,
    pub room: usize,
}

/// Two texts, with their changes marked.
#[derive(Template)]
#[template(path = "difftable.html")]
pub struct Table {
    /// Each side's label and address.
    sides: [(String, String); 2],
    is_unified: bool,
    is_binary: bool,
    /// Why rows are missing, if some are.
    pub notice: Option<String>,
    /// Sentences on what changed apart from the lines.
    pub remarks: Vec<String>,
    /// Runs of rows, with unchanged lines left out between them.
    hunks: Vec<Vec<Row>>,
}

/// Each side has a line's number and HTML, or nothing.
struct Row {
    lines: [Option<(usize, String)>; 2],
    is_changed: bool,
}

enum Cell<'a> {
    /// A side, and a line of it.
    Number(usize, usize),
    NoNumber,
    Same(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

impl Table {
    fn cells<'a>(&self, row: &'a Row) -> Vec<Cell<'a>> {
        let number = |side: usize| {
            row.lines[side]
                .as_ref()
                .map_or(Cell::NoNumber, |(number, _)| Cell::Number(side, *number))
        };
        let text = |side: usize| match &row.lines[side] {
            Some((_, text)) if row.is_changed => {
                if side == 0 {
                    Cell::Removed(text)
                } else {
                    Cell::Added(text)
                }
            }
            line => Cell::Same(line.as_ref().map_or("", |(_, text)| text)),
        };
        if self.is_unified {
            vec![number(0), number(1), text(row.lines[1].is_some().into())]
        } else {
            vec![number(0), text(0), number(1), text(1)]
        }
    }

    /// A text is `None` if it is binary. The path in a side's address tells its language.
    pub fn new(
        sides: [(String, String); 2],
        texts: [Option<String>; 2],
        layout: &mut Layout,
        budget: &Budget,
    ) -> Result<Self> {
        let (is_unified, is_binary) = (layout.is_unified, texts.contains(&None));
        let mut table = Self {
            sides,
            is_unified,
            is_binary,
            notice: None,
            remarks: Vec::new(),
            hunks: Vec::new(),
        };
        let [Some(old), Some(new)] = &texts else { return Ok(table) };
        match compare([old, new], budget) {
            Ok(diff) => table.fill(&diff, [old, new], layout, budget)?,
            Err(Error::BadQuery(message)) => table.notice = Some(message),
            Err(error) => return Err(error.into()),
        }
        Ok(table)
    }

    /// The same, for texts that start at `first_lines` of their files.
    pub fn starting_at(mut self, first_lines: [usize; 2]) -> Self {
        for row in self.hunks.iter_mut().flatten() {
            for (line, first) in row.lines.iter_mut().zip(first_lines) {
                line.iter_mut().for_each(|line| line.0 += first - 1);
            }
        }
        self
    }

    fn fill(
        &mut self,
        diff: &TextDiff<str>,
        texts: [&str; 2],
        layout: &mut Layout,
        budget: &Budget,
    ) -> Result<()> {
        let mut painters = [0, 1].map(|side| {
            let path = self.sides[side].1.split(['?', '#']).next().unwrap_or_default();
            Painter::new(Language::of_path(path), texts[side])
        });
        // After this, lines get no marks within them.
        let deadline = Instant::now() + DIFF_TIME;
        let has_both = texts.iter().all(|text| !text.is_empty());
        let [had_end, has_end] = texts.map(|text| text.ends_with('\n'));
        if has_both && had_end != has_end {
            let change = if has_end { "gained" } else { "lost" };
            self.remarks.push(format!("The last line {change} its line end."));
        }
        let markup = ROW_BYTES + self.sides[0].1.len() + self.sides[1].1.len();
        for hunk in diff.grouped_ops(layout.radius) {
            let mut rows = Vec::new();
            for (tag, old, new) in hunk.iter().map(|operation| operation.as_tag_tuple()) {
                let is_changed = tag != DiffTag::Equal;
                if tag == DiffTag::Replace {
                    mark_changes(&mut painters, [old.clone(), new.clone()], deadline);
                }
                let pairs: Box<dyn Iterator<Item = _>> = if self.is_unified && is_changed {
                    Box::new(
                        old.map(|old| (Some(old), None)).chain(new.map(|new| (None, Some(new)))),
                    )
                } else {
                    Box::new(old.zip_longest(new).map(|pair| pair.left_and_right()))
                };
                for (old, new) in pairs {
                    budget.check()?;
                    if layout.room == 0 {
                        self.notice = Some("the rest of the changes do not fit on one page".into());
                        self.hunks.push(rows);
                        return Ok(());
                    }
                    let lines = [
                        old.map(|index| (index + 1, painters[0].line(index))),
                        new.map(|index| (index + 1, painters[1].line(index))),
                    ];
                    let text: usize = lines.iter().flatten().map(|(_, text)| text.len()).sum();
                    layout.room = layout.room.saturating_sub(markup + text);
                    rows.push(Row { lines, is_changed });
                }
            }
            self.hunks.push(rows);
        }
        Ok(())
    }
}
