//! Opens one file and finds the lines that a query's terms hit.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use concord_languages::resolve::Decl;
use concord_model::words::word_end;
use concord_model::{Analysis, Budget, Kind, LineIndex, Name, Place};
use concord_store::{Block, File, VersionReader};
use itertools::Itertools;
use memchr::{memchr, memchr_iter, memrchr};

use super::plan::Plan;
use super::program::{Matcher, Program};
use super::symbol::definitions;
use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;
use crate::line::Line;
use crate::matching::TextMatcher;

/// Beyond this many, a line that is hit and not kept is only counted.
const NUMBERED_LINES: usize = 50_000;

/// How much is wanted of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Only which terms hit it.
    Verdict,
    /// All its hits are counted, and this many lines kept, each of at most this many bytes.
    Lines { count: usize, bytes: usize },
    /// The same, where only the line with this number is kept.
    Line { number: u32, bytes: usize },
}

/// What a query's terms hit in one file.
#[derive(Default)]
pub struct Scan {
    /// For each term of the program.
    pub has_hit: Vec<bool>,
    pub total_lines: usize,
    pub lines: Vec<Line>,
    /// The numbers of the lines that are hit, if any lines are kept.
    pub numbers: Vec<u32>,
    /// How much of an answer `lines` take. No more are kept once that is a whole answer.
    pub answer_bytes: usize,
    /// Of the text of all the lines that are hit.
    digest: DefaultHasher,
}

/// A hit that is known by its place, and not by matching text.
struct Spot {
    place: Place,
    name: Name,
    kind: Option<Kind>,
}

/// How a term is to be found in a file.
enum Method<'a> {
    /// Its hits are known already.
    Spots(Vec<Spot>),
    /// The text must be searched.
    Text(&'a TextMatcher),
}

/// A term that is searched for in the text, block by block.
struct TextTerm<'a> {
    /// Its position among the program's terms.
    number: usize,
    matcher: &'a TextMatcher,
    /// All its hits are wanted, and not only whether there is one.
    needs_lines: bool,
}

/// Scans the files of one search.
pub struct Scanner<'a> {
    pub index: &'a Index,
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub budget: &'a Budget,
}

impl<'a> Scanner<'a> {
    /// Settles each term as cheaply as it can: by the index, by the file's symbols, or at last by
    /// reading its text. `reader` must serve no other search.
    pub fn scan(&self, file: File, depth: Depth, reader: &mut VersionReader) -> Result<Scan> {
        self.budget.check()?;
        let mut scan = Scan::default();
        let (mut text_terms, mut spots) = (Vec::new(), Vec::new());
        for (number, (term, candidates)) in
            self.program.terms.iter().zip(&self.plan.terms).enumerate()
        {
            let blob = if candidates.are_symbols { file.symbols_id() } else { file.blob_id() };
            let needs_lines = term.is_shown && depth != Depth::Verdict;
            let is_sure = candidates.sure.contains(blob);
            scan.has_hit.push(is_sure);
            if !candidates.maybe.contains(blob) || (is_sure && !needs_lines) {
                continue;
            }
            match self.method(&term.matcher, file)? {
                Method::Text(matcher) => text_terms.push(TextTerm { number, matcher, needs_lines }),
                Method::Spots(found) => {
                    scan.has_hit[number] = !found.is_empty();
                    if needs_lines {
                        spots.extend(found);
                    }
                }
            }
        }
        spots.sort_by_key(|spot| spot.place);
        self.read_blocks(file, depth, text_terms, &spots, reader, &mut scan)?;
        for line in &mut scan.lines {
            let first = spots.get(spots.partition_point(|spot| spot.place.line < line.line));
            line.kind =
                first.filter(|spot| spot.place.line == line.line).and_then(|spot| spot.kind);
        }
        Ok(scan)
    }

