//! The part of a record's page that shows its encoding, its fields and its patterns.

use askama::Template;
use concord_engine::{Entity, Error, Record, RecordField, Site, ValueText};

use super::filters;
use crate::context::Context;
use crate::error::Result;

const PAGE_PATTERNS: usize = 50;

/// What evaluation tells of a record.
#[derive(Template)]
#[template(path = "record.html")]
pub struct RecordPart<'a> {
    context: &'a Context,
    /// Or why there is none.
    record: Result<Record, String>,
    /// How many patterns come before those that are shown.
    start: usize,
}

impl<'a> RecordPart<'a> {
    /// `None` if `entity` is no record. Call it last, since it may spend all the budget.
    pub fn new(context: &'a Context, entity: &Entity) -> Result<Option<Self>> {
        let start: usize = context.params.number("patterns")?.unwrap_or(0);
        let patterns = start..start.saturating_add(PAGE_PATTERNS);
        let record = match context.engine.record(entity, patterns, &context.budget) {
            Ok(None) => return Ok(None),
            Ok(Some(record)) => Ok(record),
            Err(Error::OutOfTime) => {
                Err(format!("the evaluation ran out of {}", context.shortage()))
            }
            Err(Error::NotFound(cause)) => Err(cause),
            Err(error) => return Err(error.into()),
        };
        Ok(Some(Self { context, record, start }))
    }

    /// The fields that were set, and the defaults.
    fn split<'r>(&self, record: &'r Record) -> (&'r [RecordField], &'r [RecordField]) {
        record.fields.split_at(record.fields.partition_point(|field| !field.is_default))
    }

    /// The pieces of `value`, each with an address if it names a record.
    fn pieces<'v>(&self, value: &'v ValueText) -> Vec<(&'v str, Option<String>)> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (range, location) in &value.records {
            pieces.push((&value.text[done..range.start], None));
            pieces.push((&value.text[range.clone()], Some(self.context.links.line(location))));
            done = range.end;
        }
        pieces.push((&value.text[done..], None));
        pieces
    }

    fn address(&self, site: &Site) -> String {
        self.context.links.line(&site.location())
    }

    /// `WrenInstrInfo.td:9`.
    fn label(&self, site: &Site) -> String {
        format!("{}:{}", site.path.rsplit('/').next().unwrap_or_default(), site.line)
    }

    /// The address of the page whose patterns begin at `start`.
    fn patterns_from(&self, start: usize) -> String {
        format!("?{}#patterns", self.context.params.with("patterns", start).encode())
    }

    fn previous(&self) -> Option<String> {
        (self.start > 0).then(|| self.patterns_from(self.start.saturating_sub(PAGE_PATTERNS)))
    }
}
