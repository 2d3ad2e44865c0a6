//! The macros that a file sees, and a body's tokens with those macros expanded.

use std::cell::RefCell;
use std::rc::Rc;

use bumpalo::Bump;
use concord_model::{Flags, Kind, LineIndex, Name};
use itertools::Itertools;

use super::context::Context;
use super::namesakes::shortlist;
use super::resolver::Resolver;
use super::scope::{Found, Scope, Want};
use super::view::Sight;
use crate::cpp::lexical::SYNTAX;
use crate::cpp::link::Expander;
use crate::cpp::parse::{Token, looks_like_macro};
use crate::limits;
use crate::quota::Quota;
use crate::resolve::{Decl, nearest};

/// Of a header's several definitions of one macro, the longest among so many is expanded.
const DEFINITIONS_COMPARED: usize = 4;

/// How a name stands in the arguments of a macro.
#[derive(PartialEq)]
pub enum Passed {
    /// It is at an end of an argument, where the macro can paste to it or select it as a member.
    ToKnown,
    /// It is a whole argument of what looks like a macro, but is not in sight.
    ToUnknown,
}

impl Resolver<'_> {
    /// The definitions of a macro in the nearest file in sight.
    pub fn macros(&mut self, name: &str, sight: Sight) -> Rc<[Decl]> {
        if let Some(known) = self.view(sight.file).macros.get(name) {
            return known.clone();
        }
        let (holders, closure) = (self.holders("", name), self.view(sight.file).closure.clone());
        let defining = holders
            .iter()
            .filter(|one| one.kind == Kind::Macro && closure.files.contains(&one.file));
        let files = defining.map(|one| one.file).collect_vec();
        let symbols =
            nearest(self.codebase, sight.file, &files).and_then(|file| self.symbols(file));
        let all = symbols
            .iter()
            .flat_map(|symbols| symbols.named(name))
            .filter(|decl| decl.kind == Kind::Macro);
        let macros = shortlist(all.collect());
        self.view(sight.file).macros.entry(Name::from(name)).or_insert(macros.into()).clone()
    }

    /// The definitions of `name` that the reader may use. One with parameters needs `is_called`.
    pub fn usable_macros(&mut self, name: &str, is_called: bool) -> Vec<Decl> {
        let macros = self.macros(name, Sight::of(self.reader.id));
        macros
            .iter()
            .filter(|decl| is_called || !decl.flags.contains(Flags::CALLABLE))
            .cloned()
            .collect()
    }

    /// Whether a macro may give the name at `at` another meaning than it seems to have.
    pub fn passed_to_macro(&mut self, context: &Context, at: usize) -> Option<Passed> {
        let code = context.code;
        let starts = matches!(code.text_before(at), "(" | ",");
        let ends = matches!(code.text(at + 1), ")" | ",");
        let open = code.enclosing(at).filter(|&open| (starts || ends) && code.text(open) == "(")?;
        let name =
            Some(code.text_before(open)).filter(|_| code.is_identifier(open.wrapping_sub(1)))?;
        if !self.usable_macros(name, true).is_empty() {
            return Some(Passed::ToKnown);
        }
        // After a type, it is a variable's name.
        let is_declared = code.is_identifier(open.wrapping_sub(2));
        let is_unknown =
            starts && ends && looks_like_macro(name) && !name.starts_with("__") && !is_declared;
        (is_unknown
            && matches!(self.found_at(context, open - 1, Want::Anything), (Found::Nothing, None)))
        .then_some(Passed::ToUnknown)
    }

    /// `tokens` with their macros expanded. `None` if they have none, or if that costs too much.
    pub fn expand<'a>(
        &mut self,
        tokens: &[Token<'a>],
        scope: &Scope,
        arena: &'a Bump,
    ) -> Option<Vec<Token<'a>>> {
        let redefinitions = self.lines_of_definitions();
        let part_of = |token: &Token| redefinitions.partition_point(|&line| line < token.line);

        let (this, quota) = (RefCell::new(self), Quota::new(limits::BODY_EXPANSION));
        let (mut expanded, mut has_macro) = (Vec::new(), false);
        // A body may define a macro again between two uses.
        for part in tokens.chunk_by(|a, b| part_of(a) == part_of(b)) {
            let definition = |name: &str| {
                let text = this.borrow_mut().definition_text(name, part[0].line, scope)?;
                Some(&*arena.alloc_str(&text))
            };
            let mut out = Vec::new();
            Expander::new(arena, &definition, &quota).expand(part, &mut out, 0).ok()?;
            has_macro |=
                !out.iter().map(|token| token.text).eq(part.iter().map(|token| token.text));
            expanded.extend(
                out.iter().map(|token| Token { text: arena.alloc_str(token.text), ..*token }),
            );
        }
        has_macro.then_some(expanded)
    }

    /// The lines on which the reader defines a macro, in order.
    fn lines_of_definitions(&mut self) -> Rc<[u32]> {
        let reader = self.reader.id;
        if self.view(reader).macro_lines.is_none() {
            let own = self.symbols(reader);
            let macros = own
                .iter()
                .flat_map(|own| &own.table.symbols)
                .filter(|symbol| symbol.kind == Kind::Macro);
            self.view(reader).macro_lines =
                Some(macros.map(|symbol| symbol.line).sorted().collect());
        }
        self.view(reader).macro_lines.clone().unwrap_or_default()
    }

    /// What follows `#define` for the macro `name`, as it is in force on `line` of the reader.
    fn definition_text(&mut self, name: &str, line: u32, scope: &Scope) -> Option<Rc<str>> {
        let all = self.macros(name, Sight::of(self.reader.id));
        // These are understood as they stand. Any other in lower case may be one that no build uses.
        if all.is_empty()
            || matches!(name, "NULL" | "offsetof" | "assert" | "true" | "false")
            || SYNTAX.is_keyword(name)
            || (!looks_like_macro(name) && self.is_declared_in_sight(scope, name))
        {
            return None;
        }
        let mut candidates = all.iter().collect_vec();
        if all[0].file() == self.reader.id {
            candidates.retain(|decl| decl.line < line);
            // With no `#undef` between them, they are the arms of a conditional.
            if all[0].home.table.needs.undefined.iter().any(|undefined| undefined == name) {
                candidates = Vec::from_iter(candidates.pop());
            }
        }
        let texts =
            candidates.into_iter().take(DEFINITIONS_COMPARED).map(|decl| self.macro_text(decl));
        texts.max_by_key(|text| text.len())
    }

    fn is_declared_in_sight(&mut self, scope: &Scope, name: &str) -> bool {
        matches!(self.lookup(scope, name, Want::Anything), Found::Members(members) if self.sees(scope.file, &members[0].decl))
    }

    fn macro_text(&mut self, decl: &Decl) -> Rc<str> {
        if !self.macro_texts.contains_key(decl) {
            let text = self.codebase.text(decl.file(), decl.line..=decl.last_line);
            let (first_line, text) = self.or_fail(text);
            let lines = LineIndex::from_line(first_line, &text);
            let start =
                lines.line(decl.line).map(|line| line.start + decl.place().offset_in_line());
            let end = lines.line(decl.last_line).map_or(text.len(), |line| line.end);
            let definition = start.and_then(|start| text.get(start..end)).unwrap_or_default();
            self.macro_texts.insert(decl.clone(), definition.into());
        }
        self.macro_texts[decl].clone()
    }
}
