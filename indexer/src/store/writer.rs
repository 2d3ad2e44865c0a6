//! Stores blobs that the index does not hold yet.

use std::thread;

use concord_model::{Analysis, AtPath, Result};
use encoding_rs::Encoding;

use super::BlobId;
use super::blob::{BlobFacts, BlobKey, Marks, encode_record};
use super::blobs::Blobs;
use super::layout::PartId;
use super::pack::PackWriter;
use super::terms::TermsWriter;
use super::transaction::Transaction;
use crate::analysis::analyse;
use crate::language::Language;
use crate::text;
use rayon::prelude::*;

/// What all threads together keep of terms before they write them out.
const TERMS_MEMORY: usize = 256 << 20;
const LEAST_TERMS_MEMORY: usize = 16 << 20;

/// The packs and terms that a [`BlobWriter`] made.
#[derive(Default)]
pub struct Written {
    pub(super) packs: Vec<PartId>,
    pub(super) terms: Vec<PartId>,
}

/// One thread's writer.
pub struct BlobWriter<'a> {
    transaction: &'a Transaction,
    memory: usize,
    pack: Option<PackWriter>,
    terms: Option<TermsWriter>,
    written: Written,
}

impl<'a> BlobWriter<'a> {
    pub fn one_per_core(transaction: &'a Transaction) -> Vec<Self> {
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let memory = (TERMS_MEMORY / threads).max(LEAST_TERMS_MEMORY);
        let writer =
            |_| Self { transaction, memory, pack: None, terms: None, written: Written::default() };
        (0..threads).map(writer).collect()
    }

    /// Shares `jobs` out among the writers' threads. The first failure stops them all.
    pub fn share<J: Send, T: Send>(
        writers: &mut [Self],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut Self, J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let jobs = std::sync::Mutex::new(Some(jobs));
        let lock = || jobs.lock().expect("no holder panics");
        let take_turns = |writer: &mut Self| -> Result<Vec<T>> {
            let next = || lock().as_mut()?.next();
            std::iter::from_fn(next)
                .map(|job| work(writer, job).inspect_err(|_| *lock() = None))
                .collect()
        };
        let done: Vec<_> =
            writers.par_iter_mut().with_max_len(1).map(take_turns).collect::<Result<_>>()?;
        Ok(done.into_iter().flatten().collect())
    }

    pub fn add(
        &mut self,
        bytes: &[u8],
        language: Language,
        encoding: &'static Encoding,
    ) -> Result<BlobId> {
        let key = BlobKey::new(bytes, language, encoding);
        let (id, is_new) = self.transaction.claim(key);
        if is_new {
            let decoded = text::decode(bytes, encoding);
            let mut marks = Marks::empty();
            marks.set(Marks::BINARY, decoded.is_none());
            marks.set(
                Marks::REPLACED_BYTES,
                decoded.as_ref().is_some_and(|text| text.replaced_bytes),
            );
            let decoded = decoded.filter(|_| !language.is_pointer());
            let text = decoded.as_ref().map_or("", |decoded| &decoded.text);
            self.write(id, key, marks, bytes, text, &analyse(text, language))?;
        }
        Ok(id)
    }

    /// Analyses and stores anew a content that the index held. `None` if it cannot be read.
    pub fn add_again(&mut self, old: &Blobs, blob: BlobId) -> Result<Option<BlobId>> {
        let stored = old.contains(blob).then(|| old.get(blob).ok()).flatten();
        let content = stored.and_then(|blob| blob.bytes().ok().zip(blob.text().ok()));
        let Some((bytes, text)) = content else { return Ok(None) };
        let BlobFacts { key, marks, .. } = *old.facts(blob);
        let (id, is_new) = self.transaction.claim(key);
        if is_new {
            self.write(id, key, marks, &bytes, &text, &analyse(&text, key.language))?;
        }
        Ok(Some(id))
    }

    /// Stores the symbols that linking gave a file, as a blob with no text.
    pub fn add_linked(
        &mut self,
        key: BlobKey,
        analysis: impl FnOnce() -> Result<Analysis>,
    ) -> Result<BlobId> {
        let (id, is_new) = self.transaction.claim(key);
        if is_new {
            self.write(id, key, Marks::empty(), b"", "", &analysis()?)?;
        }
        Ok(id)
    }

    fn write(
        &mut self,
        id: BlobId,
        key: BlobKey,
        mut marks: Marks,
        bytes: &[u8],
        text: &str,
        analysis: &Analysis,
    ) -> Result<()> {
        let (transaction, layout) = (self.transaction, self.transaction.layout());
        marks.set(Marks::PARTLY_ANALYSED, !analysis.problems.is_empty());
        let (size, symbols) = (bytes.len() as u32, analysis.outline().count() as u32);
        let facts = BlobFacts { key, size, symbols, marks, traits: crate::traits::of_text(text) };
        let pack = match &mut self.pack {
            Some(pack) => pack,
            none => none.insert(PackWriter::create(layout, transaction.new_part())?),
        };
        pack.append(
            id,
            facts,
            &encode_record(bytes, text, key.language, analysis).at(&layout.root)?,
        )?;
        let terms = match &mut self.terms {
            Some(terms) => terms,
            none => none.insert(TermsWriter::create(layout, transaction.new_part())?),
        };
        terms.add(id, text, key.language, analysis)?;
        if let Some(full) = self.terms.take_if(|terms| terms.memory() > self.memory) {
            self.written.terms.push(full.finish()?);
        }
        Ok(())
    }

    pub fn finish_all(writers: Vec<Self>) -> Result<Vec<Written>> {
        let finish = |mut writer: Self| {
            writer.written.packs.extend(writer.pack.map(PackWriter::finish).transpose()?);
            writer.written.terms.extend(writer.terms.map(TermsWriter::finish).transpose()?);
            Ok(writer.written)
        };
        writers.into_par_iter().map(finish).collect()
    }
}
