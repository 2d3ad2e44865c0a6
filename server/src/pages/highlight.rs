//! Writes source as numbered, coloured and linked lines of HTML.

use std::fmt::Write;
use std::ops::Range;

use askama::filters::{Escaper, Html};
use concord_engine::Language;
use concord_engine::syntax::RegionKind;
use concord_engine::{Definition, Place};
use rustc_hash::FxHashMap;

use super::colours::coloured_words;

/// Lines come in chunks that the browser lays out only when they are in view. The style sheet
/// has the same number.
pub const CHUNK_LINES: u32 = 200;

/// A longer line would freeze the browser.
pub const SHOWN_LINE_BYTES: usize = 10_000;

/// What the index knows of a file's names.
#[derive(Default)]
pub struct Marks {
    /// Ties each link to this content of the file.
    pub version: String,
    pub definitions: FxHashMap<Place, Definition>,
    /// The address that the include on each line leads to.
    pub includes: FxHashMap<u32, String>,
}

/// The HTML of some lines of a file, as it is being written.
pub struct Listing<'a> {
    language: Language,
    /// With none, nothing is a link.
    marks: Option<&'a Marks>,
    wanted: Range<u32>,
    /// No chunk is begun once the HTML is this long.
    most_bytes: usize,
    /// HTML to go after each line's number, from line 1 on.
    pub margins: &'a [String],
    html: String,
    line: u32,
    column: u32,
}

impl<'a> Listing<'a> {
    /// Only the lines that are `wanted` are written, and of those only the chunks that an answer of
    /// `most_bytes` has room for.
    pub fn new(
        language: Language,
        marks: Option<&'a Marks>,
        wanted: Range<u32>,
        most_bytes: usize,
    ) -> Self {
        let html = String::new();
        Self { language, marks, wanted, most_bytes, margins: &[], html, line: 0, column: 1 }
    }

    /// The line at which it will stop.
    pub fn end(&self) -> u32 {
        self.wanted.end
    }

    /// `text` is whole lines from `first_line` on, and starts outside comments and strings.
    pub fn append(&mut self, first_line: u32, text: &str) {
        (self.line, self.column) = (first_line, 1);
        // A very long line is nearly always a block's last, and its rest need not be read.
        let last_line = text.trim_end_matches('\n').rfind('\n').map_or(0, |end| end + 1);
        let shown = &text[..text.ceil_char_boundary(last_line + 2 * SHOWN_LINE_BYTES)];
        if text[shown.len()..].contains(|c| c != '\n') {
            self.write(shown);
            self.span("", &text[text.trim_end_matches('\n').len()..]);
        } else {
            self.write(text);
        }
    }

    fn write(&mut self, text: &str) {
        let all_names = self.marks.map(|_| self.language.links(text)).unwrap_or_default();
        let mut names = &all_names[..];
        let mut at = 0;
        for region in self.language.syntax().regions(text) {
            self.stretch(text, at..region.range.start, None, &mut names);
            at = region.range.end;
            self.stretch(text, region.range, Some(region.kind), &mut names);
        }
        self.stretch(text, at..text.len(), None, &mut names);
    }

    /// The HTML of all that was appended.
    pub fn finish(mut self) -> String {
        if !self.html.is_empty() {
            self.html.push_str("</pre>");
        }
        self.html
    }

    /// Code, a comment or a string, with the names that start in it.
    fn stretch(
        &mut self,
        text: &str,
        range: Range<usize>,
        kind: Option<RegionKind>,
        names: &mut &[Range<usize>],
    ) {
        let include = self
            .marks
            .and_then(|marks| marks.includes.get(&self.line))
            .filter(|_| kind == Some(RegionKind::String));
        if let Some(address) = include.filter(|_| !text[range.clone()].contains('\n')) {
            return self.element("a", &text[range], |html| {
                _ = write!(html, " class=\"str\" href=\"{address}\"")
            });
        }
        let mut at = range.start;
        while let Some(name) = names.first().filter(|name| name.start < range.end).cloned() {
            names.split_off_first();
            self.between(text, at..name.start.max(at), kind);
            at = name.end.min(range.end);
            self.name(&text[name.start.max(range.start)..at], kind);
        }
        self.between(text, at..range.end, kind);
    }

