//! Reads a shape as a type, or as a type and a declarator.
//!
//! Where the grammar rejects a shape, some of its identifiers must be macros. They are left out,
//! likeliest first, until it is accepted.

use std::cmp::Reverse;
use std::ops::Range;

use concord_model::Name;
use itertools::Itertools;

use super::code::Code;
use super::declarator::{self, Declarator};
use super::marks::Marks;
use super::shape::{DeclaratorContext, Piece, PieceKind, Shape, operator_end, type_length};
use super::specifiers::{is_builtin_type, is_decltype};
use super::spelling::{looks_like_macro, spell};

/// Every subset of this many suspected macros is tried.
const MOST_SUSPECTS: usize = 5;

/// A type up to where a declared name would be, as a cast or a parameter starts with it.
pub struct TypeId {
    /// The `a::b<c>` of `const a::b<c> *`.
    pub name: Range<usize>,
    /// The token after it.
    pub end: usize,
}

impl TypeId {
    /// The type that starts `range`, if one does.
    pub fn read(code: &Code, range: Range<usize>) -> Option<Self> {
        let shape = Shape::read_prefix(code, range.clone(), DeclaratorContext::TypeName);
        shape.type_id(code).filter(|written| written.name.end <= range.end)
    }

    /// Whether it is deduced from an initialiser.
    pub fn is_auto(&self, code: &Code) -> bool {
        let first = code.text(self.name.start);
        first == "auto" || (first == "decltype" && code.text(self.name.start + 2) == "auto")
    }
}

/// A type and the first declarator after it, without their macros.
pub struct Declaration {
    ty: Vec<Piece>,
    pub declarator: Declarator,
}

impl Declaration {
    /// The type before the declarator, without its specifiers. A constructor has none, nor has a
    /// macro's use that reads as a function.
    pub fn spell_type(&self, code: &Code) -> Option<Name> {
        let tokens = self.ty.iter().filter_map(|piece| code.tokens.get(piece.tokens.clone()));
        if self.ty.is_empty() { None } else { Some(spell(tokens.flatten())) }
    }

    fn of(pieces: &[Piece], type_length: usize) -> Option<Self> {
        let declarator = declarator::parse(pieces, type_length)?;
        Some(Self { ty: pieces[..type_length].into(), declarator })
    }
}

impl Declarator {
    /// What it adds to its type, where its tokens or those of that type begin at `start`.
    pub fn marks(&self, code: &Code, start: usize) -> Marks {
        let pointers = self.indirections.min(u8::MAX.into()) as u8;
        let is_array = pointers > 0 && !self.is_callable && code.text(self.name + 1) == "[";
        Marks { pointers, is_array, ..Marks::read(code, start..self.qualifier) }
    }

    /// `row`, `~Row`, `operator<<` or `operator bool`, however it is spaced.
    pub fn spell_name(&self, code: &Code) -> Name {
        let at = self.name;
        match code.text(at) {
            "~" => Name::from("~") + code.text(at + 1),
            "operator" if !matches!(code.text(at + 1), ";" | ":") => {
                code.operator_name(at..operator_end(code, at).unwrap_or(at + 1))
            }
            plain => plain.into(),
        }
    }
}

/// A run of pieces that may be a macro.
struct Suspect {
    pieces: Range<usize>,
    /// It does not start with a name that is spelled as macros are.
    is_plain: bool,
    odds: MacroOdds,
}

/// The signs that a name is a macro, weightiest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct MacroOdds {
    is_spelled_as_macro: bool,
    follows_declarator: bool,
    has_underscore: bool,
    length: usize,
}

impl Shape {
    /// The type that it starts with.
    pub fn type_id(&self, code: &Code) -> Option<TypeId> {
        let (ty, rest) = self.pieces.split_at(type_length(&self.pieces));
        let name = ty.first()?.tokens.start..ty.last()?.tokens.end;
        let first = code.skip(name.start, "::");
        let word = code.text(first);
        if !code.is_identifier(first) && !is_builtin_type(word) && !is_decltype(word) {
            return None;
        }
        let is_mark =
            |piece: &&Piece| matches!(piece.kind, PieceKind::Pointer | PieceKind::Reference);
        let end =
            rest.iter().find(|piece| !is_mark(piece)).map_or(self.stop, |piece| piece.tokens.start);
        Some(TypeId { name, end })
    }

