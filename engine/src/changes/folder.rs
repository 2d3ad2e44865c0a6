//! The files under a folder that differ between two trees.

use concord_model::Budget;
use concord_store::{File, Tree};
use itertools::Itertools;
use serde::Serialize;

use super::file::{FileChange, is_same};
use super::moves::{Moves, is_stub};
use super::patch::Outcome;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::limits;

/// Which of a folder's changes are wanted.
#[derive(Clone, Copy)]
pub struct FolderQuery<'a> {
    /// With or without its last slash. Empty for the whole tree.
    pub folder: &'a str,
    pub only: Option<Outcome>,
    /// Where an earlier page said to go on.
    pub offset: usize,
    pub limit: usize,
}

/// One page of the changes under a folder.
#[derive(Serialize, utoipa::ToSchema)]
pub struct FolderDiff<'a> {
    /// Empty, or with a last slash.
    pub folder: String,
    /// In the order of their paths. A move within the folder is at its new path.
    pub files: Vec<FileChange<'a>>,
    pub totals: Totals,
    /// The folders directly in it that differ.
    pub folders: Vec<Subfolder<'a>>,
    pub next_offset: Option<usize>,
    /// False if time ran out before the page was full.
    pub complete: bool,
}

/// How many files under a folder had each outcome.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct Totals {
    pub same: usize,
    pub changed: usize,
    pub added: usize,
    pub removed: usize,
    /// Null if there are too many to count. Their paths then count as added and as removed.
    pub moved: Option<usize>,
}

/// A folder with changes.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Subfolder<'a> {
    pub name: &'a str,
    /// How many paths under it differ.
    pub paths: usize,
}

/// What may give one row. Whether a stray has moved takes reading, so it is asked only as needed.
#[derive(Clone, Copy)]
enum Lead<'a> {
    Changed([File<'a>; 2]),
    /// With its side: 0 if it is in the old tree, and 1 if in the new.
    Stray(File<'a>, usize),
}

/// One page of what differs under a folder of `trees`.
pub fn folder_diff<'a>(
    index: &'a Index,
    trees: [&'a Tree; 2],
    query: FolderQuery,
    budget: &Budget,
) -> Result<FolderDiff<'a>> {
    let name = query.folder.trim_matches('/');
    let folder = if name.is_empty() { String::new() } else { format!("{name}/") };
    if !name.is_empty() && trees.iter().all(|tree| tree.files_starting_with(&folder).is_empty()) {
        let [old, new] = trees.map(|tree| &tree.name);
        return Err(Error::NotFound(format!(
            "neither {old} nor {new} has a folder {name:?}; search for it with path:"
        )));
    }
    let (leads, mut diff) = by_paths(index, trees, folder, budget)?;
    let mut moves = Moves::new(index, trees, budget);
    for (at, &lead) in leads.iter().enumerate().skip(query.offset) {
        if query.only.is_some_and(|only| !lead.may_give(only)) {
            continue;
        }
        let change = match lead.change(&mut moves, &diff.folder) {
            // A page that has got anywhere is worth having, and the next goes on from there.
            Err(Error::OutOfTime) if at > query.offset => {
                (diff.next_offset, diff.complete) = (Some(at), false);
                return Ok(diff);
            }
            change => change?.filter(|it| query.only.is_none_or(|only| it.change == only)),
        };
        if change.is_some() && diff.files.len() == query.limit {
            diff.next_offset = Some(at);
            break;
        }
        diff.files.extend(change);
    }
    if diff.totals.added + diff.totals.removed <= limits::COUNTED_MOVES {
        let changes = leads.iter().map(|lead| lead.change(&mut moves, &diff.folder));
        match changes.flatten_ok().collect::<Result<Vec<_>>>() {
            Err(Error::OutOfTime) => {}
            changes => diff.totals.recount(&changes?),
        }
    }
    Ok(diff)
}

/// All that paths and digests tell, with no file read.
fn by_paths<'a>(
    index: &'a Index,
    trees: [&'a Tree; 2],
    folder: String,
    budget: &Budget,
) -> Result<(Vec<Lead<'a>>, FolderDiff<'a>)> {
    let [old, new] = trees
        .map(|tree| tree.files_starting_with(&folder).iter().map(|id| index.snapshot().file(id)));
    let (mut leads, mut totals, mut folders) = (Vec::new(), Totals::default(), Vec::new());
    let mut pace = budget.pace();
    for pair in old.merge_join_by(new, |old, new| old.path.cmp(new.path)) {
        pace.step()?;
        let file = match pair.left_and_right() {
            (Some(old), Some(new)) if is_same(old, new) => {
                totals.same += 1;
                continue;
            }
            (Some(old), Some(new)) => {
                totals.changed += 1;
                leads.extend(is_stub(new, old).then_some(Lead::Stray(old, 0)));
                leads.extend(is_stub(old, new).then_some(Lead::Stray(new, 1)));
                leads.push(Lead::Changed([old, new]));
                new
            }
            (Some(old), None) => {
                totals.removed += 1;
                leads.push(Lead::Stray(old, 0));
                old
            }
            (None, Some(new)) => {
                totals.added += 1;
                leads.push(Lead::Stray(new, 1));
                new
            }
            (None, None) => continue,
        };
        match (file.path[folder.len()..].split_once('/'), folders.last_mut()) {
            (Some((name, _)), Some(Subfolder { name: last, paths })) if name == *last => {
                *paths += 1
            }
            (Some((name, _)), _) => folders.push(Subfolder { name, paths: 1 }),
            (None, _) => {}
        }
    }
    let files = Vec::new();
    Ok((leads, FolderDiff { folder, files, totals, folders, next_offset: None, complete: true }))
}

impl<'a> Lead<'a> {
    fn may_give(self, outcome: Outcome) -> bool {
        matches!(
            (self, outcome),
            (Self::Changed(_), Outcome::Changed)
                | (Self::Stray(..), Outcome::Moved)
                | (Self::Stray(_, 0), Outcome::Removed)
                | (Self::Stray(_, 1), Outcome::Added)
        )
    }

    /// Its row, unless another lead under `folder` gives that.
    fn change(self, moves: &mut Moves<'a, '_>, folder: &str) -> Result<Option<FileChange<'a>>> {
        let (file, side) = match self {
            Self::Changed(files) => return Ok(Some(FileChange::in_place(files.map(Some)))),
            Self::Stray(file, side) => (file, side),
        };
        Ok(match moves.of(file)? {
            Some(moved) if side == 0 && moved.file.path.starts_with(folder) => None,
            Some(moved) => Some(FileChange::moved(file, side, moved)),
            None if moves.in_its_place(file).is_some() => None,
            None => Some(FileChange::in_place([0, 1].map(|it| (it == side).then_some(file)))),
        })
    }
}

impl Totals {
    fn recount(&mut self, changes: &[FileChange]) {
        let count = |outcome| changes.iter().filter(|it| it.change == outcome).count();
        (self.added, self.removed) = (count(Outcome::Added), count(Outcome::Removed));
        self.moved = Some(count(Outcome::Moved));
    }
}
