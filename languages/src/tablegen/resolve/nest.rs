//! Finds the innermost of many nested ranges that holds a place.

use std::ops::RangeInclusive;

use concord_model::Place;

struct Entry<T> {
    range: RangeInclusive<Place>,
    value: T,
    /// The last entry before it that ends later. A search climbs these, so it passes no sibling.
    outer: Option<usize>,
}

/// Values that each hold for a range of places.
pub struct Nest<T>(Vec<Entry<T>>);

impl<T> Nest<T> {
    /// Of two ranges that start together, the later in `ranges` is the inner.
    pub fn new(mut ranges: Vec<(RangeInclusive<Place>, T)>) -> Self {
        ranges.sort_by_key(|(range, _)| *range.start());
        let mut nest = Self(Vec::with_capacity(ranges.len()));
        for (range, value) in ranges {
            let outer = nest.climb(nest.0.len(), |end| end > range.end());
            nest.0.push(Entry { range, value, outer });
        }
        nest
    }

    /// The last of the first `count` entries whose end is `late_enough`.
    fn climb(&self, count: usize, late_enough: impl Fn(&Place) -> bool) -> Option<usize> {
        std::iter::successors(count.checked_sub(1), |&index| self.0[index].outer)
            .find(|&index| late_enough(self.0[index].range.end()))
    }

    /// The value of the innermost range that holds `place`.
    pub fn at(&self, place: Place) -> Option<&T> {
        let started = self.0.partition_point(|entry| *entry.range.start() <= place);
        self.climb(started, |&end| end >= place).map(|index| &self.0[index].value)
    }
}
