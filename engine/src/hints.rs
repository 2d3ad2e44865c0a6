//! Other queries to try, when one finds nothing.

use std::time::Duration;

use concord_model::words::is_word;

use crate::browse::trees_named;
use crate::error::Result;
use crate::index::Index;
use crate::query::{Field, Query};
use crate::search::{Options, Rows};
use crate::suggest::spellings_near;

/// How many other spellings of a word are tried.
const SPELLINGS: usize = 3;
/// A query of up to this many parts is tried without each of them.
const MOST_PARTS: usize = 4;
/// How long all the tries may take.
const TRYING_TIME: Duration = Duration::from_millis(100);

/// Queries near `query` that do find something, as they are typed.
pub fn hints(index: &Index, query: &Query, options: &Options) -> Result<Vec<String>> {
    let (trees, mut hints) = (trees_named(index, &options.trees)?, Vec::new());
    let parts =
        if let Query::And(parts) = query { &parts[..] } else { std::slice::from_ref(query) };
    if let [Query::Term(term)] = parts
        && is_word(term.pattern.text())
    {
        let word = term.pattern.text();
        let field =
            if term.field == Field::Full { String::new() } else { format!("{}:", term.field) };
        let near = spellings_near(index, word, &trees, SPELLINGS)?;
        hints.extend(near.iter().map(|other| format!("{field}{}", other.word)));
        hints.extend([word.into(), format!("\"{word}\"")]);
    } else if (2..=MOST_PARTS).contains(&parts.len()) {
        let without = |part| Query::all([&parts[..part], &parts[part + 1..]].concat()).to_string();
        hints.extend((0..parts.len()).map(without));
    }
    let options =
        Options { deadline: options.deadline.within(TRYING_TIME), lines: 0, ..options.clone() };
    hints.retain(|text| {
        let rows = Query::parse(text).and_then(|query| Rows::new(index, &query, &options, &trees));
        rows.is_ok_and(|mut rows| rows.next().is_some())
    });
    Ok(hints)
}
