//! Walks a unit's directives and code.
//!
//! The root keeps all the arms of its conditionals, since any may be built. A fragment's are
//! evaluated, since they are how its includer picks a part of it.

use std::rc::Rc;

use bumpalo::Bump;
use concord_model::{Name, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use super::condition;
use super::definition::{Definition, group_length};
use super::expansion::{Expander, FromHeaders, Limit};
use super::tally::BYTES_IN_A_STEP;
use crate::cpp::analyse::directives::{Part, is_include, parts, runs};
use crate::cpp::parse::{Token, spell, tokenize_without_tables};
use crate::limits;
use crate::quota::Quota;

/// How much of a condition a note quotes.
const QUOTED_BYTES: usize = 80;

/// One file of a unit.
pub struct Input<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The length of its text.
    pub size: usize,
    /// The places where a macro would stand for declarations.
    pub sites: FxHashSet<Place>,
    /// The input that each line includes.
    pub fragments: FxHashMap<u32, usize>,
    /// Its includes that lead to files of the tree, as they are written.
    pub found: FxHashSet<&'a str>,
}

/// Makes one run of tokens from the files of a unit.
pub struct Preprocessor<'a> {
    expander: Expander<'a>,
    inputs: &'a [Input<'a>],
    out: Vec<Token<'a>>,
    /// A note on the first condition that could not be evaluated.
    pub problem: Option<String>,
}

/// The state of the conditionals that are open.
#[derive(Default)]
struct Arms(Vec<Arm>);

#[derive(Clone, Copy, PartialEq)]
enum Arm {
    Taken,
    Awaited,
    Passed,
}

impl Arms {
    fn is_on(&self) -> bool {
        self.0.last().is_none_or(|&arm| arm == Arm::Taken)
    }

    /// Follows the directive `name`. Its condition is asked for only if it decides anything.
    fn follow(
        &mut self,
        name: &str,
        holds: impl FnOnce() -> Result<bool, Limit>,
    ) -> Result<(), Limit> {
        match name {
            "if" | "ifdef" | "ifndef" => {
                self.0.push(if self.is_on() { Arm::Awaited } else { Arm::Passed })
            }
            "elif" | "elifdef" | "elifndef" | "else" => {}
            "endif" => return Ok(_ = self.0.pop()),
            _ => return Ok(()),
        }
        match self.0.last_mut() {
            Some(arm @ Arm::Taken) => *arm = Arm::Passed,
            Some(arm @ Arm::Awaited) if name == "else" || holds()? => *arm = Arm::Taken,
            _ => {}
        }
        Ok(())
    }
}

fn define<'a>(expander: &mut Expander<'a>, directive: &str, arguments: &[Token<'a>]) {
    if let ("define" | "undef", [name, rest @ ..]) = (directive, arguments) {
        let definition = (directive == "define").then(|| Rc::new(Definition::parse(rest)));
        expander.own.insert(name.text, definition);
    }
}

/// The macros that a header leaves defined, each as the text after its `#define`. Where the
/// conditionals leave a macro out, its first definition stands in.
pub fn exports<'a>(
    text: &str,
    found: &FxHashSet<&str>,
    undefined_by_include: impl Fn(u32) -> &'a [Name],
) -> FxHashMap<Name, Name> {
    let (quota, arena) = (Quota::new(limits::cpp_cost(text.len())), Bump::new());
    // A header that passes its quota here did so when it was analysed, and has a note.
    let tokens = tokenize_without_tables(text, 0, &[], &quota).unwrap_or_default();
    let (mut expander, mut arms) = (Expander::new(&arena, &|_| None, &quota), Arms::default());
    let mut exports = FxHashMap::default();
    for part in parts(&tokens) {
        let Part::Directive { name, arguments } = part else { continue };
        // An arm whose condition has no value, or costs too much, is left out like a false one.
        _ = arms.follow(name, || {
            let value =
                condition::holds(&mut expander, name, arguments, &|file| found.contains(file));
            Ok(value? == Some(true))
        });
        if arms.is_on() {
            define(&mut expander, name, arguments);
        }
        match (name, arguments.first()) {
            ("define", Some(first)) if arms.is_on() || !exports.contains_key(first.text) => {
                exports.insert(first.text.into(), spell(arguments));
            }
            ("include", Some(first)) => {
                undefined_by_include(first.line).iter().for_each(|name| _ = exports.remove(name))
            }
            ("undef", Some(first)) if arms.is_on() => _ = exports.remove(first.text),
            _ => {}
        }
    }
    exports
}

