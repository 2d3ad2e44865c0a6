//! Files that define no symbols: text, data, and what only points elsewhere.

use crate::profile::{Content, Profile};
use crate::syntax::{SPACED_HASH, Syntax, block, quote};

/// No comments, strings or keywords.
pub static NO_SYNTAX: Syntax = Syntax::new(&[], "");
/// JSON's strings and keywords.
pub static JSON_SYNTAX: Syntax = Syntax::new(&[quote("\"")], "false null true");
/// YAML's comments, strings and keywords.
pub static YAML_SYNTAX: Syntax = Syntax::new(&[SPACED_HASH, quote("\"")], "false null true");
/// XML's comments and strings.
pub static XML_SYNTAX: Syntax = Syntax::new(&[block("<!--", "-->"), quote("\"")], "");

/// Any file that no other language claims.
pub static TEXT: Profile = Profile {
    content: Content::Text,
    has_numbers: false,
    ..Profile::new(&["plain", "text", "file"], &[], &NO_SYNTAX)
};

/// A symbolic link. Its content is its target.
pub static LINK: Profile =
    Profile { content: Content::Link, ..Profile::new(&["link"], &[], &NO_SYNTAX) };

/// A git submodule. Its content is its commit.
pub static SUBMODULE: Profile =
    Profile { content: Content::Submodule, ..Profile::new(&["submodule"], &[], &NO_SYNTAX) };

/// JSON.
pub static JSON: Profile =
    Profile { content: Content::Text, ..Profile::new(&["json"], &[".json"], &JSON_SYNTAX) };

/// YAML.
pub static YAML: Profile =
    Profile { content: Content::Text, ..Profile::new(&["yaml"], &[".yaml", ".yml"], &YAML_SYNTAX) };

/// Markdown.
pub static MARKDOWN: Profile = Profile {
    content: Content::Markdown,
    ..Profile::new(&["markdown", "md"], &[".md"], &NO_SYNTAX)
};

/// XML and HTML.
pub static XML: Profile = Profile {
    content: Content::Text,
    ..Profile::new(&["xml", "html"], &[".xml", ".html"], &XML_SYNTAX)
};
