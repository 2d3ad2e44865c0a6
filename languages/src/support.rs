//! The one interface that a language implements.

use concord_model::Analysis;

use crate::link::{Graph, Linker};
use crate::profile::Profile;

/// All that Concord knows of one language. Only [`Self::profile`] is required: the other methods
/// have what suits a language whose names are matched by spelling alone.
pub trait LanguageSupport: Sync {
    /// Its names, files and other plain facts.
    fn profile(&self) -> &Profile;

    /// The symbols of one file, from its text alone. Broken code gives fewer symbols.
    fn analyse(&self, _text: &str) -> Analysis {
        Analysis::default()
    }

    /// What finds the symbols of its family that take several files, if there are any.
    fn linker<'a>(&self, _graph: &'a Graph<'a>) -> Option<Box<dyn Linker + 'a>> {
        None
    }
}

/// A profile alone is a language with no symbols.
impl LanguageSupport for Profile {
    fn profile(&self) -> &Profile {
        self
    }
}
