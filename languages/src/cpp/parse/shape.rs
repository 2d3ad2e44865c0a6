//! Reduces a declaration to its shape, and tells its macros from its names.
//!
//! `static Foo<int> *Bar::make(int n) const` has the shape `a <> * a :: a ()`. Few shapes occur,
//! so each is parsed once. Where the grammar rejects a shape, some of its identifiers must be
//! macros: they are left out, likeliest first, until it is accepted.

use std::cmp::Reverse;
use std::ops::Range;

use concord_model::Name;

use super::code::Code;
use super::grammar::{self, Declarator};
use super::lexer::TokenKind;
use super::spelling::{looks_like_macro, spell};

/// More pieces than this are not a declaration.
const MOST_PIECES: usize = 48;
/// Every subset of this many suspected macros is tried.
const MOST_SUSPECTS: usize = 5;

const IDENTIFIER: &str = "a";
const PARAMETERS: &str = "()";
const ARGUMENTS: &str = "(0)";
const OPERATOR: &str = "operator+";

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Specifiers: u8 {
        const STATIC = 1;
        const EXTERN = 1 << 1;
        const TYPEDEF = 1 << 2;
        const FRIEND = 1 << 3;
        const VIRTUAL = 1 << 4;
        const INLINE = 1 << 5;
    }
}

impl Specifiers {
    /// What `word` says, if it is a keyword that has no part in a shape.
    pub fn of(word: &str) -> Option<Self> {
        Some(match word {
            "static" => Self::STATIC,
            "extern" => Self::EXTERN,
            "typedef" => Self::TYPEDEF,
            "friend" => Self::FRIEND,
            "virtual" => Self::VIRTUAL,
            "inline" | "constexpr" | "__inline" | "__inline__" => Self::INLINE,
            "const" | "volatile" | "mutable" | "register" | "thread_local" | "consteval"
            | "constinit" | "explicit" | "typename" | "noexcept" | "throw" | "__restrict"
            | "__restrict__" | "_Noreturn" | "_Thread_local" | "__thread" | "__extension__" => {
                Self::empty()
            }
            _ => return None,
        })
    }
}

pub fn is_builtin_type(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "bool"
            | "char"
            | "short"
            | "int"
            | "long"
            | "signed"
            | "unsigned"
            | "float"
            | "double"
            | "auto"
            | "wchar_t"
            | "char8_t"
            | "char16_t"
            | "char32_t"
            | "_Bool"
            | "_Complex"
            | "__int128"
            | "__int64"
    )
}

#[derive(Clone)]
pub struct Piece {
    text: &'static str,
    pub tokens: Range<usize>,
}

/// The part of a declaration up to its initialiser, its body or its end.
pub struct Head {
    pieces: Vec<Piece>,
    pub specifiers: Specifiers,
    /// The token that ends it.
    pub stop: usize,
}

/// A head that the grammar accepts.
pub struct Reading {
    /// Without the macros. The first is a stand-in if no type is written.
    pub pieces: Vec<Piece>,
    pub declarator: Declarator,
    pub has_type: bool,
}

impl Reading {
    /// The type that comes before the declarator.
    pub fn written_type(&self, code: &Code) -> Name {
        let pieces = &self.pieces[..self.declarator.start];
        spell(
            pieces
                .iter()
                .flat_map(|piece| code.tokens.get(piece.tokens.clone()).unwrap_or_default()),
        )
    }
}

impl Head {
    /// `None` if the tokens cannot start a declaration.
    pub fn read(code: &Code, range: Range<usize>, in_class: bool) -> Option<Self> {
        let mut head =
            Self { pieces: Vec::new(), specifiers: Specifiers::empty(), stop: range.start };
        while head.stop < range.end && !head.is_at_stop(code) {
            head.stop = head.take(code)?;
            if head.pieces.len() > MOST_PIECES {
                return None;
            }
        }
        let may_initialise = !in_class && matches!(code.text(head.stop), ";" | ",");
        if let Some(last) = head.pieces.last_mut().filter(|last| last.text == PARAMETERS)
            && may_initialise
            && code.items(code.inside(last.tokens.start)).any(|item| is_expression(code, item))
        {
            last.text = ARGUMENTS;
        }
        Some(head)
    }

