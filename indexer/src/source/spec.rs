//! What to index as one tree, with its options checked.

use std::fs;
use std::path::{Path, PathBuf};

use concord_languages::Language;
use concord_model::{Error, History, Origin, Result};
use encoding_rs::Encoding;
use globset::{Glob, GlobSet, GlobSetBuilder};

use super::archive::Format;
use crate::git::{Checkout, MirroredCommit};
use crate::limits;
use crate::paths::path_text;

/// How a source is to be read, as the user gave it.
#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    /// The tree's name, in place of the folder's.
    pub name: Option<String>,
    /// Outside folders, each with its path within the tree.
    pub attach: Vec<(String, PathBuf)>,
    /// Globs on a file's or folder's name, or on its whole path.
    pub exclude: Vec<String>,
    /// Leave out what git ignores.
    pub gitignore: bool,
    /// The label of the encoding of files without a byte-order mark. UTF-8 by default.
    pub encoding: Option<String>,
    /// Globs, each with the name of the language of the files that it matches. The last one counts.
    pub languages: Vec<(String, String)>,
}

/// A folder, an archive or a commit that gives one tree.
pub struct Source {
    pub name: String,
    pub(crate) origin: Origin,
    /// Files that are in no folder.
    pub(crate) packed: Option<Packed>,
    /// Folders on disk, each with the prefix of its paths in the tree. Later ones go over earlier.
    pub(crate) roots: Vec<(String, PathBuf)>,
    pub(crate) rules: Rules,
    /// For how many days the tree keeps a commit that it no longer reaches.
    pub(crate) permalink_days: u16,
    /// Compilers' indexes of it.
    pub(crate) scip: Vec<PathBuf>,
}

/// Files that must be unpacked to be read.
pub(crate) enum Packed {
    Archive(PathBuf, Format),
    Commit(MirroredCommit),
}

/// How a tree's files are chosen and read.
pub(crate) struct Rules {
    pub exclude: GlobSet,
    pub gitignore: bool,
    pub encoding: &'static Encoding,
    languages: Vec<(GlobSet, Language)>,
}

impl Rules {
    /// Checks `options`, and compiles their globs.
    pub fn new(options: &SourceOptions) -> Result<Self> {
        let label = options.encoding.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::BadOption(format!(
                "unknown encoding {label:?}; use a label such as latin1, shift_jis or utf-16le"
            ))
        })?;
        if let Some((place, _)) = options
            .attach
            .iter()
            .find(|(place, _)| !place.trim_end_matches('/').split('/').all(is_path_part))
        {
            return Err(Error::BadOption(format!(
                "cannot attach a folder as {place:?}; give a path within the tree, such as `build`"
            )));
        }
        let language = |(glob, name): &(String, String)| {
            let unknown = || {
                Error::BadOption(format!(
                    "unknown language {name:?}; use one of {}",
                    Language::names().join(", ")
                ))
            };
            Ok((glob_set(std::slice::from_ref(glob))?, Language::named(name).ok_or_else(unknown)?))
        };
        let languages = options.languages.iter().map(language).collect::<Result<_>>()?;
        Ok(Self {
            exclude: glob_set(&options.exclude)?,
            gitignore: options.gitignore,
            encoding,
            languages,
        })
    }

    /// The language that the options choose for `path`, or else the one that it suggests.
    pub fn language(&self, path: &str) -> Language {
        let chosen = self.languages.iter().rev().find(|(globs, _)| globs.is_match(path));
        chosen.map_or_else(|| Language::of_path(path), |&(_, language)| language)
    }
}

impl Source {
    /// A folder, or an archive of one.
    pub fn new(path: &Path, options: &SourceOptions) -> Result<Self> {
        if let Some((stem, format)) = Format::of(path).filter(|_| !path.is_dir()) {
            fs::File::open(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
            return Self::packed(&stem, Some(Packed::Archive(path.into(), format)), options);
        }
        let root = readable_folder(path)?;
        let mut source = Self::packed(
            &path.file_name().or(root.file_name()).map(path_text).unwrap_or_default(),
            None,
            options,
        )?;
        match Checkout::head_of(&root) {
            Ok(Some((commit, time))) => {
                source.origin.commit = Some(commit);
                source.origin.committed_at = Some(time);
                source.origin.history = Some(History::Checkout(root.clone()));
            }
            Ok(None) => {}
            Err(cause) => source.origin.history_failures.push(cause.to_string()),
        }
        source.roots.insert(0, (String::new(), root));
        Ok(source)
    }

    /// A source with no folder of its own, called `name` unless the options say otherwise.
    pub(crate) fn packed(
        own_name: &str,
        packed: Option<Packed>,
        options: &SourceOptions,
    ) -> Result<Self> {
        let name = options.name.as_deref().unwrap_or(own_name).to_owned();
        if !is_path_part(&name) {
            return Err(Error::BadOption(format!(
                "{name:?} cannot name a tree; give one without `/` with --name"
            )));
        }
        let attached = |(place, folder): &(String, PathBuf)| {
            Ok((format!("{}/", place.trim_end_matches('/')), readable_folder(folder)?))
        };
        let (rules, roots) =
            (Rules::new(options)?, options.attach.iter().map(attached).collect::<Result<_>>()?);
        Ok(Self {
            name,
            origin: Origin {
                exclude: options.exclude.clone(),
                encoding: options.encoding.clone(),
                ..Origin::default()
            },
            packed,
            roots,
            rules,
            permalink_days: limits::PERMALINK_DAYS,
            scip: Vec::new(),
        })
    }

    /// The same, with the SCIP indexes in `files`, whose answers come before Concord's own.
    pub fn with_scip(self, files: &[PathBuf]) -> Self {
        Self { scip: files.into(), ..self }
    }

    /// The subfolders of `parent` that are not hidden, in order.
    pub fn subfolders(parent: &Path) -> Result<Vec<PathBuf>> {
        let bad_folder = |cause| Error::BadFolder { path: parent.into(), cause };
        let mut folders = Vec::new();
        for entry in fs::read_dir(parent).map_err(bad_folder)? {
            let entry = entry.map_err(bad_folder)?;
            if entry.path().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
                folders.push(entry.path());
            }
        }
        folders.sort();
        Ok(folders)
    }
}

fn readable_folder(path: &Path) -> Result<PathBuf> {
    let folder = fs::read_dir(path).and_then(|_| path.canonicalize());
    folder.map_err(|cause| Error::BadFolder { path: path.into(), cause })
}

/// Whether `name` can be one step of a path.
pub(crate) fn is_path_part(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(|c: char| c == '/' || c.is_control())
}

/// Each glob also matches all that is in a folder which it matches.
pub(crate) fn glob_set(globs: &[String]) -> Result<GlobSet> {
    let bad = |error: globset::Error| Error::BadOption(error.to_string());
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let glob = glob.trim_end_matches('/');
        let forms = match glob.strip_prefix('/').or(glob.strip_prefix("./")) {
            Some(anchored) => vec![anchored.to_owned()],
            None => vec![glob.into(), format!("**/{glob}")],
        };
        for form in forms {
            set.add(Glob::new(&form).map_err(bad)?)
                .add(Glob::new(&format!("{form}/**")).map_err(bad)?);
        }
    }
    set.build().map_err(bad)
}
