//! Fails each step of publishing and of freeing space in turn, and checks the order of the steps.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use concord_model::{AtPath, Result};
use itertools::Itertools;
use tempfile::TempDir;

use super::disk::Step;
use super::layout::Layout;
use super::manifest::Manifest;
use super::snapshot::Snapshot;
use super::terms::{Fragment, Placement};
use super::verify;
use crate::pipeline::{Silent, index_sources, remove_tree, repair};
use crate::source::{Source, SourceOptions};

#[derive(Clone, Copy, Debug)]
enum Fault {
    None,
    /// This step fails, as on a full disk.
    At(usize),
    /// No step from this one on happens, as after a kill.
    From(usize),
}

type Steps = Vec<(Step, PathBuf)>;

/// By index folder, since tests run side by side and a run uses many threads.
static PLANS: Mutex<Vec<(PathBuf, Fault, Steps)>> = Mutex::new(Vec::new());

pub fn before(step: Step, path: &Path) -> Result<()> {
    let mut plans = PLANS.lock().unwrap();
    let Some((_, fault, steps)) = plans.iter_mut().find(|(root, ..)| path.starts_with(root)) else {
        return Ok(());
    };
    let number = steps.len();
    steps.push((step, path.into()));
    match *fault {
        Fault::At(at) if number == at => Err("injected").at(path),
        Fault::From(at) if number >= at => Err("injected").at(path),
        _ => Ok(()),
    }
}

struct Scene {
    folder: TempDir,
    layout: Layout,
}

impl Scene {
    /// An index of two trees, one of which has since changed.
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let scene = Self { layout: Layout { root: folder.path().join(".index") }, folder };
        scene.write("a/both.c", "int both;");
        scene.write("b/both.c", "int both;");
        scene.write("a/x.c", "int before;");
        scene.write("b/x.td", "multiclass M { def _x; }\ndefm made : M;");
        scene.index().unwrap();
        scene.write("a/x.c", "int after;");
        scene.write("a/y.c", "int added;");
        scene
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn index(&self) -> Result<()> {
        let source = |name| Source::new(&self.folder.path().join(name), &SourceOptions::default());
        index_sources(&self.layout.root, &[source("a")?, source("b")?], &Silent).map(drop)
    }

    fn remove(&self) -> Result<()> {
        match Snapshot::open(&self.layout.root)?.tree("b") {
            Ok(_) => remove_tree(&self.layout.root, "b"),
            Err(_) => super::Transaction::begin(&super::Lock::take(&self.layout.root)?).map(drop),
        }
    }

    fn under(&self, fault: Fault, work: fn(&Self) -> Result<()>) -> (bool, Steps) {
        PLANS.lock().unwrap().push((self.layout.root.clone(), fault, Vec::new()));
        let is_done = work(self).is_ok();
        let mut plans = PLANS.lock().unwrap();
        let plan = plans.extract_if(.., |(root, ..)| *root == self.layout.root).next();
        (is_done, plan.unwrap().2)
    }

    /// Each file with its text and symbols, and each word with its files.
    fn content(&self) -> Vec<String> {
        let verdict = verify(&self.layout.root).unwrap();
        assert_eq!(verdict.damage, [""; 0]);
        let snapshot = verdict.snapshot.unwrap();
        let files = (0..snapshot.file_count() as u32).map(|id| snapshot.file(id)).map(|file| {
            let (text, analysis) = (file.open().unwrap().text().unwrap(), file.analysis().unwrap());
            let names = analysis.symbols.iter().map(|symbol| &symbol.name).join(" ");
            format!("{}/{}: {text} {names}", file.tree.name, file.path)
        });
        let all = Fragment { placement: Placement::Start, text: String::new() };
        let words = snapshot.terms().words(&all, |_| true, 1000).unwrap().unwrap();
        let words = words.iter().flat_map(|word| {
            let mut blobs = snapshot.no_blobs();
            snapshot.terms().add_blobs(&word.postings, &mut blobs).unwrap();
            snapshot
                .files_of(&blobs)
                .ones()
                .map(|file| format!("{} {file}", word.spelling))
                .collect_vec()
        });
        files.chain(words).sorted().collect()
    }

