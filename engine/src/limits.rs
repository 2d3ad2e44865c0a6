//! Limits on queries and answers.

/// Of a query's text.
pub const QUERY_BYTES: usize = 8192;
/// Of a query's brackets and negations.
pub const QUERY_DEPTH: usize = 32;
/// Of one compiled regex.
pub const REGEX_BYTES: usize = 10 << 20;
/// Of all the compiled regexes of a query.
pub const QUERY_REGEX_BYTES: usize = 64 << 20;
/// A term's later hits in one line are not marked.
pub const LINE_HITS: usize = 100_000;
/// A pattern that matches more words than this is matched on the files themselves.
pub const EXPANDED_WORDS: usize = 200_000;
/// Rows in one page of the API.
pub const PAGE_ROWS: usize = 1000;
/// A longer line is given as a window around its first hit.
pub const LINE_BYTES: usize = 1000;
/// A symbol that is a namespace lists this many of the files that open it, and counts the rest.
pub const NAMESPACE_FILES: usize = 100;
/// The search for a chain of calls gives up once it has reached this many functions from one end.
pub const CALL_PATH_FUNCTIONS: usize = 50_000;
/// A hierarchy has this many levels of ancestors.
pub const HIERARCHY_LEVELS: usize = 6;
/// The bases of this many classes of one level are sought.
pub const HIERARCHY_CLASSES: usize = 12;
/// This many runs of TableGen roots are kept for their records' fields, each on its own thread.
pub const EVALUATIONS: usize = 16;
/// They take this much in all.
pub const EVALUATION_BYTES: usize = 256 << 20;
/// A text with more bytes is not compared.
pub const DIFF_BYTES: usize = 32 << 20;
/// Nor is one with more lines.
pub const DIFF_LINES: usize = 1_000_000;
/// Unchanged lines around a change in a unified diff, unless another number is asked for.
pub const CONTEXT_LINES: usize = 3;
/// A folder's moves are counted if no more paths than this were added and removed.
pub const COUNTED_MOVES: usize = 2000;
/// Of the symbols that a missing name has in another version, this many are given.
pub const SIGHTINGS: usize = 5;
/// Of a text whose frames, places and messages are looked up.
pub const PASTED_BYTES: usize = 60_000;
/// This many of its lines or frames are looked up.
pub const PASTED_LINES: usize = 300;
/// Of the places that fit one of them equally well, this many are given.
pub const PASTED_TARGETS: usize = 5;
/// This much source is read to find the strings that make its messages.
pub const MESSAGE_BYTES: u64 = 400 << 20;
