//! Decides which symbols a `defs:` term means.

use concord_model::Kind;
use regex_automata::meta::Regex;

use super::phrase::TokenMatcher;
use super::regex::{compile, line_pattern, whole_word};
use crate::error::Result;
use crate::qualified::split_name;
use crate::query::{Pattern, Term};

/// Tests the names and kinds of symbols.
pub struct NameMatcher {
    /// The scopes that the name must be in, outermost first. An empty first one is the global scope.
    pub qualifier: Vec<String>,
    /// The name, or else what all the names that fit start with.
    pub prefix: String,
    pattern: Option<Regex>,
    token: Option<TokenMatcher>,
    kinds: Vec<Kind>,
}

impl NameMatcher {
    /// Compiles a `defs:` term.
    pub fn new(term: &Term) -> Result<Self> {
        if let Pattern::Phrase(phrase) = &term.pattern {
            let token =
                phrase.tokens.first().map(|token| TokenMatcher::new(token, true)).transpose()?;
            return Ok(Self {
                qualifier: Vec::new(),
                prefix: String::new(),
                pattern: None,
                token,
                kinds: term.kinds.clone(),
            });
        }
        let (qualifier, name) = match &term.pattern {
            Pattern::Regex(source) => (Vec::new(), source.clone()),
            pattern => split_name(pattern.text()),
        };
        let pattern = match &term.pattern {
            Pattern::Regex(source) => Some(compile(&line_pattern(source, term.exact_case)?)?),
            Pattern::Wildcard(_) => Some(whole_word(&name, term.exact_case)?),
            _ if term.exact_case => None,
            _ => {
                Some(compile(&line_pattern(&format!("^{}$", regex_syntax::escape(&name)), false)?)?)
            }
        };
        let prefix = match &term.pattern {
            Pattern::Wildcard(_) if term.exact_case => {
                name.split(['*', '?']).next().unwrap_or_default().into()
            }
            _ if pattern.is_some() => String::new(),
            _ => name,
        };
        Ok(Self { qualifier, prefix, pattern, token: None, kinds: term.kinds.clone() })
    }

    /// Whether a bare name fits, whatever its scopes are.
    pub fn fits_name(&self, name: &str) -> bool {
        match (&self.pattern, &self.token) {
            (Some(pattern), _) => pattern.is_match(name),
            (_, Some(token)) => token.matches(name),
            _ => name == self.prefix,
        }
    }

    /// How much memory its regex takes.
    pub fn compiled_bytes(&self) -> usize {
        self.pattern.as_ref().map_or(0, Regex::memory_usage)
    }

    /// Whether only the prefix itself fits.
    pub fn is_plain(&self) -> bool {
        self.pattern.is_none() && self.token.is_none()
    }

    /// Whether the term's `kind:` allows `kind`.
    pub fn fits_kind(&self, kind: Kind) -> bool {
        // A method is a function too.
        self.kinds.is_empty()
            || self.kinds.contains(&kind)
            || (kind == Kind::Method && self.kinds.contains(&Kind::Function))
    }
}
