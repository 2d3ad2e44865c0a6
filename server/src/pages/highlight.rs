//! Writes source as numbered, coloured lines of HTML.

use std::fmt::Write;

use askama::filters::{Escaper, Html};
use concord_indexer::Language;
use concord_indexer::syntax::RegionKind;
use concord_indexer::words::words;

/// Lines come in chunks that the browser lays out only when they are in view. The style sheet
/// has the same number.
const CHUNK_LINES: u32 = 200;

pub struct Listing {
    language: Language,
    html: String,
    line: u32,
    is_line_open: bool,
}

impl Listing {
    pub fn new(language: Language) -> Self {
        Self { language, html: String::new(), line: 0, is_line_open: false }
    }

    /// `text` is whole lines, and starts outside comments and strings.
    pub fn append(&mut self, text: &str) {
        let mut at = 0;
        for region in self.language.syntax().regions(text) {
            self.code(&text[at..region.range.start]);
            at = region.range.end;
            self.span(
                if region.kind == RegionKind::Comment { "c" } else { "str" },
                &text[region.range],
            );
        }
        self.code(&text[at..]);
    }

    pub fn finish(mut self) -> String {
        if self.line > 0 {
            self.html.push_str("</pre>");
        }
        self.html
    }

    fn code(&mut self, code: &str) {
        let mut at = 0;
        for word in words(code).filter(|_| self.language != Language::Plain).collect::<Vec<_>>() {
            let sigil = code[..word.start].chars().next_back();
            let is_directive = self.language.is_c_family()
                && code[..word.start].trim_end_matches(' ').ends_with('#');
            let class = match &code[word.clone()] {
                _ if matches!(sigil, Some('%' | '@' | '$' | '.')) => continue,
                number if number.starts_with(|c: char| c.is_ascii_digit()) => "n",
                word if self.language.syntax().is_keyword(word) => "k",
                "include" | "define" | "undef" | "ifdef" | "ifndef" | "elif" | "endif"
                | "pragma" | "error"
                    if is_directive =>
                {
                    "k"
                }
                _ => continue,
            };
            self.span("", &code[at..word.start]);
            at = word.end;
            self.span(class, &code[word]);
        }
        self.span("", &code[at..]);
    }

    /// No element spans lines, so that a chunk can end at any of them.
    fn span(&mut self, class: &str, text: &str) {
        for piece in text.split_inclusive('\n') {
            self.open_line();
            let content = piece.strip_suffix('\n').unwrap_or(piece);
            if !class.is_empty() {
                _ = write!(self.html, "<span class=\"{class}\">");
            }
            // A browser would break the line at a lone CR.
            _ = Html.write_escaped_str(&mut self.html, &content.replace('\r', "␍"));
            if !class.is_empty() {
                self.html.push_str("</span>");
            }
            if content.len() < piece.len() {
                self.html.push('\n');
                self.is_line_open = false;
            }
        }
    }

    fn open_line(&mut self) {
        if std::mem::replace(&mut self.is_line_open, true) {
            return;
        }
        if self.line.is_multiple_of(CHUNK_LINES) {
            self.html.push_str(if self.line == 0 { "<pre>" } else { "</pre><pre>" });
        }
        self.line += 1;
        let (line, class) = (self.line, if self.line.is_multiple_of(10) { "hl" } else { "l" });
        _ = write!(self.html, "<a class=\"{class}\" name=\"{line}\" href=\"#{line}\">{line}</a>");
    }
}
