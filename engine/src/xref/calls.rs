//! The functions that call a symbol, and those that it calls.
//!
//! A macro counts as a function whose body is its text, and a variable as one whose body is its
//! initialiser. A call of a virtual method counts as a call of each override that its object can have.

use concord_languages::resolve::{Codebase, Decl, Meaning, Sought, Symbols};
use concord_model::{Basis, Budget, FileId, Kind, Place, Symbol, Usage};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::descendants::likely_overridden;
use super::entity::Entity;
use super::finder::{FileFilter, Finder};
use super::overloads::Functions;
use super::relations::{ancestors, overridden, overrides};
use super::resolvers::Resolvers;
use super::scan::scan;
use super::sites::{Site, sites_in};
use crate::error::{Error, Result};
use crate::index::{Index, Use};

/// Which way the calls are followed.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    Callers,
    Callees,
}

/// Which calls are wanted.
#[derive(Clone, Copy)]
pub struct CallQuery<'a> {
    pub direction: Direction,
    /// The files of the functions at the other end.
    pub files: FileFilter<'a>,
    pub offset: usize,
    pub limit: usize,
}

/// One page of the functions at the other end.
#[derive(Default)]
pub struct Calls {
    pub calls: Vec<Call>,
    pub next_offset: Option<usize>,
    /// False if the budget cut the listing short.
    pub complete: bool,
}

/// All the calls between two functions.
pub struct Call {
    /// The one at the other end.
    pub function: Entity,
    /// In the caller. Never empty.
    pub sites: Vec<Site>,
    /// Each goes through a base's virtual method.
    pub is_virtual: bool,
    /// That of the surest.
    pub basis: Basis,
}

/// A call as JSON has it.
#[derive(Serialize, utoipa::ToSchema)]
#[schema(as = Call)]
pub struct CallSummary {
    /// That of the overload at the other end.
    id: String,
    qualified: String,
    signature: String,
    /// In the caller.
    sites: Vec<Site>,
    /// Each call goes through a base's virtual method.
    #[serde(rename = "virtual")]
    is_virtual: bool,
    /// That of the surest call.
    #[schema(value_type = String)]
    basis: Basis,
}

impl From<&Call> for CallSummary {
    fn from(Call { function, sites, is_virtual, basis }: &Call) -> Self {
        Self {
            id: function.id.clone(),
            qualified: function.qualified.clone(),
            signature: function.signature(),
            sites: sites.clone(),
            is_virtual: *is_virtual,
            basis: *basis,
        }
    }
}

/// A [`Call`], before its function and its lines are read.
pub(super) struct Edge {
    pub other: Decl,
    pub file: FileId,
    pub places: Vec<Place>,
    is_virtual: bool,
    basis: Basis,
}

impl Edge {
    fn new(other: Decl, file: FileId, place: Place, is_virtual: bool, basis: Basis) -> Self {
        Self { other, file, places: vec![place], is_virtual, basis }
    }

    fn absorb(&mut self, other: Self) {
        self.places.extend(other.places.into_iter().filter(|_| other.file == self.file));
        self.is_virtual &= other.is_virtual;
        self.basis = self.basis.max(other.basis);
    }
}

/// Follows calls for one request, and keeps what it learns of the functions that it meets.
pub(super) struct Graph<'a> {
    pub resolvers: Resolvers<'a>,
    functions: Functions,
}

