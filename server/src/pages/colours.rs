//! The colours of syntax, for single lines of a text.

use std::fmt::Write;
use std::iter::Peekable;
use std::ops::Range;

use askama::filters::{Escaper, Html};
use concord_engine::Language;
use concord_engine::syntax::{Region, RegionKind};
use concord_engine::words::words;
use itertools::Itertools;

/// Some bytes, and the class that gives them their colour.
pub type Coloured = (Range<usize>, &'static str);

/// The numbers and keywords of `code`, which has no comment or string, each with its class.
pub fn coloured_words(language: Language, code: &str) -> impl Iterator<Item = Coloured> {
    words(code).filter_map(move |range| {
        let (before, word) = (&code[..range.start], &code[range.clone()]);
        if before.ends_with(['%', '@', '$', '.']) {
            None
        } else if language.profile().has_numbers && word.starts_with(|c: char| c.is_ascii_digit()) {
            Some((range, "n"))
        } else {
            language.support().is_keyword(before, word).then_some((range, "k"))
        }
    })
}

/// Finds the colours of a text's lines, which must be asked for in order.
pub struct Colours<'a> {
    language: Language,
    text: &'a str,
    /// The comments and strings that are still to come. They may start in lines that are left out.
    regions: Peekable<Box<dyn Iterator<Item = Region> + 'a>>,
}

impl<'a> Colours<'a> {
    /// `text` starts outside comments and strings.
    pub fn new(language: Language, text: &'a str) -> Self {
        let regions: Box<dyn Iterator<Item = _>> = Box::new(language.syntax().regions(text));
        Self { language, text, regions: regions.peekable() }
    }

    /// The parts of `line` that have a colour, in order.
    pub fn of(&mut self, line: Range<usize>) -> Vec<Coloured> {
        let (mut colours, mut at) = (Vec::new(), line.start);
        while at < line.end {
            while self.regions.next_if(|region| region.range.end <= at).is_some() {}
            let region = self.regions.peek().filter(|region| region.range.start < line.end);
            let code = at..region.map_or(line.end, |region| region.range.start.max(at));
            let words = coloured_words(self.language, &self.text[code.clone()]);
            colours.extend(words.map(|(word, class)| (at + word.start..at + word.end, class)));
            let Some(Region { kind, range }) = region else { break };
            at = range.end.min(line.end);
            colours.push((code.end..at, if *kind == RegionKind::Comment { "c" } else { "str" }));
        }
        colours
    }
}

/// The `part` of `text` as HTML, in its `colours`, with each of `marks` in an element called `tag`.
pub fn marked_html(
    text: &str,
    part: Range<usize>,
    colours: &[Coloured],
    marks: &[Range<usize>],
    tag: &str,
) -> String {
    let ranges = colours.iter().map(|(range, _)| range).chain(marks).chain([&part]);
    let edges = ranges.flat_map(|range| [range.start, range.end]);
    let edges = edges.map(|edge| edge.clamp(part.start, part.end)).sorted_unstable().dedup();
    let (mut html, mut is_marking) = (String::new(), false);
    for (start, end) in edges.tuple_windows() {
        let mark = marks.get(marks.partition_point(|mark| mark.end <= start));
        if is_marking != mark.is_some_and(|mark| mark.start <= start) {
            is_marking = !is_marking;
            _ = write!(html, "<{}{tag}>", if is_marking { "" } else { "/" });
        }
        let colour = colours.get(colours.partition_point(|(range, _)| range.end <= start));
        // A mark has a colour of its own, which keeps it legible.
        let colour = colour.filter(|(range, _)| range.start <= start && !is_marking);
        colour.inspect(|(_, class)| _ = write!(html, "<span class=\"{class}\">"));
        // A browser would break the line at a lone CR.
        _ = Html.write_escaped_str(&mut html, &text[start..end].replace('\r', "␍"));
        html.push_str(if colour.is_some() { "</span>" } else { "" });
    }
    if is_marking { format!("{html}</{tag}>") } else { html }
}
