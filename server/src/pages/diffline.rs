//! Writes the lines of a diff as HTML, in the colours of their syntax, with what changed marked.

use std::ops::Range;
use std::time::Instant;

use concord_engine::Language;
use concord_engine::words::words;
use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::colours::{Colours, marked_html};
use super::highlight::SHOWN_LINE_BYTES;

/// Longer texts get no marks within their lines.
const MARKED_BYTES: usize = 20_000;

/// One side of a diff. Its lines must be asked for in order.
pub struct Painter<'a> {
    text: &'a str,
    /// Where each line starts, and where the last ends.
    starts: Vec<usize>,
    colours: Colours<'a>,
    /// The bytes that changed, in the lines that are being written.
    marks: Vec<Range<usize>>,
}

impl<'a> Painter<'a> {
    /// `text` starts outside comments and strings.
    pub fn new(language: Language, text: &'a str) -> Self {
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        let starts = [0].into_iter().chain(ends).collect();
        Self { text, starts, colours: Colours::new(language, text), marks: Vec::new() }
    }

    fn bytes_of(&self, lines: Range<usize>) -> Range<usize> {
        self.starts[lines.start]..self.starts[lines.end]
    }

    /// The HTML of the line at `index`, without its end, and cut as the source view cuts it.
    pub fn line(&mut self, index: usize) -> String {
        let start = self.starts[index];
        let whole = self.text[self.bytes_of(index..index + 1)].trim_end_matches('\n');
        let line = start..start + whole.floor_char_boundary(SHOWN_LINE_BYTES);
        let (colours, marks) = (self.colours.of(line.clone()), self.marks_in(line.clone()));
        let html = marked_html(self.text, line.clone(), &colours, &marks, "mark");
        html + if line.len() < whole.len() { "… (the line goes on)" } else { "" }
    }

    /// A line that is nearly all new says so by its own colour, and gets none.
    fn marks_in(&self, line: Range<usize>) -> Vec<Range<usize>> {
        let marks = &self.marks[self.marks.partition_point(|mark| mark.end <= line.start)..];
        let marks = marks.iter().take_while(|mark| mark.start < line.end);
        let marks = marks.map(|mark| mark.start.max(line.start)..mark.end.min(line.end));
        let marks = marks.collect_vec();
        let ink = |range: &Range<usize>| -> usize {
            self.text[range.clone()].split_whitespace().map(str::len).sum()
        };
        if 4 * marks.iter().map(ink).sum::<usize>() > 3 * ink(&line) { Vec::new() } else { marks }
    }
}

/// Has `painters` mark the words that differ, where the `old` lines became the `new`.
pub fn mark_changes(painters: &mut [Painter; 2], [old, new]: [Range<usize>; 2], deadline: Instant) {
    painters.iter_mut().for_each(|painter| painter.marks.clear());
    // Lines that are not as many were wrapped anew, or have others among them.
    let pairs = if old.len() == new.len() {
        old.zip(new).map(|(old, new)| [old..old + 1, new..new + 1]).collect()
    } else {
        vec![[old, new]]
    };
    for pair in pairs.into_iter().take_while(|_| Instant::now() < deadline) {
        let bytes = [0, 1].map(|side| painters[side].bytes_of(pair[side].clone()));
        if bytes.iter().any(|bytes| bytes.is_empty() || bytes.len() > MARKED_BYTES) {
            continue;
        }
        let texts = [0, 1].map(|side| &painters[side].text[bytes[side].clone()]);
        let edges = texts.map(token_edges);
        let [old, new] = [0, 1].map(|side| {
            edges[side].iter().tuple_windows().map(|(&a, &b)| &texts[side][a..b]).collect_vec()
        });
        for change in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
            let (tag, old, new) = change.as_tag_tuple();
            for (side, tokens) in [old, new].into_iter().enumerate() {
                if tag != DiffTag::Equal && !tokens.is_empty() {
                    let at = |token: usize| bytes[side].start + edges[side][token];
                    painters[side].mark(at(tokens.start)..at(tokens.end));
                }
            }
        }
    }
}

impl Painter<'_> {
    /// One space between two marks joins them.
    fn mark(&mut self, bytes: Range<usize>) {
        match self.marks.last_mut() {
            Some(last) if &self.text[last.end..bytes.start] == " " => last.end = bytes.end,
            _ => self.marks.push(bytes),
        }
    }
}

/// Where the tokens of `text` start, and where the last ends. A token is a word or else a character.
fn token_edges(text: &str) -> Vec<usize> {
    let mut words = words(text).peekable();
    let starts = text.char_indices().map(|(at, _)| at).filter(|&at| {
        while words.next_if(|word| word.end <= at).is_some() {}
        words.peek().is_none_or(|word| at <= word.start)
    });
    starts.chain([text.len()]).collect()
}
