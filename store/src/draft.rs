//! A content that is held only in memory, as the text in an editor is.

use std::io;
use std::sync::Arc;

use concord_model::{BlobId, BlobSet, Result};
use itertools::Itertools;

use crate::facts::{BlobFacts, BlobKey};
use crate::layout::PartId;
use crate::pack::{Pack, Record, Slot};
use crate::record::{Content, Unpacked};
use crate::terms::{Document, Field, Keys, Lookup, Postings, TermReader, VisitTerm, name_of};

/// All that a pack and the terms would hold of one blob.
pub struct Draft {
    facts: BlobFacts,
    record: Record,
    /// In order.
    terms: Vec<(Field, Box<[u8]>)>,
}

impl Draft {
    /// It belongs to no index until [`crate::Snapshot::with_drafts`] takes it.
    pub fn new(key: BlobKey, content: Content) -> io::Result<Self> {
        let mut terms = Vec::new();
        Document { blob: BlobId(0), words: &content.words, analysis: &content.analysis }
            .for_each_key(|field, key| terms.push((field, key.into())));
        terms.sort_unstable();
        terms.dedup();
        let facts = content.facts(key);
        Ok(Self { facts, record: Unpacked::new(content)?.record(None)?, terms })
    }

    /// A pack that has it as `blob`.
    pub(super) fn pack(&self, blob: BlobId) -> Pack {
        let Self { facts, record: Record { bytes, header_length }, .. } = self;
        let (length, header_length) = (bytes.len() as u32, *header_length);
        let slot = Slot { id: blob, facts: *facts, offset: 0, length, header_length, base: None };
        // No stored part has a number so high.
        Pack::in_memory(PartId::MAX - PartId::from(blob.0), slot, bytes.clone())
    }

    fn keys<'a>(&'a self, lookup: &'a Lookup) -> impl Iterator<Item = &'a [u8]> {
        let start = match &lookup.keys {
            Keys::Exactly(key) => key,
            Keys::StartingWith(prefix) => prefix.as_bytes(),
            Keys::NameHolding(_) | Keys::NameEndingWith(_) => &[],
        };
        let first =
            self.terms.partition_point(|(field, key)| (*field, &**key) < (lookup.field, start));
        let rest = self.terms[first..].iter();
        rest.take_while(move |(field, key)| *field == lookup.field && key.starts_with(start))
            .map(|(_, key)| &**key)
            .filter(|key| lookup.keys.fit(key) && name_of(key).is_some_and(lookup.wanted))
    }
}

/// The terms of an index, and those of some drafts, which are visible to all.
pub struct DraftTerms {
    pub stored: Arc<dyn TermReader>,
    pub drafts: Vec<(BlobId, Arc<Draft>)>,
}

/// The address of a list that has one draft in it.
struct OfDraft(BlobId);

impl TermReader for DraftTerms {
    fn parts(&self) -> Vec<(PartId, &[BlobId])> {
        self.stored.parts()
    }

    fn find(
        &self,
        lookups: &[Lookup],
        visible: Option<&BlobSet>,
        visit: &mut VisitTerm,
    ) -> Result<Vec<bool>> {
        for ((number, lookup), (blob, draft)) in
            lookups.iter().enumerate().cartesian_product(&self.drafts)
        {
            draft.keys(lookup).for_each(|key| visit(number, key, Postings::new(1, OfDraft(*blob))));
        }
        self.stored.find(lookups, visible, visit)
    }

    fn read(
        &self,
        lists: &[&Postings],
        visible: Option<&BlobSet>,
        visit: &mut dyn FnMut(usize, &[BlobId]),
    ) -> Result<()> {
        let (mut numbers, mut stored) = (Vec::new(), Vec::new());
        for (number, &list) in lists.iter().enumerate() {
            if let Some(&OfDraft(blob)) = list.address_if() {
                visit(number, &[blob]);
            } else {
                numbers.push(number);
                stored.push(list);
            }
        }
        self.stored.read(&stored, visible, &mut |at, blobs| visit(numbers[at], blobs))
    }
}
