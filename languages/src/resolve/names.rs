//! Where the names in a text are: what a source view links, and what a place points at.

use std::ops::Range;

use concord_model::Place;
use concord_model::words::{word_end, word_start, words};

use crate::syntax::Syntax;

/// The names outside the comments and strings of `text`, in order. `is_name` is given the text
/// before a word, and the word.
pub fn names_in_code(
    text: &str,
    syntax: &Syntax,
    is_name: impl Fn(&str, &str) -> bool,
) -> Vec<Range<usize>> {
    let (mut names, mut at) = (Vec::new(), 0);
    let regions = syntax.regions(text).map(|region| region.range);
    for region in regions.chain(std::iter::once(text.len()..text.len())) {
        names.extend(names_in(text, at..region.start, &is_name));
        at = region.end;
    }
    names
}

/// The words in one stretch of `text` that are no numbers, and that pass `is_name`.
pub fn names_in(
    text: &str,
    stretch: Range<usize>,
    is_name: impl Fn(&str, &str) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let start = stretch.start;
    words(&text[stretch]).map(move |word| start + word.start..start + word.end).filter(
        move |word| {
            let name = &text[word.clone()];
            !name.starts_with(|c: char| c.is_ascii_digit()) && is_name(&text[..word.start], name)
        },
    )
}

/// `over`, and those of `under` that touch none of them. Both are in order, and so is the result.
pub fn overlaid(mut under: Vec<Range<usize>>, over: Vec<Range<usize>>) -> Vec<Range<usize>> {
    if over.is_empty() {
        return under;
    }
    under.retain(|name| {
        let next = over.get(over.partition_point(|other| other.end <= name.start));
        next.is_none_or(|other| other.start >= name.end)
    });
    under.extend(over);
    under.sort_by_key(|name| name.start);
    under
}

/// The word that covers `place`, in the text of its line.
pub fn word_at(line: &str, place: Place) -> Range<usize> {
    let at = line.floor_char_boundary(place.offset_in_line());
    word_start(line, at)..word_end(line, at)
}
