//! Stores blobs that the index does not hold yet.

use std::sync::{Arc, Mutex};
use std::thread;

use concord_model::{AtPath, BlobId, Result};
use rayon::prelude::*;

use crate::facts::BlobKey;
use crate::pack::PackWriter;
use crate::record::{Content, Unpacked};
use crate::terms::{Document, TermWriter};
use crate::transaction::{Transaction, Written};

/// What all threads together keep of terms before they write them out.
const TERMS_MEMORY: usize = 256 << 20;
const LEAST_TERMS_MEMORY: usize = 16 << 20;

/// One thread's writer.
pub struct BlobWriter<'a> {
    transaction: &'a Transaction,
    memory: usize,
    /// All threads add to one pack, since each pack costs its readers a descriptor.
    pack: Arc<Mutex<Option<PackWriter>>>,
    terms: Option<Box<dyn TermWriter>>,
    written: Written,
}

/// A blob that has its number, and no content yet.
pub struct NewBlob<'w, 'a> {
    writer: &'w mut BlobWriter<'a>,
    id: BlobId,
    key: BlobKey,
}

impl NewBlob<'_, '_> {
    /// Stores and indexes its content.
    pub fn write(self, content: Content) -> Result<()> {
        self.writer.write(self.id, self.key, content)
    }
}

impl<'a> BlobWriter<'a> {
    /// As many writers as can work at once.
    pub fn one_per_core(transaction: &'a Transaction) -> Vec<Self> {
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let memory = (TERMS_MEMORY / threads).max(LEAST_TERMS_MEMORY);
        let pack = Arc::<Mutex<_>>::default();
        let writer = |_| Self {
            transaction,
            memory,
            pack: pack.clone(),
            terms: None,
            written: Written::default(),
        };
        (0..threads).map(writer).collect()
    }

    /// Shares `jobs` out among the writers' threads. The first failure stops them all.
    pub fn share<J: Send, T: Send>(
        writers: &mut [Self],
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut Self, J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let jobs = Mutex::new(Some(jobs));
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

    /// The blob for `key`. If it is new, `write` must hand its content to [`NewBlob::write`].
    pub fn add(
        &mut self,
        key: BlobKey,
        write: impl FnOnce(NewBlob<'_, 'a>) -> Result<()>,
    ) -> Result<BlobId> {
        let (id, is_new) = self.transaction.claim(key)?;
        if is_new {
            write(NewBlob { writer: self, id, key })?;
        }
        Ok(id)
    }

    fn write(&mut self, id: BlobId, key: BlobKey, content: Content) -> Result<()> {
        let (transaction, storage) = (self.transaction, self.transaction.storage());
        let facts = content.facts(key);
        let terms = match &mut self.terms {
            Some(terms) => terms,
            none => none.insert(storage.terms.create(transaction.new_part())?),
        };
        terms.add(&Document { blob: id, words: &content.words, analysis: &content.analysis })?;
        let record =
            Unpacked::new(content).and_then(|whole| whole.record(None)).at(&storage.root)?;
        let mut shared = self.pack.lock().expect("no holder panics");
        let pack = match &mut *shared {
            Some(pack) => pack,
            none => none.insert(PackWriter::create(storage, transaction.new_part())?),
        };
        pack.append(id, facts, None, &record)?;
        drop(shared);
        if let Some(full) = self.terms.take_if(|terms| terms.memory() > self.memory) {
            self.written.terms.push(full.finish()?);
        }
        Ok(())
    }

    /// Writes out all that the writers hold.
    pub fn finish_all(writers: Vec<Self>) -> Result<Vec<Written>> {
        let finish = |mut writer: Self| {
            let pack = writer.pack.lock().expect("no holder panics").take();
            writer.written.packs.extend(pack.map(PackWriter::finish).transpose()?);
            writer.written.terms.extend(writer.terms.map(TermWriter::finish).transpose()?);
            Ok(writer.written)
        };
        writers.into_par_iter().map(finish).collect()
    }
}
