//! A file as its scopes, its definitions and its expressions, with nothing left of any one grammar.

use std::ops::Range;

use concord_model::{Kind, LineIndex, Name, Usage};
use rustc_hash::FxHashMap;

use super::rules::Rules;

/// About what one scope, definition or expression takes, with its lists.
const ITEM_BYTES: usize = 160;

/// The name that a query gives to what a module exports in its own place.
pub const WHOLE_EXPORT: &str = "*";

/// An index into [`Parsed::scopes`]. The file's own is 0.
pub type ScopeId = usize;
/// An index into [`Parsed::definitions`].
pub type DefinitionId = usize;
/// An index into [`Parsed::expressions`].
pub type ExpressionId = usize;

/// All that a resolver needs of one file. It follows from the text alone.
pub struct Parsed {
    pub(super) rules: &'static Rules,
    pub(super) lines: LineIndex,
    /// In the order of their starts, outer ones first.
    pub(super) scopes: Vec<Scope>,
    pub(super) definitions: Vec<Definition>,
    pub(super) expressions: Vec<Expression>,
    /// Those of each call, by what it calls.
    pub(super) arguments: FxHashMap<ExpressionId, Vec<ExpressionId>>,
    /// In order.
    pub(super) mentions: Vec<Mention>,
    /// The field that a variable's name stands for too, as in `{ name }`, by where that starts.
    pub(super) shorthands: FxHashMap<usize, ExpressionId>,
    /// The first line that nests too deeply to be read.
    pub(super) too_deep: Option<u32>,
    /// Its comments and strings, in order. Only a resolver needs them.
    pub(super) prose: Vec<Range<usize>>,
    /// The members that are written outside their types, by their names.
    pub(super) extensions: FxHashMap<Name, Vec<DefinitionId>>,
    /// The blocks that implement something for a type, by its name.
    pub(super) implementations: FxHashMap<Name, Vec<ScopeId>>,
}

impl Parsed {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        ITEM_BYTES * (2 * self.scopes.len() + 2 * self.definitions.len() + self.expressions.len())
    }

    /// `scope` and those in which a name is sought after it.
    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The innermost scope at `offset`.
    pub(super) fn scope_at(&self, offset: usize) -> ScopeId {
        let last = self.scopes.partition_point(|scope| scope.range.start <= offset) - 1;
        self.enclosing(last).find(|&scope| offset < self.scopes[scope].range.end).unwrap_or(0)
    }

    /// `scope` and those that it is written in.
    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].around)
    }

    /// Of `scope` and those around it, the first whose kind is `wanted`, or else the file's.
    pub(super) fn nearest(&self, scope: ScopeId, wanted: impl Fn(ScopeKind) -> bool) -> ScopeId {
        self.outwards(scope).find(|&scope| wanted(self.scopes[scope].kind)).unwrap_or(0)
    }
}

/// What sort of thing a scope is.
#[derive(Clone, Copy, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum ScopeKind {
    /// A file, or a module within one.
    #[default]
    Module,
    Class,
    /// A block of members for a type that is defined elsewhere.
    Impl,
    Function,
    /// A function that has the `this` of the code around it.
    Closure,
    Block,
    /// It is written within a scope and does not see that, as a parameter's default.
    Outside,
}

impl ScopeKind {
    /// Whether it has parameters and a result.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Closure)
    }

    /// Whether what it defines can be named after a dot.
    pub fn has_members(self) -> bool {
        matches!(self, Self::Module | Self::Class | Self::Impl)
    }
}

