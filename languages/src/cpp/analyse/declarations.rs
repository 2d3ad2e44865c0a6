//! Functions, variables, fields and typedefs.

use std::ops::Range;

use concord_model::{Arity, Flags, Kind, Name, Role, Symbol};
use itertools::Itertools;

use super::scopes::{Reader, Statement};
use crate::cpp::parse::{
    Declarator, DeclaratorContext, Marks, Shape, Specifiers, looks_like_macro,
};

/// A longer initialiser is not kept to tell the type of an `auto`.
const LONGEST_DEDUCED: usize = 40;

/// The type that the declarators of one statement share.
#[derive(Clone, Copy)]
pub(super) struct SharedType<'t> {
    pub name: &'t str,
    pub is_const: bool,
}

/// A function from its parameters on.
#[derive(Default)]
struct Tail {
    parameters: Range<usize>,
    end: usize,
    has_code: bool,
    is_defined: bool,
    /// It says so after a result type.
    overrides: bool,
    returns: Option<Range<usize>>,
    body: Range<usize>,
}

impl<'a> Reader<'_, 'a> {
    /// Reads the declaration that starts at `at`, and returns where the next statement starts.
    pub fn declaration(&mut self, mut statement: Statement<'a>, at: usize) -> usize {
        let code = self.code;
        let Some(shape) = statement.shape(code, at) else {
            return self.recover(at..at, &statement);
        };
        statement.specifiers |= shape.specifiers;
        if let Some(end) = self.old_style_function(&statement, at..shape.stop) {
            return end;
        }
        if let Some(end) = self.structured_binding(&statement, &shape) {
            return end;
        }
        let Some(declaration) = shape.declaration(code) else {
            return self.recover(at..shape.stop, &statement);
        };
        let ty = declaration.spell_type(code);
        let marks = declaration.declarator.marks(code, at);
        let end =
            self.declarator(&statement, ty.as_deref(), marks, declaration.declarator, shape.stop);
        match ty {
            Some(name) if code.text(end - 1) == "," => {
                let ty = SharedType { name: &name, is_const: marks.consts & 1 != 0 };
                self.declarators(&statement, end, ty)
            }
            _ => end,
        }
    }

    /// Reads declarators of the type `ty`, up to the statement's end.
    pub fn declarators(
        &mut self,
        statement: &Statement<'a>,
        mut at: usize,
        ty: SharedType,
    ) -> usize {
        let code = self.code;
        while self.may_go_on()
            && let Some(shape) = statement.shape(code, at)
            && let Some(declarator) = shape.declarator(code)
        {
            let mut marks = declarator.marks(code, at);
            marks.consts |= u8::from(ty.is_const);
            at = self.declarator(statement, Some(ty.name), marks, declarator, shape.stop);
            if code.text(at - 1) != "," {
                return at;
            }
        }
        self.skip(at, statement)
    }

    /// Reads `auto [a, b] = whole;`, if `shape` is the start of that.
    fn structured_binding(&mut self, statement: &Statement, shape: &Shape) -> Option<usize> {
        let code = self.code;
        if code.text_before(shape.stop) != "]" {
            return None;
        }
        let open = shape.type_id(code).filter(|written| written.is_auto(code))?.end;
        let end = (code.text(open) == "[").then(|| self.statement_end(open, statement))?;
        for name in code.items_inside(open).filter(|name| code.is_identifier(name.start)) {
            self.add(self.symbol(statement, name.start, Kind::Variable, end));
        }
        Some(end)
    }

    /// Where to go on after a statement whose `head` could not be read. A macro or a line is dropped.
    fn recover(&mut self, head: Range<usize>, statement: &Statement) -> usize {
        let (code, at) = (self.code, head.start);
        if code.is_identifier(at) && code.text(at + 1) == "(" {
            self.suspect_macro(at);
            return code.after(at + 1);
        }
        let next_line =
            code.terms(head).skip(1).find(|&at| code.starts_line(at) && code.is_word(at));
        next_line.unwrap_or_else(|| self.skip(at, statement))
    }

    /// Records the declarator whose shape ends at `stop`, and returns the index after the `,`, `;`
    /// or body that ends it. `ty` is the type before it, if one is written.
    fn declarator(
        &mut self,
        statement: &Statement,
        ty: Option<&str>,
        marks: Marks,
        declarator: Declarator,
        stop: usize,
    ) -> usize {
        let code = self.code;
        let mut symbol = self.symbol(statement, declarator.name, Kind::Variable, stop);
        symbol.name = declarator.spell_name(code);
        symbol.qualifier = code.qualifier(declarator.qualifier..declarator.name);
        symbol.ty = marks.spell(ty.unwrap_or(""));
        symbol.flags.set(Flags::CALLABLE, declarator.is_callable);
        if statement.specifiers.contains(Specifiers::STATIC) {
            symbol.flags |=
                if statement.scope.class.is_some() { Flags::STATIC } else { Flags::FILE_LOCAL };
        }
        match declarator.parameters {
            Some(open) if !statement.specifiers.contains(Specifiers::TYPEDEF) => {
                let tail = self.tail(code.inside(open), stop, statement);
                if ty.is_none() && symbol.name.starts_with("operator ") {
                    symbol.ty = code.spell(declarator.name + 1..open);
                } else if matches!(ty, Some("auto" | "decltype(auto)")) {
                    symbol.ty = self.result_type(&tail).unwrap_or(symbol.ty);
                }
                self.function(statement, symbol, ty.is_some(), &tail);
                tail.end
            }
            _ => self.variable(statement, symbol, ty.unwrap_or(""), stop),
        }
    }

    /// Records a variable, a field or a typedef, and returns the index after its `,` or `;`.
    fn variable(
        &mut self,
        statement: &Statement,
        mut symbol: Symbol,
        ty: &str,
        stop: usize,
    ) -> usize {
        let (code, has) = (self.code, |specifier| statement.specifiers.contains(specifier));
        let last = code.find(stop..statement.limit, &[",", ";"]);
        let is_initialised = stop < last || code.text(stop - 1) == ")";
        if has(Specifiers::TYPEDEF) {
            symbol.kind = Kind::Typedef;
        } else if statement.scope.class.is_some() {
            symbol.kind = Kind::Field;
            if has(Specifiers::STATIC) && !has(Specifiers::INLINE) && !is_initialised {
                symbol.role = Role::Declaration;
            }
        } else if has(Specifiers::EXTERN) && stop == last {
            symbol.role = Role::Declaration;
        }
        if code.text(stop) == "=" && last - stop < LONGEST_DEDUCED {
            let value = || code.spell(stop + 1..last);
            let is_constant = has(Specifiers::STATIC) || has(Specifiers::INLINE);
            match ty {
                "auto" => symbol.ty = format!("decltype({})", value()).into(),
                // A trait's value chooses among specialisations and overloads.
                "bool" if is_constant => symbol.signature = value(),
                _ => {}
            }
        }
        symbol.last_line = code.line(last).max(symbol.line);
        self.add(symbol);
        last + 1
    }

    /// Records a function, unless it proves to be a macro's use.
    fn function(&mut self, statement: &Statement, mut symbol: Symbol, has_type: bool, tail: &Tail) {
        let is_friend = statement.specifiers.contains(Specifiers::FRIEND);
        let owner = symbol.qualifier.rsplit("::").next().filter(|owner| !owner.is_empty());
        let class = owner.or(statement.scope.class.filter(|_| !is_friend));
        let is_structor = class == Some(&symbol.name) || symbol.name.starts_with('~');
        let is_conversion = symbol.name.starts_with("operator ");
        let is_member = class.is_some_and(|class| {
            is_structor || owner.is_none() || !self.namespaces.contains(class)
        });
        symbol.kind = if is_member { Kind::Method } else { Kind::Function };
        symbol.role = if tail.is_defined { Role::Definition } else { Role::Declaration };
        if !has_type && !is_structor && !is_conversion {
            // With no type it is a macro's use, or else a function in old C.
            self.suspect_macro(tail.parameters.start.saturating_sub(2));
            if !tail.has_code {
                return;
            } else if looks_like_macro(&symbol.name) {
                symbol.role = Role::Lookup;
            }
        }
        if is_structor {
            symbol.ty = Name::default();
        }
        symbol.signature = self.signature(tail.parameters.clone());
        symbol.arity = self.arity(tail.parameters.clone());
        symbol.last_line = self.code.line(tail.end - 1).max(symbol.line);
        let is_specialised = statement.parameters.as_ref().is_some_and(Vec::is_empty);
        symbol.flags.set(Flags::SPECIALIZATION, is_specialised);
        symbol.flags.set(Flags::HAS_CODE, tail.has_code);
        let has = |specifier| statement.specifiers.contains(specifier);
        symbol.flags.set(Flags::VIRTUAL, has(Specifiers::VIRTUAL) || tail.overrides);
        symbol.flags.set(Flags::CONST, has(Specifiers::CONST));
        symbol.flags.set(Flags::EXPLICIT, has(Specifiers::EXPLICIT));
        if is_friend {
            symbol.flags |= Flags::FRIEND;
            // A friend is a member of the nearest namespace.
            while let Some(class) = self.analysis.parent(&symbol)
                && class.kind != Kind::Namespace
            {
                symbol.parent = class.parent;
            }
        }
        self.add(symbol);
    }

    /// What an `auto` function gives: the type after `->`, or that of a short `return`.
    fn result_type(&self, tail: &Tail) -> Option<Name> {
        let code = self.code;
        if let Some(returns) = tail.returns.clone() {
            return Some(code.spell(returns));
        }
        let value =
            code.returned(tail.body.clone()).filter(|value| value.len() < LONGEST_DEDUCED)?;
        Some(format!("decltype({})", code.spell(value)).into())
    }

    /// The parameters as they are written, without their defaults.
    fn signature(&self, parameters: Range<usize>) -> Name {
        let code = self.code;
        let declared = |item: Range<usize>| code.spell(item.start..code.find(item, &["="]));
        code.items(parameters).map(declared).join(", ").into()
    }

    fn arity(&self, parameters: Range<usize>) -> Arity {
        let code = self.code;
        let mut arity = Arity::default();
        if parameters.len() == 1 && code.text(parameters.start) == "void" {
            return arity;
        }
        for parameter in code.items(parameters) {
            let mark = code.find(parameter.clone(), &["=", "..."]);
            arity.least = arity.least.saturating_add(u8::from(mark == parameter.end));
            let is_pack = mark < parameter.end && code.text(mark) == "...";
            arity.most = if is_pack { u8::MAX } else { arity.most.saturating_add(1) };
        }
        arity
    }

    fn tail(&self, parameters: Range<usize>, mut at: usize, statement: &Statement) -> Tail {
        let code = self.code;
        let mut tail = Tail { parameters, ..Tail::default() };
        let mut in_initialisers = false;
        while at < statement.limit {
            at = match code.text(at) {
                "->" if tail.returns.is_none() => {
                    let ends = ["{", ";", "=", "requires", "override", "final"];
                    tail.returns.insert(at + 1..code.find(at..statement.limit, &ends)).end
                }
                "requires" => code.after_constraint(at),
                "override" | "final" => {
                    tail.overrides = true;
                    at + 1
                }
                "default" | "delete" => {
                    tail.is_defined = true;
                    at + 1
                }
                ":" => {
                    in_initialisers = true;
                    at + 1
                }
                // `: member{1}` is no body.
                "{" if in_initialisers
                    && matches!(code.text(code.after(at)), "{" | "," | "...") =>
                {
                    code.after(at)
                }
                "{" => {
                    (tail.has_code, tail.is_defined) = (true, true);
                    tail.body = code.inside(at);
                    at = code.partner(at);
                    while code.text(at + 1) == "catch" {
                        at = code.partner(code.after(at + 2));
                    }
                    break;
                }
                ";" => break,
                "," if !in_initialisers => break,
                _ => code.after_term(at),
            };
        }
        Tail { end: at + 1, ..tail }
    }

    /// Reads `int add(a, b) int a; int b; { ... }`, if `head` is the start of that.
    fn old_style_function(&mut self, statement: &Statement, head: Range<usize>) -> Option<usize> {
        let code = self.code;
        let mut open = code.find(head.clone(), &["("]);
        let mut head_end = code.after(open);
        // It may give a pointer to a function, as `int (*pick(kind))()` does.
        if code.text(open + 1) == "*" && code.text(head_end) == "(" {
            (open, head_end) = (code.find(code.inside(open), &["("]), code.after(head_end));
        }
        let mut next = head_end;
        let is_name = |name: Range<usize>| name.len() == 1 && code.is_word(name.start);
        if next >= head.end || !code.items_inside(open).all(is_name) {
            return None;
        }
        for _ in code.items_inside(open) {
            next = self.statement_end(next, statement);
            if code.text(next) == "{" {
                // As in a class, the parentheses cannot be an initialiser.
                let shape = Shape::read(code, head.start..head_end, DeclaratorContext::Member)?;
                let declaration = shape.declaration(code)?;
                let (ty, declarator) = (declaration.spell_type(code), declaration.declarator);
                let marks = declarator.marks(code, head.start);
                return Some(self.declarator(statement, ty.as_deref(), marks, declarator, next));
            }
        }
        None
    }
}
