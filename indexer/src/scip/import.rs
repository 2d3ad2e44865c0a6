//! Joins the names in SCIP files with their definitions, and stores that for each file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use concord_model::{AtPath, Kind, Listing, Note, NoteKind, Place, Result, Symbol};
use concord_store::{
    BlobKey, BlobWriter, Blobs, Catalog, Imported, ImportedName, ImportedTarget, encode,
};
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use scip::symbol::{is_local_symbol, parse_symbol};
use scip::types::descriptor::Suffix;
use scip::types::{Descriptor, Document, SymbolRole};

use super::names::{Written, written};
use super::stream::for_each_document;
use crate::contents;

/// Where a symbol is defined, and a hash of how it is spelled there.
#[derive(Clone, Copy)]
struct Definition {
    file: u32,
    place: Place,
    spelling: u32,
}

/// The definitions of a tree, by [`key`].
type Definitions = FxHashMap<[u8; 12], Definition>;

/// A symbol's text may be long, and there are millions. A local's is its own only within its file.
fn key(symbol: &str, file: usize) -> [u8; 12] {
    let scope = if is_local_symbol(symbol) { file } else { usize::MAX };
    let digest =
        blake3::Hasher::new().update(&scope.to_le_bytes()).update(symbol.as_bytes()).finalize();
    *digest.as_bytes().first_chunk().expect("a hash is longer")
}

fn spelling(name: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    hasher.finish() as u32
}

fn has_role(name: &Written, role: SymbolRole) -> bool {
    name.occurrence.symbol_roles & role as i32 != 0
}

/// Imports `files` into `catalog`, whose files are linked already, and says in a line what that gave.
/// A file that cannot be read, and each source file that has changed, leaves a note.
pub fn import(
    files: &[PathBuf],
    catalog: &mut Catalog,
    blobs: &Blobs,
    writer: &mut BlobWriter,
) -> Result<String> {
    let (mut definitions, mut notes) = (Definitions::default(), Vec::new());
    let (mut sound, mut stale, mut strangers) = (Vec::new(), FxHashSet::default(), 0);
    for path in files {
        let made_at = path
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|it| Timestamp::try_from(it).ok());
        // Nothing of a file counts until all of it has been read.
        let (mut own, mut own_stale, mut own_strangers) = (Definitions::default(), Vec::new(), 0);
        let outcome = for_each_document(path, |root, document| {
            let Some(file) = file_of(catalog, root, &document) else {
                own_strangers += 1;
                return Ok(());
            };
            let (entry, text) =
                (&catalog.entries[file], blobs.get(catalog.entries[file].blob)?.text()?);
            let is_older = made_at.is_none_or(|made_at| entry.modified <= made_at.as_second());
            match written(&document, &text).filter(|_| is_older || !document.text.is_empty()) {
                Some(names) => define(&mut own, file, &names),
                None => own_stale.push(file),
            }
            Ok(())
        })?;
        match outcome {
            Ok(()) => {
                sound.push(path);
                stale.extend(own_stale);
                strangers += own_strangers;
                // The earlier file's definitions count. With only one file, nothing is copied.
                own.extend(std::mem::take(&mut definitions));
                definitions = own;
            }
            Err(cause) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                notes.push(Note::new(
                    NoteKind::Unreadable,
                    &name,
                    format!("nothing is imported from the SCIP file {}: {cause}", path.display()),
                ));
            }
        }
    }
    definitions.retain(|_, definition| !stale.contains(&(definition.file as usize)));

    let (mut linked, mut count) = (FxHashMap::default(), 0);
    for path in sound {
        let outcome = for_each_document(path, |root, document| {
            let file = file_of(catalog, root, &document)
                .filter(|it| !stale.contains(it) && !linked.contains_key(it));
            let Some(file) = file else { return Ok(()) };
            let text = blobs.get(catalog.entries[file].blob)?.text()?;
            let names = written(&document, &text).unwrap_or_default();
            let (imported, defined) = joined(&definitions, catalog, file, &names);
            if !imported.names.is_empty() {
                count += imported.names.len();
                linked
                    .insert(file, store(catalog, blobs, file, &imported, &defined, writer, path)?);
            }
            Ok(())
        })?;
        outcome.at(path)?;
    }
    let cause = "it has changed since the SCIP index was made, so Concord's own answers are used";
    notes.extend(
        stale.iter().map(|&file| Note::new(NoteKind::PartlyAnalysed, catalog.path(file), cause)),
    );
    notes.sort();
    catalog.notes.extend(notes);
    let files = linked.len();
    linked.into_iter().for_each(|(file, blob)| catalog.entries[file].linked = Some(blob));
    Ok(format!(
        "imported {count} names in {files} of its files from SCIP; files that have changed since: {}; files that it lacks: {strangers}",
        stale.len()
    ))
}

/// The project may be a folder within the tree, which the end of its root then names.
fn file_of(catalog: &Catalog, root: &str, document: &Document) -> Option<usize> {
    let (root, path) =
        (root.trim_end_matches('/'), document.relative_path.trim_start_matches("./"));
    let mut folders = root.match_indices('/').map(|(at, _)| &root[at + 1..]);
    folders
        .find_map(|folder| catalog.find(&format!("{folder}/{path}")))
        .or_else(|| catalog.find(path))
}