impl<'a> Preprocessor<'a> {
    /// The first of `inputs` is the root.
    pub fn new(
        arena: &'a Bump,
        inputs: &'a [Input<'a>],
        headers: FromHeaders<'a>,
        quota: &'a Quota,
    ) -> Self {
        Self {
            expander: Expander::new(arena, headers, quota),
            inputs,
            out: Vec::new(),
            problem: None,
        }
    }

    /// The root's tokens, its directives among them, with macros and fragments in their places.
    pub fn root(&mut self) -> Result<Vec<Token<'a>>, Limit> {
        let root = &self.inputs[0];
        // One copy of them was paid for as they were read.
        self.expander.tally.paid = root.tokens.len();
        self.out.reserve(root.tokens.len());
        for run in runs(&root.tokens) {
            match Part::of(run) {
                Part::Code(code) => self.code(root, code, false)?,
                Part::Directive { name, arguments } => {
                    self.out.extend(run);
                    self.directive(root, name, arguments, 0)?;
                }
            }
        }
        // The analysis copies the tokens, and spells some of them out.
        self.expander.tally.keep(&self.out)?;
        Ok(std::mem::take(&mut self.out))
    }

    fn directive(
        &mut self,
        input: &Input,
        name: &str,
        arguments: &[Token<'a>],
        depth: usize,
    ) -> Result<(), Limit> {
        define(&mut self.expander, name, arguments);
        match arguments.first().and_then(|first| input.fragments.get(&first.line)) {
            Some(&fragment) if fragment > 0 && is_include(name) => {
                self.fragment(&self.inputs[fragment], depth + 1)
            }
            _ => Ok(()),
        }
    }

    fn fragment(&mut self, input: &'a Input<'a>, depth: usize) -> Result<(), Limit> {
        if depth > limits::EXPANSION_DEPTH {
            return Err(Limit::Depth);
        }
        let steps = 1 + input.tokens.len() + input.size / BYTES_IN_A_STEP;
        self.expander.tally.quota.work(steps as u64)?;
        let mut arms = Arms::default();
        for part in parts(&input.tokens) {
            match part {
                Part::Code(code) if arms.is_on() => self.code(input, code, true)?,
                Part::Code(_) => {}
                Part::Directive { name, arguments } => {
                    arms.follow(name, || self.holds(input, name, arguments))?;
                    if arms.is_on() {
                        self.directive(input, name, arguments, depth)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn holds(&mut self, input: &Input, name: &str, condition: &[Token<'a>]) -> Result<bool, Limit> {
        let has_file = |file: &str| input.found.contains(file);
        let value = condition::holds(&mut self.expander, name, condition, &has_file)?;
        if value.is_none() && self.problem.is_none() {
            let condition = spell(condition);
            let start = &condition[..condition.floor_char_boundary(QUOTED_BYTES)];
            self.problem = Some(format!(
                "`#{name} {start}` in an included file has no value, and counts as false"
            ));
        }
        Ok(value == Some(true))
    }

    fn code(&mut self, input: &Input, code: &[Token<'a>], is_fragment: bool) -> Result<(), Limit> {
        if is_fragment {
            self.expander.tally.held = self.out.len();
            self.expander.tally.copy(code)?;
        }
        let (mut at, mut copied) = (0, 0);
        while let Some(token) = code.get(at) {
            at += 1;
            let is_use = token.is_word()
                && (input.sites.contains(&token.start())
                    || (is_fragment && self.expander.own.contains_key(token.text)));
            if !is_use || self.expander.definition(token.text)?.is_none() {
                continue;
            }
            let start = at - 1;
            while code.get(at).is_some_and(|next| next.text == "(") {
                // A directive interrupts the arguments, so the rest is left as it is.
                let Some(length) = group_length(&code[at..]) else {
                    self.out.extend(&code[copied..]);
                    return Ok(());
                };
                at += length;
            }
            self.out.extend(&code[copied..start]);
            self.expander.expand(&code[start..at], &mut self.out, 0)?;
            copied = at;
        }
        self.out.extend(&code[copied..]);
        Ok(())
    }
}
