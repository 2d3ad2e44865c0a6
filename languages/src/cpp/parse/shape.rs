//! Reduces a declaration to its *shape*: the pieces that its grammar depends on.
//!
//! `static Foo<int> *Bar::make(int n) const` has the shape `a <> * a :: a ()`. Specifiers and
//! attributes have no part in it, and a group in brackets is one piece.

use std::ops::Range;

use super::code::Code;

use super::specifiers::{Specifiers, is_builtin_type, is_class_key, is_decltype};
use super::spelling::looks_like_macro;

/// More pieces than this are not a declaration.
const MOST_PIECES: usize = 48;

/// Where a declaration stands, which settles what its tokens leave open.
#[derive(Clone, Copy, PartialEq)]
pub enum DeclaratorContext {
    /// In a namespace or at the top of a file.
    File,
    /// In a class.
    Member,
    /// In a function's body, where the same tokens may be an expression.
    Block,
    /// In a list of parameters.
    Prototype,
    /// Where only a type is wanted, as in a cast or a template argument.
    TypeName,
}

impl DeclaratorContext {
    /// Whether what is declared here is one of the file's symbols.
    pub(super) fn is_outline(self) -> bool {
        matches!(self, Self::File | Self::Member)
    }
}

/// What a piece is to the grammar.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PieceKind {
    /// An identifier, or a type such as `decltype(x)`.
    Identifier,
    /// All the words of a built-in type.
    Builtin,
    /// A name such as `operator<<`.
    Operator,
    Scope,
    Tilde,
    Pointer,
    Reference,
    TemplateArguments,
    Parameters,
    /// Parentheses that hold an initialiser.
    Arguments,
    Brackets,
    /// The parentheses around a declarator, as in `(*callback)()`.
    Open,
    Close,
}

/// One or more tokens that the grammar takes as one.
#[derive(Clone)]
pub(super) struct Piece {
    pub kind: PieceKind,
    pub tokens: Range<usize>,
}

/// The part of a declaration up to its initialiser, its body or its end.
pub struct Shape {
    pub(super) context: DeclaratorContext,
    pub(super) pieces: Vec<Piece>,
    pub specifiers: Specifiers,
    /// The token that ends it.
    pub stop: usize,
}

impl Shape {
    /// The shape that starts `range`. `None` if the tokens cannot start a declaration.
    pub fn read(code: &Code, range: Range<usize>, context: DeclaratorContext) -> Option<Self> {
        let mut shape = Self::read_prefix(code, range.clone(), context);
        if shape.pieces.len() > MOST_PIECES || (shape.stop < range.end && !shape.is_at_stop(code)) {
            return None;
        }
        if context == DeclaratorContext::File
            && matches!(code.text(shape.stop), ";" | ",")
            && let Some(last) = shape.pieces.last_mut()
            && last.kind == PieceKind::Parameters
            && code.items_inside(last.tokens.start).any(|item| is_expression(code, item))
        {
            last.kind = PieceKind::Arguments;
        }
        Some(shape)
    }

    /// As much of `range` as could be part of a declaration.
    pub(super) fn read_prefix(
        code: &Code,
        range: Range<usize>,
        context: DeclaratorContext,
    ) -> Self {
        let specifiers = Specifiers::empty();
        let mut shape = Self { context, pieces: Vec::new(), specifiers, stop: range.start };
        while shape.stop < range.end && shape.pieces.len() <= MOST_PIECES && !shape.is_at_stop(code)
        {
            let Some(end) = shape.take_specifier(code).or_else(|| shape.take_piece(code)) else {
                break;
            };
            shape.stop = end;
        }
        while !context.is_outline() && shape.starts_with_attribute_macro(code) {
            shape.pieces.remove(0);
        }
        shape
    }

    /// What the piece numbered `index` is, if there is one.
    pub(super) fn kind(&self, index: usize) -> Option<PieceKind> {
        self.pieces.get(index).map(|piece| piece.kind)
    }

    fn last(&self) -> Option<PieceKind> {
        self.pieces.last().map(|piece| piece.kind)
    }

