//! Caches that are bounded by the size of what they hold.

use std::hash::Hash;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

/// A cache whose capacity is counted in the units of a weighing function.
pub type Weighed<K, V> = Cache<K, V, Weigh<V>>;

/// Weighs a value, and counts one more for its key.
#[derive(Clone)]
pub struct Weigh<V>(fn(&V) -> usize);

impl<K, V> Weighter<K, V> for Weigh<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        (self.0)(value) as u64 + 1
    }
}

/// One shard, since a value heavier than its shard is never kept.
pub fn weighed_cache<K: Eq + Hash, V: Clone>(
    capacity: u64,
    weigh: fn(&V) -> usize,
) -> Weighed<K, V> {
    let mut options = quick_cache::OptionsBuilder::new();
    options.shards(1).estimated_items_capacity(10_000).weight_capacity(capacity);
    let options = options.build().expect("the options are valid");
    Cache::with_options(options, Weigh(weigh), Default::default(), Default::default())
}
