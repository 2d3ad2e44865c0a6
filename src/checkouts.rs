//! Tells which trees the current folder is in, so that their paths can be printed as they open.

use std::collections::HashMap;
use std::path::PathBuf;

use concord_engine::{History, Tree};

/// The folders around the current one, by the names of the trees that they hold. By default, none.
#[derive(Default)]
pub struct Checkouts {
    here: PathBuf,
    roots: HashMap<String, PathBuf>,
}

impl Checkouts {
    /// Those of `trees` that were read from git say where they are. The rest of `names` are known by that.
    pub fn around_here(trees: &[Tree], names: &[String]) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let named = here
            .ancestors()
            .filter_map(|root| Some((root.file_name()?.to_str()?.into(), root.into())));
        // Of two with one name, as in llvm/include/llvm, the outer one is last and so stays.
        let mut roots: HashMap<String, PathBuf> = named.collect();
        roots.retain(|name, _| names.contains(name));
        for tree in trees {
            match &tree.origin.history {
                Some(History::Checkout(root)) if here.starts_with(root) => {
                    roots.insert(tree.name.clone(), root.clone());
                }
                Some(History::Checkout(root)) if root.exists() => _ = roots.remove(&tree.name),
                _ => {}
            }
        }
        Self { here, roots }
    }

    /// The path in its tree of a file or a folder that is named from here. One that the top of the tree
    /// has too is taken to be named from there.
    pub fn in_tree(&self, path: &str) -> Option<String> {
        let whole = self.here.join(path).canonicalize().ok()?;
        let root = self.roots.values().filter(|root| whole.starts_with(root)).min()?;
        let inside = whole.strip_prefix(root).ok()?.to_str()?;
        let is_from_top = !path.starts_with(['.', '/']) && root.join(path).exists();
        let slash = if whole.is_dir() && !inside.is_empty() { "/" } else { "" };
        (!is_from_top).then(|| format!("{inside}{slash}"))
    }

    /// The path from here, if there is such a file, and else `tree/path`.
    pub fn shown(&self, tree: &str, path: &str) -> String {
        let file = self
            .roots
            .get(tree)
            .map(|root| root.join(path))
            .filter(|it| it.is_symlink() || it.exists());
        let relative = file.and_then(|file| pathdiff::diff_paths(file, &self.here));
        relative.map_or_else(|| format!("{tree}/{path}"), |path| path.display().to_string())
    }
}
