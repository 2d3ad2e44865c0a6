//! The place where one index is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use concord_model::{AtPath, Result};
use rustc_hash::FxHashSet;
use strum::IntoEnumIterator;

use crate::layout::{Area, PartId};
use crate::objects::{Folder, Objects};
use crate::terms::{Tantivy, TermStore};

/// The rest of the store reads and writes the index through this. Only the writer's lock does not.
#[derive(Clone)]
pub struct Storage {
    /// Where it is, as messages name it.
    pub root: PathBuf,
    pub objects: Arc<dyn Objects>,
    pub terms: Arc<dyn TermStore>,
}

impl Storage {
    /// An index that is all in `folder`.
    pub fn local(folder: &Path) -> Self {
        let (objects, terms) = (Arc::new(Folder(folder.into())), Arc::new(Tantivy(folder.into())));
        Self { root: folder.into(), objects, terms }
    }

    /// How messages name what is at `key`.
    pub fn path(&self, key: &str) -> PathBuf {
        self.root.join(key)
    }

    /// All of an object. `None` if there is none.
    pub fn read(&self, key: &str) -> Result<Option<Vec<u8>>> {
        let Some(object) = self.objects.open(key)? else { return Ok(None) };
        let mut bytes = vec![0; object.size() as usize];
        object.read_at(0, &mut bytes).at(&self.path(key))?;
        Ok(Some(bytes))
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
