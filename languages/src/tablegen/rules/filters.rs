//! What a rule can do to a value on its way into a name.

use itertools::Itertools;
use regex::Regex;

use crate::tablegen::parse::tree::{Id, id};

/// How many alternatives of an instruction's text are read, as in `{att|intel}` or `add{l}`.
const ASSEMBLY_VARIANTS: usize = 2;

/// One stage of a pipeline.
pub enum Filter {
    /// Keeps a record that derives from one of these classes.
    Is(Vec<Id>),
    /// Gives 1 if the record has the field, whatever its value.
    Exists,
    /// Keeps the regex's first group, or else all that it matches.
    Match(Regex),
    Replace(Regex, String),
    /// `lower_bound` becomes `LowerBound`.
    Camel,
    LowerFirst,
    UpperFirst,
    /// The first word of an instruction's text, in each variant of the syntax.
    Mnemonics,
}

impl Filter {
    /// Fails with the cause if `text` is not a filter.
    pub fn new(text: &str) -> Result<Self, String> {
        let regex = |source| Regex::new(source).map_err(|_| format!("{source:?} is no regex"));
        Ok(match text.split_whitespace().collect_vec()[..] {
            ["is", ref classes @ ..] if !classes.is_empty() => {
                Self::Is(classes.iter().map(|class| id(class)).collect())
            }
            ["exists"] => Self::Exists,
            ["match", source] => Self::Match(regex(source)?),
            ["replace", source] => Self::Replace(regex(source)?, String::new()),
            ["replace", source, new] => Self::Replace(regex(source)?, new.into()),
            ["camel"] => Self::Camel,
            ["lower_first"] => Self::LowerFirst,
            ["upper_first"] => Self::UpperFirst,
            ["mnemonics"] => Self::Mnemonics,
            _ => {
                return Err(format!(
                    "{text:?} is no filter; use `is CLASS`, `exists`, `match REGEX`, \
                     `replace REGEX TEXT`, `camel`, `lower_first`, `upper_first` or `mnemonics`"
                ));
            }
        })
    }

    /// What it makes of `text`, which may be nothing or several texts.
    pub fn apply(&self, text: &str) -> Vec<String> {
        match self {
            Self::Is(_) | Self::Exists => Vec::new(),
            Self::Match(regex) => {
                let found = regex.captures(text).and_then(|found| found.get(1).or(found.get(0)));
                Vec::from_iter(found.map(|found| found.as_str().into()))
            }
            Self::Replace(regex, new) => vec![regex.replace_all(text, new).into()],
            Self::Camel => vec![camel(text)],
            Self::LowerFirst => vec![with_first(text, char::to_ascii_lowercase)],
            Self::UpperFirst => vec![with_first(text, char::to_ascii_uppercase)],
            Self::Mnemonics => {
                let all = (0..ASSEMBLY_VARIANTS).filter_map(|variant| mnemonic(text, variant));
                all.unique().collect()
            }
        }
    }
}

fn with_first(text: &str, change: fn(&char) -> char) -> String {
    let mut rest = text.chars();
    rest.next().as_ref().map(change).into_iter().chain(rest).collect()
}

/// An underscore stays unless a small letter follows it, as in MLIR.
fn camel(text: &str) -> String {
    let mut words = text.split('_');
    let mut all = with_first(words.next().unwrap_or_default(), char::to_ascii_uppercase);
    for word in words {
        if !word.starts_with(|c: char| c.is_ascii_lowercase()) {
            all.push('_');
        }
        all += &with_first(word, char::to_ascii_uppercase);
    }
    all
}

/// The first word of `text` in one variant, in small letters. An operand ends it, as in `b${cc}`.
fn mnemonic(text: &str, variant: usize) -> Option<String> {
    // Which alternative is being read, within braces.
    let (mut word, mut alternative) = (String::new(), None);
    for c in text.trim_start().chars() {
        match (c, alternative) {
            ('{', None) => alternative = Some(0),
            ('|', Some(number)) => alternative = Some(number + 1),
            ('}', Some(_)) => alternative = None,
            (_, Some(number)) if number != variant => {}
            _ if c.is_ascii_alphanumeric() || matches!(c, '_' | '.') => word.push(c),
            // The dot of `b.$cc` is no part of the mnemonic, and that of `and.` is.
            ('$', _) => {
                word.truncate(word.trim_end_matches('.').len());
                break;
            }
            _ => break,
        }
    }
    let word = word.to_ascii_lowercase();
    word.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(word)
}