    fn last(&self) -> &'static str {
        self.pieces.last().map_or("", |piece| piece.text)
    }

    fn is_at_stop(&self, code: &Code) -> bool {
        match code.text(self.stop) {
            ";" | "," | "=" | "{" | "}" | ":" | "->" => true,
            "requires" | "try" => self.last() == PARAMETERS,
            _ => false,
        }
    }

    /// Adds the piece at `self.stop`, and returns where it ends.
    fn take(&mut self, code: &Code) -> Option<usize> {
        let at = self.stop;
        let (word, next) = (code.text(at), code.text(at + 1));
        if let Some(end) = code.after_attribute(at) {
            return Some(end);
        }
        if let Some(specifier) = Specifiers::of(word) {
            self.specifiers |= specifier;
            let has_condition = matches!(word, "noexcept" | "throw" | "explicit") && next == "(";
            return Some(code.after(at + usize::from(has_condition)));
        }
        let after_parameters = self.last() == PARAMETERS;
        let (text, end) = match word {
            "override" | "final" if after_parameters => {
                self.specifiers |= Specifiers::VIRTUAL;
                return Some(at + 1);
            }
            "&" | "&&" if after_parameters && !code.is_identifier(at + 1) => return Some(at + 1),
            "struct" | "class" | "union" | "enum" | "template" | "restrict"
                if code.is_word(at + 1) || next == "::" =>
            {
                return Some(at + 1);
            }
            "operator" if !matches!(next, ";" | ":") => (OPERATOR, operator_end(code, at)?),
            "decltype" | "typeof" | "__typeof" | "__typeof__" | "_Atomic" | "_BitInt"
                if next == "(" =>
            {
                (IDENTIFIER, code.after(at + 1))
            }
            _ if is_builtin_type(word) && self.last() == "int" => {
                self.pieces.last_mut()?.tokens.end = at + 1;
                return Some(at + 1);
            }
            _ if is_builtin_type(word) => ("int", at + 1),
            // C takes C++'s keywords as names.
            _ if code.is_word(at) => (IDENTIFIER, at + 1),
            "<" => ("<>", code.after_angles(at)?),
            "(" if self.opens_group(code, at) => ("(", at + 1),
            "(" => (PARAMETERS, code.after(at)),
            "[" => ("[]", code.after(at)),
            ")" => (")", at + 1),
            "*" | "^" => ("*", at + 1),
            "&" | "&&" => ("&", at + 1),
            "::" => ("::", at + 1),
            "~" => ("~", at + 1),
            _ => return None,
        };
        self.pieces.push(Piece { text, tokens: at..end });
        Some(end)
    }

    /// Whether the `(` at `open` wraps a declarator, as in `(*callback)()`.
    fn opens_group(&self, code: &Code, open: usize) -> bool {
        let after = code.after(open);
        let is_suffixed =
            matches!(code.text(after), "(" | "[") && code.after_attribute(after).is_none();
        let is_list = code.find(code.inside(open), &[","]) < code.partner(open);
        let is_pointer = matches!(code.text(open + 1), "*" | "&" | "^");
        let is_named = matches!(self.pieces[..], [_, _, ..]) && self.last() == IDENTIFIER;
        !matches!(self.last(), OPERATOR | ")")
            && !is_list
            && (is_suffixed || (is_pointer && !is_named))
    }

    /// Reads a second or later declarator, whose type came before.
    pub fn parse_untyped(&self, code: &Code) -> Option<Reading> {
        self.without_macros(code, |pieces| accept(pieces, false))
    }

    pub fn parse(&self, code: &Code) -> Option<Reading> {
        self.without_macros(code, |pieces| {
            accept(pieces, true).or_else(|| {
                accept(pieces, false).filter(|reading| reading.declarator.parameters.is_some())
            })
        })
    }

    fn without_macros(
        &self,
        code: &Code,
        accept: impl Fn(&[Piece]) -> Option<Reading>,
    ) -> Option<Reading> {
        if let Some(reading) = accept(&self.pieces) {
            return Some(reading);
        }
        let suspects = self.suspects(code);
        let mut subsets: Vec<u32> = (1..1 << suspects.len()).collect();
        // Plain names go only when no choice among the capitalised ones will do.
        let plain = |&index: &usize| {
            !looks_like_macro(code.text(self.pieces[suspects[index].start].tokens.start))
        };
        let plain_mask: u32 = (0..suspects.len()).filter(plain).map(|index| 1 << index).sum();
        subsets.sort_by_key(|subset| ((subset & plain_mask).count_ones(), subset.count_ones()));
        subsets.into_iter().find_map(|subset| {
            let dropped = suspects.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
            let is_kept =
                |index: &usize| !dropped.clone().any(|(_, suspect)| suspect.contains(index));
            let kept: Vec<_> =
                (0..self.pieces.len()).filter(is_kept).map(|i| self.pieces[i].clone()).collect();
            accept(&kept).filter(|reading| reading.has_type || subset & plain_mask == 0)
        })
    }

    /// The runs of pieces that may be a macro, likeliest first.
    fn suspects(&self, code: &Code) -> Vec<Range<usize>> {
        let text = |index: usize| self.pieces.get(index).map_or("", |piece| piece.text);
        let mut suspects = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            let before = index.checked_sub(1).map_or("", text);
            if piece.text != IDENTIFIER || matches!(before, "::" | "~") || text(index + 1) == "<>" {
                continue;
            }
            let name = code.text(piece.tokens.start);
            let is_call = matches!(text(index + 1), PARAMETERS | ARGUMENTS);
            let is_trailing = matches!(before, PARAMETERS | ARGUMENTS | "[]") && index > 2;
            let is_macro = looks_like_macro(name);
            if text(index + 1) == "::" && !is_macro {
                continue;
            }
            if index == 0 && is_call && is_macro {
                // The macro may make the type, as in `LIST_OF(int) *items`.
                suspects.push(((true, false, false, 0), 1..2));
            }
            if is_macro || is_trailing || !is_call || index == 0 {
                let length = if is_macro { name.len() } else { 0 };
                let odds = (is_macro, is_trailing, is_macro && name.contains('_'), length);
                suspects.push((odds, index..index + 1 + usize::from(is_call)));
            }
        }
        suspects.sort_by_key(|(odds, _)| Reverse(*odds));
        suspects.into_iter().take(MOST_SUSPECTS).map(|(_, pieces)| pieces).collect()
    }
}

