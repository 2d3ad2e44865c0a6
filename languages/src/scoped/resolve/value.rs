//! What an expression is of, and handles on the parts of a parsed file.

use std::rc::Rc;
use std::sync::Arc;

use concord_model::{FileId, Name};

use crate::scoped::parsed::{Definition, Parsed, Scope};

/// Type arguments are kept to this depth.
pub const LEVELS: usize = 4;

/// A scope, a definition or an expression, by its file and its index there.
#[derive(Clone)]
pub struct Handle {
    pub file: FileId,
    pub parsed: Arc<Parsed>,
    pub id: usize,
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        (self.file, self.id) == (other.file, other.id)
    }
}

impl Handle {
    /// Another part of the same file.
    pub fn to(&self, id: usize) -> Self {
        Self { id, ..self.clone() }
    }

    /// The scope that it stands for.
    pub fn scope(&self) -> &Scope {
        &self.parsed.scopes[self.id]
    }

    /// The definition that it stands for.
    pub fn definition(&self) -> &Definition {
        &self.parsed.definitions[self.id]
    }

    /// Whether this definition is written in `class`, or for it.
    pub fn is_member_of(&self, class: &Self) -> bool {
        match &self.definition().owner {
            Some((_, owner)) => class.defined_by().is_some_and(|it| it.definition().name == owner),
            None => self.to(self.definition().scope) == *class,
        }
    }

    /// The name of the definition whose body this scope is. Empty if there is none.
    pub fn scope_name(&self) -> &str {
        self.scope().definition.map_or("", |id| &self.parsed.definitions[id].name)
    }

    /// The definition whose body this scope is.
    pub fn defined_by(&self) -> Option<Self> {
        self.scope().definition.map(|id| self.to(id))
    }
}

/// What type parameters stand for.
pub type Bindings = Vec<(Handle, Value)>;

/// A type, a module or a function.
#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    /// Something that the tree does not define, by its last name, with its type arguments.
    Outside(Name, Rc<[Value]>),
    /// A class or a module, by its scope, with its type arguments.
    Class(Handle, Rc<[Value]>),
    /// A module that is a folder.
    Folder(Name),
    /// By its scope.
    Function(Handle, Rc<Bindings>),
    /// A type parameter, by its definition.
    Generic(Handle),
    Tuple(Rc<[Value]>),
    /// It has the members of all these.
    All(Rc<[Value]>),
}

impl Value {
    /// A list, or anything else that holds `content`.
    pub fn holding(content: Self) -> Self {
        Self::Outside(Name::default(), Rc::new([content]))
    }

    /// Its type arguments, or its parts.
    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Outside(_, all) | Self::Class(_, all) | Self::Tuple(all) | Self::All(all) => all,
            _ => &[],
        }
    }

    /// Whether a type parameter may have a part in it.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Generic(_) | Self::Function(..))
            || self.arguments().iter().any(Self::is_open)
    }

    /// Whether both are one type, whatever their arguments.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Class(a, _) | Self::Function(a, _),
                Self::Class(b, _) | Self::Function(b, _),
            ) => a == b,
            (Self::Outside(a, _), Self::Outside(b, _)) | (Self::Folder(a), Self::Folder(b)) => {
                a == b
            }
            _ => false,
        }
    }

    /// The same, with `bindings` in the place of its type parameters. Arguments deeper than `levels` are
    /// dropped, since a type may grow with each step.
    pub fn with(&self, bindings: &Bindings, levels: usize) -> Self {
        let each = |all: &[Self]| {
            all.iter().filter(|_| levels > 0).map(|it| it.with(bindings, levels - 1)).collect()
        };
        match self {
            Self::Generic(own) => match bindings.iter().find(|(generic, _)| generic == own) {
                Some((_, bound)) => bound.with(&Vec::new(), levels),
                None => self.clone(),
            },
            Self::Outside(name, all) => Self::Outside(name.clone(), each(all)),
            Self::Class(scope, all) => Self::Class(scope.clone(), each(all)),
            Self::Tuple(all) => Self::Tuple(each(all)),
            Self::All(all) => Self::All(each(all)),
            Self::Function(scope, _) if !bindings.is_empty() => {
                Self::Function(scope.clone(), bindings.clone().into())
            }
            _ => self.clone(),
        }
    }

    /// Adds what its type parameters must stand for, if it is to be `actual`.
    pub fn unify(&self, actual: &Self, bindings: &mut Bindings) {
        match self {
            Self::Generic(own) if *actual != Self::Unknown => {
                bindings.push((own.clone(), actual.clone()))
            }
            _ if self.is_like(actual) => {
                self.arguments()
                    .iter()
                    .zip(actual.arguments())
                    .for_each(|(a, b)| a.unify(b, bindings));
            }
            _ => {}
        }
    }
}

/// What a lookup gives.
#[derive(Clone, Default)]
pub enum Found {
    /// The name may be in the tree, and cannot be told.
    #[default]
    Unknown,
    /// Definitions of one name in one place, of which there is at least one.
    Definitions(Vec<Handle>, Bindings),
    /// A module, or something outside the tree.
    Value(Value),
}

impl Found {
    /// Something by that name which the tree does not define.
    pub fn outside(name: &str) -> Self {
        Self::Value(Value::Outside(name.into(), Rc::default()))
    }

    /// `None` if it is unknown.
    pub fn known(self) -> Option<Self> {
        Some(self).filter(|it| !matches!(it, Self::Unknown))
    }

    /// Whether it is several functions.
    pub fn is_overloaded(&self) -> bool {
        matches!(self, Self::Definitions(all, _) if all.len() > 1 && all[0].definition().kind.is_function())
    }

    /// Whether it is something in the tree.
    pub fn is_inside(&self) -> bool {
        matches!(self, Self::Definitions(..) | Self::Value(Value::Class(..)))
    }
}