fn define(definitions: &mut Definitions, file: usize, names: &[Written]) {
    for name in names.iter().filter(|it| has_role(it, SymbolRole::Definition)) {
        let symbol = &name.occurrence.symbol;
        // What a macro makes is placed at the macro's name, and a name may have been changed.
        let own = parse_symbol(symbol)
            .ok()
            .filter(|_| !is_local_symbol(symbol))
            .and_then(|mut it| it.descriptors.pop());
        if own.is_none_or(|own| may_be_spelled(&own, name.name)) {
            let definition =
                Definition { file: file as u32, place: name.place, spelling: spelling(name.name) };
            definitions.entry(key(symbol, file)).or_insert(definition);
        }
    }
}

/// Whether `word` can be the name of the symbol that ends with `own`.
fn may_be_spelled(own: &Descriptor, word: &str) -> bool {
    // scip-typescript numbers the keys of objects.
    let is_key = own.suffix.enum_value_or_default() == Suffix::Meta;
    let is_ending = |rest: &str| rest.is_empty() || (is_key && rest.parse::<u32>().is_ok());
    own.name.strip_prefix(word).is_some_and(is_ending) || !own.name.starts_with(char::is_alphabetic)
}

/// The names of `file` that are spelled as their definitions are, and the symbols that it defines.
fn joined(
    definitions: &Definitions,
    catalog: &Catalog,
    file: usize,
    names: &[Written],
) -> (Imported, Vec<Symbol>) {
    let (mut imported, mut defined, mut numbers) =
        (Imported::default(), Vec::new(), FxHashMap::default());
    for name in names {
        let (key, Place { line, column }) = (key(&name.occurrence.symbol, file), name.place);
        let Some(definition) =
            definitions.get(&key).filter(|it| it.spelling == spelling(name.name))
        else {
            continue;
        };
        let is_own = definition.file as usize == file;
        let is_definition = is_own && definition.place == name.place;
        defined.extend(is_definition.then(|| symbol(name)).flatten());
        let target = *numbers.entry(key).or_insert_with(|| {
            imported.targets.push(ImportedTarget {
                path: if is_own { "" } else { catalog.path(definition.file as usize) }.into(),
                name: name.name.into(),
                line: definition.place.line,
                column: definition.place.column,
                lines: (line, line),
            });
            imported.targets.len() as u32 - 1
        });
        imported.targets[target as usize].lines.1 = line;
        let is_written = has_role(name, SymbolRole::WriteAccess)
            || (has_role(name, SymbolRole::Definition) && !is_definition);
        imported.names.push(ImportedName { line, column, target, is_written });
    }
    (imported, defined)
}

/// The symbol that `name` defines, unless it is local to a function or is a parameter.
fn symbol(name: &Written) -> Option<Symbol> {
    let parsed = parse_symbol(&name.occurrence.symbol).ok()?;
    let (own, outer) = parsed.descriptors.split_last()?;
    let suffixes = || outer.iter().map(|it| it.suffix.enum_value_or_default());
    let owner = outer.last().filter(|_| suffixes().next_back() == Some(Suffix::Type));
    let kind = match (own.suffix.enum_value_or_default(), owner) {
        _ if suffixes().any(|suffix| suffix == Suffix::Method) => return None,
        (Suffix::Type, _) => Kind::Class,
        (Suffix::Term, Some(_)) => Kind::Field,
        (Suffix::Term, None) => Kind::Variable,
        (Suffix::Method, Some(_)) => Kind::Method,
        (Suffix::Method, None) => Kind::Function,
        (Suffix::Macro, _) => Kind::Macro,
        _ => return None,
    };
    let qualifier = owner.map(|it| it.name.as_str().into()).unwrap_or_default();
    Some(Symbol { qualifier, ..Symbol::definition(name.name, kind, name.place) })
}

/// A blob with the file's symbols, those that are `defined` and that it lacked, and what is `imported`.
fn store(
    catalog: &Catalog,
    blobs: &Blobs,
    file: usize,
    imported: &Imported,
    defined: &[Symbol],
    writer: &mut BlobWriter,
    scip: &Path,
) -> Result<concord_model::BlobId> {
    let entry = &catalog.entries[file];
    let (earlier, bytes) = (entry.linked.unwrap_or(entry.blob), encode(imported).at(scip)?);
    let BlobKey { digest, language } = blobs.facts(earlier).key;
    let key = BlobKey::linked(&[&digest, &bytes[..]].concat(), language);
    contents::add_linked(writer, key, &bytes, || {
        let blob = blobs.get(earlier)?;
        let mut analysis = blob.analysis()?;
        let known: FxHashSet<_> = analysis.outline().map(|it| (it.line, it.name.clone())).collect();
        analysis.symbols.extend(
            defined.iter().filter(|it| !known.contains(&(it.line, it.name.clone()))).cloned(),
        );
        analysis.needs = blob.needs()?;
        Ok(analysis)
    })
}
