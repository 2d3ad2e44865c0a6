//! The released questions, each put to the engine of today.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use concord_engine::query::Field;
use concord_engine::released::{self as inside, Index};
use concord_engine::{
    Budget as Deadline, Description, FileFilter, Options, OutlineSymbol, Paging, Query,
    ReferenceQuery, Result, Site, SymbolQuery,
};
use concord_indexer::git::Repository;
use concord_indexer::{File, FileId, Snapshot, Tree};
use concord_languages::resolve;
use quick_cache::sync::Cache;
use rustc_hash::FxHashSet;

use crate::decl::{Decl, Symbols, Table, pair, place};
use crate::results::{Facet, Page, Row, Rows, Suggestion};
use crate::xref::{Entity, Place, Reference, References, Relations, Resolution, Version};

/// How many files' symbols are kept in the released shape.
const CACHED_TABLES: usize = 256;

/// One state of an index, ready to answer from any number of threads.
pub struct Engine {
    inner: concord_engine::Engine,
    snapshot: Snapshot,
    /// By the address of the inner table, which each keeps alive.
    tables: Cache<usize, Arc<Table>>,
}

/// The includes of one file that lead to files of its tree.
pub struct Includes {
    /// Each include's line, and the file that it means.
    pub files: Vec<(u32, FileId)>,
}

impl From<concord_engine::Engine> for Engine {
    fn from(inner: concord_engine::Engine) -> Self {
        let snapshot = inside::index(&inner).snapshot().clone().into();
        Self { inner, snapshot, tables: Cache::new(CACHED_TABLES) }
    }
}

impl From<Engine> for concord_engine::Engine {
    fn from(engine: Engine) -> Self {
        engine.inner
    }
}

impl Engine {
    /// Opens the index in `folder` as it is now.
    pub fn open(folder: &Path) -> Result<Self> {
        concord_engine::Engine::open(folder).map(Self::from)
    }

    /// An engine that answers as if the index held only the trees that are `visible`.
    pub fn restricted(&self, visible: impl Fn(&Tree) -> bool) -> Self {
        self.inner.restricted(|tree| visible(self.snapshot.wrapped(tree))).into()
    }

    /// What is stored.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The tree called `name`.
    pub fn tree(&self, name: &str) -> Result<&Tree> {
        Ok(self.snapshot.wrapped(self.inner.tree(name)?))
    }

    /// No names mean all trees.
    pub fn trees_named(&self, names: &[String]) -> Result<Vec<&Tree>> {
        Ok(self
            .inner
            .trees_named(names)?
            .into_iter()
            .map(|tree| self.snapshot.wrapped(tree))
            .collect())
    }

