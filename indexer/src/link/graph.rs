//! A tree's files, and which includes which.

use std::sync::OnceLock;

use concord_model::{Needs, Result, Traits};
use concord_store::{Blob, BlobKey, Blobs, Catalog};
use fixedbitset::FixedBitSet;

use crate::includes::included;
use crate::language::Language;
use rayon::prelude::*;

pub struct Graph<'a> {
    pub catalog: &'a Catalog,
    blobs: &'a Blobs,
    files: Vec<Option<Box<Node>>>,
    nothing: Needs,
}

struct Node {
    needs: Needs,
    includes: OnceLock<Vec<Option<usize>>>,
}

impl<'a> Graph<'a> {
    pub fn new(catalog: &'a Catalog, blobs: &'a Blobs) -> Result<Self> {
        let files = catalog.entries.par_iter().map(|entry| {
            let language = Language::from_id(blobs.facts(entry.blob).key.language);
            if !language.is_c_family() && language != Language::TableGen {
                return Ok(None);
            }
            Ok(Some(Box::new(Node {
                needs: blobs.get(entry.blob)?.needs()?,
                includes: OnceLock::new(),
            })))
        });
        Ok(Self { catalog, blobs, files: files.collect::<Result<_>>()?, nothing: Needs::default() })
    }

    pub fn files(&self) -> std::ops::Range<usize> {
        0..self.files.len()
    }

    pub fn key(&self, file: usize) -> BlobKey {
        self.blobs.facts(self.catalog.entries[file].blob).key
    }

    pub fn language(&self, file: usize) -> Language {
        Language::from_id(self.key(file).language)
    }

    pub fn is_test(&self, file: usize) -> bool {
        self.catalog.entries[file].traits.contains(Traits::TEST)
    }

    pub fn blob(&self, file: usize) -> Result<Blob<'a>> {
        self.blobs.get(self.catalog.entries[file].blob)
    }

    pub fn needs(&self, file: usize) -> &Needs {
        self.files[file].as_ref().map_or(&self.nothing, |node| &node.needs)
    }

    /// The file that each of its includes means, if the tree has it.
    pub fn includes(&self, file: usize) -> &[Option<usize>] {
        let Some(node) = &self.files[file] else { return &[] };
        let resolve = |include| included(self.catalog, file, include);
        node.includes.get_or_init(|| node.needs.includes.iter().map(resolve).collect())
    }

    /// The file that the include on `line` means.
    pub fn included_at(&self, file: usize, line: u32) -> Option<usize> {
        let includes = &self.needs(file).includes;
        self.includes(file)[includes.binary_search_by_key(&line, |include| include.line).ok()?]
    }

    /// `starts`, and the files that they include at any depth, through those that are `wanted`.
    pub fn closure(&self, starts: Vec<usize>, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut seen = FixedBitSet::with_capacity(self.files.len());
        let mut files = starts;
        files.retain(|&file| !seen.put(file));
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            let included = self.includes(file).iter().flatten();
            files.extend(included.filter(|&&file| wanted(file) && !seen.put(file)));
            next += 1;
        }
        files
    }
}
