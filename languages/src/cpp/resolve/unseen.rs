//! What a name may mean that nothing in sight declares: a record, the real standard library's, or a guess.

use concord_model::{Basis, Flags, Kind, Name, Place, Role};
use itertools::Itertools;

use super::context::Context;
use super::guesses::Guesses;
use super::library::LIBRARY_FILE;
use super::postfix::selector;
use super::references::call_after;
use super::resolver::Resolver;
use super::scope::{Member, Value};
use crate::resolve::{Clues, Decl, Fit, Meaning, NEARBY_TOKENS, records_named};

/// How many headers of the tree's own standard library are read for one name.
const LIBRARY_HEADERS: usize = 2;

impl Resolver<'_> {
    /// For a name that nothing in sight declares: a record that fits, or what was `found`, or guesses.
    pub fn out_of_sight(
        &mut self,
        context: &Context,
        at: usize,
        found: Meaning,
        left: Option<&Value>,
    ) -> Meaning {
        /// How many records that agree only in name follow the guesses.
        const GUESSED_RECORDS: usize = 3;
        // The built-in model declares it, and the tree does not.
        if found.decls.is_empty() && found.basis().is_certain() {
            return found;
        }
        let is_member = matches!(context.code.text_before(at), "." | "->");
        let may_be_record = !is_member && self.guesses(context.code.text(at)).has_records;
        let records = if may_be_record { self.records(context, at) } else { Vec::new() };
        match records.first() {
            Some((fit, record)) if *fit != Fit::None => Meaning::resolved(vec![record.clone()]),
            _ if !found.decls.is_empty() => {
                let is_doubted = !is_member && self.has_rivals(&found.decls[0]);
                found.doubted_if(is_doubted)
            }
            _ => {
                let mut guesses = self.guess(context, at, left);
                let records = records.into_iter().map(|(_, record)| record);
                guesses.decls.extend(records.take(GUESSED_RECORDS));
                guesses
            }
        }
    }

    /// The TableGen records that the name may mean, whose generated code need not be in the tree.
    fn records(&mut self, context: &Context, at: usize) -> Vec<(Fit, Decl)> {
        let code = context.code;
        let is_qualified = code.text_before(at) == "::";
        let scopes = if is_qualified {
            vec![code.text(at.wrapping_sub(2)).into()]
        } else {
            self.open_namespaces(context.scope)
        };
        let scopes = scopes.iter().map(Name::as_str).collect_vec();
        let records = records_named(self.codebase, self.reader, &scopes, code.text(at));
        let mut records = self.or_fail(records);
        // With no qualifier, a file's name is too little to go by, and the global scope takes only aliases.
        for (fit, record) in records.iter_mut().filter(|_| !is_qualified) {
            let is_global_alias =
                record.flags.contains(Flags::ALIAS) && record.qualifier.is_empty();
            *fit =
                if *fit == Fit::Namespace || is_global_alias { Fit::Namespace } else { Fit::None };
        }
        records
    }

    /// The tree's own standard library, if it has one, declares what the built-in model stood for.
    pub fn in_real_library(&mut self, member: &Member) -> Meaning {
        let mut path = member.decl.written_path().into_iter().map_into().collect_vec();
        if let Some(owner) = member.owner {
            path = self.class(owner).decl.member_path();
        }
        let (owner, name) = (path.last().map_or("", Name::as_str), &member.decl.name);
        let mut holders = self.holders(owner, name).to_vec();
        holders.retain(|holder| self.view(self.reader.id).closure.files.contains(&holder.file));
        holders.sort_by_key(|holder| holder.role as u8);
        let is_it = |decl: &Decl| decl.written_path() == path && decl.kind != Kind::Using;
        let mut likeliest = holders.iter().take(LIBRARY_HEADERS);
        let found = likeliest.find_map(|holder| self.symbols(holder.file)?.named(name).find(is_it));
        Meaning::resolved(Vec::from_iter(found))
    }

    fn guess(&mut self, context: &Context, at: usize, left: Option<&Value>) -> Meaning {
        let code = context.code;
        let selector = selector(code, at).map(|selector| code.text(selector));
        let class =
            left.and_then(|left| left.ty().class()).map(|class| self.class(class).decl.clone());
        // What the built-in model leaves out of a standard class is not some other class's member.
        if let Some(decl) = class.filter(|decl| decl.file() == LIBRARY_FILE) {
            let member =
                Decl::local(LIBRARY_FILE, code.text(at), Kind::Method, Place::default(), (0, 0));
            let owner = Some(self.generic_class(&decl));
            return self.in_real_library(&Member { decl: member, owner });
        }
        let nearby = code.tokens[at.saturating_sub(NEARBY_TOKENS)..at].iter().rev();
        let (codebase, reader, visible) =
            (self.codebase, self.reader, self.view(self.reader.id).closure.clone());
        let clues = Clues {
            is_member: matches!(selector, Some("." | "->")),
            qualifier: (selector == Some("::")).then(|| code.text(at.wrapping_sub(2))),
            arguments: call_after(code, at).map(|open| code.items_inside(open).count()),
            nearby: nearby.filter(|token| token.is_word()).map(|token| token.text).collect(),
            visible: Some(&visible.files),
            embedded: None,
        };
        let guesses = self.guesses(code.text(at)).get(codebase, reader, code.text(at), &clues);
        Meaning::new(self.or_fail(guesses), Basis::Name)
    }

    /// What the reader's uses of `name` have in common.
    pub fn guesses(&mut self, name: &str) -> &mut Guesses {
        if !self.guesses.contains_key(name) {
            let guesses = self.or_fail(Guesses::new(self.codebase, name));
            self.guesses.insert(name.into(), guesses);
        }
        self.guesses.entry(name.into()).or_default()
    }

    /// Whether several files define `decl`'s name in its scope, of which the nearest was taken.
    fn has_rivals(&mut self, decl: &Decl) -> bool {
        let holders = self.holders(decl.owner_name(), &decl.name);
        let defining =
            holders.iter().filter(|one| one.role == Role::Definition && one.kind == decl.kind);
        decl.kind != Kind::Namespace && !defining.map(|one| one.file).all_equal()
    }
}
