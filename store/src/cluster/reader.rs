//! Looks terms up in OpenSearch.

use std::sync::Arc;

use concord_model::{BlobId, BlobSet, Result};
use itertools::Itertools;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde_json::{Value, json};

use super::blocks::{Term, holding, of_parts, terms_of};
use super::dictionary::{Loaded, counting, total};
use super::opensearch::OpenSearch;
use crate::layout::PartId;
use crate::terms::{Keys, Limit, Lookup, Postings, TermReader, VisitTerm, name_of};

/// Documents in one answer. OpenSearch gives at most 10,000, so more are asked for from the last on.
const PAGE_DOCUMENTS: usize = 1000;
/// The same, where only the first few terms are wanted.
const FIRST_DOCUMENTS: usize = 50;
/// A lookup that may be given up is, if it would bring more documents than this.
const MOST_DOCUMENTS: usize = 5000;
/// Searches in one round trip.
const SEARCHES: usize = 200;
const CACHE_BYTES: u64 = 64 << 20;

/// What it means if the count of documents is not as it was.
pub const LOST: &str = "OpenSearch lacks some of its terms";

/// One answer.
struct Page {
    terms: Vec<Term>,
    /// How many documents match, counted no further than is needed to give up.
    total: usize,
    /// Where the next page starts, if there may be one.
    next: Option<Value>,
}

#[derive(Clone)]
struct Weigh;

impl Weighter<blake3::Hash, Arc<Page>> for Weigh {
    fn weight(&self, _: &blake3::Hash, page: &Arc<Page>) -> u64 {
        let bytes = |(key, blobs): &Term| 80 + key.len() + size_of_val(&blobs[..]);
        (200 + page.terms.iter().map(bytes).sum::<usize>()) as u64
    }
}

/// Some parts. They never change, so an answer can be kept for as long as they are in use.
pub struct Reader {
    search: Arc<OpenSearch>,
    parts: Vec<(PartId, Loaded)>,
    /// By a digest of their searches.
    pages: Cache<blake3::Hash, Arc<Page>, Weigh>,
}

/// One lookup in some of the parts, under way.
struct Cursor {
    lookup: usize,
    search: Value,
    /// How many terms or names it has given, and the last name.
    count: usize,
    latest: Vec<u8>,
}

impl Reader {
    /// Nothing is asked yet.
    pub fn new(search: Arc<OpenSearch>, parts: Vec<(PartId, Loaded)>) -> Self {
        Self { search, parts, pages: Cache::with_weighter(10_000, CACHE_BYTES, Weigh) }
    }

    /// The hits of `searches`. `None` if OpenSearch lacks any document of the parts, which is
    /// counted each time, since a loss would otherwise look like a word that no file has.
    pub fn ask(&self, mut searches: Vec<Value>) -> Result<Option<Vec<Value>>> {
        searches.push(counting(self.parts.iter().map(|(id, _)| *id)));
        let mut hits = self.search.search(&searches)?;
        let expected: usize = self.parts.iter().map(|(_, part)| part.documents).sum();
        Ok(hits.pop().is_some_and(|count| total(&count) == expected).then_some(hits))
    }

    fn ask_whole(&self, searches: Vec<Value>) -> Result<Vec<Value>> {
        let lost = || self.search.failure("it lacks some terms; run `concord check --repair`");
        self.ask(searches)?.ok_or_else(lost)
    }

    /// The next page of each of `cursors`, with only the terms that have the keys sought.
    fn pages(&self, lookups: &[Lookup], cursors: &[Cursor]) -> Result<Vec<Arc<Page>>> {
        let digest = |cursor: &Cursor| {
            blake3::hash(format!("{}{:?}", cursor.search, lookups[cursor.lookup].keys).as_bytes())
        };
        let mut pages = cursors.iter().map(|cursor| self.pages.get(&digest(cursor))).collect_vec();
        for lacking in pages.iter().positions(Option::is_none).collect_vec().chunks(SEARCHES) {
            let searches = lacking.iter().map(|&at| cursors[at].search.clone()).collect();
            for (&at, answer) in lacking.iter().zip(self.ask_whole(searches)?) {
                let (cursor, hits) =
                    (&cursors[at], answer["hits"].as_array().map_or(&[][..], |it| it));
                let mut terms = Vec::new();
                for hit in hits {
                    let all = terms_of(hit)
                        .ok_or_else(|| self.search.failure("a document is damaged"))?;
                    terms.extend(
                        all.into_iter().filter(|(key, _)| lookups[cursor.lookup].keys.fit(key)),
                    );
                }
                let last = hits.last().filter(|_| cursor.search["size"] == hits.len());
                let page = Page {
                    terms,
                    total: total(&answer),
                    next: last.map(|hit| hit["sort"].clone()),
                };
                self.pages.insert(digest(cursor), pages[at].insert(Arc::new(page)).clone());
            }
        }
        Ok(pages.into_iter().flatten().collect())
    }

