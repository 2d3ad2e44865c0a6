//! A shared index as one reader or writer sees it: the bucket, under its own scratch folder.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use concord_model::{AtPath, BlobId, BlobSet, Error, Result};
use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;

use super::connection::{Connection, IDENTITY};
use super::dictionary::{Loaded, load};
use super::garbage::Run;
use super::reader::{LOST, Reader};
use super::scratch::Scratch;
use crate::codec::{decode, encode};
use crate::layout::{Area, PartId};
use crate::objects::{Folder, NewObject, Object, Objects};
use crate::terms::{Tantivy, TermReader, TermStore, TermWriter};

/// The object that says which blob numbers are taken.
const NEXT_BLOB: &str = "next-blob";
/// Beside a part's terms, what a reader must know of them. As a hidden file, it is in no checksum.
const LOADED: &str = ".loaded";

/// What is created is seen by nobody else until it is [shared](Self::share).
pub struct Cluster {
    connection: Arc<Connection>,
    scratch: Scratch,
}

impl Cluster {
    /// The index at `address`. Only one that `may_create` takes an empty prefix for an index.
    pub fn open(address: &Path, may_create: bool) -> Result<Self> {
        let connection = Connection::to(address, may_create)?;
        Ok(Self { scratch: Scratch::new(&connection.local), connection })
    }

    /// A new index under the address in `CONCORD_TEST_S3`, if that is set.
    #[cfg(test)]
    pub fn for_test() -> Option<Self> {
        let address = format!("{}/{:x}", std::env::var("CONCORD_TEST_S3").ok()?, fastrand::u64(..));
        Some(Self::open(address.as_ref(), true).unwrap())
    }

    /// Where it is.
    pub fn address(&self) -> &Path {
        &self.connection.bucket.address
    }

    /// This machine's folder for the index.
    pub fn local(&self) -> &Path {
        &self.connection.local
    }

    fn own_objects(&self) -> Folder {
        Folder(self.scratch.folder.clone())
    }

    fn own_terms(&self) -> Tantivy {
        Tantivy(self.scratch.folder.clone())
    }

    /// Announces a writer.
    pub fn start_run(&self) -> Result<Run> {
        self.scratch.prepare()?;
        Run::start(self.connection.clone())
    }

    /// Takes `count` blob numbers that no other writer has, none of them below `floor`.
    pub fn lease(&self, count: u32, floor: BlobId) -> Result<Range<u32>> {
        let (bucket, path) =
            (&self.connection.bucket, self.connection.bucket.address.join(NEXT_BLOB));
        loop {
            let found = bucket.get(NEXT_BLOB)?.map(|(bytes, _)| bytes);
            let text = String::from_utf8_lossy(found.as_deref().unwrap_or(b"0"));
            let next: u32 = text.split(' ').next().unwrap_or_default().parse().damaged(&path)?;
            let start = next.max(floor.0);
            let end = start.checked_add(count).ok_or("all blob numbers are taken").at(&path)?;
            // No two writers write the same, so each can tell whose write it is.
            let claim = format!("{end} {:016x}\n", fastrand::u64(..));
            if bucket.replace(NEXT_BLOB, found.as_deref(), claim.as_bytes())? {
                return Ok(start..end);
            }
        }
    }

    /// Uploads a part that was made here, and makes its terms searchable.
    pub fn share(&self, area: Area, id: PartId) -> Result<()> {
        let top = &self.scratch.folder;
        for file in walkdir::WalkDir::new(top.join(area.part(id))) {
            let file = file.at(top)?;
            if file.file_type().is_file() {
                let key = file
                    .path()
                    .strip_prefix(top)
                    .at(top)?
                    .iter()
                    .map(|it| it.to_string_lossy())
                    .join("/");
                self.connection.bucket.upload(&key, file.path())?;
            }
        }
        // Its objects come first, since the collector finds its documents by them.
        if area == Area::Terms { self.load_terms(id) } else { Ok(()) }
    }

    fn load_terms(&self, id: PartId) -> Result<()> {
        let loaded = load(&self.connection.search, &self.own_terms(), id)?;
        self.connection.bucket.put(&loaded_key(id), encode(&loaded).at(&self.scratch.folder)?)
    }

    /// Loads again those of `parts` that OpenSearch has lost any of, and lists them.
    pub fn restore(&self, parts: &[PartId]) -> Result<Vec<PartId>> {
        let is_lost = |parts: &[PartId]| match TermStore::open(self, parts) {
            Err(Error::Damaged { .. }) => Ok(true),
            opened => opened.map(|_| false),
        };
        let mut restored = Vec::new();
        for &id in if is_lost(parts)? { parts } else { &[] } {
            if is_lost(&[id])? {
                self.download_terms(id)?;
                self.load_terms(id)?;
                restored.push(id);
            }
        }
        Ok(restored)
    }