/// A stretch of code with names of its own.
#[derive(Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub range: Range<usize>,
    /// The scope that it is written in, and the one in which a name is sought next.
    pub around: Option<ScopeId>,
    pub parent: Option<ScopeId>,
    /// Each in the order in which they are written.
    pub names: FxHashMap<Name, Vec<DefinitionId>>,
    /// The definition that it is the body of.
    pub definition: Option<DefinitionId>,
    /// What it takes all the names of.
    pub globs: Vec<ExpressionId>,
    /// Each as it is written, too.
    pub bases: Vec<(ExpressionId, Name)>,
    pub generics: Vec<DefinitionId>,
    /// The types of the fields that have only a position.
    pub parts: Vec<ExpressionId>,
    /// `None` for one that is taken apart.
    pub parameters: Vec<Option<DefinitionId>>,
    pub is_variadic: bool,
    /// The type that its result is said to have, and what it returns.
    pub result: Option<ExpressionId>,
    pub returns: Vec<ExpressionId>,
    /// What it is handed to and at which position, if it is a function among the arguments of a call.
    pub callee: Option<(ExpressionId, usize)>,
}

/// What a definition does beside naming something of its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Plain,
    /// It is another name for its value, as an import is.
    Alias,
    /// It is a type parameter, and its values are its bounds.
    Generic,
    /// It is both read and called: a method that stands for a field, or a field that a parameter makes.
    Property,
    /// It is the parameter that stands for the object.
    Receiver,
    /// It is a field that is named after its type, and so its name is a use of that.
    Embedded,
    /// It is a block of members, whose name is a use of its owner.
    Impl,
}

/// A name that the code introduces.
pub struct Definition {
    pub name: Name,
    pub kind: Kind,
    pub sort: Sort,
    /// Where its name starts, and all of it.
    pub at: usize,
    pub whole: Range<usize>,
    /// It is in sight from this offset on.
    pub from: usize,
    pub scope: ScopeId,
    pub body: Option<ScopeId>,
    /// The type that it is a member of, with that's name, if it is written outside that.
    pub owner: Option<(ExpressionId, Name)>,
    /// The type that it is said to have, and all that is assigned to it.
    pub ty: Option<ExpressionId>,
    pub values: Vec<ExpressionId>,
    /// A function's parameters, as they are written.
    pub signature: Name,
    /// It is among the file's symbols, and not a local.
    pub is_symbol: bool,
}

/// A value or a type. The two are not told apart: a class stands for its objects too.
pub enum Expression {
    Unknown,
    /// A string, a number or the like.
    Literal,
    Name {
        name: Name,
        at: usize,
        scope: ScopeId,
        usage: Usage,
    },
    Member {
        of: ExpressionId,
        name: Name,
        usage: Usage,
    },
    /// A named argument of a call, or a key of a literal, which is `otherwise` an expression.
    Key {
        of: ExpressionId,
        name: Name,
        otherwise: Option<ExpressionId>,
    },
    /// A module, as an import spells it.
    Import(Name),
    /// The module so many levels out from the one around a scope.
    Module {
        scope: ScopeId,
        levels: usize,
    },
    This(ScopeId),
    Super(ScopeId),
    /// A function or an object that is written out.
    Scope(ScopeId),
    /// A call of that, with its [`Parsed::arguments`].
    Call(ExpressionId),
    /// A generic type or function with its arguments.
    Apply {
        generic: ExpressionId,
        arguments: Vec<ExpressionId>,
    },
    /// What a container gives for some keys. Where a type is wanted, it becomes [`Self::Apply`].
    Index {
        of: ExpressionId,
        keys: Vec<ExpressionId>,
    },
    Tuple(Vec<ExpressionId>),
    /// A list or a map of such things.
    List(ExpressionId),
    Map(ExpressionId),
    /// What a container gives for a key, and what a loop over it does.
    Content(ExpressionId),
    Each(ExpressionId),
    /// What stands at a position of a tuple, or of a `variant`.
    Part {
        of: ExpressionId,
        position: usize,
        variant: Option<ExpressionId>,
    },
    Either(Vec<ExpressionId>),
    /// A type that has the members of several.
    All(Vec<ExpressionId>),
}

/// A name where it is written.
pub struct Mention {
    pub range: Range<usize>,
    pub target: Target,
}

/// What a mention is.
#[derive(Clone, Copy)]
pub enum Target {
    Definition(DefinitionId),
    /// It gives a new value to what is defined already.
    Assignment(DefinitionId),
    Expression(ExpressionId),
}