    fn cursors(&self, number: usize, lookup: &Lookup) -> Vec<Cursor> {
        let all = self.parts.iter().map(|(id, _)| *id).collect_vec();
        let (groups, size) = match lookup.limit {
            Limit::First(_) => (all.chunks(1), FIRST_DOCUMENTS),
            _ => (all.chunks(all.len().max(1)), PAGE_DOCUMENTS),
        };
        let cursor = |parts: &[PartId]| {
            let filters = [of_parts(parts.iter().copied()), holding(lookup.field, &lookup.keys)];
            let search = json!({
                "size": size,
                "track_total_hits": MOST_DOCUMENTS + 1,
                "sort": ["part", "number"],
                "query": { "bool": { "filter": filters } },
            });
            Cursor { lookup: number, search, count: 0, latest: Vec::new() }
        };
        groups.map(cursor).collect()
    }
}

impl Cursor {
    /// Visits the terms of `page` until its limit is reached. False if the lookup is given up.
    fn take(
        &mut self,
        lookup: &Lookup,
        page: &Page,
        visible: Option<&BlobSet>,
        visit: &mut VisitTerm,
    ) -> bool {
        let counts_names = matches!(lookup.keys, Keys::NameHolding(_) | Keys::NameEndingWith(_));
        for (key, blobs) in &page.terms {
            let Some(name) = name_of(key).filter(|name| (lookup.wanted)(name)) else { continue };
            let blob_count = visible
                .map_or(blobs.len(), |it| blobs.iter().filter(|&&blob| it.contains(blob)).count());
            if blob_count == 0 || self.has_enough(lookup) {
                continue;
            }
            visit(self.lookup, key, Postings::new(blob_count, blobs.clone()));
            self.count += usize::from(!counts_names || name.as_bytes() != self.latest);
            name.as_bytes().clone_into(&mut self.latest);
        }
        let Limit::GiveUpPast(limit) = lookup.limit else { return true };
        self.count <= limit && (page.total <= MOST_DOCUMENTS || limit == usize::MAX)
    }

    fn has_enough(&self, lookup: &Lookup) -> bool {
        matches!(lookup.limit, Limit::First(most) if self.count >= most)
    }
}

impl TermReader for Reader {
    fn parts(&self) -> Vec<(PartId, &[BlobId])> {
        self.parts.iter().map(|(id, part)| (*id, &part.blobs[..])).collect()
    }

    fn find(
        &self,
        lookups: &[Lookup],
        visible: Option<&BlobSet>,
        visit: &mut VisitTerm,
    ) -> Result<Vec<bool>> {
        let mut answered = vec![true; lookups.len()];
        let each =
            lookups.iter().enumerate().flat_map(|(number, lookup)| self.cursors(number, lookup));
        let mut cursors = each.collect_vec();
        while !cursors.is_empty() {
            let mut pages = self.pages(lookups, &cursors)?.into_iter();
            cursors.retain_mut(|cursor| {
                let (lookup, page) =
                    (&lookups[cursor.lookup], pages.next().expect("each has a page"));
                answered[cursor.lookup] &= cursor.take(lookup, &page, visible, visit);
                cursor.search["search_after"] = page.next.clone().into();
                page.next.is_some() && answered[cursor.lookup] && !cursor.has_enough(lookup)
            });
        }
        Ok(answered)
    }

    fn read(
        &self,
        lists: &[&Postings],
        visible: Option<&BlobSet>,
        visit: &mut dyn FnMut(usize, &[BlobId]),
    ) -> Result<()> {
        for (number, list) in lists.iter().enumerate() {
            let blobs: &Arc<[BlobId]> = list.address();
            match visible {
                Some(visible) => visit(
                    number,
                    &blobs.iter().copied().filter(|&it| visible.contains(it)).collect_vec(),
                ),
                None => visit(number, blobs),
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        self.ask_whole(Vec::new()).map(drop)
    }
}
