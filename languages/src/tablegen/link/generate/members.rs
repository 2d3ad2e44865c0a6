//! Reads the members that a record spells out in C++, as `extraClassDeclaration` does.

use concord_model::{Flags, Kind, LineIndex, Symbol};
use itertools::Itertools;

use super::literals::{Literals, place_within};
use crate::cpp;
use crate::tablegen::link::arena::Arena;
use crate::tablegen::link::fault::Outcome;
use crate::tablegen::link::symbols::generated;
use crate::tablegen::link::values::Location;
use crate::tablegen::parse::tree::Literal;

/// About what the analysis of one byte of C++ costs, in steps of evaluation.
const STEPS_FOR_A_BYTE: usize = 4;

/// A literal that is part of some code, from the offset `start` on.
struct Part<'a> {
    start: usize,
    file: usize,
    literal: &'a Literal,
}

/// The members that `code` declares in `class`, each with its file. One that is not written whole
/// in any literal is put at `record`.
pub fn declared(
    code: &str,
    class: &str,
    record: Location,
    literals: &Literals,
    arena: &Arena,
) -> Outcome<Vec<(usize, Symbol)>> {
    arena.work(STEPS_FOR_A_BYTE * code.len())?;
    let (outer, name) = class.rsplit_once("::").unwrap_or(("", class));
    let head = format!("struct {name} {{\n");
    let text = format!("{head}{code}\n}};");
    let (analysis, lines) = (cpp::analyse::analyse(&text), LineIndex::new(&text));
    let parts = parts(code, record, literals, arena)?;
    let is_member = |symbol: &&Symbol| {
        symbol.parent.is_some()
            && symbol.is_named_by_lookup()
            && !symbol.flags.contains(Flags::FRIEND)
    };
    let mut members = Vec::new();
    for member in analysis.symbols.iter().filter(is_member) {
        arena.scan(code.len() + parts.len())?;
        let offset = lines.line(member.line).unwrap_or_default().start;
        let offset = (offset + member.place().offset_in_line()).saturating_sub(head.len());
        let holds_it =
            |part: &&Part| (part.start..part.start + part.literal.len()).contains(&offset);
        let (file, place) = parts
            .iter()
            .find(holds_it)
            .map_or(record, |part| (part.file, place_within(part.literal, offset - part.start)));
        let within = analysis.qualified_name(member);
        let qualified = if name == class { within } else { format!("{outer}::{within}") };
        let Symbol { qualifier, flags, .. } = generated(&qualified, member.kind, place);
        let mut flags = flags | (member.flags - Flags::HAS_CODE);
        flags.set(Flags::HAS_INCLUDES, member.kind.is_class() || member.kind == Kind::Enum);
        let symbol = Symbol {
            line: place.line,
            column: place.column,
            first_line: place.line,
            last_line: place.line,
            parent: None,
            qualifier,
            flags,
            ..member.clone()
        };
        members.push((file, symbol));
    }
    Ok(members)
}

/// The literals that `code` is made of. Of two that read the same, the nearer to `record` is first.
fn parts<'a>(
    code: &str,
    (home, record): Location,
    literals: &Literals<'a>,
    arena: &Arena,
) -> Outcome<Vec<Part<'a>>> {
    if let Some((file, literal)) = literals.holding(code) {
        return Ok(vec![Part { start: 0, file, literal }]);
    }
    arena.scan(literals.all().len())?;
    let mut parts = Vec::new();
    for &(file, literal) in literals.all() {
        if literal.len() <= code.len() && literal.trim_end().ends_with([';', '}']) {
            arena.scan(code.len())?;
            parts.extend(code.find(&**literal).map(|start| Part { start, file, literal }));
        }
    }
    let distance = |part: &Part| {
        let place = part.literal.place;
        (
            usize::MAX - part.literal.len(),
            part.file != home,
            place.line.abs_diff(record.line),
            place,
        )
    };
    Ok(parts.into_iter().sorted_by_key(|part| (distance(part), part.file)).collect())
}
