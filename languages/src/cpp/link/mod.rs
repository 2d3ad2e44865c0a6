//! Expands the macros that stand where declarations do, and reads the result for symbols.
//!
//! A *fragment* is an included file with no guard, such as a `.def`. It is read in the place of
//! its `#include`, with the macros defined there.

mod condition;
mod definition;
mod expansion;
mod headers;
mod number;
mod preprocessor;
mod tally;

pub use expansion::Expander;

use std::sync::OnceLock;

use bumpalo::Bump;
use concord_model::{Analysis, IncludePlace, Name, Place, Result, Role};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cpp::analyse::{analyse_within, symbol_bytes};
use crate::cpp::lexical::FAMILY;
use crate::cpp::parse::tokenize_without_tables;
use crate::limits;
use crate::link::{Contribution, Graph, Linker, Unit, digest};
use crate::quota::{OverQuota, Quota};
use expansion::Limit;
use headers::{Headers, found_includes};
use preprocessor::{Input, Preprocessor};
use rayon::prelude::*;

/// The linker of C and C++.
pub struct Macros<'a> {
    graph: &'a Graph<'a>,
    headers: Headers<'a>,
    /// The files that define each macro, in order.
    definers: FxHashMap<&'a str, Vec<usize>>,
    /// For each file, the text of the definitions that it leaves behind.
    exports: Vec<OnceLock<FxHashMap<Name, Name>>>,
}

impl<'a> Macros<'a> {
    /// Notes which files of the tree define each macro.
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let mut definers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in graph.files() {
            for name in &graph.needs(file).macros {
                definers.entry(name.as_str()).or_default().push(file);
            }
        }
        let exports = graph.files().map(|_| OnceLock::new()).collect();
        Self { graph, headers: Headers::new(graph), definers, exports }
    }

    fn unit(&self, root: usize) -> Option<Unit> {
        let graph = self.graph;
        let needs = graph.needs(root);
        let uses = needs.macro_uses.iter().map(|one| one.name.as_str()).unique();
        let mut definers = uses.filter_map(|name| self.definers.get(name)).peekable();
        let is_fragment = |file| !graph.needs(file).is_guarded && graph.family(file) == FAMILY;
        let fragments = needs.includes.iter().enumerate().filter_map(|(index, include)| {
            let may_define = |file| match include.place {
                IncludePlace::Top => !graph.needs(file).macro_uses.is_empty(),
                place => place == IncludePlace::Scope,
            };
            let is_plain = include.place == IncludePlace::Top && needs.macros.is_empty();
            let file = if is_plain { None } else { graph.includes(root)[index] };
            file.filter(|&file| is_fragment(file) && may_define(file))
        });
        let mut inputs = graph.closure(fragments.collect(), is_fragment);
        inputs.retain(|&file| file != root);
        if inputs.is_empty() && definers.peek().is_none() {
            return None;
        }
        inputs.insert(0, root);
        let sight = self.headers.sight(root);
        let sees = |definers: &Vec<usize>| self.headers.nearest(&sight, definers, Some).is_some();
        let is_needed = inputs.len() > 1 || definers.any(sees);
        let found = inputs.iter().flat_map(|&file| found_includes(graph, file));
        let context = digest(&sight.digest.into_iter().chain(found).collect_vec());
        is_needed.then_some(Unit { inputs, context })
    }

    /// The symbols that each file of `unit` has once the macros in `texts` are expanded.
    fn expand(&self, unit: &Unit, texts: &[String]) -> Result<Vec<Analysis>, Limit> {
        let graph = self.graph;
        let quota = Quota::new(limits::cpp_cost(texts.iter().map(String::len).sum()));
        let positions: FxHashMap<usize, usize> = unit.inputs.iter().copied().zip(0..).collect();
        // Lines are numbered through all the inputs, so that a symbol's line tells its file.
        let (mut inputs, mut offsets, mut offset) = (Vec::new(), Vec::new(), 0);
        for (&file, text) in unit.inputs.iter().zip(texts) {
            let needs = graph.needs(file);
            let is_read = |place| file != unit.inputs[0] || place != IncludePlace::Code;
            let includes = needs.includes.iter().zip(graph.includes(file));
            let fragments = includes.filter(|(include, _)| is_read(include.place)).filter_map(
                |(include, included)| {
                    Some((include.line + offset, *positions.get(included.as_ref()?)?))
                },
            );
            let places = needs.macro_uses.iter().map(|one| one.place);
            inputs.push(Input {
                tokens: tokenize_without_tables(text, offset, &[], &quota)?,
                size: text.len(),
                sites: places.map(|place| Place::new(place.line + offset, place.column)).collect(),
                fragments: fragments.collect(),
                found: self.found(file),
            });
            offsets.push(offset);
            offset += text.lines().count() as u32 + 1;
        }
        let sight = self.headers.sight(unit.inputs[0]);
        let from_headers = |name: &str| {
            self.headers.nearest(&sight, self.definers.get(name)?, |header| {
                if positions.contains_key(&header) { None } else { self.exported(header, name) }
            })
        };
        let arena = Bump::new();
        let mut preprocessor = Preprocessor::new(&arena, &inputs, &from_headers, &quota);
        let mut analysis = analyse_within(&preprocessor.root()?, &quota)?;
        analysis.problems.extend(preprocessor.problem);
        Ok(split(analysis, &offsets, &quota)?)
    }

    /// The includes of `file` that lead to files of the tree, as they are written.
    fn found(&self, file: usize) -> FxHashSet<&'a str> {
        let includes = self.graph.needs(file).includes.iter().zip(self.graph.includes(file));
        includes
            .filter(|(_, included)| included.is_some())
            .map(|(include, _)| include.target.as_str())
            .collect()
    }

    /// The text after `#define`, if `header` leaves `name` defined.
    fn exported(&self, header: usize, name: &str) -> Option<&str> {
        let exports = self.exports[header].get_or_init(|| {
            // Damage is met again, and reported, where a unit reads its own files.
            let text = self.graph.contents.text(header).unwrap_or_default();
            let included = |line| self.graph.included_at(header, line);
            preprocessor::exports(&text, &self.found(header), |line| {
                included(line).map_or(&[], |file| &self.graph.needs(file).undefined)
            })
        });
        exports.get(name).map(Name::as_str)
    }
}

