//! The façade. Every question that a front can ask is a method here, and none is anywhere else.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use concord_indexer::git::Repository;
use concord_languages::resolve::Table;
use concord_model::{Budget, FileId, Place};
use concord_store::{Draft, File, Snapshot, Tree};

use crate::browse::{self, Annotations, FolderEntry, OutlineSymbol};
use crate::changes::file::{self, FileChange, FileDiff, FileVersions};
use crate::changes::folder::{self, FolderDiff, FolderQuery};
use crate::changes::sightings::{self, Sighting};
use crate::changes::symbol::{self, SymbolDiff, SymbolPair};
use crate::changes::trees;
use crate::completion::{self, Completion};
use crate::error::Result;
use crate::index::Index;
use crate::paste::{self, Leads};
use crate::query::{Field, Pattern, Query};
use crate::records::{answer::Record, fields};
use crate::sample::{self, Sample};
use crate::search::{self, Facet, Matches, Options, Page, Paging, Row, Rows};
use crate::suggest::{self, Suggestion};
use crate::typed::{Reading, Typed};
use crate::xref::call_path::{self, CallPath};
use crate::xref::calls::{self, CallQuery, Calls};
use crate::xref::descendants::{self, Descendants};
use crate::xref::description::{self, Description};
use crate::xref::entity::Entity;
use crate::xref::hierarchy::{self, Hierarchy};
use crate::xref::lookup::{self, SymbolQuery};
use crate::xref::overloads;
use crate::xref::references::{self, ReferenceQuery, References, Total};
use crate::xref::relations::{self, Relations};
use crate::xref::resolution::{self, Jump, Resolution};
use crate::xref::sites::{self, Location, Site};
use crate::xref::unreferenced;
use crate::xref::versions::{self, Version};
use crate::{drafts, hints, history};

/// One state of an index, ready to answer from any number of threads.
pub struct Engine {
    pub(crate) index: Index,
}

/// The index, and the way to its trees and files.
impl Engine {
    /// Opens the index in `folder` as it is now. Later changes to it are not seen.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self { index: Index::new(Snapshot::open(folder)?) })
    }

    /// An engine that answers as if the index held only the trees that are `visible`.
    pub fn restricted(&self, visible: impl Fn(&Tree) -> bool) -> Self {
        Self { index: self.index.restricted(visible) }
    }

    /// Analyses the unsaved `text` of `file`. `None` if the index has that text already.
    pub fn draft(&self, file: File, text: &str, budget: &Budget) -> Result<Option<Draft>> {
        drafts::draft(file, text, budget)
    }

    /// An engine that answers as if each of some files held its draft.
    pub fn with_drafts(&self, drafts: &[(FileId, Arc<Draft>)]) -> Result<Self> {
        Ok(Self { index: self.index.with_drafts(drafts)? })
    }

    /// Frees what was kept to make later answers faster.
    pub fn clear_caches(&self) {
        self.index.clear_caches();
    }

    /// The folder that it was opened from.
    pub fn folder(&self) -> &Path {
        self.index.snapshot().folder()
    }

    /// Whether the folder still holds this very index.
    pub fn is_current(&self) -> Result<bool> {
        Ok(self.index.snapshot().is_current()?)
    }

    /// A number that changes whenever an answer may.
    pub fn generation(&self) -> u64 {
        self.index.snapshot().generation()
    }

    /// All trees, in the order of their names.
    pub fn trees(&self) -> &[Tree] {
        self.index.snapshot().trees()
    }

    /// The trees that have `names`. No names mean all trees.
    pub fn trees_named(&self, names: &[String]) -> Result<Vec<&Tree>> {
        browse::trees_named(&self.index, names)
    }

    /// The tree called `name`.
    pub fn tree(&self, name: &str) -> Result<&Tree> {
        browse::tree(&self.index, name)
    }

    /// The file at `path` in the tree called `tree`.
    pub fn file(&self, tree: &str, path: &str) -> Result<File<'_>> {
        browse::file(&self.index, tree, path)
    }

    /// The file that has `id`, which must come from an answer of this engine.
    pub fn file_by_id(&self, id: FileId) -> File<'_> {
        self.index.snapshot().file(id)
    }

    /// The one file of `trees` that a path from any checkout means.
    pub fn file_like(&self, trees: &[&Tree], path: &str) -> Result<File<'_>> {
        paste::file_like(&self.index, trees, path)
    }

    /// What is directly in `folder`, which is empty or ends with a slash.
    pub fn list<'a>(&'a self, tree: &'a Tree, folder: &str) -> Vec<FolderEntry<'a>> {
        browse::list(&self.index, tree, folder)
    }

    /// The history of `tree`, which gives up when `budget` is spent.
    pub fn repository(&self, tree: &Tree, budget: &Budget) -> Result<Repository> {
        history::repository(&self.index, tree, budget)
    }
}

