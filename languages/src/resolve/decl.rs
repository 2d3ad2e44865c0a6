//! A file's symbols, by name, and a handle on one of them.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use concord_model::{Analysis, FileId, Flags, Kind, Name, Place, Symbol};
use itertools::{Either, Itertools};
use rustc_hash::{FxHashMap, FxHashSet};

/// A name with more declarations than this in one file is indexed by their scopes too.
const FEW_NAMESAKES: usize = 16;

/// The symbols of a file, or those that are local to a function.
pub struct Table {
    analysis: Analysis,
    /// The place of what encloses these symbols, if they are local to it.
    pub local_to: Option<Place>,
    /// They are local, and yet other files can name them.
    is_public: bool,
    by_name: OnceLock<Vec<u32>>,
    /// By a scope's name and a member's, for the names that are not few.
    by_owner: OnceLock<FxHashMap<(Name, Name), Vec<u32>>>,
    /// Definitions, by each word of their bases.
    by_base: OnceLock<FxHashMap<Name, Vec<u32>>>,
    directives: OnceLock<Vec<u32>>,
    /// In the order of their parents.
    by_parent: OnceLock<Vec<u32>>,
}

impl Deref for Table {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        &self.analysis
    }
}

impl Table {
    /// Makes `analysis` ready to be searched by name.
    pub fn new(analysis: Analysis, local_to: Option<Place>) -> Arc<Self> {
        Arc::new(Self {
            analysis,
            local_to,
            is_public: false,
            by_name: OnceLock::new(),
            by_owner: OnceLock::new(),
            by_base: OnceLock::new(),
            directives: OnceLock::new(),
            by_parent: OnceLock::new(),
        })
    }

    fn indexes_of(&self, name: &str) -> &[u32] {
        let name_of = |index: &u32| self.symbols[*index as usize].name.as_str();
        let by_name = self.by_name.get_or_init(|| {
            let named = (0..).zip(&self.symbols).filter(|(_, symbol)| symbol.is_named_by_lookup());
            let mut indexes: Vec<u32> = named.map(|(index, _)| index).collect();
            indexes.sort_by_key(name_of);
            indexes
        });
        let rest = &by_name[by_name.partition_point(|index| name_of(index) < name)..];
        &rest[..rest.partition_point(|index| name_of(index) == name)]
    }
}

/// A file with its symbols.
#[derive(Clone)]
pub struct Symbols {
    pub file: FileId,
    pub table: Arc<Table>,
}

impl Symbols {
    /// The symbol at `index` in the file's list.
    pub fn get(&self, index: u32) -> Decl {
        Decl { home: self.clone(), index }
    }

    /// Those that a lookup of `name` can find.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Decl> + use<'_> {
        self.table.indexes_of(name).iter().map(|&index| self.get(index))
    }

    /// As [`Self::named`], where the innermost scope is called `owner`.
    pub fn named_in<'a>(
        &'a self,
        owner: &'a str,
        name: &str,
    ) -> impl Iterator<Item = Decl> + use<'a> {
        if self.table.indexes_of(name).len() <= FEW_NAMESAKES {
            return Either::Left(self.named(name).filter(move |decl| decl.owner_name() == owner));
        }
        let by_owner = self.table.by_owner.get_or_init(|| {
            let mut by_owner = FxHashMap::<_, Vec<_>>::default();
            let is_common = |symbol: &Symbol| {
                symbol.is_named_by_lookup()
                    && self.table.indexes_of(&symbol.name).len() > FEW_NAMESAKES
            };
            for decl in self.matching(is_common) {
                by_owner
                    .entry((decl.owner_name().into(), decl.name.clone()))
                    .or_default()
                    .push(decl.index);
            }
            by_owner
        });
        let indexes = by_owner.get(&(owner.into(), name.into())).into_iter().flatten();
        Either::Right(indexes.map(|&index| self.get(index)))
    }

    /// The definitions that have `word` in one of their bases.
    pub fn deriving_from(&self, word: &str) -> impl Iterator<Item = Decl> + use<'_> {
        let by_base = self.table.by_base.get_or_init(|| {
            let mut by_base = FxHashMap::<_, Vec<_>>::default();
            for decl in self.matching(Symbol::may_derive) {
                decl.base_words()
                    .for_each(|word| by_base.entry(word.into()).or_default().push(decl.index));
            }
            by_base
        });
        by_base.get(word).into_iter().flatten().map(|&index| self.get(index))
    }

    /// Those that open a namespace, in order.
    pub fn directives(&self) -> impl Iterator<Item = Decl> {
        let indexes = self.table.directives.get_or_init(|| {
            let directives = self.matching(|symbol| symbol.flags.contains(Flags::DIRECTIVE));
            directives.map(|directive| directive.index).collect()
        });
        indexes.iter().map(|&index| self.get(index))
    }

    /// Those that are `wanted`, in the order of the file's list.
    pub fn matching(&self, wanted: impl Fn(&Symbol) -> bool) -> impl Iterator<Item = Decl> {
        (0..)
            .zip(&self.table.symbols)
            .filter(move |(_, symbol)| wanted(symbol))
            .map(|(index, _)| self.get(index))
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
        self.key() == other.key()
    }
}

impl Eq for Decl {}