/// One page of the callers or the callees of `entities`.
pub fn calls(
    index: &Index,
    entities: &[Entity],
    query: CallQuery,
    budget: &Budget,
) -> Result<Calls> {
    let (mut graph, end) = (Graph::new(index, budget), query.offset.saturating_add(query.limit));
    let (mut edges, mut complete) = (Vec::new(), true);
    for entity in entities {
        if complete && edges.len() <= end {
            let found;
            (found, complete) = graph.edges(
                entity,
                query.direction,
                query.files,
                (end - edges.len()).saturating_add(1),
            )?;
            edges.extend(found);
        }
    }
    let next_offset = if complete {
        (edges.len() > end).then_some(end)
    } else {
        Some(edges.len().clamp(query.offset, end))
    };
    // What was found in time is shown, and that is at most a page.
    let unlimited = budget.without_time_limit();
    let mut shown = Vec::new();
    for edge in edges.iter().take(end).skip(query.offset) {
        let function = graph.functions.of(index, &edge.other, &unlimited)?;
        let called = if query.direction == Direction::Callers { &entities[0] } else { &function };
        let names = edge.places.iter().sorted().dedup().map(|&place| (place, &called.name[..]));
        let sites = sites_in(index, edge.file, names, &unlimited)?;
        shown.push(Call { function, sites, is_virtual: edge.is_virtual, basis: edge.basis });
    }
    Ok(Calls { calls: shown, next_offset, complete })
}

impl<'a> Graph<'a> {
    /// With nothing learnt yet.
    pub fn new(index: &'a Index, budget: &'a Budget) -> Self {
        Self { resolvers: Resolvers::new(index, budget), functions: Functions::default() }
    }

    /// The overload that `decl` declares.
    pub fn function(&mut self, decl: &Decl) -> Result<Entity> {
        self.functions.of(self.resolvers.index, decl, self.resolvers.budget)
    }

    /// At least the first `wanted` edges of `entity`, and whether the budget allowed for them.
    pub fn edges(
        &mut self,
        entity: &Entity,
        direction: Direction,
        files: FileFilter,
        wanted: usize,
    ) -> Result<(Vec<Edge>, bool)> {
        match direction {
            Direction::Callers => self.callers(entity, files, wanted),
            Direction::Callees => match self.callees(entity, files) {
                Err(Error::OutOfTime) => Ok((Vec::new(), false)),
                edges => Ok((edges?, true)),
            },
        }
    }

    fn callers(
        &mut self,
        entity: &Entity,
        filter: FileFilter,
        wanted: usize,
    ) -> Result<(Vec<Edge>, bool)> {
        let Resolvers { index, budget, .. } = self.resolvers;
        let mut finders = vec![Finder::new(index, entity.clone())?];
        for method in overridden(&mut self.resolvers, entity)? {
            finders.push(Finder::new(index, self.function(&method)?)?);
        }
        let known = finders.len();
        for method in likely_overridden(&mut self.resolvers, entity)? {
            finders.push(Finder::new(index, self.function(&method)?)?);
        }
        // A call through a base reaches the method only if the object may be of its class.
        let mut classes = FxHashSet::default();
        if let Some(class) =
            entity.decls.iter().find_map(Decl::owner_class).filter(|_| finders.len() > 1)
        {
            let (above, _) = ancestors(&mut self.resolvers, &class)?;
            classes.extend(above.iter().map(|class| (class.file(), class.place())));
        }
        let files: Vec<_> =
            finders.iter().map(|finder| finder.files(index, filter)).flatten_ok().try_collect()?;
        let files = files.into_iter().unique().collect_vec();
        let found = scan(index, &files, wanted, budget, |resolvers, &file, _| {
            let mut uses = Vec::new();
            for (number, finder) in
                finders.iter().enumerate().filter(|(_, finder)| finder.candidates.contains(file))
            {
                let surest = if number < known { Basis::Imported } else { Basis::Inferred };
                let reaches = |one: &Use| {
                    number == 0
                        || one
                            .receiver
                            .is_some_and(|class| number >= known || classes.contains(&class))
                };
                let is_call = |one: &Use| {
                    matches!(one.usage, Usage::Call | Usage::Macro | Usage::Other)
                        && one.basis > Basis::Name
                        && reaches(one)
                };
                uses.extend(
                    finder
                        .first_uses(resolvers, file, usize::MAX, is_call)?
                        .into_iter()
                        .map(|one| (Use { basis: one.basis.min(surest), ..one }, number > 0)),
                );
            }
            if uses.is_empty() {
                return Ok(Vec::new());
            }
            let bodies = Bodies::new(&index.symbols(file)?);
            let edge = |(one, is_virtual): (Use, bool)| {
                Some(Edge::new(
                    bodies.around(one.place)?.clone(),
                    file,
                    one.place,
                    is_virtual,
                    one.basis,
                ))
            };
            Ok(merged(
                uses.into_iter()
                    .sorted_by_key(|(one, _)| one.place)
                    .filter_map(edge)
                    .map(|edge| (edge.other.index, edge)),
            ))
        })?;
        Ok((found.found.into_iter().flatten().collect(), !found.is_cut_short))
    }

