//! Finds where a file went, or came from, between two trees.
//!
//! A file is a *stray* if the other tree has nothing at its path, or only a stub. Two strays are one
//! file if each is the other's best match. So a move is the same from either end, and whichever
//! folder is in view.

use std::cmp::Reverse;
use std::sync::Arc;

use concord_model::{Budget, FileId};
use concord_store::{File, Tree};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;
use crate::similarity::{ALIKE, Fingerprint, path_likeness};

/// The text of this many strays with a file's name is compared with its own, and of as many in its
/// folder.
const MOST_COMPARED: usize = 5;
/// A larger file is followed only if its content is the same.
const MOST_BYTES: u64 = 8 << 20;

/// The other end of a file's move.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub file: File<'a>,
    /// The percentage of their lines that the two share.
    pub similarity: u8,
    /// Their contents differ, or another stray has the same.
    pub is_guess: bool,
}

/// The moves between two trees, found as they are asked for.
pub struct Moves<'a, 'b> {
    index: &'a Index,
    trees: [&'a Tree; 2],
    budget: &'b Budget,
    best: FxHashMap<FileId, Option<Move<'a>>>,
    /// The strays directly in a folder, by the name of their tree and that folder.
    strays: FxHashMap<(&'a str, &'a str), Vec<File<'a>>>,
}

impl<'a, 'b> Moves<'a, 'b> {
    /// With nothing found yet.
    pub fn new(index: &'a Index, trees: [&'a Tree; 2], budget: &'b Budget) -> Self {
        Self { index, trees, budget, best: FxHashMap::default(), strays: FxHashMap::default() }
    }

    /// What `file` is in the other tree, if it is at another path there.
    pub fn of(&mut self, file: File<'a>) -> Result<Option<Move<'a>>> {
        let Some(there) = self.best_match(file)? else { return Ok(None) };
        let back = self.best_match(there.file)?.filter(|back| back.file.id == file.id);
        Ok(back.map(|back| Move { is_guess: there.is_guess || back.is_guess, ..there }))
    }

    fn other_tree(&self, file: File) -> &'a Tree {
        self.trees[usize::from(self.trees[0].file_ids().contains(file.id))]
    }

    /// What the other tree has at the path of `file`.
    pub fn in_its_place(&self, file: File) -> Option<File<'a>> {
        self.other_tree(file).find(file.path).map(|id| self.index.snapshot().file(id))
    }

    fn is_stray(&self, file: File) -> bool {
        file.size() > 0 && self.in_its_place(file).is_none_or(|it| is_stub(it, file))
    }

    fn best_match(&mut self, file: File<'a>) -> Result<Option<Move<'a>>> {
        if !self.is_stray(file) {
            return Ok(None);
        } else if let Some(&known) = self.best.get(&file.id) {
            return Ok(known);
        }
        self.budget.check()?;
        let copies = self.strays_among(self.index.snapshot().copies(file.blob_id()), file);
        let best = match nearest(file, &copies).next() {
            Some(copy) => Some(Move { file: copy, similarity: 100, is_guess: copies.len() > 1 }),
            None => self.most_alike(file)?,
        };
        self.best.insert(file.id, best);
        Ok(best)
    }

    /// Those of `files` that are strays of the tree that `file` is not in.
    fn strays_among(&self, files: impl Iterator<Item = FileId>, file: File) -> Vec<File<'a>> {
        let ids = self.other_tree(file).file_ids();
        let files = files.filter(|&id| ids.contains(id)).map(|id| self.index.snapshot().file(id));
        files.filter(|&other| self.is_stray(other)).collect()
    }

    fn most_alike(&mut self, file: File<'a>) -> Result<Option<Move<'a>>> {
        if !is_comparable(file) {
            return Ok(None);
        }
        let (snapshot, tree, folder) =
            (self.index.snapshot(), self.other_tree(file), file.folder());
        let key = (&tree.name[..], folder);
        if !self.strays.contains_key(&key) {
            let below = tree.files_starting_with(folder).iter();
            let within = below.filter(|&id| !snapshot.file(id).path[folder.len()..].contains('/'));
            self.strays.insert(key, self.strays_among(within, file));
        }
        let namesakes = self.strays_among(snapshot.namesakes(file.id), file);
        let candidates = [&namesakes, &self.strays[&key]].map(|strays| {
            let may_be = |other: &&File| {
                is_comparable(**other)
                    && other.size().max(file.size()) <= 3 * other.size().min(file.size())
            };
            nearest(file, strays.iter().filter(may_be)).collect_vec()
        });
        let mut best: Option<Move> = None;
        for other in candidates.concat() {
            let similarity = self.similarity(file, other)?;
            if similarity >= ALIKE && best.is_none_or(|best| similarity > best.similarity) {
                best = Some(Move { file: other, similarity, is_guess: true });
            }
        }
        // A file that only grew or shrank is still at its path.
        match (best, self.in_its_place(file).filter(|&stub| is_comparable(stub))) {
            (Some(best), Some(stub)) if self.similarity(file, stub)? >= best.similarity => Ok(None),
            _ => Ok(best),
        }
    }

    fn similarity(&self, a: File, b: File) -> Result<u8> {
        let fingerprint = |file: File| {
            let make = || Result::<_>::Ok(Arc::new(Fingerprint::of(&file.text(self.budget)?)));
            self.index.fingerprints.get_or_make(file.blob_id(), make)
        };
        Ok(fingerprint(a)?.similarity(&*fingerprint(b)?))
    }
}

/// Whether `other` is so much smaller than `file`, at the same path, that the text may be elsewhere.
pub fn is_stub(other: File, file: File) -> bool {
    2 * other.size() < file.size()
}

fn is_comparable(file: File) -> bool {
    !file.is_binary() && file.size() <= MOST_BYTES
}

/// The few of `others` whose paths are most like that of `file`, best first.
fn nearest<'a, 'b>(
    file: File,
    others: impl IntoIterator<Item = &'b File<'a>>,
) -> impl Iterator<Item = File<'a>>
where
    'a: 'b,
{
    let ranked = others.into_iter().map(|it| (Reverse(path_likeness(it.path, file.path)), *it));
    ranked.k_smallest_by_key(MOST_COMPARED, |(rank, it)| (*rank, it.id)).map(|(_, other)| other)
}
