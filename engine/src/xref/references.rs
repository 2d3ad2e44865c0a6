//! Lists and counts the places that mean a symbol.

use std::collections::BTreeMap;

use concord_model::{Basis, Budget, FileId, Usage};
use itertools::Itertools;
use serde::Serialize;

use super::ahead::look_ahead;
use super::entity::Entity;
use super::finder::{FileFilter, Finder};
use super::scan::{Scan, scan};
use super::sites::{Site, sites_in};
use crate::cores;
use crate::error::Result;
use crate::index::{Index, Use};

/// The first files of a listing are fetched together, with all that they include.
const FILES_AHEAD: usize = 64;

/// A place that refers to a symbol.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Reference {
    #[serde(flatten)]
    pub site: Site,
    /// Whether the language's rules or a compiler's index give it.
    pub certain: bool,
    /// `imported`, `resolved`, `inferred` or `name`.
    #[schema(value_type = String)]
    pub basis: Basis,
    /// `write`, `call`, `address`, `read`, `base`, `type`, `scope`, `macro`, `other` or `test`.
    #[serde(rename = "use")]
    #[schema(value_type = String)]
    pub usage: Usage,
}

/// One page of references.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct References {
    pub references: Vec<Reference>,
    pub next_offset: Option<usize>,
    /// False if the budget cut the listing short.
    pub complete: bool,
}

/// How many references there are.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct Total {
    pub all: usize,
    pub certain: usize,
    /// The certain ones, by their role. It takes no notice of a filter on roles.
    #[schema(value_type = BTreeMap<String, usize>)]
    pub by_use: BTreeMap<Usage, usize>,
    /// False if the budget cut the count short, so that there are at least so many.
    pub complete: bool,
}

/// Which references are wanted.
#[derive(Clone, Copy, Default)]
pub struct ReferenceQuery<'a> {
    pub files: FileFilter<'a>,
    /// Only those in one of these roles, unless it is empty.
    pub usages: &'a [Usage],
    pub offset: usize,
    pub limit: usize,
}

impl ReferenceQuery<'_> {
    fn admits(&self, one: &Use) -> bool {
        self.usages.is_empty() || self.usages.contains(&one.usage)
    }
}

/// A symbol, and a file in which its uses are sought.
type Job<'e> = (&'e Entity, FileId);

/// At least the first `wanted` uses, by file, and for each file its symbol.
fn first_uses<'e>(
    index: &Index,
    entities: &'e [Entity],
    query: ReferenceQuery,
    wanted: usize,
    budget: &Budget,
) -> Result<(Scan<Use>, Vec<Job<'e>>)> {
    let finders: Vec<_> =
        entities.iter().map(|entity| Finder::new(index, entity.clone())).try_collect()?;
    let mut jobs = Vec::new();
    for (number, finder) in finders.iter().enumerate() {
        jobs.extend(finder.files(index, query.files)?.into_iter().map(|file| (number, file)));
    }
    index.read_ahead(jobs.iter().map(|&(_, file)| file).take(wanted.min(FILES_AHEAD)))?;
    let (mut ahead, mut count) = (Vec::new(), 0);
    for &(number, file) in jobs.iter().take(FILES_AHEAD).filter(|_| index.snapshot().is_remote()) {
        if count >= wanted || finders[number].has_resolved(index, file) {
            break;
        }
        let places = finders[number].places(
            index,
            index.snapshot().file(file),
            &budget.without_time_limit(),
        )?;
        count += places.len();
        ahead.push((file, places));
    }
    look_ahead(index, &ahead.iter().map(|(file, places)| (*file, &places[..])).collect_vec())?;
    let found = scan(index, &jobs, wanted, budget, |resolvers, &(number, file), lacking| {
        finders[number].first_uses(resolvers, file, lacking, |one| query.admits(one))
    })?;
    Ok((found, jobs.into_iter().map(|(number, file)| (&entities[number], file)).collect()))
}

/// One page of the references to `entities`.
pub fn references(
    index: &Index,
    entities: &[Entity],
    query: ReferenceQuery,
    budget: &Budget,
) -> Result<References> {
    let end = query.offset.saturating_add(query.limit);
    // One more than the page holds tells whether it is the last.
    let (scan, files) = first_uses(index, entities, query, end.saturating_add(1), budget)?;
    let (mut passed, mut shown) = (0, Vec::new());
    for (uses, file) in scan.found.iter().zip(files) {
        let within = |count: usize| count.saturating_sub(passed).min(uses.len());
        shown.extend(
            Some((file, &uses[within(query.offset)..within(end)]))
                .filter(|(_, uses)| !uses.is_empty()),
        );
        passed += uses.len();
    }
    let listed = cores::map(&shown, |&((entity, file), uses)| -> Result<Vec<Reference>> {
        let names = uses.iter().map(|one| (one.place, &entity.name[..]));
        // What was resolved in time is shown, and that is at most a page.
        let sites = sites_in(index, file, names, &Budget::default())?;
        let reference = |(site, &Use { basis, usage, .. })| Reference {
            site,
            certain: basis.is_certain(),
            basis,
            usage,
        };
        Ok(sites.into_iter().zip(uses).map(reference).collect())
    });
    Ok(References {
        references: listed.into_iter().flatten_ok().try_collect()?,
        next_offset: if scan.is_cut_short {
            Some(passed.max(query.offset))
        } else {
            (passed > end).then_some(end)
        },
        complete: !scan.is_cut_short,
    })
}

/// How many references `entities` have. The query's offset and limit make no difference.
pub fn total(
    index: &Index,
    entities: &[Entity],
    query: ReferenceQuery,
    budget: &Budget,
) -> Result<Total> {
    let (scan, _) =
        first_uses(index, entities, ReferenceQuery { usages: &[], ..query }, usize::MAX, budget)?;
    let mut total = Total { complete: !scan.is_cut_short, ..Total::default() };
    for one in scan.found.iter().flatten() {
        total.all += usize::from(query.admits(one));
        if one.basis.is_certain() {
            total.certain += usize::from(query.admits(one));
            *total.by_use.entry(one.usage).or_default() += 1;
        }
    }
    Ok(total)
}
