//! LLVM IR: functions, globals, named types and named metadata.
//!
//! Each of these starts a line, so lines are read and instructions are passed over.

use concord_model::{Analysis, Flags, Kind, Place, Role, Symbol};

use super::lexical::{SYNTAX, without_block_comments};
use super::names::{Name, name_end};
use crate::syntax::RegionKind;

/// The symbols of one file.
pub(super) fn analyse(text: &str) -> Analysis {
    let mut analysis = Analysis::default();
    let mut open_function = None;
    // A `define` or `declare` whose name is on a later line.
    let mut awaited = None;
    for (number, line) in (1..).zip(without_block_comments(text).split('\n')) {
        let code = line.trim_ascii_start();
        let role = match code.as_bytes().first() {
            None | Some(b';') => continue,
            Some(b'd') if starts_with_word(code, "define") => Some(Role::Definition),
            Some(b'd') if starts_with_word(code, "declare") => Some(Role::Declaration),
            _ => None,
        };
        if let Some(role) = role {
            awaited = Some((role, number));
            open_function = None;
        }
        if let Some((role, first_line)) = awaited
            && let Some(mut function) = function(without_comment(line), number)
        {
            awaited = None;
            (function.role, function.first_line) = (role, first_line);
            function.flags.set(Flags::HAS_CODE, role == Role::Definition);
            let index = analysis.push(function);
            open_function = (role == Role::Definition).then_some(index);
        } else if open_function.is_none() {
            analysis.symbols.extend(assignment(line, number));
        }
        if let Some(index) = open_function {
            analysis.symbols[index as usize].last_line = number;
            if closes_function(code) {
                open_function = None;
            }
        }
    }
    analysis
}

fn starts_with_word(code: &str, word: &str) -> bool {
    code.strip_prefix(word)
        .is_some_and(|rest| rest.bytes().next().is_none_or(|b| b.is_ascii_whitespace()))
}

fn without_comment(line: &str) -> &str {
    let comment = SYNTAX.regions(line).find(|region| region.kind == RegionKind::Comment);
    comment.map_or(line, |comment| &line[..comment.range.start])
}

/// Braces of types and constants pair up within a line; the function's own does not, unless the
/// whole function is on one line.
fn closes_function(code: &str) -> bool {
    if !code.contains('}') {
        return false;
    }
    let code = without_comment(code).trim_ascii_end();
    let (opened, closed) = (code.matches('{').count(), code.matches('}').count());
    let is_whole = starts_with_word(code, "define") && !code.ends_with("\"}");
    code.ends_with('}') && (closed > opened || is_whole)
}

/// The name whose sigil is at `sigil`, the offset of its first letter, and the text after it.
fn name_after(line: &str, sigil: usize) -> Option<(&str, usize, &str)> {
    let end = name_end(line, sigil + 1);
    let name = Name::at(line, sigil..end);
    (!name.bare.is_empty()).then(|| (name.bare, sigil + name.lead, &line[end..]))
}

fn function(line: &str, number: u32) -> Option<Symbol> {
    let (name, start, _) = name_after(line, line.find('@')?)?;
    Some(Symbol::definition(name, Kind::Function, Place::new(number, start as u32 + 1)))
}

/// `@g = global`, `%T = type` or `!name = !{}`.
fn assignment(line: &str, number: u32) -> Option<Symbol> {
    let sigil = line.len() - line.trim_ascii_start().len();
    let kind = match line.as_bytes()[sigil] {
        b'@' => Kind::Variable,
        b'%' => Kind::Type,
        b'!' => Kind::Metadata,
        _ => return None,
    };
    let (name, start, after) = name_after(line, sigil)?;
    let value = after.trim_ascii_start().strip_prefix('=')?.trim_ascii_start();
    let mut symbol = Symbol::definition(name, kind, Place::new(number, start as u32 + 1));
    match kind {
        Kind::Type if !value.starts_with("type") => return None,
        Kind::Metadata if name.starts_with(|c: char| c.is_ascii_digit()) => return None,
        Kind::Variable if is_external(value) => symbol.role = Role::Declaration,
        _ => {}
    }
    Some(symbol)
}

fn is_external(value: &str) -> bool {
    let mut words = value.split_ascii_whitespace();
    matches!(words.next(), Some("external" | "extern_weak"))
        && !words.any(|word| matches!(word, "alias" | "ifunc"))
}
