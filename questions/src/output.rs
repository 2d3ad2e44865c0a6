//! What a command prints, before a screen gives it colours and paths.

use std::borrow::Cow;
use std::{fmt, io};

use concord_engine::Line;
use serde::{Deserialize, Serialize};

/// What a text is, by which a screen chooses its colour.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Hit,
    Number,
    Head,
    Hunk,
    Added,
    Removed,
}

/// One step of printing.
#[derive(Serialize, Deserialize)]
pub enum Piece<'a> {
    /// Concord's own words, signs and line ends.
    Own(Cow<'a, str>),
    /// Users' text, which may hold anything.
    Text(Tone, Cow<'a, str>),
    /// A file, by its tree and its path there.
    Path(Cow<'a, str>, Cow<'a, str>),
    /// A sentence for standard error.
    Remark(Cow<'a, str>),
    /// The last that a server sends: whether anything was found, or why the command failed.
    End(Result<bool, String>),
}

/// Hands each piece to a screen. `write!` gives it Concord's own words.
pub struct Output<'a>(pub &'a mut dyn FnMut(Piece) -> io::Result<()>);

impl Output<'_> {
    /// What `write!` calls.
    pub fn write_fmt(&mut self, own: fmt::Arguments) -> io::Result<()> {
        self.0(Piece::Own(own.as_str().map_or_else(|| own.to_string().into(), Cow::from)))
    }

    /// Users' text.
    pub fn text(&mut self, tone: Tone, text: &str) -> io::Result<()> {
        if text.is_empty() { Ok(()) } else { self.0(Piece::Text(tone, text.into())) }
    }

    /// A sentence for standard error.
    pub fn remark(&mut self, text: &str) -> io::Result<()> {
        self.0(Piece::Remark(text.into()))
    }

    /// A file, and then `sign` and each of `numbers`.
    pub fn path(
        &mut self,
        tree: &str,
        path: &str,
        sign: char,
        numbers: &[usize],
    ) -> io::Result<()> {
        self.0(Piece::Path(tree.into(), path.into()))?;
        numbers.iter().try_for_each(|number| {
            write!(self, "{sign}")?;
            self.text(Tone::Number, &number.to_string())
        })
    }

    /// A file, and a colon before each number and after the last.
    pub fn place(&mut self, tree: &str, path: &str, numbers: &[usize]) -> io::Result<()> {
        self.path(tree, path, ':', numbers)?;
        if numbers.is_empty() { Ok(()) } else { write!(self, ":") }
    }

    /// A line with its hits, and its end.
    pub fn line(&mut self, line: &Line) -> io::Result<()> {
        let mut at = 0;
        for hit in &line.ranges {
            self.text(Tone::Plain, &line.text[at..hit.start])?;
            self.text(Tone::Hit, &line.text[hit.clone()])?;
            at = hit.end;
        }
        self.text(Tone::Plain, &line.text[at..])?;
        writeln!(self)
    }

    /// `value` on a line of its own.
    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        writeln!(self, "{}", json(value)?)
    }
}

/// JSON in which every control character is an escape. The format itself asks that only of the
/// first 32, and a terminal obeys the others too.
pub fn json(value: &impl Serialize) -> serde_json::Result<String> {
    let mut escaped = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if c.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped)
}

/// `1 file` or `2 files`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
