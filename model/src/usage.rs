//! What a reference does with its symbol.

use serde::Serialize;
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

/// The role of one use. Listings are grouped in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumIter,
    EnumString,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Usage {
    /// The target of an assignment, of `++` or `--`, or of a member's initialiser.
    Write,
    /// A call, which may be spelled as an operator or as the making of an object.
    Call,
    /// The operand of `&`, or a function that is named and not called.
    Address,
    Read,
    /// A class that another derives from.
    Base,
    Type,
    /// A namespace, or a class before `::`.
    Scope,
    Macro,
    /// Any other, and all uses in a language whose roles are not told apart.
    #[default]
    Other,
    /// A test names a record, a flag or a pass.
    Test,
}

impl Usage {
    /// The words for all roles, for a message.
    pub fn all_words() -> String {
        Self::iter().map(|usage| usage.to_string()).collect::<Vec<_>>().join(", ")
    }
}
