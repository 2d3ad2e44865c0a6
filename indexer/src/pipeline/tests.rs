//! What only a run of another version can set up.

use std::fs;

use concord_model::Result;
use concord_store::{Lock, Snapshot};

use super::{repair, update};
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
