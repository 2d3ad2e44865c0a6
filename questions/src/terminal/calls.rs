//! `concord callers` and `concord callees`.

use anyhow::Result;
use concord_engine::{Budget, CallQuery, CallSummary, Direction, Engine};

use super::arguments::Lookup;
use super::symbols::listed;
use crate::output::{Output, Tone};

/// Prints each function at the other end, after the place of its first call or of each.
pub fn run(
    engine: &Engine,
    lookup: &Lookup,
    direction: Direction,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let named = listed(engine, lookup, budget, output)?;
    let query = CallQuery { direction, files: lookup.files.filter(), offset: 0, limit: usize::MAX };
    let calls = engine.calls(&named.entities, query, budget)?.calls;
    for call in &calls {
        if lookup.json {
            output.json_line(&CallSummary::from(call))?;
            continue;
        }
        let notes = [(call.is_virtual, " [virtual]"), (!call.basis.is_certain(), " [likely]")];
        let notes: String =
            notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
        for site in call.sites.iter().take(if lookup.vimgrep { usize::MAX } else { 1 }) {
            lookup.print_place(site, output)?;
            let (name, parameters) = (&call.function.qualified, call.function.parameters());
            output.text(Tone::Plain, &format!("{name}{parameters}"))?;
            writeln!(output, "{notes}")?;
        }
    }
    Ok(!calls.is_empty())
}
