//! Guesses at the uses of one name, without a pass over all its namesakes for each.

use std::collections::hash_map::Entry;

use concord_model::{FileId, Name, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::namesakes::shortlist;
use crate::resolve::{
    Clues, Codebase, Decl, Holder, SourceFile, guess, guess_among, may_hold_step,
};

/// What one file's uses of one name have in common.
#[derive(Default)]
pub struct Guesses {
    /// Whether any TableGen record has the name.
    pub has_records: bool,
    /// The files that declare the name, by the scope in which they do.
    by_owner: FxHashMap<Name, Vec<(Name, Holder)>>,
    /// A shortlist of the declarations in each file that was opened, by their scope.
    declared: FxHashMap<FileId, FxHashMap<Name, Vec<Decl>>>,
    /// The guesses where no scope is mentioned, by [`Clues::is_member`] and [`Clues::arguments`].
    unprompted: FxHashMap<(bool, Option<usize>), Vec<Decl>>,
}

impl Guesses {
    /// With no guess made yet.
    pub fn new(codebase: &dyn Codebase, name: &str) -> Result<Self> {
        let mut guesses = Self::default();
        for (owner, holder) in &*codebase.namesakes(name)? {
            guesses.has_records |= may_hold_step(codebase, holder);
            guesses.by_owner.entry(owner.clone()).or_default().push((owner.clone(), *holder));
        }
        Ok(guesses)
    }

    /// The declarations that `name` may mean, likeliest first. Each is in a scope that the clues
    /// mention, or in one that is likely with no mention.
    pub fn get(
        &mut self,
        codebase: &dyn Codebase,
        reader: SourceFile,
        name: &str,
        clues: &Clues,
    ) -> Result<Vec<Decl>> {
        let key = (clues.is_member, clues.arguments);
        if let Entry::Vacant(new) = self.unprompted.entry(key) {
            let bare = Clues { qualifier: None, nearby: Vec::new(), ..*clues };
            new.insert(guess(codebase, reader, name, &bare)?);
        }
        let unprompted = &self.unprompted[&key];
        let words = clues.qualifier.iter().chain(&clues.nearby).copied();
        let mut owners = words.filter(|&word| self.by_owner.contains_key(word)).collect_vec();
        if owners.is_empty() {
            return Ok(unprompted.clone());
        }
        owners.extend(unprompted.iter().map(Decl::owner_name));
        let namesakes =
            owners.into_iter().sorted().dedup().filter_map(|owner| self.by_owner.get(owner));
        let declared = |file, owner: &str| {
            if let Entry::Vacant(new) = self.declared.entry(file) {
                let groups = codebase
                    .symbols(file)?
                    .named(name)
                    .into_group_map_by(|decl| Name::from(decl.owner_name()));
                new.insert(
                    groups.into_iter().map(|(owner, decls)| (owner, shortlist(decls))).collect(),
                );
            }
            Ok(self.declared[&file].get(owner).cloned().unwrap_or_default())
        };
        guess_among(
            codebase,
            reader,
            name,
            clues,
            &namesakes.flatten().cloned().collect_vec(),
            declared,
        )
    }
}
