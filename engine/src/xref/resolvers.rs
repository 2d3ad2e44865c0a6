//! Asks each file's language, and keeps a language's session from one file to the next.

use concord_languages::resolve::{Bases, Codebase, Decl, Meaning, Session, Sought};
use concord_model::{Budget, FileId, Place};

use crate::error::Result;
use crate::index::Index;

/// The resolvers of one thread.
pub struct Resolvers<'a> {
    pub index: &'a Index,
    pub budget: &'a Budget,
    /// By the family of their languages.
    sessions: Vec<(&'static str, Option<Box<dyn Session + 'a>>)>,
}

impl<'a> Resolvers<'a> {
    /// With nothing learnt yet.
    pub fn new(index: &'a Index, budget: &'a Budget) -> Self {
        Self { index, budget, sessions: Vec::new() }
    }

    fn session(&mut self, file: FileId) -> Option<&mut Box<dyn Session + 'a>> {
        let language = self.index.language(file);
        let family = language.profile().family;
        let known = self.sessions.iter().position(|(other, _)| *other == family);
        let at = known.unwrap_or_else(|| {
            self.sessions.push((family, language.session(self.index, file, self.budget)));
            self.sessions.len() - 1
        });
        self.sessions[at].1.as_mut()
    }

    /// What is `sought` in `file`. A language with no session knows only of names at places.
    pub fn find(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>> {
        let (index, budget) = (self.index, self.budget);
        match (self.session(file), sought) {
            (_, Sought::Places([])) => Ok(Vec::new()),
            (Some(session), sought) => Ok(session.find(file, sought)?),
            (None, Sought::Places(places)) => {
                let meanings =
                    index.language(file).resolve(index, index.file(file), places, budget)?;
                Ok(places.iter().copied().zip(meanings).collect())
            }
            (None, _) => Ok(Vec::new()),
        }
    }

    /// What `class` derives from directly.
    pub fn bases(&mut self, class: &Decl) -> Result<Bases> {
        self.budget.check()?;
        let index = self.index;
        Ok(match self.session(class.file()) {
            Some(session) => session.bases(class)?,
            None => Bases {
                known: index.language(class.file()).bases(index, class)?,
                has_undeclared: false,
            },
        })
    }
}
