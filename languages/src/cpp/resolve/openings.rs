//! Which namespaces the using-directives open, and where.

use concord_model::{Name, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Path;
use crate::resolve::Decl;

/// A graph with an edge from the scope of each directive to the namespace that it names.
#[derive(Default)]
pub struct Openings {
    edges: FxHashSet<(Path, Path)>,
    opened: FxHashMap<Path, Vec<Path>>,
    openers: FxHashMap<Path, Vec<Path>>,
    by_last_name: FxHashMap<Name, Vec<Path>>,
    /// The namespaces that are opened outside functions.
    pub outside_functions: Vec<Path>,
    /// The enums that each class names in a `using enum`.
    pub in_classes: FxHashMap<Decl, Vec<Path>>,
}

/// A made-up namespace, with no members, that holds the directives of the function at `place`.
pub fn function_namespace(place: Place) -> Path {
    [Name::from(place.to_string())].into()
}

impl Openings {
    /// Notes that `scope` opens `namespace`, and tells whether that is news.
    pub fn add(&mut self, scope: Path, namespace: Path) -> bool {
        if !self.edges.insert((scope.clone(), namespace.clone())) {
            return false;
        }
        let openers = self.openers.entry(namespace.clone()).or_default();
        if openers.is_empty() {
            let last = namespace.last().cloned().unwrap_or_default();
            self.by_last_name.entry(last).or_default().push(namespace.clone());
        }
        openers.push(scope.clone());
        self.opened.entry(scope).or_default().push(namespace);
        true
    }

    /// The namespaces that `scope` itself opens.
    pub fn opened_in(&self, scope: &Path) -> &[Path] {
        self.opened.get(scope).map_or(&[], Vec::as_slice)
    }

    /// `scope` and all that it opens at any depth, nearest first, unless they are more than `most`.
    pub fn all_opened(&self, scope: &Path, most: usize) -> Option<Vec<Path>> {
        let mut paths = vec![scope.clone()];
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            for opened in self.opened_in(&path) {
                if !paths.contains(opened) {
                    paths.push(opened.clone());
                }
                if paths.len() > most {
                    return None;
                }
            }
            next += 1;
        }
        Some(paths)
    }

    /// The namespaces with the last name `name` that `scope` opens, at any depth.
    pub fn opened_named(&self, scope: &Path, name: &str) -> impl Iterator<Item = &Path> {
        let named = self.by_last_name.get(name).into_iter().flatten();
        named.filter(move |&namespace| namespace != scope && self.leads_to(scope, namespace))
    }

    /// Searches backwards, since `scope` is known to open many.
    fn leads_to(&self, scope: &Path, namespace: &Path) -> bool {
        let (mut pending, mut seen) = (vec![namespace], FxHashSet::default());
        while let Some(path) = pending.pop() {
            if self.edges.contains(&(scope.clone(), path.clone())) {
                return true;
            }
            let openers = self.openers.get(path).into_iter().flatten();
            pending.extend(openers.filter(|&opener| seen.insert(opener)));
        }
        false
    }
}
