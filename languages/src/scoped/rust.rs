//! Rust, read by its tag query.

use super::tags::Tagged;
use crate::profile::Profile;
use crate::syntax::{NESTED_BLOCK, Syntax, line, long_quote, verbatim};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[
        line("//"),
        NESTED_BLOCK,
        verbatim("r#\"", "\"#"),
        // A lone `'` starts a lifetime, so only the characters that hold a quote are read.
        verbatim("'\"", "'"),
        verbatim("'\\\"", "'"),
        long_quote("\""),
    ],
    "Self as async await break const continue crate dyn else enum extern false fn for if impl in \
     let loop match mod move mut pub ref return self static struct super trait true type unsafe \
     use where while",
);

const TAGS: &str = "
    (struct_item name: (_) @name) @definition.struct
    (enum_item name: (_) @name) @definition.enum
    (union_item name: (_) @name) @definition.union
    (type_item name: (_) @name) @definition.typedef
    (associated_type name: (_) @name) @definition.typedef
    (enum_variant name: (_) @name) @definition.enumerator
    (field_declaration name: (_) @name) @definition.field
    [(const_item name: (_) @name) (static_item name: (_) @name)] @definition.variable
    [(function_item name: (_) @name) (function_signature_item name: (_) @name)] @definition.function
    (impl_item type: [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @scope";

/// Rust.
pub static RUST: Tagged = Tagged::new(
    Profile { prose_refers: false, ..Profile::new(&["rust", "rs"], &[".rs"], &SYNTAX) },
    || tree_sitter_rust::LANGUAGE.into(),
    &[TAGS, tree_sitter_rust::TAGS_QUERY],
);
