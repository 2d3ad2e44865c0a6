//! What a name in LLVM IR means. All but intrinsics are defined in their own file.

use std::collections::hash_map::Entry;
use std::ops::Range;

use concord_model::{Deadline, Kind, Place};
use concord_store::File;
use rustc_hash::FxHashMap;

use super::Meaning;
use super::sites::Lines;
use super::table::Decl;
use crate::engine::Engine;
use crate::error::Result;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'\\')
}

/// The names of `text` with their sigils, and the labels that start its lines.
pub fn names(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let end_of = |start: usize| match bytes.get(start) {
        Some(b'"') => text[start + 1..]
            .find(['"', '\n'])
            .filter(|&close| bytes[start + 1 + close] == b'"')
            .map_or(start, |close| start + close + 2),
        _ => start + bytes[start..].iter().take_while(|&&byte| is_name_byte(byte)).count(),
    };
    let (mut names, mut at) = (Vec::new(), 0);
    let (mut in_comment, mut in_string, mut starts_line) = (false, false, true);
    while let Some(&byte) = bytes.get(at) {
        let end = match byte {
            // A comment's checks name functions, but their values are patterns.
            b'@' if !in_string => end_of(at + 1),
            b'%' | b'#' | b'!'
                if !in_comment
                    && !in_string
                    && (byte == b'%' || bytes.get(at + 1) != Some(&b'"')) =>
            {
                end_of(at + 1)
            }
            _ if starts_line => Some(end_of(at))
                .filter(|&end| end > at && bytes.get(end) == Some(&b':'))
                .unwrap_or(at),
            _ => at,
        };
        // `!DILocation(` is a keyword.
        if end > at + usize::from(!is_name_byte(byte))
            && !(byte == b'!' && bytes.get(end) == Some(&b'('))
        {
            names.push(at..end);
            (at, starts_line) = (end, false);
            continue;
        }
        in_string = byte != b'\n' && in_string != (byte == b'"' && !in_comment);
        in_comment = byte != b'\n' && (in_comment || (byte == b';' && !in_string));
        starts_line = byte == b'\n' || (starts_line && byte.is_ascii_whitespace());
        at += 1;
    }
    names
}

/// A name's sigil, which for a label is `%`, its bare text, and where that starts in it.
fn parts(name: &str) -> (char, &str, usize) {
    let sigil = name.chars().next().filter(|c| matches!(c, '@' | '%' | '!' | '#'));
    let rest = &name[usize::from(sigil.is_some())..];
    (
        sigil.unwrap_or('%'),
        rest.trim_matches('"'),
        name.len() - rest.len() + usize::from(rest.starts_with('"')),
    )
}

type Definitions = FxHashMap<(char, String), Decl>;

/// The values, labels, attribute groups and numbered metadata that some lines define.
fn definitions(file: File, lines: (u32, u32), sigils: &[char]) -> Result<Definitions> {
    let (first_line, text) = file.open()?.text_around(lines.0..=lines.1)?;
    let mut found = Definitions::default();
    let mut in_head = sigils == ['%'];
    let numbered = (first_line..)
        .zip(text.split('\n'))
        .filter(|(number, _)| (lines.0..=lines.1).contains(number));
    for (number, line) in
        numbered.filter(|(_, line)| sigils == ['%'] || line.trim_start().starts_with(['!', 'a']))
    {
        for name in names(line) {
            let (sigil, bare, shift) = parts(&line[name.clone()]);
            let (before, after) = (line[..name.start].trim_end(), line[name.end..].trim_start());
            let is_parameter =
                in_head && after.starts_with([',', ')']) && !before.ends_with(['(', ',']);
            let is_label = !line[name.clone()].starts_with(sigil);
            if sigils.contains(&sigil) && (is_parameter || is_label || after.starts_with('=')) {
                let kind = if is_label {
                    Kind::Label
                } else if sigil == '!' {
                    Kind::Metadata
                } else {
                    Kind::Variable
                };
                let decl = || {
                    Decl::local(
                        file.id,
                        bare,
                        kind,
                        Place::new(number, (name.start + shift) as u32 + 1),
                        lines,
                    )
                };
                found.entry((sigil, bare.into())).or_insert_with(decl);
            }
        }
        in_head &= !line.split(';').next().unwrap_or_default().trim_end().ends_with('{');
    }
    Ok(found)
}

impl Engine {
    pub(super) fn ir_meanings(
        &self,
        file: File,
        places: &[Place],
        deadline: &Deadline,
    ) -> Result<Vec<Meaning>> {
        let (mut lines, symbols) = (Lines::new(file)?, self.symbols(file.id)?);
        let functions = symbols.table.functions();
        let mut scopes: FxHashMap<(u32, u32), Definitions> = FxHashMap::default();
        let meaning = |&Place { line, column }: &Place| {
            deadline.check()?;
            let text = lines.get(line)?;
            let Some(name) = names(text)
                .into_iter()
                .find(|name| name.contains(&(column as usize).wrapping_sub(1)))
            else {
                return Ok(Meaning::default());
            };
            let (sigil, bare, _) = parts(&text[name]);
            let scope = match sigil {
                '%' => functions
                    .around(line)
                    .map(|function| ((function.first_line, function.last_line), &['%'][..])),
                '#' | '!' if bare.starts_with(|c: char| c.is_ascii_digit()) => {
                    Some(((1, u32::MAX - 1), &['#', '!'][..]))
                }
                _ => None,
            };
            let mut decls =
                if sigil == '@' { Vec::from_iter(self.intrinsic(file, bare)?) } else { Vec::new() };
            if let Some((lines, sigils)) = scope {
                if let Entry::Vacant(vacant) = scopes.entry(lines) {
                    vacant.insert(definitions(file, lines, sigils)?);
                }
                decls.extend(scopes[&lines].get(&(sigil, bare.into())).cloned());
            }
            let sigil_of = |decl: &Decl| match decl.kind {
                Kind::Type => '%',
                Kind::Metadata => '!',
                _ => '@',
            };
            decls.extend(
                symbols
                    .named(bare)
                    .filter(|decl| {
                        sigil_of(decl) == sigil
                            && (sigil != '%' || scope.is_none() || decls.is_empty())
                    })
                    .collect::<Vec<_>>(),
            );
            Ok(Meaning::certain(decls))
        };
        places.iter().map(meaning).collect()
    }

    /// The longest intrinsic's name that starts `name`. The rest names the types of an overload.
    fn intrinsic(&self, reader: File, name: &str) -> Result<Option<Decl>> {
        let ends = name
            .match_indices('.')
            .map(|(end, _)| end)
            .skip(1)
            .chain([name.len()])
            .collect::<Vec<_>>();
        for start in ends
            .into_iter()
            .rev()
            .map(|end| &name[..end])
            .filter(|start| start.starts_with("llvm."))
        {
            if let Some((_, record)) = self.records_named(reader, &[""], start)?.into_iter().next()
            {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}