impl Hash for Decl {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Decl {
    /// A name that only the code within `lines` can refer to.
    pub fn local(file: FileId, name: &str, kind: Kind, place: Place, lines: (u32, u32)) -> Self {
        let symbol = Symbol {
            first_line: lines.0,
            last_line: lines.1,
            ..Symbol::definition(name, kind, place)
        };
        let table =
            Table::new(Analysis { symbols: vec![symbol], ..Analysis::default() }, Some(place));
        Symbols { file, table }.get(0)
    }

    /// A name that is no stored symbol, and that any file can refer to, such as a named argument's.
    pub fn public_local(file: FileId, name: &str, kind: Kind, place: Place) -> Self {
        let mut decl = Self::local(file, name, kind, place, (place.line, place.line));
        Arc::get_mut(&mut decl.home.table).expect("it is new").is_public = true;
        decl
    }

    fn key(&self) -> (FileId, Option<Place>, u32) {
        (self.home.file, self.home.table.local_to, self.index)
    }

    /// What tells it from all others that are not local.
    pub fn id(&self) -> (FileId, u32) {
        (self.home.file, self.index)
    }

    /// The file that it is written in.
    pub fn file(&self) -> FileId {
        self.home.file
    }

    /// Whether only the code around it can name it.
    pub fn is_private_local(&self) -> bool {
        self.is_local() && !self.home.table.is_public
    }

    /// Whether it is none of the symbols that the index holds.
    pub fn is_local(&self) -> bool {
        self.home.table.local_to.is_some()
    }

    /// The symbol that it is written in.
    pub fn enclosing(&self) -> Option<Self> {
        self.parent.map(|parent| self.home.get(parent))
    }

    /// The symbols that are written directly in it, in order.
    pub fn children(&self) -> impl Iterator<Item = Self> {
        let table = &self.home.table;
        let parent_of = |index: &u32| table.symbols[*index as usize].parent;
        let all = table
            .by_parent
            .get_or_init(|| (0..table.symbols.len() as u32).sorted_by_key(parent_of).collect());
        let rest = &all[all.partition_point(|index| parent_of(index) < Some(self.index))..];
        rest.iter()
            .take_while(move |index| parent_of(index) == Some(self.index))
            .map(|&index| self.home.get(index))
    }

    /// Its enclosing symbols, innermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.enclosing(), Self::enclosing)
    }

    /// The scope whose member it is. A plain enum or an inline namespace is passed over.
    pub fn owner(&self) -> Option<Self> {
        self.ancestors().find(|parent| parent.qualifies_members())
    }

    /// The class in which it is written, if it is a member of one.
    pub fn owner_class(&self) -> Option<Self> {
        self.owner().filter(|owner| owner.kind.is_class())
    }

    /// The names of the scopes around it, as far as its own file tells.
    pub fn written_path(&self) -> Vec<&str> {
        self.home.table.scope_path(self)
    }

    /// The last name of its written path. Empty at the top.
    pub fn owner_name(&self) -> &str {
        self.written_path().pop().unwrap_or_default()
    }

    /// The scopes around it, as far as its own file tells.
    pub fn written_scopes(&self) -> Scopes {
        let is_class = |parent: &Self| parent.kind != Kind::Namespace && parent.qualifies_members();
        Scopes {
            path: self.written_path().into_iter().map(Name::from).collect(),
            class: self.ancestors().filter(is_class).last(),
        }
    }

    /// The written path of its own members.
    pub fn member_path(&self) -> Vec<Name> {
        let own = self.qualifies_members().then(|| self.name.as_str());
        self.written_path().into_iter().chain(own).map(Name::from).collect()
    }

    /// Whether a qualifier may leave part of its path to a `using namespace`.
    pub fn is_out_of_line(&self) -> bool {
        let is_open = |decl: &Self| !decl.qualifier.is_empty() && !decl.qualifier.starts_with("::");
        is_open(self) || self.ancestors().any(|parent| is_open(&parent))
    }

    /// Which other symbols of its name it can be one with.
    pub fn family(&self) -> Family {
        match self.kind {
            Kind::Record if self.step.is_some() => Family::Record,
            Kind::Function | Kind::Method => Family::Function,
            Kind::Variable | Kind::Field | Kind::Enumerator | Kind::Concept => Family::Value,
            Kind::Class | Kind::Struct | Kind::Union | Kind::Enum | Kind::Typedef | Kind::Type => {
                Family::Type
            }
            Kind::Namespace => Family::Namespace,
            Kind::Macro => Family::Macro,
            _ => Family::Other,
        }
    }
}

/// The scopes around a declaration.
pub struct Scopes {
    /// Their names, outermost first.
    pub path: Vec<Name>,
    /// The outermost class among them.
    pub class: Option<Decl>,
}

/// The declarations that `next` leads to from `start`, in any number of steps, nearest first.
pub fn reachable<E>(
    start: &Decl,
    mut next: impl FnMut(&Decl) -> Result<Vec<Decl>, E>,
) -> Result<Vec<Decl>, E> {
    let mut found = vec![start.clone()];
    let mut seen = FxHashSet::from_iter([start.id()]);
    let mut at = 0;
    while let Some(decl) = found.get(at) {
        found.extend(next(decl)?.into_iter().filter(|other| seen.insert(other.id())));
        at += 1;
    }
    Ok(found.split_off(1))
}

/// Names of different families are different symbols, as the function and the struct `stat` are.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::EnumString,
)]
#[strum(serialize_all = "lowercase")]
pub enum Family {
    Record,
    Type,
    Function,
    Value,
    Namespace,
    Macro,
    Other,
}
