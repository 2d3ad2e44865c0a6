//! Sets of files and of blobs, as bitmaps that cannot be taken for each other.

use std::collections::VecDeque;
use std::iter::from_fn;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use fixedbitset::FixedBitSet;

use crate::ids::{BlobId, FileId, FileRange, Id};

/// A set of distinct contents.
pub type BlobSet = IdSet<BlobId>;
/// A set of paths.
pub type FileSet = IdSet<FileId>;

/// A set of the ids below some bound. `&`, `|` and `-` work as they do on a `BTreeSet`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdSet<I>(FixedBitSet, PhantomData<I>);

impl<I: Id> IdSet<I> {
    /// An empty set, with room for the ids below `bound`.
    pub fn new(bound: usize) -> Self {
        FixedBitSet::with_capacity(bound).into()
    }

    /// Whether it holds `id`.
    pub fn contains(&self, id: I) -> bool {
        self.0.contains(id.index())
    }

    /// Adds `id`, which must be below the bound.
    pub fn insert(&mut self, id: I) {
        self.0.insert(id.index());
    }

    /// Takes `id` out.
    pub fn remove(&mut self, id: I) {
        self.0.remove(id.index());
    }

    /// Adds every id below the bound.
    pub fn fill(&mut self) {
        self.0.insert_range(..);
    }

    /// Takes every id out.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Counts its ids.
    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    /// Whether it holds no id.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Whether it holds every id below the bound.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// Whether `other` holds all its ids.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    /// Its ids, in order.
    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.0.ones().map(I::from_index)
    }

    /// Its ids, in order, for a walk that outlives the set's owner.
    pub fn into_ids(self) -> impl Iterator<Item = I> {
        self.0.into_ones().map(I::from_index)
    }

    /// The bitmap, with a bit set at each id's number.
    pub fn into_bits(self) -> FixedBitSet {
        self.0
    }
}

impl FileSet {
    /// Its files in each of `ranges` in turn.
    pub fn into_ids_in(self, ranges: Vec<FileRange>) -> impl Iterator<Item = FileId> {
        let mut ranges = VecDeque::from(ranges);
        from_fn(move || {
            while let Some(range) = ranges.front_mut() {
                if let Some(file) = self.first_in(*range) {
                    range.start = FileId::from_index(file.index() + 1);
                    return Some(file);
                }
                ranges.pop_front();
            }
            None
        })
    }

    fn first_in(&self, files: FileRange) -> Option<FileId> {
        const BITS: usize = usize::BITS as usize;
        let (start, end) = (files.start.index(), files.end.index());
        let (&first, rest) = self.0.as_slice()[start / BITS..end.div_ceil(BITS)].split_first()?;
        let (at, word) = match first >> (start % BITS) {
            0 => {
                let next = rest.iter().position(|&word| word != 0)?;
                ((start / BITS + 1 + next) * BITS, rest[next])
            }
            word => (start, word),
        };
        Some(FileId::from_index(at + word.trailing_zeros() as usize)).filter(|&id| id < files.end)
    }

    /// Adds all of `files`.
    pub fn insert_range(&mut self, files: FileRange) {
        self.0.insert_range(files.start.index()..files.end.index());
    }

    /// Takes out all but `files`.
    pub fn keep_range(&mut self, files: FileRange) {
        self.0.remove_range(..files.start.index());
        self.0.remove_range(files.end.index()..);
    }

    /// How many of `files` it holds.
    pub fn count_in(&self, files: FileRange) -> usize {
        self.0.count_ones(files.start.index()..files.end.index())
    }
}

impl<I> From<FixedBitSet> for IdSet<I> {
    fn from(bits: FixedBitSet) -> Self {
        Self(bits, PhantomData)
    }
}

impl<I: Id> Extend<I> for IdSet<I> {
    fn extend<T: IntoIterator<Item = I>>(&mut self, ids: T) {
        self.0.extend(ids.into_iter().map(I::index));
    }
}

/// Implements an operator on sets, and its assigning form, by a method of the bitmap.
macro_rules! operator {
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident, $method:ident) => {
        impl<I: Id> $Assign<&Self> for IdSet<I> {
            fn $assign(&mut self, other: &Self) {
                self.0.$method(&other.0);
            }
        }

        impl<I: Id> $Op for &IdSet<I> {
            type Output = IdSet<I>;

            fn $op(self, other: Self) -> IdSet<I> {
                let mut result = self.clone();
                result.$assign(other);
                result
            }
        }
    };
}

operator!(BitAnd::bitand, BitAndAssign::bitand_assign, intersect_with);
operator!(BitOr::bitor, BitOrAssign::bitor_assign, union_with);
operator!(Sub::sub, SubAssign::sub_assign, difference_with);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_in_ranges_are_those_of_a_plain_scan() {
        let ranges = [(130, 400), (0, 64), (64, 64), (70, 70), (64, 129), (129, 130)]
            .map(|(start, end)| FileRange { start: FileId(start), end: FileId(end) });
        for step in [1, 3, 63, 64, 65, 129, 399] {
            let mut set = FileSet::new(400);
            set.extend((0..400).step_by(step).map(FileId));
            let all = ranges.iter().flat_map(|range| range.iter());
            let scanned: Vec<_> = all.filter(|&file| set.contains(file)).collect();
            assert_eq!(set.into_ids_in(ranges.into()).collect::<Vec<_>>(), scanned, "{step}");
        }
    }
}
