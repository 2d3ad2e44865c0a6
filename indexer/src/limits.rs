//! Limits on what is indexed. Each one that is met leaves a note in the report.

pub use concord_languages::limits::*;

/// Larger files are skipped.
pub const FILE_BYTES: u64 = 256 << 20;

/// An archive may unpack to this many times its size or to this many bytes, and this many files.
pub const ARCHIVE_GROWTH: u64 = 200;
pub const ARCHIVE_LEAST_BYTES: u64 = 1 << 30;
pub const ARCHIVE_MEMBERS: usize = 5_000_000;

/// Of what one git command prints.
pub const GIT_OUTPUT_BYTES: u64 = 1 << 30;

pub(crate) fn too_large() -> String {
    format!("it is larger than {} MiB", FILE_BYTES >> 20)
}
