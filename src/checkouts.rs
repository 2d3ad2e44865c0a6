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
    /// Those of `trees` that were read from git say where they are. Any other is known by its name.
    pub fn around_here(trees: &[Tree]) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let named = here
            .ancestors()
            .filter_map(|root| Some((root.file_name()?.to_str()?.into(), root.into())));
        // Of two with one name, as in llvm/include/llvm, the outer one is last and so stays.
        let mut roots: HashMap<String, PathBuf> = named.collect();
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
