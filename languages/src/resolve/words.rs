//! Finds what a test's word stands for, and which target the test is for.

use std::cmp::Reverse;
use std::sync::LazyLock;

use concord_model::{Basis, Categories, Result};
use itertools::Itertools;
use regex::Regex;

use super::codebase::{Codebase, SourceFile};
use super::decl::Decl;
use super::distance::distance;
use super::meaning::Meaning;
use crate::vocabulary::Vocabulary;

/// What `word` may stand for in `reader`'s tree, likeliest first. A record is given by its first step.
pub fn words_named(
    codebase: &dyn Codebase,
    reader: SourceFile,
    vocabulary: Vocabulary,
    word: &str,
) -> Result<Vec<Decl>> {
    let mut decls = Vec::new();
    let holders = codebase.holders(reader.tree, vocabulary.scope(), word)?;
    for file in holders.iter().map(|holder| holder.file).dedup() {
        decls.extend(codebase.symbols(file)?.named_in(vocabulary.scope(), word));
    }
    decls.retain(|decl| decl.step.as_ref().is_none_or(|step| step.depth == 0));
    sort_for_test(codebase, reader, &mut decls);
    Ok(decls)
}

/// Puts first what a test most likely means. Its folders tend to repeat those of what it tests.
pub fn sort_for_test(codebase: &dyn Codebase, test: SourceFile, decls: &mut [Decl]) {
    decls.sort_by_cached_key(|decl| {
        let file = codebase.file(decl.file());
        let is_test = file.categories.contains(Categories::TEST);
        (is_test, Reverse(common_folders(test, file)), distance(test, file))
    });
}

/// How many of the folders above `file` have the name of one above `test`.
pub fn common_folders(test: SourceFile, file: SourceFile) -> usize {
    file.folders().filter(|&folder| test.folders().contains(&folder)).count()
}

/// What a file tells of the target that it is for.
pub struct TargetClues<'a> {
    file: SourceFile<'a>,
    /// The architectures that it names, as in `-mtriple=riscv32`, in small letters.
    architectures: Vec<String>,
}

impl<'a> TargetClues<'a> {
    /// Reads the start of `file`.
    pub fn new(codebase: &dyn Codebase, file: SourceFile<'a>) -> Result<Self> {
        static ARCHITECTURE: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?-u)(?:-m?triple|-m?arch|-target|target triple)[ ="]+(\w+)"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        let (_, text) = codebase.text(file.id, 1..=1)?;
        let named = ARCHITECTURE.captures_iter(&text).map(|found| found[1].to_ascii_lowercase());
        Ok(Self { file, architectures: named.unique().collect() })
    }

    /// Those of `records` that are in the file's target, which has the name of their folder.
    pub fn select(&self, codebase: &dyn Codebase, records: &[Decl]) -> Option<Meaning> {
        let target = |record: &Decl| {
            let file = codebase.file(record.file());
            let folder =
                file.folders().last().filter(|_| !file.categories.contains(Categories::TEST));
            folder.map(str::to_ascii_lowercase)
        };
        let by_folder =
            |target: &str| self.file.folders().any(|own| own.eq_ignore_ascii_case(target));
        let by_name = |target: &str| self.architectures.iter().any(|own| own == target);
        // `riscv64` is RISCV, but `arm64` is not ARM, so this is only a guess.
        let by_prefix = |target: &str| self.architectures.iter().any(|own| own.starts_with(target));
        let chosen = |fits: &dyn Fn(&str) -> bool, basis| {
            let own = records.iter().filter(|record| target(record).is_some_and(|it| fits(&it)));
            let own = own.cloned().collect_vec();
            let basis = if own.len() > 1 { Basis::Name } else { basis };
            (!own.is_empty()).then(|| Meaning::new(own, basis))
        };
        chosen(&by_folder, Basis::Resolved)
            .or_else(|| chosen(&by_name, Basis::Resolved))
            .or_else(|| chosen(&by_prefix, Basis::Inferred))
    }
}
