//! A tree's files, and which includes which.

use std::ops::Range;
use std::sync::OnceLock;

use concord_model::{Analysis, Categories, Listing, Needs, Result};
use rustc_hash::FxHashSet;

use crate::includes::included;
use crate::profile::Profile;
use rayon::prelude::*;

/// What a linker may read of a tree. Files are known by their index in its listing.
pub trait Contents: Sync {
    /// The tree's paths.
    fn listing(&self) -> &dyn Listing;
    /// The language of a file.
    fn profile(&self, file: usize) -> &'static Profile;
    /// A hash of a file's content.
    fn digest(&self, file: usize) -> [u8; 20];
    /// A file's text.
    fn text(&self, file: usize) -> Result<String>;
    /// The symbols that a file shows by itself.
    fn analysis(&self, file: usize) -> Result<Analysis>;
    /// What a file needs of others.
    fn needs(&self, file: usize) -> Result<Needs>;
    /// The rules for generated names that the user gave, as JSON. Empty if there are none.
    fn rules(&self) -> &str;
}

/// A tree's files with their includes, each of which is looked for once.
pub struct Graph<'a> {
    pub contents: &'a dyn Contents,
    /// `None` for a file whose language has no includes.
    files: Vec<Option<Box<Node>>>,
    nothing: Needs,
}

struct Node {
    needs: Needs,
    includes: OnceLock<Vec<Option<usize>>>,
}

impl<'a> Graph<'a> {
    /// Reads the needs of a tree's `count` files.
    pub fn new(contents: &'a dyn Contents, count: usize) -> Result<Self> {
        let files = (0..count).into_par_iter().map(|file| {
            if !contents.profile(file).has_includes {
                return Ok(None);
            }
            Ok(Some(Box::new(Node { needs: contents.needs(file)?, includes: OnceLock::new() })))
        });
        Ok(Self { contents, files: files.collect::<Result<_>>()?, nothing: Needs::default() })
    }

    /// The indexes of all its files.
    pub fn files(&self) -> Range<usize> {
        0..self.files.len()
    }

    /// The family of a file's language.
    pub fn family(&self, file: usize) -> &'static str {
        self.contents.profile(file).family
    }

    /// Whether a file's path says that it is a test.
    pub fn is_test(&self, file: usize) -> bool {
        self.contents.listing().categories(file).contains(Categories::TEST)
    }

    /// What a file needs of others, and offers them.
    pub fn needs(&self, file: usize) -> &Needs {
        self.files[file].as_ref().map_or(&self.nothing, |node| &node.needs)
    }

    /// The file that each of its includes means, if the tree has it.
    pub fn includes(&self, file: usize) -> &[Option<usize>] {
        let Some(node) = &self.files[file] else { return &[] };
        let resolve = |include| included(self.contents.listing(), file, include);
        node.includes.get_or_init(|| node.needs.includes.iter().map(resolve).collect())
    }

    /// The file that the include on `line` means.
    pub fn included_at(&self, file: usize, line: u32) -> Option<usize> {
        let includes = &self.needs(file).includes;
        self.includes(file)[includes.binary_search_by_key(&line, |include| include.line).ok()?]
    }

    /// `starts`, and the files that they include at any depth, through those that are `wanted`.
    pub fn closure(&self, starts: Vec<usize>, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut files = starts;
        files.retain(|&file| seen.insert(file));
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            let included = self.includes(file).iter().flatten();
            files.extend(included.filter(|&&file| wanted(file) && seen.insert(file)));
            next += 1;
        }
        files
    }
}
