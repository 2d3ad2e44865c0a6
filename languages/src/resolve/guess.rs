//! Ranks the declarations of a name when nothing but the name is known to agree.

use std::collections::hash_map::Entry;

use concord_model::{Basis, Budget, FileId, Flags, Kind, Name, Place, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::codebase::{Codebase, Holder, SourceFile};
use super::decl::Decl;
use super::distance::{Distance, distance};
use super::error::Error;
use super::generated::may_hold_made;
use super::lines::Lines;
use super::meaning::Meaning;
use super::names::word_at;
use crate::profile::Linkage;
use crate::vocabulary::Vocabulary;

/// How many guesses are offered.
const GUESSES: usize = 12;

/// How many of the tokens before a name are searched for the name of its class.
pub const NEARBY_TOKENS: usize = 400;

/// What the code around a name tells of it.
#[derive(Default)]
pub struct Clues<'a> {
    /// It follows `.` or `->`.
    pub is_member: bool,
    /// The word before its `::`.
    pub qualifier: Option<&'a str>,
    /// How many arguments it is called with, if it is called.
    pub arguments: Option<usize>,
    /// The words before it, nearest first.
    pub nearby: Vec<&'a str>,
    /// The files in sight, if the language has includes.
    pub visible: Option<&'a FxHashSet<FileId>>,
    /// The family of the language that it is in, if not its file's.
    pub embedded: Option<&'a str>,
}

/// What speaks against a file's declaration, as far as can be told without opening the file.
/// Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Doubts {
    is_in_other_scope: bool,
    is_out_of_sight: bool,
    /// It is a method and the name is not called, or the other way round.
    is_miscalled: bool,
    /// How many words back its scope was last named.
    mention: usize,
    distance: Distance,
}

/// The declarations that `name` may mean in `reader`, likeliest first.
pub fn guess(
    codebase: &dyn Codebase,
    reader: SourceFile,
    name: &str,
    clues: &Clues,
) -> Result<Vec<Decl>> {
    let declared = |file, owner: &str| Ok(codebase.symbols(file)?.named_in(owner, name).collect());
    guess_among(codebase, reader, name, clues, &codebase.namesakes(name)?, declared)
}

/// As [`guess`], but only among some of the `namesakes`. `declared` gives the declarations of
/// the name that a file has in scopes of some name.
pub fn guess_among(
    codebase: &dyn Codebase,
    reader: SourceFile,
    name: &str,
    clues: &Clues,
    namesakes: &[(Name, Holder)],
    mut declared: impl FnMut(FileId, &str) -> Result<Vec<Decl>>,
) -> Result<Vec<Decl>> {
    let family = clues.embedded.unwrap_or(reader.profile.family);
    let is_in_family = |holder: &Holder| codebase.file(holder.file).profile.family == family;
    // Rules make C++, which is all that is embedded, and all that has headers.
    let wants_made = clues.embedded.is_some() || reader.profile.linkage == Linkage::Headers;
    let may_be_made = |owner: &str, holder: &Holder| {
        // TableGen's own classes and fields are many, and would crowd out the rest.
        let is_likely_own = owner.is_empty() || holder.kind == Kind::Field;
        wants_made && !is_likely_own && may_hold_made(codebase, reader, holder)
    };
    let is_possible = |(owner, holder): &&(Name, Holder)| {
        let is_member = matches!(holder.kind, Kind::Method | Kind::Field | Kind::Enumerator);
        let is_constructor = owner == name;
        reader.tree.contains(holder.file)
            && (is_member || !clues.is_member)
            && !is_constructor
            && Vocabulary::of_scope(owner).is_none()
            && (is_in_family(holder) || may_be_made(owner, holder))
    };
    let nearby: FxHashSet<&str> = clues.nearby.iter().copied().collect();
    let doubts = |owner: &str, holder: &Holder| Doubts {
        is_in_other_scope: clues.qualifier != Some(owner),
        is_out_of_sight: clues.visible.is_some_and(|visible| !visible.contains(&holder.file)),
        is_miscalled: clues.is_member
            && clues.embedded.is_none()
            && clues.arguments.is_some() != (holder.kind == Kind::Method),
        mention: nearby
            .get(owner)
            .and_then(|owner| clues.nearby.iter().position(|word| word == owner))
            .unwrap_or(usize::MAX),
        distance: distance(reader, codebase.file(holder.file)),
    };

    let ranked = namesakes
        .iter()
        .filter(is_possible)
        .map(|(owner, holder)| (doubts(owner, holder), owner, holder))
        .sorted_by(|a, b| a.0.cmp(&b.0));

    // Only the likeliest files are opened, to see which declarations take the arguments.
    let refuses_arguments = |decl: &Decl| {
        clues.arguments.is_some_and(|count| decl.kind.is_function() && !decl.arity.takes(count))
    };
    let mut guesses = Vec::new();
    for (doubts, owner, holder) in ranked.take(2 * GUESSES) {
        let is_meant = |decl: &Decl| {
            let is_hidden = doubts.is_out_of_sight && decl.flags.contains(Flags::FILE_LOCAL);
            decl.kind == holder.kind && !is_hidden && decl.is_made_by_rule() != is_in_family(holder)
        };
        let decls = declared(holder.file, owner)?.into_iter();
        if let Some(best) = decls.filter(is_meant).min_by_key(refuses_arguments) {
            guesses.push((doubts, best));
        }
    }
    guesses.sort_by_key(|(doubts, decl)| {
        (doubts.is_in_other_scope, doubts.is_out_of_sight, refuses_arguments(decl))
    });
    Ok(guesses.into_iter().map(|(_, decl)| decl).unique().take(GUESSES).collect())
}

/// For a language with no lookup rules: what is declared at each place, or else guesses.
pub fn by_name(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>, Error> {
    let (mut lines, symbols) = (Lines::new(codebase, file.id), codebase.symbols(file.id)?);
    // What holds of a name holds at each of its places, so it is worked out once.
    let (mut declarations, mut guesses) = (FxHashMap::default(), FxHashMap::default());
    let mut meanings = Vec::new();
    for &place in places {
        budget.check()?;
        let text = lines.get(place.line)?;
        let word = word_at(text, place);
        let name = Name::from(&text[word.clone()]);
        let by_place = declarations
            .entry(name.clone())
            .or_insert_with(|| symbols.named(&name).into_group_map_by(|decl| decl.place()));
        let declared = by_place
            .get(&Place::new(place.line, word.start as u32 + 1))
            .cloned()
            .unwrap_or_default();
        if !declared.is_empty() || name.is_empty() {
            meanings.push(Meaning::resolved(declared));
            continue;
        }
        if let Entry::Vacant(new) = guesses.entry(name.clone()) {
            new.insert(guess(codebase, file, &name, &Clues::default())?);
        }
        meanings.push(Meaning::new(guesses[&name].clone(), Basis::Name));
    }
    Ok(meanings)
}
