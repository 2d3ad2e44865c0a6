//! Asks each file's language, and keeps a language's session from one file to the next.

use concord_languages::resolve::{Bases, Codebase, Decl, Meaning, Session, Sought};
use concord_languages::{Language, lit};
use concord_model::{Budget, FileId, Place};

use super::ahead::look_ahead;
use super::imported::prefer_imported;
use crate::error::Result;
use crate::file::FileExt;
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

    fn session(&mut self, language: Language, file: FileId) -> Option<&mut Box<dyn Session + 'a>> {
        let language = language.support();
        let family = language.profile().family;
        let known = self.sessions.iter().position(|(other, _)| *other == family);
        let at = known.unwrap_or_else(|| {
            self.sessions.push((family, language.session(self.index, file, self.budget)));
            self.sessions.len() - 1
        });
        self.sessions[at].1.as_mut()
    }

    /// What is `sought` in `file`, be it in code or in a `RUN:` line.
    pub fn find(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>> {
        let mut found = self.by_own_rules(file, sought)?;
        prefer_imported(self.index, file, &mut found)?;
        Ok(found)
    }

    fn by_own_rules(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>> {
        let Sought::Places(places) = sought else { return self.in_code(file, sought) };
        look_ahead(self.index, &[(file, places)])?;
        let mut found = lit::meanings(self.index, self.index.file(file), places, self.budget)?;
        let is_in_code =
            |place: &&Place| found.binary_search_by_key(*place, |(at, _)| *at).is_err();
        let others: Vec<Place> = places.iter().filter(is_in_code).copied().collect();
        found.extend(self.in_code(file, Sought::Places(&others))?);
        found.sort_by_key(|(place, _)| *place);
        Ok(found)
    }

    /// A language with no session knows only of names at places.
    fn in_code(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>> {
        let (index, budget) = (self.index, self.budget);
        match (self.session(index.snapshot().file(file).language(), file), sought) {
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
        let language = index.snapshot().file(class.file()).language().of_symbol(class);
        Ok(match self.session(language, class.file()) {
            Some(session) => session.bases(class)?,
            None => Bases {
                known: index.language(class.file()).bases(index, class)?,
                has_undeclared: false,
            },
        })
    }
}
