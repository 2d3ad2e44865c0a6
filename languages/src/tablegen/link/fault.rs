//! Why a value or a statement could not be evaluated.

/// It becomes a note on the line of its statement.
pub struct Fault {
    pub cause: String,
    /// It ends the whole statement at the top, and not only the innermost.
    pub is_limit: bool,
}

/// A result, or the fault that stopped it.
pub type Outcome<T> = Result<T, Box<Fault>>;

/// A fault that costs only the innermost statement.
pub fn fault<T>(cause: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Fault { cause: cause.into(), is_limit: false }))
}

/// The start of a name, which may be of any length, as a fault shows it.
pub fn quoted(name: &str) -> String {
    format!("`{name:.80}`").replace(char::is_control, "")
}