/// Text search.
impl Engine {
    /// One page of the files that match `query`.
    pub fn search(&self, query: &Query, options: &Options, paging: Paging) -> Result<Page> {
        search::page(self.rows(query, options)?, paging, self.generation())
    }

    /// All the files that match `query`, best first. Each is opened when its turn comes.
    pub fn rows(&self, query: &Query, options: &Options) -> Result<Rows<'_>> {
        Rows::new(&self.index, query, options, &self.trees_named(&options.trees)?)
    }

    /// The lines of one file that the query's terms hit, whether or not all of it holds there.
    pub fn lines_matching(&self, query: &Query, file: File, options: &Options) -> Result<Row> {
        search::lines_matching(&self.index, query, file, options)
    }

    /// All the files that match `query`, or those that there is time to find.
    pub fn count(&self, query: &Query, options: &Options) -> Result<Matches> {
        self.rows(query, options)?.matches(usize::MAX)
    }

    /// Ways to narrow a search, each with how many of `matches` it keeps.
    pub fn facets(&self, matches: &Matches) -> Result<Vec<Facet>> {
        search::facets(&self.index, &matches.files)
    }

    /// The places that pasted `text` points at: its frames, paths, flags and messages.
    pub fn leads(&self, text: &str, trees: &[&Tree], budget: &Budget) -> Result<Leads> {
        paste::leads(&self.index, text, trees, budget)
    }

    /// The same, for the text in a search box. A filter other than `tree:` shows that it is a search.
    pub fn leads_of_search(&self, typed: &Typed, options: &Options) -> Result<Leads> {
        if typed.filters.iter().any(|filter| !filter.starts_with("tree:")) {
            return Ok(Leads::default());
        }
        let filters = Query::with_filters(Pattern::Code(String::new()), &typed.filters.join(" "))?;
        let mut trees = browse::trees_searched(&self.index, &filters, &options.trees)?;
        trees.sort_by_key(|tree| tree.standing.rank);
        self.leads(typed.text, &trees, &options.deadline)
    }

    /// Ways to finish the last term of `query`, best first.
    pub fn complete(&self, query: &str, trees: &[&Tree]) -> Result<Vec<Completion>> {
        completion::complete(&self.index, query, trees)
    }

    /// The words that start with `prefix`. Defined names come first, and then the commonest.
    pub fn words_starting_with<'a>(
        &self,
        field: Field,
        prefix: &str,
        trees: &[&'a Tree],
        most: usize,
    ) -> Result<Vec<Suggestion<'a>>> {
        suggest::completions(&self.index, field, prefix, trees, most)
    }

    /// Queries near one that found nothing, each of which does find something.
    pub fn hints(&self, query: &str, options: &Options) -> Result<Vec<String>> {
        hints::hints(&self.index, query, options)
    }

    /// Whether `query` is quickly seen to find something.
    pub fn finds(&self, query: &str, options: &Options) -> bool {
        hints::finds(&self.index, query, options)
    }

    /// The reading of `typed` that a person most likely means.
    pub fn likely_reading(&self, typed: &Typed, options: &Options) -> Reading {
        hints::likely_reading(&self.index, typed, options)
    }

    /// Whether `typed` seems to be pasted code, which the query language would take apart.
    pub fn is_likely_code(&self, typed: &Typed, options: &Options) -> bool {
        hints::is_likely_code(&self.index, typed, options)
    }

    /// The files whose paths hold the letters of `text` in order, best first.
    pub fn find_files(&self, text: &str, trees: &[&Tree], most: usize) -> Vec<File<'_>> {
        suggest::find_files(&self.index, text, trees, most)
    }

    /// Some well-known functions, to use in examples.
    pub fn samples(&self) -> Result<Vec<Sample<'_>>> {
        sample::samples(&self.index)
    }
}

/// One file.
impl Engine {
    /// Its definitions and declarations, with their whole names.
    pub fn outline(&self, file: File, budget: &Budget) -> Result<Vec<OutlineSymbol>> {
        browse::outline(&self.index, file, budget)
    }

    /// All its symbols, as they are written.
    pub fn analysis(&self, file: File) -> Result<Arc<Table>> {
        Ok(self.index.table(file)?)
    }

