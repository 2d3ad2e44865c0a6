//! What each file includes, directly and at any depth.
//!
//! A listing follows millions of includes, so they are cached for runs of neighbouring files, and a
//! walk asks the cache once for each run that it enters.

use std::sync::{Arc, OnceLock};

use concord_languages::resolve::Closure;
use concord_model::{FileId, Result};
use concord_store::Snapshot;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::Cache;
use crate::file::FileExt;

const RUN_FILES: u32 = 1024;
/// About what the includes of one file take.
const FILE_BYTES: usize = 128;

/// The includes of one file that lead to files of its tree.
#[derive(Clone)]
pub struct Includes {
    /// Each include's line, and the file that it means.
    pub files: Arc<[(u32, FileId)]>,
    opens_namespaces: bool,
}

/// The includes of a run's files, each read when it is first needed.
type Run = Arc<[OnceLock<Includes>]>;

/// The includes of the files of one view of an index.
pub struct IncludeGraph {
    runs: Cache<u32, Run>,
}

impl IncludeGraph {
    /// One that keeps about so many `mebibytes`.
    pub fn new(mebibytes: u64) -> Self {
        Self { runs: Cache::new(mebibytes, |run| FILE_BYTES * run.len()) }
    }

    /// One for another view, which shares this one's room.
    pub fn separate(&self) -> Self {
        Self { runs: self.runs.separate() }
    }

    /// Frees what all its views hold.
    pub fn clear(&self) {
        self.runs.clear();
    }

    fn run_of(&self, file: FileId) -> Run {
        let empty =
            || Ok::<_, std::convert::Infallible>((0..RUN_FILES).map(|_| OnceLock::new()).collect());
        let Ok(run) = self.runs.get_or_make(file.0 / RUN_FILES, empty);
        run
    }

    /// What `file` includes directly.
    pub fn includes(&self, snapshot: &Snapshot, file: FileId) -> Result<Includes> {
        read(snapshot, &self.run_of(file), file).cloned()
    }

    /// Asks at once for those of `files` whose includes are not known yet.
    fn fetch(&self, snapshot: &Snapshot, files: &[FileId]) -> Result<()> {
        let is_unread =
            |file: &FileId| self.run_of(*file)[(file.0 % RUN_FILES) as usize].get().is_none();
        snapshot.prefetch(files.iter().copied().filter(is_unread))
    }

    /// Where contents are a network away, reads all that `files` include, a level at a time.
    pub fn read_ahead(&self, snapshot: &Snapshot, mut files: Vec<FileId>) -> Result<()> {
        let mut seen: FxHashSet<_> = files.iter().copied().collect();
        while snapshot.is_remote() && !files.is_empty() {
            self.fetch(snapshot, &files)?;
            for file in std::mem::take(&mut files) {
                let included = self.includes(snapshot, file)?.files;
                files.extend(
                    included.iter().map(|&(_, file)| file).filter(|&file| seen.insert(file)),
                );
            }
        }
        Ok(())
    }

    /// `file` and all that it includes, at any depth.
    pub fn closure(&self, snapshot: &Snapshot, file: FileId) -> Result<Closure> {
        let tree = snapshot.file(file).tree.file_ids();
        let mut seen = vec![0_u64; (tree.end.0 - tree.start.0).div_ceil(64) as usize];
        let mut is_new = |file: FileId| {
            let number = (file.0 - tree.start.0) as usize;
            let (word, bit) = (&mut seen[number / 64], 1 << (number % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let (mut files, mut opening, mut runs) = (Vec::new(), Vec::new(), FxHashMap::default());
        files.extend(is_new(file).then_some(file));
        let (mut next, mut fetched) = (0, 0);
        while let Some(&file) = files.get(next) {
            // Each level of includes is one round trip.
            if snapshot.is_remote() && next == fetched {
                self.fetch(snapshot, &files[next..])?;
                fetched = files.len();
            }
            let run = runs.entry(file.0 / RUN_FILES).or_insert_with(|| self.run_of(file));
            let includes = read(snapshot, run, file)?;
            opening.extend(includes.opens_namespaces.then_some(file));
            files.extend(includes.files.iter().map(|&(_, file)| file).filter(|&file| is_new(file)));
            next += 1;
        }
        Ok(Closure { files: files.into_iter().collect(), opening })
    }
}

fn read<'a>(snapshot: &Snapshot, run: &'a Run, file: FileId) -> Result<&'a Includes> {
    let slot = &run[(file.0 % RUN_FILES) as usize];
    if let Some(known) = slot.get() {
        return Ok(known);
    }
    let file = snapshot.file(file);
    let needs = file.needs()?;
    let files =
        needs.includes.iter().filter_map(|include| Some((include.line, file.included(include)?)));
    let includes = Includes { files: files.collect(), opens_namespaces: needs.opens_namespaces };
    Ok(slot.get_or_init(|| includes))
}
