//! Finds the strings that a program's message is made from.

use std::cmp::Reverse;

use concord_languages::resolve::Codebase;
use concord_languages::syntax::RegionKind;
use concord_model::{BlobSet, Budget, Categories, Kind, LineIndex, Place, Symbol};
use concord_store::{File, Tree};
use itertools::Itertools;

use super::target::{Target, TargetKind};
use super::wording::{Fit, Message, stem};
use crate::cores;
use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;
use crate::limits;
use crate::xref::identity::entity_of;

/// Files are read this many at a time, on all cores.
const BATCH: usize = 64;
/// Larger files are tables.
const FILE_BYTES: u64 = 4 << 20;
/// Strings with no more code than this between them may be parts of one message.
const BETWEEN_BYTES: usize = 120;

/// The strings of `trees` that fit `message` best. At most `bytes` of source are read.
pub fn formats(
    index: &Index,
    trees: &[&Tree],
    message: &Message,
    mut bytes: u64,
    budget: &Budget,
) -> Result<Vec<Target>> {
    let mut found: Vec<(Fit, File, Place)> = Vec::new();
    for batch in candidates(index, trees, message)?.chunks(BATCH) {
        // A file that has fewer of the words than the best string cannot have a better one.
        let most_shared = found.iter().map(|(fit, ..)| fit.prose).max().unwrap_or(0);
        let files = batch.iter().filter(|(held, _)| *held >= most_shared).map(|(_, file)| *file);
        let files = files.collect_vec();
        if files.is_empty() || bytes == 0 {
            break;
        }
        bytes = bytes.saturating_sub(files.iter().map(File::size).sum());
        for fits in cores::map(&files, |&file| fits_in(file, message, budget)) {
            found.extend(fits?);
        }
        found = found.into_iter().max_set_by_key(|(fit, ..)| (fit.score, fit.completeness == 0));
    }
    found.sort_by_key(|(fit, file, _)| (Reverse(*fit), file.categories().bits()));
    let is_sole = found.len() == 1;
    let target = |&(fit, file, place): &(Fit, File, Place)| {
        let target = Target::line(index, TargetKind::Message, file, place, budget)?;
        let certain = is_sole && fit.prose == message.prose().count();
        let target = Target { certain, ..target };
        // Where a record holds the message, its references are the code that gives it.
        let is_holder = |it: &Symbol| it.kind == Kind::Record && it.spans(place.line);
        Ok(match index.symbols(file.id)?.matching(is_holder).next() {
            Some(record) => target.of(&entity_of(index, &record, budget)?),
            None => target,
        })
    };
    found.iter().take(limits::PASTED_TARGETS).map(target).collect()
}

/// The source outside tests that has enough of the message's words, each after how many, most first.
fn candidates<'a>(
    index: &'a Index,
    trees: &[&Tree],
    message: &Message,
) -> Result<Vec<(usize, File<'a>)>> {
    let (snapshot, terms) = (index.snapshot(), index.snapshot().terms());
    let found =
        terms.whole_words(&message.prose().flat_map(|word| [word, stem(word)]).collect_vec())?;
    let lists = found
        .iter()
        .enumerate()
        .flat_map(|(at, words)| words.iter().map(move |word| (at / 2, &word.postings)));
    let (askers, lists): (Vec<_>, Vec<_>) = lists.unzip();
    let mut holding: Vec<BlobSet> = vec![snapshot.no_blobs(); found.len() / 2];
    terms.for_each_blob(lists, |list, blob| holding[askers[list]].insert(blob))?;

    let held = |id| holding.iter().filter(|blobs| blobs.contains(snapshot.blob_of(id))).count();
    let is_source = |file: &File| {
        file.language().has_symbols()
            && !file.categories().contains(Categories::TEST)
            && file.size() <= FILE_BYTES
    };
    let files = (trees.iter().flat_map(|tree| tree.file_ids().iter()))
        .map(|id| (held(id), id))
        .filter(|&(held, _)| held >= message.least_shared())
        .map(|(held, id)| (held, snapshot.file(id)))
        .filter(|(_, file)| is_source(file));
    // Tables of messages are mostly in the languages that code is generated from.
    let rank =
        |(held, file): &(usize, File)| (Reverse(*held), !file.language().profile().has_rules);
    Ok(files.sorted_by_key(rank).collect())
}

fn fits_in<'a>(
    file: File<'a>,
    message: &Message,
    budget: &Budget,
) -> Result<Vec<(Fit, File<'a>, Place)>> {
    let text = file.text(budget)?;
    let fit = |(start, format): (usize, String)| Some((message.fit(&format)?, start));
    let best = strings(file, &text).filter_map(fit).max_set_by_key(|(fit, _)| fit.score);
    let lines = (!best.is_empty()).then(|| LineIndex::new(&text));
    let placed = |(fit, start)| Some((fit, file, Place::new(lines.as_ref()?.place(start).line, 0)));
    Ok(best.into_iter().filter_map(placed).collect())
}

/// Each string of `text`, after where it starts. Those that only spaces part are one. So are those
/// that are joined with values, as by `<<` or `+`, with an argument for the values.
fn strings<'a>(file: File, text: &'a str) -> impl Iterator<Item = (usize, String)> + use<'a> {
    let regions = file.language().syntax().regions(text);
    // What spans lines by itself is documentation or code.
    let regions = regions.filter(|it| !text[it.range.clone()].contains('\n'));
    let mut strings =
        regions.filter(|it| it.kind == RegionKind::String).map(|it| it.range).peekable();
    let content = |range: std::ops::Range<usize>| {
        let quote = if text[range.clone()].ends_with('"') { '"' } else { '\'' };
        text[range].trim_matches(quote)
    };
    std::iter::from_fn(move || {
        let first = strings.next()?;
        let (mut format, mut end) = (content(first.clone()).to_owned(), first.end);
        let is_joined = |between: &str| {
            let code = between.trim_matches(|c: char| c.is_whitespace() || c == '\\');
            let is_sum = code.starts_with(['<', '+', '#']) && code.ends_with(['<', '+', '#']);
            code.is_empty() || (is_sum && code.len() <= BETWEEN_BYTES && !code.contains(';'))
        };
        while let Some(next) = strings.next_if(|next| is_joined(&text[end..next.start])) {
            format +=
                if text[end..next.start].contains(char::is_alphanumeric) { "%0 " } else { "" };
            end = next.end;
            format += content(next);
        }
        Some((first.start, format))
    })
}
