//! Finds the root files whose runs may make a record, and all that each reads.

use std::cmp::Reverse;

use concord_languages::evaluate::Input;
use concord_languages::resolve::Codebase;
use concord_model::{Budget, Categories, FileId, shared_folders};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::evaluations::Key;
use crate::file::FileExt;
use crate::index::Index;

/// The files that no other includes and that reach `file`. The nearest is first, and of equally
/// near ones the smallest.
pub fn roots_above(index: &Index, file: FileId, budget: &Budget) -> Result<Vec<FileId>> {
    let includers = index.includers(file)?;
    let is_test = |file| index.file(file).categories.contains(Categories::TEST);
    // As in linking, a test that includes a target does not make that any less a root.
    let includers_of = |included: FileId| {
        let all = includers.get(&included).into_iter().flatten().copied();
        all.filter(move |&includer| is_test(included) || !is_test(includer))
    };
    let (mut above, mut seen, mut next) = (vec![file], FxHashSet::from_iter([file]), 0);
    while let Some(&included) = above.get(next) {
        above.extend(includers_of(included).filter(|&includer| seen.insert(includer)));
        next += 1;
    }
    // Files that include each other in a ring have no root, so any may be taken for one.
    let is_root = |&file: &FileId| includers_of(file).next().is_none();
    if above.iter().any(is_root) {
        above.retain(is_root);
    }
    let mut ranked = Vec::new();
    for root in above {
        budget.check()?;
        let nearness = shared_folders(index.file(file).path, index.file(root).path);
        let closure = index.closure(root)?;
        let size: u64 = closure.files.iter().map(|&file| index.snapshot().file(file).size()).sum();
        ranked.push((Reverse(nearness), size, root));
    }
    ranked.sort_unstable();
    Ok(ranked.into_iter().map(|(.., root)| root).collect())
}

/// A root with all that it reads.
pub struct Unit {
    /// The root is first.
    pub files: Vec<FileId>,
    /// Each file's place among `files`.
    pub positions: FxHashMap<FileId, usize>,
    /// The same in every tree where these files are the same.
    pub key: Key,
}

impl Unit {
    /// The unit of `root`.
    pub fn of(index: &Index, root: FileId) -> Result<Self> {
        let (mut files, mut positions) = (vec![root], FxHashMap::from_iter([(root, 0)]));
        let mut key = Vec::new();
        while let Some(&file) = files.get(key.len()) {
            let mut edges = Vec::new();
            for &(line, included) in index.includes(file)?.files.iter() {
                let position = *positions.entry(included).or_insert(files.len());
                if position == files.len() {
                    files.push(included);
                }
                edges.push((line, position));
            }
            key.push((index.snapshot().blob_of(file), edges));
        }
        Ok(Self { files, positions, key: key.into() })
    }

    /// Reads its files.
    pub fn inputs(&self, index: &Index, budget: &Budget) -> Result<Vec<Input>> {
        let input = |&id: &FileId| {
            let file = index.snapshot().file(id);
            let includes = file.needs()?.includes.into_iter().filter_map(|include| {
                let position = self.positions[&file.included(&include)?];
                Some((include.target, position))
            });
            Ok(Input { includes: includes.collect(), text: file.text(budget)? })
        };
        self.files.iter().map(input).collect()
    }
}
