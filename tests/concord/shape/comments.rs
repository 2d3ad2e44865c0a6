//! Each file opens with its job, and each item that another module can use has a doc comment.

use std::fs;

use itertools::Itertools;
use syn::{Attribute, Ident, ImplItem, Item, TraitItem, Visibility};
use walkdir::WalkDir;

use super::{crates, is_for_tests};

fn is_documented(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("doc"))
}

/// The names of the items that lack the comment they need.
fn undocumented(items: &[Item]) -> Vec<&Ident> {
    let mut declared: Vec<(&[Attribute], &Visibility, &Ident)> = Vec::new();
    let mut found = Vec::new();
    for item in items {
        match item {
            Item::Const(item) => declared.push((&item.attrs, &item.vis, &item.ident)),
            Item::Enum(item) => declared.push((&item.attrs, &item.vis, &item.ident)),
            Item::Fn(item) => declared.push((&item.attrs, &item.vis, &item.sig.ident)),
            Item::Static(item) => declared.push((&item.attrs, &item.vis, &item.ident)),
            Item::Struct(item) => declared.push((&item.attrs, &item.vis, &item.ident)),
            Item::Type(item) => declared.push((&item.attrs, &item.vis, &item.ident)),
            Item::Trait(item) => {
                declared.push((&item.attrs, &item.vis, &item.ident));
                for member in &item.items {
                    if let TraitItem::Fn(method) = member {
                        declared.push((&method.attrs, &item.vis, &method.sig.ident));
                    }
                }
            }
            Item::Impl(block) => {
                for member in &block.items {
                    if let ImplItem::Fn(method) = member {
                        declared.push((&method.attrs, &method.vis, &method.sig.ident));
                    }
                }
            }
            Item::Mod(module) if !is_for_tests(&module.attrs) => {
                found.extend(module.content.iter().flat_map(|(_, items)| undocumented(items)));
            }
            _ => {}
        }
    }
    for (attributes, visibility, name) in declared {
        if !matches!(visibility, Visibility::Inherited) && !is_documented(attributes) {
            found.push(name);
        }
    }
    found
}

#[test]
fn files_and_shared_items_have_doc_comments() {
    let mut lacking = Vec::new();
    for entry in crates().iter().flat_map(|folder| WalkDir::new(folder.join("src"))) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let file = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
        let mut names = undocumented(&file.items).iter().map(ToString::to_string).collect_vec();
        if !is_documented(&file.attrs) {
            names.push("the file itself".into());
        }
        if !names.is_empty() {
            lacking.push(format!("{}: {}", path.display(), names.join(", ")));
        }
    }
    assert!(lacking.is_empty(), "\n{}", lacking.join("\n"));
}
