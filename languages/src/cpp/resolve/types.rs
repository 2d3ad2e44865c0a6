//! Reads written types, and gives the type of what a lookup found.

use std::cmp::Reverse;
use std::ops::Range;

use concord_model::{Flags, Kind};

use super::builtin::Builtin;
use super::context::Context;
use super::resolver::Resolver;
use super::scope::{Callee, Found, Frame, Member, Members, Scope, Value, Want};
use super::templates::with_arguments;
use super::ty::{Base, ClassId, Ty};
use crate::cpp::parse::{Code, Marks, Reference, TypeId, is_builtin_type, last_name};
use crate::resolve::{Decl, Family};

impl Resolver<'_> {
    /// The type that is written as `text`.
    pub fn type_named(&mut self, text: &str, scope: &Scope) -> Ty {
        let code = Code::of(text);
        self.type_of(&Context::new(&code, scope), code.all())
    }

    /// The type or namespace that `text` names.
    pub fn evaluate_name(&mut self, text: &str, scope: &Scope) -> Value {
        let code = Code::of(text);
        self.chain(&Context::new(&code, scope), code.all(), Want::Type).0
    }

    /// What a `using` declaration names.
    pub fn named_by_using(&mut self, using: &Member, want: Want) -> Found {
        let scope = self.scope_of(using);
        let code = Code::of(&using.decl.ty);
        let last = code.find(code.all(), &["operator"]).min(code.tokens.len().saturating_sub(1));
        if last == 0 {
            Found::Nothing
        } else {
            self.found_at(&Context::new(&code, &scope), last, want).0
        }
    }

    /// The type that is written in `range`, where a parameter's name may follow it.
    pub fn type_of(&mut self, context: &Context, range: Range<usize>) -> Ty {
        let Some(written) = TypeId::read(context.code, range.clone()) else { return Ty::default() };
        let named = self.type_at(context, written.name.clone());
        self.with_declarator(context, named, range, written.end)
    }

    /// The type whose name, with no marks, is all of `name`.
    pub fn type_at(&mut self, context: &Context, name: Range<usize>) -> Ty {
        let code = context.code;
        match code.text(name.start) {
            "auto" => Ty::default(),
            word if is_builtin_type(word) => Builtin::of_words(name.map(|at| code.text(at))).into(),
            _ => self.nested(|this| this.chain(context, name, Want::Type).0).ty(),
        }
    }

    /// `named`, with the marks that stand in `range` before `end`, and any brackets after that.
    fn with_declarator(
        &mut self,
        context: &Context,
        named: Ty,
        range: Range<usize>,
        end: usize,
    ) -> Ty {
        let code = context.code;
        let ty = named.marked(Marks::read(code, range.start..end));
        let open = code.find(end..range.end, &["(", "["]);
        let array = Marks { pointers: 1, is_array: true, ..Marks::default() };
        match (code.text(open), code.text(code.after(open))) {
            _ if open >= range.end => ty,
            ("[", _) => ty.marked(array),
            (_, "[") => ty.marked(array).marked(Marks::read(code, code.inside(open))),
            _ => self.function_returning(ty),
        }
    }

    /// The type or the constant that `range` gives a template.
    pub fn template_argument(&mut self, context: &Context, range: Range<usize>) -> Ty {
        let code = context.code;
        let is_type = |written: &TypeId| {
            written.end >= range.end || matches!(code.text(written.end), "(" | "[" | "...")
        };
        let Some(written) = TypeId::read(code, range.clone()).filter(is_type) else {
            return as_constant(self.expression(context, range));
        };
        let name = written.name.clone();
        let value = if is_builtin_type(code.text(name.start)) || name != range {
            Value::Type(self.type_at(context, name.clone()))
        } else {
            self.nested(|this| this.chain(context, name.clone(), Want::Anything).0)
        };
        match value {
            Value::Type(named) => self.with_declarator(context, named, range, written.end),
            Value::Object(ty) if self.as_enum(ty).is_some() && !ty.is_lvalue() => {
                Ty::opaque(code.text(code.last_term(name)))
            }
            Value::Object(ty) if as_constant(ty).is_known() => as_constant(ty),
            // A later enumerator may seem to hide the type.
            Value::Object(ty) if ty.is_known() => Some(self.type_at(context, name))
                .filter(|ty| ty.class().is_some())
                .unwrap_or_default(),
            _ => self.type_at(context, name),
        }
    }

    /// The type of a function that gives `result`.
    pub fn function_returning(&mut self, result: Ty) -> Ty {
        Base::Function(self.list_of(&[result])).into()
    }

    /// What a name stands for, given the template arguments written after it.
    pub fn value_of(&mut self, context: &Context, found: Found, written: Option<Vec<Ty>>) -> Value {
        match (found, written) {
            (Found::Nothing, _) => Value::default(),
            (Found::Parameter(_, ty), Some(written)) => Value::Type(match ty.class() {
                Some(template) => {
                    let template = self.class(template).clone();
                    self.instantiate(template.decl, &written, template.outer)
                }
                None => Ty::default(),
            }),
            (Found::Parameter(_, ty), None)
                if matches!(ty.base, Base::Truth(_) | Base::Number(_)) =>
            {
                Value::Object(ty)
            }
            (Found::Parameter(_, ty), None) => Value::Type(ty),
            (Found::Argument(ty), _) => Value::Object(ty.lvalue()),
            (Found::Local(local), _) => Value::Object(self.type_of_local(context, local).lvalue()),
            (Found::Members(members), written) => self.value_of_members(members, written),
        }
    }

    fn value_of_members(&mut self, members: Members, written: Option<Vec<Ty>>) -> Value {
        let member = likeliest(&members);
        let decl = &member.decl;
        match decl.family() {
            Family::Function => Value::Functions(Callee { members, written, ..Callee::default() }),
            Family::Namespace if decl.ty.is_empty() => Value::Namespace(decl.member_path().into()),
            Family::Namespace => {
                let scope = self.scope_of(member);
                self.nested(|this| this.evaluate_name(&decl.ty, &scope))
            }
            Family::Type if decl.kind != Kind::Typedef => {
                Value::Type(self.instance(member, written))
            }
            family => {
                let mut arguments = Vec::new();
                if let Some(written) = written.filter(|_| !decl.parameters.is_empty()) {
                    let around = self.scope_of(member);
                    arguments = self.with_defaults(&[decl], &written, &around);
                }
                let ty = self.declared_type(member, &arguments);
                match (family, decl.kind) {
                    (Family::Type, _) => Value::Type(ty),
                    (_, Kind::Enumerator) => Value::Object(ty),
                    _ => Value::Object(ty.lvalue()),
                }
            }
        }
    }

    fn instance(&mut self, member: &Member, arguments: Option<Vec<Ty>>) -> Ty {
        let mut outer = member.owner;
        // Within a class, its own name means it, with the arguments that it has.
        if let Some(class) = member.owner.filter(|&class| self.class(class).decl == member.decl) {
            if arguments.is_none() {
                return class.into();
            }
            outer = self.class(class).outer;
        }
        let primary = self.primary(&member.decl);
        self.instantiate(primary, &arguments.unwrap_or_default(), outer)
    }

    /// The type of a variable or an enumerator, what a typedef stands for, or what a function gives.
    /// `arguments` has one type for each of its template parameters.
    pub fn declared_type(&mut self, member: &Member, arguments: &[Ty]) -> Ty {
        let key = (member.clone(), arguments.to_vec());
        self.remembered(
            |memos| &mut memos.declared_types,
            key,
            |this| {
                let decl = &member.decl;
                if decl.kind == Kind::Enumerator {
                    return this.type_of_enumerator(member);
                }
                let mut scope = with_arguments(&this.scope_of(member), decl, arguments);
                if decl.flags.contains(Flags::NAMES_CLASS) {
                    let code = Code::of(&decl.ty);
                    let marks = Marks {
                        pointers: decl.ty.matches(['*', '[']).count() as u8,
                        ..Marks::read(&code, code.all())
                    };
                    return Ty::from(this.intern(decl.clone(), &[], member.owner)).marked(marks);
                } else if decl.kind.is_function() && decl.ty.contains("decltype") {
                    let named = this.signature(member, arguments).bindings();
                    let is_const = decl.flags.contains(Flags::CONST);
                    scope = Scope { is_const, ..scope.with(Frame::Arguments(named.into())) };
                } else if !decl.kind.is_function() && !decl.signature.is_empty() {
                    let code = Code::of(&decl.signature);
                    return Ty::of_truth(
                        this.expression(&Context::new(&code, &scope), code.all()).truth(),
                    );
                }
                let ty = this
                    .hidden_type(member, &scope)
                    .unwrap_or_else(|| this.type_named(&decl.ty, &scope));
                if decl.flags.contains(Flags::CALLABLE) { this.function_returning(ty) } else { ty }
            },
        )
    }

    fn type_of_enumerator(&mut self, member: &Member) -> Ty {
        match member.decl.enclosing().filter(|parent| parent.kind == Kind::Enum) {
            Some(named) => {
                let outer = member.owner.filter(|&owner| self.class(owner).decl != named);
                let named = self.primary(&named);
                member
                    .owner
                    .filter(|_| outer.is_none())
                    .unwrap_or_else(|| self.intern(named, &[], outer))
                    .into()
            }
            // A rule does not say which enum its enumerators are in.
            None if member.decl.is_made_by_rule() => {
                member.owner.and_then(|class| self.open_enum(class)).unwrap_or_default()
            }
            None => Builtin::Int.into(),
        }
    }

    /// The first enum of `class` that takes enumerators from an included file.
    pub fn open_enum(&mut self, class: ClassId) -> Option<Ty> {
        let is_open =
            |decl: &Decl| decl.kind == Kind::Enum && decl.flags.contains(Flags::HAS_INCLUDES);
        let open = self.body(class).decl.children().find(is_open)?;
        Some(self.intern(open, &[], Some(class)).into())
    }

    /// In `typedef struct S S`, the name hides the type that it is given.
    fn hidden_type(&mut self, member: &Member, scope: &Scope) -> Option<Ty> {
        let decl = &member.decl;
        if decl.kind != Kind::Typedef || decl.ty.contains(':') || last_name(&decl.ty) != decl.name {
            return None;
        }
        let class = Some(self.primary(decl)).filter(|class| class != decl)?;
        let outer =
            scope.class().filter(|_| class.owner().is_some_and(|owner| owner.kind.is_class()));
        let code = Code::of(&decl.ty);
        Some(Ty::from(self.intern(class, &[], outer)).marked(Marks::read(&code, code.all())))
    }

    /// The type that is written after an enum's name, if any is.
    pub fn underlying_type(&mut self, ty: Ty) -> Option<Ty> {
        let decl = self.as_enum(ty).filter(|decl| !decl.ty.is_empty())?.clone();
        let owner = self.class(ty.class()?).outer;
        Some(self.declared_type(&Member { decl, owner }, &[]))
    }
}

