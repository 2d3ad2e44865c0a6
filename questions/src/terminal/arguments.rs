//! The arguments of the commands that read.

use std::io;

use clap::{Args, ColorChoice};
use concord_engine::{Engine, FileFilter, Order, Outcome, Site, Usage, limits};
use serde::{Deserialize, Serialize};

use crate::output::Output;

/// How output looks. That is up to the screen, so no server is told.
#[derive(Args, Clone, Copy, Default)]
pub struct Look {
    /// When to use colour.
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
    /// Print tree/path even inside a checkout of that tree.
    #[arg(long)]
    pub tree_paths: bool,
}

/// The arguments of `search`.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// A word, some code, "text", /regex/, defs:Name, refs:Name, path:part, and so on.
    #[arg(allow_hyphen_values = true)]
    pub query: String,
    /// More terms of the query.
    #[arg(value_name = "TERM")]
    pub terms: Vec<String>,
    /// Take QUERY as text to find, just as it is. Any TERM still narrows the search.
    #[arg(long, short = 'F', visible_alias = "fixed-strings")]
    pub literal: bool,
    /// The order of the files: best, path or newest.
    #[arg(long, value_name = "ORDER", default_value = "best", value_parser = order)]
    pub order: Order,
    /// Search only this tree. It may be repeated.
    #[arg(long)]
    pub tree: Vec<String>,
    /// Print JSON, as /api/v2/search does.
    #[arg(long, conflicts_with = "vimgrep")]
    pub json: bool,
    /// Print tree/path:line:column:text for each hit.
    #[arg(long)]
    pub vimgrep: bool,
    /// Lines are always numbered, so this habit of grep's changes nothing.
    #[arg(short = 'n', hide = true)]
    #[serde(skip)]
    pub line_number: bool,
    /// Print only the path of each file that matches.
    #[arg(long, short = 'l', conflicts_with_all = ["json", "vimgrep", "count"])]
    pub files_with_matches: bool,
    /// Print the path of each file that matches, and how many of its lines do.
    #[arg(long, short = 'c', conflicts_with_all = ["json", "vimgrep"])]
    pub count: bool,
    /// Print this many lines after each hit.
    #[arg(long, short = 'A', value_name = "LINES", conflicts_with_all = ["json", "vimgrep"])]
    pub after_context: Option<usize>,
    /// Print this many lines before each hit.
    #[arg(long, short = 'B', value_name = "LINES", conflicts_with_all = ["json", "vimgrep"])]
    pub before_context: Option<usize>,
    /// Print this many lines before and after each hit.
    #[arg(long, short = 'C', value_name = "LINES", conflicts_with_all = ["json", "vimgrep"])]
    pub context: Option<usize>,
    #[command(flatten)]
    #[serde(skip)]
    pub look: Look,
}

/// The arguments of `refs`.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refs {
    #[command(flatten)]
    pub lookup: Lookup,
    /// Print the places that the language's rules did not settle, in place of the others.
    #[arg(long)]
    pub uncertain: bool,
    /// Only uses in this role: write, call, address, read, base, type, scope, macro or other.
    #[arg(long = "use", value_name = "ROLE", value_delimiter = ',', value_parser = usage)]
    pub usages: Vec<Usage>,
    /// Group the uses by their role, under a heading that counts them.
    #[arg(long)]
    pub group: bool,
}

/// The arguments that narrow a listing to some files.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Files {
    /// Only in files whose paths start with this.
    #[arg(long, value_name = "PREFIX")]
    pub path: Option<String>,
    /// Leave tests out.
    #[arg(long)]
    pub no_tests: bool,
}

impl Files {
    /// As the engine takes them.
    pub fn filter(&self) -> FileFilter<'_> {
        FileFilter {
            prefix: self.path.as_deref().unwrap_or_default(),
            without_tests: self.no_tests,
        }
    }

    /// Whether the file of `site` is among them.
    pub fn admit(&self, engine: &Engine, site: &Site) -> bool {
        engine.file(&site.tree, &site.path).is_ok_and(|file| self.filter().admits(file))
    }
}

fn usage(word: &str) -> Result<Usage, String> {
    word.parse().map_err(|_| format!("give one of {}", Usage::all_words()))
}

/// The arguments that name a symbol, and say how its places are printed.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lookup {
    /// A name or any tail of a qualified one, path:line:column, a signature, a mangled name or a stack frame.
    pub name: String,
    /// Look only in this tree. It may be repeated.
    #[arg(long)]
    pub tree: Vec<String>,
    #[command(flatten)]
    pub files: Files,
    /// Print a line of JSON for each.
    #[arg(long, conflicts_with = "vimgrep")]
    pub json: bool,
    /// Print tree/path:line:column:text.
    #[arg(long)]
    pub vimgrep: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub look: Look,
}

impl Lookup {
    /// Starts the line of `site`.
    pub fn print_place(&self, site: &Site, output: &mut Output) -> io::Result<()> {
        let numbers = [site.line as usize, site.column as usize];
        output.place(&site.tree, &site.path, &numbers[..1 + usize::from(self.vimgrep)])
    }
}

/// The arguments of `record`.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RecordLookup {
    /// A bare name, any tail of a qualified one, or path:line:column.
    pub name: String,
    /// Look only in this tree. It may be repeated.
    #[arg(long)]
    pub tree: Vec<String>,
    /// Print the fields that have their defaults too.
    #[arg(long)]
    pub all: bool,
    /// Print a line of JSON for each record, as /api/v2/record does.
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub look: Look,
}

/// The arguments of `diff`.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Diff {
    /// The tree to compare from.
    pub old: String,
    /// The tree to compare to.
    pub new: String,
    /// A symbol: a bare name, or any tail of a qualified one.
    pub name: Option<String>,
    /// A file or a folder of either tree. With NAME, only the symbols that are defined under it.
    #[arg(long, default_value = "", hide_default_value = true)]
    pub path: String,
    /// List only the files of a folder that were changed, added, removed or moved.
    #[arg(long, value_name = "CHANGE", conflicts_with = "name", value_parser = outcome)]
    pub only: Option<Outcome>,
    /// How many unchanged lines to print around each change.
    #[arg(long, short = 'U', value_name = "LINES", default_value_t = limits::CONTEXT_LINES)]
    pub context: usize,
    /// Print JSON, as /api/v2/diff does, with a line for each symbol.
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub look: Look,
}

fn order(word: &str) -> Result<Order, String> {
    Order::named(word).ok_or_else(|| format!("give {}", Order::NAMES))
}

fn outcome(word: &str) -> Result<Outcome, String> {
    Outcome::filter(word).ok_or_else(|| format!("give {}", Outcome::FILTERS))
}
