//! Terms in memory, as a search server keeps them: all documents in one place, whatever their part.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use concord_model::{BlobId, BlobSet, Result};
use itertools::Itertools;

use crate::layout::PartId;
use crate::terms::interface::{
    Keys, Limit, Lookup, Postings, TermReader, TermStore, TermWriter, VisitTerm,
};
use crate::terms::keys::{self, Document, Field};

#[derive(Default)]
struct Server {
    terms: BTreeMap<(Field, Vec<u8>), BTreeSet<BlobId>>,
    parts: BTreeMap<PartId, Vec<BlobId>>,
}

/// Its clones share one server.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Server>>);

impl TermStore for Memory {
    fn create(&self, id: PartId) -> Result<Box<dyn TermWriter>> {
        Ok(Box::new(Writer(self.clone(), id)))
    }

    fn merge(&self, parts: &[PartId], used: &BlobSet, id: PartId) -> Result<()> {
        let all = &mut self.0.lock().unwrap().parts;
        let blobs = parts.iter().flat_map(|part| all[part].clone());
        let blobs = blobs.filter(|&blob| used.contains(blob)).collect();
        all.insert(id, blobs);
        Ok(())
    }

    fn open(&self, parts: &[PartId]) -> Result<Arc<dyn TermReader>> {
        let all = &self.0.lock().unwrap().parts;
        Ok(Arc::new(Reader(self.clone(), parts.iter().map(|id| (*id, all[id].clone())).collect())))
    }
}

struct Writer(Memory, PartId);

impl TermWriter for Writer {
    fn add(&mut self, document: &Document) -> Result<()> {
        let mut server = self.0.0.lock().unwrap();
        server.parts.entry(self.1).or_default().push(document.blob);
        document.for_each_key(|field, key| {
            server.terms.entry((field, key.into())).or_default().insert(document.blob);
        });
        Ok(())
    }

    fn memory(&self) -> usize {
        0
    }

    fn finish(self: Box<Self>) -> Result<PartId> {
        Ok(self.1)
    }
}

struct Reader(Memory, Vec<(PartId, Vec<BlobId>)>);

impl Reader {
    /// The blobs that have a term, among those of its parts.
    fn blobs(&self, term: &(Field, Vec<u8>), visible: Option<&BlobSet>) -> Vec<BlobId> {
        let mut blobs = self.0.0.lock().unwrap().terms[term].clone();
        blobs.retain(|blob| self.1.iter().any(|(_, own)| own.contains(blob)));
        blobs.retain(|&blob| visible.is_none_or(|visible| visible.contains(blob)));
        blobs.into_iter().collect()
    }
}

fn fits(lookup: &Lookup, (field, key): &(Field, Vec<u8>)) -> bool {
    let (name, _) = keys::split(key).unwrap();
    let has_key = match &lookup.keys {
        Keys::Exactly(wanted) => key == wanted,
        Keys::StartingWith(prefix) => key.starts_with(prefix.as_bytes()),
        Keys::NameHolding(text) => name.contains(text),
        Keys::NameEndingWith(text) => name.ends_with(text),
    };
    *field == lookup.field && has_key && (lookup.wanted)(name)
}

impl TermReader for Reader {
    fn parts(&self) -> Vec<(PartId, &[BlobId])> {
        self.1.iter().map(|(id, blobs)| (*id, &blobs[..])).collect()
    }

    fn find(
        &self,
        lookups: &[Lookup],
        visible: Option<&BlobSet>,
        visit: &mut VisitTerm,
    ) -> Result<Vec<bool>> {
        let all = self.0.0.lock().unwrap().terms.keys().cloned().collect_vec();
        let answer = |(number, lookup): (usize, &Lookup)| {
            let mut terms = all.clone();
            terms.retain(|term| fits(lookup, term) && !self.blobs(term, visible).is_empty());
            match lookup.limit {
                Limit::GiveUpPast(limit) if terms.len() > limit => return false,
                Limit::First(most) => terms.truncate(most),
                _ => {}
            }
            for term in terms {
                let blob_count = self.blobs(&term, visible).len();
                visit(number, &term.1, Postings::new(blob_count, term.clone()));
            }
            true
        };
        Ok(lookups.iter().enumerate().map(answer).collect())
    }

    fn read(
        &self,
        lists: &[&Postings],
        visible: Option<&BlobSet>,
        visit: &mut dyn FnMut(usize, &[BlobId]),
    ) -> Result<()> {
        for (number, list) in lists.iter().enumerate() {
            visit(number, &self.blobs(list.address(), visible));
        }
        Ok(())
    }
}
