//! Shell scripts, read by a tag query.

use super::tags::Tagged;
use crate::profile::Profile;
use crate::syntax::{Delimiter, SPACED_HASH, Syntax, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[SPACED_HASH, quote("\""), Delimiter { escapes: false, ..quote("'") }],
    "case do done elif else esac export fi for function if in local return then until while",
);

const TAGS: &str = "
    (function_definition name: (_) @name) @definition.function
    (program (variable_assignment name: (variable_name) @name) @definition.variable)";

/// The Bourne shell and its kind.
pub static SHELL: Tagged = Tagged::new(
    Profile::new(&["sh", "shell"], &[".sh", ".bash", ".ksh", ".zsh"], &SYNTAX),
    || tree_sitter_bash::LANGUAGE.into(),
    &[TAGS],
);
