//! The place where one index is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use concord_model::{AtPath, Error, History, Origin, Result};
use rustc_hash::FxHashSet;
use strum::IntoEnumIterator;

use crate::cluster::{Cluster, is_address};
use crate::layout::{Area, MIRRORS, PartId};
use crate::objects::{Folder, Objects};
use crate::terms::{Tantivy, TermStore};

/// The rest of the store reads and writes the index through this. Only the writer's lock does not.
#[derive(Clone)]
pub struct Storage {
    /// Where it is, as messages name it.
    pub root: PathBuf,
    pub objects: Arc<dyn Objects>,
    pub terms: Arc<dyn TermStore>,
    /// Set if other machines may write to it too.
    pub cluster: Option<Arc<Cluster>>,
}

impl Storage {
    /// The index in a folder, or at an address in S3.
    pub fn open(index: &Path) -> Result<Self> {
        Self::at(index, false)
    }

    /// The same, for one who `may_create` it.
    pub fn at(index: &Path, may_create: bool) -> Result<Self> {
        let text = index.to_string_lossy().to_lowercase();
        if !is_address(index)
            && (text.starts_with("s3:") || text.contains("://"))
            && !index.exists()
        {
            return Err(Error::BadOption("an index is a folder, or s3://BUCKET/PREFIX".into()));
        } else if !is_address(index) {
            return Ok(Self::local(index));
        }
        let cluster = Arc::new(Cluster::open(index, may_create)?);
        let (objects, terms) = (cluster.clone(), cluster.clone());
        Ok(Self { root: index.into(), objects, terms, cluster: Some(cluster) })
    }

    /// An index that is all in `folder`.
    pub fn local(folder: &Path) -> Self {
        let (objects, terms) = (Arc::new(Folder(folder.into())), Arc::new(Tantivy(folder.into())));
        Self { root: folder.into(), objects, terms, cluster: None }
    }

    /// Whether several writers may be at work on it.
    pub fn is_shared(&self) -> bool {
        self.cluster.is_some()
    }

    /// The folder that this machine has for it.
    pub fn local_folder(&self) -> &Path {
        self.cluster.as_ref().map_or(&self.root, |cluster| cluster.local())
    }

    /// Deletes this machine's mirrors that none of `origins` uses, but for those that are `awaited`.
    pub fn free_mirrors(
        &self,
        origins: impl Iterator<Item = Origin>,
        awaited: &[String],
    ) -> Result<()> {
        let used = Vec::from_iter(origins.filter_map(|origin| origin.history));
        let local = Folder(self.local_folder().into());
        for name in local.list(MIRRORS)? {
            if !awaited.contains(&name) && !used.contains(&History::Mirror(name.clone())) {
                local.delete(&format!("{MIRRORS}/{name}"))?;
            }
        }
        Ok(())
    }

    /// The number for a part, if `next` is the first that is free. Writers that cannot ask each other
    /// draw theirs at random, from as many as JSON's readers can hold.
    pub fn part_id(&self, next: PartId) -> PartId {
        if self.is_shared() { fastrand::u64(..1 << 53) } else { next }
    }

    /// Lets others read a part that this writer has made.
    pub fn share(&self, area: Area, id: PartId) -> Result<()> {
        self.cluster.as_ref().map_or(Ok(()), |cluster| cluster.share(area, id))
    }

    /// How messages name what is at `key`.
    pub fn path(&self, key: &str) -> PathBuf {
        self.root.join(key)
    }

    /// All of an object. `None` if there is none.
    pub fn read(&self, key: &str) -> Result<Option<Vec<u8>>> {
        self.objects.open(key)?.map(|object| object.bytes().at(&self.path(key))).transpose()
    }

    /// The keys of the parts that are not among `used`.
    pub fn unused_parts(&self, used: impl Iterator<Item = (Area, PartId)>) -> Result<Vec<String>> {
        let used: FxHashSet<_> = used.map(|(area, id)| area.part(id)).collect();
        let mut keys = Vec::new();
        for area in Area::iter().map(Area::key) {
            keys.extend(self.objects.list(area)?.iter().map(|name| format!("{area}/{name}")));
        }
        keys.retain(|key| !used.contains(key));
        Ok(keys)
    }
}