    fn is_at_stop(&self, code: &Code) -> bool {
        match code.text(self.stop) {
            ";" | "," | "=" | "{" | "}" | ":" | "->" => true,
            "requires" | "try" => self.last() == Some(PieceKind::Parameters),
            _ => false,
        }
    }

    /// Passes over what stands at `self.stop` if it makes no piece, and returns where it ends.
    fn take_specifier(&mut self, code: &Code) -> Option<usize> {
        let at = self.stop;
        let word = code.text(at);
        if let Some(end) = code.after_attribute(at) {
            return Some(end);
        }
        let follows_parameters = self.last() == Some(PieceKind::Parameters);
        if let Some(specifier) = Specifiers::of(word) {
            self.specifiers |= specifier;
            if word == "const" && follows_parameters {
                self.specifiers |= Specifiers::CONST;
            }
            let takes_condition = matches!(word, "noexcept" | "throw" | "explicit");
            return Some(if takes_condition { code.after_call(at) } else { at + 1 });
        }
        let precedes_name = code.is_word(at + 1) || code.text(at + 1) == "::";
        match word {
            "override" | "final" if follows_parameters => self.specifiers |= Specifiers::VIRTUAL,
            "&" | "&&" if follows_parameters && !code.is_identifier(at + 1) => {}
            "..." if self.context == DeclaratorContext::Prototype => {}
            "template" | "restrict" if precedes_name => {}
            _ if is_class_key(word) && precedes_name => {}
            _ => return None,
        }
        Some(at + 1)
    }

    /// Adds the piece at `self.stop`, and returns where it ends.
    fn take_piece(&mut self, code: &Code) -> Option<usize> {
        let at = self.stop;
        let (word, next) = (code.text(at), code.text(at + 1));
        let (kind, end) = match word {
            "operator" if !matches!(next, ";" | ":") => {
                (PieceKind::Operator, operator_end(code, at)?)
            }
            _ if next == "(" && (is_decltype(word) || matches!(word, "_Atomic" | "_BitInt")) => {
                (PieceKind::Identifier, code.after(at + 1))
            }
            _ if is_builtin_type(word) => (PieceKind::Builtin, at + 1),
            _ if next == "(" && self.pieces.is_empty() && self.makes_type(code, at) => {
                (PieceKind::Identifier, code.after(at + 1))
            }
            _ if self.pieces.len() > 1
                && self.last() != Some(PieceKind::Parameters)
                && wraps_parameters(code, at) =>
            {
                let end = code.after(at + 1);
                self.pieces.push(Piece { kind: PieceKind::Parameters, tokens: at + 2..end });
                return Some(end);
            }
            // C takes C++'s keywords as names.
            _ if code.is_word(at) => (PieceKind::Identifier, at + 1),
            "<" => (PieceKind::TemplateArguments, code.after_angles(at)?),
            "(" if self.wraps_declarator(code, at) => (PieceKind::Open, at + 1),
            "(" => (PieceKind::Parameters, code.after(at)),
            "[" => (PieceKind::Brackets, code.after(at)),
            ")" => (PieceKind::Close, at + 1),
            // A block pointer is always wrapped, which in a body tells it from an exclusive or.
            "^" if self.context == DeclaratorContext::Block && code.text_before(at) != "(" => {
                return None;
            }
            "*" | "^" => (PieceKind::Pointer, at + 1),
            "&" | "&&" => (PieceKind::Reference, at + 1),
            "::" => (PieceKind::Scope, at + 1),
            "~" => (PieceKind::Tilde, at + 1),
            _ => return None,
        };
        // In `Small auto x`, a concept constrains the type and is no part of it.
        let is_placeholder = word == "auto" || (word == "decltype" && code.text(at + 2) == "auto");
        if is_placeholder
            && self.last() != Some(PieceKind::Builtin)
            && type_length(&self.pieces) == self.pieces.len()
        {
            self.pieces.clear();
        }
        match self.pieces.last_mut() {
            Some(last) if kind == PieceKind::Builtin && last.kind == kind => last.tokens.end = end,
            _ => self.pieces.push(Piece { kind, tokens: at..end }),
        }
        Some(end)
    }