fn accept(written: &[Piece], has_type: bool) -> Option<Reading> {
    let start = written.first()?.tokens.start;
    let stand_in = (!has_type).then_some(Piece { text: "int", tokens: start..start });
    let pieces: Vec<_> = stand_in.into_iter().chain(written.iter().cloned()).collect();
    let shape: String = pieces.iter().flat_map(|piece| [piece.text, " "]).collect();
    let declarator = grammar::declarator(&shape)?;
    // The grammar lets a keyword be a name, and reads `a::b()` as the type `a` and the name `::b`.
    let is_named = matches!(pieces[declarator.name].text, IDENTIFIER | OPERATOR | "~");
    let is_split =
        pieces[declarator.start].text == "::" && pieces[declarator.start - 1].text != "int";
    (is_named && !is_split).then_some(Reading { pieces, declarator, has_type })
}

/// The end of the name that starts with `operator`, which is where its parameters open.
fn operator_end(code: &Code, at: usize) -> Option<usize> {
    let first = at + 1;
    let mut end = if code.is_word(first) { first } else { code.after(first) };
    while code.text(end) != "(" {
        if matches!(code.text(end), "" | ";" | "{" | "}") || end > at + MOST_PIECES {
            return None;
        }
        end = code.after_term(end);
    }
    Some(end)
}

/// Whether an item between parentheses is a value and cannot be a parameter.
fn is_expression(code: &Code, item: Range<usize>) -> bool {
    let first = code.text(item.start);
    if !code.is_word(item.start) {
        return !matches!(first, "..." | "::" | "[") || code.text(code.after(item.start)) == "(";
    }
    let after_name = code.after_name(item.start);
    let is_call = code.is_identifier(item.start)
        && matches!(code.text(after_name), "(" | "{")
        && code.after(after_name) == item.end;
    let declared = item.start..code.find(item, &["="]);
    is_call
        || matches!(first, "true" | "false" | "nullptr" | "new" | "sizeof" | "NULL")
        || code.terms(declared).any(|at| {
            code.tokens[at].kind == TokenKind::Literal
                || matches!(code.text(at), "." | "->" | "+" | "-" | "|" | "/" | "<<" | "?")
        })
}
