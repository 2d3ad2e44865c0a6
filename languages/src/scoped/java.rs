//! Java, read by its tag query.

use super::tags::Tagged;
use crate::profile::Profile;
use crate::syntax::{BLOCK, Syntax, line, long_quote, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), BLOCK, long_quote("\"\"\""), quote("\""), quote("'")],
    "abstract assert boolean break byte case catch char class continue default do double else \
     enum extends false final finally float for if implements import instanceof int interface \
     long native new null package private protected public return short static super switch \
     synchronized this throw throws transient true try void volatile while",
);

const TAGS: &str = "
    (enum_declaration name: (_) @name) @definition.enum
    (enum_constant name: (_) @name) @definition.enumerator
    (record_declaration name: (_) @name) @definition.class
    (annotation_type_declaration name: (_) @name) @definition.interface
    [(constructor_declaration name: (_) @name) (annotation_type_element_declaration name: (_) @name)] @definition.method
    [(field_declaration declarator: (_ name: (_) @name)) (constant_declaration declarator: (_ name: (_) @name))] @definition.field";

/// Java.
pub static JAVA: Tagged = Tagged::new(
    Profile { prose_refers: false, ..Profile::new(&["java"], &[".java"], &SYNTAX) },
    || tree_sitter_java::LANGUAGE.into(),
    &[TAGS, tree_sitter_java::TAGS_QUERY],
);
