//! Reads written types, and gives the type of what a lookup found.

use std::ops::Range;

use concord_model::{Flags, Kind};

use super::context::Context;
use super::model::{Base, Found, Member, Scope, Ty, Value, Want, with_bindings};
use super::resolver::Resolver;
use crate::cpp::parse::{Code, TypeId, is_builtin_type};
use crate::resolve::Family;

impl Resolver<'_> {
    /// The type that is written as `text`.
    pub fn type_named(&mut self, text: &str, scope: &Scope) -> Ty {
        let code = Code::of(text);
        self.type_of(&Context::new(&code, scope), code.all())
    }

    /// The type or namespace that `text` names.
    pub fn evaluate_name(&mut self, text: &str, scope: &Scope) -> Value {
        let code = Code::of(text);
        self.chain(&Context::new(&code, scope), code.all(), Want::Type)
    }

    /// What a `using` declaration names.
    pub fn named_by_using(&mut self, using: &Member, want: Want) -> Found {
        let scope = self.scope_of(using);
        let code = Code::of(&using.decl.ty);
        let context = Context::new(&code, &scope);
        match code.tokens.len() {
            length @ 2.. => self.found_at(&context, length - 1, want).0,
            _ => Found::Nothing,
        }
    }

    /// The type written in `range`. A constant, as a template takes one, is an atom.
    pub fn type_of(&mut self, context: &Context, range: Range<usize>) -> Ty {
        let code = context.code;
        let Some(written) = TypeId::read(code, range.clone()) else {
            return if range.len() == 1 { Ty::atom(code.text(range.start)) } else { Ty::default() };
        };
        let first = written.name.start;
        let ty = match code.text(first) {
            _ if written.is_auto(code) => Ty::default(),
            word if is_builtin_type(word) => Ty::atom(&code.spell(written.name.clone())),
            "__known" => {
                let mut choices = code.items(first + 2..written.name.end - 1);
                choices.find_map(|choice| self.type_of(context, choice).known()).unwrap_or_default()
            }
            _ => self.nested(|this| this.chain(context, written.name.clone(), Want::Type)).ty(),
        };
        match if written.end < range.end { code.text(written.end) } else { "" } {
            "(" => self.function_returning(ty.indirect(written.pointers)),
            _ => ty.indirect(written.pointers),
        }
    }

    /// The type of a function that gives `result`.
    pub fn function_returning(&mut self, result: Ty) -> Ty {
        Ty { base: Base::Function(self.results.number(result)), pointers: 0 }
    }

    /// What a name stands for, given the template arguments written after it.
    pub fn value_of(
        &mut self,
        context: &Context,
        found: Found,
        arguments: Option<Vec<Ty>>,
    ) -> Value {
        let members = match found {
            Found::Nothing => return Value::default(),
            Found::Parameter(_, ty) => return Value::Type(ty),
            Found::Argument(ty) => return Value::Object(ty),
            Found::Local(local) => {
                return Value::Object(self.nested(|this| this.type_of_local(context, local)));
            }
            Found::Members(members) => members,
        };
        let member = likeliest(&members);
        let decl = &member.decl;
        match decl.family() {
            Family::Function => Value::Functions(members, arguments.unwrap_or_default()),
            Family::Namespace if decl.ty.is_empty() => Value::Namespace(decl.member_path().into()),
            Family::Namespace => {
                let scope = self.scope_of(member);
                self.nested(|this| this.evaluate_name(&decl.ty, &scope))
            }
            Family::Type if decl.kind != Kind::Typedef => {
                Value::Type(self.instance(member, arguments))
            }
            Family::Type if decl.parameters.is_empty() => Value::Type(self.declared_type(member)),
            Family::Type => {
                let (around, arguments) = (self.scope_of(member), arguments.unwrap_or_default());
                let mut bindings = self.bind(decl, &arguments);
                self.bind_defaults(decl, &mut bindings, arguments.len(), &around);
                let scope = with_bindings(&around, decl, bindings);
                Value::Type(self.nested(|this| this.type_named(&decl.ty, &scope)))
            }
            _ => Value::Object(self.declared_type(member)),
        }
    }

    fn instance(&mut self, member: &Member, arguments: Option<Vec<Ty>>) -> Ty {
        let mut outer = member.owner;
        // Within a class, its own name means it, with the arguments that it has.
        if let Some(class) = member.owner.filter(|&class| self.class(class).decl == member.decl) {
            if arguments.is_none() {
                return Ty::of_class(class);
            }
            outer = self.class(class).outer;
        }
        let primary = self.primary(&member.decl);
        Ty::of_class(self.intern(primary, arguments.unwrap_or_default(), outer))
    }

    /// The type of a variable, a field or an enumerator, or what a typedef stands for.
    pub fn declared_type(&mut self, member: &Member) -> Ty {
        if let Some(&ty) = self.declared_types.get(member) {
            return ty;
        }
        let decl = &member.decl;
        self.declared_types.insert(member.clone(), Ty::default());
        let ty = if decl.flags.contains(Flags::NAMES_CLASS) {
            Ty::of_class(self.intern(decl.clone(), Vec::new(), member.owner))
        } else if decl.kind == Kind::Enumerator {
            Ty::atom(&decl.name)
        } else {
            let scope = self.scope_of(member);
            let ty = self.nested(|this| this.type_named(&decl.ty, &scope));
            // In `typedef struct S S` and `Kind Kind`, the name hides the type that it is given.
            let ty = ty.known().unwrap_or_else(|| self.hidden_type(member, &scope));
            if decl.flags.contains(Flags::CALLABLE) { self.function_returning(ty) } else { ty }
        };
        if self.is_spent() {
            self.declared_types.remove(member);
        } else {
            self.declared_types.insert(member.clone(), ty);
        }
        ty
    }

    fn hidden_type(&mut self, member: &Member, scope: &Scope) -> Ty {
        let decl = &member.decl;
        if decl.kind != Kind::Typedef || decl.ty.trim_end_matches('*') != decl.name {
            return Ty::default();
        }
        let class = self.primary(decl);
        let outer =
            scope.class().filter(|_| class.owner().is_some_and(|owner| owner.kind.is_class()));
        if class == *decl {
            Ty::default()
        } else {
            Ty::of_class(self.intern(class, Vec::new(), outer))
        }
    }
}

/// Among namesakes in one scope, the first hides the others.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Value,
    Alias,
    Class,
}

/// A function or a variable hides a class of its name, and a specialisation stands for its template.
pub fn likeliest(members: &[Member]) -> &Member {
    let first = &members[0];

    let rank = |member: &&Member| match member.decl.family() {
        Family::Type if member.decl.kind == Kind::Typedef => Precedence::Alias,
        Family::Type => Precedence::Class,
        _ => Precedence::Value,
    };
    let hiding = members.iter().filter(|member| rank(member) < rank(&first));
    let rivals = hiding.filter(|member| member.decl.written_path() == first.decl.written_path());
    rivals.min_by_key(rank).unwrap_or(first)
}
