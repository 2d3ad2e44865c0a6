//! Limits on what is indexed. Each one that is met leaves a note in the report.

/// Larger files are skipped.
pub const FILE_BYTES: u64 = 256 << 20;

/// Larger files are searchable, but their symbols are not read.
pub const ANALYSIS_BYTES: usize = 48 << 20;

/// Declarations in more deeply nested namespaces and classes are not read.
pub const SCOPE_DEPTH: usize = 100;

/// The tokens that macros and included fragments may make for one file.
pub const EXPANDED_TOKENS: usize = 8_000_000;

/// Of macro calls within arguments, of includes, and of parentheses in a condition.
pub const EXPANSION_DEPTH: usize = 100;
