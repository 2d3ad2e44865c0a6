//! Where things are in an index folder, and how they get to the disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::{EnumIter, IntoEnumIterator};

use crate::error::{AtPath, Result};

const COMPRESSION_LEVEL: i32 = 3;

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

pub fn write_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = File::create(path).at(path)?;
    file.write_all(bytes).and_then(|()| file.sync_all()).at(path)
}

/// Makes the names in `folder` last through a power cut.
pub fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder).and_then(|folder| folder.sync_all()).at(folder)
    } else {
        Ok(())
    }
}

pub fn map(path: &Path) -> Result<memmap2::Mmap> {
    let file = File::open(path).damaged(path)?;
    // SAFETY: the files of an index are never changed once written, only unlinked.
    unsafe { memmap2::Mmap::map(&file) }.at(path)
}

/// One zstd frame, with a checksum.
pub fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    use std::cell::RefCell;
    use zstd::bulk::Compressor;
    thread_local! {
        static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor
            .set_parameter(zstd::zstd_safe::CParameter::CompressionLevel(COMPRESSION_LEVEL))?;
        compressor.include_checksum(true)?;
        compressor.compress(bytes)
    })
}

pub fn decompress(frame: &[u8]) -> io::Result<Vec<u8>> {
    use std::cell::RefCell;
    use zstd::bulk::Decompressor;
    thread_local! {
        static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
    }
    let size = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten();
    let size = size
        .and_then(|size| u32::try_from(size).ok())
        .ok_or_else(|| io::Error::other("bad frame"))?;
    DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, size as usize))
}

pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    compress(&postcard::to_stdvec(value).map_err(io::Error::other)?)
}

pub fn decode<T: DeserializeOwned>(frame: &[u8]) -> io::Result<T> {
    postcard::from_bytes(&decompress(frame)?).map_err(io::Error::other)
}
