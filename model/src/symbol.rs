//! One definition or declaration, and its parts.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use crate::place::Place;
use crate::words::words;

/// A string that needs no allocation if it is short, as most names are.
pub type Name = compact_str::CompactString;

/// What sort of thing a symbol is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumIter, EnumString, Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Union,
    Enum,
    Enumerator,
    Field,
    Variable,
    Typedef,
    Macro,
    Namespace,
    Concept,
    /// A TableGen `def`.
    Record,
    Multiclass,
    Defm,
    Defset,
    /// A named type in IR.
    Type,
    Metadata,
    /// A `using` declaration or directive.
    Using,
    Label,
    Interface,
}

impl Kind {
    /// Whether it is a type that has members and bases.
    pub fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Union | Self::Interface)
    }

    /// Whether it is a function, in a class or outside one.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }
}

/// What a symbol does for its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Definition,
    Declaration,
    /// It names nothing new but shapes name lookup, as `using` and anonymous namespaces do.
    Lookup,
}

bitflags::bitflags! {
    /// What else is known of a symbol. A bit keeps its meaning, since indexes hold these numbers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u16 {
        /// A function with a body.
        const HAS_CODE = 1;
        /// `static` outside a class, or within an anonymous namespace.
        const FILE_LOCAL = 1 << 1;
        /// Its members are named without it: a plain enum, an inline or anonymous namespace.
        const TRANSPARENT = 1 << 2;
        /// A method that can be overridden, or a block that implements an interface.
        const VIRTUAL = 1 << 3;
        /// A specialisation of a template. `ty` holds a class's arguments.
        const SPECIALIZATION = 1 << 4;
        /// A typedef or variable that holds the members of an unnamed class.
        const NAMES_CLASS = 1 << 5;
        /// A macro with a parameter list, or a pointer to a function.
        const CALLABLE = 1 << 6;
        /// `using namespace`.
        const DIRECTIVE = 1 << 7;
        /// Declared as a friend, so it belongs to the namespace and not to the class.
        const FRIEND = 1 << 8;
        /// A class with an `#include` in its body, so that other files may hold members.
        const HAS_INCLUDES = 1 << 9;
        /// A TableGen record's name that is not written at its place.
        const PASTED = 1 << 10;
        /// A name that generated code or IR has for a TableGen record.
        const ALIAS = 1 << 11;
        /// A method that may be called on a constant object.
        const CONST = 1 << 12;
        /// A constructor or a conversion that no implicit conversion uses.
        const EXPLICIT = 1 << 13;
        /// A member that belongs to no object.
        const STATIC = 1 << 14;
        /// It is for another language than its file's: what a rule makes of a TableGen record, or
        /// a flag that C++ registers.
        const GENERATED = 1 << 15;
    }
}

/// How many arguments a function takes. `most` is 255 after an ellipsis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arity {
    pub least: u8,
    pub most: u8,
}

impl Arity {
    /// Whether a call may have `count` arguments.
    pub fn takes(self, count: usize) -> bool {
        usize::from(self.least) <= count && (count <= self.most.into() || self.most == u8::MAX)
    }
}

/// One definition or declaration, as written.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: Name,
    pub kind: Kind,
    pub role: Role,
    pub flags: Flags,
    /// Where the name is.
    pub line: u32,
    pub column: u32,
    /// The whole declaration, with its body.
    pub first_line: u32,
    pub last_line: u32,
    /// The enclosing symbol, by its place in the file's list.
    pub parent: Option<u32>,
    /// The `A::B` of `void A::B::f()`, without template arguments.
    pub qualifier: Name,
    /// The declared, returned or underlying type, or the name that an alias or a macro stands for.
    pub ty: Name,
    pub bases: Vec<Name>,
    /// A template's parameters, as `T`, `T=default` or `...Pack`.
    pub parameters: Vec<Name>,
    /// A function's parameters as written, without their defaults, or a boolean constant's value.
    pub signature: Name,
    pub arity: Arity,
    /// Set on each line that helps to make a TableGen record.
    pub step: Option<Box<Step>>,
}

/// One `def` or `defm` in the making of a record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Tells the record from others of its name. All its steps share it.
    pub origin: u32,
    /// How many `defm`s stand above this step.
    pub depth: u8,
    /// If the record has aliases: its own name and theirs, qualified.
    pub spellings: Vec<Name>,
}

impl Symbol {
    /// A definition on one line, with no parent and nothing else known.
    pub fn definition(name: impl Into<Name>, kind: Kind, Place { line, column }: Place) -> Self {
        Self {
            name: name.into(),
            kind,
            role: Role::Definition,
            flags: Flags::empty(),
            line,
            column,
            first_line: line,
            last_line: line,
            parent: None,
            qualifier: Name::default(),
            ty: Name::default(),
            bases: Vec::new(),
            parameters: Vec::new(),
            signature: Name::default(),
            arity: Arity::default(),
            step: None,
        }
    }

    /// Where its name is.
    pub fn place(&self) -> Place {
        Place::new(self.line, self.column)
    }

    /// Whether `line` is within its declaration or its body.
    pub fn spans(&self, line: u32) -> bool {
        (self.first_line..=self.last_line).contains(&line)
    }

    /// Whether it defines its name, and does not only declare it.
    pub fn is_definition(&self) -> bool {
        self.role == Role::Definition
    }

    /// Whether its bases count: it is a definition, or a block that implements them for a type.
    pub fn may_derive(&self) -> bool {
        self.is_definition() || (self.kind.is_class() && self.flags.contains(Flags::VIRTUAL))
    }

    /// The names of the classes that it may derive from. A template among its bases may derive from
    /// an argument, and a parameter among them has its default. An alias has the words of its type,
    /// since a class may derive from that through it.
    pub fn base_words(&self) -> impl Iterator<Item = &str> {
        let defaults = self.parameters.iter().filter_map(|parameter| parameter.split_once('='));
        let defaults = defaults.filter(|(name, _)| self.bases.iter().any(|base| base == name));
        let texts = self.bases.iter().map(Name::as_str).chain(defaults.map(|(_, default)| default));
        let is_alias = self.kind == Kind::Typedef && !self.ty.ends_with(['*', ']', '&']);
        let aliased = Some(self.ty.as_str()).filter(|_| is_alias);
        texts.chain(aliased).flat_map(|text| {
            words(text).filter(|word| !text[word.end..].starts_with("::")).map(|word| &text[word])
        })
    }

    /// Whether looking its name up can find it, as it can a `using` declaration.
    pub fn is_named_by_lookup(&self) -> bool {
        self.role != Role::Lookup
            || (self.kind == Kind::Using && !self.flags.contains(Flags::DIRECTIVE))
    }

    /// Whether its name is part of its members' qualified names.
    pub fn qualifies_members(&self) -> bool {
        !self.flags.contains(Flags::TRANSPARENT)
    }
}
