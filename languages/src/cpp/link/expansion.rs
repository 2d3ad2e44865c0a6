//! Replaces macros by their bodies, and scans the result again.

use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::definition::{Argument, Definition};
use super::tally::Tally;
use crate::cpp::parse::{Token, tokenize};
use crate::limits;
use crate::quota::{OverQuota, Quota};

/// Why expansion was given up. Its text is the note that the file gets.
#[derive(Debug, thiserror::Error)]
pub enum Limit {
    #[error("macros were not expanded, since they take {0}")]
    Quota(OverQuota),
    #[error("macros were not expanded, since the included fragments are over {} MiB", limits::FRAGMENT_BYTES >> 20)]
    Fragments,
    #[error(
        "macros were not expanded, since they or includes nest more than {} deep",
        limits::EXPANSION_DEPTH
    )]
    Depth,
}

impl From<OverQuota> for Limit {
    fn from(limit: OverQuota) -> Self {
        Self::Quota(limit)
    }
}

/// Gives the text after `#define` for a macro that the files at hand do not define.
pub type FromHeaders<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

/// The macros in force at one point of a unit.
pub struct Expander<'a> {
    arena: &'a Bump,
    /// What the files at hand define. `None` after an `#undef`.
    pub own: FxHashMap<&'a str, Option<Rc<Definition<'a>>>>,
    headers: FromHeaders<'a>,
    from_headers: FxHashMap<&'a str, Option<Rc<Definition<'a>>>>,
    /// The macros being expanded, which are not expanded again within themselves.
    active: Vec<&'a str>,
    /// Set within a condition, where some words keep their operands from being expanded.
    shields_operand: Option<fn(&str) -> bool>,
    pub tally: Tally<'a>,
}

enum Pending<'a> {
    Token(Token<'a>),
    EndOfMacro,
}

impl<'a> Expander<'a> {
    /// One that knows only the macros of `headers`. Pasted names are kept in `arena`.
    pub fn new(arena: &'a Bump, headers: FromHeaders<'a>, quota: &'a Quota) -> Self {
        Self {
            arena,
            own: FxHashMap::default(),
            headers,
            from_headers: FxHashMap::default(),
            active: Vec::new(),
            shields_operand: None,
            tally: Tally { quota, held: 0, paid: 0 },
        }
    }

    /// The definition of `name` that is in force.
    pub fn definition(&mut self, name: &'a str) -> Result<Option<Rc<Definition<'a>>>, Limit> {
        if let Some(known) = self.own.get(name).or_else(|| self.from_headers.get(name)) {
            return Ok(known.clone());
        }
        let mut definition = None;
        if let Some(text) = (self.headers)(name) {
            let tokens = tokenize(text);
            self.tally.keep(&tokens)?;
            definition = tokens.get(1..).map(|rest| Rc::new(Definition::parse(rest)));
        }
        self.from_headers.insert(name, definition.clone());
        Ok(definition)
    }

    /// Whether a macro called `name` is in force.
    pub fn is_defined(&self, name: &str) -> bool {
        self.own.get(name).map_or_else(|| (self.headers)(name).is_some(), Option::is_some)
    }

    /// Expands `tokens`, but leaves as it is the name or the parentheses after each `operator`.
    pub fn expand_but_operands(
        &mut self,
        tokens: &[Token<'a>],
        operator: fn(&str) -> bool,
    ) -> Result<Vec<Token<'a>>, Limit> {
        let mut out = Vec::new();
        self.shields_operand = Some(operator);
        let outcome = self.expand(tokens, &mut out, 0);
        self.shields_operand = None;
        outcome.map(|()| out)
    }

    /// Adds `tokens` to `out`, with their macros expanded. They stand within `depth` arguments.
    pub fn expand(
        &mut self,
        tokens: &[Token<'a>],
        out: &mut Vec<Token<'a>>,
        depth: usize,
    ) -> Result<(), Limit> {
        let held_outside = if depth == 0 { 0 } else { self.tally.held };
        let mut pending: Vec<_> = tokens.iter().rev().copied().map(Pending::Token).collect();
        while let Some(token) = self.next(&mut pending) {
            if self.shields_operand.is_some_and(|shields| shields(token.text)) {
                out.push(token);
                self.copy_operand(&mut pending, out);
                continue;
            }
            let is_candidate = token.is_word() && !self.active.contains(&token.text);
            let definition = if is_candidate { self.definition(token.text)? } else { None };
            let is_used =
                |definition: &Rc<Definition>| definition.parameters.is_none() || is_call(&pending);
            let Some(definition) = definition.filter(is_used) else {
                out.push(token);
                continue;
            };
            if depth + self.active.len() > limits::EXPANSION_DEPTH {
                return Err(Limit::Depth);
            }
            self.tally.held = held_outside + out.len() + pending.len();
            let arguments = self.arguments(&definition, &mut pending, depth)?;
            let body = definition.substitute(&token, &arguments, self.arena, &mut self.tally)?;
            self.active.push(token.text);
            pending.push(Pending::EndOfMacro);
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        self.tally.held = held_outside + out.len();
        Ok(())
    }

    fn copy_operand(&mut self, pending: &mut Vec<Pending<'a>>, out: &mut Vec<Token<'a>>) {
        let mut nesting = 0;
        while let Some(token) = self.next(pending) {
            out.push(token);
            nesting += i32::from(token.text == "(") - i32::from(token.text == ")");
            if nesting <= 0 {
                break;
            }
        }
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Token<'a>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfMacro => self.active.pop(),
            };
        }
    }

    fn arguments(
        &mut self,
        definition: &Definition<'a>,
        pending: &mut Vec<Pending<'a>>,
        depth: usize,
    ) -> Result<Vec<Argument<'a>>, Limit> {
        let Some(parameters) = definition.parameters else { return Ok(Vec::new()) };
        self.tally.quota.work(parameters as u64)?;
        let mut lists = vec![Vec::new(); parameters.max(1)];
        let (mut index, mut nesting) = (0, 0);
        self.next(pending);
        while let Some(token) = self.next(pending).filter(|token| token.text != ")" || nesting > 0)
        {
            nesting += i32::from(token.text == "(") - i32::from(token.text == ")");
            self.tally.copy(&[token])?;
            let takes_rest = definition.is_variadic && index + 1 == lists.len();
            if token.text == "," && nesting == 0 && !takes_rest {
                index += 1;
            } else if let Some(list) = lists.get_mut(index) {
                list.push(token);
            }
        }
        let argument = |(index, written): (usize, Vec<Token<'a>>)| {
            let mut expanded = Vec::new();
            if definition.expands(index) {
                self.expand(&written, &mut expanded, depth + 1)?;
            }
            Ok(Argument { written, expanded })
        };
        lists.into_iter().enumerate().map(argument).collect()
    }
}

fn is_call(pending: &[Pending]) -> bool {
    let mut tokens = pending.iter().rev().filter_map(|item| match item {
        Pending::Token(token) => Some(token.text),
        Pending::EndOfMacro => None,
    });
    tokens.next() == Some("(")
}
