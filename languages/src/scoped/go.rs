//! Go, read by its tag query.

use super::tags::Tagged;
use crate::profile::Profile;
use crate::syntax::{BLOCK, Syntax, line, quote, verbatim};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[line("//"), BLOCK, quote("\""), quote("'"), verbatim("`", "`")],
    "break case chan const continue default defer else fallthrough false for func go goto if \
     import interface map nil package range return select struct switch true type var",
);

const TAGS: &str = "
    (type_spec name: (_) @name type: (struct_type)) @definition.struct
    (type_spec name: (_) @name type: (interface_type)) @definition.interface
    (type_alias name: (_) @name) @definition.typedef
    (method_declaration receiver: (parameter_list (_ type: [(type_identifier) @qualifier (_ (type_identifier) @qualifier)])) name: (_) @name) @definition.method
    (method_elem name: (_) @name) @definition.method
    (field_declaration name: (_) @name) @definition.field
    [(var_spec name: (identifier) @name) (const_spec name: (identifier) @name)] @definition.variable";

/// Go.
pub static GO: Tagged = Tagged::new(
    Profile { prose_refers: false, ..Profile::new(&["go", "golang"], &[".go"], &SYNTAX) },
    || tree_sitter_go::LANGUAGE.into(),
    &[TAGS, tree_sitter_go::TAGS_QUERY],
);