    fn between(&mut self, text: &str, range: Range<usize>, kind: Option<RegionKind>) {
        match kind {
            Some(RegionKind::Comment) => self.span("c", &text[range]),
            Some(RegionKind::String) => self.span("str", &text[range]),
            None => self.code(&text[range]),
        }
    }

    fn name(&mut self, name: &str, kind: Option<RegionKind>) {
        let (line, column) = (self.line, self.column);
        let version = self.marks.map_or("", |marks| &marks.version);
        let shift = u32::from(name.starts_with(['@', '%', '!']));
        let at = |column| self.marks?.definitions.get(&Place::new(line, column));
        let definition =
            at(column + shift).or_else(|| at(column - 1).filter(|found| found.kind.is_function()));
        self.element("a", name, |html| {
            _ = write!(html, " href=\"?at={line}.{column}&amp;v={version}\"");
            let Some(definition) = definition else {
                return html.push_str(if kind.is_some() { " class=\"str\"" } else { "" });
            };
            // OpenGrok's clients find functions by these classes.
            html.push_str(if definition.kind.is_function() {
                " class=\"d xf intelliWindow-symbol"
            } else {
                " class=\"d"
            });
            html.push_str(if definition.is_unreferenced {
                " u\" title=\"Unreferenced\""
            } else {
                "\""
            });
            // `#name` leads to the first of a name, but a number is the anchor of a line.
            if definition.is_first_of_name && definition.name.parse::<u32>().is_err() {
                html.push_str(" name=\"");
                _ = Html.write_escaped_str(&mut *html, &name[shift as usize..]);
                html.push('"');
            }
        });
    }

    fn code(&mut self, code: &str) {
        let mut at = 0;
        for (word, class) in coloured_words(self.language, code) {
            self.span("", &code[at..word.start]);
            at = word.end;
            self.span(class, &code[word]);
        }
        self.span("", &code[at..]);
    }

    /// No element spans lines, so that a chunk can end at any of them.
    fn span(&mut self, class: &str, text: &str) {
        for piece in text.split_inclusive('\n') {
            let content = piece.strip_suffix('\n').unwrap_or(piece);
            let tag = if class.is_empty() || content.is_empty() { "" } else { "span" };
            self.element(tag, content, |html| _ = write!(html, " class=\"{class}\""));
            if content.len() < piece.len() {
                if self.wanted.contains(&self.line) {
                    self.html.push('\n');
                }
                (self.line, self.column) = (self.line + 1, 1);
                if self.line % CHUNK_LINES == 1 && self.html.len() > self.most_bytes {
                    self.wanted.end = self.wanted.end.min(self.line);
                }
            }
        }
    }

    /// An empty tag gives bare text.
    fn element(&mut self, tag: &str, text: &str, attributes: impl FnOnce(&mut String)) {
        let starts_line = self.column == 1;
        let room = SHOWN_LINE_BYTES.checked_sub(self.column as usize - 1);
        self.column += text.len() as u32;
        let Some(room) = room.filter(|_| self.wanted.contains(&self.line)) else { return };
        let (text, is_cut) = (&text[..text.floor_char_boundary(room)], text.len() > room);
        if starts_line {
            self.open_line();
        }
        if !tag.is_empty() {
            _ = write!(self.html, "<{tag}");
            attributes(&mut self.html);
            self.html.push('>');
        }
        // A browser would break the line at a lone CR.
        for (index, piece) in text.split('\r').enumerate() {
            self.html.push_str(if index > 0 { "␍" } else { "" });
            _ = Html.write_escaped_str(&mut self.html, piece);
        }
        if !tag.is_empty() {
            _ = write!(self.html, "</{tag}>");
        }
        if is_cut {
            self.html.push_str("<i class=\"cut\">… the rest of this line is in the raw file</i>");
        }
    }

    fn open_line(&mut self) {
        let line = self.line;
        if self.html.is_empty() || line % CHUNK_LINES == 1 {
            self.html.push_str(if self.html.is_empty() { "<pre>" } else { "</pre><pre>" });
        }
        let class = if line.is_multiple_of(10) { "hl" } else { "l" };
        _ = write!(self.html, "<a class=\"{class}\" name=\"{line}\" href=\"#{line}\">{line}</a>");
        self.html.push_str(self.margins.get(line as usize - 1).map_or("", String::as_str));
    }
}
