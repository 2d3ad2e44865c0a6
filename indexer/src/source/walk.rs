//! Lists a folder's files.

use std::path::{Path, PathBuf};

use concord_model::{Note, NoteKind};
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::gitignore::Ignores;
use super::spec::Source;
use crate::paths::path_text;

const VERSION_CONTROL: [&str; 7] = [".git", ".hg", ".svn", ".bzr", ".jj", "_darcs", "CVS"];

/// A file or a symbolic link.
pub struct Found {
    /// Its path in the tree.
    pub path: String,
    pub location: PathBuf,
    pub is_link: bool,
}

/// The files of `folder` in the order of their paths, and notes on what could not be listed.
/// `index` is left out, should it be within the folder.
pub fn walk(folder: &Source, index: &Path) -> (Vec<Found>, Vec<Note>) {
    let (mut found, mut notes) = (Vec::new(), Vec::new());
    // Attached folders go first, so that their files win where two have one path.
    for (prefix, root) in folder.roots.iter().rev() {
        let path_of = |location: &Path| {
            let parts = location.strip_prefix(root).unwrap_or(location).iter();
            format!("{prefix}{}", parts.map(path_text).join("/"))
        };
        let mut ignores = folder.rules.gitignore.then(|| Ignores::new(root));
        let is_wanted = |entry: &DirEntry| {
            let is_left_out = VERSION_CONTROL.iter().any(|name| entry.file_name() == *name)
                || (entry.file_type().is_dir() && entry.path() == index)
                || (!folder.rules.exclude.is_empty()
                    && folder.rules.exclude.is_match(path_of(entry.path())));
            let is_ignored =
                |rules: &mut Ignores| rules.visit(entry.path(), entry.file_type().is_dir());
            entry.depth() == 0 || !(is_left_out || ignores.as_mut().is_some_and(is_ignored))
        };
        for entry in WalkDir::new(root).into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.file_type().is_file() || entry.path_is_symlink() => {
                    let (path, is_link) = (path_of(entry.path()), entry.path_is_symlink());
                    found.push(Found { path, is_link, location: entry.into_path() });
                }
                Ok(entry) => {
                    notes.push(Note::new(
                        NoteKind::Skipped,
                        &path_of(entry.path()),
                        "it is a pipe, socket or device",
                    ));
                }
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    notes.push(Note::new(
                        NoteKind::Unreadable,
                        &path_of(error.path().unwrap_or(root)),
                        cause,
                    ));
                }
            }
        }
        for (file, cause) in ignores.into_iter().flat_map(|ignores| ignores.failures) {
            let cause = format!("the rules on what to ignore are incomplete: {cause}");
            notes.push(Note::new(NoteKind::Skipped, &path_of(&file), cause));
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found.dedup_by(|later, first| {
        let is_hidden = later.path == first.path;
        if is_hidden {
            let cause = format!("{} has the same path in the tree", first.location.display());
            notes.push(Note::new(NoteKind::Skipped, &later.path, cause));
        }
        is_hidden
    });
    (found, notes)
}
