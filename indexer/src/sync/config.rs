//! `concord.toml`. Every mistake is found, with its line, before anything changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use concord_languages::tablegen::{Rule, WrittenRule};
use concord_model::{AtPath, Result};
use serde::Deserialize;
use toml::Spanned;

use crate::git::RefGlobs;
use crate::limits;
use crate::source::{Rules, SourceOptions, is_path_part};
use crate::toml_file::{self, Mistake};

const USUAL_TIMEOUT_SECONDS: u64 = 120;

/// A configuration file: the trees that an index should hold.
pub struct Config {
    pub(super) entries: Vec<Entry>,
}

/// One source, which gives one tree or a tree for each of its refs.
pub(super) struct Entry {
    pub name: String,
    pub location: Location,
    pub options: SourceOptions,
    pub permalink_days: u16,
    /// The rules for generated names, as an origin keeps them.
    pub rules: String,
    /// The name of the tree that leads the versions of its family.
    pub default: Option<String>,
    pub scip: Vec<PathBuf>,
}

/// Where an entry's files are.
pub(super) enum Location {
    Git {
        url: String,
        refs: Option<RefGlobs>,
        timeout: Duration,
    },
    Path(PathBuf),
    /// Each subfolder is a tree.
    Each(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    tree: Vec<Spanned<Table>>,
    #[serde(default)]
    rule: Vec<Spanned<WrittenRule>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    name: Spanned<String>,
    git: Option<String>,
    refs: Option<Spanned<Vec<String>>>,
    default: Option<String>,
    timeout: Option<u64>,
    permalink_days: Option<u16>,
    path: Option<PathBuf>,
    #[serde(default)]
    each: bool,
    attach: Option<Spanned<BTreeMap<String, PathBuf>>>,
    exclude: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    gitignore: bool,
    encoding: Option<Spanned<String>>,
    languages: Option<Spanned<BTreeMap<String, String>>>,
    scip: Option<Paths>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a path, or a list of paths")]
enum Paths {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

impl Config {
    /// Reads a configuration. A mistake is told by its line.
    pub fn read(path: &Path) -> Result<Self> {
        let folder = std::path::absolute(path).at(path)?.with_file_name("");
        toml_file::read(path, |document| Self::new(document, &folder))
    }

    fn new(document: Document, folder: &Path) -> Result<Self, Mistake> {
        let (mut entries, rules) = (Vec::<Entry>::new(), checked(&document.rule)?);
        for table in document.tree {
            let name = &table.get_ref().name;
            if entries.iter().any(|entry| entry.name == *name.get_ref()) {
                return Err((name.span(), format!("the name {:?} is used twice", name.get_ref())));
            }
            entries.push(Entry::new(table.span(), table.into_inner(), folder, rules.clone())?);
        }
        // An empty file is more likely an accident than a wish to drop every tree.
        if entries.is_empty() {
            Err((0..0, "it lists no `[[tree]]`".into()))
        } else {
            Ok(Self { entries })
        }
    }
}

/// `rules` as JSON, or nothing if there are none.
fn checked(rules: &[Spanned<WrittenRule>]) -> Result<String, Mistake> {
    for rule in rules {
        Rule::new(rule.get_ref()).map_err(|cause| (rule.span(), cause))?;
    }
    let written: Vec<_> = rules.iter().map(Spanned::get_ref).collect();
    Ok(if rules.is_empty() { String::new() } else { serde_json::json!(written).to_string() })
}

/// Git takes anything with a colon before its first slash for a URL.
fn is_url(text: &str) -> bool {
    text.split('/').next().is_some_and(|first| first.contains(':'))
        && !Path::new(text).is_absolute()
}

impl Entry {
    fn new(
        span: Range<usize>,
        table: Table,
        folder: &Path,
        rules: String,
    ) -> Result<Self, Mistake> {
        if !is_path_part(table.name.get_ref()) || table.name.get_ref().contains('@') {
            return Err((table.name.span(), "a name cannot be empty, or hold `/` or `@`".into()));
        }
        let mut options = SourceOptions { gitignore: table.gitignore, ..SourceOptions::default() };
        set(&mut options, table.exclude, |options, globs| options.exclude = globs)?;
        set(&mut options, table.encoding, |options, label| options.encoding = Some(label))?;
        set(&mut options, table.languages, |options, languages| {
            options.languages = languages.into_iter().collect()
        })?;
        set(&mut options, table.attach, |options, attached| {
            options.attach =
                attached.into_iter().map(|(place, path)| (place, folder.join(path))).collect();
        })?;
        let scip = match table.scip {
            Some(_) if table.each || table.refs.is_some() => {
                return Err((
                    span,
                    "`scip` is for one tree, so it cannot go with `each` or `refs`".into(),
                ));
            }
            Some(Paths::One(path)) => vec![path],
            Some(Paths::Several(paths)) => paths,
            None => Vec::new(),
        };
        let location = match (table.git, table.path, table.refs) {
            (Some(_), Some(_), _) | (None, None, _) => {
                return Err((span, "a tree needs either `git` or `path`".into()));
            }
            (None, _, Some(refs)) => return Err((refs.span(), "`refs` needs `git`".into())),
            (Some(_), ..) if table.each => return Err((span, "`each` needs `path`".into())),
            (None, Some(path), _) => {
                if table.each {
                    Location::Each(folder.join(path))
                } else {
                    Location::Path(folder.join(path))
                }
            }
            (Some(url), _, refs) => Location::Git {
                url: if is_url(&url) { url } else { folder.join(url).to_string_lossy().into() },
                refs: refs
                    .map(|refs| globs(refs.get_ref()).map_err(|cause| (refs.span(), cause)))
                    .transpose()?,
                timeout: Duration::from_secs(table.timeout.unwrap_or(USUAL_TIMEOUT_SECONDS)),
            },
        };
        let permalink_days = table.permalink_days.unwrap_or(limits::PERMALINK_DAYS);
        Ok(Self {
            name: table.name.into_inner(),
            location,
            options,
            permalink_days,
            rules,
            default: table.default,
            scip: scip.iter().map(|path| folder.join(path)).collect(),
        })
    }
}

/// Sets one option and checks it, so that a mistake has that option's line.
fn set<T>(
    options: &mut SourceOptions,
    value: Option<Spanned<T>>,
    assign: impl FnOnce(&mut SourceOptions, T),
) -> Result<(), Mistake> {
    let Some(value) = value else { return Ok(()) };
    let span = value.span();
    assign(options, value.into_inner());
    Rules::new(options).map(drop).map_err(|error| (span, error.to_string()))
}

fn globs(patterns: &[String]) -> Result<RefGlobs, String> {
    if patterns.is_empty() {
        return Err("`refs` is empty; leave it out for the default branch".into());
    }
    RefGlobs::new(patterns).map_err(|error| error.to_string())
}
