//! Makes the symbols of a record: one for each of its names, at each `defm` and at its `def`.

use concord_model::{Flags, Kind, Name, Place, Step, Symbol};

use super::values::Location;

/// About what one symbol takes, apart from its names, in all the copies made until it is stored.
const SYMBOL_BYTES: usize = 512;
/// How many copies of its names are held at once.
const COPIES: usize = 5;

/// A record that becomes a symbol.
pub struct Named<'a> {
    /// Its own name, and then its aliases.
    pub names: &'a [&'a str],
    /// The places of the `defm`s above it, outermost first, and then that of its `def`.
    pub steps: &'a [Location],
}

impl Named<'_> {
    /// What its symbols will take.
    pub fn bytes(&self) -> usize {
        let text: usize = self.names.iter().map(|name| name.len()).sum();
        let at_one_step =
            self.names.len() * SYMBOL_BYTES + COPIES * (1 + self.spellings().len()) * text;
        self.steps.len() * at_one_step
    }

    /// If it has several names, the symbol of each lists them all.
    fn spellings(&self) -> &[&str] {
        if self.names.len() > 1 { self.names } else { &[] }
    }

    /// The symbols of the step at `place`.
    pub fn symbols(&self, place: Place, origin: u32, depth: u8) -> impl Iterator<Item = Symbol> {
        self.names.iter().enumerate().map(move |(index, qualified)| {
            let (namespace, name) = qualified.rsplit_once("::").unwrap_or(("", qualified));
            let flags = if index > 0 { Flags::PASTED | Flags::ALIAS } else { Flags::PASTED };
            let qualifier =
                if namespace.is_empty() { Name::default() } else { Name::from("::") + namespace };
            let spellings = self.spellings().iter().copied().map(Name::from).collect();
            let step = Some(Box::new(Step { origin, depth, spellings }));
            Symbol { flags, qualifier, step, ..Symbol::definition(name, Kind::Record, place) }
        })
    }
}
