//! Finds a tree's roots, and what each includes.

use std::sync::{Arc, Mutex, PoisonError};

use concord_model::{Include, LineIndex, Name, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{File, Files, Parsed};
use crate::includes::included;
use crate::limits;
use crate::link::{Graph, Unit, digest};
use crate::profile::Content;
use crate::tablegen::lexical::FAMILY;
use crate::tablegen::parse::{all_branches, includes};
use crate::tablegen::rules::{self, Rule};

/// An include, with the file of the tree that it means.
struct Edge {
    target: Name,
    file: usize,
}

/// The TableGen roots of one tree, each a unit of linking.
pub struct Roots<'a> {
    pub graph: &'a Graph<'a>,
    pub units: Vec<Unit>,
    /// The user's own. They go before those that are built in.
    pub rules: Vec<Rule>,
    /// The files that TableGen includes, though their names suggest another language.
    pub adopted: Vec<usize>,
    /// For each file of TableGen, adopted or not.
    edges: FxHashMap<usize, Vec<Edge>>,
    /// The files that several roots include are parsed once.
    shared: FxHashMap<usize, Mutex<Option<Arc<Parsed>>>>,
}

impl<'a> Roots<'a> {
    /// Finds the roots of `graph`.
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let files: Vec<_> = graph.files().filter(|&file| graph.family(file) == FAMILY).collect();
        let (edges, shared) = Default::default();
        let rules = rules::read(graph.contents.rules()).expect("the configuration was checked");
        let mut roots =
            Self { graph, units: Vec::new(), rules, adopted: Vec::new(), edges, shared };
        roots.find_edges(files.clone());
        // A test that includes a target does not make that any less a root.
        let mut included = FxHashSet::default();
        for (&file, edges) in &roots.edges {
            let counts = |&to: &usize| graph.is_test(to) || !graph.is_test(file);
            included.extend(edges.iter().map(|edge| edge.file).filter(counts));
        }
        // Files that include each other in a ring have no root, so the first is taken for one.
        let (others, tops): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| included.contains(file));
        let mut reached = FxHashSet::default();
        for root in tops.into_iter().chain(others) {
            if included.contains(&root) && reached.contains(&root) {
                continue;
            }
            let unit = roots.unit(root);
            for &file in &unit.inputs {
                if !reached.insert(file) {
                    roots.shared.insert(file, Mutex::default());
                }
            }
            roots.units.push(unit);
        }
        roots
    }

    fn find_edges(&mut self, mut pending: Vec<usize>) {
        let contents = self.graph.contents;
        while let Some(file) = pending.pop() {
            if self.edges.contains_key(&file) {
                continue;
            }
            let written = if self.graph.family(file) == FAMILY {
                self.graph.needs(file).includes.clone()
            } else if matches!(contents.profile(file).content, Content::Link | Content::Submodule) {
                Vec::new()
            } else {
                self.adopted.push(file);
                // If it cannot be read, the run of its unit says so.
                let text = self.text(file).unwrap_or_default();
                includes(&all_branches(&text), &LineIndex::new(&text))
            };
            let edge = |include: Include| {
                let file = included(contents.listing(), file, &include)?;
                Some(Edge { target: include.target, file })
            };
            let edges: Vec<_> = written.into_iter().filter_map(edge).collect();
            pending.extend(edges.iter().map(|edge| edge.file));
            self.edges.insert(file, edges);
        }
    }

    /// Its context is the user's rules, and what includes what, since the graph does not know that
    /// of adopted files.
    fn unit(&self, root: usize) -> Unit {
        let (mut inputs, mut positions) = (vec![root], FxHashMap::from_iter([(root, 0)]));
        let (mut context, mut next) = (self.graph.contents.rules().to_owned(), 0);
        while let Some(file) = inputs.get(next) {
            for Edge { target, file } in &self.edges[file] {
                let position = *positions.entry(*file).or_insert(inputs.len());
                if position == inputs.len() {
                    inputs.push(*file);
                }
                context += &format!("{next} {position} {target}\n");
            }
            next += 1;
        }
        Unit { inputs, context: digest(context.as_bytes()) }
    }

    /// The inputs of `unit`, parsed.
    pub fn files(&self, unit: &Unit) -> Result<Files> {
        let positions: FxHashMap<_, _> = unit.inputs.iter().zip(0..).collect();
        let file = |file: &usize| {
            let edges = self.edges[file].iter();
            let includes = edges.map(|edge| (edge.target.clone(), positions[&edge.file])).collect();
            // What a test's run makes of the files that it borrows is of no interest.
            let is_wanted = self.graph.is_test(*file) || !self.graph.is_test(unit.inputs[0]);
            Ok(File { parsed: self.parsed(*file)?, includes, is_wanted })
        };
        unit.inputs.iter().map(file).collect::<Result<_>>().map(Files)
    }

    /// Empty if the file is too large to be analysed, which its own note says.
    fn text(&self, file: usize) -> Result<String> {
        let text = self.graph.contents.text(file)?;
        Ok(if text.len() > limits::ANALYSIS_BYTES { String::new() } else { text })
    }

    fn parsed(&self, file: usize) -> Result<Arc<Parsed>> {
        let parse = || Ok(Arc::new(Parsed::new(&self.text(file)?)));
        let Some(shared) = self.shared.get(&file) else { return parse() };
        let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match &*shared {
            Some(parsed) => parsed.clone(),
            None => shared.insert(parse()?).clone(),
        })
    }
}
