//! Finds the uses of one symbol in one file. Each goes through the same resolver as a click does.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use concord_languages::resolve::{Codebase, Decl, Family, Meaning, Sought};
use concord_languages::{Linkage, Vocabulary};
use concord_model::{
    Basis, Budget, Categories, FileId, FileRange, FileSet, Flags, Kind, LineIndex, Place, Usage,
    shared_folders,
};
use concord_store::{File, Tree};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::entity::Entity;
use super::resolvers::Resolvers;
use crate::error::Result;
use crate::file::{FileExt, block_text, under};
use crate::index::{Index, Use, Uses};
use crate::matching::{Candidates, TextMatcher};
use crate::query::{Field, Pattern, Term};

/// At least this many places of a file are resolved together.
const LEAST_BATCH: usize = 256;

/// Which files are looked in.
#[derive(Clone, Copy, Default)]
pub struct FileFilter<'a> {
    /// Only those whose paths start with this. It may start with `/` and the tree's name.
    pub prefix: &'a str,
    pub without_tests: bool,
}

impl FileFilter<'_> {
    /// Whether it lets `file` through.
    pub fn admits(self, file: File) -> bool {
        self.range(file.tree).contains(file.id) && !(self.without_tests && is_test(file))
    }

    /// The files of `tree` whose paths start as it asks.
    pub fn range(self, tree: &Tree) -> FileRange {
        under(tree, self.prefix.strip_prefix('/').unwrap_or(self.prefix))
    }
}

fn is_test(file: File) -> bool {
    file.categories().contains(Categories::TEST)
}

/// Whether `file` may have the words of `vocabulary`.
fn has_words(file: File, vocabulary: Vocabulary) -> bool {
    let own = file.language().profile().vocabularies;
    own.contains(&vocabulary) || (vocabulary.is_in_commands() && is_test(file))
}

/// Finds the uses of one symbol, or of one of its overloads, a file at a time.
pub(crate) struct Finder {
    pub entity: Entity,
    /// The files that may use it.
    pub candidates: FileSet,
    /// Those that spell it.
    spelling: FileSet,
    /// Each with its vocabulary, if it is a word of tests.
    spellings: Vec<(TextMatcher, Option<Vocabulary>)>,
    /// What the uses of all its overloads are cached by.
    key: u64,
}

impl Finder {
    /// Asks the index which files to look in. It opens none of them.
    pub fn new(index: &Index, entity: Entity) -> Result<Self> {
        let (whole, snapshot) = (entity.whole(), index.snapshot());
        let first = whole.first();
        let (mut spellings, mut spelling) = (Vec::new(), snapshot.no_files());
        for (name, vocabulary) in whole.spellings() {
            let name = index.language(first.file()).spelled_part(name);
            let in_prose = vocabulary.is_some() || index.file(first.file()).profile.interpolates;
            let (matcher, files) = files_spelling(index, name, in_prose)?;
            spellings.push((matcher, vocabulary));
            match vocabulary {
                Some(words) => {
                    spelling.extend(files.iter().filter(|&it| has_words(snapshot.file(it), words)))
                }
                None => spelling |= &files,
            }
        }
        // What a source file includes from its middle may use its private names.
        let includes = index.includes(first.file())?;
        let included = includes.files.iter().map(|&(_, file)| file);
        let included = included.filter(|&file| spelling.contains(file)).collect_vec();
        let range = files_that_see(index, first);
        spelling.keep_range(range);
        if !first.is_local() {
            spelling.extend(included);
        }
        // Tests have many mocks of well-known classes, and each is seen by few files.
        if first.family() == Family::Type && is_test(snapshot.file(first.file())) {
            let others = spelling.iter().filter(|&file| is_test(snapshot.file(file)));
            let mut near = snapshot.no_files();
            near.extend(others.chain(whole.decls.iter().map(Decl::file)));
            spelling = near;
        }
        let mut candidates = spelling.clone();
        if unspelled_uses(index, whole).is_some() {
            let family = index.file(first.file()).profile.family;
            candidates
                .extend(range.iter().filter(|&file| index.file(file).profile.family == family));
        }
        let key = FxBuildHasher.hash_one((&whole.id, first.place()));
        Ok(Self { entity, spellings, spelling, candidates, key })
    }

