//! A file's matching lines, in OpenGrok's markup.

use askama::Template;
use concord_engine::Site;
use concord_engine::{Line, Row};

use super::clip::clip;
use crate::links::Links;

/// Some lines of one file, each clipped around its hits.
#[derive(Template)]
#[template(path = "hits.html")]
pub struct Hits<'a> {
    xref: String,
    lines: &'a [Line],
}

impl<'a> Hits<'a> {
    /// The lines of `row`.
    pub fn new(links: &Links, row: &'a Row) -> Self {
        Self { xref: links.xref(&row.tree, &row.path), lines: &row.lines }
    }

    /// The clipped line as runs of text, each with whether it is a hit.
    fn runs(line: &Line) -> Vec<(&str, bool)> {
        let hits =
            line.ranges.first().zip(line.ranges.last()).map(|(first, last)| first.start..last.end);
        let shown = clip(&line.text, hits.unwrap_or_default());
        let mut runs = Vec::new();
        if shown.start + line.bytes_before > 0 {
            runs.push(("…", false));
        }
        let mut at = shown.start;
        for hit in line.ranges.iter().filter(|hit| hit.start < shown.end && hit.end > shown.start) {
            let (start, end) = (hit.start.max(at), hit.end.min(shown.end));
            runs.extend([(&line.text[at..start], false), (&line.text[start..end], true)]);
            at = end;
        }
        runs.push((&line.text[at..shown.end], false));
        if shown.end < line.text.len() + line.bytes_after {
            runs.push(("…", false));
        }
        runs
    }
}

/// Sites, by file.
#[derive(Template)]
#[template(path = "sites.html")]
pub struct SiteList {
    files: Vec<SiteFile>,
    pub count: usize,
}

struct SiteFile {
    tree: String,
    path: String,
    xref: String,
    lines: Vec<Line>,
}

impl SiteList {
    /// Groups neighbouring `sites` by file.
    pub fn new(links: &Links, sites: Vec<Site>) -> Self {
        let file = |sites: &[Site]| {
            // Two uses on one line are shown as one line.
            let line = |uses: &[Site]| Line {
                ranges: uses.iter().flat_map(|site| site.shown.ranges.clone()).collect(),
                ..uses[0].shown.clone()
            };
            let lines = sites
                .chunk_by(|a, b| (a.line, a.shown.bytes_before) == (b.line, b.shown.bytes_before))
                .map(line);
            let Site { tree, path, .. } = &sites[0];
            SiteFile {
                tree: tree.clone(),
                path: path.clone(),
                xref: links.xref(tree, path),
                lines: lines.collect(),
            }
        };
        let files = sites.chunk_by(|a, b| (&a.path, &a.tree) == (&b.path, &b.tree)).map(file);
        Self { files: files.collect(), count: sites.len() }
    }

    /// The same, without the name of the function around each line.
    pub fn without_scopes(mut self) -> Self {
        self.files.iter_mut().flat_map(|file| &mut file.lines).for_each(|line| line.scope = None);
        self
    }
}

impl SiteFile {
    fn hits(&self) -> Hits<'_> {
        Hits { xref: self.xref.clone(), lines: &self.lines }
    }
}
