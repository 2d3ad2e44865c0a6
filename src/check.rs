//! `concord check`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use concord_indexer::repair;
use concord_questions::output::counted;
use concord_store::verify;

use crate::index::{describe, with_bar};
use crate::screen::printable;
use crate::status::Status;

/// Verifies the index, after mending it if it `repairs`, and lists what each tree lacks.
pub fn run(index: &Path, repairs: bool) -> Result<Status> {
    let mut out = io::stdout().lock();
    if repairs {
        for finding in with_bar(|progress| repair(index, progress))? {
            writeln!(out, "{}", printable(&finding))?;
        }
    }
    let verdict = verify(index)?;
    for damage in &verdict.damage {
        eprintln!("concord: {}", printable(damage));
    }
    let Some(snapshot) = verdict.snapshot.filter(|_| verdict.damage.is_empty()) else {
        writeln!(out, "The index is damaged.")?;
        return Ok(Status::Lacking);
    };
    for tree in snapshot.trees() {
        writeln!(out, "{}: {}", tree.name, counted(tree.file_ids().len(), "file"))?;
        if let Some(cause) = &tree.origin.stale {
            writeln!(out, "  stale: {}", printable(cause))?;
        }
        for note in snapshot.notes(tree)? {
            writeln!(out, "  {}", describe(&tree.name, &note))?;
        }
    }
    if verdict.leftovers > 0 && snapshot.is_remote() {
        let parts = counted(verdict.leftovers, "part");
        writeln!(out, "Not in use: {parts}, which a run deletes after the grace period.")?;
    } else if verdict.leftovers > 0 {
        let files = counted(verdict.leftovers, "file");
        writeln!(
            out,
            "A run that has not finished left {files}; the next one deletes what it left."
        )?;
    }
    writeln!(
        out,
        "Checked {}: the index is sound.",
        counted(verdict.contents, "distinct content")
    )?;
    Ok(Status::Done)
}
