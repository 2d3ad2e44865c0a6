//! Ranks the declarations of a name when nothing but the name is known to agree.

use std::sync::Arc;

use concord_indexer::Language;
use concord_model::{FileId, Flags, Kind, Name, Role};
use concord_store::File;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Meaning;
use super::directory::{Holder, distance};
use super::table::Decl;
use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;

/// How many guesses are offered.
const GUESSES: usize = 12;

#[derive(Default)]
pub struct Clues<'a> {
    /// It follows `.` or `->`.
    pub is_member: bool,
    /// The word before its `::`.
    pub qualifier: Option<&'a str>,
    pub arguments: Option<usize>,
    /// The words before it, nearest first.
    pub nearby: Vec<&'a str>,
    pub visible: Option<&'a FxHashSet<FileId>>,
    /// The language that it is in, if not its file's.
    pub language: Option<Language>,
}

impl Engine {
    /// The files of all trees that declare `name`, each with the scope that it is in.
    pub(super) fn namesakes(&self, name: &str) -> Result<Arc<[(Name, Holder)]>> {
        self.answers.namesakes.get_or_insert_with(&Name::from(name), || {
            let mut all = Vec::new();
            for term in self
                .snapshot()
                .terms()
                .symbols_named(name)?
                .iter()
                .filter(|term| term.role != Role::Lookup)
            {
                all.extend(
                    self.holders_of([term])?.into_iter().map(|holder| (term.owner.clone(), holder)),
                );
            }
            Ok(all.into())
        })
    }

    pub(super) fn guess(&self, reader: File, name: &str, clues: &Clues) -> Result<Vec<Decl>> {
        let (namesakes, files) = (self.namesakes(name)?, reader.tree.file_ids());
        let is_possible = |(owner, holder): &&(Name, Holder)| {
            let language = || self.snapshot().file(holder.file).language();
            let own = clues.language.unwrap_or(reader.language());
            let is_akin = || {
                language().may_be_named_in(own)
                    && own.may_be_named_in(language())
                    && own.is_c_family() == language().is_c_family()
            };
            let is_member = matches!(holder.kind, Kind::Method | Kind::Field | Kind::Enumerator);
            files.contains(holder.file)
                && (is_member || !clues.is_member)
                && owner != name
                && is_akin()
        };
        let nearby: FxHashSet<&str> = clues.nearby.iter().copied().collect();
        let odds = |(owner, holder): &(Name, Holder)| {
            let is_hidden = clues.visible.is_some_and(|visible| !visible.contains(&holder.file));
            let is_miscalled = clues.is_member
                && clues.language.is_none()
                && clues.arguments.is_some() != (holder.kind == Kind::Method);
            let mention = nearby
                .contains(owner.as_str())
                .then(|| clues.nearby.iter().position(|word| word == owner));
            (
                clues.qualifier != Some(owner),
                is_hidden,
                is_miscalled,
                mention.flatten().unwrap_or(usize::MAX),
            )
        };
        let ranked = namesakes.iter().filter(is_possible).sorted_by_cached_key(|one| {
            (odds(one), distance(reader, self.snapshot().file(one.1.file)))
        });
        let mut guesses = Vec::new();
        for one @ (owner, holder) in ranked.take(2 * GUESSES) {
            let fits = |decl: &Decl| {
                clues
                    .arguments
                    .is_none_or(|count| !decl.kind.is_function() || decl.arity.takes(count))
            };
            let is_reachable =
                |decl: &Decl| !odds(one).1 || !decl.flags.contains(Flags::FILE_LOCAL);
            let is_meant = |decl: &Decl| {
                decl.kind == holder.kind && decl.written_path().pop().unwrap_or_default() == owner
            };
            let symbols = self.symbols(holder.file)?;
            let best = symbols
                .named(name)
                .filter(|decl| is_meant(decl) && is_reachable(decl))
                .min_by_key(|decl| !fits(decl));
            guesses.extend(best.map(|decl| ((odds(one).0, odds(one).1, !fits(&decl)), decl)));
        }
        guesses.sort_by_key(|(odds, _)| *odds);
        Ok(guesses.into_iter().map(|(_, decl)| decl).unique().take(GUESSES).collect())
    }

    /// For a language with no lookup rules here: what is declared on the line, or else guesses.
    pub(super) fn meaning_by_name(&self, file: File, name: &str, line: u32) -> Result<Meaning> {
        let declared =
            self.symbols(file.id)?.named(name).filter(|decl| decl.line == line).collect_vec();
        if declared.is_empty() && !name.is_empty() {
            return Ok(Meaning {
                decls: self.guess(file, name, &Clues::default())?,
                ..Meaning::default()
            });
        }
        Ok(Meaning::certain(declared))
    }
}