    fn leftovers(&self) -> usize {
        verify(&self.layout.root).unwrap().leftovers
    }

    fn outdate(&self) {
        let manifest = Manifest::read(&self.layout).unwrap();
        Manifest { analyser: 0, ..manifest }.publish(&self.layout).unwrap();
    }
}

fn fail_each_step(prepare: fn(&Scene), work: fn(&Scene) -> Result<()>) {
    let scene = Scene::new();
    prepare(&scene);
    let old = scene.content();
    let (_, steps) = scene.under(Fault::None, work);
    let new = scene.content();
    assert_safe_order(&scene.layout, &steps);
    for fault in (0..steps.len()).flat_map(|step| [Fault::At(step), Fault::From(step)]) {
        let scene = Scene::new();
        prepare(&scene);
        let reader = Snapshot::open(&scene.layout.root).unwrap();
        let (is_done, _) = scene.under(fault, work);
        let content = scene.content();
        assert!(content == new || (content == old && !is_done), "{fault:?}: {content:?}");
        assert_eq!(reader.file(1).open().unwrap().text().unwrap(), "int before;");
        if matches!(fault, Fault::At(_)) {
            assert_eq!(scene.leftovers(), 0, "{fault:?}");
        }
        work(&scene).unwrap();
        assert_eq!((scene.content(), scene.leftovers()), (new.clone(), 0), "{fault:?}");
    }
}

/// A power cut keeps what was synced, and may keep any of the rest.
fn assert_safe_order(layout: &Layout, steps: &Steps) {
    let manifest = Manifest::read(layout).unwrap();
    let parts = manifest.parts().map(|(area, id)| layout.part(area, id)).collect_vec();
    let (mut unsynced, mut renamed) = (Vec::<&Path>::new(), Vec::new());
    for (step, path) in steps {
        match step {
            Step::Create if parts.iter().any(|part| path.starts_with(part)) => {
                unsynced.extend([path, path.parent().unwrap()])
            }
            Step::Create if *path == layout.next_manifest() => unsynced.push(path),
            Step::Create | Step::Write => {}
            Step::Sync => unsynced.retain(|other| other != path),
            Step::RenameTo | Step::Delete => {
                assert!(unsynced.is_empty(), "{step:?} {path:?} before {unsynced:?} is synced");
                if *step == Step::RenameTo {
                    unsynced.push(&layout.root);
                    renamed.push(path.clone());
                } else {
                    assert!(renamed.ends_with(&[layout.manifest(), layout.spare_manifest()]));
                }
            }
        }
    }
    assert!(unsynced.is_empty() && steps.iter().any(|(step, _)| *step == Step::Delete));
}

#[test]
fn an_update_survives_a_fault_at_any_step() {
    fail_each_step(|_| {}, Scene::index);
}

#[test]
fn freeing_space_survives_a_fault_at_any_step() {
    fail_each_step(|_| {}, Scene::remove);
}

#[test]
fn a_change_of_analyser_rebuilds_from_the_stored_contents() {
    let scene = Scene::new();
    let (content, packs) = (scene.content(), Manifest::read(&scene.layout).unwrap().packs);
    assert!(content.iter().any(|line| line.contains("made_x")));
    scene.outdate();
    ["a", "b"].iter().for_each(|tree| fs::remove_dir_all(scene.folder.path().join(tree)).unwrap());
    assert_eq!(repair(&scene.layout.root, &Silent).unwrap().len(), 1);
    let manifest = Manifest::read(&scene.layout).unwrap();
    assert_eq!((scene.content(), manifest.analyser), (content, crate::analysis::VERSION));
    assert!(manifest.packs.iter().all(|pack| !packs.contains(pack)));
}
