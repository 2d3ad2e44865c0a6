//! Shell scripts.

use super::read::Grammar;
use super::rules::{Rules, Words};
use super::support::Scoped;
use crate::profile::Profile;
use crate::syntax::{Delimiter, SPACED_HASH, Syntax, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[SPACED_HASH, quote("\""), Delimiter { escapes: false, ..quote("'") }],
    "case do done elif else esac export fi for function if in local return then until while",
);

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_bash::LANGUAGE.into(), &[include_str!("queries/shell.scm")]);

static RULES: Rules =
    Rules { binders: Words("variable_name"), has_methods_apart: true, ..Rules::PLAIN };

/// The Bourne shell and its kind.
pub static SHELL: Scoped = Scoped {
    profile: Profile {
        interpreters: &["sh", "bash", "dash", "ksh", "zsh"],
        ..Profile::new(&["sh", "shell"], &[".sh", ".bash", ".ksh", ".zsh"], &SYNTAX)
    },
    grammar: &GRAMMAR,
    rules: &RULES,
};
