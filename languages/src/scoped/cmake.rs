//! CMake: functions and macros.

use super::lines::{Body, ByLines};
use crate::profile::Profile;
use crate::syntax::{Syntax, block, line, long_quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[block("#[[", "]]"), line("#"), long_quote("\"")],
    "else elseif endforeach endfunction endif endmacro endwhile foreach function if macro return \
     set while",
);

const DEFINITION: &str = r"(?i)^[ \t]*(?:function[ \t]*\(\s*(?<function>[\w-]+)|macro[ \t]*\(\s*(?<macro>[\w-]+)|(?<end>endfunction))";

/// CMake.
pub static CMAKE: ByLines = ByLines::new(
    Profile::new(&["cmake"], &[".cmake", "cmakelists.txt"], &SYNTAX),
    DEFINITION,
    Body::Keyword,
);
