//! The arguments of the tools. Their comments are what a model reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A query.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words that one file must all have, "exact text" or /regex/. Narrow it with defs:Name,
    /// refs:Name, path:part, type:cxx, type:tablegen, in:comment, case:yes and -is:test. A leading -
    /// leaves out the files that match a term.
    pub query: String,
    /// Take all of the query as text to find. Use it for a piece of code, such as `1 << 12`.
    pub literal: Option<bool>,
    /// Only this tree.
    pub tree: Option<String>,
    /// Where to go on, as the last answer said.
    pub offset: Option<usize>,
}

/// A symbol.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    /// In exact case: getNode, SelectionDAG::getNode, a signature, a mangled name, or the
    /// tree/path:line:name of a use, which picks its overload.
    pub name: String,
    /// Only this tree. Without it, the default version of each source is used.
    pub tree: Option<String>,
    /// Where to go on, as the last answer said.
    pub offset: Option<usize>,
}

/// A symbol, and the files to list.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    /// In exact case: getNode, SelectionDAG::getNode, a signature, a mangled name, or the
    /// tree/path:line:name of a use, which picks its overload.
    pub name: String,
    /// Only this tree. Without it, the default version of each source is used.
    pub tree: Option<String>,
    /// Only the files whose paths start with this.
    pub path: Option<String>,
    /// Leave tests out.
    pub no_tests: Option<bool>,
    /// Where to go on, as the last answer said.
    pub offset: Option<usize>,
}

/// Some lines of a file.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lines {
    /// The first part of a tree/path.
    pub tree: Option<String>,
    /// The rest of it, or all of it if there is no tree.
    pub path: String,
    /// From 1.
    pub first_line: Option<u32>,
    /// It is included.
    pub last_line: Option<u32>,
}

/// A file or a folder.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The first part of a tree/path.
    pub tree: String,
    /// The rest of it. Leave it out for the top folder.
    pub path: Option<String>,
    /// Where to go on, as the last answer said.
    pub offset: Option<usize>,
}

/// All there is.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct All {
    /// Where to go on, as the last answer said.
    pub offset: Option<usize>,
}

/// Two trees, and what to compare in them.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pair {
    /// The tree to compare from.
    pub old: String,
    /// The tree to compare to.
    pub new: String,
    /// A symbol's name.
    pub name: Option<String>,
    /// A file or a folder.
    pub path: Option<String>,
    /// Where to go on, as the last answer said.
    pub offset: Option<usize>,
}
