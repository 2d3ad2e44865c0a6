//! The comments, strings and keywords of TableGen.

use crate::syntax::{NESTED_BLOCK, Syntax, line, quote, verbatim};

/// The name of its family, in a [`crate::Profile`].
pub const FAMILY: &str = "tablegen";

/// How TableGen writes them.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), NESTED_BLOCK, quote("\""), verbatim("[{", "}]")],
    "assert bit bits class code dag def defm defset deftype defvar dump else false field foreach \
     if in include int let list multiclass string then true",
);
