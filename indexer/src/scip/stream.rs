//! Reads a SCIP file a document at a time. Its schema lets an index be read so.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use concord_model::Result;
use protobuf::{CodedInputStream, Message};
use scip::types::{Document, Metadata};

use crate::limits::SCIP_DOCUMENT_BYTES;

/// The numbers of the fields of an index, and the wire type that all have.
const METADATA: u32 = 1;
const DOCUMENTS: u32 = 2;
const LENGTH_DELIMITED: u32 = 2;

/// Hands `take` the project's root and each document. The inner error says why the file is no SCIP.
pub fn for_each_document(
    path: &Path,
    mut take: impl FnMut(&str, Document) -> Result<()>,
) -> Result<Result<(), String>> {
    let mut file = match File::open(path) {
        Ok(file) => BufReader::new(file),
        Err(cause) => return Ok(Err(cause.to_string())),
    };
    let (mut stream, mut root) = (CodedInputStream::from_buf_read(&mut file), None);
    loop {
        match next(&mut stream, &mut root) {
            Ok(Some(document)) => take(root.as_deref().unwrap_or_default(), document)?,
            Ok(None) => {
                return Ok(root
                    .map(drop)
                    .ok_or("it is no SCIP index, as it has no metadata".into()));
            }
            Err(cause) => return Ok(Err(cause)),
        }
    }
}

fn next(
    stream: &mut CodedInputStream,
    root: &mut Option<String>,
) -> Result<Option<Document>, String> {
    let damaged = |cause: protobuf::Error| format!("it is damaged, or is no SCIP index ({cause})");
    while let Some(tag) = stream.read_raw_tag_or_eof().map_err(damaged)? {
        if tag & 7 != LENGTH_DELIMITED {
            return Err("it is damaged or compressed, or is no SCIP index".into());
        }
        let length = stream.read_raw_varint32().map_err(damaged)?;
        if length as usize > SCIP_DOCUMENT_BYTES {
            return Err(format!(
                "it is damaged, or has a document of over {} MiB",
                SCIP_DOCUMENT_BYTES >> 20
            ));
        }
        let bytes = stream.read_raw_bytes(length).map_err(damaged)?;
        match tag >> 3 {
            METADATA => {
                *root = Some(Metadata::parse_from_bytes(&bytes).map_err(damaged)?.project_root)
            }
            DOCUMENTS => return Document::parse_from_bytes(&bytes).map(Some).map_err(damaged),
            _ => {}
        }
    }
    Ok(None)
}
