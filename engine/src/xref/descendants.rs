//! All that derives from a class, and what likely does so through a base that the tree lacks.

use concord_languages::resolve::{Codebase, Decl, reachable};
use concord_model::{Budget, Flags, Kind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::entity::Entity;
use super::relations::{Relative, ancestors, derived_from, derived_in, overridden, relatives};
use super::resolvers::Resolvers;
use crate::error::{Error, Result};
use crate::index::Index;

/// So many of a class's virtual methods are sought in other classes.
const METHODS_SOUGHT: usize = 250;
/// A method that more files declare than this says little of a class's base.
const MOST_FILES: usize = 200;

/// The classes below one class.
#[derive(Default)]
pub struct Descendants {
    /// Each follows its base, with its depth. The direct ones are at depth 1.
    pub classes: Vec<(usize, Relative)>,
    /// Classes with a base that the tree does not declare, which override one of its methods. For a
    /// method, these are the overrides themselves.
    pub likely: Vec<Relative>,
    /// False if the budget cut the listing short.
    pub complete: bool,
}

/// What is below `entity`, which may be a class or a method.
pub fn descendants(index: &Index, entity: &Entity, budget: &Budget) -> Result<Descendants> {
    let mut resolvers = Resolvers::new(index, budget);
    let (mut classes, mut likely) = (Vec::new(), Vec::new());
    let walked = walk(&mut resolvers, entity, &mut classes).and_then(|()| {
        likely = likely_rest(&mut resolvers, entity)?;
        Ok(())
    });
    let complete = match walked {
        Err(Error::OutOfTime) => false,
        walked => walked.map(|()| true)?,
    };
    let (depths, classes): (Vec<_>, Vec<_>) = classes.into_iter().unzip();
    let unlimited = budget.without_time_limit();
    Ok(Descendants {
        classes: depths.into_iter().zip(relatives(index, &classes, &unlimited)?).collect(),
        likely: relatives(index, &likely, &unlimited)?,
        complete,
    })
}

/// Adds the descendants to `found`, depth first. One with two ways up to `entity` comes once.
fn walk(resolvers: &mut Resolvers, entity: &Entity, found: &mut Vec<(usize, Decl)>) -> Result<()> {
    let direct = derived_from(resolvers, entity)?;
    let mut seen: FxHashSet<_> = direct.iter().chain([entity.first()]).map(Decl::id).collect();
    let mut pending = direct.into_iter().rev().map(|class| (1, class)).collect_vec();
    while let Some((depth, class)) = pending.pop() {
        found.push((depth, class.clone()));
        let below = derived_in(resolvers, &class)?.into_iter().rev();
        pending
            .extend(below.filter(|class| seen.insert(class.id())).map(|class| (depth + 1, class)));
    }
    Ok(())
}

fn is_virtual(method: &Decl) -> bool {
    method.kind == Kind::Method
        && method.flags.contains(Flags::VIRTUAL)
        && !method.name.starts_with('~')
}

fn likely_rest(resolvers: &mut Resolvers, entity: &Entity) -> Result<Vec<Decl>> {
    let (index, is_class) = (resolvers.index, entity.kind.is_class());
    let methods = if is_class { entity.first().children().collect() } else { entity.decls.clone() };
    let inherits = !is_class && !overridden(resolvers, entity)?.is_empty();
    let methods = methods
        .iter()
        .filter(|method| is_virtual(method) || (inherits && method.qualifier.is_empty()));
    let methods = methods.take(METHODS_SOUGHT).collect_vec();
    index.load_namesakes(methods.iter().map(|method| method.name.as_str()).unique().collect())?;
    let Some(own) = methods.first().and_then(|method| method.owner_class()) else {
        return Ok(Vec::new());
    };
    let below = reachable(&own, |class| derived_in(resolvers, class))?;
    let mut settled: FxHashSet<_> = below.iter().chain([&own]).map(Decl::id).collect();
    let mut likely = Vec::new();
    for method in methods {
        resolvers.budget.check()?;
        for other in virtual_namesakes(index, method)? {
            let Some(class) = other.owner_class().filter(|class| !class.bases.is_empty()) else {
                continue;
            };
            if !settled.insert(class.id()) {
                continue;
            }
            if ancestors(resolvers, &class)?.1 {
                likely.push(if is_class { class } else { other });
            }
        }
    }
    Ok(likely.into_iter().sorted_by_key(Decl::id).dedup().collect())
}

/// The methods that `entity` likely overrides through a base that the tree does not declare.
pub(super) fn likely_overridden(resolvers: &mut Resolvers, entity: &Entity) -> Result<Vec<Decl>> {
    let mut likely = Vec::new();
    for method in entity.decls.iter().filter(|decl| is_virtual(decl)) {
        let Some(own) = method.owner_class() else { continue };
        let (above, is_open) = ancestors(resolvers, &own)?;
        for other in if is_open { virtual_namesakes(resolvers.index, method)? } else { Vec::new() }
        {
            let Some(class) =
                other.owner_class().filter(|class| *class != own && !above.contains(class))
            else {
                continue;
            };
            // One whose own base is unknown is more likely a sibling, and one below is an override.
            let (its_bases, is_open) = ancestors(resolvers, &class)?;
            likely.extend((!is_open && !its_bases.contains(&own)).then_some(other));
        }
    }
    Ok(likely)
}

/// The virtual methods of the tree that have the name and the parameters of `method`.
fn virtual_namesakes(index: &Index, method: &Decl) -> Result<Vec<Decl>> {
    let (tree, language) = (index.file(method.file()).tree, index.language(method.file()));
    let namesakes = index.namesakes(&method.name)?;
    let holders = namesakes
        .iter()
        .filter(|(_, holder)| holder.kind == Kind::Method && tree.contains(holder.file));
    let files = holders.map(|(_, holder)| holder.file).sorted().dedup().collect_vec();
    let mut found = Vec::new();
    for &file in files.iter().filter(|_| files.len() <= MOST_FILES) {
        let others = index.symbols(file)?.named(&method.name).filter(is_virtual).collect();
        found.extend(language.with_same_parameters(others, &[method]));
    }
    Ok(found)
}
