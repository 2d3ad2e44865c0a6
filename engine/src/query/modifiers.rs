//! `in:` and `kind:` select nothing themselves: they narrow the terms they are joined to.

use concord_model::Kind;
use strum::IntoEnumIterator;

use super::refusals::bad;
use super::{Field, Pattern, Query, Term, Within};
use crate::error::{Error, Result};

/// A piece of a query while it is parsed.
pub enum Part {
    Nothing,
    Places(Vec<Within>),
    Kinds(Vec<Kind>),
    Query(Query),
}

impl Part {
    /// The part as a whole query. Fails if it selects nothing by itself.
    pub fn into_query(self) -> Result<Query> {
        match self {
            Self::Nothing => Err(bad("the query is empty; give a word, some code or a filter")),
            Self::Places(_) => Err(lone_place()),
            Self::Kinds(kinds) => Ok(every_definition(kinds)),
            Self::Query(query) => Ok(query),
        }
    }

    /// Its opposite. That of a modifier is all the other choices.
    pub fn negated(self) -> Result<Self> {
        Ok(match self {
            Self::Nothing => Self::Nothing,
            Self::Places(places) => Self::Places(others(&places)?),
            Self::Kinds(kinds) => Self::Kinds(others(&kinds)?),
            Self::Query(query) => Self::Query(Query::Not(Box::new(query))),
        })
    }

    /// Joins parts with `OR`.
    pub fn any(mut parts: Vec<Self>) -> Result<Self> {
        parts.retain(|part| !matches!(part, Self::Nothing));
        let mut parts = parts.into_iter();
        let first = parts.next().unwrap_or(Self::Nothing);
        parts.try_fold(first, |all, part| {
            Ok(match (all, part) {
                (Self::Places(a), Self::Places(b)) => Self::Places([a, b].concat()),
                (Self::Kinds(a), Self::Kinds(b)) => Self::Kinds([a, b].concat()),
                (Self::Query(Query::Or(mut all)), part) => {
                    all.push(part.into_query()?);
                    Self::Query(Query::Or(all))
                }
                (all, part) => Self::Query(Query::Or(vec![all.into_query()?, part.into_query()?])),
            })
        })
    }

    /// Joins parts with `AND`, which applies their modifiers to their terms.
    pub fn all(parts: Vec<Self>) -> Result<Self> {
        let (mut places, mut kinds, mut queries) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            match part {
                Self::Nothing => {}
                Self::Places(more) => narrow(&mut places, &more),
                Self::Kinds(more) => narrow(&mut kinds, &more),
                Self::Query(query) => queries.push(query),
            }
        }
        match (queries.is_empty(), places.is_empty(), kinds.is_empty()) {
            (true, true, true) => return Ok(Self::Nothing),
            (true, false, true) => return Ok(Self::Places(places)),
            (true, true, false) => return Ok(Self::Kinds(kinds)),
            _ => {}
        }
        if !kinds.is_empty() {
            apply_kinds(&mut queries, kinds);
        }
        if !places.is_empty()
            && for_terms(&mut queries, |_| true, |term| narrow(&mut term.places, &places)) == 0
        {
            return Err(lone_place());
        }
        Ok(Self::Query(Query::all(queries)))
    }
}

/// A kind narrows `defs:` terms. With none, the other terms become `defs:` terms.
fn apply_kinds(queries: &mut Vec<Query>, kinds: Vec<Kind>) {
    let apply = |term: &mut Term| {
        term.field = Field::Defs;
        narrow(&mut term.kinds, &kinds);
    };
    if for_terms(queries, |term| term.field == Field::Defs, apply) == 0
        && for_terms(queries, |_| true, apply) == 0
    {
        queries.push(every_definition(kinds));
    }
}

/// Changes the terms that are `chosen`, and counts them.
fn for_terms(
    queries: &mut [Query],
    chosen: impl Fn(&Term) -> bool,
    change: impl Fn(&mut Term),
) -> usize {
    let mut count = 0;
    for query in queries {
        query.for_each_leaf(&mut |leaf| match leaf {
            Query::Term(term) if chosen(term) => {
                change(term);
                count += 1;
            }
            _ => {}
        });
    }
    count
}

/// Two choices with nothing in common, as in `kind:class kind:struct`, are taken to mean either.
fn narrow<T: Copy + PartialEq>(chosen: &mut Vec<T>, more: &[T]) {
    if chosen.iter().any(|one| more.contains(one)) {
        chosen.retain(|one| more.contains(one));
    } else {
        chosen.extend(more);
    }
}

fn others<T: IntoEnumIterator + PartialEq>(chosen: &[T]) -> Result<Vec<T>> {
    let others: Vec<_> = T::iter().filter(|one| !chosen.contains(one)).collect();
    if others.is_empty() {
        Err(bad("the query rules out every place or kind; drop one exclusion"))
    } else {
        Ok(others)
    }
}

fn every_definition(kinds: Vec<Kind>) -> Query {
    Query::Term(Term { kinds, ..Term::new(Field::Defs, Pattern::Wildcard("*".into())) })
}

fn lone_place() -> Error {
    bad("in: says where a hit is; add the text to look for")
}