/// The value of an expression of type `ty`, as a template takes it.
fn as_constant(ty: Ty) -> Ty {
    match ty.base {
        Base::Truth(_) | Base::Number(_) if !ty.is_guess() => ty.with_reference(Reference::None),
        Base::Invalid | Base::Parameter(_) | Base::Rest(_) => ty,
        _ => Ty::default(),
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
    // Of a class that several arms of an `#if` define, the shorter is most often a stand-in.
    let is_twin = |other: &&Member| {
        let (own, other) = (&first.decl, &other.decl);
        own.kind.is_class()
            && (own.file(), own.parent, own.kind, own.role, own.flags)
                == (other.file(), other.parent, other.kind, other.role, other.flags)
    };
    let first = members
        .iter()
        .filter(is_twin)
        .min_by_key(|twin| Reverse(twin.decl.last_line - twin.decl.first_line))
        .unwrap_or(first);
    let rank = |member: &&Member| match member.decl.family() {
        Family::Type if member.decl.kind == Kind::Typedef => Precedence::Alias,
        Family::Type => Precedence::Class,
        _ => Precedence::Value,
    };
    let hiding = members.iter().filter(|member| rank(member) < rank(&first));
    let rivals = hiding.filter(|member| member.decl.written_path() == first.decl.written_path());
    rivals.min_by_key(rank).unwrap_or(first)
}
