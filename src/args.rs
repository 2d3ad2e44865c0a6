//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use concord_indexer::Shard;
use concord_questions::terminal;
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
    /// Read from a running `concord serve`, and not from an index. CONCORD_TOKEN may hold a token.
    #[arg(long, global = true, value_name = "URL", env = "CONCORD_SERVER", hide_env_values = true)]
    pub server: Option<String>,
    /// Whether the index was named, and is not just the default.
    #[arg(skip)]
    pub names_index: bool,
    #[command(subcommand)]
    pub command: Command,
}

impl Arguments {
    /// Those of this process. It exits if they are wrong, or ask for help.
    pub fn read() -> Self {
        let matches =
            Self::command().get_matches_from(with_numbers_apart(std::env::args_os().collect()));
        let mut arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let is_typed = |name| matches.value_source(name) == Some(ValueSource::CommandLine);
        let reads =
            matches!(arguments.command, Command::Read(_) | Command::Lsp { .. } | Command::Mcp);
        if is_typed("server") && (is_typed("index") || !reads) {
            let message = "--server takes the place of --index, in a command that only reads";
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        arguments.server.take_if(|url| url.is_empty() || is_typed("index"));
        arguments.names_index = matches.value_source("index") != Some(ValueSource::DefaultValue);
        arguments
    }
}

/// Makes `-C3` into `-C 3`. Since a query may start with a hyphen, clap would take it for one.
fn with_numbers_apart(arguments: Vec<OsString>) -> Vec<OsString> {
    let start = arguments.iter().position(|argument| argument == "search").unwrap_or(usize::MAX);
    let end = arguments.iter().position(|argument| argument == "--").unwrap_or(usize::MAX);
    let is_context = |option: &str| {
        option
            .strip_prefix('-')
            .is_some_and(|it| matches!(it.trim_start_matches(['n', 'F']), "A" | "B" | "C"))
    };
    let mut apart = Vec::new();
    for (at, argument) in arguments.into_iter().enumerate() {
        let text = argument.to_str().filter(|_| (start..end).contains(&at)).unwrap_or_default();
        match text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len()) {
            (option, number) if !number.is_empty() && is_context(option) => {
                apart.extend([option.into(), number.into()]);
            }
            _ => apart.push(argument),
        }
    }
    apart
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
    #[command(flatten)]
    Read(terminal::Command),
    /// Be a language server for an editor, on standard input and output.
    ///
    /// With no --index or --server, it indexes the editor's workspace into the user's cache.
    Lsp {
        /// The tree of that index or server that the workspace is a copy of.
        #[arg(long)]
        tree: Option<String>,
        /// Some editors add this.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Serve the Model Context Protocol to a coding agent, on standard input and output.
    Mcp,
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
    /// Take a compiler's answers from this SCIP index of the tree. It may be repeated.
    #[arg(long, requires = "paths", value_name = "FILE")]
    pub scip: Vec<PathBuf>,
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