    /// Whether the call at `at` is a macro that stands for a type, as in `ElfW(Sym) *first`.
    fn makes_type(&self, code: &Code, at: usize) -> bool {
        let (name, after) = (code.text(at), code.after(at + 1));
        let is_pointer = matches!(code.text(after), "*" | "&");
        let declared =
            (after..).find(|&at| !matches!(code.text(at), "*" | "&" | "const")).unwrap_or(after);
        // A loop's macro is followed by a statement, and an attribute's by a type.
        let is_spelled_as_type = name.starts_with(char::is_uppercase) && !looks_like_macro(name);
        let is_declared = code.is_identifier(declared)
            && !looks_like_macro(code.text(declared))
            && !code.is_word(declared + 1)
            && !code.starts_line(after);
        self.context != DeclaratorContext::TypeName
            && code.is_identifier(at)
            && is_declared
            && (is_spelled_as_type || (is_pointer && looks_like_macro(name)))
            && code.inside(at + 1).all(|at| code.is_word(at) || matches!(code.text(at), "," | "*"))
    }

    /// Whether the `(` at `open` wraps a declarator, as in `(*callback)()`.
    fn wraps_declarator(&self, code: &Code, open: usize) -> bool {
        let is_list = code.find(code.inside(open), &[","]) < code.partner(open);
        if is_list || matches!(self.last(), Some(PieceKind::Operator | PieceKind::Close)) {
            return false;
        }
        let after = code.after(open);
        let is_suffixed = (matches!(code.text(after), "(" | "[")
            && code.after_attribute(after).is_none())
            || wraps_parameters(code, after);
        let is_pointer = matches!(code.text(open + 1), "*" | "&" | "^");
        let is_named = self.pieces.len() > 1 && self.last() == Some(PieceKind::Identifier);
        if self.context == DeclaratorContext::Block {
            // `f(*p)` and `f(x)[0]` are calls.
            is_suffixed && is_pointer
        } else {
            is_suffixed || (is_pointer && !is_named)
        }
    }

    /// `MAYBE_UNUSED Row x` does, but not `DWORD x`.
    fn starts_with_attribute_macro(&self, code: &Code) -> bool {
        use PieceKind::{Builtin, Identifier, Pointer, Reference};
        let [first, rest @ ..] = &self.pieces[..] else { return false };
        let precedes_type = match self.kind(1) {
            Some(Builtin) => true,
            Some(Identifier) => {
                matches!(self.kind(1 + type_length(rest)), Some(Identifier | Pointer | Reference))
            }
            _ => false,
        };
        let is_word = first.kind == Identifier && first.tokens.len() == 1;
        precedes_type && is_word && looks_like_macro(code.text(first.tokens.start))
    }
}

/// Whether the macro at `at` holds a list of parameters, as `ARGS((int id))` does in old C.
fn wraps_parameters(code: &Code, at: usize) -> bool {
    let (outer, inner) = (at + 1, at + 2);
    let is_parameter = || {
        let first = code.text(inner + 1);
        matches!(first, ")")
            || is_builtin_type(first)
            || (code.is_word(inner + 1) && (code.is_word(inner + 2) || code.text(inner + 2) == "*"))
    };
    (code.text(outer), code.text(inner)) == ("(", "(")
        && code.after(inner) == code.partner(outer)
        && looks_like_macro(code.text(at))
        && code.after_attribute(at).is_none()
        && is_parameter()
}

/// How many of the first `pieces` name a type, as `int` and `::a<b>::c` do.
pub(super) fn type_length(pieces: &[Piece]) -> usize {
    use PieceKind::{Builtin, Identifier, Scope, TemplateArguments};
    let mut previous = None;
    let continues_type = |piece: &&Piece| {
        matches!(
            (previous.replace(piece.kind), piece.kind),
            (None | Some(Scope), Builtin | Identifier | Scope)
                | (Some(Identifier), TemplateArguments | Scope)
                | (Some(TemplateArguments), Scope)
        )
    };
    pieces.iter().take_while(continues_type).count()
}

/// The end of the name that starts with `operator`, which is where its parameters open.
pub fn operator_end(code: &Code, at: usize) -> Option<usize> {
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
            code.is_literal(at)
                || matches!(code.text(at), "." | "->" | "+" | "-" | "|" | "/" | "<<" | "?")
        })
}
