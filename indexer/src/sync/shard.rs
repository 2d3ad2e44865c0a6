//! One of several equal shares of a configuration.

use std::str::FromStr;

/// The entries are dealt out in turn, so the versions of one source stay together.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    /// The share that is all.
    pub const ALL: Self = Self { number: 1, count: 1 };

    /// Its own of `entries`, and the others.
    pub(super) fn split<T>(self, entries: &[T]) -> (Vec<&T>, Vec<&T>) {
        let mut turns = (1..=self.count).cycle();
        entries.iter().partition(|_| turns.next() == Some(self.number))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
        let shard = numbers.map(|(number, count)| Self { number, count });
        shard
            .filter(|it| (1..=it.count).contains(&it.number))
            .ok_or("write it as 1/4, 2/4, 3/4 or 4/4")
    }
}
