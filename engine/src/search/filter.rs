//! Decides whether a filter holds of a file.

use concord_languages::Language;
use concord_model::{Categories, FileId, FileRange, FileSet};
use concord_store::{File, Snapshot, Tree};
use regex_automata::meta::Regex;

use super::options::Options;
use crate::error::Result;
use crate::file::{FileExt, under};
use crate::history::files_in_history;
use crate::index::Index;
use crate::matching::{PhraseMatcher, compile, glob, line_pattern};
use crate::query::Filter;

/// A filter, compiled.
pub enum FilterMatcher {
    /// With a leading slash, it starts at the top of each tree in which it can. Those trees' files
    /// are listed, each with the files that pass.
    PathPart(Regex, Vec<(FileRange, FileRange)>),
    PathGlob(Regex),
    Tree(Regex),
    Type(Language),
    Is(Categories),
    Among(FileSet),
    PathPhrase(PhraseMatcher),
}

impl FilterMatcher {
    /// A `hist:` filter is answered here and now, by asking git.
    pub fn new(filter: &Filter, index: &Index, options: &Options) -> Result<Self> {
        Ok(match filter {
            Filter::Path { pattern, exact_case } if pattern.contains(['*', '?']) => {
                Self::PathGlob(glob(pattern.trim_start_matches('/'), *exact_case)?)
            }
            Filter::Path { pattern, exact_case } => {
                let (start, part) =
                    pattern.strip_prefix('/').map_or(("", &pattern[..]), |part| ("(^|/)", part));
                let source = format!("{start}{}", regex_syntax::escape(part));
                let trees = index.snapshot().trees().iter().filter(|_| !start.is_empty());
                let tops = trees.map(|tree| (tree.file_ids(), under(tree, part)));
                let tops = tops.filter(|(_, files)| !files.is_empty());
                Self::PathPart(compile(&line_pattern(&source, *exact_case)?)?, tops.collect())
            }
            Filter::Tree(pattern) => Self::Tree(glob(pattern, true)?),
            Filter::Type(language) => Self::Type(*language),
            Filter::History(pattern) => {
                Self::Among(files_in_history(index, pattern, &options.trees, &options.deadline)?)
            }
            Filter::PathPhrase(phrase) => Self::PathPhrase(PhraseMatcher::new(phrase, false)?),
            Filter::Is(categories) => Self::Is(*categories),
        })
    }

    /// Whether `file` passes. It is not opened.
    pub fn holds(&self, file: File) -> bool {
        match self {
            Self::PathPart(part, tops) => match under_top(tops, file.tree) {
                Some(files) => files.contains(file.id),
                None => part.is_match(file.path),
            },
            Self::PathGlob(glob) => glob.is_match(file.path),
            Self::Tree(glob) => glob.is_match(&file.tree.name),
            Self::Type(language) => file.language() == *language,
            Self::PathPhrase(phrase) => {
                phrase.is_in_path(&format!("/{}/{}", file.tree.name, file.path))
            }
            Self::Among(files) => files.contains(file.id),
            Self::Is(categories) => file.categories().intersects(*categories),
        }
    }

    /// Those of the files `within` that pass.
    pub fn among(&self, snapshot: &Snapshot, within: &FileSet) -> FileSet {
        if let Self::Is(categories) = self {
            return &snapshot.files_with(*categories) & within;
        }
        let mut files = snapshot.no_files();
        let holds = |file: FileId| self.holds(snapshot.file(file));
        for tree in snapshot.trees().iter().filter(|tree| within.count_in(tree.file_ids()) > 0) {
            let all = tree.file_ids();
            match self {
                Self::Tree(_) if holds(all.start) => files.insert_range(all),
                Self::Tree(_) => {}
                Self::PathPart(_, tops) if let Some(under) = under_top(tops, tree) => {
                    files.insert_range(under)
                }
                _ => files.extend(all.iter().filter(|&id| within.contains(id) && holds(id))),
            }
        }
        &files & within
    }
}

fn under_top(tops: &[(FileRange, FileRange)], tree: &Tree) -> Option<FileRange> {
    let own = tops.binary_search_by_key(&tree.file_ids().start, |(all, _)| all.start);
    own.ok().map(|at| tops[at].1)
}
