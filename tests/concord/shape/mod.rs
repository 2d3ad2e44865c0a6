//! Holds the project's own source to the rules in `docs/architecture.md`.

mod comments;
mod imports;

use std::fs;
use std::path::{Path, PathBuf};

use syn::Attribute;

/// The folder of each crate in the workspace.
fn crates() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders =
        fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()).chain([root.into()]);
    let crates: Vec<_> = folders.filter(|folder| folder.join("Cargo.toml").exists()).collect();
    assert!(crates.len() > 1);
    crates
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions =
        attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    conditions.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}
