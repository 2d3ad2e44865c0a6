//! What the code around a name does with it.

use concord_model::{Kind, Usage};

use super::chains::name_at;
use super::context::Context;
use super::postfix::{chain_start, opens_condition};
use crate::cpp::parse::{Code, Sign, is_builtin_type};
use crate::resolve::{Decl, Family};

/// How the name at `at` uses `decl`.
pub fn usage(context: &Context, at: usize, decl: &Decl) -> Usage {
    let code = context.code;
    let name_end = name_at(code, at).1;
    let end = code.after_angles(name_end).unwrap_or(name_end);
    match decl.family() {
        Family::Macro => Usage::Macro,
        Family::Namespace => Usage::Scope,
        Family::Type if code.text(end) == "::" => Usage::Scope,
        Family::Type => Usage::Type,
        Family::Function if code.text(end) == "(" || code.text(bracketed(code, at).1) == "(" => {
            Usage::Call
        }
        // CUDA's `kernel<<<blocks, threads>>>(...)`
        Family::Function if (code.text(end), code.text(end + 1)) == ("<<", "<") => Usage::Call,
        _ if code.text_before(chain_start(code, at)) == "using" => Usage::Other,
        Family::Function => Usage::Address,
        _ if decl.kind == Kind::Label || decl.kind == Kind::Concept => Usage::Other,
        _ if decl.is_local() && decl.place() == code.tokens[at].start() => Usage::Other,
        _ if context.locals.is_some_and(|locals| locals.is_initialised(at)) => Usage::Write,
        _ => usage_of_value(code, at),
    }
}

/// The chain that ends with the name at `at`, with any parentheses around it.
fn bracketed(code: &Code, at: usize) -> (usize, usize) {
    let (mut start, mut end) = (chain_start(code, at), at + 1);
    // `(*callback)(1)` calls it.
    if code.text_before(start) == "*" && code.text(end + 1) == "(" && code.partner(end) + 2 == start
    {
        start -= 1;
    }
    let is_plain = |open| !ends_operand(code, open) && !opens_condition(code, open);
    while code.text(end) == ")" && code.partner(end) + 1 == start && is_plain(start - 1) {
        (start, end) = (start - 1, end + 1);
    }
    (start, end)
}

fn usage_of_value(code: &Code, at: usize) -> Usage {
    let (start, end) = bracketed(code, at);
    let (before, after) = (code.text_before(start), Sign::read(code, end));
    let is_prefix = !ends_operand(code, start.wrapping_sub(1));
    match after.text {
        "(" => Usage::Call,
        "++" | "--" => Usage::Write,
        "." | "->" | "[" => Usage::Read,
        _ if matches!(before, "++" | "--") => Usage::Write,
        // What is assigned to in `*p = 0` is not `p`.
        _ if after.assigns() && before != "*" && !is_cast_before(code, start) => Usage::Write,
        _ if before == "&" && is_prefix && !is_capture(code, at) => Usage::Address,
        _ => Usage::Read,
    }
}

/// Whether the token before `at` can end an operand, so that what stands at `at` is no prefix.
fn ends_operand(code: &Code, at: usize) -> bool {
    let last = at.wrapping_sub(1);
    match code.text(last) {
        ")" => {
            let open = code.partner(last);
            let is_cast = code.text_before(last) == "*"
                || is_builtin_type(code.text_before(last))
                || code.text_before(last).ends_with("_t");
            let is_call =
                code.is_identifier(open.wrapping_sub(1)) || code.text_before(open) == "sizeof";
            is_call || !(is_cast || opens_condition(code, open))
        }
        "++" | "--" => code.is_identifier(last.wrapping_sub(1)),
        text => text == "]" || code.is_identifier(last) || code.is_literal(last),
    }
}

/// Whether a cast to a pointer stands before `at`, as in `*(char *)p = 0`.
fn is_cast_before(code: &Code, at: usize) -> bool {
    code.text_before(at) == ")" && code.text_before(code.partner(at - 1)) == "*"
}

fn is_capture(code: &Code, at: usize) -> bool {
    code.enclosing(at).is_some_and(|open| code.text(open) == "[" && !ends_operand(code, open))
}
