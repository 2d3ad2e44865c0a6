//! How far an answer can be trusted.

/// What an answer rests on, weakest first. Each step towards an answer can only lower it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Basis {
    /// Only the spelling agrees.
    #[default]
    Name,
    /// A heuristic chose it.
    Inferred,
    /// The language's rules give it.
    Resolved,
    /// A compiler's index says so.
    Imported,
}

impl Basis {
    /// Whether an answer with this basis is given as certain.
    pub fn is_certain(self) -> bool {
        self >= Self::Resolved
    }
}
