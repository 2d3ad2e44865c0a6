//! MLIR: functions.

use super::lines::{Body, ByLines};
use crate::profile::Profile;
use crate::syntax::{Syntax, line, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax =
    Syntax::new(&[line("//"), quote("\"")], "func module return true false");

const DEFINITION: &str = r"^[ \t]*(?:\w+\.)?func[ \t]+(?:\w+[ \t]+)*@(?<function>[\w.$]+)";

/// MLIR.
pub static MLIR: ByLines =
    ByLines::new(Profile::new(&["mlir"], &[".mlir"], &SYNTAX), DEFINITION, Body::Brace);
