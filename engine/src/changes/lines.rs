//! Compares the lines of two texts, within limits on their size and on time.

use std::time::Duration;

use concord_model::Budget;
use concord_store::File;
use itertools::Itertools;
use similar::TextDiff;

use crate::error::{Error, Result};
use crate::limits::{DIFF_BYTES, DIFF_LINES};

/// After this, a diff is still right, but may not be the shortest.
pub const DIFF_TIME: Duration = Duration::from_secs(2);
/// About what comparing takes for each line.
const LINE_BYTES: usize = 100;

/// The differences between the lines of two texts.
pub fn compare<'a>(texts: [&'a str; 2], budget: &Budget) -> Result<TextDiff<'a, 'a, str>> {
    let counts = texts.map(|text| text.lines().count());
    if counts[0].max(counts[1]) > DIFF_LINES || texts.iter().any(|it| it.len() > DIFF_BYTES) {
        return Err(too_long());
    }
    let _room = budget.reserve(LINE_BYTES * (counts[0] + counts[1]))?;
    let [old, new] = texts.map(|text| text.split_inclusive('\n').collect_vec());
    Ok(TextDiff::configure().timeout(DIFF_TIME).newline_terminated(true).diff_slices(&old, &new))
}

/// Refuses a file that is too large to compare, before it is read.
pub fn check_comparable(file: File) -> Result<()> {
    check_length(file.size())
}

/// The same, for a text of so many `bytes`.
pub fn check_length(bytes: u64) -> Result<()> {
    if bytes > DIFF_BYTES as u64 { Err(too_long()) } else { Ok(()) }
}

fn too_long() -> Error {
    let mebibytes = DIFF_BYTES >> 20;
    Error::BadQuery(format!(
        "a text of over {mebibytes} MiB or {DIFF_LINES} lines is not compared; download both, and use diff"
    ))
}
