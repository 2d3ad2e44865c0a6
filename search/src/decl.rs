//! A file's symbols, and a handle on one of them.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use concord_indexer::FileId;
use concord_indexer::analysis::{Analysis, Kind, Name, Symbol};
use concord_languages::resolve as inner;
use concord_model::{self as model, Place};

/// The symbols of a file, or those that are local to a function.
pub struct Table {
    /// The place of what encloses these symbols, if they are local to it.
    pub local_to: Option<(u32, u32)>,
    inner: Arc<inner::Table>,
    /// Converted when it is first read.
    analysis: OnceLock<Analysis>,
}

impl Deref for Table {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        self.analysis.get_or_init(|| model::Analysis::clone(&self.inner).into())
    }
}

impl Table {
    /// Makes `analysis` ready to be searched by name.
    pub fn new(analysis: Analysis, local_to: Option<(u32, u32)>) -> Arc<Self> {
        let symbols = analysis.symbols.iter().cloned().map(model::Symbol::from).collect();
        let own = model::Analysis { symbols, ..Default::default() };
        let inner = inner::Table::new(own, local_to.map(place));
        Arc::new(Self { local_to, inner, analysis: analysis.into() })
    }

    /// The engine's own table, in the released shape.
    pub(crate) fn wrap(inner: Arc<inner::Table>) -> Arc<Self> {
        Arc::new(Self { local_to: inner.local_to.map(pair), inner, analysis: OnceLock::new() })
    }
}

/// A released place as the model has it.
pub(crate) fn place((line, column): (u32, u32)) -> Place {
    Place::new(line, column)
}

/// A place as it was released.
pub(crate) fn pair(place: Place) -> (u32, u32) {
    (place.line, place.column)
}

/// A file with its symbols.
#[derive(Clone)]
pub struct Symbols {
    pub file: FileId,
    pub table: Arc<Table>,
}

impl Symbols {
    fn inner(&self) -> inner::Symbols {
        inner::Symbols { file: model::FileId(self.file), table: self.table.inner.clone() }
    }

    /// The symbol at `index` in the file's list.
    pub fn get(&self, index: u32) -> Decl {
        Decl { home: self.clone(), index }
    }

    /// Those that a lookup of `name` can find.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Decl> + use<'_> {
        Vec::from_iter(self.inner().named(name)).into_iter().map(|decl| self.get(decl.index))
    }

    /// Those that are `wanted`, in the order of the file's list.
    pub fn matching(&self, wanted: impl Fn(&Symbol) -> bool) -> impl Iterator<Item = Decl> {
        let all = (0..self.table.symbols.len() as u32).map(|index| self.get(index));
        all.filter(move |decl| wanted(decl))
    }
}

/// One definition or declaration.
#[derive(Clone)]
pub struct Decl {
    pub home: Symbols,
    pub index: u32,
}

impl Deref for Decl {
    type Target = Symbol;

    fn deref(&self) -> &Symbol {
        &self.home.table.symbols[self.index as usize]
    }
}

impl PartialEq for Decl {
    fn eq(&self, other: &Self) -> bool {
        self.inner() == other.inner()
    }
}

impl Eq for Decl {}

impl Hash for Decl {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner().hash(state);
    }
}

impl Decl {
    /// The same declaration, as the engine has it.
    pub(crate) fn inner(&self) -> inner::Decl {
        self.home.inner().get(self.index)
    }

    /// A name that only the code within `lines` can refer to.
    pub fn local(file: FileId, name: &str, kind: Kind, at: (u32, u32), lines: (u32, u32)) -> Self {
        let inner = inner::Decl::local(model::FileId(file), name, kind, place(at), lines);
        Symbols { file, table: Table::wrap(inner.home.table) }.get(inner.index)
    }

    /// The file that it is written in.
    pub fn file(&self) -> FileId {
        self.home.file
    }

    /// Whether only the code around it can name it.
    pub fn is_local(&self) -> bool {
        self.inner().is_local()
    }

    /// The symbol that it is written in.
    pub fn enclosing(&self) -> Option<Self> {
        self.parent.map(|parent| self.home.get(parent))
    }

    /// Its enclosing symbols, innermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.enclosing(), Self::enclosing)
    }

    /// The scope whose member it is. A plain enum or an inline namespace is passed over.
    pub fn owner(&self) -> Option<Self> {
        self.inner().owner().map(|owner| self.home.get(owner.index))
    }

    /// The names of the scopes around it, as far as its own file tells.
    pub fn written_path(&self) -> Vec<&str> {
        self.home.table.scope_path(self)
    }

    /// The written path of its own members.
    pub fn member_path(&self) -> Vec<Name> {
        self.inner().member_path()
    }

    /// Whether a qualifier may leave part of its path to a `using namespace`.
    pub fn is_out_of_line(&self) -> bool {
        self.inner().is_out_of_line()
    }

    /// Which other symbols of its name it can be one with.
    pub fn family(&self) -> inner::Family {
        self.inner().family()
    }
}
