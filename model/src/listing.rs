//! The paths of one tree, as far as the search for an included file needs them.

use crate::categories::Categories;

/// A tree's files, each known by its index in the order of their paths.
pub trait Listing {
    /// The path of a file, from the top of the tree.
    fn path(&self, index: usize) -> &str;
    /// What its path says of a file.
    fn categories(&self, index: usize) -> Categories;
    /// The file at `path`.
    fn find(&self, path: &str) -> Option<usize>;
    /// The files whose last name is that of `path`, and by chance a few others.
    fn named_like(&self, path: &str) -> Vec<usize>;
}

/// `relative`, from `folder`. It starts with `..` if it leads out of the tree.
pub fn joined(folder: &str, relative: &str) -> String {
    let mut steps = Vec::new();
    for step in folder.split('/').chain(relative.split('/')) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => _ = steps.pop(),
            step => steps.push(step),
        }
    }
    steps.join("/")
}

/// How many leading folders two paths have in common.
pub fn shared_folders(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).filter(|&(byte, _)| byte == b'/').count()
}

/// How many last names, of folders and of the file, two paths have in common.
pub fn shared_tail(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}
