//! Python, read by its tag query.

use super::tags::Tagged;
use crate::profile::Profile;
use crate::syntax::{Syntax, line, long_quote, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("#"), long_quote("\"\"\""), long_quote("'''"), quote("\""), quote("'")],
    "False None True and as assert async await break class continue def del elif else except \
     finally for from global if import in is lambda nonlocal not or pass raise return try while \
     with yield",
);

const TAGS: &str = "
    (assignment left: (identifier) @name right: (lambda)) @definition.function
    (class_definition body: (block (expression_statement (assignment left: (identifier) @name) @definition.field)))";

/// Python.
pub static PYTHON: Tagged = Tagged::new(
    Profile { prose_refers: false, ..Profile::new(&["python", "py"], &[".py", ".pyi"], &SYNTAX) },
    || tree_sitter_python::LANGUAGE.into(),
    &[TAGS, tree_sitter_python::TAGS_QUERY],
);
