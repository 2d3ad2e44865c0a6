//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use concord_engine::{FileFilter, Order, Outcome, Usage, limits};
use concord_indexer::Shard;
use concord_server::Settings;

/// Cross-reference code search for many source trees.
///
/// The exit status is 0 when done; 1 if nothing was found, a file could not be read or the index
/// is damaged; and 2 if the command could not run.
#[derive(Parser)]
#[command(version)]
pub struct Arguments {
    /// The index's folder, or s3://BUCKET/PREFIX.
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "CONCORD_INDEX",
        default_value = ".concord"
    )]
    pub index: PathBuf,
    /// The OpenSearch that has the terms of an index in S3. A user and a password may be in it.
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "CONCORD_OPENSEARCH",
        hide_env_values = true
    )]
    pub opensearch: Option<String>,
    #[command(subcommand)]
    pub command: Command,
}

/// What to do.
#[derive(Subcommand)]
pub enum Command {
    /// Add or update one tree for each folder.
    Index {
        /// A folder or an archive, which gives the tree its name.
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        sources: Sources,
    },
    /// Serve the pages and the API, after indexing any PATH.
    Serve(Serve),
    /// Print every hit as tree/path:line:text.
    Search(Search),
    /// Print where a symbol is defined.
    Def(Lookup),
    /// Print the references to a symbol.
    Refs(Refs),
    /// Print the functions that call a symbol, each after the place of its call.
    Callers {
        #[command(flatten)]
        lookup: Lookup,
        #[command(flatten)]
        files: Files,
    },
    /// Print the functions that a symbol calls, each after the place of the call.
    Callees {
        #[command(flatten)]
        lookup: Lookup,
        #[command(flatten)]
        files: Files,
    },
    /// Print a TableGen record's final fields, its encoding and the patterns that select it.
    Record(RecordLookup),
    /// Print what changed between two trees, in a symbol, a file or a folder.
    Diff(Diff),
    /// Fetch and index what a configuration file lists.
    Sync(Sync),
    /// Verify the index, and list what was skipped and why.
    Check {
        /// Mend what is damaged. A file whose content is lost comes back with the next index run.
        #[arg(long)]
        repair: bool,
    },
    /// Copy the index to a new folder, or to a new prefix in S3.
    Copy {
        /// The folder, or s3://BUCKET/PREFIX.
        #[arg(long, value_name = "INDEX")]
        to: PathBuf,
    },
    /// Drop a tree, and free what only it used.
    Remove { tree: String },
    /// Print a shell's completion script.
    Completions { shell: clap_complete::Shell },
    /// Print the manual page.
    Manual {
        /// Write it to this folder instead, with a page for each command.
        folder: Option<PathBuf>,
    },
}

/// How the folders are read.
#[derive(Args)]
pub struct Sources {
    /// Name the tree, if there is only one.
    #[arg(long, requires = "paths", conflicts_with = "each")]
    pub name: Option<String>,
    /// Take each subfolder of PATH as a tree.
    #[arg(long, requires = "paths")]
    pub each: bool,
    /// Put an outside folder into the tree, as in build=../build.
    #[arg(long, requires = "paths", value_name = "PLACE=DIR", value_parser = pair::<PathBuf>)]
    pub attach: Vec<(String, PathBuf)>,
    /// Leave out files and folders whose name or path matches.
    #[arg(long, requires = "paths", value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Leave out what git ignores.
    #[arg(long, requires = "paths")]
    pub gitignore: bool,
    /// The encoding of files with no byte-order mark [default: utf-8].
    #[arg(long, requires = "paths", value_name = "LABEL")]
    pub encoding: Option<String>,
    /// Read the files that a glob matches as a language, as in *.tmpl=cxx.
    #[arg(long, requires = "paths", value_name = "GLOB=TYPE", value_parser = pair::<String>)]
    pub language: Vec<(String, String)>,
}

