//! Caches that are bounded by the bytes that they hold, however many views of an index use them.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use quick_cache::Weighter;

/// About what a key and its place in the cache take.
const ENTRY_BYTES: usize = 128;

/// Its clones share all entries.
#[derive(Clone)]
pub struct Cache<K, V> {
    entries: Arc<Entries<K, V>>,
    view: u64,
}

type Entries<K, V> = quick_cache::sync::Cache<(u64, K), V, Weigh<V>>;

#[derive(Clone)]
struct Weigh<V>(fn(&V) -> usize);

impl<K, V> Weighter<K, V> for Weigh<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        ((self.0)(value) + ENTRY_BYTES) as u64
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    /// `bytes_of` says about how much a value holds.
    pub fn new(mebibytes: u64, bytes_of: fn(&V) -> usize) -> Self {
        // One shard, since a value heavier than its shard is never kept.
        let mut options = quick_cache::OptionsBuilder::new();
        options.shards(1).estimated_items_capacity(10_000).weight_capacity(mebibytes << 20);
        let options = options.build().expect("the options are valid");
        let entries =
            Entries::with_options(options, Weigh(bytes_of), Default::default(), Default::default());
        Self { entries: Arc::new(entries), view: 0 }
    }

    /// A cache that shares this one's room, but none of its entries.
    pub fn separate(&self) -> Self {
        static NEXT_VIEW: AtomicU64 = AtomicU64::new(1);
        Self { entries: self.entries.clone(), view: NEXT_VIEW.fetch_add(1, Relaxed) }
    }

    /// The value of `key`, if it is held.
    pub fn get(&self, key: K) -> Option<V> {
        self.entries.get(&(self.view, key))
    }

    /// Holds `value`, in the place of any earlier one.
    pub fn insert(&self, key: K, value: V) {
        self.entries.insert((self.view, key), value);
    }

    /// The value of `key`. Others that want it meanwhile wait for `make`, and do not repeat it.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        self.entries.get_or_insert_with(&(self.view, key), make)
    }

    /// Drops the entries of all who share its room.
    pub fn clear(&self) {
        self.entries.clear();
    }
}
