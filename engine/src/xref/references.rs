//! The places whose name means a symbol. Each goes through the same resolver as a click does.

use std::hash::BuildHasher;
use std::sync::Arc;

use concord_indexer::Language;
use concord_model::{Deadline, FileId, FileRange, FileSet, Flags, Kind, LineIndex, Place, Traits};
use concord_store::File;
use itertools::Itertools;
use serde::Serialize;

use super::Meaning;
use super::directory::is_source;
use super::entity::Entity;
use super::sites::Site;
use crate::candidates::Candidates;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::file::FileExt;
use crate::matching::TextMatcher;
use crate::program::{CompiledTerm, Matcher};
use crate::query::{Field, Pattern, Term};

#[derive(Clone, Copy)]
pub struct Hit {
    pub place: Place,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Certain,
    /// It is the likeliest of the guesses.
    Likely,
    Possible,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Reference {
    #[serde(flatten)]
    pub site: Site,
    /// False where only the name agrees.
    pub certain: bool,
}

#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct References {
    pub references: Vec<Reference>,
    pub next_offset: Option<usize>,
    /// False if the deadline cut the listing short.
    pub complete: bool,
}

/// Finds the references to one symbol, a file at a time.
pub struct Finder {
    pub entity: Entity,
    /// The class, if the symbol is its constructors.
    constructed: Option<Entity>,
    spellings: Vec<TextMatcher>,
    /// The files that spell it.
    pub candidates: FileSet,
    key: u64,
}

impl Finder {
    pub fn new(engine: &Engine, entity: Entity) -> Result<Self> {
        let (snapshot, first) = (engine.snapshot(), entity.first());
        let file = snapshot.file(first.file());
        let (mut spellings, mut candidates) = (Vec::new(), snapshot.no_files());
        for name in entity.names().map(|name| name.trim_start_matches('~')) {
            let (matcher, files) = engine.spelling(name)?;
            spellings.push(matcher);
            candidates |= &files;
        }
        let is_private = first.is_local()
            || file.language() == Language::Llvm
            || (is_source(file)
                && (first.flags.contains(Flags::FILE_LOCAL) || first.kind == Kind::Macro));
        let within = if is_private { FileRange::only(file.id) } else { file.tree.file_ids() };
        // What a source file includes from its middle may use its private names.
        let included = engine
            .includes(file.id)?
            .files
            .iter()
            .map(|&(_, file)| file)
            .filter(|&file| candidates.contains(file))
            .collect_vec();
        candidates.keep_range(within);
        candidates.extend(included.into_iter().filter(|_| !first.is_local()));

        let class = entity.decls.iter().find_map(|decl| {
            decl.owner().filter(|class| class.name == decl.name && class.kind.is_class())
        });
        let constructed = class.map(|class| engine.entity_of(&class)).transpose()?;
        let key = rustc_hash::FxBuildHasher.hash_one((&entity.id, first.place()));
        Ok(Self { entity, constructed, spellings, candidates, key })
    }

    /// The candidates under `prefix`, in the order of the listing: those that declare the symbol,
    /// those that name its class too, the rest, and tests last.
    fn files(&self, engine: &Engine, prefix: &str) -> Result<Vec<FileId>> {
        let (snapshot, first) = (engine.snapshot(), self.entity.first());
        let owner = first.written_path().pop().map(|owner| engine.spelling(owner)).transpose()?;
        let range = snapshot.file(first.file()).tree.files_starting_with(prefix);
        let files = self.candidates.iter().filter(|&file| range.contains(file));
        let declaring: rustc_hash::FxHashSet<_> =
            self.entity.best().map(|decl| decl.file()).collect();
        let rank = |&file: &FileId| {
            let lacks_owner = owner.as_ref().is_some_and(|(_, files)| !files.contains(file));
            (
                !declaring.contains(&file),
                snapshot.file(file).traits().contains(Traits::TEST),
                lacks_owner,
            )
        };
        Ok(files.sorted_by_cached_key(rank).collect())
    }

    pub fn hits(&self, engine: &Engine, file: File, deadline: &Deadline) -> Result<Arc<[Hit]>> {
        engine.answers.references.get_or_insert_with(&(self.key, file.id), || {
            let places = self.places(engine, file, deadline)?;
            let meanings = engine.meanings(file, &places, deadline)?;
            let hit = |(place, meaning)| Some(Hit { place, standing: self.standing(&meaning)? });
            Ok(places.into_iter().zip(meanings).filter_map(hit).collect())
        })
    }

