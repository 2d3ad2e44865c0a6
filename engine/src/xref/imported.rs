//! Puts the answers of a compiler's index before Concord's own.

use concord_languages::resolve::{Codebase, Decl, Meaning};
use concord_model::{Basis, FileId, Kind, Place, Usage};
use concord_store::{Imported, ImportedName, ImportedTarget};

use crate::error::Result;
use crate::index::Index;

/// Corrects those of `meanings` for which something was imported. The role of a use stays Concord's.
pub fn prefer_imported(
    index: &Index,
    file: FileId,
    meanings: &mut [(Place, Meaning)],
) -> Result<()> {
    let Some(imported) = index.imported(file)? else { return Ok(()) };
    for (place, meaning) in meanings {
        let mut found = Vec::new();
        for name in names_at(&imported, *place) {
            found.extend(
                declared(index, file, &imported.targets[name.target as usize])?
                    .map(|it| (name, it)),
            );
        }
        // In `Point { x }`, one word is both a field and a variable. What is defined elsewhere comes
        // first, and then what Concord's own rules give.
        let is_own = |decl: &Decl| meaning.decls.first().is_some_and(|own| is_same(own, decl));
        found.sort_by_key(|(name, decl)| {
            ((decl.file(), decl.line, decl.column) == (file, name.line, name.column), !is_own(decl))
        });
        let Some((name, decl)) = found.first() else { continue };
        let decl = if is_own(decl) { &meaning.decls[0] } else { decl };
        let decls =
            [decl].into_iter().chain(found[1..].iter().map(|(_, other)| other)).cloned().collect();
        let overloads = Vec::from_iter(decl.kind.is_function().then(|| decl.clone()));
        let usage = if name.is_written { Usage::Write } else { meaning.usage };
        let mut better =
            Meaning::new(decls, Basis::Imported).with_overloads(overloads).with_usage(usage);
        let is_imported = |own: &Decl| found.iter().any(|(_, decl)| is_same(own, decl));
        better.also = meaning.also.take().filter(|(own, _)| is_imported(own));
        better.receiver = meaning.receiver.take();
        *meaning = better;
    }
    Ok(())
}

fn is_same(a: &Decl, b: &Decl) -> bool {
    (a.file(), a.place()) == (b.file(), b.place())
}

fn names_at(imported: &Imported, place: Place) -> impl Iterator<Item = &ImportedName> {
    let before = &imported.names
        [..imported.names.partition_point(|it| Place::new(it.line, it.column) <= place)];
    let covers = move |it: &&ImportedName| {
        let length = imported.targets.get(it.target as usize).map_or(0, |target| target.name.len());
        it.line == place.line && ((place.column - it.column) as usize) < length
    };
    before.iter().rev().take_while(covers)
}

/// `None` if its file is being edited, so that its lines may have moved.
fn declared(index: &Index, from: FileId, target: &ImportedTarget) -> Result<Option<Decl>> {
    let ImportedTarget { path, name, line, column, lines } = target;
    let file =
        if path.is_empty() { Some(from) } else { index.snapshot().file(from).tree.find(path) };
    let Some(file) = file.filter(|&file| !index.snapshot().is_drafted(file)) else {
        return Ok(None);
    };
    let symbols = index.symbols(file)?;
    let stored = symbols
        .named(name)
        .filter(|it| (it.line, it.column) == (*line, *column))
        .min_by_key(|it| it.kind == Kind::Using);
    let lines = if file == from { *lines } else { (*line, *line) };
    Ok(Some(stored.unwrap_or_else(|| {
        Decl::local(file, name, Kind::Variable, Place::new(*line, *column), lines)
    })))
}
