//! What a name in LLVM IR means. All but intrinsics are defined in their own file.

use std::collections::hash_map::Entry;
use std::ops::Range;

use concord_model::{Budget, Kind, LineIndex, Place, Result};
use rustc_hash::FxHashMap;

use super::lexical::without_block_comments;
use super::names::{Name, names};
use crate::resolve::{Codebase, Decl, Error, Meaning, SourceFile, records_named};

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

/// Some lines of a file, which start outside any comment.
struct Block {
    text: String,
    lines: LineIndex,
    names: Vec<Range<usize>>,
}

impl Block {
    fn new(first_line: u32, text: String) -> Self {
        Self { lines: LineIndex::from_line(first_line, &text), names: names(&text), text }
    }

    fn name_at(&self, place: Place) -> Option<Name<'_>> {
        let line = self.lines.line(place.line)?;
        let offset = line.start + (place.column as usize).checked_sub(1)?;
        let name = self.names.get(self.names.partition_point(|name| name.end <= offset))?;
        (name.start <= offset && offset < line.end).then(|| Name::at(&self.text, name.clone()))
    }
}

/// The meaning of the name at each of `places`.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>, Error> {
    let (mut block, symbols) = (Block::new(1, String::new()), codebase.symbols(file.id)?);
    let functions = symbols.table.functions();
    let mut scopes: FxHashMap<Scope, Definitions> = FxHashMap::default();
    let meaning = |place: &Place| {
        budget.check()?;
        if block.lines.line(place.line).is_none() {
            let (first_line, text) = codebase.text(file.id, place.line..=place.line)?;
            block = Block::new(first_line, text);
        }
        let Some(Name { sigil, bare, .. }) = block.name_at(*place) else {
            return Ok(Meaning::default());
        };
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
