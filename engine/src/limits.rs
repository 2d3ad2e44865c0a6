//! Limits on queries and answers.

pub const QUERY_BYTES: usize = 8192;
pub const QUERY_DEPTH: usize = 32;
/// Of a compiled regex, and of all those of a query.
pub const REGEX_BYTES: usize = 10 << 20;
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
