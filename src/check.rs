//! `concord check`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use concord_indexer::{Snapshot, verify};

use crate::Status;
use crate::index::describe;
use crate::output::{counted, printable};

pub fn run(index: &Path) -> Result<Status> {
    let snapshot = Snapshot::open(index)?;
    let verdict = verify(&snapshot)?;
    let mut out = io::stdout().lock();
    for damage in &verdict.damage {
        eprintln!("concord: {}", printable(damage));
    }
    for tree in snapshot.trees() {
        writeln!(out, "{}: {}", tree.name, counted(tree.file_ids().len(), "file"))?;
        if let Some(cause) = &tree.origin.stale {
            writeln!(out, "  stale: {}", printable(cause))?;
        }
        for note in snapshot.notes(tree)? {
            writeln!(out, "  {}", describe(&tree.name, &note))?;
        }
    }
    if verdict.leftovers > 0 {
        let files = counted(verdict.leftovers, "file");
        writeln!(
            out,
            "A run that has not finished left {files}; the next one deletes what it left."
        )?;
    }
    let state = if verdict.damage.is_empty() { "sound" } else { "damaged" };
    writeln!(out, "Checked {}: the index is {state}.", counted(verdict.blobs, "distinct content"))?;
    Ok(Status::done_if(verdict.damage.is_empty()))
}
