//! One state of an index, with caches of what is worked out from it again and again.

use std::iter::repeat;
use std::ops::RangeInclusive;
use std::sync::Arc;

use concord_languages::LanguageSupport;
use concord_languages::limits::GRAMMAR_BYTES;
use concord_languages::resolve::{
    Closure, Codebase, Holder, Includers, ParsedFile, SourceFile, Symbols, Table,
};
use concord_model::{
    Basis, BlobId, FileId, FileRange, Kind, LanguageId, Name, Place, Result, Role, Usage,
};
use concord_store::{Draft, File, Imported, Snapshot, SymbolTerm, Tree};

use crate::cache::Cache;
use crate::evaluations::Evaluations;
use crate::file::FileExt;
use crate::includes::{IncludeGraph, Includes};
use crate::similarity::Fingerprint;

/// About what one symbol of a table takes.
const SYMBOL_BYTES: usize = 200;

/// What all questions are answered from. To the languages it is a [`Codebase`].
pub struct Index {
    snapshot: Arc<Snapshot>,
    /// These depend on the content alone, so every restricted view shares them.
    tables: Cache<BlobId, Arc<Table>>,
    parsed: Cache<BlobId, Option<ParsedFile>>,
    imported: Cache<BlobId, Arc<Imported>>,
    /// Another view gives the number of a draft's blob to another text.
    draft_tables: Cache<BlobId, Arc<Table>>,
    parsed_drafts: Cache<BlobId, Option<ParsedFile>>,
    pub(crate) evaluations: Evaluations,
    pub(crate) fingerprints: Cache<BlobId, Arc<Fingerprint>>,
    /// By the name of a scope and of its member.
    holders: Cache<(Name, Name), Arc<[Holder]>>,
    namesakes: Cache<Name, Arc<[(Name, Holder)]>>,
    includes: IncludeGraph,
    closures: Cache<FileId, Arc<Closure>>,
    includers: Cache<(FileRange, LanguageId), Arc<Includers>>,
    /// The classes that derive from each class.
    pub(crate) derived: Cache<DeclId, Arc<[DeclId]>>,
    /// The uses of a symbol in a file, by a hash of the symbol.
    pub(crate) uses: Cache<(u64, FileId), Uses>,
    /// By a tree and a name.
    pub(crate) popularity: Cache<(FileRange, Name), Arc<[Popularity]>>,
}

/// A file, and an index into its symbols.
type DeclId = (FileId, u32);

/// The uses of a symbol in one file, or in as much of it as was resolved.
#[derive(Clone, Default)]
pub struct Uses {
    pub found: Arc<[Use]>,
    /// How many of the places that spell the symbol were resolved.
    pub resolved: usize,
    pub is_whole: bool,
}

/// A place whose name may mean some symbol.
#[derive(Clone)]
pub struct Use {
    pub place: Place,
    pub basis: Basis,
    pub usage: Usage,
    /// No other symbol is likelier there.
    pub is_first_choice: bool,
    /// Where the overloads that fit are declared. Empty if any may be meant.
    pub overloads: Box<[(FileId, Place)]>,
    pub is_overload_guessed: bool,
    /// Where the class of the object is defined, if the call would go to an override of that object's.
    pub receiver: Option<(FileId, Place)>,
}

/// A definition, and how much its tree uses it.
pub struct Popularity {
    pub file: FileId,
    /// The innermost scope around it.
    pub owner: Name,
    pub kind: Kind,
    /// About how many files use it.
    pub files: usize,
}

impl Index {
    /// With empty caches, which can hold 448 MiB in all, apart from the evaluations.
    pub fn new(snapshot: Snapshot) -> Self {
        let tables = Cache::new(192, |table: &Arc<Table>| SYMBOL_BYTES * table.symbols.len());
        let parsed =
            Cache::new(96, |parsed: &Option<ParsedFile>| parsed.as_ref().map_or(0, |it| it.bytes));
        Self {
            snapshot: Arc::new(snapshot),
            parsed_drafts: parsed.separate(),
            parsed,
            imported: Cache::new(32, |it| {
                size_of_val(&it.names[..]) + 2 * size_of_val(&it.targets[..])
            }),
            draft_tables: tables.separate(),
            tables,
            evaluations: Evaluations::default(),
            fingerprints: Cache::new(16, |fingerprint| fingerprint.bytes()),
            holders: Cache::new(16, |holders| size_of_val(&holders[..])),
            namesakes: Cache::new(16, |holders| size_of_val(&holders[..])),
            includes: IncludeGraph::new(24),
            closures: Cache::new(8, |closure| 2 * size_of::<FileId>() * closure.files.len()),
            includers: Cache::new(8, |includers| {
                includers.values().map(|files| size_of_val(files) + size_of_val(&files[..])).sum()
            }),
            derived: Cache::new(8, |derived| size_of_val(&derived[..])),
            uses: Cache::new(28, |uses| {
                uses.found
                    .iter()
                    .map(|one| size_of_val(one) + size_of_val(&one.overloads[..]))
                    .sum()
            }),
            popularity: Cache::new(4, |definitions| size_of_val(&definitions[..])),
        }
    }

