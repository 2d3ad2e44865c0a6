//! The members that a class gained and lost, and the fields of a record that have other values.

use concord_languages::resolve::Decl;
use concord_model::{Budget, Kind, Name, Role};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::patch::Outcome;
use crate::error::Result;
use crate::index::Index;
use crate::records::answer::{Record, RecordField};
use crate::xref::entity::Entity;
use crate::xref::sites::{Site, sites_of_each};

/// A member that only one version of a class or an enum has.
#[derive(Serialize, utoipa::ToSchema)]
pub struct MemberChange {
    /// `added` or `removed`.
    pub change: Outcome,
    #[schema(value_type = String)]
    pub name: Name,
    #[schema(value_type = String)]
    pub kind: Kind,
    /// A function's, as in `(int, const char *) const`. Empty for other kinds.
    #[schema(value_type = String)]
    pub parameters: Name,
    /// In the tree that has it.
    pub site: Site,
}

/// A field whose final value differs between two versions of a record.
#[derive(Serialize, utoipa::ToSchema)]
pub struct FieldChange {
    pub change: Outcome,
    #[schema(value_type = String)]
    pub name: Name,
    /// Null if the old record has no such field.
    pub old: Option<String>,
    pub new: Option<String>,
    /// Where it was last set, in the new tree unless it was removed.
    pub site: Site,
}

/// The members that only one of `entities` has: first those that went, each in the order of its file.
pub fn member_changes(
    index: &Index,
    entities: [&Entity; 2],
    budget: &Budget,
) -> Result<Vec<MemberChange>> {
    let sides = [members(index, entities[0], budget)?, members(index, entities[1], budget)?];
    let mut changes = Vec::new();
    for (side, change) in [(0, Outcome::Removed), (1, Outcome::Added)] {
        let key = |(decl, parameters): &(Decl, Name)| {
            (decl.name.clone(), decl.family(), parameters.clone())
        };
        let mut known: FxHashSet<_> = sides[1 - side].iter().map(key).collect();
        let own = sides[side].iter().filter(|member| known.insert(key(member))).collect_vec();
        let sites = sites_of_each(index, own.iter().map(|(decl, _)| decl), budget)?;
        changes.extend(own.into_iter().zip(sites).map(|((decl, parameters), site)| {
            let (name, parameters) = (decl.name.clone(), parameters.clone());
            MemberChange { change, name, kind: decl.kind, parameters, site }
        }));
    }
    Ok(changes)
}

/// What its first definition declares, each function with the types of its parameters.
fn members(index: &Index, entity: &Entity, budget: &Budget) -> Result<Vec<(Decl, Name)>> {
    let (mut scopes, mut decls) = (vec![entity.first().clone()], Vec::new());
    while let Some(scope) = scopes.pop() {
        for child in scope.children() {
            // The enumerators of a plain enum are members of the class around it.
            scopes.extend((!child.qualifies_members()).then(|| child.clone()));
            decls.extend((child.role != Role::Lookup).then_some(child));
        }
    }
    let (functions, others): (Vec<_>, Vec<_>) =
        decls.into_iter().partition(|decl| decl.kind.is_function());
    let mut members = others.into_iter().map(|decl| (decl, Name::default())).collect_vec();
    for namesakes in functions.into_iter().into_group_map_by(|it| it.name.clone()).into_values() {
        budget.check()?;
        let language = index.language(entity.first().file());
        let overloads = language.overloads(index, &namesakes, budget)?.into_iter();
        members.extend(overloads.map(|overload| (overload.decls[0].clone(), overload.signature)));
    }
    members.sort_by_key(|(decl, _)| (decl.place(), decl.index));
    Ok(members)
}

/// The fields that differ, but for those that either record could not evaluate.
pub fn field_changes(records: [&Record; 2]) -> Vec<FieldChange> {
    let [old, new] = records.map(|record| record.fields.iter().sorted_by_key(|field| &field.name));
    let pairs = old.merge_join_by(new, |old, new| old.name.cmp(&new.name));
    let change = |(old, new): (Option<&RecordField>, Option<&RecordField>)| {
        let field = new.or(old)?;
        let [old, new] = [old, new].map(|it| it.map(|it| it.value.as_ref().map(|it| &it.text)));
        let change = Outcome::between(old, new);
        let is_known = old != Some(None) && new != Some(None);
        (is_known && change != Outcome::Same).then(|| FieldChange {
            change,
            name: field.name.clone(),
            old: old.flatten().cloned(),
            new: new.flatten().cloned(),
            site: field.site.clone(),
        })
    };
    pairs.filter_map(|pair| change(pair.left_and_right())).collect()
}
