//! Follows a name through the selections, calls and subscripts after it, as in `a.b()->c::d`.

use std::ops::Range;

use concord_model::{Flags, Kind, Name};

use super::builtin::Builtin;
use super::context::Context;
use super::library::LIBRARY_FILE;
use super::library::TRAIT_PREFIX;
use super::literals::literal_type;
use super::locals::Source;
use super::postfix::{CASTS, chain_start, selector};
use super::resolver::Resolver;
use super::scope::{Callee, Found, Value, Want};
use super::ty::{Base, Doubt, Ty};
use super::types::likeliest;
use super::view::Sight;
use crate::cpp::parse::{
    Code, Reference, is_builtin_type, is_decltype, looks_like_macro, operator_end,
};
use crate::resolve::Decl;

/// The name that starts at `at`, and the token after it.
pub fn name_at(code: &Code, at: usize) -> (Name, usize) {
    if code.text(at) != "operator" {
        return (code.text(at).into(), at + 1);
    }
    let end = operator_end(code, at)
        .unwrap_or_else(|| code.find(at..code.tokens.len(), &[";", ",", ")"]));
    (code.operator_name(at..end), end)
}

impl Resolver<'_> {
    /// What the name at `at` means, and what it is selected from.
    pub fn found_at(&mut self, context: &Context, at: usize, want: Want) -> (Found, Option<Value>) {
        let code = context.code;
        let left = match selector(code, at) {
            Some(selector) => {
                let wanted = if code.text(selector) == "::" { Want::Type } else { Want::Anything };
                let start = chain_start(code, at).min(selector);
                let left = match code.text(selector) {
                    "::" if start == selector => Value::Namespace([].into()),
                    _ if start == selector => Value::Object(self.designated(context, selector)),
                    _ => self.chain(context, start..selector, wanted).0,
                };
                Some(self.receiver(context, left, selector))
            }
            None => self.offset_class(context, at),
        };
        (self.select(context, left.as_ref(), at, want), left)
    }

    /// The class of `offsetof(Class, member)`, if `at` is the member.
    fn offset_class(&mut self, context: &Context, at: usize) -> Option<Value> {
        let code = context.code;
        let open =
            Some(at).filter(|&at| code.text_before(at) == ",").and_then(|at| code.enclosing(at))?;
        let is_offset = matches!(code.text_before(open), "offsetof" | "__builtin_offsetof");
        is_offset.then(|| Value::Object(self.type_of(context, open + 1..at - 1)))
    }

    /// What the selector at `at` selects from: for `->`, what it leads to through any `operator->`.
    fn receiver(&mut self, context: &Context, left: Value, at: usize) -> Value {
        const LONGEST_DETOUR: usize = 4;
        if context.code.text(at) != "->" {
            return left;
        }
        let mut ty = left.ty();
        for detour in 0..LONGEST_DETOUR {
            let has_arrow = |class| !self.member(class, "operator->", Want::Anything).is_empty();
            if !ty.object_class().is_some_and(has_arrow) {
                break;
            }
            ty = match self.operate(context, Some(at).filter(|_| detour == 0), "->", &[ty]) {
                next if next.is_pointer() || !next.is_vague() => next,
                _ => self.pointee(ty).address(),
            };
        }
        Value::Object(ty.pointee())
    }

    /// What the name at `at` means after `left`, or by itself.
    fn select(&mut self, context: &Context, left: Option<&Value>, at: usize, want: Want) -> Found {
        let (code, scope) = (context.code, context.scope);
        let (name, _) = name_at(code, at);
        let Some(left) = left else {
            let local = context.locals.and_then(|locals| {
                let index = locals.find(code, at)?;
                let may_be_type = matches!(locals.all[index].source, Source::Template);
                (want == Want::Anything || may_be_type).then_some(index)
            });
            return local.map_or_else(|| self.lookup(scope, &name, want), Found::Local);
        };
        match (left, left.ty().class()) {
            (Value::Namespace(path), _) => self.qualified(path, &name, want, scope.file).into(),
            // `object.Base::member`
            (Value::Object(_), class) if code.text(code.after_term(at)) == "::" => {
                let within = class
                    .map(|class| self.member(class, &name, Want::Type))
                    .filter(|found| !found.is_empty());
                within.map_or_else(|| self.lookup(scope, &name, Want::Type), Found::Members)
            }
            (_, Some(class)) => self.member(class, &name, want).into(),
            (_, None) => Found::Nothing,
        }
    }

    /// The chain that starts `range`, and the token after it. `want` applies to its last name.
    pub fn chain(&mut self, context: &Context, range: Range<usize>, want: Want) -> (Value, usize) {
        let code = context.code;
        let (mut value, mut at) = self.chain_head(context, range.clone(), want);
        while at < range.end {
            (value, at) = match (code.text(at), value) {
                ("." | "->" | "::", left) if code.text(at + 1) != "*" => {
                    let name = code.skip(code.skip(at + 1, "template"), "~");
                    let left = self.receiver(context, left, at);
                    self.chain_name(context, Some(left), name..range.end, want)
                }
                // `Row (*make)(int)` declares a pointer.
                ("(", ty @ Value::Type(_))
                    if code.text(at + 1) == "*" && code.text(code.after(at)) == "(" =>
                {
                    return (ty, at);
                }
                ("(", callee) | ("{", callee @ Value::Type(_)) => (
                    Value::Object(self.nested(|this| this.call(context, callee, at))),
                    code.after(at),
                ),
                ("[", left) => {
                    let is_class = left.ty().object_class().is_some();
                    let index = if is_class {
                        self.expression(context, code.inside(at))
                    } else {
                        Ty::default()
                    };
                    (
                        Value::Object(self.operate(context, Some(at), "[]", &[left.ty(), index])),
                        code.after(at),
                    )
                }
                (sign @ ("++" | "--"), left) => {
                    let operands = [left.ty(), Builtin::Int.into()];
                    (Value::Object(self.operate(context, Some(at), sign, &operands)), at + 1)
                }
                (_, value) => return (value, at),
            };
        }
        (value, at)
    }

    /// What a chain starts with, and where that ends.
    fn chain_head(&mut self, context: &Context, range: Range<usize>, want: Want) -> (Value, usize) {
        let (code, at) = (context.code, range.start);
        let object = |ty, end| (Value::Object(ty), end);
        match code.text(at) {
            "::" => (Value::Namespace([].into()), at),
            "." => object(self.designated(context, at), at),
            "this" => object(context.scope.this().map(Ty::address).unwrap_or_default(), at + 1),
            truth @ ("true" | "false") => object(Base::Truth(truth == "true").into(), at + 1),
            "nullptr" => object(Builtin::Null.into(), at + 1),
            "NULL" => object(Base::Number(0).into(), at + 1),
            "typename" if !code.is_identifier(at) => {
                self.chain_head(context, at + 1..range.end, want)
            }
            text if code.is_literal(at) => {
                let end = (at..range.end).find(|&at| !code.is_literal(at)).unwrap_or(range.end);
                let has_suffix = end < range.end && code.is_word(end) && !code.tokens[end].spaced;
                if has_suffix {
                    object(Ty::default(), end + 1)
                } else {
                    object(literal_type(text), end)
                }
            }
            "(" => object(self.bracketed(context, at), code.after(at)),
            "{" => {
                let items = self.arguments(context, at).filter(|_| code.text(at + 1) != ".");
                object(
                    items.map(|items| Base::List(self.list_of(&items)).into()).unwrap_or_default(),
                    code.after(at),
                )
            }
            "[" => {
                let body = code.find(at..range.end, &["{", ";"]);
                let result = match code.find(at..body, &["->"]) {
                    arrow if arrow < body => self.type_of(context, arrow + 1..body),
                    _ => self
                        .expression(context, code.returned(code.inside(body)).unwrap_or(0..0))
                        .decayed(),
                };
                object(self.function_returning(result), code.after(body))
            }
            word if is_decltype(word) => (
                Value::Type(self.type_of_operand(context, code.inside(at + 1))),
                code.after(at + 1),
            ),
            word if is_builtin_type(word) => {
                (Value::Type(self.type_at(context, at..at + 1)), at + 1)
            }
            cast if CASTS.contains(&cast) => {
                let end = code.after_term(at);
                object(self.type_of(context, at + 2..end - 1), code.after(end))
            }
            _ if code.is_identifier(at) || code.text(at) == "operator" => {
                let left = self.offset_class(context, at);
                self.chain_name(context, left, range, want)
            }
            _ => (Value::default(), code.after(at)),
        }
    }

    /// The type of `(a, b)`, or of GNU's `({ a; b; })`.
    fn bracketed(&mut self, context: &Context, open: usize) -> Ty {
        let code = context.code;
        let last = if code.text(open + 1) == "{" {
            let block = code.inside(open + 1);
            let ends =
                code.earlier(block.end.saturating_sub(1)).take_while(|&at| at >= block.start);
            let start = { ends }
                .find(|&at| matches!(code.text(at), ";" | "}"))
                .map_or(block.start, |at| at + 1);
            Some(start..block.end)
        } else {
            code.items_inside(open).last()
        };
        self.expression(context, last.unwrap_or(0..0))
    }

    /// What `decltype` or `typeof` gives for the expression or the type in `range`.
    fn type_of_operand(&mut self, context: &Context, range: Range<usize>) -> Ty {
        let code = context.code;
        let last = code.items(range.clone()).last().unwrap_or(0..0);
        let ty = self.expression(context, last.clone());
        let is_name = code.is_identifier(last.end.wrapping_sub(1)) && code.is_word(last.start);
        match ty.known() {
            Some(ty) if ty.truth().is_some() => ty.decayed(),
            Some(ty) if is_name => ty.with_reference(Reference::None),
            Some(ty) => ty,
            None if code.text(range.start.wrapping_sub(2)) == "decltype" => ty,
            None => {
                Some(self.type_of(context, range)).filter(|ty| !ty.is_vague()).unwrap_or_default()
            }
        }
    }

    fn chain_name(
        &mut self,
        context: &Context,
        left: Option<Value>,
        range: Range<usize>,
        want: Want,
    ) -> (Value, usize) {
        let (code, at) = (context.code, range.start);
        let (name, name_end) = name_at(code, at);
        let angles = code.after_angles(name_end).filter(|&end| end <= range.end);
        let want = match angles.unwrap_or(name_end) {
            end if end >= range.end => want,
            end if code.text(end) == "::" => Want::Type,
            _ => Want::Anything,
        };
        if let Some(name) =
            name.strip_prefix(TRAIT_PREFIX).filter(|_| context.scope.file == LIBRARY_FILE)
        {
            let end = angles.unwrap_or(name_end);
            let arguments = self.template_arguments(context, name_end + 1..end - 1);
            return (self.evaluate_trait(name, &arguments), end);
        }
        // A file that does not see the macro has a namespace of the macro's own name.
        if want == Want::Type
            && let Some(namespace @ Value::Namespace(_)) = self.behind_macro(context, &name, want)
        {
            return (namespace, name_end);
        }
        let found = self.select(context, left.as_ref(), at, want);
        // Only a template's `<` opens arguments.
        let end = angles.filter(|&end| match &found {
            Found::Members(members) => members
                .iter()
                .any(|member| !member.decl.parameters.is_empty() || member.decl.kind.is_class()),
            Found::Nothing | Found::Parameter(..) => {
                end == range.end || matches!(code.text(end), "(" | "{" | "::")
            }
            Found::Argument(_) | Found::Local(_) => false,
        });
        let written = end.map(|end| self.template_arguments(context, name_end + 1..end - 1));
        let end = end.unwrap_or(name_end);
        let is_called = end < range.end && code.text(end) == "(";
        (
            self.value_after(
                context,
                left.as_ref(),
                found,
                Named { name: &name, written, want, is_called },
            ),
            end,
        )
    }

    /// What a name stands for, which was `found` after `left`.
    pub fn value_after(
        &mut self,
        context: &Context,
        left: Option<&Value>,
        found: Found,
        named: Named,
    ) -> Value {
        let is_free = |found: &Found| match found {
            Found::Members(members) => members.iter().all(|member| member.owner.is_none()),
            found => matches!(found, Found::Nothing),
        };
        let open_name =
            (named.is_called && left.is_none() && is_free(&found)).then(|| Name::from(named.name));
        let is_field =
            |decl: &Decl| decl.kind == Kind::Field && !decl.flags.contains(Flags::STATIC);
        let is_field =
            matches!(&found, Found::Members(members) if is_field(&likeliest(members).decl));
        let value = match found {
            Found::Nothing => self.undeclared(context, left, named),
            Found::Members(members) if is_field => {
                Value::Object(self.declared_type(likeliest(&members), &[]))
            }
            found => self.value_of(context, found, named.written),
        };
        let object = match left {
            Some(&Value::Object(object)) => Some(object),
            _ => context.scope.this(),
        };
        let mut source = left.map(Value::ty).unwrap_or_default();
        if let Some(Value::Type(ty)) = left
            && ty.class().is_some_and(|class| self.body(class).is_doubtful)
        {
            source = source.doubted(Doubt::Guess);
        }
        match value {
            Value::Functions(callee) => Value::Functions(Callee { object, open_name, ..callee }),
            Value::Object(ty) if is_field => {
                Value::Object(object.map_or(ty, |object| ty.within(object)).lvalue())
            }
            Value::Object(ty) => Value::Object(ty.resting_on(source)),
            Value::Type(ty) => Value::Type(ty.doubted(source.doubt)),
            namespace => namespace,
        }
    }

    /// What `name` stands for, if it is a macro whose text is another name.
    fn behind_macro(&mut self, context: &Context, name: &str, want: Want) -> Option<Value> {
        if !looks_like_macro(name) || context.scope.file == LIBRARY_FILE {
            return None;
        }
        let macros = self.macros(name, Sight::of(context.scope.file));
        let alias = macros
            .iter()
            .find(|alias| !alias.ty.is_empty() && !alias.flags.contains(Flags::CALLABLE))?;
        let code = Code::of(&alias.ty);
        Some(
            self.nested(|this| this.chain(&Context::new(&code, context.scope), code.all(), want).0),
        )
    }

    /// What a name stands for that lookup did not find.
    fn undeclared(&mut self, context: &Context, left: Option<&Value>, named: Named) -> Value {
        let Named { name, written, want, is_called } = named;
        if let Some(aliased) = self.behind_macro(context, name, want) {
            return aliased;
        }
        if want == Want::Anything
            && !is_called
            && let Some(ty) = self.generated_enumerator(context, left, name)
        {
            return Value::Object(ty);
        } else if left.is_some_and(|left| context.locals.is_none() && self.lacks_members(left.ty()))
        {
            return Value::Type(Base::Invalid.into());
        }
        let outer = match left {
            None if is_called => return Value::Functions(Callee { written, ..Callee::default() }),
            None | Some(Value::Namespace(_)) => None,
            Some(&Value::Type(ty)) => Some(ty),
            Some(&Value::Object(ty)) if ty.base == Base::Invalid => return Value::Type(ty),
            Some(_) => return Value::default(),
        };
        let is_pattern = written.iter().flatten().any(|&ty| self.is_pattern(ty) || !ty.is_known());
        match outer {
            Some(ty) if ty.base == Base::Invalid => Value::Type(ty),
            _ if want != Want::Type || is_pattern => Value::default(),
            None | Some(Ty { base: Base::Opaque(_), .. }) => {
                Value::Type(Ty::opaque((name, outer, written)))
            }
            Some(_) => Value::default(),
        }
    }

    /// Whether `ty` surely has no members but those that lookup finds. A template's condition may ask
    /// for one that it lacks.
    fn lacks_members(&mut self, ty: Ty) -> bool {
        let Some(class) = ty.object_class() else {
            return !ty.is_vague() && !matches!(ty.base, Base::Pack(_));
        };
        let lineage = self.lineage(class);
        let is_whole = |class| {
            let (body, own) = (self.body(class), self.class(class));
            let is_instance =
                !own.is_pattern && own.arguments.is_empty() == own.decl.parameters.is_empty();
            is_instance
                && !body.is_doubtful
                && body.decl.file() != LIBRARY_FILE
                && !body.decl.flags.contains(Flags::HAS_INCLUDES)
        };
        !ty.is_guess() && !lineage.is_partial && lineage.ids().all(is_whole)
    }

    /// The type of `left::name`, if that is a TableGen record whose enum is not in the tree.
    fn generated_enumerator(
        &mut self,
        context: &Context,
        left: Option<&Value>,
        name: &str,
    ) -> Option<Ty> {
        if context.locals.is_none()
            || matches!(left, None | Some(Value::Object(_)))
            || !self.guesses(name).has_records
        {
            return None;
        }
        let open = left?.ty().class().and_then(|class| self.open_enum(class));
        Some(open.unwrap_or(Builtin::Int.into()))
    }
}

/// A name in a chain.
pub struct Named<'a> {
    pub name: &'a str,
    /// Its template arguments, if any are written.
    pub written: Option<Vec<Ty>>,
    pub want: Want,
    pub is_called: bool,
}
