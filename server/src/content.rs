//! A stored file's own bytes, as the body of a reply.

use std::io;

use axum::body::Body;
use concord_engine::{Budget, Engine, File, FileExt, FileId, block_text};
use futures_util::{StreamExt, stream};

use crate::context::Context;
use crate::error::Result;

/// A text of more blocks than this is sent a few at a time, as fast as its client reads.
const PIECE_BLOCKS: usize = 4;

/// A file's bytes, and whether they are UTF-8.
pub struct Content {
    pub body: Body,
    pub is_utf8: bool,
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self { is_utf8: str::from_utf8(&bytes).is_ok(), body: bytes.into() }
    }
}

impl Content {
    /// The bytes that `file` was indexed from. A file that is stored in one piece is read at once.
    pub fn of(context: &Context, file: File) -> Result<Self> {
        let blob = file.open()?;
        let blocks = blob.blocks().len();
        let Some(line_end) = blob.line_end().filter(|_| blocks > PIECE_BLOCKS) else {
            return Ok(file.bytes(&context.budget)?.into());
        };
        let (engine, file) = (context.engine.clone(), file.id);
        let budget = context.budget.without_time_limit();
        let pieces = stream::iter((0..blocks).step_by(PIECE_BLOCKS)).then(move |first| {
            let (engine, budget) = (engine.clone(), budget.clone());
            let read = move || {
                concord_engine::heap::start_job();
                piece(&engine, file, first, &budget).map(|text| text.replace('\n', line_end))
            };
            async { tokio::task::spawn_blocking(read).await?.map_err(io::Error::other) }
        });
        Ok(Self { body: Body::from_stream(pieces), is_utf8: true })
    }
}

fn piece(
    engine: &Engine,
    file: FileId,
    first: usize,
    budget: &Budget,
) -> concord_engine::Result<String> {
    let blob = engine.file_by_id(file).open()?;
    blob.blocks()[first..]
        .iter()
        .take(PIECE_BLOCKS)
        .map(|block| block_text(block, budget))
        .collect()
}
