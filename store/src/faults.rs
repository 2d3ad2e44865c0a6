//! Fails each step of publishing and of freeing space in turn, and checks the order of the steps.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use concord_model::{
    Analysis, AtPath, BlobId, Categories, FileId, Kind, LanguageId, Occurrence, Origin, Place,
    Result, Symbol,
};
use itertools::Itertools;
use tempfile::TempDir;

use crate::catalog::{Catalog, Entry};
use crate::facts::{BlobKey, Marks};
use crate::layout::{MANIFEST, SPARE_MANIFEST};
use crate::lock::Lock;
use crate::manifest::{FORMAT, Manifest};
use crate::objects::disk::Step;
use crate::record::Content;
use crate::salvage::{PartsToCheck, Salvage};
use crate::snapshot::Snapshot;
use crate::storage::Storage;
use crate::transaction::{Transaction, Update};
use crate::verify;
use crate::writer::BlobWriter;

#[derive(Clone, Copy, Debug)]
enum Fault {
    None,
    /// This step fails.
    At(usize),
    /// No step from this one on happens, as after a kill.
    From(usize),
    /// The disk has room only for this many manifests. Each that is freed makes room for another.
    Full(usize),
}

type Steps = Vec<(Step, PathBuf)>;

/// By index folder, since tests run side by side and a run uses many threads.
static PLANS: Mutex<Vec<(PathBuf, Fault, Steps)>> = Mutex::new(Vec::new());

/// Notes a step, and fails it if the plan for its index says so.
pub fn before(step: Step, path: &Path) -> Result<()> {
    let mut plans = PLANS.lock().unwrap();
    let Some((_, fault, steps)) = plans.iter_mut().find(|(root, ..)| path.starts_with(root)) else {
        return Ok(());
    };
    let number = steps.len();
    steps.push((step, path.into()));
    let is_manifest = path.to_string_lossy().contains("/manifest.");
    match *fault {
        Fault::Full(room) => {
            *fault = Fault::Full(match step {
                Step::Write if is_manifest && room > 0 => room - 1,
                Step::Write => return Err(io::Error::from(io::ErrorKind::StorageFull)).at(path),
                Step::Delete | Step::RenameTo if is_manifest && path.exists() => room + 1,
                _ => room,
            });
            Ok(())
        }
        Fault::At(at) if number == at => Err("injected").at(path),
        Fault::From(at) if number >= at => Err("injected").at(path),
        _ => Ok(()),
    }
}

struct Scene {
    _folder: TempDir,
    storage: Storage,
}

