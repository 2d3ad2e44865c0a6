//! What the resolver needs in order to evaluate a piece of code.

use std::cell::RefMut;

use super::locals::Locals;
use super::notes::Notes;
use super::scope::Scope;
use crate::cpp::parse::Code;

/// Tokens, and where their names are looked up.
#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub code: &'c Code<'c>,
    pub scope: &'c Scope,
    pub locals: Option<&'c Locals<'c>>,
}

impl<'c> Context<'c> {
    /// For code that has no local variables.
    pub fn new(code: &'c Code<'c>, scope: &'c Scope) -> Self {
        Self { code, scope, locals: None }
    }

    /// The notes on its body, if it has one. They must be dropped before any more is evaluated.
    pub fn notes(&self) -> Option<RefMut<'c, Notes>> {
        self.locals.map(|locals| locals.notes.borrow_mut())
    }
}
