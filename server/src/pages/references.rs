//! The references on a symbol's page: their count, their filters, and their groups.

use std::time::Duration;

use askama::Template;
use concord_engine::{Entity, Reference, ReferenceQuery, Shortage, Total, Usage, Version};
use itertools::Itertools;

use super::filters;
use super::hits::SiteList;
use crate::context::Context;
use crate::error::Result;
use crate::params::Params;

const PAGE_REFERENCES: usize = 200;
/// A page waits no longer than this for its count, unless the count is asked for.
const COUNTING_TIME: Duration = Duration::from_millis(400);

/// One page of a symbol's references.
#[derive(Template)]
#[template(path = "references.html")]
pub struct ReferenceList<'a> {
    context: &'a Context,
    entity: &'a Entity,
    has_versions: bool,
    spans_trees: bool,
    total: Total,
    /// The label, the address and whether it is chosen, for each filter on roles.
    chips: Vec<(String, String, bool)>,
    /// The certain ones, by their role.
    groups: Vec<(Usage, SiteList)>,
    uncertain: SiteList,
    /// What ran out, if the page is partial.
    shortage: Option<Shortage>,
    /// No filter is set, and nothing can reach the symbol without naming it.
    is_unreferenced: bool,
    start: usize,
    count: usize,
    previous: Option<String>,
    next: Option<String>,
}

fn address(params: &Params) -> String {
    format!("?{}#references", params.encode())
}

/// What the uses in a role are called.
fn heading(usage: &Usage) -> &'static str {
    match usage {
        Usage::Write => "Writes",
        Usage::Call => "Calls",
        Usage::Address => "Addresses",
        Usage::Read => "Reads",
        Usage::Base => "As a base",
        Usage::Type => "As a type",
        Usage::Scope => "As a scope",
        Usage::Macro => "Expansions",
        Usage::Test => "Tests",
        Usage::Other => "Other uses",
    }
}

impl<'a> ReferenceList<'a> {
    /// The page that the request asks for.
    pub fn new(context: &'a Context, entity: &'a Entity, versions: &[Version]) -> Result<Self> {
        let Context { engine, params, budget, .. } = context;
        let spans_trees = params.get("all").is_some();
        let sought = if spans_trees {
            versions.iter().filter_map(|version| version.entity.clone()).collect()
        } else {
            vec![entity.clone()]
        };
        let (usages, files, start) =
            (context.usages()?, context.file_filter()?, params.number("start")?.unwrap_or(0));
        let query =
            ReferenceQuery { files, usages: &usages, offset: start, limit: PAGE_REFERENCES };
        let found = engine.references(&sought, query, budget)?;
        let counting =
            if context.flag("total") { budget.clone() } else { budget.within(COUNTING_TIME) };
        let total = engine.total(&sought, query, &counting)?;

        let count = found.references.len();
        let (certain, uncertain): (Vec<_>, Vec<_>) =
            found.references.into_iter().partition(|one| one.certain);
        let listed = |references: Vec<Reference>| {
            SiteList::new(context, references.into_iter().map(|one| one.site).collect())
        };
        let groups = certain
            .into_iter()
            .into_group_map_by(|one| one.usage)
            .into_iter()
            .sorted_by_key(|(usage, _)| *usage);
        let unfiltered = params.without("start").without("use");
        let chip = |(usage, count): (&Usage, &usize)| {
            let count = filters::with_commas(*count);
            let label =
                format!("{} {count}{}", heading(usage), if total.complete { "" } else { "+" });
            (label, address(&unfiltered.with("use", usage)), usages.contains(usage))
        };
        let all = ("All".into(), address(&unfiltered), usages.is_empty());
        let has_choice = total.by_use.len() > 1 || !usages.is_empty();
        let is_filtered =
            !files.prefix.is_empty() || files.without_tests || !usages.is_empty() || start > 0;
        let from = |start: usize| address(&params.with("start", start));
        Ok(Self {
            context,
            entity,
            has_versions: versions.len() > 1,
            spans_trees,
            chips: [all]
                .into_iter()
                .chain(total.by_use.iter().map(chip))
                .filter(|_| has_choice)
                .collect(),
            groups: groups.map(|(usage, references)| (usage, listed(references))).collect(),
            uncertain: listed(uncertain),
            shortage: (!found.complete).then(|| context.shortage()),
            is_unreferenced: count == 0
                && !is_filtered
                && !engine.may_be_used_unnamed(entity, budget)?,
            total,
            start,
            count,
            previous: (start > 0).then(|| from(start.saturating_sub(PAGE_REFERENCES))),
            next: found.next_offset.map(from),
        })
    }

    fn counted(&self) -> String {
        address(&self.context.params.with("total", "true"))
    }
}
