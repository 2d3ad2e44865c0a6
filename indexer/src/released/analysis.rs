//! The symbols of one file, in the released shape.
//!
//! Programs may build these structs field by field, so they are copies that can gain no field.

use concord_model as model;
use concord_model::words::words;
pub use concord_model::{Arity, Flags, Include, IncludePlace, Kind, Name, Role, Step};
use serde::{Deserialize, Serialize};

/// C and C++: tokens, brackets and directives.
pub mod cpp {
    pub use concord_languages::cpp::analyse::{
        Code, READINGS, Token, TokenKind, directives, is_builtin_type, last_name, looks_like_macro,
        reading, spell, tokenize,
    };

    /// The symbols of a file that is already in tokens.
    pub fn analyse_tokens(tokens: &[Token]) -> super::Analysis {
        concord_languages::cpp::analyse::analyse_tokens(tokens).into()
    }
}

/// TableGen's tokens.
pub mod tablegen {
    pub use concord_languages::tablegen::lexer;
}

/// The symbols of one file, from its text alone.
pub fn analyse(text: &str, language: concord_languages::Language) -> Analysis {
    language.analyse(text).into()
}

/// What an analyser found in one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// A symbol comes after its parent.
    pub symbols: Vec<Symbol>,
    /// Why symbols may be missing.
    pub problems: Vec<String>,
    /// Empty in an analysis read from an index: see [`crate::Blob::needs`].
    #[serde(skip)]
    pub needs: Needs,
}

impl Analysis {
    /// The definitions and declarations, without what only serves name lookup.
    pub fn outline(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.role != Role::Lookup && !symbol.flags.contains(Flags::ALIAS))
    }

    /// The symbol that encloses `symbol`.
    pub fn parent(&self, symbol: &Symbol) -> Option<&Symbol> {
        symbol.parent.map(|parent| &self.symbols[parent as usize])
    }

    /// The names of the scopes around `symbol`, outermost first, as far as its file tells.
    pub fn scope_path<'a>(&'a self, symbol: &'a Symbol) -> Vec<&'a str> {
        let mut path = Vec::new();
        let mut current = symbol;
        loop {
            path.extend(current.qualifier.rsplit("::").filter(|part| !part.is_empty()));
            match self.parent(current) {
                Some(parent) if !current.qualifier.starts_with("::") => current = parent,
                _ => break,
            }
            if current.qualifies_members() {
                path.push(&current.name);
            }
        }
        path.reverse();
        path
    }

    /// Its scopes and its name, joined by `::`.
    pub fn qualified_name(&self, symbol: &Symbol) -> String {
        let mut path = self.scope_path(symbol);
        path.push(&symbol.name);
        path.join("::")
    }

    /// The function definitions, by first line.
    pub fn functions(&self) -> Functions<'_> {
        let mut functions: Vec<_> =
            self.symbols.iter().filter(|symbol| symbol.flags.contains(Flags::HAS_CODE)).collect();
        functions.sort_by_key(|function| function.first_line);
        Functions(functions)
    }
}

/// A file's function definitions, to be found by line.
pub struct Functions<'a>(Vec<&'a Symbol>);

impl<'a> Functions<'a> {
    /// The innermost function that spans `line`.
    pub fn around(&self, line: u32) -> Option<&'a Symbol> {
        let started = self.0.partition_point(|function| function.first_line <= line);
        // Functions may nest, so the last to start may have ended while an outer one goes on.
        const MOST_NESTED: usize = 200;
        self.0[..started]
            .iter()
            .rev()
            .take(MOST_NESTED)
            .copied()
            .find(|function| line <= function.last_line)
    }
}

/// One definition or declaration, as written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The declared or returned type, or the name that an alias or a macro stands for.
    pub ty: Name,
    pub bases: Vec<Name>,
    /// A template's parameters, as `T`, `T=default` or `...Pack`.
    pub parameters: Vec<Name>,
    /// A function's parameters as written, without their defaults.
    pub signature: Name,
    pub arity: Arity,
    /// Set on each line that helps to make a TableGen record.
    pub step: Option<Box<Step>>,
}

