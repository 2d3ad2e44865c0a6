//! Makes a file's bytes into what the store keeps: its text in blocks, its words and its symbols.

use concord_languages::Language;
use concord_model::unspaced::embedded_words;
use concord_model::words::words;
use concord_model::{Analysis, BlobId, Error, Occurrence, Result};
use concord_store::{BlobFacts, BlobKey, BlobWriter, Blobs, Content, Marks};
use encoding_rs::Encoding;
use itertools::Itertools;
use memchr::memchr;
use rustc_hash::FxHashMap;

use crate::panics::{Stage, guarded};
use crate::{categories, text};

/// A block ends at the first line end past this size that is outside comments and strings.
const BLOCK_BYTES: usize = 64 << 10;

/// The blob of a file's bytes. They are analysed only if the index does not hold them yet.
pub fn add(
    writer: &mut BlobWriter,
    bytes: &[u8],
    language: Language,
    encoding: &'static Encoding,
) -> Result<BlobId> {
    let language = language.or_of_script(bytes);
    writer.add(BlobKey::new(bytes, language.id(), encoding.name()), |blob| {
        let decoded = text::decode(bytes, encoding);
        let mut marks = Marks::empty();
        marks.set(Marks::BINARY, decoded.is_none());
        marks.set(Marks::REPLACED_BYTES, decoded.as_ref().is_some_and(|text| text.replaced_bytes));
        let decoded = decoded.filter(|_| !language.is_pointer());
        let text = decoded.as_ref().map_or("", |decoded| &decoded.text);
        blob.write(analysed(bytes, text, language, marks))
    })
}

/// Analyses and stores anew a content that the index held. `None` if it is lost to damage.
pub fn add_again(writer: &mut BlobWriter, old: &Blobs, blob: BlobId) -> Result<Option<BlobId>> {
    if !old.contains(blob) {
        return Ok(None);
    }
    let (bytes, text) = match old.get(blob).and_then(|blob| Ok((blob.bytes()?, blob.text()?))) {
        Err(Error::Damaged { .. }) => return Ok(None),
        read => read?,
    };
    let BlobFacts { key, marks, .. } = *old.facts(blob);
    let language = Language::from_id(key.language).or_of_script(&bytes);
    let key = BlobKey { language: language.id(), ..key };
    let id = writer.add(key, |blob| blob.write(analysed(&bytes, &text, language, marks)))?;
    Ok(Some(id))
}

/// Stores the symbols that linking gave a file, as a blob with no text. Its bytes are what a
/// compiler's index says of the file.
pub fn add_linked(
    writer: &mut BlobWriter,
    key: BlobKey,
    imported: &[u8],
    analysis: impl FnOnce() -> Result<Analysis>,
) -> Result<BlobId> {
    let language = Language::from_id(key.language);
    writer.add(key, |blob| blob.write(content(imported, "", language, analysis()?, Marks::empty())))
}

/// A file whose language fails on it is stored as plain text, with a note.
pub fn analysed<'a>(
    bytes: &'a [u8],
    text: &'a str,
    language: Language,
    marks: Marks,
) -> Content<'a> {
    let outcome = guarded(Stage::Analysis, || {
        #[cfg(test)]
        crate::panics::inject(Stage::Analysis, text);
        content(bytes, text, language, language.analyse(text), marks)
    });
    outcome.unwrap_or_else(|cause| {
        content(bytes, text, Language::Plain, Analysis::without_symbols(cause), marks)
    })
}

fn content<'a>(
    bytes: &'a [u8],
    text: &'a str,
    language: Language,
    analysis: Analysis,
    marks: Marks,
) -> Content<'a> {
    Content {
        bytes,
        text,
        blocks: split(text, language).collect(),
        words: distinct_words(text, language, &analysis),
        analysis,
        marks,
        categories: categories::of_text(text),
    }
}

/// Cuts `text` into blocks that start outside comments and strings, so that each scans the same
/// alone as it does in its file.
fn split(text: &str, language: Language) -> impl Iterator<Item = &str> {
    let mut regions = language.syntax().regions(text).peekable();
    let mut start = 0;
    std::iter::from_fn(move || {
        let mut end = start + BLOCK_BYTES;
        loop {
            let line_end = text.as_bytes().get(end..).and_then(|rest| memchr(b'\n', rest));
            let Some(line_end) = line_end.map(|at| end + at) else {
                end = text.len();
                break;
            };
            while regions.next_if(|region| region.range.end <= line_end).is_some() {}
            end = line_end + 1;
            match regions.peek() {
                Some(region) if region.range.start < line_end => end = region.range.end,
                _ => break,
            }
        }
        let block = &text[std::mem::replace(&mut start, end)..end];
        (!block.is_empty()).then_some(block)
    })
}

fn distinct_words<'a>(
    text: &'a str,
    language: Language,
    analysis: &Analysis,
) -> FxHashMap<&'a str, Occurrence> {
    let mut found =
        FxHashMap::with_capacity_and_hasher((text.len() / 32).min(4096), Default::default());
    let mut add = |text: &'a str, occurrence: Occurrence| {
        for word in words(text) {
            let known = found.entry(&text[word]).or_insert(occurrence);
            *known = occurrence.max(*known);
        }
    };
    let mut at = 0;
    if !language.prose_refers() {
        for region in language.syntax().regions(text) {
            add(&text[at..region.range.start], Occurrence::Reference);
            at = region.range.end;
            add(&text[region.range], Occurrence::Prose);
        }
    }
    add(&text[at..], Occurrence::Reference);
    for symbol in analysis.symbols.iter().filter(|symbol| symbol.is_definition()) {
        if let Some(occurrence) = found.get_mut(symbol.name.as_str()) {
            *occurrence = Occurrence::Definition;
        }
    }
    if !text.is_ascii() {
        // These count as prose, since no identifier is spelled so.
        let runs = found.keys().copied().filter(|run| !run.is_ascii()).collect_vec();
        for word in runs.iter().flat_map(|&run| embedded_words(run).map(|word| &run[word])) {
            found.entry(word).or_insert(Occurrence::Prose);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_never_start_within_a_comment() {
        let line = "int filler;\n";
        let lines = line.repeat(BLOCK_BYTES / line.len());
        let text = format!("{lines}/*\n{lines}*/ /*\n*/\n{lines}{lines}last");
        let blocks: Vec<_> = split(&text, Language::Cpp).collect();
        assert_eq!(blocks.concat(), text);
        assert_eq!(blocks.len(), 3);
        assert!(blocks[0].ends_with("*/ /*\n*/\n"));
    }
}
