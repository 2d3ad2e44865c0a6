//! Questions about words and symbols, each put to the search engine as one batch.

use std::sync::Arc;

use concord_model::words::fold;
use concord_model::{BlobId, BlobSet, Kind, Name, Occurrence, Result, Role};
use itertools::Itertools;

use super::interface::{Keys, Limit, Lookup, Postings, TermReader};
use super::keys::{self, Field};
use crate::layout::PartId;

/// Where in a word a fragment must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placement {
    Whole,
    Start,
    End,
    Anywhere,
}

/// Part of a word, with its case folded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fragment {
    pub placement: Placement,
    pub text: String,
}

/// Asks for the words that hold a fragment.
pub struct WordQuery<'a> {
    pub fragment: &'a Fragment,
    /// Tests a word's folded form.
    pub wanted: &'a dyn Fn(&str) -> bool,
    /// More words than this are not worth listing. A whole word has no limit.
    pub limit: usize,
}

/// One spelling of a word, and blobs that use it in one way.
pub struct Word {
    pub spelling: Name,
    pub occurrence: Occurrence,
    pub postings: Postings,
}

/// One name, kind and role of a symbol, and blobs that have such a symbol.
pub struct SymbolTerm {
    pub name: Name,
    pub role: Role,
    pub kind: Kind,
    /// The innermost scope around it.
    pub owner: Name,
    pub postings: Postings,
}

/// The terms of one state of an index. A batch of questions has its answers in the same order.
pub struct Terms {
    reader: Arc<dyn TermReader>,
    /// If given, no other blob is listed or counted, and a term that only others have is absent.
    visible: Option<BlobSet>,
}

impl Terms {
    /// Words longer than this many bytes are not indexed, and names are cut to it.
    pub const LONGEST_NAME: usize = keys::LONGEST_NAME;

    /// All that `reader` has.
    pub(crate) fn new(reader: Arc<dyn TermReader>) -> Self {
        Self { reader, visible: None }
    }

    /// The terms as they would be if there were no blobs but the `visible` ones.
    pub(crate) fn restricted(&self, visible: BlobSet) -> Self {
        Self { reader: self.reader.clone(), visible: Some(visible) }
    }

