//! Estimates how much a tree uses each definition of a name.
//!
//! Resolving the name everywhere would take seconds. So some of the files that spell it are sampled,
//! and each counts for the definitions that it can see and whose scope it spells too.

use std::cmp::Reverse;
use std::sync::Arc;

use concord_languages::Linkage;
use concord_languages::resolve::{Codebase, Holder};
use concord_model::{BlobSet, Categories, FileId, Kind, Name, Occurrence, Result, Role};
use concord_store::Tree;
use itertools::Itertools;

use crate::index::{Index, Popularity};

/// This many of the files that spell a name speak for all.
const SAMPLE: usize = 24;

/// Where a definition of `kind` comes among others that are used as much. The least is first.
pub fn prominence(kind: Kind) -> u8 {
    match kind {
        Kind::Class | Kind::Struct | Kind::Union | Kind::Enum | Kind::Interface => 0,
        Kind::Field | Kind::Variable | Kind::Label | Kind::Metadata | Kind::Using => 2,
        _ => 1,
    }
}

/// The definitions of `name` in `tree`, the most used first. Constructors are left to their classes.
pub fn of_name(index: &Index, tree: &Tree, name: &str) -> Result<Arc<[Popularity]>> {
    index.popularity.get_or_make((tree.file_ids(), name.into()), || estimate(index, tree, name))
}

fn estimate(index: &Index, tree: &Tree, name: &str) -> Result<Arc<[Popularity]>> {
    let (snapshot, namesakes) = (index.snapshot(), index.namesakes(name)?);
    let is_constructor = |owner: &str, holder: &Holder| owner == name && holder.kind.is_function();
    let (definitions, declarations): (Vec<_>, Vec<_>) = namesakes
        .iter()
        .filter(|(_, holder)| tree.file_ids().contains(holder.file))
        .filter(|(owner, holder)| !is_constructor(owner, holder))
        .partition(|(_, holder)| holder.role == Role::Definition);
    if definitions.is_empty() {
        return Ok(Arc::default());
    }
    let mut users = snapshot.files_of(&blobs_naming(index, &[name])?[0]);
    users.keep_range(tree.file_ids());
    users -= &snapshot.files_with(Categories::TEST);
    let step = users.len().div_ceil(SAMPLE).max(1);

    let mut uses = vec![users.len(); definitions.len()];
    if !definitions.iter().map(|(_, holder)| holder.file).all_equal() {
        let sample = || users.iter().skip(step / 2).step_by(step);
        index.read_ahead(sample())?;
        let sightings = sightings(index, sample(), &definitions, &declarations)?;
        uses = count_uses(index, &definitions, &sightings)?.iter().map(|it| it * step).collect();
    }
    let all = definitions.iter().zip(uses).map(|((owner, holder), files)| Popularity {
        file: holder.file,
        owner: owner.clone(),
        kind: holder.kind,
        files,
    });
    Ok(all.sorted_by_key(|one| (Reverse(one.files), prominence(one.kind), one.file)).collect())
}

/// Each file of `sample`, with the position of each of `definitions` that it can see.
fn sightings(
    index: &Index,
    sample: impl Iterator<Item = FileId>,
    definitions: &[&(Name, Holder)],
    declarations: &[&(Name, Holder)],
) -> Result<Vec<(FileId, usize)>> {
    let mut sightings = Vec::new();
    for user in sample {
        let (closure, own) = (index.closure(user)?, index.file(user).profile);
        // A class that is only announced is of little use, but a function can be called.
        let announcing = declarations
            .iter()
            .filter(|(_, it)| prominence(it.kind) > 0 && closure.files.contains(&it.file));
        let announcing = announcing.map(|(owner, _)| owner).collect_vec();
        let is_seen = |(owner, holder): &&(Name, Holder)| {
            let home = index.file(holder.file);
            if holder.file == user || !home.profile.may_be_named_in(own) {
                false
            } else if home.profile.family != own.family {
                !owner.is_empty()
            } else if own.has_includes {
                let is_announced = prominence(holder.kind) > 0 && announcing.contains(&owner);
                closure.files.contains(&holder.file) || is_announced
            } else {
                own.linkage != Linkage::File
            }
        };
        sightings.extend(definitions.iter().positions(is_seen).map(|at| (user, at)));
    }
    Ok(sightings)
}

/// For each definition, how many of the files that see it also spell its scope.
fn count_uses(
    index: &Index,
    definitions: &[&(Name, Holder)],
    sightings: &[(FileId, usize)],
) -> Result<Vec<usize>> {
    let owner = |at: usize| definitions[at].0.as_str();
    let owners = sightings.iter().map(|&(_, at)| owner(at)).sorted().dedup().collect_vec();
    let naming = blobs_naming(index, &owners)?;
    let mut uses = vec![0; definitions.len()];
    for &(user, at) in sightings {
        let blobs = &naming[owners.partition_point(|other| *other < owner(at))];
        let is_named = owner(at).is_empty() || blobs.contains(index.snapshot().blob_of(user));
        uses[at] += usize::from(is_named);
    }
    Ok(uses)
}

/// For each of `names`, the blobs whose code spells it.
fn blobs_naming(index: &Index, names: &[&str]) -> Result<Vec<BlobSet>> {
    let terms = index.snapshot().terms();
    let found = terms.whole_words(names)?;
    let words =
        found.iter().enumerate().flat_map(|(at, words)| words.iter().map(move |word| (at, word)));
    let (askers, lists): (Vec<_>, Vec<_>) = words
        .filter(|(at, word)| word.spelling == names[*at] && word.occurrence > Occurrence::Prose)
        .map(|(at, word)| (at, &word.postings))
        .unzip();
    let mut blobs = vec![index.snapshot().no_blobs(); names.len()];
    terms.for_each_blob(lists, |list, blob| blobs[askers[list]].insert(blob))?;
    Ok(blobs)
}
