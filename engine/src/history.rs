//! The way to a tree's history, and `hist:`.

use concord_indexer::git::Repository;
use concord_languages::Language;
use concord_model::{Budget, FileSet};
use concord_store::Tree;

use crate::browse::trees_named;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::matching::TextMatcher;
use crate::query::{Field, Pattern, Term};

/// The history of `tree` for one request, which gives up when `budget` is spent.
pub fn repository(index: &Index, tree: &Tree, budget: &Budget) -> Result<Repository> {
    let origin = &tree.origin;
    let missing = || {
        let cause = match origin.history_failures.first() {
            Some(cause) => format!("git failed when it was indexed: {cause}"),
            None if origin.history.is_none() && origin.nested.is_empty() => {
                "it did not come from git".into()
            }
            None => "its repository is no longer where it was".into(),
        };
        Error::NotFound(format!("the tree {} has no history, since {cause}", tree.name))
    };
    let repository = concord_indexer::repository_of(index.snapshot(), tree).ok_or_else(missing)?;
    let budget = budget.clone();
    Ok(repository.for_one_request().until(move || budget.has_passed()))
}

/// The files that were changed, under any of their names, by a commit whose message matches.
pub fn files_in_history(
    index: &Index,
    pattern: &Pattern,
    trees: &[String],
    budget: &Budget,
) -> Result<FileSet> {
    let matcher = TextMatcher::new(&Term::new(Field::Full, pattern.clone()))?;
    let literal = match pattern {
        Pattern::Code(text) | Pattern::Substring(text) | Pattern::Wildcard(text) => {
            // Git ignores the case of ASCII letters only.
            text.split(|c: char| matches!(c, '*' | '?') || !c.is_ascii() || c.is_control())
                .max_by_key(|piece| piece.len())
        }
        _ => None,
    };
    let trees = trees_named(index, trees)?.into_iter();
    let repositories: Vec<_> =
        trees.filter_map(|tree| Some((tree, repository(index, tree, budget).ok()?))).collect();
    if repositories.is_empty() {
        return Err(Error::BadQuery(
            "hist: searches commit messages, and none of these trees has any".into(),
        ));
    }
    let mut files = index.snapshot().no_files();
    for (tree, repository) in repositories {
        let is_wanted = |message: &str| {
            matcher.hits(message, Language::Plain, budget).is_ok_and(|hits| !hits.is_empty())
        };
        let has = |path: &str| tree.find(path).is_some();
        let paths =
            repository.present_files_of_messages(literal.unwrap_or_default(), is_wanted, has)?;
        budget.check()?;
        files.extend(paths.iter().filter_map(|path| tree.find(path)));
    }
    Ok(files)
}