/// The arguments of `serve`.
#[derive(Args)]
pub struct Serve {
    /// A folder to index first.
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub sources: Sources,
    /// The address and port to answer on.
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    pub listen: String,
    /// Serve under this prefix, as behind a proxy.
    #[arg(long, value_name = "PREFIX", default_value = "/", value_parser = base_path)]
    pub base_path: String,
    /// If there is no index yet, wait for one.
    #[arg(long)]
    pub wait: bool,
    /// How long a search may take before it answers with what it has.
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().search_time.as_secs())]
    pub search_time: u64,
    /// How many slow requests may run at once. More get status 503 [default: 8 for each core].
    #[arg(long, value_name = "COUNT")]
    pub slow_searches: Option<usize>,
    /// How much memory to allocate at most, such as 2GiB [default: 512MiB, and 2KiB for each file].
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<usize>,
    /// A host name to answer to, as that of a proxy. It may be repeated.
    #[arg(long, value_name = "NAME", value_parser = host)]
    pub host: Vec<String>,
    /// The file that says who may see which trees.
    #[arg(long, value_name = "FILE")]
    pub access: Option<PathBuf>,
    /// What to log: error, warn, info, or debug, which adds each request.
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    pub log_level: tracing::Level,
    /// How to write the log, which goes to standard error.
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
}

/// How each line of the log is written.
#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// The arguments of `sync`.
#[derive(Args)]
pub struct Sync {
    /// The file that lists the trees.
    #[arg(long, value_name = "FILE", default_value = "concord.toml")]
    pub config: PathBuf,
    /// Keep running, with this long between rounds, as in 10m.
    #[arg(long, value_name = "TIME", value_parser = interval)]
    pub every: Option<Duration>,
    /// Write what each round did to this file, as JSON.
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Take only this share of the entries, as in 2/4.
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Only fetch the git mirrors, which gives history to a server of an index made elsewhere.
    #[arg(long, conflicts_with = "shard")]
    pub mirrors_only: bool,
}

/// The arguments of `search`.
#[derive(Args)]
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
    /// When to use colour.
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

/// The arguments of `refs`.
#[derive(Args)]
pub struct Refs {
    #[command(flatten)]
    pub lookup: Lookup,
    #[command(flatten)]
    pub files: Files,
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
#[derive(Args)]
pub struct Files {
    /// Only in files whose paths start with this.
    #[arg(long, value_name = "PREFIX")]
    path: Option<String>,
    /// Leave tests out.
    #[arg(long)]
    no_tests: bool,
}

impl Files {
    /// As the engine takes them.
    pub fn filter(&self) -> FileFilter<'_> {
        FileFilter {
            prefix: self.path.as_deref().unwrap_or_default(),
            without_tests: self.no_tests,
        }
    }
}

fn usage(word: &str) -> Result<Usage, String> {
    word.parse().map_err(|_| format!("give one of {}", Usage::all_words()))
}

/// The arguments that name a symbol, and say how its places are printed.
#[derive(Args)]
pub struct Lookup {
    /// A bare name, any tail of a qualified one, a signature, a mangled name or a stack frame.
    pub name: String,
    /// Look only in this tree. It may be repeated.
    #[arg(long)]
    pub tree: Vec<String>,
    /// Print tree/path:line:column:text.
    #[arg(long)]
    pub vimgrep: bool,
    /// When to use colour.
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

/// The arguments of `record`.
#[derive(Args)]
pub struct RecordLookup {
    /// A bare name, or any tail of a qualified one.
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
    /// When to use colour.
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

/// The arguments of `diff`.
#[derive(Args)]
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
    /// When to use colour.
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

fn order(word: &str) -> Result<Order, String> {
    Order::named(word).ok_or_else(|| format!("give {}", Order::NAMES))
}

fn outcome(word: &str) -> Result<Outcome, String> {
    Outcome::filter(word).ok_or_else(|| format!("give {}", Outcome::FILTERS))
}

fn pair<T: for<'a> From<&'a str>>(text: &str) -> Result<(String, T), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it needs an `=` between its two parts")?;
    Ok((key.into(), value.into()))
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let interval =
        text.parse::<jiff::SignedDuration>().ok().filter(jiff::SignedDuration::is_positive);
    interval.map(|interval| interval.unsigned_abs()).ok_or("write it as 30s, 10m or 2h")
}

fn host(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with('[') && text.ends_with(']') || !text.contains([':', '/']);
    is_name.then(|| text.into()).ok_or("give the name alone, with no scheme or port")
}

fn base_path(text: &str) -> Result<String, &'static str> {
    let is_plain =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte));
    let steps = text.split('/').filter(|step| !step.is_empty());
    is_plain
        .then(|| steps.map(|step| format!("/{step}")).collect())
        .ok_or("use only letters, digits and `/-_.~`")
}

fn memory(text: &str) -> Result<usize, String> {
    let bytes = text.parse::<bytesize::ByteSize>().ok().filter(|size| size.0 >= 64 << 20);
    let bytes = bytes.and_then(|size| size.0.try_into().ok());
    bytes.ok_or_else(|| "give a size of at least 64MiB, with its unit".into())
}