    /// Where the file spells the symbol, but for its own declarations.
    fn places(&self, engine: &Engine, file: File, deadline: &Deadline) -> Result<Vec<Place>> {
        let first = self.entity.first();
        let is_akin =
            engine.snapshot().file(first.file()).language().may_be_named_in(file.language());
        let mut places = Vec::new();
        for block in file.open()?.blocks().iter().filter(|_| is_akin) {
            deadline.check()?;
            let text = block.text()?;
            let hits = self
                .spellings
                .iter()
                .flat_map(|spelling| spelling.hits(&text, file.language()))
                .collect_vec();
            if !hits.is_empty() {
                let lines = LineIndex::from_line(block.lines.start, &text);
                places.extend(hits.iter().map(|hit| lines.place(hit.start)));
            }
        }
        let is_variable = first.home.table.local_to == Some(first.place());
        places.retain(|place| !is_variable || first.spans(place.line));
        let shift = u32::from(self.entity.name.starts_with('~'));
        places.retain(|&Place { line, column }| {
            !self.entity.is_declared_at(file.id, Place::new(line, column.saturating_sub(shift)))
        });
        Ok(places.into_iter().sorted().dedup().collect())
    }

    fn standing(&self, meaning: &Meaning) -> Option<Standing> {
        let class = self.constructed.as_ref().filter(|_| meaning.is_construction);
        let is_it =
            |decl| self.entity.contains(decl) || class.is_some_and(|class| class.contains(decl));
        Some(match (meaning.decls.iter().position(is_it)?, meaning.is_certain) {
            (0, true) => Standing::Certain,
            (0, false) => Standing::Likely,
            // The name of a constructor's own declaration is no use of its class.
            (_, true) if self.entity.kind.is_class() => return None,
            _ => Standing::Possible,
        })
    }
}

impl Engine {
    /// What finds `name` as an identifier, and the files that may have it.
    pub(super) fn spelling(&self, name: &str) -> Result<(TextMatcher, FileSet)> {
        // In IR, suffixes may follow a dotted name.
        let field = if name.contains('.') { Field::Full } else { Field::Refs };
        let term = Term { exact_case: true, ..Term::new(field, Pattern::Code(name.into())) };
        let compiled =
            CompiledTerm { matcher: Matcher::Text(TextMatcher::new(&term)?), term, is_shown: true };
        let files = self.snapshot().files_of(&Candidates::of(self.snapshot(), &compiled)?.maybe);
        Ok((TextMatcher::new(&compiled.term)?, files))
    }

    /// One page of the references to `entities`, in files whose paths start with `prefix`.
    pub fn references(
        &self,
        entities: &[Entity],
        prefix: &str,
        offset: usize,
        limit: usize,
        deadline: &Deadline,
    ) -> Result<References> {
        let mut page = References { complete: true, ..References::default() };
        let mut passed = 0;
        for entity in entities {
            let finder = Finder::new(self, entity.clone())?;
            for file in
                finder.files(self, prefix)?.into_iter().map(|file| self.snapshot().file(file))
            {
                let hits = match finder.hits(self, file, deadline) {
                    Err(Error::OutOfTime) => {
                        return Ok(References {
                            complete: false,
                            next_offset: Some(passed.max(offset)),
                            ..page
                        });
                    }
                    hits => hits?,
                };
                let shown = hits
                    .iter()
                    .skip(offset.saturating_sub(passed))
                    .take(limit - page.references.len())
                    .collect_vec();
                if !shown.is_empty() {
                    let sites = self.sites_in(
                        file,
                        &entity.name,
                        &shown.iter().map(|hit| hit.place).collect_vec(),
                    )?;
                    let certain = shown.iter().map(|hit| hit.standing == Standing::Certain);
                    page.references.extend(
                        sites
                            .into_iter()
                            .zip(certain)
                            .map(|(site, certain)| Reference { site, certain }),
                    );
                }
                passed += hits.len();
                if passed > offset.saturating_add(limit) {
                    return Ok(References { next_offset: Some(offset + limit), ..page });
                }
            }
        }
        Ok(page)
    }
}
