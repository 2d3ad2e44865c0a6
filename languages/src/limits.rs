//! Limits on analysis and linking. Each one that is met leaves a note on the file.

use crate::quota::Cost;

/// Larger files are searchable, but their symbols are not read.
pub const ANALYSIS_BYTES: usize = 48 << 20;

/// Declarations in more deeply nested namespaces and classes are not read.
pub const SCOPE_DEPTH: usize = 100;

/// What the analysis of `size` bytes of C or C++ may cost, and so may the expansion of their macros.
pub fn cpp_cost(size: usize) -> Cost {
    Cost { steps: 50_000_000, bytes: (384 << 20) + 4 * size.min(ANALYSIS_BYTES) }
}

/// What the macros of one function's body may cost when a name in it is resolved.
pub const BODY_EXPANSION: Cost = Cost { steps: 5_000_000, bytes: 64 << 20 };

/// The text of a C or C++ file and of all the fragments that it includes.
pub const FRAGMENT_BYTES: usize = 128 << 20;

/// Of macro calls within arguments, of includes, and of parentheses in a condition.
pub const EXPANSION_DEPTH: usize = 100;

/// What some part of a TableGen program may take and make.
#[derive(Clone, Copy)]
pub struct TableGenLimits {
    pub steps: u64,
    pub records: usize,
    pub bytes: usize,
}

/// Of one TableGen root, with all that it includes.
pub const TABLEGEN_ROOT: TableGenLimits =
    TableGenLimits { steps: 500_000_000, records: 1_000_000, bytes: 600 << 20 };
/// Of each statement at the top of a root.
pub const TABLEGEN_STATEMENT: TableGenLimits =
    TableGenLimits { steps: 50_000_000, records: 200_000, bytes: 200 << 20 };

/// Released, and so kept: the steps of [`TABLEGEN_ROOT`] and of [`TABLEGEN_STATEMENT`].
pub const TABLEGEN_STEPS: (u64, u64) = (TABLEGEN_ROOT.steps, TABLEGEN_STATEMENT.steps);
/// Released, and so kept: their records.
pub const TABLEGEN_RECORDS: (usize, usize) = (TABLEGEN_ROOT.records, TABLEGEN_STATEMENT.records);
/// Released, and so kept: their bytes.
pub const TABLEGEN_BYTES: (usize, usize) = (TABLEGEN_ROOT.bytes, TABLEGEN_STATEMENT.bytes);

/// Of all the values that are shown for one record, with those of its patterns.
pub const TABLEGEN_SHOWN_BYTES: usize = 4 << 20;
/// A wider encoding is shown only as a field.
pub const TABLEGEN_ENCODING_BITS: usize = 1024;

/// Of TableGen's brackets and blocks, as they are written.
pub const TABLEGEN_NESTING: usize = 200;
/// Of TableGen's calls, as they are evaluated.
pub const TABLEGEN_DEPTH: usize = 2_000;

/// Symbols are not read in larger files of the languages that tree-sitter parses whole.
pub const GRAMMAR_BYTES: usize = 4 << 20;

/// What lies deeper in the syntax tree of such a file is not read.
pub const SYNTAX_DEPTH: usize = 400;

/// What the parse of `size` bytes in such a language may cost. Sound code takes about a step a byte.
pub fn grammar_cost(size: usize) -> Cost {
    Cost { steps: 100_000 + 20 * size as u64, bytes: 256 << 20 }
}
