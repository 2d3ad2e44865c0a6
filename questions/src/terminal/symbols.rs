//! `concord def` and `concord refs`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use concord_engine::{Budget, Engine, Entity, Reference, ReferenceQuery, Site, SymbolQuery, Tree};

use crate::args::{Lookup, Refs};
use crate::output::{Output, counted};
use crate::search::{print_line, tell_of};
use crate::status::Status;

/// The symbols that `lookup` names, with their engine.
pub fn find(index: &Path, lookup: &Lookup) -> Result<(Engine, Vec<Entity>)> {
    let engine = Engine::open(index)?;
    let trees = engine.trees_named(&lookup.tree)?;
    let entities = engine.symbols(&trees, SymbolQuery::Name(&lookup.name), &Budget::default())?;
    tell_of_absence(&engine, &trees, &lookup.name, entities.is_empty())?;
    Ok((engine, entities))
}

/// Says where other versions have a name that `trees` lack, and whether it `is_unknown` in them.
pub fn tell_of_absence(
    engine: &Engine,
    trees: &[&Tree],
    name: &str,
    is_unknown: bool,
) -> Result<()> {
    let sightings = engine.sightings(trees, SymbolQuery::Name(name), &Budget::default())?;
    if is_unknown && sightings.is_empty() {
        eprintln!("concord: no symbol has that name; names are in exact case");
    }
    tell_of(&sightings);
    Ok(())
}

/// Prints where the symbols of a name are defined.
pub fn definitions(index: &Path, lookup: &Lookup) -> Result<Status> {
    let (engine, entities) = find(index, lookup)?;
    let mut output = Output::new(lookup.color);
    for entity in &entities {
        engine
            .best_sites(entity, &Budget::default())?
            .iter()
            .try_for_each(|site| print(&mut output, site, lookup))?;
    }
    output.out.flush()?;
    Ok(Status::done_if(!entities.is_empty()))
}

/// Prints their certain references, or else the others.
pub fn references(index: &Path, arguments: &Refs) -> Result<Status> {
    let Refs { lookup, files, uncertain, usages, group } = arguments;
    let (engine, entities) = find(index, lookup)?;
    let mut output = Output::new(lookup.color);
    let (mut printed, mut others) = (0, 0);
    let all = ReferenceQuery { files: files.filter(), usages, offset: 0, limit: usize::MAX };
    // A class stands for its constructors, whose own listing reads far more files.
    let is_constructor = |entity: &Entity| {
        entities
            .iter()
            .any(|class| entity.qualified == format!("{}::{}", class.qualified, class.name))
    };
    for entity in entities.chunks(1).filter(|entity| !is_constructor(&entity[0])) {
        let found = engine.references(entity, all, &Budget::default())?.references;
        let (mut wanted, rest): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|one| one.certain != *uncertain);
        let role = |one: &Reference| group.then_some(one.usage);
        wanted.sort_by_key(role);
        for uses in wanted.chunk_by(|a, b| role(a) == role(b)) {
            if let Some(role) = role(&uses[0]) {
                writeln!(output.out, "{role} ({})", uses.len())?;
            }
            let is_same_line = |a: &Reference, b: &Reference| {
                !lookup.vimgrep && (a.site.line, &a.site.path) == (b.site.line, &b.site.path)
            };
            uses.chunk_by(is_same_line)
                .try_for_each(|line| print(&mut output, &line[0].site, lookup))?;
        }
        (printed, others) = (printed + wanted.len(), others + rest.len());
    }
    output.out.flush()?;
    if others > 0 && !uncertain {
        eprintln!("concord: {} may mean it; --uncertain lists them", counted(others, "more place"));
    }
    Ok(Status::done_if(printed > 0))
}

fn print(output: &mut Output, site: &Site, lookup: &Lookup) -> io::Result<()> {
    let numbers = [site.line as usize, site.column as usize];
    output.place(&site.tree, &site.path, &numbers[..1 + usize::from(lookup.vimgrep)])?;
    print_line(output, &site.shown)
}
