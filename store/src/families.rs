//! Groups trees into families by their names, and puts each family's versions in order.

use std::cmp::Reverse;

use concord_model::Origin;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// After a version's numbers, these words mean that it comes before the release.
const PRERELEASES: [&str; 9] =
    ["dev", "init", "snapshot", "a", "alpha", "b", "beta", "pre", "preview"];
const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

/// Where a tree stands among the others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// What the names of its versions have in common, as `llvm` for `llvm-19` and `llvm@main`.
    pub family: String,
    /// What tells it from them, as `19` or `main`.
    pub version: String,
    /// Its place when all trees are taken family by family, oldest first.
    pub position: usize,
    /// Its place when each family has its default first, and then the newest.
    pub rank: usize,
}

impl Standing {
    /// Whether it is the version right after `other`, with no gap in their numbers, so that a range
    /// over both claims no version that the index lacks.
    pub fn follows(&self, other: &Self) -> bool {
        let (Some(own), Some(others)) = (Number::of(&self.version), Number::of(&other.version))
        else {
            return false;
        };
        let mut parts = own.parts.iter().zip(&others.parts).skip_while(|(own, other)| own == other);
        (&self.family, self.position) == (&other.family, other.position + 1)
            && parts.next().is_none_or(|(own, other)| own.checked_sub(*other) == Some(1))
            && parts.all(|(&own, _)| own == 0)
    }
}

/// The standing of each of `trees`, which are in the order of their names.
pub fn standings<'a>(trees: impl Iterator<Item = (&'a str, &'a Origin)>) -> Vec<Standing> {
    let members = trees.enumerate().map(|(index, (name, origin))| {
        let (family, version) = split(name);
        Member { index, family, version, origin }
    });
    let members = members.collect_vec();
    let mut standings = vec![Standing::default(); members.len()];
    let families = members.iter().into_group_map_by(|member| member.family).into_values();
    let mut first = 0;
    for family in families.sorted_by_key(|family| family[0].index) {
        let by_rank = (first..)
            .zip(ancestors_first(oldest_first(family)))
            .sorted_by_key(|(position, member)| Reverse((member.origin.leads_family, *position)));
        for (position, member) in by_rank {
            let (family, version) = (member.family.into(), member.version.into());
            standings[member.index] = Standing { family, version, position, rank: first };
            first += 1;
        }
    }
    standings
}

struct Member<'a> {
    index: usize,
    family: &'a str,
    version: &'a str,
    origin: &'a Origin,
}

/// A name's family and version. One with no version, such as `llvm`, is both.
fn split(name: &str) -> (&str, &str) {
    let is_version = |text: &str| {
        let number = text.strip_prefix('v').unwrap_or(text);
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        rest != number && (rest.is_empty() || rest.starts_with(SEPARATORS))
    };
    let splits = name.match_indices(SEPARATORS).map(|(at, _)| (&name[..at], &name[at + 1..]));
    let mut splits = [("", name)].into_iter().chain(splits);
    let by_number = || splits.find(|(_, version)| is_version(version));
    name.split_once('@').or_else(by_number).unwrap_or((name, name))
}

/// Those with a number go by it. Any other, such as a branch, follows the last of them whose commit
/// is no later than its own.
fn oldest_first<'a>(family: Vec<&'a Member<'a>>) -> Vec<&'a Member<'a>> {
    let number =
        |member: &Member| Number::of(member.version).filter(|_| member.version != member.family);
    let (mut ordered, mut others): (Vec<_>, Vec<_>) =
        family.into_iter().partition(|member| number(member).is_some());
    ordered.sort_by_cached_key(|member| number(member));
    let date = |member: &Member| member.origin.committed_at.unwrap_or(i64::MAX);
    others.sort_by_key(|member| (date(member), member.origin.is_default_branch));
    for member in others {
        let before = ordered.iter().rposition(|other| date(other) <= date(member));
        ordered.insert(before.map_or(0, |before| before + 1), member);
    }
    ordered
}

/// Puts each of `waiting` off until the trees whose commits led to its own have come.
fn ancestors_first<'a>(mut waiting: Vec<&'a Member<'a>>) -> Vec<&'a Member<'a>> {
    let commit = |member: &Member<'a>| member.origin.commit.as_deref();
    let mut to_come = waiting.iter().map(|member| commit(member)).counts();
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |member: &&Member<'a>| {
            let mut ancestors = member.origin.ancestors.iter();
            ancestors.all(|ancestor| to_come.get(&Some(&ancestor[..])).is_none_or(|&it| it == 0))
        };
        let member = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
        to_come.entry(commit(member)).and_modify(|count| *count -= 1);
        ordered.push(member);
    }
    ordered
}

