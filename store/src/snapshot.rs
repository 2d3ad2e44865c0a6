//! An index as one manifest describes it. It stays whole while later ones are written.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use concord_model::{
    AtPath, BlobId, BlobSet, Categories, Error, FileId, FileRange, FileSet, Id, Listing, Note,
    Result,
};
use itertools::{Itertools, izip};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::blobs::Blobs;
use crate::catalog::{Catalog, Entry};
use crate::copies::Copies;
use crate::damage::{self, Part};
use crate::draft::{Draft, DraftTerms};
use crate::families::bridge_ancestors;
use crate::layout::{Area, MANIFEST, MIRRORS};
use crate::manifest::Manifest;
use crate::storage::Storage;
use crate::terms::Terms;
use crate::tree::{File, ListEntry, Tree};

/// Of a larger record, only the start is fetched ahead.
const PREFETCHED_BYTES: u32 = 2 << 20;

/// One state of an index, opened.
pub struct Snapshot {
    pub(super) storage: Storage,
    pub(super) manifest: Manifest,
    pub blobs: Arc<Blobs>,
    terms: Terms,
    trees: Vec<Tree>,
    file_blobs: Vec<BlobId>,
    copies: Copies,
    /// The files that linking gave symbols, by the blob that holds those.
    linked: Vec<(BlobId, FileId)>,
    linked_blobs: BlobSet,
    is_linked: FileSet,
    /// The files of one name form a ring.
    next_namesake: OnceLock<Vec<FileId>>,
    category_sets: Vec<(Categories, FileSet)>,
    /// These take the place of what the catalogs have.
    drafted: FxHashMap<FileId, Entry>,
}

