//! Reads a text's tokens without the bulk of its tables.
//!
//! A table of data declares one name, however long it is, and its tokens would take 32 times its
//! size. So the rows after the first few are dropped as they are read. What is left is still a
//! well-formed list, and every token keeps its place.

use concord_model::Place;

use super::lexer::{Token, TokenKind, for_each_token};
use crate::quota::{OverQuota, Quota};

/// So many rows of a table are kept.
const KEPT_ROWS: usize = 32;

/// A token is held twice, as it is read and within a [`super::Code`], which adds its partner.
const TOKEN_BYTES: usize = 2 * size_of::<Token>() + size_of::<u32>();

/// The tokens of `text`, with `line_offset` added to their lines. A row that holds one of the
/// `wanted` places, which are in order, is never dropped.
pub fn tokenize_without_tables<'a>(
    text: &'a str,
    line_offset: u32,
    mut wanted: &[Place],
    quota: &Quota,
) -> Result<Vec<Token<'a>>, OverQuota> {
    let mut reader = Reader {
        tokens: Vec::with_capacity(text.len() / 4),
        list: List { holds: Holds::Anything, item_start: 0, items: 0 },
        outer: Vec::new(),
        kept: 0,
    };
    let (mut paid, mut outcome) = (0, Ok(()));
    for_each_token(text, |mut token| {
        if reader.tokens.len() == paid {
            outcome = quota.hold(TOKEN_BYTES);
            if outcome.is_err() {
                return;
            }
            paid += 1;
        }
        token.line += line_offset;
        let end = Place::new(token.line, token.column + token.text.len() as u32);
        while let [place, rest @ ..] = wanted
            && *place < end
        {
            (wanted, reader.kept) = (rest, reader.tokens.len() + 1);
        }
        reader.add(token);
    });
    outcome.map(|()| reader.tokens)
}

struct Reader<'a> {
    tokens: Vec<Token<'a>>,
    /// The innermost open bracket, or else the top of the file.
    list: List,
    outer: Vec<List>,
    /// So many of the tokens can no longer be dropped.
    kept: usize,
}

struct List {
    holds: Holds,
    item_start: usize,
    /// The commas since it opened, or since its last `;`.
    items: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Parameters or arguments, whose count matters.
    Arguments,
    /// It is an initialiser, so no item declares anything.
    Values,
    /// Declarations, enumerators or values.
    Anything,
}

impl<'a> Reader<'a> {
    fn add(&mut self, token: Token<'a>) {
        self.tokens.push(token);
        let next = self.tokens.len();
        if token.in_directive {
            self.kept = next;
            return;
        }
        match token.text {
            "(" | "[" => self.open(Holds::Arguments),
            "{" => self.open(if self.opens_values() { Holds::Values } else { Holds::Anything }),
            ")" | "]" | "}" => {
                if let Some(outer) = self.outer.pop() {
                    self.list = outer;
                }
            }
            ";" => {
                self.list = List { holds: Holds::Anything, item_start: next, items: 0 };
                self.kept = next;
            }
            "," => {
                self.list.items += 1;
                if self.list.items > KEPT_ROWS && self.is_row() {
                    self.tokens.truncate(self.list.item_start);
                }
                self.list.item_start = self.tokens.len();
            }
            _ => {}
        }
    }

    fn open(&mut self, holds: Holds) {
        let inner = List { holds, item_start: self.tokens.len(), items: 0 };
        self.outer.push(std::mem::replace(&mut self.list, inner));
    }

    /// Whether the `{` that was just read opens an initialiser.
    fn opens_values(&self) -> bool {
        let [.., earlier, before, _] = &self.tokens[..] else { return false };
        match before.text {
            "=" => true,
            // `int table[] {`, but not `enum [[deprecated]] {`.
            "]" => earlier.text != "]",
            "{" | "," => self.list.holds == Holds::Values,
            _ => false,
        }
    }

    /// Whether the item that just ended is data that nothing needs.
    fn is_row(&self) -> bool {
        let first = &self.tokens[self.list.item_start];
        let is_value = match self.list.holds {
            Holds::Arguments => false,
            Holds::Values => true,
            Holds::Anything => first.kind == TokenKind::Literal || matches!(first.text, "{" | "-"),
        };
        is_value && self.list.item_start >= self.kept
    }
}