    /// What a view of `lines` of its source marks in them.
    pub fn annotations(
        &self,
        file: File,
        lines: Range<u32>,
        budget: &Budget,
    ) -> Result<Annotations<'_>> {
        browse::annotations(&self.index, file, lines, budget)
    }

    /// The file that an include on `line` leads to.
    pub fn included_at(&self, file: File, line: u32) -> Result<Option<File<'_>>> {
        let includes = self.index.includes(file.id)?.files;
        Ok(includes.iter().find(|(at, _)| *at == line).map(|&(_, file)| self.file_by_id(file)))
    }

    /// It and its other versions, in groups of equal content, oldest first.
    pub fn versions_of_file<'a>(&'a self, file: File<'a>) -> Vec<Vec<File<'a>>> {
        browse::versions_of_file(&self.index, file)
    }

    /// Names the trees of a row and of its copies in few words, as `llvm 13–16, 19`.
    pub fn versions_of_row(&self, row: &Row) -> String {
        let names = row.copies.iter().map(|copy| &copy.tree).chain([&row.tree]);
        browse::version_ranges(names.flat_map(|name| self.tree(name)))
    }
}

/// Cross-references.
impl Engine {
    /// The symbols that the name at `place` may mean.
    pub fn resolve(&self, file: File, place: Place, budget: &Budget) -> Result<Resolution> {
        resolution::resolve(&self.index, file.id, place, budget)
    }

    /// Where a click at `place` leads.
    pub fn jump(&self, file: File, place: Place, budget: &Budget) -> Result<Jump> {
        resolution::jump(&self.index, file.id, place, budget)
    }

    /// The symbols that `query` means in each of `trees`. An id that none has is an error.
    pub fn symbols(
        &self,
        trees: &[&Tree],
        query: SymbolQuery,
        budget: &Budget,
    ) -> Result<Vec<Entity>> {
        lookup::symbols(&self.index, trees, query, budget)
            .map_err(|error| sightings::explained(&self.index, error, trees, query, budget))
    }

    /// As [`Self::symbols`], but only those that a reader must choose between.
    pub fn choices(
        &self,
        trees: &[&Tree],
        query: SymbolQuery,
        budget: &Budget,
    ) -> Result<Vec<Entity>> {
        lookup::choices(&self.index, trees, query, budget)
            .map_err(|error| sightings::explained(&self.index, error, trees, query, budget))
    }

    /// A symbol's head and its comment.
    pub fn describe(&self, entity: &Entity) -> Result<Description> {
        Ok(description::describe(&self.index, entity)?)
    }

    /// Where a symbol is defined.
    pub fn definitions(&self, entity: &Entity, budget: &Budget) -> Result<Vec<Site>> {
        sites::sites(&self.index, entity.definitions(), budget)
    }

    /// Where a symbol is only announced.
    pub fn declarations(&self, entity: &Entity, budget: &Budget) -> Result<Vec<Site>> {
        sites::sites(&self.index, entity.declarations(), budget)
    }

    /// Where a symbol is defined, and where it is only announced. No file is read.
    pub fn locations(&self, entity: &Entity) -> [Vec<Location>; 2] {
        let of = |decl| Location::of(&self.index, decl);
        [entity.definitions().map(of).collect(), entity.declarations().map(of).collect()]
    }

    /// A symbol's definitions, or its declarations if it has none.
    pub fn best_sites(&self, entity: &Entity, budget: &Budget) -> Result<Vec<Site>> {
        sites::sites(&self.index, entity.best(), budget)
    }

    /// The site at the location of each of `entities`.
    pub fn first_sites(&self, entities: &[Entity], budget: &Budget) -> Result<Vec<Site>> {
        sites::sites_of_each(&self.index, entities.iter().map(Entity::first), budget)
    }

    /// One page of the references to `entities`.
    pub fn references(
        &self,
        entities: &[Entity],
        query: ReferenceQuery,
        budget: &Budget,
    ) -> Result<References> {
        references::references(&self.index, entities, query, budget)
    }

    /// How many references `entities` have, of those that `query` admits.
    pub fn total(
        &self,
        entities: &[Entity],
        query: ReferenceQuery,
        budget: &Budget,
    ) -> Result<Total> {
        references::total(&self.index, entities, query, budget)
    }

    /// Whether something may use a symbol without being among its references.
    pub fn may_be_used_unnamed(&self, entity: &Entity, budget: &Budget) -> Result<bool> {
        unreferenced::may_be_used_unnamed(&self.index, entity, budget)
    }

    /// Each function that a symbol stands for. Other kinds of symbol have none.
    pub fn overloads(&self, entity: &Entity, budget: &Budget) -> Result<Vec<Entity>> {
        overloads::overloads(&self.index, entity, budget)
    }

    /// One page of the functions that call `entities`, or that they call.
    pub fn calls(&self, entities: &[Entity], query: CallQuery, budget: &Budget) -> Result<Calls> {
        calls::calls(&self.index, entities, query, budget)
    }

    /// A shortest chain of calls from one symbol to another of its tree.
    pub fn call_path(&self, from: &Entity, to: &Entity, budget: &Budget) -> Result<CallPath> {
        call_path::call_path(&self.index, from, to, budget)
    }