    /// The candidates that `filter` admits, in the order of the listing: those that declare the
    /// symbol, those that name its class too, the rest, and tests last. Of each sort, the nearest are first.
    pub fn files(&self, index: &Index, filter: FileFilter) -> Result<Vec<FileId>> {
        let (snapshot, first) = (index.snapshot(), self.entity.first());
        let owner = first
            .written_path()
            .pop()
            .map(|owner| files_spelling(index, owner, false))
            .transpose()?;
        let range = filter.range(snapshot.file(first.file()).tree);
        let declaring: FxHashSet<_> = self.entity.best().map(Decl::file).collect();
        let home = snapshot
            .file(
                self.entity
                    .whole()
                    .decls
                    .iter()
                    .find(|decl| decl.qualifier.is_empty())
                    .unwrap_or(first)
                    .file(),
            )
            .path;
        let rank = |&file: &FileId| {
            let lacks_owner = owner.as_ref().is_some_and(|(_, files)| !files.contains(file));
            (
                !declaring.contains(&file),
                is_test(snapshot.file(file)),
                lacks_owner,
                Reverse(shared_folders(home, snapshot.file(file).path)),
            )
        };
        let files = self.candidates.iter().filter(|&file| {
            range.contains(file) && !(filter.without_tests && is_test(snapshot.file(file)))
        });
        Ok(files.sorted_by_cached_key(rank).collect())
    }

    /// The places in `file` that may mean the symbol and that `admits` lets through, in order: all,
    /// or at least the first `wanted`.
    pub fn first_uses(
        &self,
        resolvers: &mut Resolvers,
        file: FileId,
        wanted: usize,
        admits: impl Fn(&Use) -> bool,
    ) -> Result<Vec<Use>> {
        let index = resolvers.index;
        let mut uses = index.uses.get((self.key, file)).unwrap_or_default();
        let mut places = None;
        loop {
            let own = uses
                .found
                .iter()
                .filter_map(|one| self.narrowed(one))
                .filter(&admits)
                .collect_vec();
            if uses.is_whole || own.len() >= wanted {
                return Ok(own);
            }
            let places: &Vec<Place> = match &mut places {
                Some(places) => places,
                unread => unread.insert(self.places(
                    index,
                    index.snapshot().file(file),
                    resolvers.budget,
                )?),
            };
            let unspelled = unspelled_uses(index, self.entity.whole());
            // Each batch reads the file again, so there must be few.
            let size = if unspelled.is_some() {
                usize::MAX
            } else {
                (wanted - own.len()).max(uses.resolved).max(LEAST_BATCH)
            };
            let end = places.len().min(uses.resolved.saturating_add(size));
            let mut meanings = resolvers.find(file, Sought::Places(&places[uses.resolved..end]))?;
            if let Some(sought) = unspelled
                && self.is_in_sight_of(index, file)?
            {
                meanings.extend(resolvers.find(file, sought)?);
                meanings.sort_by_key(|(place, _)| *place);
            }
            let in_test = is_test(index.snapshot().file(file));
            let new = meanings
                .iter()
                .filter_map(|(place, meaning)| self.as_use(*place, meaning, in_test));
            let found =
                uses.found.iter().cloned().chain(new.dedup_by(|a, b| a.place == b.place)).collect();
            uses = Uses { found, resolved: end, is_whole: end == places.len() };
            // A request that runs out of time leaves the next less to do.
            index.uses.insert((self.key, file), uses.clone());
        }
    }

    /// Whether some of its uses in `file` are known from an earlier request.
    pub fn has_resolved(&self, index: &Index, file: FileId) -> bool {
        index.uses.get((self.key, file)).is_some()
    }

    fn is_in_sight_of(&self, index: &Index, file: FileId) -> Result<bool> {
        let closure = index.closure(file)?;
        Ok(self.entity.whole().decls.iter().any(|decl| closure.files.contains(&decl.file())))
    }