    fn method(&self, matcher: &'a Matcher, file: File) -> Result<Method<'a>> {
        let spots = match matcher {
            // A phrase may run from one block into the next, so it is sought in the whole text.
            Matcher::Text(matcher)
                if matcher.phrase().is_some_and(|phrase| phrase.tokens.len() > 1) =>
            {
                let text = file.text(self.budget)?;
                let (hits, lines) =
                    (matcher.hits(&text, file.language(), self.budget)?, LineIndex::new(&text));
                let spot = |hit: Range<usize>| Spot {
                    place: lines.place(hit.start),
                    name: text[hit].into(),
                    kind: None,
                };
                hits.into_iter().map(spot).collect()
            }
            Matcher::Text(matcher) => return Ok(Method::Text(matcher)),
            Matcher::Name(matcher) => {
                let spot = |decl: Decl| Spot {
                    place: decl.place(),
                    name: decl.name.clone(),
                    kind: Some(decl.kind),
                };
                definitions(self.index, matcher, file, self.budget)?.into_iter().map(spot).collect()
            }
            Matcher::Symbol(matcher, text) => {
                let Some(places) = matcher.places(self.index, file, self.budget)? else {
                    return Ok(Method::Text(text));
                };
                let spot = |place| Spot { place, name: matcher.name.clone(), kind: None };
                places.into_iter().map(spot).collect()
            }
        };
        Ok(Method::Spots(spots))
    }

    /// Decompresses only the blocks that have spots, or that an unsettled term must be sought in.
    fn read_blocks(
        &self,
        file: File,
        depth: Depth,
        mut terms: Vec<TextTerm>,
        mut spots: &[Spot],
        reader: &mut VersionReader,
        scan: &mut Scan,
    ) -> Result<()> {
        for block in file.open()?.blocks() {
            let (own_spots, later) =
                spots.split_at(spots.partition_point(|spot| spot.place.line < block.lines.end));
            spots = later;
            if terms.is_empty() && own_spots.is_empty() {
                continue;
            }
            let packed = block.fetch()?;
            let room = self.budget.reserve(packed.text_bytes())?;
            let mut read = reader.read(packed)?;
            drop(room);
            let mut hits = spot_hits(read.text(), block, own_spots);
            for term in &terms {
                self.budget.check()?;
                let find = |text: &str| term.matcher.hits(text, file.language(), self.budget);
                let found = match term.matcher.judges_lines_alone() {
                    true => read.find(term.number, find)?,
                    false => find(read.text())?,
                };
                scan.has_hit[term.number] |= !found.is_empty();
                if term.needs_lines {
                    hits.extend(found);
                }
            }
            terms.retain(|term| term.needs_lines || !scan.has_hit[term.number]);
            let has_room = scan.answer_bytes < self.budget.answer_bytes();
            scan.add_lines(read.text(), block.lines.start, hits, depth, has_room);
        }
        Ok(())
    }
}

impl Scan {
    /// Counts the lines of a block that have `hits`, and keeps those that `depth` asks for.
    fn add_lines(
        &mut self,
        text: &str,
        first_line: u32,
        mut hits: Vec<Range<usize>>,
        depth: Depth,
        has_room: bool,
    ) {
        let (count, only, bytes) = match depth {
            Depth::Verdict => return,
            Depth::Lines { count, bytes } => (count, None, bytes),
            Depth::Line { number, bytes } => (1, Some(number), bytes),
        };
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
            if count == 0 {
                continue;
            }
            number += memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u32;
            counted = start;
            let is_kept =
                has_room && self.lines.len() < count && only.is_none_or(|only| only == number);
            if is_kept || self.numbers.len() < NUMBERED_LINES {
                self.numbers.push(number);
            }
            if is_kept {
                let ranges = in_line.iter().map(|hit| hit.start - start..hit.end - start);
                let joined = ranges.coalesce(|a, b| {
                    if b.start < a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) }
                });
                let line = Line::new(number, &text[start..end], &joined.collect_vec(), bytes);
                self.answer_bytes += line.answer_bytes();
                self.lines.push(line);
            }
        }
    }

    /// The lines of `other`, which reads the same, that stand where those which it kept do.
    pub fn lines_in(&self, other: &Self) -> Vec<u32> {
        let position = |line: &Line| self.numbers.binary_search(&line.line).ok();
        self.lines.iter().filter_map(|line| other.numbers.get(position(line)?)).copied().collect()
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
        let start = lines.line(spot.place.line)?.start + spot.place.offset_in_line();
        let is_spelled = text.get(start..)?.starts_with(spot.name.as_str());
        Some(start..if is_spelled { start + spot.name.len() } else { word_end(text, start) })
    };
    spots.iter().filter_map(hit).collect()
}

/// Gives each line the function around it and, if a hit is a definition, its kind.
pub fn label(lines: &mut [Line], analysis: &Analysis) {
    let functions = analysis.functions();
    for line in lines.iter_mut() {
        line.set_scope(&functions);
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
