//! A language that a grammar, a query and a table of rules describe.

use std::sync::Arc;

use concord_model::words::{word_end, words};
use concord_model::{Analysis, Budget, FileId, LineIndex, Place, Result};
use rustc_hash::FxHashSet;

use super::parsed::Parsed;
use super::read::{Depth, Grammar, read};
use super::resolve::Resolver;
use super::rules::Rules;
use super::symbols;
use crate::profile::Profile;
use crate::resolve::{Codebase, Decl, Overload, ParsedFile, Session};
use crate::support::LanguageSupport;

/// What stands between an imported name and its new one.
const RENAMING: &str = " as ";

/// One such language.
pub struct Scoped {
    pub(super) profile: Profile,
    pub(super) grammar: &'static Grammar,
    pub(super) rules: &'static Rules,
}

impl LanguageSupport for Scoped {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn analyse(&self, text: &str) -> Analysis {
        match read(self.grammar, self.rules, text, Depth::Symbols) {
            Ok(parsed) => symbols::analysis(&parsed),
            Err(cause) => Analysis::without_symbols(format!(
                "symbols are not read in files of this language {cause}"
            )),
        }
    }

    fn parse(&self, text: &str) -> Option<ParsedFile> {
        let prose = self.profile.syntax.regions(text).map(|region| region.range).collect();
        let parsed = Parsed { prose, ..read(self.grammar, self.rules, text, Depth::Whole).ok()? };
        Some(ParsedFile { bytes: parsed.bytes(), content: Arc::new(parsed) })
    }

    fn may_paste(&self, text: &str) -> bool {
        text.contains(RENAMING)
    }

    fn pasted_parts(&self, text: &str, name: &str) -> Vec<Place> {
        let renaming = format!("{name}{RENAMING}");
        let starts = text.match_indices(&renaming).map(|(at, _)| at + renaming.len());
        let others: FxHashSet<_> =
            starts.map(|start| &text[start..word_end(text, start)]).collect();
        if others.is_empty() {
            return Vec::new();
        }
        let lines = LineIndex::new(text);
        words(text)
            .filter(|it| others.contains(&text[it.clone()]))
            .map(|it| lines.place(it.start))
            .collect()
    }

    fn session<'a>(
        &self,
        codebase: &'a dyn Codebase,
        _: FileId,
        budget: &Budget,
    ) -> Option<Box<dyn Session + 'a>> {
        Some(Box::new(Resolver::new(codebase, budget.clone())))
    }

    fn overloads(&self, _: &dyn Codebase, functions: &[Decl], _: &Budget) -> Result<Vec<Overload>> {
        if !self.rules.has_overloads || functions.len() == 1 {
            return Ok(vec![Overload { signature: "()".into(), decls: functions.into() }]);
        }
        let overload = |decl: &Decl| Overload {
            signature: format!("({})", decl.signature).into(),
            decls: vec![decl.clone()],
        };
        Ok(functions.iter().map(overload).collect())
    }

    fn with_same_parameters(&self, mut functions: Vec<Decl>, models: &[&Decl]) -> Vec<Decl> {
        let is_like = |function: &Decl| {
            models.iter().any(|it| symbols::overrides(&function.signature, &it.signature))
        };
        functions.retain(|function| !self.rules.has_overloads || is_like(function));
        functions
    }
}