impl Scene {
    /// An index of two trees.
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let scene = Self { storage: Storage::local(folder.path()), _folder: folder };
        scene.store(&[("both.c", "int both"), ("x.c", "int before")]).unwrap();
        scene
    }

    /// Commits `files` as the tree `a`, beside a tree `b` that never changes.
    fn store(&self, files: &[(&str, &str)]) -> Result<()> {
        let lock = Lock::take(&self.storage.root, 1)?;
        let transaction = Transaction::begin(&lock)?;
        let mut writers = BlobWriter::one_per_core(&transaction);
        let mut updates = Vec::new();
        // The last file of `a` is stored as a difference from that of `b`.
        let long =
            (0..40u64).map(|n| format!("int {:x};\n", n.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        let long: String = long.collect();
        let changed = format!("{long}{}", files[1].1);
        let a = [files, &[("z.c", &changed)]].concat();
        let b = vec![("both.c", "int both"), ("x.td", "def made"), ("z.c", &long)];
        for (tree, files) in [("a", a), ("b", b)] {
            let mut catalog = Catalog::default();
            for (path, text) in files {
                let (blob, categories) = (add_blob(&mut writers[0], text)?, Categories::empty());
                catalog
                    .push(path, Entry { blob, linked: None, categories, modified: 0, stamp: None });
            }
            let (catalog, origin) = (Box::new(catalog), Origin::default());
            updates.push((tree.into(), Update::Replace { catalog, origin, kept_date: None }));
        }
        let written = BlobWriter::finish_all(writers)?;
        let snapshot = transaction.commit(updates, written)?;
        let last = snapshot.trees()[0].find("z.c").unwrap();
        assert!(snapshot.blobs.base(snapshot.blob_of(last)).is_some());
        Ok(())
    }

    /// A copy of the index that the first release wrote.
    fn of_format_1() -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().map(io::Result::unwrap) {
                let (from, to) = (entry.path(), to.join(entry.file_name()));
                if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
            }
        }
        let folder = TempDir::new().unwrap();
        copy("../tests/indexes/format-1".as_ref(), folder.path());
        Self { storage: Storage::local(folder.path()), _folder: folder }
    }

    /// Stores every file again, as the indexer does. The analyser is the same, so only the format
    /// calls for it.
    fn migrate(&self) -> Result<()> {
        let lock = Lock::take(&self.storage.root, Manifest::read(&self.storage)?.analyser)?;
        let Some(Salvage { transaction, remains, trees, .. }) =
            Salvage::find(&lock, PartsToCheck::Touched, &mut Vec::new())?
        else {
            assert_eq!(Manifest::read(&self.storage)?.format, FORMAT);
            return Transaction::begin(&lock).map(drop);
        };
        let (mut writers, mut updates) = (BlobWriter::one_per_core(&transaction), Vec::new());
        for (record, catalog) in trees {
            let mut catalog = Box::new(catalog.unwrap());
            for entry in &mut catalog.entries {
                entry.blob = add_blob(&mut writers[0], &remains.get(entry.blob)?.text()?)?;
                entry.linked = None;
            }
            let origin = record.origin;
            updates.push((record.name, Update::Replace { catalog, origin, kept_date: None }));
        }
        let written = BlobWriter::finish_all(writers)?;
        transaction.commit(updates, written).map(drop)
    }

    fn update(&self) -> Result<()> {
        self.store(&[("both.c", "int both"), ("x.c", "int after"), ("y.c", "int added")])
    }

    /// Removes the tree `b` if it is there, and frees its space.
    fn remove(&self) -> Result<()> {
        let lock = Lock::take(&self.storage.root, 1)?;
        if lock.trees()?.len() == 2 {
            Transaction::begin(&lock)?.remove("b")?;
        }
        Transaction::begin(&lock)?.compact()
    }

    fn under(&self, fault: Fault, work: fn(&Self) -> Result<()>) -> (bool, Steps) {
        PLANS.lock().unwrap().push((self.storage.root.clone(), fault, Vec::new()));
        let is_done = work(self).is_ok();
        let mut plans = PLANS.lock().unwrap();
        let plan = plans.extract_if(.., |(root, ..)| *root == self.storage.root).next();
        (is_done, plan.unwrap().2)
    }

    /// Each file with its text and symbols, and each word with its files.
    fn content(&self) -> Vec<String> {
        let verdict = verify(&self.storage.root).unwrap();
        assert_eq!(verdict.damage, [""; 0]);
        let snapshot = verdict.snapshot.unwrap();
        let files = snapshot.file_ids().iter().map(|id| snapshot.file(id)).map(|file| {
            let (text, analysis) = (file.open().unwrap().text().unwrap(), file.analysis().unwrap());
            let names = analysis.symbols.iter().map(|symbol| &symbol.name).join(" ");
            format!("{}/{}: {text} {names}", file.tree.name, file.path)
        });
        let words = snapshot.terms().first_words("", 1000).unwrap();
        let words = words.iter().flat_map(|word| {
            let mut blobs = snapshot.no_blobs();
            snapshot.terms().add_blobs([&word.postings], &mut blobs).unwrap();
            snapshot
                .files_of(&blobs)
                .iter()
                .map(|file| format!("{} {file:?}", word.spelling))
                .collect_vec()
        });
        files.chain(words).sorted().collect()
    }

    fn leftovers(&self) -> usize {
        verify(&self.storage.root).unwrap().leftovers
    }
}

/// Stores `text` as a file that defines its last word.
fn add_blob(writer: &mut BlobWriter, text: &str) -> Result<BlobId> {
    let name = text.rsplit(' ').next().unwrap();
    let symbols = vec![Symbol::definition(name, Kind::Variable, Place::new(1, 5))];
    let content = Content {
        bytes: text.as_bytes(),
        text,
        blocks: vec![text],
        words: text.split(' ').map(|word| (word, Occurrence::Reference)).collect(),
        analysis: Analysis { symbols, ..Analysis::default() },
        marks: Marks::empty(),
        categories: Categories::empty(),
    };
    writer.add(BlobKey::new(content.bytes, LanguageId(0), "UTF-8"), |blob| blob.write(content))
}

