//! How words and symbols are written as terms.
//!
//! A term is a name, a NUL, and what else is known, so one range of the dictionary gives all
//! the spellings and uses of a name, and a blob is listed once for each spelling.

use concord_model::words::fold;
use concord_model::{Kind, Name, Occurrence, Role};

use crate::records::codes::Coded;

/// Longer words are not indexed, and longer names are indexed by this many bytes.
pub const LONGEST_NAME: usize = 1000;

/// The word term of the blobs that have a longer word.
pub const OVERLONG: &[u8] = b"\0";

/// Capitals are written as a mask, seven letters to a byte, unless the suffix starts with these.
const ALL_CAPITALS: u8 = 0x80;
const SPELLED_OUT: u8 = 0x81;

pub fn write_word(key: &mut Vec<u8>, word: &str, occurrence: Occurrence) {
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

pub fn clip(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}

pub fn write_symbol(key: &mut Vec<u8>, name: &str, role: Role, kind: Kind, owner: &str) {
    let names = clip(name).bytes().chain([0]).chain(clip(owner).bytes());
    key.extend(names.chain([0, role.code(), kind.code()]));
}

/// The term of the blobs in which something derives from a class called `name`.
pub fn write_base(key: &mut Vec<u8>, name: &str) {
    key.extend(clip(name).bytes().chain([0]));
}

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
