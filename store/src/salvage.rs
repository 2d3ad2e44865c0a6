//! Sorts an index into what is sound, what can be made again, and what is lost.

use std::sync::Arc;

use concord_model::{BlobSet, Error, Id, Result};
use itertools::Itertools;

use crate::blobs::Blobs;
use crate::catalog::Catalog;
use crate::damage::damaged_parts;
use crate::layout::{Area, MANIFEST};
use crate::lock::Lock;
use crate::manifest::{FORMAT, Manifest, TreeRecord};
use crate::pack::Pack;
use crate::snapshot::Snapshot;
use crate::storage::Storage;
use crate::transaction::Transaction;

/// Which parts are read to see that they are whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartsToCheck {
    /// Only the parts that something changed after they were published.
    Touched,
    All,
}

/// What is left of an index that needs mending.
pub struct Salvage {
    /// Its base is the sound parts, and the trees that need nothing else.
    pub transaction: Transaction,
    /// The blobs whose content, symbols and terms can all stay.
    pub sound: BlobSet,
    /// The blobs of every pack that still opens.
    pub remains: Blobs,
    /// The other trees, each with its catalog unless that is lost.
    pub trees: Vec<(TreeRecord, Option<Catalog>)>,
}

impl Salvage {
    /// `None` if nothing is to be mended. What was found is added to `findings`.
    pub fn find(
        lock: &Lock,
        parts: PartsToCheck,
        findings: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let storage = &lock.storage;
        let manifest = Manifest::read(storage);
        // A restored manifest is newer than any damage.
        let is_thorough = parts == PartsToCheck::All || manifest.is_err();
        let manifest = manifest.or_else(|error| restore(storage, error, findings))?;
        manifest.keep_spare(storage)?;
        let mut damaged = damaged_parts(storage, &manifest, |part| is_thorough || part.is_touched)?;
        let is_outdated = manifest.analyser != lock.analyser || manifest.format != FORMAT;
        if let Some(cluster) = &storage.cluster {
            let is_whole = |id: &_| damaged.iter().all(|(_, other, _)| other != id);
            let restored =
                cluster.restore(&manifest.terms.iter().copied().filter(is_whole).collect_vec())?;
            findings.extend(restored.iter().map(|&id| {
                format!(
                    "OpenSearch had lost some of {}, which is loaded again.",
                    storage.path(&Area::Terms.part(id)).display()
                )
            }));
        }
        if damaged.is_empty() && !is_outdated {
            return Ok(None);
        } else if !is_thorough {
            damaged = damaged_parts(storage, &manifest, |_| true)?;
        }
        findings.extend(damaged.iter().map(|&(area, id, _)| {
            format!("{} was damaged.", storage.path(&area.part(id)).display())
        }));
        if is_outdated {
            findings.push("Another version of Concord wrote the index, so its stored contents were analysed again.".into());
        }
        if manifest.format != FORMAT {
            findings.push(format!("The index was in format {}, and is now in format {FORMAT}, which earlier releases cannot open.", manifest.format));
        }
        let is_whole = |id| damaged.iter().all(|&(_, other, _)| other != id);

        let mut base = Manifest {
            format: FORMAT,
            analyser: lock.analyser,
            trees: Vec::new(),
            ..manifest.clone()
        };
        base.packs.retain(|&id| is_whole(id) && !is_outdated);
        base.terms.retain(|&id| is_whole(id) && !is_outdated);
        let sound = sound_blobs(storage, &base)?;
        let mut trees = Vec::new();
        for record in manifest.trees {
            let read = || Catalog::read(storage, record.catalog);
            let catalog = is_whole(record.catalog).then(read).transpose()?;
            if catalog
                .as_ref()
                .is_some_and(|catalog| catalog.blobs().all(|blob| sound.contains(blob)))
            {
                base.trees.push(record);
            } else {
                trees.push((record, catalog));
            }
        }
        let packs = manifest.packs.iter().filter_map(|&id| match Pack::open(storage, id) {
            Err(Error::Damaged { .. }) if !is_whole(id) => None,
            opened => Some(opened.map(Arc::new)),
        });
        let remains = Blobs::of(storage, packs.try_collect()?, manifest.next_blob)?;
        let transaction = Transaction::on(lock, Snapshot::load(storage, base)?)?;
        Ok(Some(Self { transaction, sound, remains, trees }))
    }
}

fn restore(storage: &Storage, error: Error, findings: &mut Vec<String>) -> Result<Manifest> {
    let Error::Damaged { path, .. } = error else { return Err(error) };
    let mut spare = Manifest::read_spare(storage).map_err(|error| match error {
        Error::Io { .. } => error,
        _ => Error::PastRepair(storage.root.clone()),
    })?;
    spare.published = storage.read(MANIFEST)?;
    spare.publish(storage)?;
    findings.push(format!("{} was damaged, and is restored from its copy.", path.display()));
    Ok(spare)
}

fn sound_blobs(storage: &Storage, base: &Manifest) -> Result<BlobSet> {
    let blobs = Blobs::open(storage, &base.packs, base.next_blob)?;
    let terms = storage.terms.open(&base.terms)?;
    let with_terms = terms.parts().into_iter().flat_map(|(_, blobs)| blobs);
    let mut sound = BlobSet::new(base.next_blob.index());
    sound.extend(with_terms.copied().filter(|&blob| blobs.contains(blob)));
    Ok(sound)
}
