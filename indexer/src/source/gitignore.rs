//! Tells which entries of a folder git ignores.
//!
//! Patterns are matched here, so that they also work without git and outside a repository.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::Chars;

use concord_model::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::git::{Checkout, is_checkout_root};

/// The named classes of characters, as in `[[:digit:]]`. None has a slash, which anchors a pattern.
const CLASSES: [(&str, &str); 12] = [
    ("alnum", "0-9A-Za-z"),
    ("alpha", "A-Za-z"),
    ("blank", " \t"),
    ("cntrl", "\x01-\x1F\x7F"),
    ("digit", "0-9"),
    ("graph", "!-.0-~"),
    ("lower", "a-z"),
    ("print", " -.0-~"),
    ("punct", "!-.:-@[-`{-~"),
    ("space", " \t-\r"),
    ("upper", "A-Z"),
    ("xdigit", "0-9A-Fa-f"),
];

/// One folder above the entry at hand.
struct Level {
    folder: PathBuf,
    patterns: Gitignore,
    /// No pattern from above reaches into it.
    is_root: bool,
    /// It is entered only for the files in it that git tracks.
    is_ignored: bool,
    ignores_case: bool,
}

/// The patterns that apply at some point of a walk.
#[derive(Default)]
pub struct Ignores {
    /// Outermost first.
    levels: Vec<Level>,
    /// Git never ignores a file that it tracks. These are such files, and the folders above them.
    tracked: FxHashSet<PathBuf>,
    /// Each folder whose rules could not all be read, with the cause.
    pub failures: Vec<(PathBuf, String)>,
}

impl Ignores {
    /// Ready for a walk of `root`, with the patterns of the folders above it in its repository.
    pub fn new(root: &Path) -> Self {
        let top = root.ancestors().find(|above| is_checkout_root(above)).unwrap_or(root);
        let mut ignores = Self::default();
        ignores.enter(top, false);
        for folder in root.ancestors().take_while(|&above| above != top).collect_vec().iter().rev()
        {
            if ignores.visit(folder, true) {
                // Whoever names an ignored folder, such as a build, wants what is in it.
                ignores = Self::default();
                ignores.enter(root, false);
                break;
            }
        }
        ignores
    }

    /// Whether the entry at `path` is ignored. Entries must come in the walk's order.
    pub fn visit(&mut self, path: &Path, is_folder: bool) -> bool {
        while self.levels.pop_if(|level| Some(&*level.folder) != path.parent()).is_some() {}
        let is_named = self.levels.last().is_some_and(|level| level.is_ignored)
            || self.is_named(path, is_folder);
        let is_ignored = is_named && !self.tracked.contains(path);
        if is_folder && !is_ignored {
            self.enter(path, is_named);
        }
        is_ignored
    }

    /// Whether the nearest pattern that matches `path` ignores it.
    fn is_named(&self, path: &Path, is_folder: bool) -> bool {
        let levels = self.levels.iter().rev().take_while_inclusive(|level| !level.is_root);
        let mut verdicts = levels.map(|level| level.patterns.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn enter(&mut self, folder: &Path, is_ignored: bool) {
        let is_root = is_checkout_root(folder);
        let mut ignores_case = self.levels.last().is_some_and(|above| above.ignores_case);
        let mut lines = String::new();
        if let Some(checkout) = is_root.then(|| Checkout::around(folder)).flatten() {
            match self.ask_git(&checkout) {
                Ok(rules) => (lines, ignores_case) = rules,
                Err(cause) => self.failures.push((folder.join(".git"), cause.to_string())),
            }
        }
        // As in git, a link to the patterns is not followed.
        let file = folder.join(".gitignore");
        if !file.is_symlink() {
            lines += &self.read(&file);
        }
        let mut patterns = GitignoreBuilder::new(folder);
        _ = patterns.case_insensitive(ignores_case);
        for glob in lines.lines().filter_map(glob_of) {
            // As in git, a line that is no valid pattern matches nothing.
            _ = patterns.add_line(None, &glob);
        }
        let patterns = patterns.build().unwrap_or_else(|cause| {
            self.failures.push((file, cause.to_string()));
            Gitignore::empty()
        });
        let is_ignored = is_ignored && !is_root;
        self.levels.push(Level {
            folder: folder.into(),
            patterns,
            is_root,
            is_ignored,
            ignores_case,
        });
    }

    /// Notes the tracked files. Returns the repository's own patterns, and whether it ignores case.
    fn ask_git(&mut self, checkout: &Checkout) -> Result<(String, bool)> {
        for file in checkout.tracked_despite_patterns()? {
            self.tracked.extend(file.ancestors().map(PathBuf::from));
        }
        Ok((self.read(&checkout.exclude_file()?), checkout.ignores_case()?))
    }

    /// The lines of a file of patterns, each with its end.
    fn read(&mut self, file: &Path) -> String {
        // To read a pipe would never end.
        let bytes = fs::metadata(file)
            .and_then(|facts| if facts.is_file() { fs::read(file) } else { Ok(Vec::new()) });
        let bytes = bytes.unwrap_or_else(|error| {
            if error.kind() != ErrorKind::NotFound {
                self.failures.push((file.into(), error.to_string()));
            }
            Vec::new()
        });
        format!("{}\n", String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}'))
    }
}

/// Git's `pattern` in the syntax of the `ignore` crate, where braces are special and brackets know
/// neither escapes nor named classes. `None` if it can match nothing.
fn glob_of(pattern: &str) -> Option<String> {
    let (mut glob, mut rest) = (String::new(), pattern.chars());
    while let Some(character) = rest.next() {
        match character {
            '\\' => glob.extend(['\\', rest.next()?]),
            '{' | '}' => glob.extend(['\\', character]),
            '[' => glob += &brackets(&mut rest)?,
            _ => glob.push(character),
        }
    }
    Some(glob)
}

/// Reads from after a `[` to its `]`, and writes the same set of characters.
fn brackets(rest: &mut Chars) -> Option<String> {
    let negation =
        if rest.as_str().starts_with(['!', '^']) { rest.next().map(|_| "!") } else { None };
    // A `]` means itself only at the start, and a `-` only at the end.
    let (mut start, mut middle, mut end) = ("", String::new(), "");
    for position in 0.. {
        if let Some((name, after)) =
            rest.as_str().strip_prefix("[:").and_then(|it| it.split_once(":]"))
        {
            middle += CLASSES.iter().find(|(known, _)| *known == name)?.1;
            *rest = after.chars();
            continue;
        }
        match rest.next()? {
            ']' if position > 0 => break,
            ']' => start = "]",
            '\\' => match rest.next()? {
                ']' => start = "]",
                '-' => end = "-",
                character => middle.push(character),
            },
            character => middle.push(character),
        }
    }
    // No name has a NUL, which keeps a `!` from coming first.
    let guard = if start.is_empty() && middle.starts_with(['!', '^']) { "\0" } else { "" };
    Some(format!("[{}{start}{guard}{middle}{end}]", negation.unwrap_or_default()))
}
