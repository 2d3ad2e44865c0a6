//! What a name in LLVM IR means. All but intrinsics are defined in their own file.

use std::collections::hash_map::Entry;

use concord_model::{Deadline, Kind, Place, Result};
use rustc_hash::FxHashMap;

use super::names::{Name, names};
use crate::resolve::{Codebase, Decl, Error, Lines, Meaning, SourceFile, records_named};

/// What the name of every intrinsic starts with.
pub const INTRINSIC_PREFIX: &str = "llvm.";

/// Where the names that the outline leaves out are defined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// Values and labels, between a function's first and last lines.
    Function(u32, u32),
    /// Attribute groups and numbered metadata.
    Module,
}

/// By sigil and bare name.
type Definitions = FxHashMap<(char, String), Decl>;

/// The meaning of the name at each of `places`.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    deadline: &Deadline,
) -> Result<Vec<Meaning>, Error> {
    let (mut lines, symbols) = (Lines::new(codebase, file.id), codebase.symbols(file.id)?);
    let functions = symbols.table.functions();
    let mut scopes: FxHashMap<Scope, Definitions> = FxHashMap::default();
    let meaning = |place: &Place| {
        deadline.check()?;
        let text = lines.get(place.line)?;
        let covers_place = |name: &std::ops::Range<usize>| {
            place.column > 0 && name.contains(&place.offset_in_line())
        };
        let Some(name) = names(text).into_iter().find(covers_place) else {
            return Ok(Meaning::default());
        };
        let Name { sigil, bare, .. } = Name::new(&text[name]);
        let scope = match sigil {
            '%' => functions
                .around(place.line)
                .map(|function| Scope::Function(function.first_line, function.last_line)),
            '#' | '!' if bare.starts_with(|c: char| c.is_ascii_digit()) => Some(Scope::Module),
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
        Scope::Module => (1, u32::MAX - 1, "#!"),
    };
    let (first_line, text) = codebase.text(file.id, first..=last)?;
    let may_define = |&(number, line): &(u32, &str)| match scope {
        Scope::Function(..) => (first..=last).contains(&number),
        // `!0 = ...` or `attributes #0 = ...`
        Scope::Module => line.trim_start().starts_with(['!', 'a']),
    };
    let mut found = Definitions::default();
    let mut in_head = scope != Scope::Module;
    for (number, line) in (first_line..).zip(text.split('\n')).filter(may_define) {
        for range in names(line) {
            let written = &line[range.clone()];
            let Name { sigil, bare, lead } = Name::new(written);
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

/// The longest intrinsic's name that starts `name`. The rest names the types of an overload.
fn intrinsic(codebase: &dyn Codebase, reader: SourceFile, mut name: &str) -> Result<Option<Decl>> {
    while name.starts_with(INTRINSIC_PREFIX) {
        if let Some((_, record)) = records_named(codebase, reader, &[""], name)?.into_iter().next()
        {
            return Ok(Some(record));
        }
        name = name.rsplit_once('.').map_or("", |(start, _)| start);
    }
    Ok(None)
}
