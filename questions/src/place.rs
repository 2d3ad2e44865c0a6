//! A name that is given by where it stands, as `path:line:column`.

use concord_engine::words::words;
use concord_engine::{Budget, Error, File, FileExt, Place, Result};

/// `path:line:column`, with the line's text after it as `--vimgrep` prints it, or `path:line:name`.
pub struct WrittenPlace<'a> {
    pub path: &'a str,
    pub line: u32,
    pub column: Option<u32>,
    pub text: &'a str,
}

/// The number that `text` starts with, up to a colon or its end, and what follows.
fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_once(':').unwrap_or((text, ""));
    Some((digits.parse().ok()?, rest))
}

impl<'a> WrittenPlace<'a> {
    /// `None` for anything else, such as a stack frame that ends with a place.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (path, (line, rest)) = text
            .match_indices(':')
            .find_map(|(at, _)| Some((&text[..at], number(&text[at + 1..])?)))?;
        let (column, text) =
            number(rest).map_or((None, rest), |(column, text)| (Some(column), text));
        let is_frame =
            path.trim_start().starts_with('#') || path.contains(") ") || path.ends_with(':');
        (!is_frame).then_some(Self { path, line, column, text })
    }

    /// Where that is in `file`, and a remark if its line has moved.
    pub fn in_file(&self, file: File, budget: &Budget) -> Result<(Place, Option<String>)> {
        let bad = |cause: String| Err(Error::BadQuery(cause));
        if self.line == 0 || self.column == Some(0) {
            return bad("lines and columns count from 1".into());
        } else if let (Some(column), "") = (self.column, self.text) {
            return Ok((Place::new(self.line, column), None));
        }
        let (text, name) = (file.text(budget)?, format!("{}/{}", file.tree.name, file.path));
        let Some(column) = self.column else {
            let line = text.lines().nth(self.line as usize - 1).unwrap_or_default();
            return match words(line).find(|word| line[word.clone()] == *self.text) {
                Some(word) => Ok((Place::new(self.line, word.start as u32 + 1), None)),
                None => bad(format!(
                    "after {name}:{}: give a column, or a name that the line has",
                    self.line
                )),
            };
        };
        let same = (1..).zip(text.lines()).filter(|(_, line)| *line == self.text);
        match same.map(|(number, _)| number).min_by_key(|number: &u32| number.abs_diff(self.line)) {
            Some(line) if line == self.line => Ok((Place::new(line, column), None)),
            Some(line) => Ok((
                Place::new(line, column),
                Some(format!(
                    "the file differs from {name}, where that line is taken to be {line}"
                )),
            )),
            None => bad(format!("{name} is indexed without that line; give the name instead")),
        }
    }
}
