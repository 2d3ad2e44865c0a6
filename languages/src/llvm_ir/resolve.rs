//! What a name in LLVM IR means. All but intrinsics are defined in their own file.

use std::collections::hash_map::Entry;

use concord_model::{Budget, Kind, Place, Result};
use rustc_hash::FxHashMap;

use super::lexical::without_block_comments;
use super::names::{Name, names, names_and_opcodes};
use super::opcodes::instruction;
use crate::resolve::{
    Codebase, Decl, Error, Meaning, NamedText, SourceFile, TargetClues, records_named,
};

/// What the name of every intrinsic starts with.
pub const INTRINSIC_PREFIX: &str = "llvm.";

/// Where the names that the outline leaves out are defined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// Values and labels, between a function's first and last lines.
    Function(u32, u32),
    /// Attribute groups, numbered metadata, comdats and summary entries.
    Module,
}

/// By sigil and bare name.
type Definitions = FxHashMap<(char, String), Decl>;

/// The meaning of the name at each of `places`.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>, Error> {
    let mut text = NamedText::new(codebase, file.id, names_and_opcodes);
    let (symbols, mut clues) = (codebase.symbols(file.id)?, None);
    let functions = symbols.table.functions();
    let mut scopes: FxHashMap<Scope, Definitions> = FxHashMap::default();
    let meaning = |place: &Place| {
        budget.check()?;
        let Some((text, range)) = text.name_at(*place)? else { return Ok(Meaning::default()) };
        let Name { sigil, bare, lead } = Name::at(text, range.clone());
        // Of the names with no sigil, a label has a colon.
        if lead == 0 && !text[range.end..].starts_with(':') {
            let clues = match &mut clues {
                Some(known) => known,
                none => none.insert(TargetClues::new(codebase, file)?),
            };
            return Ok(instruction(codebase, file, clues, bare)?);
        }
        let scope = match sigil {
            '%' => functions
                .around(place.line)
                .map(|function| Scope::Function(function.first_line, function.last_line)),
            '#' | '!' if bare.starts_with(|c: char| c.is_ascii_digit()) => Some(Scope::Module),
            '$' | '^' => Some(Scope::Module),
            _ => None,
        };
        let mut decls = Vec::new();
        if sigil == '@' {
            decls.extend(intrinsic(codebase, file, bare)?);
        } else if let Some(scope) = scope {
            let defined = match scopes.entry(scope) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(definitions(codebase, file, scope)?),
            };
            decls.extend(defined.get(&(sigil, bare.into())).cloned());
        }
        // A value hides the type of its name.
        if sigil != '%' || decls.is_empty() {
            decls.extend(symbols.named(bare).filter(|decl| sigil_of(decl) == sigil));
        }
        Ok(Meaning::resolved(decls))
    };
    places.iter().map(meaning).collect()
}

fn sigil_of(decl: &Decl) -> char {
    match decl.kind {
        Kind::Type => '%',
        Kind::Metadata => '!',
        _ => '@',
    }
}

fn definitions(codebase: &dyn Codebase, file: SourceFile, scope: Scope) -> Result<Definitions> {
    let (first, last, sigils) = match scope {
        Scope::Function(first, last) => (first, last, "%"),
        Scope::Module => (1, u32::MAX - 1, "#!$^"),
    };
    let (first_line, text) = codebase.text(file.id, first..=last)?;
    let text = without_block_comments(&text);
    let may_define = |&(number, line): &(u32, &str)| match scope {
        Scope::Function(..) => (first..=last).contains(&number),
        // As in `!0 = ...` and `attributes #0 = ...`.
        Scope::Module => line.trim_start().starts_with(['!', '$', '^', 'a']),
    };
    let mut found = Definitions::default();
    let mut in_head = scope != Scope::Module;
    for (number, line) in (first_line..).zip(text.split('\n')).filter(may_define) {
        for range in names(line) {
            let written = &line[range.clone()];
            let Name { sigil, bare, lead } = Name::at(line, range.clone());
            let (before, after) = (line[..range.start].trim_end(), line[range.end..].trim_start());
            let is_parameter =
                in_head && after.starts_with([',', ')']) && !before.ends_with(['(', ',']);
            let is_label = !written.starts_with(sigil);
            if sigils.contains(sigil) && (is_parameter || is_label || after.starts_with('=')) {
                let kind = match sigil {
                    _ if is_label => Kind::Label,
                    '!' => Kind::Metadata,
                    _ => Kind::Variable,
                };
                let place = Place::new(number, (range.start + lead) as u32 + 1);
                let decl = || Decl::local(file.id, bare, kind, place, (first, last));
                found.entry((sigil, bare.into())).or_insert_with(decl);
            }
        }
        let code = line.split(';').next().unwrap_or_default();
        in_head &= !code.trim_end().ends_with('{');
    }
    Ok(found)
}

/// `name`, and then the intrinsics that it may be an overload of, longest first. What follows an
/// intrinsic's own name is the types of the overload.
pub fn overloaded_names(name: &str) -> impl Iterator<Item = &str> {
    /// More dots than any intrinsic's types have.
    const MOST_SUFFIXES: usize = 32;
    let stems = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
    let stems = stems.take_while(|stem| stem.starts_with(INTRINSIC_PREFIX)).take(MOST_SUFFIXES);
    std::iter::once(name).chain(stems)
}

fn intrinsic(codebase: &dyn Codebase, reader: SourceFile, name: &str) -> Result<Option<Decl>> {
    for name in overloaded_names(name).filter(|name| name.starts_with(INTRINSIC_PREFIX)) {
        if let Some((_, record)) = records_named(codebase, reader, &[""], name)?.into_iter().next()
        {
            return Ok(Some(record));
        }
    }
    Ok(None)
}
