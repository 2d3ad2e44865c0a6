//! A file's matching lines, in OpenGrok's markup and the colours of their syntax.

use std::ops::Range;

use askama::Template;
use concord_engine::{FileExt, Line, Site, block_text, limits};
use itertools::Itertools;

use super::clip::{WIDTH, clip};
use super::colours::{Coloured, Colours, marked_html};
use crate::context::Context;

/// What a wide window shows of a line, in characters.
const WIDE: usize = 260;
/// A larger file gets no colours, since its lines may be of any length.
const COLOURED_BYTES: u64 = 32 << 20;

/// Some lines of one file, each clipped around its hits.
#[derive(Template)]
#[template(path = "hits.html")]
pub struct Hits {
    xref: String,
    /// Each with the HTML of its text.
    lines: Vec<(Line, String)>,
}

impl Hits {
    /// `lines` are of the file at `path` in `tree`.
    pub fn new(context: &Context, tree: &str, path: &str, lines: Vec<Line>) -> Self {
        let params = &context.params;
        // Programs that read OpenGrok's pages ask for many files, or in OpenGrok's fields.
        let is_bulk = params.number("n").ok().flatten().is_some_and(|n| n > limits::PAGE_ROWS);
        let is_fielded = ["full", "defs", "refs"].iter().any(|field| params.get(field).is_some());
        let mut colours = (!is_bulk).then(|| colours(context, tree, path, &lines)).flatten();
        let with_html = |(index, line): (usize, Line)| {
            let colours = colours.as_mut().map(|all| std::mem::take(&mut all[index]));
            let html = html(&line, &colours.unwrap_or_default(), !is_bulk && !is_fielded);
            (line, html)
        };
        let lines = lines.into_iter().enumerate().map(with_html).collect();
        Self { xref: context.links.xref(tree, path), lines }
    }
}

/// The colours of each of `lines`. A line may start in a comment, so its block is read for them.
/// `None` if there is no time or room for that.
fn colours(
    context: &Context,
    tree: &str,
    path: &str,
    lines: &[Line],
) -> Option<Vec<Vec<Coloured>>> {
    let file = context.engine.file(tree, path).ok().filter(|it| it.size() <= COLOURED_BYTES)?;
    let mut all = vec![Vec::new(); lines.len()];
    let mut waiting = lines.iter().enumerate().sorted_by_key(|(_, line)| line.line).peekable();
    for block in file.open().ok()?.blocks() {
        let is_inside = |(_, line): &(usize, &Line)| line.line < block.lines.end;
        if !waiting.peek().is_some_and(is_inside) {
            continue;
        }
        let text = block_text(block, &context.budget).ok()?;
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let (starts, mut colours) = (starts.collect_vec(), Colours::new(file.language(), &text));
        while let Some((index, line)) = waiting.next_if(is_inside) {
            let start =
                starts.get(line.line.checked_sub(block.lines.start)? as usize)? + line.bytes_before;
            text.get(start..start + line.text.len())?;
            let own = colours.of(start..start + line.text.len()).into_iter();
            all[index] = own.map(|(at, class)| (at.start - start..at.end - start, class)).collect();
        }
    }
    Some(all)
}

/// A line that `adapts` has more of its text for the style sheet to show, where there is room.
fn html(line: &Line, colours: &[Coloured], adapts: bool) -> String {
    let text = &line.text[..];
    let hits = line.ranges.first().zip(line.ranges.last()).map(|(a, z)| a.start..z.end);
    let indent =
        (text.len() - text.trim_start().len()).min(hits.as_ref().map_or(usize::MAX, |it| it.start));
    let skipped = if adapts { indent } else { 0 };
    let clipped = |width| {
        let hits = hits.as_ref().map_or(0..0, |hits| hits.start - skipped..hits.end - skipped);
        let shown = clip(&text[skipped..], hits, width);
        shown.start + skipped..shown.end + skipped
    };
    let near = clipped(WIDTH);
    let far = if adapts { clipped(WIDE) } else { near.clone() };
    let far = far.start.min(near.start)..far.end.max(near.end);

    let part = |range: Range<usize>| marked_html(text, range, colours, &line.ranges, "b");
    let span = |class, range: Range<usize>| match range.is_empty() {
        true => String::new(),
        false => format!("<span class=\"{class}\">{}</span>", part(range)),
    };
    let dots = |is_always_cut, is_cut| match (is_always_cut, is_cut) {
        (true, _) => "…",
        (false, true) => "<span class=\"near\">…</span>",
        (false, false) => "",
    };
    let code = indent.clamp(near.start, near.end);
    [
        dots(far.start + line.bytes_before > skipped, near.start > far.start),
        &span("far", far.start..near.start),
        &span("indent", near.start..code),
        &part(code..near.end),
        &span("far", near.end..far.end),
        dots(far.end < text.len() + line.bytes_after, near.end < far.end),
    ]
    .concat()
}

/// Sites, by file.
#[derive(Template)]
#[template(path = "sites.html")]
pub struct SiteList {
    /// Each file's tree and path, with its lines.
    files: Vec<(String, String, Hits)>,
    pub count: usize,
}

impl SiteList {
    /// Groups neighbouring `sites` by file.
    pub fn new(context: &Context, sites: Vec<Site>) -> Self {
        let file = |sites: &[Site]| {
            // Two uses on one line are shown as one line.
            let line = |uses: &[Site]| {
                let ranges = uses.iter().flat_map(|site| site.shown.ranges.clone());
                Line {
                    ranges: ranges.sorted_by_key(|it| it.start).collect(),
                    ..uses[0].shown.clone()
                }
            };
            let lines = sites
                .chunk_by(|a, b| (a.line, a.shown.bytes_before) == (b.line, b.shown.bytes_before))
                .map(line);
            let Site { tree, path, .. } = &sites[0];
            (tree.clone(), path.clone(), Hits::new(context, tree, path, lines.collect()))
        };
        let files = sites.chunk_by(|a, b| (&a.path, &a.tree) == (&b.path, &b.tree)).map(file);
        Self { files: files.collect(), count: sites.len() }
    }

    /// The same, without the name of the function around each line.
    pub fn without_scopes(mut self) -> Self {
        let lines = self.files.iter_mut().flat_map(|(.., hits)| &mut hits.lines);
        lines.for_each(|(line, _)| line.scope = None);
        self
    }
}
