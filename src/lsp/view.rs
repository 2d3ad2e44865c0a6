//! Maps places between the editor's text of a file and the indexed one, which may be older.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use concord_engine::words::{word_end, word_start};
use concord_engine::{Budget, LineMap, Place};
use concord_questions::editor::{Answer, Ask, Spot, Subject};
use quick_cache::sync::Cache;
use reqwest::Url;

use super::client::Client;
use super::text::{Position, Span, Text};
use super::workspace::{Answerer, Documents};

/// So many files are kept for a request, and so many indexed texts for all.
const KEPT_FILES: usize = 32;

/// A digest and its text, by their path.
static INDEXED: LazyLock<Cache<String, Arc<(String, String)>>> =
    LazyLock::new(|| Cache::new(KEPT_FILES));

/// The workspace as one request sees it.
pub struct View<'a> {
    pub client: Client,
    answerer: Answerer<'a>,
    documents: HashMap<String, (Url, Arc<Text>)>,
    budget: &'a Budget,
    files: RefCell<HashMap<String, Option<Rc<LocalFile>>>>,
}

/// A file as the editor has it, or would if it opened it.
struct LocalFile {
    uri: Url,
    text: Arc<Text>,
    likeness: OnceCell<Likeness>,
}

/// How the indexed text of a file compares.
enum Likeness {
    Same,
    Differs(LineMap),
    NotIndexed,
}

impl<'a> View<'a> {
    /// With the `documents` that were open when the request came.
    pub fn new(
        client: Client,
        answerer: Answerer<'a>,
        documents: &Documents,
        budget: &'a Budget,
    ) -> Self {
        let documents = documents.iter().filter_map(|(file, text)| {
            Some((answerer.mapping.path_of(file)?, (Url::from_file_path(file).ok()?, text.clone())))
        });
        Self { client, documents: documents.collect(), answerer, budget, files: RefCell::default() }
    }

    /// The answer to a question about the workspace.
    pub fn ask(&self, ask: Ask) -> Result<Answer> {
        self.answerer.ask(ask, self.budget)
    }

    /// The path in the tree of the file at `uri`. `None` if it is outside.
    pub fn path_of(&self, uri: &str) -> Option<String> {
        self.answerer.mapping.path_of(&Url::parse(uri).ok()?.to_file_path().ok()?)
    }

    /// `None` if the checkout has no such file.
    fn file(&self, path: &str) -> Option<Rc<LocalFile>> {
        let read = || {
            let file = self.answerer.mapping.root.join(path);
            let is_inside = !path.starts_with('/') && path.split('/').all(|step| step != "..");
            let bytes =
                std::fs::read(Some(&file).filter(|file| is_inside && file.is_file())?).ok()?;
            let text = Text::new(concord_indexer::editing::text_of(&bytes));
            Some((Url::from_file_path(file).ok()?, Arc::new(text)))
        };
        let mut files = self.files.borrow_mut();
        if files.len() >= KEPT_FILES && !files.contains_key(path) {
            files.clear();
        }
        let file = files.entry(path.into()).or_insert_with(|| {
            let (uri, text) = self.documents.get(path).cloned().or_else(read)?;
            Some(Rc::new(LocalFile { uri, text, likeness: OnceCell::new() }))
        });
        file.clone()
    }

    fn likeness<'f>(&self, path: &str, file: &'f LocalFile) -> Result<&'f Likeness> {
        if let Some(known) = file.likeness.get() {
            return Ok(known);
        } else if self.answerer.has_open_text(path) {
            return Ok(&Likeness::Same);
        }
        let known = INDEXED.get(path).unwrap_or_default();
        let Answer { digest, text, .. } =
            self.ask(Ask::Text { path: path.into(), known: known.0.clone() })?;
        let is_indexed = !digest.is_empty();
        let indexed = text.map_or(known, |text| Arc::new((digest, text)));
        INDEXED.insert(path.into(), indexed.clone());
        let likeness = match [&indexed.1[..], &file.text.whole] {
            _ if !is_indexed => Likeness::NotIndexed,
            [old, new] if old == new => Likeness::Same,
            texts => Likeness::Differs(LineMap::new(texts, self.budget)?),
        };
        Ok(file.likeness.get_or_init(|| likeness))
    }

    /// What the index is to be asked about, for a `position` in the editor.
    pub fn subject(&self, path: &str, position: Position) -> Result<Option<Subject>> {
        let Some(file) = self.file(path) else { return Ok(None) };
        let place = file.text.place(position, self.client.encoding);
        let line = match self.likeness(path, &file)? {
            Likeness::Same => Some(place.line),
            Likeness::Differs(lines) => lines.old_line(place.line),
            Likeness::NotIndexed => None,
        };
        let (text, at) = (file.text.line(place.line), place.offset_in_line());
        let (mut start, end) = (word_start(text, at), word_end(text, at));
        // A caret just after a name is on that name.
        let column = if start < end {
            place.column.min(text.floor_char_boundary(end - 1) as u32 + 1)
        } else {
            place.column
        };
        while start < end
            && let Some(before) = text[..start].strip_suffix("::")
        {
            start = word_start(before, before.len());
        }
        Ok(match line {
            Some(line) => Some(Subject::At { line, column }),
            None => (start < end).then(|| Subject::Spelled(text[start..end].into())),
        })
    }

    /// Where the editor has `spot`. `None` if its file is gone.
    pub fn locate(&self, spot: &Spot) -> Result<Option<(String, Span)>> {
        self.budget.check().map_err(concord_engine::Error::from)?;
        let Some(file) = self.file(&spot.path) else { return Ok(None) };
        let is_there = spot.bytes == 0 || spot.text.as_deref() == Some(file.text.line(spot.line));
        let line = if is_there { spot.line } else { self.moved(&spot.path, &file, spot.line)? };
        let span = file.text.span(Place::new(line, spot.column), spot.bytes, self.client.encoding);
        Ok(Some((file.uri.to_string(), span)))
    }

    /// Where the editor has all of some indexed `lines`.
    pub fn locate_lines(&self, path: &str, lines: [u32; 2]) -> Result<Span> {
        let Some(file) = self.file(path) else { return Ok(Span::default()) };
        let whole = |line| -> Result<Span> {
            Ok(file.text.span(
                Place::new(self.moved(path, &file, line)?, 1),
                usize::MAX,
                self.client.encoding,
            ))
        };
        Ok(Span { start: whole(lines[0])?.start, end: whole(lines[1])?.end })
    }

    fn moved(&self, path: &str, file: &LocalFile, line: u32) -> Result<u32> {
        Ok(match self.likeness(path, file)? {
            Likeness::Differs(lines) => lines.new_line(line),
            Likeness::Same | Likeness::NotIndexed => line,
        })
    }
}
