//! The source view.

use askama::Template;
use axum::response::Response;
use concord_indexer::{File, Note, NoteKind};

use super::highlight::Listing;
use super::{Frame, filters, render};
use crate::context::Context;
use crate::error::Result;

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
    let mut listing = Listing::new(file.language());
    for block in blob.blocks() {
        listing.append(&block.text()?);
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