    /// All that derives from a class, and what likely does.
    pub fn descendants(&self, entity: &Entity, budget: &Budget) -> Result<Descendants> {
        descendants::descendants(&self.index, entity, budget)
    }

    /// A symbol's bases and derived classes, its overrides, and the records that it makes.
    pub fn relations(&self, entity: &Entity, budget: &Budget) -> Result<Relations> {
        relations::relations(&self.index, entity, budget)
    }

    /// A class among its ancestors and its direct descendants.
    pub fn hierarchy(&self, entity: &Entity, budget: &Budget) -> Result<Hierarchy> {
        hierarchy::hierarchy(&self.index, entity, budget)
    }

    /// The symbol `id` in each tree, and where its definition changed.
    pub fn versions(&self, id: &str, budget: &Budget) -> Result<Vec<Version<'_>>> {
        versions::versions(&self.index, id, budget)
    }
}

/// What changed. Of two trees, the old one is first.
impl Engine {
    /// The trees between which a reader of something in `tree` most likely wants its changes.
    pub fn usual_pair<'a>(
        &'a self,
        tree: &'a Tree,
        has_it: impl Fn(&Tree) -> bool,
    ) -> Option<[&'a Tree; 2]> {
        trees::usual_pair(&self.index, tree, has_it)
    }

    /// The symbols that `query` means in either tree at a path that starts with `under`, each with
    /// what the other has for it. An id gives just one, or an error.
    pub fn symbol_pairs(
        &self,
        trees: [&Tree; 2],
        query: SymbolQuery,
        under: &str,
        budget: &Budget,
    ) -> Result<Vec<SymbolPair>> {
        symbol::symbol_pairs(&self.index, trees, query, under, budget)
    }

    /// What changed in one symbol, with `context` lines around each change.
    pub fn symbol_diff(
        &self,
        pair: &SymbolPair,
        context: usize,
        budget: &Budget,
    ) -> Result<SymbolDiff> {
        symbol::symbol_diff(&self.index, pair, context, budget)
    }

    /// What became of the file that either tree has at `path`.
    pub fn file_change<'a>(
        &'a self,
        trees: [&'a Tree; 2],
        path: &str,
        budget: &Budget,
    ) -> Result<FileChange<'a>> {
        file::file_change(&self.index, trees, path, budget)
    }

    /// As [`Self::file_change`], with the lines that differ and `context` lines around them.
    pub fn file_diff<'a>(
        &'a self,
        trees: [&'a Tree; 2],
        path: &str,
        context: usize,
        budget: &Budget,
    ) -> Result<FileDiff<'a>> {
        file::file_diff(&self.index, trees, path, context, budget)
    }

    /// As [`Self::versions_of_file`], with those that have moved.
    pub fn file_versions<'a>(
        &'a self,
        file: File<'a>,
        budget: &Budget,
    ) -> Result<FileVersions<'a>> {
        file::file_versions(&self.index, file, budget)
    }

    /// One page of the files under a folder that differ.
    pub fn folder_diff<'a>(
        &'a self,
        trees: [&'a Tree; 2],
        query: FolderQuery,
        budget: &Budget,
    ) -> Result<FolderDiff<'a>> {
        folder::folder_diff(&self.index, trees, query, budget)
    }

    /// Where other versions have what `query` means, for those of `trees` that lack it.
    pub fn sightings(
        &self,
        trees: &[&Tree],
        query: SymbolQuery,
        budget: &Budget,
    ) -> Result<Vec<Sighting>> {
        sightings::sightings(&self.index, trees, query, budget)
    }

    /// The same, for the name of a symbol that may be only a trace of it.
    pub fn sightings_of(&self, entity: &Entity, budget: &Budget) -> Result<Vec<Sighting>> {
        sightings::sightings_of(&self.index, entity, budget)
    }

    /// The same, for the name at `place`.
    pub fn sightings_at(&self, file: File, place: Place, budget: &Budget) -> Result<Vec<Sighting>> {
        sightings::sightings_at(&self.index, file, place, budget)
    }

    /// The same, for a search that sought one name, and `found` no files.
    pub fn sightings_of_search(
        &self,
        query: &Query,
        options: &Options,
        found: usize,
    ) -> Result<Vec<Sighting>> {
        sightings::sightings_of_search(&self.index, query, options, found)
    }
}

/// Records.
impl Engine {
    /// The final fields of a record, with some of the `patterns` that select it. `None` if `entity`
    /// is no record, or only a `def` that helps to make some.
    pub fn record(
        &self,
        entity: &Entity,
        patterns: Range<usize>,
        budget: &Budget,
    ) -> Result<Option<Record>> {
        fields::record(&self.index, entity, patterns, budget)
    }
}
