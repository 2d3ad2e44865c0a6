//! Go.

use concord_model::joined;

use super::paths::{Import, Paths, folders_above, parent};
use super::read::Grammar;
use super::rules::{Modules, Rules, Words};
use super::support::Scoped;
use crate::profile::Profile;
use crate::resolve::SourceFile;
use crate::syntax::{BLOCK, Syntax, line, quote, verbatim};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), BLOCK, quote("\""), quote("'"), verbatim("`", "`")],
    "break case chan const continue default defer else fallthrough false for func go goto if \
     import interface map nil package range return select struct switch true type var",
);

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_go::LANGUAGE.into(), &[include_str!("queries/go.scm")]);

static RULES: Rules = Rules {
    has_types_apart: true,
    has_equal_bases: true,
    has_extensions: true,
    modules: Modules { find, suffixes: Words(""), ..Modules::NONE },
    ..Rules::PLAIN
};

/// Go.
pub static GO: Scoped = Scoped {
    profile: Profile { prose_refers: false, ..Profile::new(&["go", "golang"], &[".go"], &SYNTAX) },
    grammar: &GRAMMAR,
    rules: &RULES,
};

/// The nearest so many modules of a tree are tried.
const MODULES: usize = 64;

/// A package is in one of the tree's modules, or else is vendored or under a `src`.
fn find(paths: &Paths, from: SourceFile, package: &str) -> Option<Import> {
    let in_module =
        paths.ending_with("go.mod", from).into_iter().take(MODULES).filter_map(|manifest| {
            let text = paths.text(manifest.id);
            let module = text
                .lines()
                .find_map(|line| line.strip_prefix("module "))?
                .trim()
                .trim_matches('"');
            let rest =
                package.strip_prefix(module).filter(|it| it.is_empty() || it.starts_with('/'))?;
            Some(joined(parent(manifest.path), rest))
        });
    let roots = folders_above(from.path).flat_map(|it| {
        [Some(joined(it, "vendor")), (it == "src" || it.ends_with("/src")).then(|| it.into())]
    });
    let mut all = in_module.chain(roots.flatten().map(|root| joined(&root, package)));
    Import::at(all.find(|folder| paths.has_folder(folder))?)
}
