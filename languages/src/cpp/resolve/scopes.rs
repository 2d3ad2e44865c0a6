//! The scope that a declaration stands in.

use concord_model::{Flags, Kind, Symbol};

use super::resolver::Resolver;
use super::scope::{Frame, Member, Scope, Value, with_bindings};
use super::ty::{ClassId, Ty};
use crate::resolve::Decl;

/// The name of a template parameter that is stored as `T` or `T=default`, and its default.
pub fn split_parameter(parameter: &str) -> (&str, &str) {
    let parameter = parameter.trim_start_matches('.');
    parameter.split_once('=').unwrap_or((parameter, ""))
}

/// `scope`, and in it the template parameters of `decl`, with no types known.
pub fn with_parameters(scope: Scope, decl: &Decl) -> Scope {
    let names = decl.parameters.iter().map(|parameter| split_parameter(parameter).0.into());
    with_bindings(&scope, decl, names.map(|name| (name, Ty::default())).collect())
}

/// The class in which `decl` is declared as a friend, if it is one.
pub fn befriending(decl: &Decl) -> Option<Decl> {
    let symbols = decl.flags.contains(Flags::FRIEND).then_some(&decl.home.table.symbols)?;
    let holds_it =
        |other: &Symbol| other.kind.is_class() && other.is_definition() && other.spans(decl.line);
    symbols[..decl.index as usize]
        .iter()
        .rposition(holds_it)
        .map(|index| decl.home.get(index as u32))
}

impl Resolver<'_> {
    /// Where the text of `decl` stands, which its qualifier does not change.
    fn scope_before(&mut self, decl: &Decl) -> Scope {
        match (befriending(decl).or_else(|| decl.enclosing()), decl.home.table.local_to) {
            (Some(parent), _) => self.scope_within(&parent),
            (None, Some(function)) => {
                self.taints += 1;
                self.local_scopes.get(&function).cloned().unwrap_or_default()
            }
            (None, None) => Scope::global(decl.file()),
        }
    }

    /// The scope that `decl` is a member of. For a friend, it is the class that names it.
    pub fn scope_around(&mut self, decl: &Decl) -> Scope {
        if decl.qualifier.is_empty() && !decl.flags.contains(Flags::FRIEND) {
            return Scope { file: decl.file(), ..self.scope_before(decl) };
        }
        self.remembered(
            |memos| &mut memos.scopes_around,
            decl.clone(),
            |this| {
                let before = this.scope_before(decl);
                let scope = match &decl.qualifier[..] {
                    "" => before,
                    "::" => Scope::global(decl.file()),
                    qualifier => match this.evaluate_name(qualifier, &before) {
                        Value::Namespace(path) => {
                            let frames =
                                (0..=path.len()).map(|end| Frame::Namespace(path[..end].into()));
                            Scope { frames: frames.collect(), ..before }
                        }
                        value => value.ty().class().map_or(before, |class| this.body(class).scope),
                    },
                };
                Scope { file: decl.file(), ..scope }
            },
        )
    }

    /// The scope of what `decl` holds: its members, or its parameters and body.
    pub fn scope_within(&mut self, decl: &Decl) -> Scope {
        let is_class = decl.kind.is_class()
            || decl.kind == Kind::Enum
            || decl.flags.contains(Flags::NAMES_CLASS);
        if !is_class && decl.kind != Kind::Namespace {
            let around = self.scope_around(decl);
            let is_const = decl.flags.contains(Flags::CONST);
            return Scope { is_const, ..with_parameters(around, decl) };
        }
        self.remembered(
            |memos| &mut memos.scopes_within,
            decl.clone(),
            |this| {
                if is_class {
                    let class = this.generic_class(decl);
                    return Scope { file: decl.file(), ..this.body(class).scope };
                }
                let around = this.scope_around(decl);
                let path = around.namespace().iter().cloned().chain([decl.name.clone()]).collect();
                if decl.qualifies_members() { around.with(Frame::Namespace(path)) } else { around }
            },
        )
    }

    /// A class as its own code sees it, with no template arguments known.
    pub fn generic_class(&mut self, decl: &Decl) -> ClassId {
        let outer =
            self.scope_around(decl).class().filter(|_| !decl.is_local() || decl.parent.is_some());
        // A fragment repeats the class that includes it, with no members.
        let decl = if decl.line == 0 { self.primary(decl) } else { decl.clone() };
        self.intern(decl, &[], outer)
    }

    /// The scope in which the types of a member's declaration are read.
    pub fn scope_of(&mut self, member: &Member) -> Scope {
        match member.owner {
            Some(owner) => self.body(owner).scope,
            None => self.scope_around(&member.decl),
        }
    }
}
