//! Finds the parts of an index whose bytes are not the ones that were written.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use concord_model::{AtPath, Error, Result};
use rayon::prelude::*;

use crate::layout::{Area, Layout, PartId, files_of};
use crate::manifest::Manifest;

/// Those of the parts that are `suspect` whose bytes are not the ones written.
pub fn damaged_parts(
    layout: &Layout,
    manifest: &Manifest,
    suspect: impl Fn(&Path) -> bool + Sync,
) -> Result<Vec<(Area, PartId, Error)>> {
    let damage = |(area, id)| {
        let path = layout.part(area, id);
        // A part that cannot be read now, as for its permissions, is not given up as damaged.
        let cause = if !path.try_exists().at(&path)? {
            "it is missing"
        } else if suspect(&path) && Some(&checksum(&path)?) != manifest.checksums.get(&id) {
            "its checksum is wrong"
        } else {
            return Ok(None);
        };
        Ok(Some((area, id, Error::Damaged { path, cause: cause.into() })))
    };
    let parts: Vec<_> = manifest.parts().collect();
    parts.into_par_iter().map(damage).filter_map(Result::transpose).collect()
}

/// Terms are read with no checksum, so any that may have changed are verified before use.
pub fn touched_terms(layout: &Layout, manifest: &Manifest) -> Result<()> {
    let terms = layout.area(Area::Terms);
    let suspect =
        |part: &Path| part.starts_with(&terms) && is_touched_since(part, &layout.manifest());
    require_whole(layout, manifest, suspect)
}

/// Fails if [`damaged_parts`] finds any.
pub fn require_whole(
    layout: &Layout,
    manifest: &Manifest,
    suspect: impl Fn(&Path) -> bool + Sync,
) -> Result<()> {
    damaged_parts(layout, manifest, suspect)?.pop().map_or(Ok(()), |(.., damage)| Err(damage))
}

pub fn checksum(part: &Path) -> Result<u32> {
    let mut checksum = crc32fast::Hasher::new();
    for path in files_of(part)? {
        let mut file = BufReader::with_capacity(1 << 18, File::open(&path).at(&path)?);
        while let bytes @ [_, ..] = file.fill_buf().at(&path)? {
            checksum.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
    }
    Ok(checksum.finalize())
}

/// Whether anything has changed `part` since `manifest` was written.
pub fn is_touched_since(part: &Path, manifest: &Path) -> bool {
    let changed = |path: &Path| {
        let status = fs::metadata(path).ok()?;
        #[cfg(unix)]
        return Some({
            use std::os::unix::fs::MetadataExt;
            (status.ctime(), status.ctime_nsec())
        });
        #[cfg(not(unix))]
        status.modified().ok()
    };
    let files = files_of(part).unwrap_or_default();
    files.iter().map(|file| changed(file)).chain([changed(part)]).max() >= Some(changed(manifest))
}

/// Decay leaves a file's times alone. This makes the next index run look at the part.
pub fn touch(part: &Path) {
    _ = File::open(part).and_then(|file| file.set_modified(std::time::SystemTime::now()));
}
