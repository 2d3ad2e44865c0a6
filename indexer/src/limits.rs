//! Limits on what is indexed. Each one that is met leaves a note in the report.

pub use concord_languages::limits::*;

/// Released, and so kept. [`cpp_cost`] has taken its place, and counts bytes too.
pub const EXPANDED_TOKENS: usize = 8_000_000;

/// Larger files are skipped.
pub const FILE_BYTES: u64 = 256 << 20;

/// A file that has this many symbols gets no more from other units of linking.
pub const LINKED_SYMBOLS: usize = 2_000_000;

/// An archive may unpack to this many times its size.
pub const ARCHIVE_GROWTH: u64 = 200;
/// However small an archive is, it may unpack to this many bytes.
pub const ARCHIVE_LEAST_BYTES: u64 = 1 << 30;
/// An archive may hold this many files.
pub const ARCHIVE_MEMBERS: usize = 5_000_000;

/// Of what one git command prints to an indexer.
pub const GIT_OUTPUT_BYTES: u64 = 1 << 30;
/// Of all that git prints about a tree for one request.
pub const HISTORY_BYTES: u64 = 32 << 20;
/// A longer file has no blame.
pub const BLAME_LINES: usize = 100_000;
/// For this many days, a tree still reaches a commit that a force push took from it.
pub const PERMALINK_DAYS: u16 = 30;

/// Why a file past [`FILE_BYTES`] is skipped.
pub(crate) fn too_large() -> String {
    format!("it is larger than {} MiB", FILE_BYTES >> 20)
}

/// What a SCIP index may say of one source file.
pub(crate) const SCIP_DOCUMENT_BYTES: usize = 128 << 20;
