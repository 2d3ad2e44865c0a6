//! What names in C and C++ lead to. The marks are explained in `support/marks.rs`.

mod bases;
mod bodies;
mod conditions;
mod cpp20;
mod declarators;
mod expressions;
mod guesses;
mod library;
mod locals;
mod lookup;
mod macros;
mod members;
mod namespaces;
mod operators;
mod overloads;
mod ranks;
mod tables;
mod templates;
mod unspelled;
mod written_types;

use crate::support::check_jumps;

/// Checks the jumps of one C++ file.
#[track_caller]
fn check(source: &str) {
    check_jumps(&format!("//- t/a.cpp\n{source}"));
}

/// As [`check`], after two classes that each have an `id`. So `x.‹a›id` says that `x` is known to
/// be an `A`, and `x.‹b›id` a `B`.
#[track_caller]
fn check_types(source: &str) {
    check(&format!("struct A {{ int «a»id; }}; struct B {{ int «b»id; }};\n{source}"));
}
