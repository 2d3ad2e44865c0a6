//! Chooses the part of a long line to show.

use std::ops::Range;

/// What OpenGrok shows of a line, in characters, counting each `…`.
pub const WIDTH: usize = 100;
/// How much of that comes after the middle of the hits, once it is cut on the left.
const TRAIL: usize = 24;

/// The bytes of `text` to show, given the span from its first hit to its last.
///
/// Indentation goes first. Then the line is cut on the right if that keeps the hits, and on both
/// sides if not. The first hit always shows.
pub fn clip(text: &str, hits: Range<usize>, width: usize) -> Range<usize> {
    let offsets: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let length = offsets.len() - 1;
    if length <= width {
        return 0..text.len();
    }
    let position = |offset: usize| offsets.partition_point(|&at| at < offset);
    let (first, last) = (position(hits.start), position(hits.end));
    // From here on, the rest of the line fits after a `…`.
    let latest_start = length - width + 1;
    let mut start = position(text.len() - text.trim_start().len()).min(first);
    if last >= width {
        start = start.max(first.min(first.midpoint(last).saturating_sub(width - TRAIL)));
    }
    let start = start.min(latest_start);
    let end =
        if start == latest_start { length } else { start + width - 1 - usize::from(start > 0) };
    offsets[start]..offsets[end]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text has `lead` before `HIT` and `tail` after it.
    fn clipped(lead: &str, tail: &str) -> String {
        let text = format!("{lead}HIT{tail}");
        let shown = clip(&text, lead.len()..lead.len() + 3, WIDTH);
        let mark = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{}{}", mark(shown.start > 0), &text[shown.clone()], mark(shown.end < text.len()))
    }

    #[test]
    fn indentation_goes_first() {
        assert_eq!(
            clipped(&" ".repeat(20), &"x".repeat(85)),
            format!("…{}HIT{}", " ".repeat(11), "x".repeat(85))
        );
    }

    #[test]
    fn an_early_hit_keeps_the_start() {
        assert_eq!(clipped("a ", &"x".repeat(200)), format!("a HIT{}…", "x".repeat(94)));
    }

    #[test]
    fn any_line_fits_and_shows_its_hit() {
        for (indent, lead, tail) in itertools::iproduct!([0, 3, 120], 0..130, [0, 1, 2, 30, 150]) {
            let line = clipped(&(" ".repeat(indent) + &"é".repeat(lead)), &"ß".repeat(tail));
            assert!(line.contains("HIT"), "{line}");
            assert_eq!(line.chars().count(), WIDTH.min(indent + lead + 3 + tail), "{line}");
        }
    }
}
