//! The tokens of C and C++. Comments are left out.

use concord_model::Place;
use concord_model::words::{is_word_byte, word_end, word_start};
use memchr::memchr_iter;

use crate::cpp::lexical::SYNTAX;
use crate::syntax::RegionKind;

/// What sort of token it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    /// A number, a string or a character.
    Literal,
    Punctuation,
}

/// A word, a literal or a sign, with its place. Lines and columns count from 1.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
    pub column: u32,
    pub kind: TokenKind,
    /// White space or a comment comes before it.
    pub spaced: bool,
    /// It is the first of its line, and no backslash joins that line to the one before.
    pub starts_line: bool,
    pub in_directive: bool,
}

impl Token<'_> {
    /// Where it starts.
    pub fn start(&self) -> Place {
        Place::new(self.line, self.column)
    }

    /// Released, and so kept. Concord itself uses [`Self::start`].
    #[doc(hidden)]
    pub fn place(&self) -> (u32, u32) {
        (self.line, self.column)
    }

    /// Whether it is an identifier or a keyword.
    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// Whether it is a word, and no keyword.
    pub fn is_identifier(&self) -> bool {
        self.is_word() && !SYNTAX.is_keyword(self.text)
    }

    /// Whether it is the `#` of a preprocessor line.
    pub fn starts_directive(&self) -> bool {
        self.in_directive && self.starts_line
    }
}

/// The tokens of `text`, with those of its directives.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 8);
    for_each_token(text, |token| tokens.push(token));
    tokens
}

/// Hands each token of `text` to `take`, and keeps none.
pub fn for_each_token<'a>(text: &'a str, take: impl FnMut(Token<'a>)) {
    let mut lexer = Lexer {
        text,
        take,
        at: 0,
        line: 1,
        line_start: 0,
        spaced: false,
        starts_line: true,
        in_directive: false,
    };
    for region in SYNTAX.regions(text) {
        match region.kind {
            RegionKind::Comment => {
                lexer.code(region.range.start);
                lexer.spaced = true;
            }
            RegionKind::String => {
                lexer.code(literal_start(text, lexer.at, region.range.start));
                lexer.push(TokenKind::Literal, region.range.end);
            }
        }
        for end in memchr_iter(b'\n', text[region.range.clone()].as_bytes()) {
            lexer.next_line(region.range.start + end + 1);
        }
        lexer.at = region.range.end;
    }
    lexer.code(text.len());
}

struct Lexer<'a, Take> {
    text: &'a str,
    take: Take,
    at: usize,
    line: u32,
    line_start: usize,
    spaced: bool,
    starts_line: bool,
    in_directive: bool,
}

impl<'a, Take: FnMut(Token<'a>)> Lexer<'a, Take> {
    fn next_line(&mut self, start: usize) {
        self.line += 1;
        self.line_start = start;
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, end: usize) {
        self.push_as(&self.text[self.at..end], kind, end);
    }

    #[inline]
    fn push_as(&mut self, text: &'a str, kind: TokenKind, end: usize) {
        (self.take)(Token {
            text,
            line: self.line,
            column: (self.at - self.line_start) as u32 + 1,
            kind,
            spaced: self.spaced,
            starts_line: self.starts_line,
            in_directive: self.in_directive,
        });
        (self.at, self.spaced, self.starts_line) = (end, false, false);
    }

    /// Reads up to `end`, before which there is no comment or string.
    fn code(&mut self, end: usize) {
        let code = &self.text[..end];
        let bytes = code.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b'\n' => {
                    if !code[..self.at].ends_with('\\') {
                        (self.starts_line, self.in_directive) = (true, false);
                    }
                    self.at += 1;
                    self.spaced = true;
                    self.next_line(self.at);
                }
                b'\0'..=b' ' | b'\\' => {
                    self.at += 1;
                    self.spaced = true;
                }
                b'0'..=b'9' => self.push(TokenKind::Literal, number_end(bytes, self.at)),
                b'#' if self.starts_line => {
                    self.in_directive = true;
                    self.push(TokenKind::Punctuation, self.at + 1);
                }
                b'<' | b':' | b'%' if let Some((sign, length)) = digraph(&bytes[self.at..]) => {
                    self.in_directive |= self.starts_line && sign == "#";
                    self.push_as(sign, TokenKind::Punctuation, self.at + length);
                }
                _ if byte.is_ascii_punctuation() && !matches!(byte, b'_' | b'$') => {
                    self.push(
                        TokenKind::Punctuation,
                        self.at + punctuation_length(&bytes[self.at..]),
                    );
                }
                _ => match identifier_end(code, self.at) {
                    end if end > self.at => self.push(TokenKind::Word, end),
                    // A space or a symbol from beyond ASCII.
                    _ => (self.at, self.spaced) = (code.ceil_char_boundary(self.at + 1), true),
                },
            }
        }
    }
}

/// Where the literal with its opening `quote` starts: at a prefix such as `u8`, but not before `floor`.
fn literal_start(text: &str, floor: usize, quote: usize) -> usize {
    let start = floor + word_start(&text[floor..quote], quote - floor);
    let is_prefix = matches!(text[start..quote].trim_end_matches('R'), "" | "L" | "u" | "U" | "u8");
    if is_prefix { start } else { quote }
}

fn identifier_end(code: &str, start: usize) -> usize {
    let mut end = word_end(code, start);
    while code.as_bytes().get(end) == Some(&b'$') {
        end = word_end(code, end + 1);
    }
    end
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_part = |&&byte: &&u8| is_word_byte(byte) || matches!(byte, b'.' | b'\'');
    start + bytes[start..].iter().take_while(is_part).count()
}

/// The sign that starts `rest` under another spelling, and the length of that.
fn digraph(rest: &[u8]) -> Option<(&'static str, usize)> {
    Some(match rest {
        [b'<', b'%', ..] => ("{", 2),
        [b'%', b'>', ..] => ("}", 2),
        // `list<::T>` has no digraph.
        [b'<', b':', b':', next, ..] if !matches!(next, b':' | b'>') => return None,
        [b'<', b':', ..] => ("[", 2),
        [b':', b'>', ..] => ("]", 2),
        [b'%', b':', b'%', b':', ..] => ("##", 4),
        [b'%', b':', ..] => ("#", 2),
        _ => return None,
    })
}

/// `>>` stays two tokens, since it may close two templates.
fn punctuation_length(rest: &[u8]) -> usize {
    match rest {
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'<', b'=', b'>', ..] => 3,
        [b'-', b'>', ..] => 2,
        [first @ (b':' | b'#' | b'<' | b'&' | b'|' | b'+' | b'-'), second, ..]
            if first == second =>
        {
            2
        }
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'/' | b'%' | b'|' | b'^', b'=', ..] => 2,
        _ => 1,
    }
}
