//! A symbol as a reader thinks of it, with all its definitions and declarations.

use std::sync::Arc;

use concord_languages::Vocabulary;
use concord_languages::resolve::{Codebase, Decl, Family, Overload};
use concord_model::{FileId, Flags, Kind, Name, Place};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::sites::Location;
use crate::index::Index;
use crate::qualified::is_within;

/// One symbol in one tree. A function stands for all its overloads, unless it is one of them.
#[derive(Clone)]
pub struct Entity {
    /// It names no tree, so it also finds the same symbol in others.
    pub id: String,
    pub name: Name,
    pub qualified: String,
    pub kind: Kind,
    /// A record's names in other languages, qualified.
    pub aliases: Vec<Name>,
    /// Where its first definition is, or else its first declaration.
    pub location: Location,
    /// How many more files open it, if it is a namespace.
    pub omitted_files: usize,
    /// Definitions first. Never empty.
    pub(crate) decls: Vec<Decl>,
    places: FxHashSet<(FileId, Place)>,
    /// The symbol of which it is an overload, if it is one.
    pub(super) whole: Option<Arc<Self>>,
    /// It is one overload among several.
    pub has_fellows: bool,
}

impl Entity {
    /// The symbol that `decls` declare in the scope `path`, with the most telling of them first.
    pub(super) fn new(index: &Index, path: &[Name], mut decls: Vec<Decl>) -> Self {
        decls.sort_by_key(|decl| {
            let is_declaration = !decl.is_definition();
            let is_specialisation = decl.flags.contains(Flags::SPECIALIZATION);
            let sort_of_file = index.file(decl.file()).categories.bits();
            (is_declaration, is_specialisation, sort_of_file, decl.file(), decl.place())
        });
        Self::in_order(index, path, decls)
    }

    /// As [`Self::new`], where `decls` are in their order already.
    pub(super) fn in_order(index: &Index, path: &[Name], decls: Vec<Decl>) -> Self {
        let first = &decls[0];
        let location = Location::of(index, first);
        let qualified = path.iter().chain([&first.name]).join("::");
        let group =
            if first.is_local() { first.place().to_string() } else { first.family().to_string() };
        // Out of its class, a field's definition reads as a variable's, and a function's as a method's.
        let shows_kind = |decl: &&Decl| {
            decl.qualifier.is_empty() && (decl.is_definition() || decl.family() != Family::Type)
        };
        let telling = decls.iter().find(shows_kind).filter(|_| first.step.is_none());
        Self {
            id: format!("{group}:{}//{qualified}", location.path),
            name: first.name.clone(),
            kind: telling.unwrap_or(first).kind,
            qualified,
            aliases: Vec::new(),
            location,
            omitted_files: 0,
            places: decls.iter().map(|decl| (decl.file(), decl.place())).collect(),
            decls,
            whole: None,
            has_fellows: false,
        }
    }

    /// One function of `whole`.
    pub(super) fn overload(
        index: &Index,
        whole: &Arc<Self>,
        overload: Overload,
        is_sole: bool,
    ) -> Self {
        Self {
            id: format!("{}//{}", whole.id, overload.signature),
            qualified: whole.qualified.clone(),
            kind: whole.kind,
            aliases: whole.aliases.clone(),
            whole: Some(whole.clone()),
            has_fellows: !is_sole,
            ..Self::new(index, &[], overload.decls)
        }
    }

    /// The symbol that stands for it and for its fellow overloads.
    pub fn whole(&self) -> &Self {
        self.whole.as_deref().unwrap_or(self)
    }

    /// What tells an overload from its fellows in any tree, as `(int) const`. Empty for a whole symbol.
    pub(crate) fn overload_key(&self) -> &str {
        self.id[self.whole().id.len()..].trim_start_matches('/')
    }

    /// A function's parameters and what follows them, as its first declaration has them. Empty for
    /// other kinds.
    pub fn parameters(&self) -> String {
        let decl = self.declarations().next().unwrap_or(self.first());
        let suffix = if decl.flags.contains(Flags::CONST) { " const" } else { "" };
        if self.kind.is_function() {
            format!("({}){suffix}", decl.signature)
        } else {
            String::new()
        }
    }

    /// A function's result, name and parameters on one line.
    pub fn signature(&self) -> String {
        format!("{} {}{}", self.first().ty, self.name, self.parameters()).trim_start().into()
    }

    /// Whether its definitions are the steps by which a record is made.
    pub fn is_generated(&self) -> bool {
        self.first().step.is_some()
    }

    /// Its own name and its aliases, bare.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str()].into_iter().chain(self.aliases.iter().map(|alias| bare(alias)))
    }

    /// As [`Self::names`], each with its vocabulary if it is a word of tests.
    pub(super) fn spellings(&self) -> impl Iterator<Item = (&str, Option<Vocabulary>)> {
        let own = (self.name.as_str(), Vocabulary::of_scope(self.first().owner_name()));
        let aliases = self.aliases.iter().map(|alias| (bare(alias), Vocabulary::of_name(alias)));
        [own].into_iter().chain(aliases).unique()
    }

    /// Its first definition, or else its first declaration.
    pub(crate) fn first(&self) -> &Decl {
        &self.decls[0]
    }

    /// Those of its declarations that define it.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| decl.is_definition())
    }

    /// Those that only announce it.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| !decl.is_definition())
    }

    /// Its definitions, or its declarations if it has none.
    pub(crate) fn best(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| decl.role == self.first().role)
    }

    /// Whether `text`, which is already known to end with one of its names, is a tail of it.
    pub(super) fn answers_to(&self, qualifier: &[String], text: &str) -> bool {
        let is_alias =
            self.aliases.iter().any(|alias| format!("::{alias}").ends_with(&format!("::{text}")));
        let is_generated = |decl: &Decl| {
            self.kind == Kind::Record
                && is_within(decl, &decl.home.table.qualified_name(decl), qualifier)
        };
        is_alias
            || self.decls.iter().any(|decl| is_within(decl, &self.qualified, qualifier))
            || self.decls.iter().any(is_generated)
    }

    /// Whether one of its declarations has its name at `place`.
    pub(super) fn is_declared_at(&self, file: FileId, place: Place) -> bool {
        self.places.contains(&(file, place))
    }

    /// Whether `decl` is one of its declarations. A namespace's need not all be listed.
    pub(super) fn contains(&self, decl: &Decl) -> bool {
        let is_same_namespace = || {
            (self.kind, decl.kind) == (Kind::Namespace, Kind::Namespace)
                && decl.member_path() == self.first().member_path()
        };
        // Many classes may take an accessor from one place.
        if decl.is_made_by_rule() && decl.step.is_none() {
            return self.decls.contains(decl);
        }
        // The records of one `defm` may share an alias, such as a mnemonic.
        let is_other_record = self.first().step.is_some()
            && decl.step.is_some()
            && decl.record_name() != self.first().record_name();
        !is_other_record
            && self.names().any(|name| name == decl.name)
            && (self.is_declared_at(decl.file(), decl.place()) || is_same_namespace())
    }
}

/// The last name of a qualified one.
pub(super) fn bare(qualified: &str) -> &str {
    qualified.rsplit("::").next().unwrap_or(qualified)
}
