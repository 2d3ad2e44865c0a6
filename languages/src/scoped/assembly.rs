//! Assembly: labels and macros.

use super::lines::{Body, ByLines};
use crate::profile::Profile;
use crate::syntax::{BLOCK, Delimiter, Syntax, line, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    // `#` also marks an immediate, so it opens a comment only before a space.
    &[line("//"), BLOCK, Delimiter { needs_space: true, ..line("# ") }, quote("\"")],
    "",
);

const DEFINITION: &str = r"^[ \t]*(?:(?<label>[A-Za-z_][\w.$]*):|\.macro[ \t]+(?<macro>\w+))";

/// Assembly.
pub static ASSEMBLY: ByLines =
    ByLines::new(Profile::new(&["asm"], &[".s", ".asm"], &SYNTAX), DEFINITION, Body::Keyword);
