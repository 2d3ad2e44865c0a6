//! Makes the symbols of a record: its names at each `defm` and at its `def`, and what C++ declares
//! for it.

use concord_model::{Flags, Kind, Name, Place, Role, Step, Symbol};

use super::arena::Arena;
use super::evaluator::Evaluator;
use super::fault::Outcome;
use super::values::{Location, Record, Value};
use crate::tablegen::parse::tree::id;
use crate::vocabulary::Vocabulary;

/// About what one symbol takes, apart from its names, in all the copies made until it is stored.
const SYMBOL_BYTES: usize = 512;
/// How many copies of its names are held at once.
const COPIES: usize = 5;

/// What a symbol takes whose texts have `length` bytes in all.
pub fn symbol_bytes(length: usize) -> usize {
    SYMBOL_BYTES + COPIES * length
}

/// A record that may become a symbol.
pub struct Named<'a> {
    pub record: &'a Record<'a>,
    /// With its namespace. `None` if only a rule can give it a name.
    pub name: Option<&'a str>,
}

impl<'a> Evaluator<'a> {
    /// The name of `record`, after its `Namespace` if it has one.
    pub fn qualified_name(&mut self, record: &'a Record<'a>) -> Outcome<&'a str> {
        match self.optional_field(record, id("Namespace"))? {
            Some(Value::Str(namespace)) if !namespace.is_empty() => {
                self.arena.joined([namespace.trim_start_matches("::"), record.name], "::")
            }
            _ => Ok(record.name),
        }
    }
}

/// The C++ symbol that a rule calls `qualified`. Unless that starts with `::`, its scopes may be
/// within any others.
pub fn generated(qualified: &str, kind: Kind, place: Place) -> Symbol {
    let (qualifier, name) = match qualified.rsplit_once("::") {
        Some(("", name)) => ("::", name),
        split => split.unwrap_or(("", qualified)),
    };
    Symbol {
        flags: Flags::PASTED | Flags::GENERATED,
        qualifier: qualifier.into(),
        ..Symbol::definition(name, kind, place)
    }
}

/// All the names of one record.
pub struct Made {
    /// The places of the `defm`s above it, outermost first, and then that of its `def`.
    pub steps: Vec<Location>,
    pub has_own_name: bool,
    /// Its own name, and then its aliases.
    spellings: Vec<Name>,
    /// For each of those, what it is in C++, if a rule says.
    declarations: Vec<Option<Box<Symbol>>>,
    /// The symbols apart that are generated from it, each with its file.
    declared: Vec<(usize, Symbol)>,
}

impl Made {
    /// With no alias yet.
    pub fn new(name: Option<&str>, steps: Vec<Location>) -> Self {
        Self {
            steps,
            has_own_name: name.is_some(),
            spellings: Vec::from_iter(name.map(Name::from)),
            declarations: Vec::from_iter(name.map(|_| None)),
            declared: Vec::new(),
        }
    }

    /// Adds another name of the record itself.
    pub fn add_alias(
        &mut self,
        qualified: &str,
        declaration: Option<Symbol>,
        arena: &Arena,
    ) -> Outcome<()> {
        // The symbol of each name lists them all.
        let others: usize = self.spellings.iter().map(|name| size_of::<Name>() + name.len()).sum();
        let listed = others + self.spellings.len() * (size_of::<Name>() + qualified.len());
        let length = qualified.len() + listed + declaration.as_ref().map_or(0, text_length);
        let copies = if is_at_each_step(qualified) { self.steps.len() } else { 1 };
        arena.hold(copies * symbol_bytes(length))?;
        self.spellings.push(qualified.trim_start_matches("::").into());
        self.declarations.push(declaration.map(Box::new));
        Ok(())
    }

    /// Adds a symbol apart, in its file.
    pub fn add_declared(&mut self, declared: (usize, Symbol), arena: &Arena) -> Outcome<()> {
        arena.hold(symbol_bytes(text_length(&declared.1)))?;
        self.declared.push(declared);
        Ok(())
    }

    /// Each symbol, with its file. `origin` tells the record from others of its name.
    pub fn symbols(mut self, origin: u32) -> Vec<(usize, Symbol)> {
        let mut all = Vec::new();
        for (depth, &(file, place)) in (0..=u8::MAX).zip(&self.steps) {
            for (index, qualified) in self.spellings.iter().enumerate() {
                let declaration = self.declarations[index].as_deref();
                if index > 0 && depth > 0 && (declaration.is_some() || !is_at_each_step(qualified))
                {
                    continue;
                }
                let mut symbol = match declaration {
                    Some(declaration) => declaration.clone(),
                    None => self.record_name(qualified, index > 0, place),
                };
                symbol.flags.set(Flags::ALIAS, index > 0);
                let lists_names = self.spellings.len() > 1 && (index > 0 || depth == 0);
                let spellings = if lists_names { self.spellings.clone() } else { Vec::new() };
                symbol.step = Some(Box::new(Step { origin, depth, spellings }));
                all.push((file, symbol));
            }
        }
        all.append(&mut self.declared);
        all
    }

    fn record_name(&self, qualified: &str, is_alias: bool, place: Place) -> Symbol {
        let (scope, name) = qualified.rsplit_once("::").unwrap_or(("", qualified));
        let mut symbol = Symbol::definition(name, Kind::Record, place);
        symbol.flags = Flags::PASTED;
        symbol.flags.set(Flags::GENERATED, !self.has_own_name);
        if !scope.is_empty() {
            symbol.qualifier = Name::from("::") + scope;
        }
        // Hundreds of instructions are written `add`, and a search for its definition wants none.
        if is_alias && Vocabulary::of_scope(scope) == Some(Vocabulary::Mnemonic) {
            symbol.role = Role::Declaration;
        }
        symbol
    }
}

/// The words of tests are many, and only a record's first step is looked for by them.
fn is_at_each_step(qualified: &str) -> bool {
    Vocabulary::of_name(qualified).is_none()
}

fn text_length(symbol: &Symbol) -> usize {
    let texts = [&symbol.name, &symbol.qualifier, &symbol.ty, &symbol.signature];
    texts.into_iter().chain(&symbol.bases).map(|text| text.len()).sum()
}