    fn callees(&mut self, entity: &Entity, filter: FileFilter) -> Result<Vec<Edge>> {
        let index = self.resolvers.index;
        let mut edges = Vec::new();
        for body in entity.definitions().filter(|decl| has_body(decl)) {
            let (file, bodies) = (body.file(), Bodies::new(&body.home));
            for (place, meaning) in
                self.resolvers.find(file, Sought::Calls(body.first_line..=body.last_line))?
            {
                if meaning.basis() == Basis::Name || bodies.around(place) != Some(body) {
                    continue;
                }
                let targets = self.targets(&meaning)?;
                let is_settled = targets.iter().filter(|(_, is_virtual)| !is_virtual).count() == 1;
                let basis = meaning.doubted_if(!is_settled).basis();
                for (target, is_virtual) in targets {
                    if filter.admits(index.snapshot().file(target.first().file())) {
                        edges.push((
                            target.id.clone(),
                            Edge::new(target.first().clone(), file, place, is_virtual, basis),
                        ));
                    }
                }
            }
        }
        Ok(merged(edges))
    }

    /// The functions that a call with this `meaning` may reach, each with whether it is an override.
    fn targets(&mut self, meaning: &Meaning) -> Result<Vec<(Entity, bool)>> {
        let called =
            if meaning.overloads.is_empty() { &meaning.decls[..1] } else { &meaning.overloads };
        let called: Vec<Entity> = called.iter().map(|decl| self.function(decl)).try_collect()?;
        let mut targets = Vec::new();
        for function in called.into_iter().unique_by(|function| function.id.clone()) {
            let below = meaning
                .receiver
                .as_ref()
                .map(|class| overrides(&mut self.resolvers, &function, Some(class)));
            targets.push((function, false));
            for method in below.transpose()?.unwrap_or_default() {
                targets.push((self.function(&method)?, true));
            }
        }
        Ok(targets)
    }
}

/// One edge for each key, in the order in which the keys first come.
fn merged<K: Eq + std::hash::Hash>(keyed: impl IntoIterator<Item = (K, Edge)>) -> Vec<Edge> {
    let (mut edges, mut numbers) = (Vec::<Edge>::new(), FxHashMap::default());
    for (key, edge) in keyed {
        match *numbers.entry(key).or_insert(edges.len()) {
            known if known < edges.len() => edges[known].absorb(edge),
            _ => edges.push(edge),
        }
    }
    edges
}

fn has_body(symbol: &Symbol) -> bool {
    symbol.kind.is_function() || matches!(symbol.kind, Kind::Macro | Kind::Variable | Kind::Field)
}

/// What can make calls in one file, in the order of their names.
struct Bodies(Vec<Decl>);

impl Bodies {
    fn new(symbols: &Symbols) -> Self {
        let is_local =
            |decl: &Decl| decl.enclosing().is_some_and(|parent| parent.kind.is_function());
        Self(
            symbols
                .matching(has_body)
                .filter(|decl| !is_local(decl))
                .sorted_by_key(|decl| decl.place())
                .collect(),
        )
    }

    /// The innermost one that holds `place`.
    fn around(&self, place: Place) -> Option<&Decl> {
        /// A function may define many macros, but is taken to define no more than this.
        const NESTED: usize = 1000;
        let earlier = &self.0[..self.0.partition_point(|decl| decl.place() <= place)];
        earlier.iter().rev().take(NESTED).find(|decl| decl.spans(place.line))
    }
}
