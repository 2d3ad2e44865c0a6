//! Narrows a query to candidate files, without opening any.

use concord_model::{Budget, FileSet};
use concord_store::Snapshot;

use super::program::{Node, Program};
use crate::error::Result;
use crate::matching::Candidates;

/// What the index says of a whole query.
pub struct Plan {
    pub bounds: Bounds,
    /// For each term of the program. Empty if the budget was spent first.
    pub terms: Vec<Candidates>,
}

/// The files that a query or a part of it matches lie between these.
pub struct Bounds {
    /// No other file matches.
    pub maybe: FileSet,
    /// These are known to.
    pub sure: FileSet,
}

impl Plan {
    /// Asks the index about each term, and combines the answers for the files `within`.
    pub fn new(
        snapshot: &Snapshot,
        program: &Program,
        within: &FileSet,
        budget: &Budget,
    ) -> Result<Self> {
        let mut terms = Vec::new();
        for term in &program.terms {
            if budget.has_passed() {
                // Nothing is ruled out, and the walk then says that it was cut short.
                let bounds = Bounds { maybe: within.clone(), sure: snapshot.no_files() };
                return Ok(Self { bounds, terms: Vec::new() });
            }
            terms.push(term.candidates(snapshot)?);
        }
        Ok(Self {
            bounds: Planner { snapshot, terms: &terms, budget }.bounds(&program.root, within),
            terms,
        })
    }
}

struct Planner<'a> {
    snapshot: &'a Snapshot,
    terms: &'a [Candidates],
    budget: &'a Budget,
}

impl Planner<'_> {
    fn bounds(&self, node: &Node, within: &FileSet) -> Bounds {
        match node {
            _ if self.budget.has_passed() => {
                Bounds { maybe: within.clone(), sure: self.snapshot.no_files() }
            }
            Node::And(parts) => {
                // Filters look at each file that is left, so they go last.
                let (filters, terms): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|part| part.has_filter());
                let all = Bounds { maybe: within.clone(), sure: within.clone() };
                terms.into_iter().chain(filters).fold(all, |all, part| {
                    let one = self.bounds(part, &all.maybe);
                    Bounds { sure: &all.sure & &one.sure, maybe: one.maybe }
                })
            }
            Node::Or(parts) => {
                let none =
                    Bounds { maybe: self.snapshot.no_files(), sure: self.snapshot.no_files() };
                parts.iter().map(|part| self.bounds(part, within)).fold(none, |any, one| Bounds {
                    maybe: &any.maybe | &one.maybe,
                    sure: &any.sure | &one.sure,
                })
            }
            Node::Not(inner) => {
                let inner = self.bounds(inner, within);
                Bounds { maybe: within - &inner.sure, sure: within - &inner.maybe }
            }
            Node::Term(term) => {
                let candidates @ Candidates { maybe, sure, .. } = &self.terms[*term];
                let files = &candidates.files(self.snapshot, maybe) & within;
                let sure = if sure == maybe {
                    files.clone()
                } else {
                    &candidates.files(self.snapshot, sure) & within
                };
                Bounds { maybe: files, sure }
            }
            Node::Filter(filter) => {
                let files = filter.among(self.snapshot, within);
                Bounds { maybe: files.clone(), sure: files }
            }
        }
    }
}
