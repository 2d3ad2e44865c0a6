//! JavaScript and TypeScript.

use concord_model::joined;

use super::paths::{Import, Paths};
use super::read::Grammar;
use super::rules::{Library, Modules, Rules, Words};
use super::support::Scoped;
use crate::profile::Profile;
use crate::resolve::SourceFile;
use crate::syntax::{BLOCK, Syntax, line, long_quote, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), BLOCK, quote("\""), quote("'"), long_quote("`")],
    "async await break case catch class const continue default delete do else enum export extends \
     false finally for function if implements import in instanceof interface let new null of \
     return static super switch this throw true try typeof undefined var void while yield",
);

const COMMON: &str = include_str!("queries/ecmascript.scm");
const TYPED: &str = include_str!("queries/typescript.scm");
const JSX: &str = include_str!("queries/jsx.scm");

static SCRIPT_GRAMMAR: Grammar = Grammar::new(
    || tree_sitter_javascript::LANGUAGE.into(),
    &[include_str!("queries/javascript.scm"), JSX, COMMON],
);
static TYPESCRIPT_GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), &[TYPED, COMMON]);
static TSX_GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), &[TYPED, JSX, COMMON]);

static RULES: Rules = Rules {
    binders: Words("identifier shorthand_property_identifier_pattern"),
    has_types_apart: true,
    is_dynamic: true,
    has_extensions: true,
    constructor: "constructor",
    modules: Modules {
        find,
        suffixes: Words(
            ".ts .tsx .js .jsx .mjs .cjs .d.ts /index.ts /index.tsx /index.js /index.jsx /index.d.ts",
        ),
        ..Modules::NONE
    },
    library: Library {
        transparent: Words("Awaited NonNullable Omit Partial Pick Readonly Required"),
        wrappers: Words("Promise"),
        maps: Words("Map ReadonlyMap Record WeakMap"),
        yields: Words("at find findLast get pop shift"),
        keeps: Words("concat filter reverse slice sort splice values"),
        visits: Words("every filter find findIndex flatMap forEach map some sort"),
        converts: Words("map"),
        ..Library::NONE
    },
    ..Rules::PLAIN
};

const fn language(
    names: &'static [&'static str],
    files: &'static [&'static str],
    grammar: &'static Grammar,
) -> Scoped {
    let profile = Profile {
        family: "javascript",
        prose_refers: false,
        interpolates: true,
        ..Profile::new(names, files, &SYNTAX)
    };
    Scoped { profile, grammar, rules: &RULES }
}

/// JavaScript, with or without JSX.
pub static JAVASCRIPT: Scoped = {
    let plain = language(&["javascript", "js"], &[".js", ".mjs", ".cjs", ".jsx"], &SCRIPT_GRAMMAR);
    Scoped { profile: Profile { interpreters: &["node", "nodejs"], ..plain.profile }, ..plain }
};

/// TypeScript.
pub static TYPESCRIPT: Scoped =
    language(&["typescript", "ts"], &[".ts", ".mts", ".cts"], &TYPESCRIPT_GRAMMAR);

/// TypeScript with JSX, which has a grammar of its own.
pub static TSX: Scoped = language(&["tsx", "typescript", "ts"], &[".tsx"], &TSX_GRAMMAR);

/// Only a relative path is followed. TypeScript names a module by the file that it compiles to.
fn find(paths: &Paths, from: SourceFile, path: &str) -> Option<Import> {
    let path = joined(from.folder(), Some(path).filter(|it| it.starts_with('.'))?);
    let stem = [".js", ".mjs", ".cjs", ".jsx"].iter().find_map(|it| path.strip_suffix(it));
    Import::at(stem.filter(|_| paths.file("", &path).is_none()).unwrap_or(&path).into())
}
