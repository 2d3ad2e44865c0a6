//! Decides whether a filter holds of a file.

use concord_languages::Language;
use concord_model::{Categories, FileSet};
use concord_store::File;
use regex_automata::meta::Regex;

use super::options::Options;
use crate::error::Result;
use crate::file::FileExt;
use crate::history::files_in_history;
use crate::index::Index;
use crate::matching::{PhraseMatcher, compile, glob, line_pattern};
use crate::query::Filter;

/// A filter, compiled.
pub enum FilterMatcher {
    PathPart(Regex),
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
                // A leading slash also stands for the top of the tree.
                let (start, part) =
                    pattern.strip_prefix('/').map_or(("", &pattern[..]), |part| ("(^|/)", part));
                Self::PathPart(compile(&line_pattern(
                    &format!("{start}{}", regex_syntax::escape(part)),
                    *exact_case,
                )?)?)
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
            Self::PathPart(part) => part.is_match(file.path),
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
}
