//! Prints each name in a SCIP index that has one definition there, with where that is.
//!
//! `cargo run --example scip-names ROOT` reads `ROOT/index.scip`. It shares no code with
//! Concord's own import, which it may be used to measure.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;

use protobuf::Message;
use scip::symbol::is_local_symbol;
use scip::types::{Index, SymbolRole};

/// One word that the index gives a symbol.
struct Name {
    path: String,
    line: usize,
    column: usize,
    text: String,
    is_definition: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(std::env::args_os().nth(1).ok_or("name the project's folder")?);
    let index = Index::parse_from_bytes(&std::fs::read(root.join("index.scip"))?)?;
    let mut symbols: HashMap<(&str, &str), Vec<Name>> = HashMap::new();
    for document in &index.documents {
        let path = root.join(&document.relative_path);
        let Ok(source) = std::fs::read_to_string(&path) else { continue };
        let lines = Vec::from_iter(source.lines());
        for occurrence in &document.occurrences {
            let &[line, start, end] = &occurrence.range[..] else { continue };
            let [line, start, end] = [line, start, end].map(|it| it as usize);
            let text = lines.get(line).and_then(|it| it.get(start..end)).unwrap_or_default();
            if text.is_empty() || !text.chars().all(|it| it.is_alphanumeric() || it == '_') {
                continue;
            }
            let file =
                if is_local_symbol(&occurrence.symbol) { &document.relative_path } else { "" };
            symbols.entry((&occurrence.symbol, file)).or_default().push(Name {
                path: path.display().to_string(),
                line: line + 1,
                column: start + 1,
                text: text.into(),
                is_definition: occurrence.symbol_roles & SymbolRole::Definition as i32 != 0,
            });
        }
    }
    for ((symbol, _), names) in &symbols {
        let (definitions, uses): (Vec<_>, Vec<_>) = names.iter().partition(|it| it.is_definition);
        let [home] = definitions[..] else { continue };
        // A parameter's symbol ends with its name in brackets.
        let is_local = is_local_symbol(symbol) || symbol.ends_with(')');
        for Name { path, line, column, text, .. } in uses.iter().filter(|it| it.text == home.text) {
            println!("{path}\t{line}\t{column}\t{text}\t{}\t{}\t{is_local}", home.path, home.line);
        }
    }
    Ok(())
}
