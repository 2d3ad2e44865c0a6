//! Finds the flags and the passes in a `RUN:` line.

use std::ops::Range;

use memchr::memmem;

/// What starts a command.
pub const RUN: &str = "RUN:";

/// A flag or a pass, by its bytes in a line.
pub struct Word {
    /// A flag's starts after its dashes.
    pub range: Range<usize>,
    pub is_pass: bool,
}

/// The flags and passes of all the commands in `text`, in order.
pub fn names(text: &str) -> Vec<Range<usize>> {
    let (mut names, mut end) = (Vec::new(), 0);
    for start in memmem::find_iter(text.as_bytes(), RUN) {
        if start >= end {
            end = text[start..].find('\n').map_or(text.len(), |length| start + length);
            let words = words(&text[start..end]).into_iter();
            names.extend(words.map(|word| start + word.range.start..start + word.range.end));
        }
    }
    names
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '+' | '.')
}

fn name_end(line: &str, start: usize) -> usize {
    line.len() - line[start..].trim_start_matches(is_name_char).len()
}

/// The words of `line`, in order. There are none unless it holds a command.
pub fn words(line: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut at = line.find(RUN).map_or(line.len(), |start| start + RUN.len());
    while let Some(dash) = line[at..].find('-').map(|length| at + length) {
        let start = line.len() - line[dash..].trim_start_matches('-').len();
        at = name_end(line, start);
        let is_flag = line[..dash].ends_with([' ', '\t', '"', '\''])
            && line[start..].starts_with(|c: char| c.is_ascii_alphabetic());
        if is_flag {
            words.push(Word { range: start..at, is_pass: false });
            if takes_passes(&line[start..at]) && line[at..].starts_with(['=', ' ']) {
                at = pipeline(line, at + 1, &mut words);
            }
        }
    }
    words
}

/// As `-passes`, `-run-pass`, `-pass-pipeline` and `-stop-after` do.
fn takes_passes(flag: &str) -> bool {
    let last = flag.rsplit('-').next().unwrap_or_default();
    flag == "p" || matches!(last, "pass" | "passes" | "pipeline" | "before" | "after")
}

/// Adds the passes of the argument at `start`, and returns its end.
fn pipeline(line: &str, start: usize, words: &mut Vec<Word>) -> usize {
    let (mut at, closer) = match line[start..].chars().next() {
        Some(quote @ ('"' | '\'')) => (start + 1, quote),
        Some('-') => return start,
        _ => (start, ' '),
    };
    let end = line[at..].find(closer).map_or(line.len(), |length| at + length);
    // A pass's parameters are in brackets, and only `require<...>` has another's name there.
    let mut depth = 0_usize;
    while let Some(c) = line[at..end].chars().next() {
        if !c.is_ascii_alphabetic() {
            match c {
                '<' | '{' if !line[..at].ends_with("require") => depth += 1,
                '>' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += c.len_utf8();
            continue;
        }
        let range = at..name_end(&line[..end], at);
        at = range.end;
        // `function(...)` only holds passes.
        if depth == 0 && !line[at..].starts_with('(') {
            words.push(Word { range, is_pass: true });
        }
    }
    end
}

/// The program that is run at the end of `command`, as in `opt` or `%clang_cc1`.
pub fn program(command: &str) -> &str {
    let simple = command.rsplit('|').next().and_then(|rest| rest.rsplit("&&").next());
    let simple = simple.unwrap_or_default();
    let is_wrapper = |word: &&str| {
        matches!(*word, "not" | "env" | "\\") || word.starts_with('-') || word.contains('=')
    };
    simple.split_whitespace().find(|word| !is_wrapper(word)).unwrap_or_default()
}
