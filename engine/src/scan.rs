//! Opens one file and finds the lines that a query's terms hit.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use concord_model::words::word_end;
use concord_model::{Analysis, Deadline, Kind, LineIndex, Name, Place};
use concord_store::{Block, File};
use itertools::Itertools;
use memchr::{memchr, memchr_iter, memrchr};

use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;
use crate::plan::Plan;
use crate::program::{Matcher, Program};
use crate::results::Line;

/// How much is wanted of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Only which terms hit it.
    Verdict,
    /// All its hits are counted, and this many lines kept, each of at most this many bytes.
    Lines { count: usize, bytes: usize },
}

#[derive(Default)]
pub struct Scan {
    /// For each term of the program.
    pub has_hit: Vec<bool>,
    pub total_lines: usize,
    pub lines: Vec<Line>,
    /// Of the text of all the lines that are hit.
    digest: DefaultHasher,
}

/// A hit that is known by its place, and not by matching text.
struct Spot {
    line: u32,
    column: u32,
    name: Name,
    kind: Option<Kind>,
}

impl Spot {
    fn new(Place { line, column }: Place, name: &Name, kind: Option<Kind>) -> Self {
        Self { line, column, name: name.clone(), kind }
    }
}

impl Scan {
    pub fn new(
        engine: &Engine,
        program: &Program,
        plan: &Plan,
        file: File,
        depth: Depth,
        deadline: &Deadline,
    ) -> Result<Self> {
        let mut scan = Self { has_hit: vec![false; program.terms.len()], ..Self::default() };
        let (mut text_terms, mut spots) = (Vec::new(), Vec::new());
        for (index, (term, candidates)) in program.terms.iter().zip(&plan.terms).enumerate() {
            let blob = if candidates.are_symbols { file.symbols_id() } else { file.blob_id() };
            let needs_lines = term.is_shown && matches!(depth, Depth::Lines { .. });
            scan.has_hit[index] = candidates.sure.contains(blob);
            if !candidates.maybe.contains(blob) || (candidates.sure.contains(blob) && !needs_lines)
            {
                continue;
            }
            let mut add = |found: Vec<Spot>| {
                scan.has_hit[index] = !found.is_empty();
                spots.extend(found.into_iter().filter(|_| needs_lines));
            };
            match &term.matcher {
                // A phrase may run from one block into the next.
                Matcher::Text(matcher)
                    if matcher.phrase().is_some_and(|phrase| phrase.tokens.len() > 1) =>
                {
                    let text = file.open()?.text()?;
                    let (hits, lines) =
                        (matcher.hits(&text, file.language()), LineIndex::new(&text));
                    add(hits
                        .into_iter()
                        .map(|hit| Spot::new(lines.place(hit.start), &text[hit].into(), None))
                        .collect());
                }
                Matcher::Text(matcher) => text_terms.push((index, matcher, needs_lines)),
                Matcher::Name(matcher) => {
                    let found = matcher.definitions(engine, file)?.into_iter();
                    add(found
                        .map(|decl| Spot::new(decl.place(), &decl.name, Some(decl.kind)))
                        .collect());
                }
                Matcher::Symbol(matcher, text) => match matcher.places(engine, file, deadline)? {
                    Some(places) => add(places
                        .into_iter()
                        .map(|place| Spot::new(place, &matcher.name, None))
                        .collect()),
                    None => text_terms.push((index, text, needs_lines)),
                },
            }
        }
        spots.sort_by_key(|spot| (spot.line, spot.column));

        let mut later_spots = &spots[..];
        for block in file.open()?.blocks() {
            let count = later_spots.partition_point(|spot| spot.line < block.lines.end);
            let spots = later_spots.split_off(..count).unwrap_or_default();
            if text_terms.is_empty() && spots.is_empty() {
                continue;
            }
            let text = block.text()?;
            let mut hits = spot_hits(&text, block, spots);
            text_terms.retain(|&(index, matcher, needs_lines)| {
                if deadline.has_passed() {
                    return false;
                }
                let found = matcher.hits(&text, file.language());
                scan.has_hit[index] |= !found.is_empty();
                hits.extend(found.into_iter().filter(|_| needs_lines));
                needs_lines || !scan.has_hit[index]
            });
            deadline.check()?;
            if let Depth::Lines { count, bytes } = depth {
                scan.add_lines(&text, block.lines.start, hits, count, bytes);
            }
        }
        for line in &mut scan.lines {
            let first = spots.partition_point(|spot| spot.line < line.line);
            line.kind = spots
                .get(first)
                .filter(|first| first.line == line.line)
                .and_then(|first| first.kind);
        }
        Ok(scan)
    }

    fn add_lines(
        &mut self,
        text: &str,
        first_line: u32,
        mut hits: Vec<Range<usize>>,
        count: usize,
        bytes: usize,
    ) {
        hits.sort_by_key(|hit| hit.start);
        let (mut rest, mut number, mut counted) = (&hits[..], first_line, 0);
        while let Some(first) = rest.first() {
            let start = memrchr(b'\n', &text.as_bytes()[..first.start]).map_or(0, |end| end + 1);
            let end =
                memchr(b'\n', &text.as_bytes()[start..]).map_or(text.len(), |end| start + end);
            let in_line = rest.iter().take_while(|hit| hit.start <= end).count();
            let in_line = rest.split_off(..in_line).unwrap_or_default();
            self.total_lines += 1;
            text[start..end].hash(&mut self.digest);
            if self.lines.len() < count {
                number += memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u32;
                counted = start;
                let ranges = in_line.iter().map(|hit| hit.start - start..hit.end - start);
                let joined = ranges.coalesce(|a, b| {
                    if b.start < a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) }
                });
                self.lines.push(Line::new(number, &text[start..end], &joined.collect_vec(), bytes));
            }
        }
    }

    /// Whether lines are hit in both, and they read the same.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.total_lines > 0 && self.digest.finish() == other.digest.finish()
    }
}

/// Where in a block's text the names of `spots` are.
fn spot_hits(text: &str, block: &Block, spots: &[Spot]) -> Vec<Range<usize>> {
    if spots.is_empty() {
        return Vec::new();
    }
    let lines = LineIndex::from_line(block.lines.start, text);
    let hit = |spot: &Spot| {
        let start = lines.line(spot.line)?.start + spot.column as usize - 1;
        let is_spelled = text.get(start..)?.starts_with(spot.name.as_str());
        Some(start..if is_spelled { start + spot.name.len() } else { word_end(text, start) })
    };
    spots.iter().filter_map(hit).collect()
}

/// Gives each line the function around it and, if a hit is a definition, its kind.
pub fn label(lines: &mut [Line], analysis: &Analysis) {
    let functions = analysis.functions();
    for line in lines.iter_mut() {
        let function = functions.around(line.line);
        line.scope = function.map(|function| function.name.clone());
        line.scope_line = function.map(|function| function.first_line);
    }
    for symbol in analysis.symbols.iter().filter(|symbol| symbol.is_definition()) {
        if let Ok(index) = lines.binary_search_by_key(&symbol.line, |line| line.line) {
            let line = &mut lines[index];
            let start = (symbol.column as usize - 1).saturating_sub(line.bytes_before);
            let end =
                (symbol.column as usize - 1 + symbol.name.len()).saturating_sub(line.bytes_before);
            let hit = line.ranges.get(line.ranges.partition_point(|hit| hit.end <= start));
            if hit.is_some_and(|hit| hit.start < end) {
                line.kind.get_or_insert(symbol.kind);
            }
        }
    }
}
