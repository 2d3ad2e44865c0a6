//! Stores the files of a commit or of an archive.

use std::path::Path;
use std::sync::{Mutex, mpsc};

use concord_languages::Language;
use concord_model::{BlobId, Error, Listing, NoteKind, Result};
use concord_store::{BlobWriter, Snapshot};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::job::{Job, Outcome, entry};
use crate::git::{MirroredCommit, Objects, TreeEntry};
use crate::source::archive::{self, Content, Format, Member};
use crate::source::{Packed, Source};
use crate::{contents, limits};

/// The blob of each git object that has been read, by its stamp and language.
pub type KnownObjects = FxHashMap<(u128, Language), BlobId>;

/// The objects that `base` holds. Empty if none of `sources` is a commit.
pub fn known_objects(base: &Snapshot, sources: &[Source]) -> KnownObjects {
    let is_needed = sources.iter().any(|source| matches!(source.packed, Some(Packed::Commit(_))));
    let entries = base.trees().iter().filter(|_| is_needed).flat_map(|tree| &tree.catalog.entries);
    let known = entries.map(|entry| (entry, base.blobs.facts(entry.blob).key));
    known
        .filter_map(|(entry, key)| {
            Some(((entry.stamp?, Language::from_id(key.language)), entry.blob))
        })
        .collect()
}

impl Job<'_> {
    /// Stores the files of a commit, reading only the objects that are not `known`.
    pub fn commit(
        &self,
        commit: &MirroredCommit,
        known: &mut KnownObjects,
        writers: &mut [BlobWriter],
    ) -> Result<Vec<Outcome>> {
        let rules = &self.source.rules;
        let mut files = commit.files()?;
        files.retain(|file| !rules.exclude.is_match(&file.path));
        let key = |file: &TreeEntry| {
            let digest =
                blake3::hash(format!("{} {}", file.object, rules.encoding.name()).as_bytes());
            let stamp =
                u128::from_le_bytes(*digest.as_bytes().first_chunk().expect("a hash is longer"));
            (stamp, file.pointer.unwrap_or_else(|| rules.language(&file.path)))
        };
        let keys = files.iter().map(key).collect_vec();
        let unread = files
            .iter()
            .zip(&keys)
            .filter(|(_, key)| !known.contains_key(key))
            .unique_by(|(_, key)| *key)
            .collect_vec();

        self.progress.stage(&format!("Indexing {}", self.source.name), unread.len());
        let idle = Mutex::new(Vec::new());
        let read = BlobWriter::share(writers, unread.into_iter(), |writer, (file, &key)| {
            self.progress.step();
            let objects = idle.lock().expect("no holder panics").pop();
            let mut objects = objects.map_or_else(|| Objects::open(&commit.git), Ok)?;
            let bytes = if key.1 == Language::Submodule {
                Some(file.object.clone().into())
            } else {
                objects.read(&file.object)?
            };
            idle.lock().expect("no holder panics").push(objects);
            bytes
                .map(|bytes| Ok((key, contents::add(writer, &bytes, key.1, rules.encoding)?)))
                .transpose()
        })?;
        known.extend(read.into_iter().flatten());

        let outcome = |(file, key): (TreeEntry, (u128, Language))| {
            // A file that the commit did not change keeps its date.
            let before = self
                .previous
                .and_then(|catalog| Some(catalog.entries[catalog.find(&file.path)?]))
                .filter(|entry| entry.stamp == Some(key.0));
            let modified = commit.dates.of(&file.path).or(before.map(|entry| entry.modified));
            let modified = modified.or(self.source.origin.committed_at).unwrap_or(0);
            (
                file.path,
                known
                    .get(&key)
                    .map(|&blob| entry(blob, modified, Some(key.0)))
                    .ok_or_else(|| (NoteKind::Skipped, limits::too_large())),
            )
        };
        Ok(files.into_iter().zip(keys).map(outcome).collect())
    }

    /// Stores the members of an archive, without the one folder that may wrap them all.
    pub fn archive(
        &self,
        path: &Path,
        format: Format,
        writers: &mut [BlobWriter],
    ) -> Result<Vec<Outcome>> {
        let rules = &self.source.rules;
        self.progress.stage(&format!("Indexing {}", self.source.name), 0);
        let store =
            |writer: &mut BlobWriter,
             (number, Member { path, modified, content }): (usize, Member)| {
                // Most archives wrap all in one folder, which is known only at the end.
                let unwrapped = path.split_once('/').map_or(&path[..], |(_, rest)| rest);
                let mut add = |bytes: &[u8], language| {
                    contents::add(writer, bytes, language, rules.encoding)
                        .map(|blob| Ok(entry(blob, modified, None)))
                };
                let (outcome, same) = match content {
                    _ if rules.exclude.is_match(&path)
                        || rules.exclude.is_match(unwrapped)
                        || path.split('/').contains(&".git") =>
                    {
                        return Ok(None);
                    }
                    Content::File(bytes) => (add(&bytes, rules.language(unwrapped))?, None),
                    Content::Link(target) => (add(&target, Language::Link)?, None),
                    Content::Same(other) => (
                        Err((
                            NoteKind::Skipped,
                            format!("it is a hard link to {other}, which is left out"),
                        )),
                        Some(other),
                    ),
                    Content::Lacking(kind, cause) => (Err((kind, cause)), None),
                };
                Ok(Some((number, (path, outcome), same)))
            };
        let (sender, members) = mpsc::sync_channel(8);
        let mut stored = std::thread::scope(|scope| {
            let reader = scope.spawn(move || {
                archive::read(path, format, rules.encoding, &mut |member| {
                    sender.send(member).is_ok()
                })
            });
            let stored = BlobWriter::share(writers, members.into_iter().enumerate(), store)?;
            let read =
                reader.join().unwrap_or_else(|_| Err(std::io::Error::other("it is malformed")));
            read.map(|()| stored.into_iter().flatten().collect_vec())
                .map_err(|cause| Error::BadArchive { path: path.into(), cause })
        })?;
        stored.sort_by_key(|&(number, ..)| number);

        let entries: FxHashMap<String, _> = stored
            .iter()
            .filter_map(|(_, (path, outcome), _)| Some((path.clone(), *outcome.as_ref().ok()?)))
            .collect();
        let wrapper = stored
            .iter()
            .map(|(_, (path, _), _)| path)
            .filter(|path| archive::inside(path).is_some())
            .map(|path| path.split_once('/').map(|(top, _)| format!("{top}/")))
            .all_equal_value()
            .ok()
            .flatten();
        let outcome = |(_, (path, outcome), same): (usize, Outcome, Option<String>)| {
            let outcome = same.and_then(|other| entries.get(&other).copied()).map_or(outcome, Ok);
            (
                wrapper.as_ref().and_then(|top| path.strip_prefix(top)).unwrap_or(&path).into(),
                outcome,
            )
        };
        Ok(stored.into_iter().map(outcome).collect())
    }
}
