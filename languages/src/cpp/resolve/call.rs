//! What a function is called with, and what it takes.

use concord_model::Name;

use super::scope::Bindings;
use super::ty::Ty;

/// What a function is called with.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// What a method would be called on.
    pub object: Option<Ty>,
    pub arguments: &'a [Ty],
    /// The template arguments, if any are written.
    pub written: Option<&'a [Ty]>,
    /// Whether an argument may be converted by a constructor or a conversion function.
    pub by_user: bool,
}

impl<'a> Call<'a> {
    /// A call with nothing but `arguments`.
    pub fn of(arguments: &'a [Ty]) -> Self {
        Self { object: None, arguments, written: None, by_user: true }
    }
}

/// A function's parameters.
#[derive(Default)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// It ends with C's `...`.
    pub has_ellipsis: bool,
}

/// One parameter, or a pack of them.
pub struct Parameter {
    pub name: Name,
    pub ty: Ty,
    pub is_pack: bool,
}

impl Signature {
    /// The type of each parameter.
    pub fn types(&self) -> Vec<Ty> {
        self.parameters.iter().map(|parameter| parameter.ty).collect()
    }

    /// The type of each parameter, by its name.
    pub fn bindings(&self) -> Bindings {
        self.parameters.iter().map(|parameter| (parameter.name.clone(), parameter.ty)).collect()
    }
}