    /// Where the file spells the symbol, but for its own declarations.
    pub fn places(&self, index: &Index, file: File, budget: &Budget) -> Result<Vec<Place>> {
        let (entity, language) = (self.entity.whole(), file.language());
        let first = entity.first();
        let may_be_named = index.file(first.file()).profile.may_be_named_in(language.profile());
        let spellings = self.spellings.iter().filter(|(_, vocabulary)| {
            vocabulary.map_or(may_be_named, |words| has_words(file, words))
        });
        if !self.spelling.contains(file.id) || spellings.clone().next().is_none() {
            return Ok(Vec::new());
        }
        let (mut places, mut has_pastes) = (Vec::new(), false);
        for block in file.open()?.blocks() {
            let (text, mut hits) = (block_text(block, budget)?, Vec::new());
            for (spelling, _) in spellings.clone() {
                hits.extend(spelling.hits(&text, language, budget)?);
            }
            has_pastes |= language.support().may_paste(&text);
            if !hits.is_empty() {
                let lines = LineIndex::from_line(block.lines.start, &text);
                places.extend(hits.iter().map(|hit| lines.place(hit.start)));
            }
        }
        if has_pastes && !first.is_local() {
            places.extend(language.support().pasted_parts(&file.open()?.text()?, &entity.name));
        }
        let is_variable =
            first.is_private_local() && first.home.table.local_to == Some(first.place());
        // A destructor is declared at its `~`, and spelled just after.
        let shift = u32::from(entity.name.starts_with('~'));
        places.retain(|&place| {
            let start = Place::new(place.line, place.column.saturating_sub(shift));
            (!is_variable || first.spans(place.line)) && !entity.is_declared_at(file.id, start)
        });
        Ok(places.into_iter().sorted().dedup().collect())
    }

    /// `None` if `meaning` is of other symbols only.
    fn as_use(&self, place: Place, meaning: &Meaning, in_test: bool) -> Option<Use> {
        let entity = self.entity.whole();
        let (position, usage) = match &meaning.also {
            Some((decl, usage)) if entity.contains(decl) => (0, *usage),
            _ => (meaning.decls.iter().position(|decl| entity.contains(decl))?, meaning.usage),
        };
        // The name of a constructor's own declaration is no use of its class.
        if position > 0 && meaning.basis().is_certain() && entity.kind.is_class() {
            return None;
        }
        let is_tested = entity.is_generated() || entity.first().flags.contains(Flags::GENERATED);
        let is_test = in_test && is_tested && usage == Usage::Other;
        Some(Use {
            place,
            basis: meaning.basis_of(position),
            usage: if is_test { Usage::Test } else { usage },
            is_first_choice: position == 0,
            overloads: meaning.overloads.iter().map(|decl| (decl.file(), decl.place())).collect(),
            is_overload_guessed: meaning.is_overload_guessed,
            receiver: meaning.receiver.as_ref().map(|class| (class.file(), class.place())),
        })
    }

    /// A use of the whole symbol as one of the overload that is sought, unless it is of another.
    fn narrowed(&self, one: &Use) -> Option<Use> {
        if !self.entity.has_fellows {
            return Some(one.clone());
        }
        let own = one
            .overloads
            .iter()
            .filter(|&&(file, place)| self.entity.is_declared_at(file, place))
            .count();
        let is_settled = own > 0 && own == one.overloads.len() && !one.is_overload_guessed;
        let basis = if is_settled { one.basis } else { one.basis.min(Basis::Inferred) };
        (own > 0 || one.overloads.is_empty()).then(|| Use { basis, ..one.clone() })
    }
}

/// How to find the uses of `entity` that do not spell its name, if it has such.
fn unspelled_uses<'a>(index: &Index, entity: &'a Entity) -> Option<Sought<'a>> {
    index.language(entity.first().file()).unspelled_uses(entity.first())
}

/// The file of `decl` if no other can name it, or else its whole tree.
fn files_that_see(index: &Index, decl: &Decl) -> FileRange {
    let file = index.file(decl.file());
    let is_unexported = decl.flags.contains(Flags::FILE_LOCAL) || decl.kind == Kind::Macro;
    let is_private = decl.is_private_local()
        || file.profile.linkage == Linkage::File
        || (is_unexported && file.is_translation_unit());
    if is_private { FileRange::only(file.id) } else { file.tree }
}

/// What finds `name` as an identifier, or also `in_comments`, and the files that may have it.
fn files_spelling(index: &Index, name: &str, in_comments: bool) -> Result<(TextMatcher, FileSet)> {
    // Suffixes may follow a dotted name, and `refs:` would refuse them.
    let field = if in_comments || name.contains('.') { Field::Full } else { Field::Refs };
    let term = Term { exact_case: true, ..Term::new(field, Pattern::Code(name.into())) };
    let matcher = TextMatcher::new(&term)?;
    let candidates = Candidates::of_text(index.snapshot(), &term, &matcher)?;
    Ok((matcher, index.snapshot().files_of(&candidates.maybe)))
}
