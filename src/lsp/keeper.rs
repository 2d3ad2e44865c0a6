//! Keeps an index of the workspace in the user's cache, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use concord_indexer::editing::git_state_files;
use concord_indexer::{Error, NoteKind, Progress, Silent, Source, SourceOptions};

use super::client::{Client, Indexing, log, warn};
use crate::index::describe;

/// The name of the one tree in that index.
pub const TREE: &str = "workspace";
/// How often git's files are looked at, and a lock that another editor holds is tried.
const POLL: Duration = Duration::from_millis(300);
/// Other programs may change files too, so a request after this long has them all looked at.
const TRUSTED: Duration = Duration::from_secs(60);

/// When the last run ended, and why it failed if it did.
type LastRun = Arc<Mutex<Option<(Instant, Option<String>)>>>;

/// The way to that thread.
pub struct Keeper {
    pub index: PathBuf,
    /// Each asks for a run, and says whether its progress is worth showing.
    wake: Sender<bool>,
    last: LastRun,
}

impl Keeper {
    /// Starts to index `root`.
    pub fn start(root: &Path, client: Client) -> Result<Self> {
        let root =
            root.canonicalize().map_err(|cause| Error::BadFolder { path: root.into(), cause })?;
        let cache = concord_store::cache_folder()?.join("workspaces");
        let is_home = std::env::home_dir().is_some_and(|home| home.starts_with(&root));
        ensure!(
            !is_home,
            "{} holds the home folder, so it is not indexed; open a project",
            root.display()
        );
        let index = cache.join(&blake3::hash(root.as_os_str().as_encoded_bytes()).to_hex()[..16]);
        let ((wake, woken), last) = (channel(), LastRun::default());
        // Requests use the common pool, and must not wait behind the indexer.
        let pool = rayon::ThreadPoolBuilder::new().build()?;
        let keeper = Self { index: index.clone(), wake, last: last.clone() };
        thread::spawn(move || keep(&root, &index, client, &woken, &last, &pool));
        Ok(keeper)
    }

    /// Says that a file has changed.
    pub fn refresh(&self) {
        _ = self.wake.send(true);
    }

    /// Says that the index is gone, so that requests must wait for it as at the start.
    pub fn restart(&self) {
        *self.last.lock().expect("no holder panics") = None;
        self.refresh();
    }

    /// Says that the index is in use.
    pub fn touch(&self) {
        if let Some((ended, _)) = &mut *self.last.lock().expect("no holder panics")
            && ended.elapsed() > TRUSTED
        {
            *ended = Instant::now();
            _ = self.wake.send(false);
        }
    }

    /// `None` until a run has ended, and then why the last one failed, if it did.
    pub fn failure(&self) -> Option<Option<String>> {
        self.last.lock().expect("no holder panics").clone().map(|(_, failure)| failure)
    }
}

fn keep(
    root: &Path,
    index: &Path,
    client: Client,
    woken: &Receiver<bool>,
    last: &LastRun,
    pool: &rayon::ThreadPool,
) {
    let (git_files, mut is_shown) = (git_state_files(root).unwrap_or_default(), true);
    let stamps = || {
        Vec::from_iter(git_files.iter().map(|it| it.metadata().and_then(|it| it.modified()).ok()))
    };
    loop {
        let (before, shown) = (stamps(), is_shown.then(|| Indexing::begin(client)));
        let progress = shown.as_ref().map_or(&Silent as &dyn Progress, |shown| shown);
        let failure = pool.install(|| run(root, index, progress)).err().map(|it| it.to_string());
        let earlier =
            last.lock().expect("no holder panics").replace((Instant::now(), failure.clone()));
        drop(shown);
        if let Some(cause) =
            failure.filter(|it| earlier.is_none_or(|(_, known)| known.as_ref() != Some(it)))
        {
            warn(&format!("the workspace could not be indexed: {cause}"));
        }
        is_shown = loop {
            match woken.recv_timeout(POLL) {
                Ok(is_shown) => break is_shown,
                Err(RecvTimeoutError::Timeout) if stamps() != before => break true,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        };
        // One run serves for all the files that are saved together.
        thread::sleep(POLL);
        is_shown |= woken.try_iter().max() == Some(true);
    }
}

fn run(root: &Path, index: &Path, progress: &dyn Progress) -> Result<(), Error> {
    let options =
        SourceOptions { name: Some(TREE.into()), gitignore: true, ..SourceOptions::default() };
    loop {
        match concord_indexer::index_sources(index, &[Source::new(root, &options)?], progress) {
            Err(Error::Locked(_)) => progress.stage("Another editor is indexing", 0),
            report => {
                let tree = report?.trees.into_iter().find(|tree| tree.new_contents > 0);
                let notes = tree.into_iter().flat_map(|tree| tree.notes);
                let left_out =
                    notes.filter(|it| matches!(it.kind, NoteKind::Unreadable | NoteKind::Skipped));
                left_out.for_each(|note| log(&describe(TREE, &note)));
                return Ok(());
            }
        }
        thread::sleep(POLL);
    }
}
