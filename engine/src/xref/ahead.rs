//! Where terms are a network away, looks up at once the names that a resolver will ask for in turn.

use concord_languages::resolve::Lines;
use concord_model::words::words;
use concord_model::{FileId, Name, Place};
use itertools::Itertools;

use crate::error::Result;
use crate::index::Index;

/// So many go in one round trip.
const MOST_NAMES: usize = 200;

/// Those names are mostly on the lines of the `places` to resolve, or in the heads of the functions
/// around them, and so are in these types and scopes.
pub fn look_ahead(index: &Index, files: &[(FileId, &[Place])]) -> Result<()> {
    if !index.snapshot().is_remote() {
        return Ok(());
    }
    let mut names: Vec<Name> = Vec::new();
    let mut add = |text: &str| names.extend(words(text).map(|word| text[word].into()));
    for &(file, places) in files {
        let (mut lines, table) =
            (Lines::new(index, file), index.table(index.snapshot().file(file))?);
        let functions = table.functions();
        for place in places.iter().take(MOST_NAMES) {
            add(lines.get(place.line)?);
            if let Some(function) = functions.around(place.line) {
                [&function.qualifier, &function.signature].iter().for_each(|text| add(text));
            }
        }
    }
    let by_count = names
        .iter()
        .counts()
        .into_iter()
        .sorted_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
    let names =
        by_count.map(|(name, _)| name.as_str()).filter(|name| !name.starts_with(char::is_numeric));
    index.snapshot().terms().symbols_named(&names.take(MOST_NAMES).collect_vec())?;
    Ok(())
}
