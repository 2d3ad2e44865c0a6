//! What has been worked out about the tokens of one body.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::ty::Ty;

/// Tokens are known by their index.
#[derive(Default)]
pub struct Notes {
    /// The type of each call or list, by its opening bracket.
    pub results: FxHashMap<usize, Ty>,
    /// The function that an operator calls, and its first operand, by its sign. There is no
    /// function, and yet an entry, where an operand is not known.
    pub operators: FxHashMap<usize, (Choice, Ty)>,
    /// The starts of the expressions whose operators are all noted.
    pub evaluated: FxHashSet<usize>,
}
