//! Limits on analysis and linking. Each one that is met leaves a note on the file.

/// Larger files are searchable, but their symbols are not read.
pub const ANALYSIS_BYTES: usize = 48 << 20;

/// Declarations in more deeply nested namespaces and classes are not read.
pub const SCOPE_DEPTH: usize = 100;

/// The tokens that macros and included fragments may make for one file.
pub const EXPANDED_TOKENS: usize = 8_000_000;

/// Of macro calls within arguments, of includes, and of parentheses in a condition.
pub const EXPANSION_DEPTH: usize = 100;

/// The steps of one TableGen root, and of each statement at its top.
pub const TABLEGEN_STEPS: (u64, u64) = (500_000_000, 50_000_000);
/// The records of one root, and of each statement at its top.
pub const TABLEGEN_RECORDS: (usize, usize) = (1_000_000, 200_000);
/// The bytes of the values of one root, and of each statement at its top.
pub const TABLEGEN_BYTES: (usize, usize) = (600 << 20, 200 << 20);

/// Of TableGen's brackets and blocks, as they are written.
pub const TABLEGEN_NESTING: usize = 200;
/// Of TableGen's calls, as they are evaluated.
pub const TABLEGEN_DEPTH: usize = 2_000;

/// Symbols are not read in larger files of the languages that tree-sitter parses whole.
pub const GRAMMAR_BYTES: usize = 4 << 20;
