//! Finds the file that an include means, with no search path given.

use std::cmp::Reverse;

use concord_model::{Categories, Include, Listing, joined, shared_folders};

/// How well a file fits an include. The greatest is chosen, and earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    shared_folders: usize,
    is_on_search_path: bool,
    is_same_sort: bool,
    path_length: Reverse<usize>,
    index: Reverse<usize>,
}

/// The file beside `from`, or else the nearest whose path ends with the target. Nearness keeps a
/// vendored copy's includes within that copy.
pub fn included(files: &(impl Listing + ?Sized), from: usize, include: &Include) -> Option<usize> {
    let includer = files.path(from);
    let folder = &includer[..includer.rfind('/').map_or(0, |slash| slash + 1)];
    let mut target = include.target.to_string();
    if target.starts_with(['.', '/']) || target.contains("./") || target.contains('\\') {
        if let Some(beside) = files.find(&normalised(folder, &target)) {
            return Some(beside);
        }
        target = normalised("", &target);
    }
    // No other can fit better, so the many files that may share its name are not weighed.
    if !include.is_system
        && let Some(beside) = files.find(&format!("{folder}{target}"))
        && beside != from
    {
        return Some(beside);
    }
    let fit = |index: usize| {
        let path = files.path(index);
        let root =
            path.strip_suffix(&target).filter(|root| root.is_empty() || root.ends_with('/'))?;
        let is_above = includer.starts_with(root);
        let is_public = root.ends_with("include/");
        let foreign = files.categories(index).difference(files.categories(from));
        // `<time.h>` is the system's, whatever private header has that name.
        let is_reachable = is_public || !include.is_system || target.contains('/');
        let is_usable = is_above || (is_reachable && !foreign.contains(Categories::TEST));
        (is_usable && index != from).then(|| Fit {
            shared_folders: shared_folders(includer, path),
            is_on_search_path: is_above || is_public,
            is_same_sort: foreign.is_empty(),
            path_length: Reverse(path.len()),
            index: Reverse(index),
        })
    };
    let best = files.named_like(&target).into_iter().filter_map(fit).max()?;
    Some(best.index.0)
}

/// `target`, from `folder`. The steps that lead out of the tree are dropped.
fn normalised(folder: &str, target: &str) -> String {
    joined(folder, &target.replace('\\', "/")).trim_start_matches("../").into()
}
