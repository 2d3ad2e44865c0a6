//! Java.

use super::paths::Import;
use super::read::Grammar;
use super::rules::{Library, Modules, Rules, Sight, Words};
use super::support::Scoped;
use crate::profile::Profile;
use crate::syntax::{BLOCK, Syntax, line, long_quote, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), BLOCK, long_quote("\"\"\""), quote("\""), quote("'")],
    "abstract assert boolean break byte case catch char class continue default do double else \
     enum extends false final finally float for if implements import instanceof int interface \
     long native new null package private protected public return short static super switch \
     synchronized this throw throws transient true try void volatile while",
);

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_java::LANGUAGE.into(), &[include_str!("queries/java.scm")]);

static RULES: Rules = Rules {
    shadows: true,
    member_sight: Sight::Everywhere,
    has_types_apart: true,
    has_methods_apart: true,
    has_overloads: true,
    modules: Modules {
        find: |_, _, name| {
            Import::at(Some(name).filter(|it| it.starts_with(char::is_lowercase))?.into())
        },
        suffixes: Words(""),
        nests: true,
        has_many_roots: true,
        needs_no_import: true,
    },
    library: Library {
        maps: Words(
            "ConcurrentHashMap ConcurrentMap Entry HashMap LinkedHashMap Map SortedMap TreeMap",
        ),
        yields: Words(
            "get getFirst getLast getOrDefault getValue next orElse orElseThrow peek poll pop remove",
        ),
        keeps: Words(
            "distinct filter findFirst iterator limit sorted stream subList toList values",
        ),
        visits: Words("allMatch anyMatch filter flatMap forEach ifPresent map removeIf"),
        converts: Words("map"),
        ..Library::NONE
    },
    ..Rules::PLAIN
};

/// Java.
pub static JAVA: Scoped = Scoped {
    profile: Profile { prose_refers: false, ..Profile::new(&["java"], &[".java"], &SYNTAX) },
    grammar: &GRAMMAR,
    rules: &RULES,
};
