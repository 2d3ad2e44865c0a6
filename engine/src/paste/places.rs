//! Finds a file by a path from any checkout, and a line in it.

use std::path::Path;

use concord_languages::resolve::Codebase;
use concord_model::{Budget, History, Place, Symbol, shared_tail};
use concord_store::{File, Tree};
use itertools::Itertools;

use super::target::{Target, TargetKind};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::qualified::split_name;
use crate::xref::identity::entity_of;

/// The files that a path may mean.
pub struct Namesakes<'a> {
    /// Those that share the most with it, ordinary code first.
    pub files: Vec<File<'a>>,
    /// The path has nothing that they lack, or they have nothing that it lacks, or they share more
    /// than their name.
    pub agree: bool,
}

/// The files of `trees` whose paths end as `path` does. Each family gives those of one version: the
/// one that the path names, or else the first that has any.
pub fn files_like<'a>(index: &'a Index, trees: &[&Tree], path: &str) -> Namesakes<'a> {
    let steps = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
    let (depth, path) = (steps.clone().count(), steps.clone().join("/"));
    let named = trees.iter().flat_map(|tree| {
        let indexes = tree.listing().named_like(&path).into_iter();
        indexes.map(|at| index.snapshot().file(tree.file_ids().nth(at)))
    });
    let shared = |file: &File| shared_tail(&format!("{}/{}", file.tree.name, file.path), &path);
    let mut files = named.filter(|file| shared(file) > 0).max_set_by_key(shared);
    let leaders = files.iter().unique_by(|file| &file.tree.standing.family);
    let leaders = leaders.map(|file| &file.tree.name).collect_vec();
    files.retain(|file| leaders.contains(&&file.tree.name));
    files.sort_by_key(|file| file.categories().bits());
    let agree = files.first().is_some_and(|file| {
        shared(file) >= depth.min(2) || shared(file) > file.path.matches('/').count()
    });
    Namesakes { files, agree }
}

/// The file at `path` in a checkout that one of `trees` was read from, or else the only one like it.
pub fn file_like<'a>(index: &'a Index, trees: &[&Tree], path: &str) -> Result<File<'a>> {
    let in_checkout = |tree: &&Tree| match &tree.origin.history {
        Some(History::Checkout(root)) => {
            tree.find(Path::new(path).strip_prefix(root).ok()?.to_str()?)
        }
        _ => None,
    };
    if let Some(file) = trees.iter().find_map(in_checkout) {
        return Ok(index.snapshot().file(file));
    }
    let Namesakes { mut files, agree } = files_like(index, trees, path);
    // `a/b.h` is the whole path of one file, and only the end of any other.
    let is_whole = |file: &File| Path::new(path).ends_with(file.path);
    if files.iter().any(is_whole) {
        files.retain(is_whole);
    }
    match files[..] {
        [file] if agree => Ok(file),
        [first, second, ..] if agree => Err(Error::BadQuery(format!(
            "{path} may be {}/{} or {}/{}; give it with its tree",
            first.tree.name, first.path, second.tree.name, second.path
        ))),
        _ => Err(Error::NotFound(format!("no indexed file is at {path}"))),
    }
}

/// The line at `place`. If it is said to be in `function` and is not, that function comes too.
pub fn at(
    index: &Index,
    file: File,
    place: Place,
    function: Option<&str>,
    budget: &Budget,
) -> Result<Vec<Target>> {
    let line_count = file.open()?.line_count();
    let mut line = if (1..=line_count).contains(&place.line) {
        Target::line(index, TargetKind::Place, file, place, budget)?
    } else {
        let remark = format!("This version of the file has no line {}.", place.line);
        Target { remark: Some(remark), certain: false, ..Target::file(TargetKind::File, file) }
    };
    let (symbols, name) = (index.symbols(file.id)?, split_name(function.unwrap_or_default()).1);
    let is_named = |it: &Symbol| it.name == name && it.kind.is_function() && it.is_definition();
    let distance = |it: &Symbol| place.line.abs_diff(place.line.clamp(it.first_line, it.last_line));
    let nearest = symbols.matching(is_named).min_by_key(|decl| distance(decl));
    let Some(decl) = nearest.filter(|decl| distance(decl) > 0) else { return Ok(vec![line]) };
    line.certain = false;
    line.remark.get_or_insert_with(|| {
        format!("This line is not in {name} here, so the text is from another version.")
    });
    let own = Target::line(index, TargetKind::Symbol, file, decl.place(), budget)?;
    Ok(vec![own.of(&entity_of(index, &decl, budget)?), line])
}
