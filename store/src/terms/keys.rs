//! How words and symbols are written as terms.
//!
//! A term is a name, a NUL, and what else is known, so one range of the dictionary gives all
//! the spellings and uses of a name, and a blob is listed once for each spelling.

use concord_model::words::fold;
use concord_model::{Analysis, BlobId, Kind, Name, Occurrence, Role, Symbol};
use rustc_hash::FxHashMap;

use crate::records::codes::Coded;

/// Longer words are not indexed, and longer names are indexed by this many bytes.
pub const LONGEST_NAME: usize = 1000;

/// The word term of the blobs that have a longer word.
pub const OVERLONG: &[u8] = b"\0";

/// Capitals are written as a mask, seven letters to a byte, unless the suffix starts with these.
const ALL_CAPITALS: u8 = 0x80;
const SPELLED_OUT: u8 = 0x81;

/// The two dictionaries of terms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Words,
    Symbols,
}

/// What is indexed of one blob.
pub struct Document<'a> {
    pub blob: BlobId,
    pub words: &'a FxHashMap<&'a str, Occurrence>,
    pub analysis: &'a Analysis,
}

impl Document<'_> {
    /// Visits the key of each of its terms, some more than once.
    pub fn for_each_key(&self, mut visit: impl FnMut(Field, &[u8])) {
        let mut key = Vec::new();
        for (word, &occurrence) in self.words {
            key.clear();
            if word.len() > LONGEST_NAME {
                key.extend(OVERLONG);
            } else {
                write_word(&mut key, word, occurrence);
            }
            visit(Field::Words, &key);
        }
        for symbol in self.analysis.symbols.iter().filter(|symbol| symbol.is_named_by_lookup()) {
            let owner = self.analysis.scope_path(symbol).pop().unwrap_or_default();
            // The term with no name lists the blobs that have any symbol of this kind.
            for (name, owner) in [(symbol.name.as_str(), owner), ("", "")] {
                key.clear();
                write_symbol(&mut key, name, symbol.role, symbol.kind, owner);
                visit(Field::Symbols, &key);
            }
        }
        let declared =
            self.analysis.symbols.iter().filter(|it| it.role != Role::Lookup || it.may_derive());
        for name in declared.flat_map(Symbol::base_words) {
            visit(Field::Symbols, &base(name));
        }
    }
}

fn write_word(key: &mut Vec<u8>, word: &str, occurrence: Occurrence) {
    if !word.is_ascii() {
        key.extend(
            fold(word).bytes().chain([0, occurrence.code(), SPELLED_OUT]).chain(word.bytes()),
        );
        return;
    }
    key.extend(word.bytes().map(|byte| byte.to_ascii_lowercase()).chain([0, occurrence.code()]));
    let Some(last_capital) = word.bytes().rposition(|byte| byte.is_ascii_uppercase()) else {
        return;
    };
    if word.bytes().any(|byte| byte.is_ascii_lowercase()) {
        let mask = |letters: &[u8]| {
            letters.iter().rfold(0, |mask, c| mask << 1 | u8::from(c.is_ascii_uppercase()))
        };
        key.extend(word.as_bytes()[..=last_capital].chunks(7).map(mask));
    } else {
        key.push(ALL_CAPITALS);
    }
}

/// The name of a term, and what follows its NUL.
pub fn split(key: &[u8]) -> Option<(&str, &[u8])> {
    let end = memchr::memchr(0, key)?;
    Some((str::from_utf8(&key[..end]).ok()?, &key[end + 1..]))
}

/// The name of a term.
pub fn name_of(key: &[u8]) -> Option<&str> {
    split(key).map(|(name, _)| name)
}

/// The spelling and the use that a word's key stands for.
pub fn read_word(key: &[u8]) -> Option<(Name, Occurrence)> {
    let (folded, [occurrence, case @ ..]) = split(key)? else { return None };
    let occurrence = Occurrence::from_code(*occurrence)?;
    let spelling = match case {
        [ALL_CAPITALS] => Name::from(folded).to_ascii_uppercase(),
        [SPELLED_OUT, spelling @ ..] => Name::from_utf8(spelling).ok()?,
        mask => {
            let is_capital =
                |at: usize| mask.get(at / 7).is_some_and(|byte| byte >> (at % 7) & 1 == 1);
            folded
                .char_indices()
                .map(|(at, c)| if is_capital(at) { c.to_ascii_uppercase() } else { c })
                .collect()
        }
    };
    Some((spelling, occurrence))
}

/// As much of `name` as is indexed.
pub fn clip(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}

fn write_symbol(key: &mut Vec<u8>, name: &str, role: Role, kind: Kind, owner: &str) {
    let names = clip(name).bytes().chain([0]).chain(clip(owner).bytes());
    key.extend(names.chain([0, role.code(), kind.code()]));
}

/// The term of the blobs in which something derives from a class called `name`.
pub fn base(name: &str) -> Vec<u8> {
    clip(name).bytes().chain([0]).collect()
}

/// The name, role, kind and owner in a symbol's key. `None` for the key of a [`base`].
pub fn read_symbol(key: &[u8]) -> Option<(&str, Role, Kind, &str)> {
    let (name, rest) = split(key)?;
    let (owner, [role, kind]) = split(rest)? else { return None };
    Some((name, Role::from_code(*role)?, Kind::from_code(*kind)?, owner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_keeps_its_spelling() {
        for word in
            ["low", "UP_2", "getSetCCResultType", "aaaaaaaaaaaaaaB", "Größe", "\u{212A}", "42"]
        {
            let mut key = Vec::new();
            write_word(&mut key, word, Occurrence::Reference);
            assert_eq!(read_word(&key), Some((word.into(), Occurrence::Reference)));
            assert_eq!(split(&key).unwrap().0, fold(word));
        }
    }
}
