//! What the resolver needs in order to evaluate a piece of code.

use super::locals::Locals;
use super::model::Scope;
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
}
