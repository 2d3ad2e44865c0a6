//! Reads a postfix expression, such as `a.b()->c::d`, backwards from its end. No name is looked up.

use crate::cpp::parse::{Code, operator_end};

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
    ends_lambda_or_requirement(code, at)
        || (code.text_before(at) == ")" && {
            let open = code.partner(at - 1);
            let name = operand_start(code, open).map_or(open, |name| chain_start(code, name));
            code.text_before(name) == "auto"
        })
}

/// Whether the tokens just before the `->` at `at` show that it selects no member.
fn ends_lambda_or_requirement(code: &Code, at: usize) -> bool {
    match code.text_before(at) {
        "const" | "noexcept" | "mutable" | "constexpr" | "consteval" => true,
        // `{ t.size() } -> Small`
        "}" => operand_start(code, at).is_none(),
        ")" => follows_captures(code, code.partner(at - 1)),
        _ => false,
    }
}

/// Whether the `(` at `open` follows a lambda's `[...]` or `[...]<...>`.
fn follows_captures(code: &Code, open: usize) -> bool {
    let end = if code.text_before(open) == ">" { angles_start(code, open - 1) } else { Some(open) };
    end.is_some_and(|end| {
        code.text_before(end) == "]" && operand_start(code, code.partner(end - 1)).is_none()
    })
}

/// The `<` of the template arguments that the `>` at `close` ends.
fn angles_start(code: &Code, close: usize) -> Option<usize> {
    const LONGEST_ARGUMENTS: usize = 200;
    let earlier = code.earlier(close).take(LONGEST_ARGUMENTS);
    let mut earlier = earlier.take_while(|&at| !matches!(code.text(at), ";" | "(" | "{"));
    let may_open = |at: usize| code.is_word(at.wrapping_sub(1)) || code.text_before(at) == "]";
    earlier.find(|&at| may_open(at) && code.after_angles(at) == Some(close + 1))
}

/// The start of the name or bracketed expression, with its calls and subscripts, that ends before `end`.
pub fn operand_start(code: &Code, mut end: usize) -> Option<usize> {
    let mut start = None;
    while let Some(last) = end.checked_sub(1) {
        // The signs of `operator<<` and `operator()` are part of a name.
        let sign_start = code.partner(last).min(last);
        let keyword = [1, 2].map(|length| sign_start.wrapping_sub(length));
        let is_name =
            |&at: &usize| code.text(at) == "operator" && operator_end(code, at) == Some(end);
        if let Some(keyword) = keyword.into_iter().find(is_name) {
            return Some(keyword);
        }
        match code.text(last) {
            "++" | "--" if start.is_none() && matches!(code.text(end), "->" | "." | "[") => {
                end = last
            }
            ")" | "]" | "}" if code.partner(last) < last => {
                let open = code.partner(last);
                let before = code.text_before(open);
                let is_named = code.is_identifier(open.wrapping_sub(1)) || before == ">";
                if opens_condition(code, open)
                    || (code.text(last) == "}" && (!is_named || start.is_some()))
                {
                    break;
                }
                (start, end) = (if code.text(last) == ")" { Some(open) } else { start }, open);
            }
            ">" => match angles_start(code, last) {
                Some(open) if code.is_word(open - 1) => end = open,
                _ => break,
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
    // Where the chain starts if its first `->` proves to be that of `auto f() -> a::b`.
    let mut after_arrow = None;
    for _ in 0..LONGEST_CHAIN {
        let before = at.wrapping_sub(1 + usize::from(code.text_before(at) == "template"));
        let before = before.wrapping_sub(usize::from(code.text(before) == "~"));
        if !matches!(code.text(before), "." | "->" | "::") {
            break;
        }
        if code.text(before) == "->" {
            if ends_lambda_or_requirement(code, before) {
                break;
            }
            after_arrow = Some(at);
        }
        let is_scope = |&start: &usize| {
            code.text(before) != "::"
                || code.text(before - 1) != ")"
                || code.text(start) == "decltype"
        };
        match operand_start(code, before).filter(is_scope) {
            Some(start) => at = start,
            None => return before,
        }
    }
    after_arrow.filter(|_| code.text_before(at) == "auto").unwrap_or(at)
}

/// Whether the `(` at `open` holds the condition of a statement.
pub fn opens_condition(code: &Code, open: usize) -> bool {
    matches!(code.text_before(open), "if" | "for" | "while" | "switch" | "constexpr")
}
