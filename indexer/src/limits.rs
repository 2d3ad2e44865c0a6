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

/// Of one TableGen root, and of each statement at its top: steps, records, and bytes of values.
pub const TABLEGEN_STEPS: (u64, u64) = (500_000_000, 50_000_000);
pub const TABLEGEN_RECORDS: (usize, usize) = (1_000_000, 200_000);
pub const TABLEGEN_BYTES: (usize, usize) = (600 << 20, 200 << 20);

/// Of TableGen's brackets and blocks as written, and of its calls as they are evaluated.
pub const TABLEGEN_NESTING: usize = 200;
pub const TABLEGEN_DEPTH: usize = 2_000;

/// An archive may unpack to this many times its size or to this many bytes, and this many files.
pub const ARCHIVE_GROWTH: u64 = 200;
pub const ARCHIVE_LEAST_BYTES: u64 = 1 << 30;
pub const ARCHIVE_MEMBERS: usize = 5_000_000;

/// Of what one git command prints.
pub const GIT_OUTPUT_BYTES: u64 = 1 << 30;

pub(crate) fn too_large() -> String {
    format!("it is larger than {} MiB", FILE_BYTES >> 20)
}

/// Symbols are not read in larger files of the languages that tree-sitter parses whole.
pub const GRAMMAR_BYTES: usize = 4 << 20;
