//! Limits on queries and answers.

pub const QUERY_BYTES: usize = 8192;
pub const QUERY_DEPTH: usize = 32;
/// Of a compiled regex.
pub const REGEX_BYTES: usize = 10 << 20;
/// A pattern that matches more words than this is matched on the files themselves.
pub const EXPANDED_WORDS: usize = 200_000;
/// Rows in one page of the API.
pub const PAGE_ROWS: usize = 1000;
/// A longer line is given as a window around its first hit.
pub const LINE_BYTES: usize = 1000;
/// A symbol that is a namespace lists this many of the files that open it, and counts the rest.
pub const NAMESPACE_FILES: usize = 100;
