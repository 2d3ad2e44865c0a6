//! A catalog's notes as they are stored, for `#[serde(with = "notes")]`.

use concord_model::{Note, NoteKind};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::codes;

#[derive(Serialize, Deserialize)]
struct NoteRecord<'a> {
    #[serde(with = "codes")]
    kind: NoteKind,
    path: &'a str,
    cause: &'a str,
}

/// Writes `notes` as a list of records.
pub fn serialize<S: Serializer>(notes: &[Note], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(notes.iter().map(|Note { kind, path, cause }| NoteRecord {
        kind: *kind,
        path,
        cause,
    }))
}

/// Reads what [`serialize`] wrote.
pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Note>, D::Error> {
    let records = Vec::<NoteRecord>::deserialize(input)?;
    Ok(records.iter().map(|note| Note::new(note.kind, note.path, note.cause)).collect())
}
