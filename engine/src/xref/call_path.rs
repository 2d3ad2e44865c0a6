//! A shortest chain of calls from one function to another, sought from both ends at once.

use concord_model::{Budget, FileId, Place};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::calls::{Direction, Graph};
use super::entity::Entity;
use super::finder::{FileFilter, Finder};
use super::overloads::overloads;
use super::sites::{Site, sites_in};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::limits;

/// To find a function's callees costs about as much as to seek its callers in so many files.
const FILES_FOR_A_BODY: usize = 10;

/// A chain of calls.
#[derive(Default)]
pub struct CallPath {
    /// Both ends are included. It is empty if none was found.
    pub steps: Vec<Step>,
    /// False if the search gave up, so that there may be a chain though none was found.
    pub complete: bool,
}

/// One function of a chain.
pub struct Step {
    pub function: Entity,
    /// Where the one before calls it. The first has its own definition.
    pub site: Site,
}

/// The id of a function, and the place of a call between it and another.
type Link = (String, FileId, Place);

/// A function that one side has reached.
struct Reached {
    function: Entity,
    /// To the function from which it was reached.
    link: Option<Link>,
}

/// The search from one end.
struct Side {
    direction: Direction,
    reached: FxHashMap<String, Reached>,
    /// Those that were reached last, by their ids.
    frontier: Vec<String>,
}

impl Side {
    fn new(index: &Index, start: &Entity, direction: Direction, budget: &Budget) -> Result<Self> {
        let mut starts = overloads(index, start, budget)?;
        if starts.is_empty() {
            starts.push(start.clone());
        }
        let frontier = starts.iter().map(|function| function.id.clone()).collect();
        let reached = starts
            .into_iter()
            .map(|function| (function.id.clone(), Reached { function, link: None }));
        Ok(Self { direction, reached: reached.collect(), frontier })
    }

    /// Goes one call further, and stops at the first function that the `other` side has reached.
    fn advance(&mut self, graph: &mut Graph, other: &Self) -> Result<Option<String>> {
        for id in std::mem::take(&mut self.frontier) {
            let (edges, is_whole) = graph.edges(
                &self.reached[&id].function,
                self.direction,
                FileFilter::default(),
                usize::MAX,
            )?;
            for edge in edges {
                let function = graph.function(&edge.other)?;
                let next = function.id.clone();
                if !self.reached.contains_key(&next) {
                    let link = Some((id.clone(), edge.file, edge.places[0]));
                    self.reached.insert(next.clone(), Reached { function, link });
                    if other.reached.contains_key(&next) {
                        return Ok(Some(next));
                    }
                    self.frontier.push(next);
                }
            }
            if !is_whole || self.reached.len() > limits::CALL_PATH_FUNCTIONS {
                return Err(Error::OutOfTime);
            }
        }
        Ok(None)
    }

    /// Whether its next step would read more than `files` files.
    fn reads_more_than(&self, index: &Index, files: usize) -> Result<bool> {
        let mut count = 0;
        for id in &self.frontier {
            count +=
                Finder::new(index, self.reached[id].function.clone())?.candidates.iter().count();
            if count > files {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The function `id`, and those from which it was reached.
    fn trail<'a>(&'a self, id: &str) -> impl Iterator<Item = &'a Reached> + use<'a> {
        std::iter::successors(self.reached.get(id), |one| self.reached.get(&one.link.as_ref()?.0))
    }
}

/// A shortest chain by which `from` calls `to`.
pub fn call_path(index: &Index, from: &Entity, to: &Entity, budget: &Budget) -> Result<CallPath> {
    let mut graph = Graph::new(index, budget);
    let mut down = Side::new(index, from, Direction::Callees, budget)?;
    let mut up = Side::new(index, to, Direction::Callers, budget)?;
    let mut meeting = down.frontier.iter().find(|id| up.reached.contains_key(*id)).cloned();
    while meeting.is_none() && !down.frontier.is_empty() && !up.frontier.is_empty() {
        let goes_down = up.reads_more_than(index, FILES_FOR_A_BODY * down.frontier.len())?;
        let (side, other) = if goes_down { (&mut down, &up) } else { (&mut up, &down) };
        meeting = match side.advance(&mut graph, other) {
            Err(Error::OutOfTime) => return Ok(CallPath::default()),
            met => met?,
        };
    }
    let Some(meeting) = meeting else { return Ok(CallPath { steps: Vec::new(), complete: true }) };

    let mut steps = down.trail(&meeting).map(|one| (&one.function, &one.link)).collect_vec();
    steps.reverse();
    steps.extend(
        up.trail(&meeting).tuple_windows().map(|(caller, called)| (&called.function, &caller.link)),
    );
    let step = |(function, link): (&Entity, &Option<Link>)| {
        let own = (function.first().file(), function.first().place());
        let (file, place) = link.as_ref().map_or(own, |&(_, file, place)| (file, place));
        let site =
            sites_in(index, file, [(place, &function.name[..])], &Budget::default())?.remove(0);
        Ok(Step { function: function.clone(), site })
    };
    Ok(CallPath { steps: steps.into_iter().map(step).collect::<Result<_>>()?, complete: true })
}
