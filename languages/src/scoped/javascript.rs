//! JavaScript and TypeScript, read by their tag queries.

use super::tags::Tagged;
use crate::profile::Profile;
use crate::syntax::{BLOCK, Syntax, line, long_quote, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), BLOCK, quote("\""), quote("'"), long_quote("`")],
    "async await break case catch class const continue default delete do else enum export extends \
     false finally for function if implements import in instanceof interface let new null of \
     return static super switch this throw true try typeof undefined var void while yield",
);

const SCRIPT_TAGS: &str = "
    (method_definition name: (_) @name) @definition.method
    (variable_declarator name: (identifier) @name) @definition.variable";

const TYPESCRIPT_TAGS: &str = "
    (enum_declaration name: (_) @name) @definition.enum
    (type_alias_declaration name: (_) @name) @definition.typedef
    (internal_module name: (_) @name) @definition.module
    (method_definition name: (_) @name) @definition.method
    [(public_field_definition name: (_) @name) (property_signature name: (_) @name)] @definition.field
    (variable_declarator name: (identifier) @name) @definition.variable";

const TYPESCRIPT_QUERIES: &[&str] =
    &[tree_sitter_typescript::TAGS_QUERY, tree_sitter_javascript::TAGS_QUERY, TYPESCRIPT_TAGS];

const fn profile(names: &'static [&'static str], files: &'static [&'static str]) -> Profile {
    Profile { family: "javascript", prose_refers: false, ..Profile::new(names, files, &SYNTAX) }
}

/// JavaScript, with or without JSX.
pub static JAVASCRIPT: Tagged = Tagged::new(
    profile(&["javascript", "js"], &[".js", ".mjs", ".cjs", ".jsx"]),
    || tree_sitter_javascript::LANGUAGE.into(),
    &[tree_sitter_javascript::TAGS_QUERY, SCRIPT_TAGS],
);

/// TypeScript.
pub static TYPESCRIPT: Tagged = Tagged::new(
    profile(&["typescript", "ts"], &[".ts", ".mts", ".cts"]),
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    TYPESCRIPT_QUERIES,
);

/// TypeScript with JSX, which has a grammar of its own.
pub static TSX: Tagged = Tagged::new(
    profile(&["tsx", "typescript", "ts"], &[".tsx"]),
    || tree_sitter_typescript::LANGUAGE_TSX.into(),
    TYPESCRIPT_QUERIES,
);
