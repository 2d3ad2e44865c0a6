//! Pairs each value, block and alias of a file with its definition.
//!
//! No grammar tells where a dialect's own syntax defines a value. But a value is defined before it
//! is used, so the first of its name in a region is its definition.

use std::ops::Range;

use concord_model::{Budget, OutOfTime};
use rustc_hash::FxHashMap;

use super::names::SYNTAX;

/// How far from a name its `=` or `:` is looked for, past the other results of its operation.
const LOOKAHEAD_BYTES: usize = 1000;

/// A stretch between braces, or the whole file.
#[derive(Default)]
struct Region<'a> {
    /// The names that it defines, some more than once.
    defined: Vec<&'a str>,
    /// A block may be used before it is defined, so these wait for the region's end.
    blocks: FxHashMap<&'a str, usize>,
    branches: Vec<usize>,
}

/// For each of `names`, the index of the one that defines it, if that is in the file.
pub fn definitions(
    text: &str,
    names: &[Range<usize>],
    budget: &Budget,
) -> Result<Vec<Option<usize>>, OutOfTime> {
    let mut found = vec![None; names.len()];
    let mut visible: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let (mut open, mut braces) = (vec![Region::default()], braces(text).peekable());
    // Where the latest `@function(...)` or `^block(...)` ends.
    let (mut parameters_end, mut pace) = (0, budget.pace());
    let close_blocks = |region: &Region, found: &mut [Option<usize>]| {
        for &branch in &region.branches {
            found[branch] = region.blocks.get(&text[names[branch].clone()]).copied();
        }
    };
    for (index, range) in names.iter().enumerate() {
        pace.step()?;
        while let Some(brace) = braces.next_if(|&brace| brace < range.start) {
            if text[brace..].starts_with('{') {
                open.push(Region::default());
            } else if let Some(region) = (open.len() > 1).then(|| open.pop()).flatten() {
                close_blocks(&region, &mut found);
                region.defined.iter().for_each(|name| _ = visible.get_mut(name).map(Vec::pop));
            }
        }
        let region = open.last_mut().expect("the file is never closed");
        let (name, after) = (&text[range.clone()], &text[range.end..]);
        let after = &after[..after.floor_char_boundary(LOOKAHEAD_BYTES)];
        let before = text[..range.start].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        let latest = visible.get(name).and_then(|all| all.last().copied());
        let is_definition = match name.as_bytes()[0] {
            b'^' if starts_line && after.trim_start_matches(' ').starts_with([':', '(']) => {
                parameters_end = list_end(text, range.end, parameters_end);
                found[index] = Some(*region.blocks.entry(name).or_insert(index));
                continue;
            }
            b'^' => {
                region.branches.push(index);
                continue;
            }
            b'@' => {
                parameters_end = list_end(text, range.end, parameters_end);
                continue;
            }
            b'%' => {
                let is_parameter =
                    range.end < parameters_end && after.trim_start().starts_with(':');
                latest.is_none() || is_parameter || is_bound(after)
            }
            b'#' | b'!' => starts_line && after.trim_start().starts_with('='),
            _ => continue,
        };
        found[index] = if is_definition { Some(index) } else { latest };
        if is_definition {
            visible.entry(name).or_default().push(index);
            region.defined.push(name);
        }
    }
    open.iter().for_each(|region| close_blocks(region, &mut found));
    Ok(found)
}

/// The end of the parentheses that open at `start`. If none do, or they are within the list that
/// ends at `outer`, it is that.
fn list_end(text: &str, start: usize, outer: usize) -> usize {
    if start < outer || !text[start..].starts_with('(') {
        return outer;
    }
    let mut depth = 0;
    let closes = |&at: &usize| {
        depth += if text[start + at..].starts_with('(') { 1 } else { -1 };
        depth == 0
    };
    let end = memchr::memchr2_iter(b'(', b')', &text.as_bytes()[start..]).find(closes);
    end.map_or(text.len(), |end| start + end)
}

/// Whether a value is given by what follows it, as in `%a, %b:2 = ` and `(%i, %j) in`.
fn is_bound(mut after: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    loop {
        if let Some(count) = after.strip_prefix(':') {
            after = count.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        match after.strip_prefix(',').and_then(|rest| rest.trim_start().strip_prefix('%')) {
            Some(next) => after = next.trim_start_matches(is_name),
            None => break,
        }
    }
    let after = after.trim_start_matches(')').trim_start_matches(' ');
    (after.starts_with('=') && !after.starts_with("==")) || after.starts_with("in (")
}

/// The offsets of the braces outside comments and strings.
fn braces(text: &str) -> impl Iterator<Item = usize> {
    let mut regions = SYNTAX.regions(text).peekable();
    memchr::memchr2_iter(b'{', b'}', text.as_bytes()).filter(move |&brace| {
        while regions.next_if(|region| region.range.end <= brace).is_some() {}
        regions.peek().is_none_or(|region| region.range.start > brace)
    })
}
