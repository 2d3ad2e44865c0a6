//! C and C++: definitions, declarations and macros, with no preprocessor run.
//!
//! Brackets give the scopes, and function bodies and initialisers are passed over, so that a
//! macro or a syntax error costs one declaration at most. What is left of each declaration goes
//! to tree-sitter as a *shape*: see [`shape`].

mod classes;
mod code;
mod conditionals;
mod declarations;
pub mod directives;
mod grammar;
mod lexer;
mod scopes;
mod shape;

pub use code::Code;
use concord_model::{Analysis, Name, Symbol};
pub use conditionals::reading;
pub use lexer::{Token, TokenKind, tokenize};
use rustc_hash::FxHashMap;
pub use shape::is_builtin_type;

/// Arms of a conditional that cannot stand side by side are read in turn, up to this many.
pub const READINGS: usize = 4;

pub fn analyse(text: &str) -> Analysis {
    analyse_tokens(&tokenize(text))
}

pub fn analyse_tokens(tokens: &[Token]) -> Analysis {
    let mut analysis = Analysis::default();
    for arm in 0..READINGS {
        let (code, has_more) = conditionals::reading(tokens, arm);
        let reading = scopes::read(&Code::new(code));
        if arm == 0 {
            analysis = reading;
        } else {
            merge(&mut analysis, reading);
        }
        if !has_more {
            break;
        }
    }
    directives::record(tokens, &mut analysis);
    analysis
}

/// Adds the symbols that only `other` has.
fn merge(analysis: &mut Analysis, other: Analysis) {
    let uses = &mut analysis.needs.macro_uses;
    uses.extend(other.needs.macro_uses);
    uses.sort_by_key(|one| one.place);
    uses.dedup();
    // One use of a macro may make several symbols.
    let place = |symbol: &Symbol| (symbol.place(), symbol.name.clone());
    let known: FxHashMap<_, _> = analysis.symbols.iter().map(place).zip(0..).collect();
    let mut moved_to: Vec<u32> = Vec::with_capacity(other.symbols.len());
    for symbol in other.symbols {
        let index = known.get(&place(&symbol)).copied().unwrap_or_else(|| {
            let parent = symbol.parent.map(|parent| moved_to[parent as usize]);
            analysis.push(Symbol { parent, ..symbol })
        });
        moved_to.push(index);
    }
}

/// Whether `name` is spelled as macros usually are.
pub fn looks_like_macro(name: &str) -> bool {
    name.starts_with("__")
        || (name.len() > 1 && !name.bytes().any(|byte| byte.is_ascii_lowercase()))
}

/// The `c` of `a<x>::b::c<y>`.
pub fn last_name(ty: &str) -> &str {
    let (mut depth, mut name) = (0, 0..0);
    let mut at = 0;
    for word in concord_model::words::words(ty) {
        depth += ty[at..word.start].matches(['<', '(']).count() as isize;
        depth -= ty[at..word.start].matches(['>', ')']).count() as isize;
        at = word.end;
        if depth == 0 {
            name = word;
        }
    }
    &ty[name]
}

/// Tokens as text, with single spaces where the source had any.
pub fn spell<'a: 'b, 'b>(tokens: impl IntoIterator<Item = &'b Token<'a>>) -> Name {
    let mut text = Name::default();
    let mut after_word = false;
    for token in tokens {
        let is_word = token.kind != TokenKind::Punctuation;
        if !text.is_empty() && (token.spaced || (after_word && is_word)) {
            text.push(' ');
        }
        text.push_str(token.text);
        after_word = is_word;
    }
    text
}
