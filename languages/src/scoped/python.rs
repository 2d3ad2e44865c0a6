//! Python.

use concord_model::joined;

use super::paths::{Import, Paths, folders_above, parent};
use super::read::Grammar;
use super::rules::{Library, Modules, Rules, Sight, Words};
use super::support::Scoped;
use crate::profile::Profile;
use crate::resolve::SourceFile;
use crate::syntax::{Syntax, line, long_quote, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("#"), long_quote("\"\"\""), long_quote("'''"), quote("\""), quote("'")],
    "False None True and as assert async await break class continue def del elif else except \
     finally for from global if import in is lambda nonlocal not or pass raise return try while \
     with yield",
);

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_python::LANGUAGE.into(), &[include_str!("queries/python.scm")]);

static RULES: Rules = Rules {
    member_sight: Sight::Body,
    has_named_arguments: true,
    is_dynamic: true,
    has_equal_bases: true,
    constructor: "__init__",
    modules: Modules {
        find,
        suffixes: Words("/__init__.py .py /__init__.pyi .pyi"),
        nests: true,
        ..Modules::NONE
    },
    library: Library {
        transparent: Words("Annotated ClassVar Final Optional Type type"),
        unions: Words("Union"),
        tuples: Words("Tuple tuple"),
        unknown: Words("Any object"),
        maps: Words("DefaultDict Dict Mapping MutableMapping OrderedDict defaultdict dict"),
        yields: Words("get pop popleft setdefault"),
        keeps: Words("values"),
        copies: Words("copy"),
        ..Library::NONE
    },
    ..Rules::PLAIN
};

/// Python.
pub static PYTHON: Scoped = Scoped {
    profile: Profile {
        prose_refers: false,
        interpolates: true,
        interpreters: &["python", "pypy"],
        ..Profile::new(&["python", "py"], &[".py", ".pyi"], &SYNTAX)
    },
    grammar: &GRAMMAR,
    rules: &RULES,
};

/// `name` is some dots, or the first name of an absolute import. The search path is not known, so it
/// is taken to have the folder above the file's package, and those of the tree's other packages.
fn find(paths: &Paths, from: SourceFile, name: &str) -> Option<Import> {
    if name.starts_with('.') {
        return Import::at(folders_above(from.path).nth(name.len() - 1)?.into());
    }
    let is_package = |folder: &str| paths.file(folder, "__init__.py").is_some();
    let is_module = |folder: &&str| {
        is_package(&joined(folder, name)) || paths.file(folder, &format!("{name}.py")).is_some()
    };
    let (inside, outside): (Vec<_>, Vec<_>) =
        folders_above(from.path).filter(is_module).partition(|it| is_package(it));
    if let Some(root) = outside.first() {
        return Import::at(joined(root, name));
    }
    // The tree may be a package itself, and named after that.
    let rest = paths.codebase.tree_name(from.tree).strip_prefix(name);
    if rest.is_some_and(|it| !it.starts_with(char::is_alphanumeric)) && is_package("") {
        return Import::at(String::new());
    }
    let all = paths.ending_with(&format!("{name}/__init__.py"), from);
    let packages =
        Vec::from_iter(all.iter().map(|it| parent(it.path)).filter(|it| !is_package(parent(it))));
    match (&packages[..], inside.first()) {
        ([nearest, others @ ..], _) => {
            Some(Import { path: (*nearest).into(), is_guess: !others.is_empty() })
        }
        (_, Some(folder)) => Some(Import { path: joined(folder, name), is_guess: true }),
        // A package needs no `__init__.py`.
        _ => {
            let mut folders =
                folders_above(from.path).filter(|it| !is_package(it)).map(|it| joined(it, name));
            Import::at(folders.find(|it| paths.has_folder(it))?)
        }
    }
}
