//! Which trees to compare.

use concord_store::Tree;
use itertools::Itertools;

use crate::index::Index;

/// The earlier and the later versions of `tree`, each with the nearest first.
pub fn kin<'a>(index: &'a Index, tree: &Tree) -> [Vec<&'a Tree>; 2] {
    let own = &tree.standing;
    let family = index.snapshot().trees().iter().filter(|it| it.standing.family == own.family);
    let others = family.filter(|other| other.standing.position != own.position);
    let (earlier, later) = others
        .sorted_by_key(|other| other.standing.position.abs_diff(own.position))
        .partition(|other| other.standing.position < own.position);
    [earlier, later]
}

/// The trees in which to compare something first: `tree` with the version before it, or else with the
/// one after it, or else with any tree that `has_it`.
pub fn usual_pair<'a>(
    index: &'a Index,
    tree: &'a Tree,
    has_it: impl Fn(&Tree) -> bool,
) -> Option<[&'a Tree; 2]> {
    let [earlier, later] = kin(index, tree);
    let stranger = || {
        let mut others = index.snapshot().trees().iter().filter(|other| other.name != tree.name);
        others.find(|other| has_it(other)).map(|old| [old, tree])
    };
    let before = earlier.first().map(|&old| [old, tree]);
    before.or(later.first().map(|&new| [tree, new])).or_else(stranger)
}
