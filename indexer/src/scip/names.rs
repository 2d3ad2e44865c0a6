//! Finds a document's occurrences in the indexed text, and tells whether they are still of that text.

use std::ops::Range;

use concord_model::words::{word_end, word_start};
use concord_model::{LineIndex, Place};
use scip::types::occurrence::Typed_range;
use scip::types::{Document, Occurrence, PositionEncoding};

/// Indexers misplace a few ranges. If more than one in so many fit no word, the text has changed.
const MISFITS: usize = 50;

/// An occurrence that is one word.
pub struct Written<'a> {
    pub place: Place,
    pub name: &'a str,
    pub occurrence: &'a Occurrence,
}

/// The line and the columns of an occurrence, unless it is empty or takes several lines.
fn span(occurrence: &Occurrence) -> Option<(u32, Range<usize>)> {
    let (line, start, end) = match (&occurrence.typed_range, &occurrence.range[..]) {
        (Some(Typed_range::SingleLineRange(it)), _) => {
            (it.line, it.start_character, it.end_character)
        }
        (None, &[line, start, end]) => (line, start, end),
        (None, &[line, start, last, end]) if line == last => (line, start, end),
        _ => return None,
    };
    let columns = start.try_into().ok()?..end.try_into().ok()?;
    Some((u32::try_from(line).ok()? + 1, columns)).filter(|(_, columns)| !columns.is_empty())
}

/// The bytes of `line` at `columns`, if they start and end at the edges of words.
fn bytes_at(line: &str, columns: &Range<usize>, width: fn(char) -> usize) -> Option<Range<usize>> {
    let offset = |column: usize| {
        if line.as_bytes().get(..column).is_some_and(<[u8]>::is_ascii) {
            return Some(column);
        }
        let mut passed = 0;
        let mut all = line.char_indices().chain([(line.len(), ' ')]);
        all.find(|&(_, c)| {
            passed += width(c);
            passed - width(c) == column
        })
        .map(|(at, _)| at)
    };
    let is_edge = |at: usize| word_start(line, at) == at || word_end(line, at) == at;
    let (start, end) = (offset(columns.start)?, offset(columns.end)?);
    (is_edge(start) && is_edge(end) && !line[start..end].starts_with(char::is_whitespace))
        .then_some(start..end)
}

/// The occurrences of `document` that are words, in order. `None` if it is not of `text`.
pub fn written<'a>(document: &'a Document, text: &'a str) -> Option<Vec<Written<'a>>> {
    if !document.text.is_empty()
        && !document.text.trim_start_matches('\u{feff}').lines().eq(text.lines())
    {
        return None;
    }
    let [utf8, utf16, utf32]: [fn(char) -> usize; 3] = [char::len_utf8, char::len_utf16, |_| 1];
    let widths = match document.position_encoding.enum_value_or_default() {
        PositionEncoding::UTF8CodeUnitOffsetFromLineStart => &[utf8][..],
        PositionEncoding::UTF16CodeUnitOffsetFromLineStart => &[utf16],
        PositionEncoding::UTF32CodeUnitOffsetFromLineStart => &[utf32],
        // Older indexers do not say, so the one that fits best is taken.
        PositionEncoding::UnspecifiedPositionEncoding => {
            &[utf16, utf8, utf32][..if text.is_ascii() { 1 } else { 3 }]
        }
    };
    let lines = LineIndex::new(text);
    let in_units = |&width| {
        let (mut words, mut misfits, mut count) = (Vec::new(), 0, 0);
        for (occurrence, (number, columns)) in
            document.occurrences.iter().filter_map(|it| Some((it, span(it)?)))
        {
            let line = lines.line(number).map_or("", |range| text[range].trim_end_matches('\n'));
            count += 1;
            match bytes_at(line, &columns, width) {
                Some(at) if word_end(line, at.start) == at.end => {
                    let place = Place::new(number, at.start as u32 + 1);
                    words.push(Written { place, name: &line[at], occurrence });
                }
                Some(_) => {}
                // rust-analyzer puts an operator's symbol on the spaces around it too.
                None if columns.len() == 1 && line.as_bytes().get(columns.start) == Some(&b' ') => {
                }
                None => misfits += 1,
            }
        }
        (misfits, count, words)
    };
    let (misfits, count, mut words) =
        widths.iter().map(in_units).min_by_key(|(misfits, ..)| *misfits)?;
    words.sort_by_key(|word| word.place);
    (misfits * MISFITS <= count).then_some(words)
}