    /// The index as it would be if it held only the trees that are `visible`.
    pub fn restricted(&self, visible: impl Fn(&Tree) -> bool) -> Self {
        self.view(self.snapshot.restricted(visible))
    }

    /// The index as it would be if each of some files held a draft.
    pub fn with_drafts(&self, drafts: &[(FileId, Arc<Draft>)]) -> Result<Self> {
        let view = self.view(self.snapshot.with_drafts(drafts)?);
        let fingerprints = self.fingerprints.separate();
        Ok(Self { evaluations: Evaluations::default(), fingerprints, ..view })
    }

    fn view(&self, snapshot: Snapshot) -> Self {
        Self {
            snapshot: Arc::new(snapshot),
            tables: self.tables.clone(),
            draft_tables: self.tables.separate(),
            parsed: self.parsed.clone(),
            imported: self.imported.clone(),
            parsed_drafts: self.parsed.separate(),
            evaluations: self.evaluations.clone(),
            fingerprints: self.fingerprints.clone(),
            holders: self.holders.separate(),
            namesakes: self.namesakes.separate(),
            includes: self.includes.separate(),
            closures: self.closures.separate(),
            includers: self.includers.separate(),
            derived: self.derived.separate(),
            uses: self.uses.separate(),
            popularity: self.popularity.separate(),
        }
    }

    /// Frees what the caches of all its views hold.
    pub fn clear_caches(&self) {
        self.tables.clear();
        self.parsed.clear();
        self.imported.clear();
        self.evaluations.clear();
        self.fingerprints.clear();
        self.holders.clear();
        self.namesakes.clear();
        self.includes.clear();
        self.closures.clear();
        self.includers.clear();
        self.derived.clear();
        self.uses.clear();
        self.popularity.clear();
    }

    /// What is stored.
    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// The support for the language of `file`.
    pub fn language(&self, file: FileId) -> &'static dyn LanguageSupport {
        self.snapshot.file(file).language().support()
    }

    /// A file's symbols, with those that linking gave it.
    pub fn table(&self, file: File) -> Result<Arc<Table>> {
        let is_drafted = self.snapshot.is_drafted(file.id);
        let tables = if is_drafted { &self.draft_tables } else { &self.tables };
        tables.get_or_make(file.symbols_id(), || Ok(Table::new(file.analysis()?, None)))
    }

    /// What a compiler's index says of a file, if one was imported.
    pub fn imported(&self, file: FileId) -> Result<Option<Arc<Imported>>> {
        let file = self.snapshot.file(file);
        let read =
            || self.imported.get_or_make(file.symbols_id(), || file.imported().map(Arc::new));
        file.has_imports().then(read).transpose()
    }

    /// What a file includes directly.
    pub fn includes(&self, file: FileId) -> Result<Includes> {
        self.includes.includes(&self.snapshot, file)
    }

    /// Says that names will be resolved in `files`, so that what they include can be fetched together.
    pub fn read_ahead(&self, files: impl Iterator<Item = FileId>) -> Result<()> {
        self.includes.read_ahead(&self.snapshot, files.collect())
    }

    /// Looks up at once those of `names` whose namesakes are not known yet.
    pub fn load_namesakes(&self, mut names: Vec<&str>) -> Result<()> {
        names.retain(|&name| self.namesakes.get(name.into()).is_none());
        for (&name, all) in names.iter().zip(self.read_namesakes(&names)?) {
            self.namesakes.insert(name.into(), all.into());
        }
        Ok(())
    }

    fn read_namesakes(&self, names: &[&str]) -> Result<Vec<Vec<(Name, Holder)>>> {
        let mut named = self.snapshot.terms().symbols_named(names)?;
        named.iter_mut().for_each(|terms| terms.retain(|term| term.role != Role::Lookup));
        let mut holders = self.holders_of(named.iter().flatten())?.into_iter();
        let with_owners = |terms: &Vec<SymbolTerm>| {
            let lists = terms.iter().zip(&mut holders);
            let pairs = lists.flat_map(|(term, list)| repeat(term.owner.clone()).zip(list));
            pairs.collect()
        };
        Ok(named.iter().map(with_owners).collect())
    }

    /// For each of `terms`, the files of all trees that have it, in order.
    fn holders_of<'a>(
        &self,
        terms: impl IntoIterator<Item = &'a SymbolTerm>,
    ) -> Result<Vec<Vec<Holder>>> {
        let terms = Vec::from_iter(terms);
        let mut holders = vec![Vec::new(); terms.len()];
        self.snapshot.terms().for_each_blob(
            terms.iter().map(|term| &term.postings),
            |at, blob| {
                let SymbolTerm { role, kind, .. } = *terms[at];
                let files = self.snapshot.holders_of_symbols(blob);
                holders[at].extend(files.map(|file| Holder { file, role, kind }));
            },
        )?;
        holders.iter_mut().for_each(|list| list.sort_by_key(|holder| holder.file));
        Ok(holders)
    }
}

