//! The source view.

use std::ops::Range;

use askama::Template;
use axum::response::Response;
use concord_indexer::analysis::Flags;
use concord_indexer::{File, Note, NoteKind};

use super::highlight::{Definition, Listing, Marks};
use super::{Frame, filters, render};
use crate::context::Context;
use crate::error::Result;
use crate::params::Params;

#[derive(Template)]
#[template(path = "source.html")]
struct SourcePage<'a> {
    frame: Frame<'a>,
    file: File<'a>,
    line_count: usize,
    link_target: Option<String>,
    notes: Vec<Note>,
    /// HTML, already escaped.
    listing: String,
}

pub fn source(context: &Context) -> Result<Response> {
    let file = context.file()?;
    let blob = file.open()?;
    let lines = 1..blob.line_count() + 1;
    let marks = marks(context, file, &lines)?;
    let mut listing = Listing::new(file.language(), Some(&marks), lines);
    for block in blob.blocks() {
        listing.append(block.lines.start, &block.text()?);
    }
    let mut notes = file.notes()?;
    notes.retain(|note| note.kind != NoteKind::Binary);
    render(&SourcePage {
        frame: Frame::at(context, "cross reference for", &file.tree.name, file.path),
        file,
        line_count: blob.line_count() as usize,
        link_target: file.link_target()?,
        notes,
        listing: listing.finish(),
    })
}

fn marks(context: &Context, file: File, lines: &Range<u32>) -> Result<Marks> {
    let (engine, links) = (&context.engine, &context.links);
    let mut marks = Marks::default();
    let unreferenced = engine.unreferenced(file, lines.clone())?;
    let (table, mut named) = (engine.analysis(file)?, rustc_hash::FxHashSet::default());
    for symbol in table
        .outline()
        .filter(|symbol| symbol.is_definition() && !symbol.flags.contains(Flags::PASTED))
    {
        // A number is the anchor of a line.
        let is_anchor = named.insert(&symbol.name) && symbol.name.parse::<u32>().is_err();
        let (is_function, is_unreferenced) =
            (symbol.kind.is_function(), unreferenced.contains(&symbol.place()));
        if lines.contains(&symbol.line) {
            marks.definitions.entry(symbol.place()).or_insert(Definition {
                is_function,
                is_unreferenced,
                is_anchor,
            });
        }
    }
    for include in file.open()?.needs()?.includes {
        let address = match file.included(&include) {
            Some(included) => links.xref(&file.tree.name, engine.snapshot().file(included).path),
            None => links.search(
                &Params::default()
                    .with("path", include.target.rsplit('/').next().unwrap_or_default()),
            ),
        };
        marks.includes.insert(include.line, address);
    }
    Ok(marks)
}
