//! Deletes the parts that nothing needs, with no coordinator.
//!
//! A part that the manifest does not name gets a mark. It is deleted once that mark is older than the
//! grace period, in which servers move on, and older than every run that is under way, since such a run
//! may have made the part or be reading it. All times are S3's own, so no two clocks are compared.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use concord_model::{Error, Result};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};
use strum::IntoEnumIterator;

use super::blocks::of_parts;
use super::connection::{Connection, setting};
use crate::layout::{Area, PartId};

const RUNS: &str = "runs";
const MARKS: &str = "garbage";
/// Unless `CONCORD_GRACE_SECONDS` says. A run that has been silent for so long is taken for dead.
const GRACE_SECONDS: u64 = 3600;
/// A run shows that it is alive this many times in a grace period.
const BEATS: u32 = 12;

/// One writer's presence. It ends when it is dropped.
pub struct Run {
    connection: Arc<Connection>,
    key: String,
    grace: Duration,
    /// Dropping the sender stops the thread.
    heart: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Run {
    /// Fails if the bucket cannot keep two writers apart.
    pub(super) fn start(connection: Arc<Connection>) -> Result<Self> {
        let grace =
            Duration::from_secs(setting("CONCORD_GRACE_SECONDS", GRACE_SECONDS)?.clamp(1, 1 << 30));
        let key = format!("{RUNS}/{:016x}", fastrand::u64(..));
        let (bucket, started, alive) =
            (connection.bucket.clone(), format!("{key}/started"), format!("{key}/alive"));
        let mut run = Self { connection, key, grace, heart: None };
        bucket.put(&started, b"started".into())?;
        let other_tag = Some(format!("\"{:032}\"", 0));
        if bucket.put_if(&started, None, b"again")?
            || bucket.put_if(&started, other_tag, b"again")?
        {
            return Err(Error::BadOption(format!(
                "the S3 that has {} ignores conditional writes, so two indexers could undo each other's \
                 work; use one that honours If-Match and If-None-Match",
                bucket.address.display()
            )));
        }
        let (sender, stop) = channel();
        let beat = move || {
            while stop.recv_timeout(grace / BEATS) == Err(RecvTimeoutError::Timeout) {
                _ = bucket.put(&alive, b"alive".into());
            }
        };
        run.heart = Some((sender, thread::spawn(beat)));
        Ok(run)
    }

    /// Marks and deletes garbage, and counts what it deleted. `used` reads the parts that the
    /// manifest names.
    pub fn collect(&self, used: impl FnOnce() -> Result<Vec<(Area, PartId)>>) -> Result<usize> {
        let Connection { bucket, search, .. } = &*self.connection;
        // A run that ends after this has its parts in the manifest that is read next.
        let before = self.oldest_need()?;
        let used: FxHashSet<_> = used()?.into_iter().map(|(area, id)| area.part(id)).collect();
        let marks = bucket.list(MARKS)?.into_iter();
        let mut marks: FxHashMap<_, _> = marks.map(|mark| (mark.name, mark.changed)).collect();
        let mut deleted = 0;
        for area in Area::iter() {
            let objects = bucket.list(area.key())?;
            let ids =
                objects.iter().filter_map(|it| it.name.split('/').next()?.parse().ok()).unique();
            for (id, key) in
                ids.map(|id| (id, area.part(id))).filter(|(_, key)| !used.contains(key))
            {
                match marks.remove(&key) {
                    None => bucket.put(&format!("{MARKS}/{key}"), b"unused".into())?,
                    Some(marked) if marked < before => {
                        if area == Area::Terms {
                            search.delete(&of_parts([id].into_iter()))?;
                        }
                        bucket.delete(&key)?;
                        bucket.delete(&format!("{MARKS}/{key}"))?;
                        deleted += 1;
                    }
                    Some(_) => {}
                }
            }
        }
        // These were marked while they were on their way into the manifest.
        marks.keys().try_for_each(|key| bucket.delete(&format!("{MARKS}/{key}")))?;
        Ok(deleted)
    }

    /// What was marked before this time is needed by no server and no run. Dead runs are forgotten.
    fn oldest_need(&self) -> Result<Timestamp> {
        let bucket = &self.connection.bucket;
        bucket.put(&format!("{}/alive", self.key), b"alive".into())?;
        let objects = bucket.list(RUNS)?;
        let now = objects.iter().map(|object| object.changed).max().unwrap_or_default();
        let grace = SignedDuration::try_from(self.grace).unwrap_or(SignedDuration::MAX);
        let long_ago = now.saturating_sub(grace).unwrap_or(Timestamp::MIN);
        let runs =
            objects.iter().map(|it| (it.name.split('/').next().unwrap_or_default(), it.changed));
        let mut oldest = long_ago;
        for (run, times) in runs.into_group_map() {
            match times.into_iter().minmax().into_option() {
                Some((started, alive)) if alive >= long_ago => oldest = oldest.min(started),
                _ => bucket.delete(&format!("{RUNS}/{run}"))?,
            }
        }
        Ok(oldest)
    }

    /// Fails if another writer has taken this run for dead, and so may have deleted its parts.
    pub fn check_alive(&self) -> Result<()> {
        let bucket = &self.connection.bucket;
        let started = bucket.head(&format!("{}/started", self.key))?;
        started.map(drop).ok_or_else(|| {
            Error::BadOption(
                "this run was silent for longer than the grace period; start it again".into(),
            )
        })
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.heart.take() {
            drop(sender);
            _ = thread.join();
        }
        _ = self.connection.bucket.delete(&self.key);
    }
}