    /// The same view, of the reader that `wrap` makes of its own.
    pub(crate) fn through<R: TermReader + 'static>(
        &self,
        wrap: impl FnOnce(Arc<dyn TermReader>) -> R,
    ) -> Self {
        Self { reader: Arc::new(wrap(self.reader.clone())), visible: self.visible.clone() }
    }

    /// Fails if the search engine could not answer now.
    pub(crate) fn check(&self) -> Result<()> {
        self.reader.check()
    }

    /// Each part, with its blobs.
    pub(crate) fn parts(&self) -> Vec<(PartId, &[BlobId])> {
        self.reader.parts()
    }

    /// The words that each query asks for, or `None` if there are more than its limit. Words too
    /// long to index are not among them: see [`Self::add_overlong`].
    pub fn words(&self, queries: &[WordQuery]) -> Result<Vec<Option<Vec<Word>>>> {
        let lookups = queries.iter().map(|&WordQuery { fragment, wanted, limit }| {
            let (text, limit) = (&fragment.text, Limit::GiveUpPast(limit));
            let (keys, limit) = match fragment.placement {
                Placement::Whole => (Keys::StartingWith(format!("{text}\0")), Limit::None),
                Placement::Start => (Keys::StartingWith(text.clone()), limit),
                Placement::End => (Keys::NameEndingWith(text), limit),
                Placement::Anywhere => (Keys::NameHolding(text), limit),
            };
            Lookup { field: Field::Words, keys, wanted, limit }
        });
        self.find(&lookups.collect_vec(), word)
    }

    /// Each of `texts` as a whole word, in all its spellings.
    pub fn whole_words(&self, texts: &[&str]) -> Result<Vec<Vec<Word>>> {
        let whole = |text: &&str| Fragment { placement: Placement::Whole, text: fold(text) };
        let fragments = texts.iter().map(whole).collect_vec();
        let query = |fragment| WordQuery { fragment, wanted: &|_| true, limit: usize::MAX };
        Ok(self.words(&fragments.iter().map(query).collect_vec())?.into_iter().flatten().collect())
    }

    /// The first `most` words whose folded form starts with `prefix`, and maybe more.
    pub fn first_words(&self, prefix: &str, most: usize) -> Result<Vec<Word>> {
        let all = Lookup::all(Field::Words, Keys::StartingWith(prefix.into()));
        self.find_one(Lookup { limit: Limit::First(most), ..all }, word)
    }

    /// The symbols of each name. The empty name gives one term for each kind and role.
    pub fn symbols_named(&self, names: &[&str]) -> Result<Vec<Vec<SymbolTerm>>> {
        let lookup = |name: &&str| {
            Lookup::all(Field::Symbols, Keys::StartingWith(format!("{}\0", keys::clip(name))))
        };
        let found = self.find(&names.iter().map(lookup).collect_vec(), symbol)?;
        Ok(found.into_iter().flatten().collect())
    }

    /// The symbols named `name` whose innermost scope is named `owner`.
    pub fn symbols_in(&self, owner: &str, name: &str) -> Result<Vec<SymbolTerm>> {
        let prefix = format!("{}\0{}\0", keys::clip(name), keys::clip(owner));
        self.symbols_starting_with(&prefix, |_| true)
    }

    /// The same, by way of all symbols of that name, which a reader that keeps its answers may have.
    pub fn symbols_in_among_all(&self, owner: &str, name: &str) -> Result<Vec<SymbolTerm>> {
        let all = self.symbols_named(&[name])?.into_iter().flatten();
        Ok(all.filter(|symbol| symbol.owner == keys::clip(owner)).collect())
    }

    /// The symbols whose names start with `prefix` and are `wanted`.
    pub fn symbols_starting_with(
        &self,
        prefix: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<SymbolTerm>> {
        let all = Lookup::all(Field::Symbols, Keys::StartingWith(prefix.into()));
        self.find_one(Lookup { wanted: &wanted, ..all }, symbol)
    }

    /// For each name, the blobs in which something derives from a class of that name.
    pub fn deriving(&self, names: &[&str]) -> Result<Vec<Vec<BlobId>>> {
        let lookup = |name: &&str| Lookup::all(Field::Symbols, Keys::Exactly(keys::base(name)));
        let (mut askers, mut lists) = (Vec::new(), Vec::new());
        let lookups = names.iter().map(lookup).collect_vec();
        self.reader.find(&lookups, self.visible.as_ref(), &mut |asker, _, postings| {
            askers.push(asker);
            lists.push(postings);
        })?;
        let mut blobs = vec![Vec::new(); names.len()];
        self.for_each_blob(&lists, |list, blob| blobs[askers[list]].push(blob))?;
        Ok(blobs)
    }

    /// Adds the blobs that have a word too long to index.
    pub fn add_overlong(&self, blobs: &mut BlobSet) -> Result<()> {
        let lookup = Lookup::all(Field::Words, Keys::Exactly(keys::OVERLONG.into()));
        self.add_blobs(&self.find_one(lookup, |_, postings| Some(postings))?, blobs)
    }

    /// Adds the blobs of all `lists`.
    pub fn add_blobs<'a>(
        &self,
        lists: impl IntoIterator<Item = &'a Postings>,
        blobs: &mut BlobSet,
    ) -> Result<()> {
        self.for_each_blob(lists, |_, blob| blobs.insert(blob))
    }

    /// Visits each blob of each list, after that list's number. Some may no longer be in any tree.
    pub fn for_each_blob<'a>(
        &self,
        lists: impl IntoIterator<Item = &'a Postings>,
        mut visit: impl FnMut(usize, BlobId),
    ) -> Result<()> {
        self.reader.read(&Vec::from_iter(lists), self.visible.as_ref(), &mut |list, blobs| {
            blobs.iter().for_each(|&blob| visit(list, blob));
        })
    }

    fn find<T>(
        &self,
        lookups: &[Lookup],
        decode: impl Fn(&[u8], Postings) -> Option<T>,
    ) -> Result<Vec<Option<Vec<T>>>> {
        let mut found = lookups.iter().map(|_| Vec::new()).collect_vec();
        let answered = self.reader.find(lookups, self.visible.as_ref(), &mut |at, key, list| {
            found[at].extend(decode(key, list));
        })?;
        Ok(answered.into_iter().zip(found).map(|(is_whole, all)| is_whole.then_some(all)).collect())
    }

    fn find_one<T>(
        &self,
        lookup: Lookup,
        decode: impl Fn(&[u8], Postings) -> Option<T>,
    ) -> Result<Vec<T>> {
        Ok(self.find(&[lookup], decode)?.remove(0).unwrap_or_default())
    }
}

fn word(key: &[u8], postings: Postings) -> Option<Word> {
    let (spelling, occurrence) = keys::read_word(key)?;
    Some(Word { spelling, occurrence, postings })
}

fn symbol(key: &[u8], postings: Postings) -> Option<SymbolTerm> {
    let (name, role, kind, owner) = keys::read_symbol(key)?;
    Some(SymbolTerm { name: name.into(), role, kind, owner: owner.into(), postings })
}