    /// Reads it as a type and a declarator. In a file or a class, a function may have no type.
    pub fn declaration(&self, code: &Code) -> Option<Declaration> {
        self.without_macros(code, |pieces| {
            let length = type_length(pieces);
            if length > 0
                && let Some(declaration) = Declaration::of(pieces, length)
            {
                Some(declaration)
            } else if self.context.is_outline() {
                Declaration::of(pieces, 0).filter(|untyped| untyped.declarator.parameters.is_some())
            } else {
                None
            }
        })
    }

    /// Reads it as a second or later declarator, whose type came before.
    pub fn declarator(&self, code: &Code) -> Option<Declarator> {
        Some(self.without_macros(code, |pieces| Declaration::of(pieces, 0))?.declarator)
    }

    fn without_macros(
        &self,
        code: &Code,
        accept: impl Fn(&[Piece]) -> Option<Declaration>,
    ) -> Option<Declaration> {
        if let Some(declaration) = accept(&self.pieces) {
            return Some(declaration);
        }
        // Each subset is a mask, with a bit for each suspect that it leaves out.
        let suspects = self.suspects(code);
        let plain: u32 =
            suspects.iter().positions(|suspect| suspect.is_plain).map(|bit| 1 << bit).sum();
        let mut subsets: Vec<u32> = (1..1 << suspects.len()).collect();
        // The fewest go, and plain names only when no choice among the others will do.
        subsets.sort_by_key(|subset| subset.count_ones());
        subsets.sort_by_key(|subset| (subset & plain).count_ones());
        subsets.into_iter().find_map(|subset| {
            let is_dropped = |index| {
                let mut holders =
                    suspects.iter().positions(|suspect| suspect.pieces.contains(&index));
                holders.any(|bit| subset & (1 << bit) != 0)
            };
            let kept = (0..self.pieces.len()).filter(|&index| !is_dropped(index));
            let kept = kept.map(|index| self.pieces[index].clone()).collect_vec();
            accept(&kept).filter(|declaration| !declaration.ty.is_empty() || subset & plain == 0)
        })
    }

    /// The runs of pieces that may be a macro, likeliest first.
    fn suspects(&self, code: &Code) -> Vec<Suspect> {
        use PieceKind::{
            Arguments, Brackets, Identifier, Parameters, Scope, TemplateArguments, Tilde,
        };
        let mut suspects = Vec::new();
        for index in self.pieces.iter().positions(|piece| piece.kind == Identifier) {
            let (before, after) = (self.kind(index.wrapping_sub(1)), self.kind(index + 1));
            let name = code.text(self.pieces[index].tokens.start);
            let is_macro = looks_like_macro(name);
            if matches!(before, Some(Scope | Tilde))
                || after == Some(TemplateArguments)
                || (after == Some(Scope) && !is_macro)
            {
                continue;
            }
            let is_call = matches!(after, Some(Parameters | Arguments));
            let follows_declarator =
                index > 2 && matches!(before, Some(Parameters | Arguments | Brackets));
            let is_suspect = match self.context {
                // `FOR_EACH(x) y = 1;` declares nothing.
                DeclaratorContext::Block => is_macro && index > 0,
                DeclaratorContext::Prototype => {
                    is_macro || follows_declarator || (index > 1 && before == Some(Identifier))
                }
                _ => is_macro || follows_declarator || !is_call || index == 0,
            };
            if !is_suspect {
                continue;
            }
            let mut odds = MacroOdds { is_spelled_as_macro: is_macro, ..MacroOdds::default() };
            if index == 0 && is_call && is_macro {
                // The macro may make the type, as in `LIST_OF(int) *items`, so its name stays.
                suspects.push(Suspect { pieces: 1..2, is_plain: true, odds });
            }
            odds.follows_declarator = follows_declarator;
            if is_macro {
                (odds.has_underscore, odds.length) = (name.contains('_'), name.len());
            }
            let end = if is_call { index + 2 } else { index + 1 };
            suspects.push(Suspect { pieces: index..end, is_plain: !is_macro, odds });
        }
        suspects.sort_by_key(|suspect| Reverse(suspect.odds));
        suspects.truncate(MOST_SUSPECTS);
        suspects
    }
}
