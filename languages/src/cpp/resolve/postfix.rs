//! Reads a postfix expression, such as `a.b()->c::d`, backwards from its end. No name is looked up.

use crate::cpp::parse::Code;

/// The keywords of the named casts.
pub const CASTS: [&str; 4] = ["static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"];

/// The `.`, `->` or `::` before the name at `at`, if there is one.
pub fn selector(code: &Code, at: usize) -> Option<usize> {
    let before = at.checked_sub(1)?;
    let before = before.checked_sub(usize::from(matches!(code.text(before), "template" | "~")))?;
    let is_result = code.text(before) == "->" && is_result_arrow(code, before);
    (matches!(code.text(before), "." | "->" | "::") && !is_result).then_some(before)
}

/// Whether the `->` at `at` starts a function's or a lambda's result type.
fn is_result_arrow(code: &Code, at: usize) -> bool {
    match code.text_before(at) {
        "const" | "noexcept" | "mutable" => true,
        ")" => {
            let open = code.partner(at - 1);
            let is_lambda = code.text_before(open) == "]"
                && operand_start(code, code.partner(open - 1)).is_none();
            let name = operand_start(code, open).map_or(open, |name| chain_start(code, name));
            is_lambda || code.text_before(name) == "auto"
        }
        _ => false,
    }
}

/// The `<` of the template arguments that the `>` at `close` ends.
fn angles_start(code: &Code, close: usize) -> Option<usize> {
    const LONGEST_ARGUMENTS: usize = 200;
    let earlier = code.earlier(close).take(LONGEST_ARGUMENTS);
    let mut earlier = earlier.take_while(|&at| !matches!(code.text(at), ";" | "(" | "{"));
    earlier.find(|&at| code.is_word(at.wrapping_sub(1)) && code.after_angles(at) == Some(close + 1))
}

/// The start of the name or bracketed expression, with its calls and subscripts, that ends before `end`.
pub fn operand_start(code: &Code, mut end: usize) -> Option<usize> {
    let mut start = None;
    while let Some(last) = end.checked_sub(1) {
        match code.text(last) {
            ")" | "]" | "}" if code.partner(last) < last => {
                let open = code.partner(last);
                let before = code.text_before(open);
                let is_named = code.is_identifier(open.wrapping_sub(1)) || before == ">";
                if matches!(before, "if" | "for" | "while" | "switch" | "constexpr")
                    || (code.text(last) == "}" && (!is_named || start.is_some()))
                {
                    break;
                }
                (start, end) = (if code.text(last) == ")" { Some(open) } else { start }, open);
            }
            ">" => match angles_start(code, last) {
                Some(open) => end = open,
                None => break,
            },
            "this" | "decltype" => return Some(last),
            word if code.is_identifier(last) || CASTS.contains(&word) => return Some(last),
            _ => break,
        }
    }
    start
}

/// The start of the `a.b()->c::d` that ends with the name at `at`.
pub fn chain_start(code: &Code, mut at: usize) -> usize {
    /// A longer chain is not followed to its start, and so resolves to a guess.
    const LONGEST_CHAIN: usize = 200;
    for _ in 0..LONGEST_CHAIN {
        let before = at.wrapping_sub(1 + usize::from(code.text_before(at) == "template"));
        let before = before.wrapping_sub(usize::from(code.text(before) == "~"));
        if !matches!(code.text(before), "." | "->" | "::") {
            break;
        }
        let is_scope = |&start: &usize| {
            code.text(before) != "::"
                || code.text(before - 1) != ")"
                || code.text(start) == "decltype"
        };
        match operand_start(code, before).filter(is_scope) {
            Some(start) if is_lambda_head(code, start, before) => break,
            Some(start) => at = start,
            None => return before,
        }
    }
    at
}

/// Whether `start..end` is the `(...)` of `[...](...) ->`.
fn is_lambda_head(code: &Code, start: usize, end: usize) -> bool {
    code.text(end) == "->" && code.text(start) == "(" && code.text_before(start) == "]"
}