    /// The file at `path` in the tree called `tree`.
    pub fn file(&self, tree: &str, path: &str) -> Result<File<'_>> {
        Ok(self.snapshot.file(self.inner.file(tree, path)?.id.0))
    }

    /// The history of `tree`, which gives up at `deadline`.
    pub fn repository(&self, tree: &Tree, deadline: &Deadline) -> Result<Repository> {
        self.inner.repository(&tree.inner, deadline)
    }

    /// One page of the files that match `query`.
    pub fn search(&self, query: &Query, options: &Options, paging: Paging) -> Result<Page> {
        self.inner.search(query, options, paging).map(Page::from)
    }

    /// All the files that match `query`, best first.
    pub fn rows(&self, query: &Query, options: &Options) -> Result<Rows<'_>> {
        self.inner.rows(query, options).map(Rows)
    }

    /// The lines of one file that the query's terms hit, whether or not all of it holds there.
    pub fn lines_matching(&self, query: &Query, file: File, options: &Options) -> Result<Row> {
        self.inner.lines_matching(query, file.inner, options).map(Row::from)
    }

    /// A choice that would keep every file is left out.
    pub fn facets(&self, page: &Page) -> Vec<Facet> {
        let facets = inside::facets(self.index(), &page.candidates.clone().into());
        facets.into_iter().flatten().map(Facet::from).collect()
    }

    /// Defined names come first, and then the commonest.
    pub fn completions<'a>(
        &self,
        field: Field,
        prefix: &str,
        trees: &[&'a Tree],
        most: usize,
    ) -> Result<Vec<Suggestion<'a>>> {
        Ok(suggestions(
            self.inner.words_starting_with(field, prefix, &inner_trees(trees), most)?,
            trees,
        ))
    }

    /// The words that differ from `word` only in case, or else by an edit or two.
    pub fn spellings_near<'a>(
        &self,
        word: &str,
        trees: &[&'a Tree],
        most: usize,
    ) -> Result<Vec<Suggestion<'a>>> {
        Ok(suggestions(
            inside::spellings_near(self.index(), word, &inner_trees(trees), most)?,
            trees,
        ))
    }

    /// The files whose paths hold the letters of `text` in order, best first.
    pub fn find_files(&self, text: &str, trees: &[&Tree], most: usize) -> Vec<File<'_>> {
        self.files(self.inner.find_files(text, &inner_trees(trees), most))
    }

    /// `file` and its other versions, in groups of equal content, in the order of the trees.
    pub fn versions_of_file<'a>(&'a self, file: File<'a>) -> Vec<Vec<File<'a>>> {
        self.inner.versions_of_file(file.inner).into_iter().map(|group| self.files(group)).collect()
    }

    /// A file's symbols, with those that linking gave it.
    pub fn analysis(&self, file: File) -> Result<Arc<Table>> {
        Ok(self.table(&self.inner.analysis(file.inner)?))
    }

    /// A file's definitions and declarations, with their whole names.
    pub fn outline(&self, file: File) -> Result<Vec<OutlineSymbol>> {
        self.inner.outline(file.inner, &Deadline::default())
    }

    /// What a file includes directly.
    pub fn includes(&self, file: FileId) -> Result<Arc<Includes>> {
        let includes = self.index().includes(concord_model::FileId(file))?;
        let files = includes.files.iter().map(|&(line, file)| (line, file.0)).collect();
        Ok(Arc::new(Includes { files }))
    }

    /// The places of the unreferenced definitions among `lines`.
    pub fn unreferenced(&self, file: File, lines: Range<u32>) -> Result<FxHashSet<Place>> {
        Ok(inside::unreferenced(self.index(), file.inner, lines, &Deadline::default())?
            .into_iter()
            .map(pair)
            .collect())
    }

    /// The symbols that the name at a place may mean.
    pub fn resolve(&self, file: File, at: Place, deadline: &Deadline) -> Result<Resolution> {
        let resolution = self.inner.resolve(file.inner, place(at), deadline)?;
        Ok(Resolution {
            is_certain: resolution.basis.is_certain(),
            targets: self.decls(inside::targets(&resolution)),
            is_definition: resolution.is_definition,
            entities: self.entities(resolution.entities),
        })
    }

    /// The innermost function that spans `line`.
    pub fn function_around(&self, file: File, line: u32) -> Result<Option<Decl>> {
        Ok(inside::function_around(self.index(), file.inner.id, line)?.map(|decl| self.decl(&decl)))
    }

    /// The word at a place. Empty if there is none.
    pub fn word_at(&self, file: File, at: Place) -> Result<String> {
        inside::word(self.index(), file.inner.id, place(at))
    }

    /// The symbol that `decl` declares.
    pub fn entity_of(&self, decl: &Decl) -> Result<Entity> {
        Ok(self.wrap(inside::entity_of(self.index(), &decl.inner(), &Deadline::default())?))
    }

    /// The name of `decl` after all its scopes.
    pub fn qualified_name(&self, decl: &Decl) -> Result<String> {
        inside::qualified_name(self.index(), &decl.inner())
    }

    /// The symbols of `tree` that a bare name or any tail of a qualified one means, best first.
    pub fn entities_named(
        &self,
        tree: &Tree,
        text: &str,
        deadline: &Deadline,
    ) -> Result<Vec<Entity>> {
        self.entities_named_in(&[tree], text, deadline)
    }

    /// As [`Self::entities_named`], in each of `trees`.
    pub fn entities_named_in(
        &self,
        trees: &[&Tree],
        text: &str,
        deadline: &Deadline,
    ) -> Result<Vec<Entity>> {
        Ok(self.entities(self.inner.symbols(
            &inner_trees(trees),
            SymbolQuery::Name(text),
            deadline,
        )?))
    }

    /// The symbol that `id` means in each of `trees` that has it. Never empty.
    pub fn entity_in(&self, trees: &[&Tree], id: &str, deadline: &Deadline) -> Result<Vec<Entity>> {
        Ok(self.entities(self.inner.symbols(&inner_trees(trees), SymbolQuery::Id(id), deadline)?))
    }

    /// The symbol that `id` means in `tree`. If its file is not there, the nearest namesake is.
    pub fn entity(&self, tree: &Tree, id: &str, deadline: &Deadline) -> Result<Option<Entity>> {
        Ok(inside::with_id(self.index(), &tree.inner, id, deadline)?
            .map(|entity| self.wrap(entity)))
    }

    /// One page of the references to `entities`, in files whose paths start with `prefix`.
    pub fn references(
        &self,
        entities: &[Entity],
        prefix: &str,
        offset: usize,
        limit: usize,
        deadline: &Deadline,
    ) -> Result<References> {
        let entities: Vec<_> = entities.iter().map(|entity| entity.inner.clone()).collect();
        let files = FileFilter { prefix, without_tests: false };
        let query = ReferenceQuery { files, usages: &[], offset, limit };
        let page = self.inner.references(&entities, query, deadline)?;
        let references = page
            .references
            .into_iter()
            .map(|one| Reference { site: one.site, certain: one.basis.is_certain() });
        Ok(References {
            references: references.collect(),
            next_offset: page.next_offset,
            complete: page.complete,
        })
    }

    /// A symbol's bases and derived classes, its overrides, and the records that it makes.
    pub fn relations(&self, entity: &Entity, deadline: &Deadline) -> Result<Relations> {
        let related = inside::related_decls(self.index(), &entity.inner, deadline)?;
        Ok(Relations {
            bases: self.decls(&related.bases),
            derived: self.decls(&related.derived),
            overridden: self.decls(&related.overridden),
            overrides: self.decls(&related.overrides),
            made: self.decls(&related.made),
        })
    }

    /// The definitions of what `class` derives from directly.
    pub fn bases(&self, class: &Decl) -> Result<Vec<Decl>> {
        Ok(self.decls(&inside::bases(self.index(), &class.inner())?))
    }

    /// The classes that derive directly from `class`.
    pub fn derived(&self, class: &Decl, deadline: &Deadline) -> Result<Vec<Decl>> {
        Ok(self.decls(&inside::derived(self.index(), &class.inner(), deadline)?))
    }

    /// `name` is marked where it is spelled, and else the word that stands there.
    pub fn sites_in(&self, file: File, name: &str, places: &[Place]) -> Result<Vec<Site>> {
        let names = places.iter().map(|&at| (place(at), name));
        inside::sites_in(self.index(), file.inner.id, names, &Deadline::default())
    }

    /// The sites of `decls`. Neighbours with one name and place share a site.
    pub fn sites<'a>(&self, decls: impl IntoIterator<Item = &'a Decl>) -> Result<Vec<Site>> {
        let decls = Vec::from_iter(decls.into_iter().map(Decl::inner));
        inside::sites(self.index(), &decls, &Deadline::default())
    }

    /// One site for each of `decls`, even where several share a place.
    pub fn sites_of_each<'a>(
        &self,
        decls: impl IntoIterator<Item = &'a Decl>,
    ) -> Result<Vec<Site>> {
        let decls = Vec::from_iter(decls.into_iter().map(Decl::inner));
        inside::sites_of_each(self.index(), &decls, &Deadline::default())
    }

    /// The head of its first definition, and the first comment that it has anywhere.
    pub fn describe(&self, entity: &Entity) -> Result<Description> {
        self.inner.describe(&entity.inner)
    }

    /// The symbol `id` in each tree, and where its definition changed.
    pub fn versions(&self, id: &str, deadline: &Deadline) -> Result<Vec<Version<'_>>> {
        let versions = self.inner.versions(id, deadline)?.into_iter().map(|version| Version {
            tree: self.snapshot.wrapped(version.tree),
            entity: version.entity.map(|entity| self.wrap(entity)),
            change: version.change,
        });
        Ok(versions.collect())
    }
}

