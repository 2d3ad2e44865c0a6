//! Rust.

use concord_model::joined;

use super::paths::{Import, Paths, folders_above, parent};
use super::read::Grammar;
use super::rules::{Library, Modules, Rules, Words};
use super::support::Scoped;
use crate::profile::Profile;
use crate::resolve::SourceFile;
use crate::syntax::{NESTED_BLOCK, Syntax, line, long_quote, verbatim};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[
        line("//"),
        NESTED_BLOCK,
        verbatim("r#\"", "\"#"),
        // A lone `'` starts a lifetime, so only the characters that hold a quote are read.
        verbatim("'\"", "'"),
        verbatim("'\\\"", "'"),
        long_quote("\""),
    ],
    "Self as async await break const continue crate dyn else enum extern false fn for if impl in \
     let loop match mod move mut pub ref return self static struct super trait true type unsafe \
     use where while",
);

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), &[include_str!("queries/rust.scm")]);

static RULES: Rules = Rules {
    binders: Words("identifier shorthand_field_identifier self"),
    has_constant_patterns: true,
    shadows: true,
    has_types_apart: true,
    has_extensions: true,
    has_macros: true,
    forwarder: "deref",
    modules: Modules {
        find,
        suffixes: Words(".rs /mod.rs"),
        needs_no_import: true,
        ..Modules::NONE
    },
    library: Library {
        variants: &[Words("Some Ok"), Words("Err")],
        wrappers: Words("Arc Box Cow LazyLock MutexGuard Pin Rc Ref RefMut"),
        maps: Words("BTreeMap HashMap FxHashMap IndexMap"),
        yields: Words("borrow borrow_mut expect unwrap unwrap_or unwrap_or_default unwrap_or_else"),
        keeps: Words(
            "as_deref as_mut as_ref as_slice by_ref chain cloned collect copied drain filter find first \
             get get_mut inspect into_iter iter iter_mut last lock map_err max_by_key min_by_key next nth \
             ok ok_or ok_or_else or or_else peek peekable pop rev skip skip_while take take_while to_vec \
             values values_mut",
        ),
        visits: Words(
            "all and_then any filter filter_map find find_map flat_map for_each inspect is_none_or \
             is_some_and map map_or max_by_key min_by_key partition position retain skip_while sort_by \
             sort_by_key take_while try_for_each",
        ),
        converts: Words("map"),
        copies: Words("clone default from new to_owned with_capacity"),
        ..Library::NONE
    },
    ..Rules::PLAIN
};

/// Rust.
pub static RUST: Scoped = Scoped {
    profile: Profile {
        prose_refers: false,
        interpolates: true,
        ..Profile::new(&["rust", "rs"], &[".rs"], &SYNTAX)
    },
    grammar: &GRAMMAR,
    rules: &RULES,
};

/// Of the manifests in folders that are not named after a crate, the nearest so many are read.
const MANIFESTS: usize = 64;

/// `name` is `crate`, `..` for the module above, `./child` for one that is declared, or another crate.
fn find(paths: &Paths, from: SourceFile, name: &str) -> Option<Import> {
    let first = |folder: &str, names: &[&str]| {
        names.iter().find(|it| paths.file(folder, it).is_some()).map(|it| joined(folder, it))
    };
    let (folder, stem) = (parent(from.path), from.path.strip_suffix(".rs")?);
    let is_index = ["mod", "lib", "main"].contains(&stem.rsplit('/').next()?);
    // Cargo takes each file directly in these for a crate.
    let is_target = ["bin", "benches", "examples", "tests"].contains(&folder.rsplit('/').next()?)
        && first(folder, &["mod.rs", "main.rs"]).is_none()
        && paths.file("", &format!("{folder}.rs")).is_none();
    match name {
        "crate" if is_target || stem.ends_with("/main") => Import::at(from.path.into()),
        "crate" => {
            let root = folders_above(from.path).find_map(|it| first(it, &["lib.rs", "main.rs"]));
            Import::at(root.unwrap_or(from.path.into()))
        }
        ".." => {
            let above = if is_index { parent(folder) } else { folder };
            Import::at(first(above, &["mod.rs", "lib.rs", "main.rs"]).unwrap_or(above.into()))
        }
        _ if name.starts_with("./") => {
            let nested = joined(stem, name);
            let is_nested = !is_index
                && (paths.has_folder(&nested) || first("", &[&format!("{nested}.rs")]).is_some());
            Import::at(if is_nested { nested } else { joined(folder, name) })
        }
        _ if !name.starts_with(char::is_lowercase) || ["std", "core", "alloc"].contains(&name) => {
            None
        }
        _ => {
            let mut manifests = paths.ending_with("Cargo.toml", from);
            manifests.sort_by_key(|it| {
                !it.folders().last().is_some_and(|it| it.replace('-', "_").starts_with(name))
            });
            let is_it = |manifest: &&SourceFile| {
                library_name(&paths.text(manifest.id)).is_some_and(|it| it == name)
            };
            Import::at(first(
                parent(manifests.iter().take(MANIFESTS).find(is_it)?.path),
                &["src/lib.rs", "lib.rs"],
            )?)
        }
    }
}

/// The name by which code knows the library of a `Cargo.toml`.
fn library_name(manifest: &str) -> Option<String> {
    let manifest: toml::Table = manifest.parse().ok()?;
    let name = ["lib", "package"].iter().find_map(|it| manifest.get(*it)?.get("name")?.as_str())?;
    Some(name.replace('-', "_"))
}
