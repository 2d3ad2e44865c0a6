//! What only a run of another version, or a fault in a language, can set up.

use std::fs;

use concord_model::Result;
use concord_store::{Lock, Snapshot};
use itertools::Itertools;

use super::{index_sources, repair, update};
use crate::panics::Stage;
use crate::progress::Silent;
use crate::source::Source;

#[test]
fn a_change_of_analyser_rebuilds_from_the_stored_contents() -> Result<()> {
    let folder = tempfile::TempDir::new().unwrap();
    let (tree, index) = (folder.path().join("tree"), folder.path().join("index"));
    fs::create_dir(&tree).unwrap();
    fs::write(tree.join("x.td"), "multiclass M { def _x; }\ndefm made : M;").unwrap();
    let sources = [Source::new(&tree, &Default::default())?];
    update(&Lock::take(&index, 0)?, &sources, Vec::new(), &Silent)?;
    fs::remove_dir_all(tree).unwrap();
    let stored = || {
        let snapshot = Snapshot::open(&index)?;
        let file = snapshot.file(snapshot.tree("tree")?.find("x.td").unwrap());
        Result::<_>::Ok((file.blob_id(), file.open()?.text()?, file.analysis()?))
    };
    let (old_blob, old_text, old_analysis) = stored()?;
    assert!(old_analysis.symbols.iter().any(|symbol| symbol.name == "made_x"));

    assert_eq!(repair(&index, &Silent)?.len(), 1);
    let (blob, text, analysis) = stored()?;
    assert_ne!(blob, old_blob);
    assert_eq!((text, analysis), (old_text, old_analysis));
    assert_eq!(repair(&index, &Silent)?, [""; 0]);
    Ok(())
}

/// Each file's note, or else the name that linking made in it, where `a.td` asks for a panic in
/// `stage`. They must be the same after a first run, a second analysis and an idle run.
fn after_a_panic(stage: Stage) -> Vec<String> {
    let folder = tempfile::TempDir::new().unwrap();
    let (tree, index) = (folder.path().join("tree"), folder.path().join("index"));
    let making = |name| format!("multiclass M {{ def _x; }}\ndefm {name} : M;");
    let files = [
        ("a.td", format!("{} // panic in {stage:?}", making("a"))),
        ("b.td", making("b")),
        ("c.c", "#define MAKE(x) int x##_x;\nMAKE(c)".into()),
    ];
    fs::create_dir(&tree).unwrap();
    files.iter().for_each(|(name, text)| fs::write(tree.join(name), text).unwrap());
    let stored = || {
        let snapshot = Snapshot::open(&index).unwrap();
        let shown = snapshot.file_ids().iter().zip(&files).map(|(id, (_, text))| {
            let file = snapshot.file(id);
            assert_eq!(file.open().unwrap().text().unwrap(), *text);
            let names =
                file.analysis().unwrap().symbols.into_iter().map(|one| one.name.to_string());
            let made = names.filter(|name| name.len() == 3 && name.ends_with("_x")).unique();
            let notes = file.notes().unwrap().into_iter().map(|note| note.cause);
            let problems = notes.filter(|cause| cause.ends_with("please report it"));
            problems.chain(made).next().unwrap_or_default()
        });
        shown.collect_vec()
    };
    let sources = [Source::new(&tree, &Default::default()).unwrap()];
    update(&Lock::take(&index, 0).unwrap(), &sources, Vec::new(), &Silent).unwrap();
    let first = stored();
    assert_eq!(repair(&index, &Silent).unwrap().len(), 1);
    assert_eq!(stored(), first);
    index_sources(&index, &sources, &Silent).unwrap();
    assert_eq!(stored(), first);
    first
}

#[test]
fn a_panic_costs_one_file_and_leaves_a_note() {
    let analyser = "the analyser failed; please report it";
    assert_eq!(after_a_panic(Stage::Analysis), [analyser, "b_x", "c_x"]);
    for stage in [Stage::Linking, Stage::Merging] {
        assert_eq!(after_a_panic(stage), ["linking failed; please report it", "b_x", "c_x"]);
    }
}

#[test]
fn a_panic_before_any_unit_runs_costs_one_language_its_linking() {
    let note = "linking failed for all files of this language; please report it";
    assert_eq!(after_a_panic(Stage::Planning), [note, "", "c_x"]);
}