impl Linker for Macros<'_> {
    fn units(&self) -> Vec<Unit> {
        let files = self.graph.files().into_par_iter();
        files
            .filter(|&file| self.graph.family(file) == FAMILY)
            .filter_map(|file| self.unit(file))
            .collect()
    }

    fn run(&self, unit: &Unit) -> Result<Vec<(usize, Contribution)>> {
        let graph = self.graph;
        let failure = |limit: Limit| Ok(vec![(0, Contribution::failure(limit.to_string()))]);
        let (mut texts, mut size) = (Vec::new(), 0);
        for &file in &unit.inputs {
            size += texts.push_mut(graph.contents.text(file)?).len();
            if size > limits::FRAGMENT_BYTES {
                return failure(Limit::Fragments);
            }
        }
        let analyses = match self.expand(unit, &texts) {
            Ok(analyses) => analyses,
            Err(limit) => return failure(limit),
        };
        let mut contributions = Vec::new();
        for (input, analysis) in analyses.into_iter().enumerate() {
            let is_whole = input == 0;
            let is_news = if is_whole {
                let own = graph.contents.analysis(unit.inputs[0])?;
                analysis.symbols != own.symbols || analysis.problems != own.problems
            } else {
                !analysis.symbols.is_empty()
            };
            if is_news {
                contributions.push((input, Contribution { is_whole, analysis }));
            }
        }
        Ok(contributions)
    }
}

/// Expands the macros of one text, and reads the result.
#[cfg(feature = "fuzzing")]
pub fn expand_alone(text: &str) {
    let needs = crate::cpp::analyse::analyse(text).needs;
    let sites = needs.macro_uses.iter().map(|one| one.place).collect();
    let fragments = needs.includes.iter().map(|include| (include.line, 0)).collect();
    let (tokens, found) = (crate::cpp::parse::tokenize(text), FxHashSet::default());
    let inputs = [Input { tokens, size: text.len(), sites, fragments, found }];
    let (arena, quota) = (Bump::new(), Quota::new(limits::cpp_cost(text.len())));
    if let Ok(tokens) = Preprocessor::new(&arena, &inputs, &|_| None, &quota).root() {
        _ = analyse_within(&tokens, &quota).and_then(|all| split(all, &[0], &quota));
    }
}

/// Deals symbols out to the files whose lines start after `offsets`. A scope that another file
/// opens is repeated, for lookup only.
fn split(all: Analysis, offsets: &[u32], quota: &Quota) -> Result<Vec<Analysis>, OverQuota> {
    let mut files = vec![Analysis::default(); offsets.len()];
    let mut moved: FxHashMap<(usize, u32), u32> = FxHashMap::default();
    let file_of = |line: u32| offsets.partition_point(|&offset| offset < line).max(1) - 1;
    for (index, symbol) in (0..).zip(&all.symbols) {
        let file = file_of(symbol.line);
        let chain = std::iter::successors(Some(index), |&index| all.symbols[index as usize].parent);
        let missing: Vec<u32> =
            chain.take_while(|&index| !moved.contains_key(&(file, index))).collect();
        for &index in missing.iter().rev() {
            let mut symbol = all.symbols[index as usize].clone();
            quota.hold(symbol_bytes(&symbol))?;
            symbol.parent = symbol.parent.map(|parent| moved[&(file, parent)]);
            if file_of(symbol.line) == file {
                let line = symbol.line;
                let own =
                    |other: u32| if file_of(other) == file { other } else { line } - offsets[file];
                (symbol.first_line, symbol.line, symbol.last_line) =
                    (own(symbol.first_line), own(line), own(symbol.last_line));
            } else {
                (symbol.role, symbol.column) = (Role::Lookup, 0);
                (symbol.first_line, symbol.line, symbol.last_line) = (0, 0, 0);
            }
            moved.insert((file, index), files[file].push(symbol));
        }
    }
    files[0].problems = all.problems;
    Ok(files)
}