/// Makes each of the `kept` trees name the ancestors that it has through those of `all` that go.
pub fn bridge_ancestors<'a>(kept: Vec<&mut Origin>, all: impl Iterator<Item = &'a Origin>) {
    let mut gone: FxHashMap<_, _> =
        all.filter_map(|origin| Some((origin.commit.as_ref()?, &origin.ancestors))).collect();
    kept.iter().flat_map(|origin| &origin.commit).for_each(|commit| _ = gone.remove(commit));
    for origin in kept {
        let (mut next, mut seen) = (std::mem::take(&mut origin.ancestors), FxHashSet::default());
        while let Some(commit) = next.pop() {
            match gone.get(&commit) {
                _ if !seen.insert(commit.clone()) => {}
                Some(&earlier) => next.extend_from_slice(earlier),
                None => origin.ancestors.push(commit),
            }
        }
    }
}

/// Whether `version` comes before its release, as `v1.1-rc1` does. `None` if it has no number.
pub fn is_prerelease(version: &str) -> Option<bool> {
    Number::of(version).map(|number| number.stage != Stage::Release)
}

/// A version's number. Those that differ only in other words keep the order of their names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Number {
    /// The `x` of a branch such as `19.x` is above any number.
    parts: Vec<u64>,
    stage: Stage,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// By its word's place among the [`PRERELEASES`].
    Before(usize),
    Candidate,
    Release,
}

impl Number {
    /// The first number in `version`, with those that go on from it.
    fn of(version: &str) -> Option<Self> {
        let mut rest = &version[version.find(|c: char| c.is_ascii_digit())?..];
        let mut parts = Vec::new();
        loop {
            let end = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
            if end == 0 {
                break;
            }
            parts.push(rest[..end].parse().unwrap_or(u64::MAX));
            rest = rest[end..].trim_start_matches(SEPARATORS);
        }
        let word = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        // A letter alone, as in `1.1.1a`, counts on from the release.
        let is_patch = rest.len() == 1;
        let word = word.to_ascii_lowercase();
        let stage = match PRERELEASES.iter().position(|known| *known == word) {
            Some(place) if !is_patch => Stage::Before(place),
            _ if word == "rc" => Stage::Candidate,
            _ => Stage::Release,
        };
        parts.extend((word == "x").then_some(u64::MAX));
        // So that `1.1` is `1.1.0`.
        parts.resize(parts.len().max(4), 0);
        Some(Self { parts, stage })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Puts `names` in order. Each may have the date of its commit after a colon.
    fn ordered(names: &str) -> String {
        let trees = names.split(' ').map(|tree| {
            let (name, date) = tree.split_once(':').unwrap_or((tree, ""));
            (name, Origin { committed_at: date.parse().ok(), ..Origin::default() }, tree)
        });
        let trees = trees.sorted_by(|a, b| natord::compare(a.0, b.0)).collect_vec();
        let standings = standings(trees.iter().map(|(name, origin, _)| (*name, origin)));
        let ordered = standings.iter().zip(&trees).sorted_by_key(|(it, _)| it.position);
        ordered.map(|(_, tree)| tree.2).join(" ")
    }

    #[test]
    fn versions_go_by_their_numbers_and_branches_by_their_dates() {
        for names in [
            "r@v1.1.0-dev r@v1.1.0-beta2 r@v1.1.0-rc2 r@v1.1.0-rc10 r@v1.1 r@v1.1.1 r@v1.10.0",
            "r@llvmorg-19-init r@llvmorg-19.1.0-rc1 r@llvmorg-19.1.7 r@release-19.x r@main",
            "r@OpenSSL_1_1_1-pre1 r@OpenSSL_1_1_1 r@OpenSSL_1_1_1a r@OpenSSL_1_1_1b",
            "py-3.9.0a1 py-3.9.0b1 py-3.9.0 py-3.10.0 py",
            "r@ancient:1 r@v1.0.9:7 r@v1.1:3 r@stale:4 r@v2.0:5 r@topic:6 r@master:8",
        ] {
            assert_eq!(ordered(names), names);
        }
    }

    #[test]
    fn a_family_is_what_comes_before_the_version() {
        let names = ["llvm-19", "a-b_v1.2-rc1", "x@1@2", "v2", "sqlite3", "quake-3d", "7zip"];
        let families = ["llvm", "a-b", "x", "", "sqlite3", "quake-3d", "7zip"];
        assert_eq!(names.map(|name| split(name).0), families);
    }
}