impl Symbol {
    /// A definition on one line, with nothing else known of it.
    pub fn definition(name: impl Into<Name>, kind: Kind, (line, column): (u32, u32)) -> Self {
        model::Symbol::definition(name, kind, model::Place::new(line, column)).into()
    }

    /// The line and column of its name.
    pub fn place(&self) -> (u32, u32) {
        (self.line, self.column)
    }

    /// Whether `line` is within its whole declaration.
    pub fn spans(&self, line: u32) -> bool {
        (self.first_line..=self.last_line).contains(&line)
    }

    /// Whether it defines its name, and does not only announce it.
    pub fn is_definition(&self) -> bool {
        self.role == Role::Definition
    }

    /// The names of the classes that it may derive from. A template among its bases may derive from
    /// an argument, and a parameter among them has its default.
    pub fn base_words(&self) -> impl Iterator<Item = &str> {
        let defaults = self.parameters.iter().filter_map(|parameter| parameter.split_once('='));
        let defaults = defaults.filter(|(name, _)| self.bases.iter().any(|base| base == name));
        let texts = self.bases.iter().map(Name::as_str).chain(defaults.map(|(_, default)| default));
        texts.flat_map(|text| {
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

/// What a file needs of other files, and offers them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    pub includes: Vec<Include>,
    /// It has an include guard, so it reads the same wherever it is included.
    pub is_guarded: bool,
    /// The macros that it defines, but for its guard.
    pub macros: Vec<Name>,
    pub undefined: Vec<Name>,
    /// Changes with any directive that bears on those macros. Zero if there are none.
    pub macro_digest: u64,
    /// What may be macros, where a declaration could stand.
    pub macro_uses: Vec<MacroUse>,
    /// It has a `using namespace` outside functions.
    pub opens_namespaces: bool,
}

/// A word that may be a macro.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MacroUse {
    pub name: Name,
    pub place: (u32, u32),
}

impl From<model::Symbol> for Symbol {
    fn from(symbol: model::Symbol) -> Self {
        let model::Symbol {
            name,
            kind,
            role,
            flags,
            line,
            column,
            first_line,
            last_line,
            parent,
            qualifier,
            ty,
            bases,
            parameters,
            signature,
            arity,
            step,
            ..
        } = symbol;
        Self {
            name,
            kind,
            role,
            flags,
            line,
            column,
            first_line,
            last_line,
            parent,
            qualifier,
            ty,
            bases,
            parameters,
            signature,
            arity,
            step,
        }
    }
}

impl From<Symbol> for model::Symbol {
    fn from(symbol: Symbol) -> Self {
        let Symbol {
            name,
            kind,
            role,
            flags,
            line,
            column,
            first_line,
            last_line,
            parent,
            qualifier,
            ty,
            bases,
            parameters,
            signature,
            arity,
            step,
        } = symbol;
        Self {
            name,
            kind,
            role,
            flags,
            line,
            column,
            first_line,
            last_line,
            parent,
            qualifier,
            ty,
            bases,
            parameters,
            signature,
            arity,
            step,
        }
    }
}

impl From<model::Needs> for Needs {
    fn from(needs: model::Needs) -> Self {
        let model::Needs {
            includes,
            is_guarded,
            macros,
            undefined,
            macro_digest,
            opens_namespaces,
            macro_uses,
            ..
        } = needs;
        let macro_uses = macro_uses
            .into_iter()
            .map(|one| MacroUse { name: one.name, place: (one.place.line, one.place.column) });
        Self {
            includes,
            is_guarded,
            macros,
            undefined,
            macro_digest,
            opens_namespaces,
            macro_uses: macro_uses.collect(),
        }
    }
}

impl From<model::Analysis> for Analysis {
    fn from(analysis: model::Analysis) -> Self {
        let symbols = analysis.symbols.into_iter().map(Symbol::from).collect();
        Self { symbols, problems: analysis.problems, needs: analysis.needs.into() }
    }
}