impl Snapshot {
    /// Opens the latest state of the index in `folder`, which may be an address in S3.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::latest(Storage::open(folder)?)
    }

    /// The same, of an index that is reached already.
    pub(super) fn latest(storage: Storage) -> Result<Self> {
        let mut manifest = Manifest::read(&storage)?;
        loop {
            // Terms are read with no checksum, so any that may have changed are verified first.
            let suspect = |part: Part| part.area == Area::Terms && part.is_touched;
            let loaded = damage::require_whole(&storage, &manifest, suspect)
                .and_then(|()| Self::load(&storage, manifest.clone()));
            let error = match loaded {
                Ok(snapshot) => return Ok(snapshot),
                Err(error) => error,
            };
            // A writer may have published, and deleted what the manifest just read still named.
            let earlier = std::mem::replace(&mut manifest, Manifest::read(&storage)?);
            if manifest == earlier {
                return Err(error);
            }
        }
    }

    /// Opens what `manifest` names, which need not be published.
    pub(super) fn load(storage: &Storage, manifest: Manifest) -> Result<Self> {
        let blobs = Blobs::open(storage, &manifest.packs, manifest.next_blob)?;
        let catalogs = manifest
            .trees
            .par_iter()
            .map(|tree| Catalog::read(storage, tree.catalog).map(Arc::new));
        let catalogs: Vec<_> = catalogs.collect::<Result<_>>()?;
        let terms = Terms::new(storage.terms.open(&manifest.terms).or_else(|error| {
            if storage.is_shared() {
                return Err(error);
            }
            // Only the checksums can tell whether damage is the cause.
            let stored = |part: Part| part.area == Area::Terms;
            damage::require_whole(storage, &manifest, stored).and(Err(error))
        })?);
        for (id, part) in terms.parts() {
            if part.iter().any(|&blob| blob >= manifest.next_blob) {
                return Err("it names an unknown blob")
                    .damaged(&storage.path(&Area::Terms.part(id)));
            }
        }
        if !catalogs.iter().flat_map(|catalog| catalog.blobs()).all(|blob| blobs.contains(blob)) {
            return Err("a file's content is in no pack").damaged(&storage.path(MANIFEST));
        }
        Ok(Self::assemble(storage, manifest, Arc::new(blobs), terms, catalogs))
    }

    /// The index as it would be if it held only the trees that are `visible`.
    pub fn restricted(&self, visible: impl Fn(&Tree) -> bool) -> Self {
        let trees = self.manifest.trees.iter().zip(&self.trees).filter(|(_, tree)| visible(tree));
        let (mut trees, catalogs): (Vec<_>, Vec<_>) =
            trees.map(|(record, tree)| (record.clone(), tree.catalog.clone())).unzip();
        let origins = trees.iter_mut().map(|tree| &mut tree.origin).collect();
        bridge_ancestors(origins, self.trees.iter().map(|tree| &tree.origin));
        let mut blobs = self.no_blobs();
        blobs.extend(catalogs.iter().flat_map(|catalog| catalog.blobs()));
        // The index's own count would tell of changes to other trees. JavaScript holds 53 bits.
        let dates = trees
            .iter()
            .map(|tree| (&tree.name, tree.indexed_at, tree.origin.leads_family))
            .collect_vec();
        let generation = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, dates) >> 11;
        let manifest = Manifest { generation, trees, ..self.manifest.clone() };
        let terms = self.terms.restricted(blobs);
        Self::assemble(&self.storage, manifest, self.blobs.clone(), terms, catalogs)
    }

    /// The index as it would be if each of some files held a draft. Nothing is written.
    pub fn with_drafts(&self, drafts: &[(FileId, Arc<Draft>)]) -> Result<Self> {
        let (mut manifest, mut packs) = (self.manifest.clone(), self.blobs.packs.clone());
        let (mut file_blobs, mut is_linked) = (self.file_blobs.clone(), self.is_linked.clone());
        let (mut drafted, mut numbered) = (self.drafted.clone(), Vec::new());
        for (file, draft) in drafts {
            let blob = manifest.next_blob;
            manifest.next_blob.0 += 1;
            packs.push(Arc::new(draft.pack(blob)));
            numbered.push((blob, draft.clone()));
            drafted.insert(*file, Entry { blob, linked: None, ..*self.file(*file).entry });
            file_blobs[file.index()] = blob;
            is_linked.remove(*file);
        }
        let mut linked = self.linked.clone();
        linked.retain(|&(_, file)| is_linked.contains(file));
        let mut linked_blobs = BlobSet::new(manifest.next_blob.index());
        linked_blobs.extend(linked.iter().map(|&(blob, _)| blob));
        Ok(Self {
            storage: self.storage.clone(),
            blobs: Arc::new(Blobs::of(&self.storage, packs, manifest.next_blob)?),
            terms: self.terms.through(|stored| DraftTerms { stored, drafts: numbered }),
            trees: self.trees.clone(),
            copies: Copies::new(&file_blobs, manifest.next_blob.index()),
            next_namesake: OnceLock::new(),
            category_sets: self.category_sets.clone(),
            manifest,
            file_blobs,
            linked,
            linked_blobs,
            is_linked,
            drafted,
        })
    }

    /// Whether `file` holds a draft.
    pub fn is_drafted(&self, file: FileId) -> bool {
        self.drafted.contains_key(&file)
    }

    fn assemble(
        storage: &Storage,
        manifest: Manifest,
        blobs: Arc<Blobs>,
        terms: Terms,
        catalogs: Vec<Arc<Catalog>>,
    ) -> Self {
        let (mut trees, mut file_blobs, mut linked) = (Vec::new(), Vec::new(), Vec::new());
        for (record, catalog, standing) in izip!(&manifest.trees, catalogs, manifest.standings()) {
            let first_file = FileId::from_index(file_blobs.len());
            file_blobs.extend(catalog.entries.iter().map(|entry| entry.blob));
            let entries = catalog.entries.iter().zip((first_file.0..).map(FileId));
            linked.extend(entries.filter_map(|(entry, file)| Some((entry.linked?, file))));
            let indexed_at =
                jiff::Timestamp::from_nanosecond(record.indexed_at.into()).unwrap_or_default();
            let sizes = catalog.entries.iter().map(|entry| u64::from(blobs.facts(entry.blob).size));
            trees.push(Tree {
                name: record.name.clone(),
                indexed_at,
                origin: record.origin.clone(),
                standing,
                bytes: sizes.sum(),
                catalog,
                first_file,
            });
        }

        let copies = Copies::new(&file_blobs, manifest.next_blob.index());
        linked.sort_unstable();
        let mut linked_blobs = BlobSet::new(copies.blob_count());
        let mut is_linked = FileSet::new(file_blobs.len());
        linked_blobs.extend(linked.iter().map(|&(blob, _)| blob));
        is_linked.extend(linked.iter().map(|&(_, file)| file));
        let mut snapshot = Self {
            storage: storage.clone(),
            manifest,
            blobs,
            linked_blobs,
            is_linked,
            linked,
            terms,
            trees,
            file_blobs,
            copies,
            next_namesake: OnceLock::new(),
            category_sets: Vec::new(),
            drafted: FxHashMap::default(),
        };
        snapshot.category_sets = snapshot.category_sets();
        snapshot
    }

    fn category_sets(&self) -> Vec<(Categories, FileSet)> {
        let mut sets: Vec<_> = Categories::all().iter().map(|one| (one, self.no_files())).collect();
        for id in self.file_ids().iter() {
            let categories = self.file(id).categories();
            for (_, files) in sets.iter_mut().filter(|(one, _)| categories.contains(*one)) {
                files.insert(id);
            }
        }
        sets
    }

    /// Whether the folder still holds this very index. Fails if it does, and could not answer now.
    pub fn is_current(&self) -> Result<bool> {
        let is_current = Manifest::read(&self.storage)? == self.manifest;
        if is_current { self.terms.check().map(|()| true) } else { Ok(false) }
    }

    /// Whether its contents are a network away, so that [`Self::prefetch`] is worth calling.
    pub fn is_remote(&self) -> bool {
        self.storage.is_shared()
    }

    /// Says that `files` will soon be opened, so that they can be fetched in one round trip.
    pub fn prefetch(&self, files: impl IntoIterator<Item = FileId>) -> Result<()> {
        let stored = files.into_iter().filter(|&id| !self.is_drafted(id));
        let entries = stored.map(|id| self.file(id).entry);
        let blobs = entries.flat_map(|entry| [entry.blob].into_iter().chain(entry.linked));
        let range = |blob| {
            let (pack, slot) = self.blobs.slot(blob);
            let length = slot.length.min(PREFETCHED_BYTES);
            (Area::Packs.part(pack.id), slot.offset..slot.offset + u64::from(length))
        };
        let with_bases = blobs.flat_map(|blob| [blob].into_iter().chain(self.blobs.base(blob)));
        self.storage.objects.prefetch(&mut with_bases.map(range))
    }

    /// The folder or the address of the index.
    pub fn folder(&self) -> &Path {
        &self.storage.root
    }

    /// The folder that this machine has for the index.
    pub fn local_folder(&self) -> &Path {
        self.storage.local_folder()
    }

    /// The folder that holds the git mirrors of its trees.
    pub fn mirrors(&self) -> PathBuf {
        self.local_folder().join(MIRRORS)
    }

    /// Deletes this machine's mirrors that no tree uses, but for those that are `awaited`.
    pub fn free_mirrors(&self, awaited: &[String]) -> Result<()> {
        self.storage.free_mirrors(self.trees.iter().map(|tree| tree.origin.clone()), awaited)
    }

    /// Differs whenever an answer may.
    pub fn generation(&self) -> u64 {
        self.manifest.generation
    }

    /// Which blobs hold which words and symbols.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Its trees, in the order of their names.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Its trees family by family, each with its default first, and then the newest.
    pub fn ranked_trees(&self) -> Vec<&Tree> {
        self.trees.iter().sorted_by_key(|tree| tree.standing.rank).collect()
    }

    /// The tree called `name`.
    pub fn tree(&self, name: &str) -> Result<&Tree> {
        self.trees.iter().find(|tree| tree.name == name).ok_or_else(|| Error::NoTree {
            name: name.into(),
            known: self.trees.iter().map(|tree| tree.name.clone()).collect(),
        })
    }

    /// How many files all its trees have.
    pub fn file_count(&self) -> usize {
        self.file_blobs.len()
    }

    /// All files of all trees.
    pub fn file_ids(&self) -> FileRange {
        FileRange { start: FileId(0), end: FileId::from_index(self.file_count()) }
    }

    /// The file with the number `id`, which must exist.
    pub fn file(&self, id: FileId) -> File<'_> {
        let tree = &self.trees[self.trees.partition_point(|tree| tree.first_file <= id) - 1];
        let index = id.index() - tree.first_file.index();
        File {
            id,
            tree,
            path: tree.catalog.path(index),
            entry: self.drafted.get(&id).unwrap_or(&tree.catalog.entries[index]),
            blobs: &self.blobs,
        }
    }

    /// The content of `file`.
    pub fn blob_of(&self, file: FileId) -> BlobId {
        self.file_blobs[file.index()]
    }

    /// An empty set, with room for all its files.
    pub fn no_files(&self) -> FileSet {
        FileSet::new(self.file_count())
    }

    /// An empty set, with room for all its blobs.
    pub fn no_blobs(&self) -> BlobSet {
        BlobSet::new(self.copies.blob_count())
    }

    /// The files that have any of `categories`.
    pub fn files_with(&self, categories: Categories) -> FileSet {
        let mut files = self.no_files();
        for (_, set) in self.category_sets.iter().filter(|(one, _)| categories.contains(*one)) {
            files |= set;
        }
        files
    }

    /// The files that hold `blob`, in order.
    pub fn copies(&self, blob: BlobId) -> impl Iterator<Item = FileId> {
        self.copies.of(blob).iter().copied()
    }

    /// The files that hold any of `blobs`.
    pub fn files_of(&self, blobs: &BlobSet) -> FileSet {
        let mut files = self.no_files();
        for blob in blobs.iter() {
            self.copies(blob).for_each(|file| files.insert(file));
        }
        files
    }

    /// The files whose symbols are those of `blob`.
    pub fn holders_of_symbols(&self, blob: BlobId) -> impl Iterator<Item = FileId> {
        let own = self.copies(blob).filter(move |&file| !self.is_linked.contains(file));
        own.chain(self.linked_to(blob))
    }

    fn linked_to(&self, blob: BlobId) -> impl Iterator<Item = FileId> {
        let linked = self.linked[self.linked.partition_point(|&(other, _)| other < blob)..].iter();
        linked.take_while(move |&&(other, _)| other == blob).map(|&(_, file)| file)
    }

    /// The files that linking gave the symbols of any of `blobs`.
    pub fn linked_files(&self, blobs: &BlobSet) -> impl Iterator<Item = FileId> {
        (blobs & &self.linked_blobs).into_ids().flat_map(|blob| self.linked_to(blob))
    }

    /// The files whose symbols are those of any of `blobs`.
    pub fn files_by_symbols(&self, blobs: &BlobSet) -> FileSet {
        let mut files = self.files_of(blobs);
        files -= &self.is_linked;
        files.extend(self.linked_files(blobs));
        files
    }

    /// The other files with the same last name as `file`, in any tree.
    pub fn namesakes(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let next = self.next_namesake.get_or_init(|| {
            let mut next: Vec<FileId> = self.file_ids().iter().collect();
            let mut latest = FxHashMap::default();
            for id in self.file_ids().iter() {
                if let Some(before) = latest.insert(self.file(id).name(), id) {
                    next.swap(before.index(), id.index());
                }
            }
            next
        });
        std::iter::successors(Some(next[file.index()]), |&other| Some(next[other.index()]))
            .take_while(move |&other| other != file)
    }

    /// What is directly in `folder`, which is empty or ends with a slash.
    pub fn list<'a>(&'a self, tree: &'a Tree, folder: &str) -> Vec<ListEntry<'a>> {
        let mut rest = tree.files_starting_with(folder);
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let file = self.file(rest.start);
            rest.start = rest.nth(1);
            entries.push(match file.path[folder.len()..].split_once('/') {
                Some((name, _)) => {
                    let files = tree.files_starting_with(&file.path[..=folder.len() + name.len()]);
                    rest.start = files.end;
                    ListEntry::Folder { name, files }
                }
                None => ListEntry::File(file),
            });
        }
        entries
    }

    /// Everything that was skipped or is incomplete in `tree`, gravest first.
    pub fn notes(&self, tree: &Tree) -> Result<Vec<Note>> {
        let mut notes = tree.catalog.notes.clone();
        for id in tree.file_ids().iter() {
            notes.extend(self.file(id).notes()?);
        }
        notes.sort();
        Ok(notes)
    }

    /// The blobs that hold some file's content or symbols.
    pub(super) fn used_blobs(&self) -> impl Iterator<Item = BlobId> {
        let blobs = (0..self.copies.blob_count()).map(BlobId::from_index);
        blobs
            .filter(|&blob| !self.copies.of(blob).is_empty())
            .chain(self.linked.iter().map(|&(blob, _)| blob).dedup())
    }
}