impl Codebase for Index {
    fn file(&self, id: FileId) -> SourceFile<'_> {
        let file = self.snapshot.file(id);
        let (tree, profile) = (file.tree.file_ids(), file.language().profile());
        SourceFile { id, path: file.path, tree, categories: file.categories(), profile }
    }

    fn tree_name(&self, tree: FileRange) -> &str {
        &self.snapshot.file(tree.start).tree.name
    }

    fn files_under(&self, tree: FileRange, prefix: &str) -> FileRange {
        self.snapshot.file(tree.start).tree.files_starting_with(prefix)
    }

    fn files_named_like(&self, tree: FileRange, path: &str) -> Vec<FileId> {
        let indexes = self.snapshot.file(tree.start).tree.listing().named_like(path);
        indexes.into_iter().map(|index| tree.nth(index)).collect()
    }

    fn parsed(&self, id: FileId) -> Result<Option<ParsedFile>> {
        let file = self.snapshot.file(id);
        let all = if self.snapshot.is_drafted(id) { &self.parsed_drafts } else { &self.parsed };
        all.get_or_make(file.blob_id(), || {
            let is_readable = file.size() <= GRAMMAR_BYTES as u64;
            let text = is_readable.then(|| file.open()?.text()).transpose()?;
            Ok(text.and_then(|text| self.language(id).parse(&text)))
        })
    }

    fn text(&self, file: FileId, lines: RangeInclusive<u32>) -> Result<(u32, String)> {
        self.snapshot.file(file).open()?.text_around(lines)
    }

    fn symbols(&self, file: FileId) -> Result<Symbols> {
        Ok(Symbols { file, table: self.table(self.snapshot.file(file))? })
    }

    fn holders(&self, tree: FileRange, owner: &str, name: &str) -> Result<Vec<Holder>> {
        let all = self.holders.get_or_make((owner.into(), name.into()), || {
            // A name is sought in one scope after another, and each must not cost a round trip.
            let terms = match self.snapshot.is_remote() {
                true => self.snapshot.terms().symbols_in_among_all(owner, name)?,
                false => self.snapshot.terms().symbols_in(owner, name)?,
            };
            let mut all = self.holders_of(&terms)?.concat();
            all.sort_by_key(|holder| holder.file);
            Result::<_>::Ok(all.into())
        })?;
        let rest = &all[all.partition_point(|holder| holder.file < tree.start)..];
        Ok(rest[..rest.partition_point(|holder| holder.file < tree.end)].into())
    }

    fn namesakes(&self, name: &str) -> Result<Arc<[(Name, Holder)]>> {
        self.namesakes
            .get_or_make(Name::from(name), || Ok(self.read_namesakes(&[name])?.remove(0).into()))
    }

    fn owners(&self, name: &str) -> Result<Vec<Name>> {
        let terms = self.snapshot.terms().symbols_named(&[name])?;
        Ok(terms.into_iter().flatten().map(|term| term.owner).collect())
    }

    fn closure(&self, file: FileId) -> Result<Arc<Closure>> {
        self.closures
            .get_or_make(file, || self.includes.closure(&self.snapshot, file).map(Arc::new))
    }

    fn includers(&self, file: FileId) -> Result<Arc<Includers>> {
        let file = self.snapshot.file(file);
        let (tree, language) = (file.tree.file_ids(), file.language_id());
        self.includers.get_or_make((tree, language), || {
            let mut includers = Includers::default();
            for id in tree.iter().filter(|&id| self.snapshot.file(id).language_id() == language) {
                for &(_, included) in self.includes(id)?.files.iter() {
                    includers.entry(included).or_default().push(id);
                }
            }
            Ok(Arc::new(includers))
        })
    }
}