fn fail_each_step(start: fn() -> Scene, work: fn(&Scene) -> Result<()>) {
    let scene = start();
    let text = |reader: &Snapshot| reader.file(FileId(1)).open().unwrap().text().unwrap();
    let old_text = text(&Snapshot::open(&scene.storage.root).unwrap());
    let old = scene.content();
    let (_, steps) = scene.under(Fault::None, work);
    let new = scene.content();
    assert_safe_order(&scene.storage, &steps);
    for fault in (0..steps.len()).flat_map(|step| [Fault::At(step), Fault::From(step)]) {
        let scene = start();
        let reader = Snapshot::open(&scene.storage.root).unwrap();
        let (is_done, _) = scene.under(fault, work);
        let content = scene.content();
        assert!(content == new || (content == old && !is_done), "{fault:?}: {content:?}");
        assert_eq!(text(&reader), old_text);
        if matches!(fault, Fault::At(_)) {
            assert_eq!(scene.leftovers(), 0, "{fault:?}");
        }
        work(&scene).unwrap();
        assert_eq!((scene.content(), scene.leftovers()), (new.clone(), 0), "{fault:?}");
    }
}

/// A power cut keeps what was synced, and may keep any of the rest.
fn assert_safe_order(storage: &Storage, steps: &Steps) {
    let manifest = Manifest::read(storage).unwrap();
    let parts = manifest.parts().map(|(area, id)| storage.path(&area.part(id))).collect_vec();
    let (mut unsynced, mut renamed) = (Vec::<&Path>::new(), Vec::new());
    for (step, path) in steps {
        match step {
            Step::Create if parts.iter().any(|part| path.starts_with(part)) => {
                unsynced.extend([path, path.parent().unwrap()])
            }
            Step::Create if *path == storage.path("manifest.next") => unsynced.push(path),
            Step::Create | Step::Write => {}
            Step::Sync => unsynced.retain(|other| other != path),
            Step::RenameTo | Step::Delete => {
                assert!(unsynced.is_empty(), "{step:?} {path:?} before {unsynced:?} is synced");
                if *step == Step::RenameTo {
                    unsynced.push(&storage.root);
                    renamed.push(path.clone());
                } else {
                    assert!(
                        renamed.ends_with(&[MANIFEST, SPARE_MANIFEST].map(|key| storage.path(key)))
                    );
                }
            }
        }
    }
    assert!(unsynced.is_empty() && steps.iter().any(|(step, _)| *step == Step::Delete));
}

#[test]
fn an_update_survives_a_fault_at_any_step() {
    fail_each_step(Scene::new, Scene::update);
}

#[test]
fn freeing_space_survives_a_fault_at_any_step() {
    fail_each_step(Scene::new, Scene::remove);
}

#[test]
fn a_migration_survives_a_fault_at_any_step() {
    fail_each_step(Scene::of_format_1, Scene::migrate);
}

#[test]
fn a_writer_that_lost_the_race_publishes_nothing() {
    let scene = Scene::new();
    let mut late = Manifest::read(&scene.storage).unwrap();
    scene.update().unwrap();
    let content = scene.content();
    assert!(matches!(late.publish(&scene.storage), Err(concord_model::Error::Locked(_))));
    assert_eq!(scene.content(), content);
}

#[test]
fn a_tree_is_removed_on_a_full_disk() {
    let (scene, roomy) = (Scene::new(), Scene::new());
    let before = scene.content();
    assert!(!scene.under(Fault::Full(0), Scene::update).0);
    assert_eq!((scene.content(), scene.leftovers()), (before, 0));

    scene.under(Fault::Full(0), Scene::remove);
    roomy.remove().unwrap();
    assert_eq!((scene.content(), scene.leftovers()), (roomy.content(), 0));
    assert_eq!(
        Manifest::read_spare(&scene.storage).unwrap(),
        Manifest::read(&scene.storage).unwrap()
    );

    let remove_last =
        |scene: &Scene| Transaction::begin(&Lock::take(&scene.storage.root, 1)?)?.remove("a");
    assert!(scene.under(Fault::Full(0), remove_last).0);
    assert_eq!(scene.storage.unused_parts(std::iter::empty()).unwrap(), [""; 0]);
}