/// From today's types to the released ones.
impl Engine {
    fn index(&self) -> &Index {
        inside::index(&self.inner)
    }

    fn files(&self, files: Vec<concord_engine::File>) -> Vec<File<'_>> {
        files.iter().map(|file| self.snapshot.file(file.id.0)).collect()
    }

    fn table(&self, inner: &Arc<resolve::Table>) -> Arc<Table> {
        let wrap = || Ok::<_, std::convert::Infallible>(Table::wrap(inner.clone()));
        let Ok(table) = self.tables.get_or_insert_with(&Arc::as_ptr(inner).addr(), wrap);
        table
    }

    fn decl(&self, decl: &resolve::Decl) -> Decl {
        Symbols { file: decl.file().0, table: self.table(&decl.home.table) }.get(decl.index)
    }

    fn decls(&self, decls: &[resolve::Decl]) -> Vec<Decl> {
        decls.iter().map(|decl| self.decl(decl)).collect()
    }

    fn wrap(&self, inner: concord_engine::Entity) -> Entity {
        Entity {
            id: inner.id.clone(),
            name: inner.name.clone(),
            qualified: inner.qualified.clone(),
            kind: inner.kind,
            aliases: inner.aliases.clone(),
            decls: self.decls(inside::decls(&inner)),
            omitted_files: inner.omitted_files,
            inner,
        }
    }

    fn entities(&self, entities: Vec<concord_engine::Entity>) -> Vec<Entity> {
        entities.into_iter().map(|entity| self.wrap(entity)).collect()
    }
}

fn inner_trees<'a>(trees: &[&'a Tree]) -> Vec<&'a concord_engine::Tree> {
    trees.iter().map(|tree| &tree.inner).collect()
}

fn suggestions<'a>(
    found: Vec<concord_engine::Suggestion>,
    trees: &[&'a Tree],
) -> Vec<Suggestion<'a>> {
    let suggestion = |one: concord_engine::Suggestion| {
        let has_it = |tree: &&Tree| one.trees.iter().any(|other| other.name == tree.name);
        let trees = trees.iter().copied().filter(has_it).collect();
        Suggestion { word: one.word, is_defined: one.is_defined, files: one.files, trees }
    };
    found.into_iter().map(suggestion).collect()
}