    /// Brings a part's files into the scratch folder, unless it was made there.
    fn download_terms(&self, id: PartId) -> Result<()> {
        let (part, bucket, own) =
            (Area::Terms.part(id), &self.connection.bucket, self.own_objects());
        if own.list(&part)?.is_empty() {
            self.scratch.prepare()?;
            for listed in bucket.list(&part)?.iter().filter(|listed| listed.name != LOADED) {
                let key = format!("{part}/{}", listed.name);
                let mut file = own.create(&key)?;
                bucket.download(&key, &mut |bytes| file.write(bytes))?;
                file.finish()?;
            }
        }
        Ok(())
    }
}

fn loaded_key(id: PartId) -> String {
    format!("{}/{LOADED}", Area::Terms.part(id))
}

impl Objects for Cluster {
    fn create(&self, key: &str) -> Result<Box<dyn NewObject>> {
        self.scratch.prepare()?;
        self.own_objects().create(key)
    }

    fn open(&self, key: &str) -> Result<Option<Box<dyn Object>>> {
        let Connection { bucket, sizes, .. } = &*self.connection;
        if let Some(own) = self.own_objects().open(key)? {
            return Ok(Some(own));
        } else if !key.contains('/') {
            // What is at the top may be replaced, so it is read whole and never cached.
            return Ok(bucket.get(key)?.map(|(bytes, _)| Box::new(bytes) as _));
        }
        let size = match sizes.get(key) {
            None => {
                bucket.head(key)?.map(|(size, _)| size).inspect(|&it| sizes.insert(key.into(), it))
            }
            known => known,
        };
        let connection = self.connection.clone();
        Ok(size.map(|size| Box::new(Remote { connection, key: key.into(), size }) as _))
    }

    fn read_all(&self, key: &str, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<bool> {
        // What is verified may have been restored, and the cache may hold the damage.
        self.connection.pages.forget(key);
        Ok(self.own_objects().read_all(key, take)? || self.connection.bucket.download(key, take)?)
    }

    fn prefetch(&self, ranges: &mut dyn Iterator<Item = (String, Range<u64>)>) -> Result<()> {
        // What was made here has no size on record.
        let shared = ranges.filter(|(key, _)| self.connection.sizes.peek(key).is_some());
        self.connection.pages.prefetch(&shared.collect_vec())
    }

    fn list(&self, key: &str) -> Result<Vec<String>> {
        let shared = self.connection.bucket.list(key)?.into_iter();
        let names = shared.filter_map(|listed| Some(listed.name.split('/').next()?.to_owned()));
        // The index's identity is the cluster's own, as a folder's lock is.
        let names = names.filter(|name| !key.is_empty() || name != IDENTITY);
        Ok(names.chain(self.own_objects().list(key)?).sorted().dedup().collect())
    }

    fn delete(&self, key: &str) -> Result<()> {
        self.own_objects().delete(key)?;
        self.connection.bucket.delete(key)
    }

    fn replace(&self, key: &str, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool> {
        self.connection.bucket.replace(key, expected, bytes)
    }

    fn changed(&self, key: &str) -> Result<Option<Timestamp>> {
        let bucket = &self.connection.bucket;
        match self.own_objects().changed(key)? {
            None => match bucket.head(key)?.filter(|&(size, _)| size > 0) {
                Some((_, changed)) => Ok(Some(changed)),
                None => Ok(bucket.list(key)?.iter().map(|listed| listed.changed).max()),
            },
            own => Ok(own),
        }
    }

    fn touch(&self, key: &str) -> Result<()> {
        match self.own_objects().changed(key)? {
            Some(_) => self.own_objects().touch(key),
            None => Ok(()),
        }
    }
}

/// An object in the bucket that never changes.
struct Remote {
    connection: Arc<Connection>,
    key: String,
    size: u64,
}

impl Object for Remote {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(bytes.len() as u64) > self.size {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        self.connection.pages.read(&self.key, offset, bytes).map_err(|error| match error {
            Error::Io { cause, .. } => cause,
            Error::Damaged { cause, .. } => io::Error::other(cause),
            error => io::Error::other(error),
        })
    }
}

impl TermStore for Cluster {
    fn create(&self, id: PartId) -> Result<Box<dyn TermWriter>> {
        self.scratch.prepare()?;
        self.own_terms().create(id)
    }

    /// The new part is shared at once, since only then can it be searched.
    fn merge(&self, parts: &[PartId], used: &BlobSet, id: PartId) -> Result<()> {
        parts.iter().try_for_each(|&part| self.download_terms(part))?;
        self.own_terms().merge(parts, used, id)?;
        self.share(Area::Terms, id)
    }

    fn open(&self, parts: &[PartId]) -> Result<Arc<dyn TermReader>> {
        let address = self.address();
        let loaded = |&id: &PartId| -> Result<(PartId, Loaded)> {
            // A repair writes it again, so it is never cached.
            let (bytes, _) =
                self.connection.bucket.get(&loaded_key(id))?.ok_or(LOST).damaged(address)?;
            Ok((id, decode(&bytes).damaged(address)?))
        };
        let reader = Reader::new(
            self.connection.search.clone(),
            parts.par_iter().map(loaded).collect::<Result<_>>()?,
        );
        reader.ask(Vec::new())?.ok_or(LOST).damaged(address)?;
        Ok(Arc::new(reader))
    }
}
