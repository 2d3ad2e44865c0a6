//! Reads parts a page at a time, through a bounded cache in memory and on the local disk.
//!
//! A part never changes and its number is never used again, so nothing here goes stale. Several
//! processes may share the folder, and anything in it may be deleted at any time.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use concord_model::Result;
use itertools::Itertools;
use quick_cache::sync::Cache;

use super::bucket::Bucket;

/// Neighbours in a pack are mostly neighbours in a tree, and are wanted together.
const PAGE_BYTES: u64 = 256 << 10;
const PAGES_IN_MEMORY: usize = 256;
/// Adjacent pages come in one request, up to this many.
const RUN_PAGES: u64 = 16;

/// An object's key, and the number of a page of it.
type PageKey = (String, u64);

/// The cache of one index.
pub struct Pages {
    bucket: Arc<Bucket>,
    memory: Cache<PageKey, Arc<Vec<u8>>>,
    folder: PathBuf,
    most_bytes: u64,
    /// How much this process has added to the folder since it last looked at its size.
    added: AtomicU64,
}

impl Pages {
    /// Keeps about `most_bytes` in `folder`.
    pub fn new(bucket: Arc<Bucket>, folder: PathBuf, most_bytes: u64) -> Self {
        // The first page that is added has the folder looked at, so short runs keep to the bound too.
        Self {
            bucket,
            memory: Cache::new(PAGES_IN_MEMORY),
            folder,
            most_bytes,
            added: most_bytes.into(),
        }
    }

    /// Fills `bytes` from `offset` on. The object must have that many.
    pub fn read(&self, key: &str, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let numbers = pages_of(offset..offset + bytes.len() as u64);
        let pages = self.get(numbers.clone().map(|number| (key.into(), number)).collect())?;
        let mut skipped = (offset % PAGE_BYTES) as usize;
        let mut rest = bytes;
        for page in pages {
            let page = page.get(std::mem::take(&mut skipped)..).unwrap_or_default();
            let (filled, later) = rest.split_at_mut(page.len().min(rest.len()));
            filled.copy_from_slice(&page[..filled.len()]);
            rest = later;
        }
        Ok(())
    }

    /// Fetches at once what it lacks of `ranges`.
    pub fn prefetch(&self, ranges: &[(String, Range<u64>)]) -> Result<()> {
        let pages =
            ranges.iter().flat_map(|(key, range)| pages_of(range.clone()).map(move |it| (key, it)));
        let pages = pages.sorted_unstable().dedup().map(|(key, number)| (key.clone(), number));
        let lacking =
            pages.filter(|page| self.memory.peek(page).is_none() && !self.file(page).exists());
        for some in &lacking.chunks(PAGES_IN_MEMORY / 2) {
            self.get(some.collect())?;
        }
        Ok(())
    }

    /// Drops what it has of one object.
    pub fn forget(&self, key: &str) {
        self.memory.retain(|(own, _), _| own != key);
        let start = format!("{}-", key.replace('/', "-"));
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        files
            .filter(|it| it.file_name().to_string_lossy().starts_with(&start))
            .for_each(|it| _ = fs::remove_file(it.path()));
    }

    /// `wanted` are in order.
    fn get(&self, wanted: Vec<PageKey>) -> Result<Vec<Arc<Vec<u8>>>> {
        let mut pages = wanted.iter().map(|page| self.cached(page)).collect_vec();
        let lacking = pages.iter().positions(Option::is_none).collect_vec();
        let is_next = |&a: &usize, &b: &usize| {
            let ((key, number), (next_key, next)) = (&wanted[a], &wanted[b]);
            key == next_key && number + 1 == *next && next % RUN_PAGES != 0
        };
        let runs = lacking.chunk_by(is_next).collect_vec();
        let range = |run: &&[usize]| {
            let (key, first) = &wanted[run[0]];
            (&key[..], first * PAGE_BYTES..(first + run.len() as u64) * PAGE_BYTES)
        };
        if !runs.is_empty() {
            for (run, bytes) in
                runs.iter().zip(self.bucket.get_ranges(&runs.iter().map(range).collect_vec())?)
            {
                for (&at, page) in run.iter().zip(bytes.chunks(PAGE_BYTES as usize)) {
                    self.keep(&wanted[at], page);
                    self.memory.insert(
                        wanted[at].clone(),
                        pages[at].insert(Arc::new(page.into())).clone(),
                    );
                }
            }
        }
        Ok(pages.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn file(&self, (key, number): &PageKey) -> PathBuf {
        self.folder.join(format!("{}-{number}", key.replace('/', "-")))
    }

    /// A file ends with its checksum, since a power cut may leave any part of it.
    fn cached(&self, page: &PageKey) -> Option<Arc<Vec<u8>>> {
        self.memory.get(page).or_else(|| {
            let mut bytes = fs::read(self.file(page)).ok()?;
            let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<u32>())?);
            let bytes =
                Some(Arc::new(bytes)).filter(|it| checksum == crc32fast::hash(it).to_le_bytes())?;
            // Its time tells which pages were used last.
            _ = fs::File::open(self.file(page))
                .and_then(|it| it.set_modified(std::time::SystemTime::now()));
            self.memory.insert(page.clone(), bytes.clone());
            Some(bytes)
        })
    }

    /// A cache that cannot be written only makes answers slower.
    fn keep(&self, page: &PageKey, bytes: &[u8]) {
        if self.added.fetch_add(bytes.len() as u64, Relaxed) >= self.most_bytes / 10 {
            self.added.store(0, Relaxed);
            _ = fs::create_dir_all(&self.folder).and_then(|()| self.trim());
        }
        _ = fs::write(self.file(page), [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat());
    }

    /// Deletes the pages that were used longest ago, until a tenth of the room is free.
    fn trim(&self) -> std::io::Result<()> {
        let files = fs::read_dir(&self.folder)?.flatten().filter_map(|file| {
            let status = file.metadata().ok()?;
            Some((status.modified().ok()?, status.len(), file.path()))
        });
        let mut kept = 0;
        for (_, size, path) in files.sorted_unstable().rev() {
            kept += size;
            if kept > self.most_bytes / 10 * 9 {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn pages_of(bytes: Range<u64>) -> Range<u64> {
    if bytes.is_empty() { 0..0 } else { bytes.start / PAGE_BYTES..bytes.end.div_ceil(PAGE_BYTES) }
}
