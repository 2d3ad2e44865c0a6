//! `concord callers` and `concord callees`.

use std::io::Write;
use std::path::Path;

use anstyle::Style;
use anyhow::Result;
use concord_engine::{Budget, CallQuery, Direction};

use crate::args::{Files, Lookup};
use crate::output::Output;
use crate::status::Status;
use crate::symbols::find;

/// Prints each function at the other end, after the place of its first call or of each.
pub fn run(index: &Path, lookup: &Lookup, files: &Files, direction: Direction) -> Result<Status> {
    let (engine, entities) = find(index, lookup)?;
    let query = CallQuery { direction, files: files.filter(), offset: 0, limit: usize::MAX };
    let calls = engine.calls(&entities, query, &Budget::default())?.calls;
    let mut output = Output::new(lookup.color);
    for call in &calls {
        let notes = [(call.is_virtual, " [virtual]"), (!call.basis.is_certain(), " [likely]")];
        let notes: String =
            notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
        for site in call.sites.iter().take(if lookup.vimgrep { usize::MAX } else { 1 }) {
            let numbers = [site.line as usize, site.column as usize];
            output.place(&site.tree, &site.path, &numbers[..1 + usize::from(lookup.vimgrep)])?;
            output.text(
                Style::new(),
                &format!("{}{}{notes}", call.function.qualified, call.function.parameters()),
            )?;
            writeln!(output.out)?;
        }
    }
    output.out.flush()?;
    Ok(Status::done_if(!calls.is_empty()))
}
