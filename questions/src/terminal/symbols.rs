//! `concord def`, `refs`, `overrides` and `derived`.

use std::io;

use anyhow::Result;
use concord_engine::{Budget, Engine, Reference, ReferenceQuery, Relative, Site};
use serde_json::json;

use super::arguments::{Lookup, Refs};
use crate::named::{Named, unknown_prefix, with_made};
use crate::output::{Output, Tone, counted};
use crate::place::WrittenPlace;

/// The symbols that `name` means in the trees with the names `trees`, after any remarks on them.
pub fn find(
    engine: &Engine,
    trees: &[String],
    name: &str,
    budget: &Budget,
    output: &mut Output,
) -> Result<Named> {
    let named = Named::find(engine, &engine.trees_named(trees)?, name, budget)?;
    named.remarks.iter().try_for_each(|remark| output.remark(remark))?;
    Ok(named)
}

/// The same, for a command that keeps to some files.
pub fn listed(
    engine: &Engine,
    lookup: &Lookup,
    budget: &Budget,
    output: &mut Output,
) -> Result<Named> {
    let unknown = unknown_prefix(&engine.trees_named(&lookup.tree)?, lookup.files.filter());
    unknown.iter().try_for_each(|remark| output.remark(remark))?;
    find(engine, &lookup.tree, &lookup.name, budget, output)
}

/// Prints where the symbols of a name are defined.
pub fn definitions(
    engine: &Engine,
    lookup: &Lookup,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let mut is_found = false;
    for entity in listed(engine, lookup, budget, output)?.entities {
        let mut sites = engine.best_sites(&entity, budget)?;
        sites.retain(|site| lookup.files.admit(engine, site));
        is_found |= !sites.is_empty();
        if !lookup.json {
            sites.iter().try_for_each(|site| print(output, site, lookup))?;
        } else if !sites.is_empty() {
            let description = engine.describe(&entity)?;
            output.json_line(&json!({
                "id": entity.id,
                "qualified": entity.qualified,
                "kind": entity.kind,
                "signature": description.signature,
                "comment": description.comment,
                "sites": sites,
            }))?;
        }
    }
    Ok(is_found)
}

/// Prints their certain references, or else the others.
pub fn references(
    engine: &Engine,
    arguments: &Refs,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let Refs { lookup, uncertain, usages, group } = arguments;
    let named = listed(engine, lookup, budget, output)?;
    let (mut printed, mut others) = (0, 0);
    let all = ReferenceQuery { files: lookup.files.filter(), usages, offset: 0, limit: usize::MAX };
    for entity in &named.without_constructors() {
        let is_place = WrittenPlace::parse(&lookup.name).is_some();
        let entities =
            if is_place { with_made(engine, entity, budget)? } else { vec![entity.clone()] };
        let found = engine.references(&entities, all, budget)?.references;
        let (mut wanted, rest): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|one| one.certain != *uncertain);
        (printed, others) = (printed + wanted.len(), others + rest.len());
        if lookup.json {
            wanted.iter().try_for_each(|reference| output.json_line(reference))?;
            continue;
        }
        let role = |one: &Reference| group.then_some(one.usage);
        wanted.sort_by_key(role);
        for uses in wanted.chunk_by(|a, b| role(a) == role(b)) {
            if let Some(role) = role(&uses[0]) {
                writeln!(output, "{role} ({})", uses.len())?;
            }
            let is_same_line = |a: &Reference, b: &Reference| {
                !lookup.vimgrep && (a.site.line, &a.site.path) == (b.site.line, &b.site.path)
            };
            uses.chunk_by(is_same_line)
                .try_for_each(|line| print(output, &line[0].site, lookup))?;
        }
    }
    if others > 0 && !uncertain {
        let places = counted(others, "more place");
        output.remark(&format!("{places} may mean it; --uncertain lists them"))?;
    }
    Ok(printed > 0)
}

/// Prints the methods that override those of a name.
pub fn overrides(
    engine: &Engine,
    lookup: &Lookup,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let mut is_found = false;
    for entity in listed(engine, lookup, budget, output)?.entities {
        if entity.kind.is_function() {
            let known = engine.relations(&entity, budget)?.overrides.into_iter().map(|it| (1, it));
            let likely = engine.descendants(&entity, budget)?.likely;
            is_found |= print_relatives(engine, known, likely, lookup, output)?;
        }
    }
    Ok(is_found)
}

/// Prints what derives from the classes of a name.
pub fn derived(
    engine: &Engine,
    lookup: &Lookup,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let mut is_found = false;
    for entity in listed(engine, lookup, budget, output)?.entities {
        if !entity.kind.is_function() {
            let below = engine.descendants(&entity, budget)?;
            is_found |=
                print_relatives(engine, below.classes.into_iter(), below.likely, lookup, output)?;
        }
    }
    Ok(is_found)
}

/// Each of those that are `known` comes after how deep it is.
fn print_relatives(
    engine: &Engine,
    known: impl Iterator<Item = (usize, Relative)>,
    likely: Vec<Relative>,
    lookup: &Lookup,
    output: &mut Output,
) -> io::Result<bool> {
    let all =
        known.map(|(depth, it)| (Some(depth), it)).chain(likely.into_iter().map(|it| (None, it)));
    let mut is_found = false;
    for (depth, Relative { qualified, site, .. }) in
        all.filter(|(_, it)| lookup.files.admit(engine, &it.site))
    {
        is_found = true;
        if lookup.json {
            let certain = depth.is_some();
            output.json_line(&json!({ "qualified": qualified, "site": site, "depth": depth, "certain": certain }))?;
            continue;
        }
        lookup.print_place(&site, output)?;
        write!(output, "{}", "  ".repeat(depth.map_or(0, |depth| depth - 1)))?;
        output.text(Tone::Plain, &qualified)?;
        writeln!(output, "{}", if depth.is_some() { "" } else { " [likely]" })?;
    }
    Ok(is_found)
}

fn print(output: &mut Output, site: &Site, lookup: &Lookup) -> io::Result<()> {
    lookup.print_place(site, output)?;
    output.line(&site.shown)
}
