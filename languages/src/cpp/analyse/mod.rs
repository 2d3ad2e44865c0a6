//! C and C++: definitions, declarations and macros, with no preprocessor run.
//!
//! Brackets give the scopes, and function bodies and initialisers are passed over, so that a
//! macro or a syntax error costs one declaration at most. What is left of each declaration is
//! read by the `parse` module.

mod classes;
mod conditionals;
mod declarations;
pub mod directives;
mod objective_c;
mod scopes;

use concord_model::{Analysis, Symbol};
use rustc_hash::FxHashMap;

use crate::cpp::parse::tokenize_without_tables;
pub use crate::cpp::parse::{
    Code, Token, TokenKind, is_builtin_type, last_name, looks_like_macro, spell, tokenize,
};
use crate::limits;
use crate::quota::{OverQuota, Quota};
pub use conditionals::reading;
pub(crate) use scopes::symbol_bytes;

/// Arms of a conditional that cannot stand side by side are read in turn, up to this many.
pub const READINGS: usize = 4;

/// The symbols of one file.
pub fn analyse(text: &str) -> Analysis {
    let quota = Quota::new(limits::cpp_cost(text.len()));
    let tokens = tokenize_without_tables(text, 0, &[], &quota);
    tokens.and_then(|tokens| analyse_within(&tokens, &quota)).unwrap_or_else(too_costly)
}

/// The symbols of a file that is already in tokens.
pub fn analyse_tokens(tokens: &[Token]) -> Analysis {
    let size = tokens.iter().map(|token| token.text.len()).sum();
    analyse_within(tokens, &Quota::new(limits::cpp_cost(size))).unwrap_or_else(too_costly)
}

fn too_costly(limit: OverQuota) -> Analysis {
    Analysis::without_symbols(format!("symbols were not read, since they take {limit}"))
}

/// The symbols of `tokens`, which are paid for from `quota` as they are made.
pub(crate) fn analyse_within(tokens: &[Token], quota: &Quota) -> Result<Analysis, OverQuota> {
    let mut analysis = Analysis::default();
    for arm in 0..READINGS {
        let (code, has_more) = conditionals::reading(tokens, arm);
        let reading = scopes::read(&Code::new(code), quota)?;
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
    Ok(analysis)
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
