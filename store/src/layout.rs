//! Where things are in an index folder.

use std::fs;
use std::path::{Path, PathBuf};

use concord_model::{AtPath, Result};
use strum::{EnumIter, IntoEnumIterator};

/// Names a pack, a catalog or a part of the terms. No two of an index share a number.
pub type PartId = u64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, EnumIter)]
pub enum Area {
    Packs,
    Terms,
    Catalogs,
}

#[derive(Clone)]
pub struct Layout {
    pub root: PathBuf,
}

impl Layout {
    pub fn manifest(&self) -> PathBuf {
        self.root.join("manifest.json")
    }

    /// A copy, from which a damaged manifest is restored.
    pub fn spare_manifest(&self) -> PathBuf {
        self.root.join("manifest.spare")
    }

    pub fn next_manifest(&self) -> PathBuf {
        self.root.join("manifest.next")
    }

    pub fn lock(&self) -> PathBuf {
        self.root.join("lock")
    }

    pub fn mirrors(&self) -> PathBuf {
        self.root.join("mirrors")
    }

    pub fn area(&self, area: Area) -> PathBuf {
        self.root.join(match area {
            Area::Packs => "packs",
            Area::Terms => "terms",
            Area::Catalogs => "catalogs",
        })
    }

    pub fn part(&self, area: Area, id: PartId) -> PathBuf {
        self.area(area).join(id.to_string())
    }

    /// The parts on disk that are not among `used`.
    pub fn unused_parts(&self, used: impl Iterator<Item = (Area, PartId)>) -> Result<Vec<PathBuf>> {
        let used: rustc_hash::FxHashSet<_> = used.map(|(area, id)| self.part(area, id)).collect();
        let mut unused = Vec::new();
        for folder in Area::iter().map(|area| self.area(area)).filter(|folder| folder.exists()) {
            for entry in fs::read_dir(&folder).at(&folder)? {
                unused.extend(Some(entry.at(&folder)?.path()).filter(|path| !used.contains(path)));
            }
        }
        Ok(unused)
    }
}

/// A part is one file, or a folder of them. Hidden files are no part of it.
pub fn files_of(part: &Path) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(part).follow_links(true).sort_by_file_name().into_iter();
    let entries: Vec<_> = entries.collect::<Result<_, _>>().at(part)?;
    let files = entries.into_iter().filter(|entry| {
        entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    Ok(files.map(walkdir::DirEntry::into_path).collect())
}
