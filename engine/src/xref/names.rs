//! Where the names in a text are: what a source view links, and what a place points at.

use std::ops::Range;

use concord_indexer::Language;
use concord_indexer::syntax::RegionKind;
use concord_model::words::{word_end, words};

/// The names of `text`, in order. It must start outside comments and strings.
pub fn names(text: &str, language: Language) -> Vec<Range<usize>> {
    if language == Language::Llvm {
        return super::ir::names(text);
    }
    let syntax = language.syntax();
    let (mut names, mut at) = (Vec::new(), 0);
    let plain = |range: Range<usize>| {
        let found = words(&text[range.clone()])
            .map(move |word| range.start + word.start..range.start + word.end);
        found.filter(|word| is_name(text, word, language))
    };
    for region in syntax.regions(text).filter(|_| language.has_symbols()) {
        names.extend(plain(at..region.range.start));
        at = region.range.end;
        // TableGen's strings and code blocks hold C++.
        let content = &text[region.range.clone()];
        if language == Language::TableGen
            && region.kind == RegionKind::String
            && (content.starts_with('[') || content.contains("::"))
        {
            let is_cpp =
                |word: &Range<usize>| !Language::Cpp.syntax().is_keyword(&text[word.clone()]);
            names.extend(plain(region.range).filter(is_cpp));
        }
    }
    names.extend(plain(at..text.len()).filter(|_| language.has_symbols()));
    names
}

fn is_name(text: &str, word: &Range<usize>, language: Language) -> bool {
    let (before, name) = (&text[..word.start], &text[word.clone()]);
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    match language {
        Language::C | Language::Cpp => {
            let is_directive =
                before.trim_end_matches([' ', '\t']).strip_suffix('#').is_some_and(|lead| {
                    lead.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n')
                });
            name == "operator"
                || !(is_directive || name == "defined" || language.syntax().is_keyword(name))
        }
        Language::TableGen => {
            !before.ends_with(['!', '$']) && !language.syntax().is_keyword(name) && name != "NAME"
        }
        _ => !language.syntax().is_keyword(name),
    }
}

/// The word that covers the byte numbered `column`, from 1, of a line.
pub fn word_at(line: &str, column: u32) -> Range<usize> {
    let at = line.floor_char_boundary((column as usize).saturating_sub(1));
    concord_indexer::words::word_start(line, at)..word_end(line, at)
}
