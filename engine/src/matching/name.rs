//! Decides which symbols a `defs:` term means.

use concord_model::{Kind, Symbol};
use concord_store::File;
use regex_automata::meta::Regex;

use super::phrase::TokenMatcher;
use super::regex::{compile, line_pattern, whole_word};
use crate::engine::Engine;
use crate::error::Result;
use crate::query::{Pattern, Term};
use crate::xref::Decl;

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

    pub fn fits_name(&self, name: &str) -> bool {
        match (&self.pattern, &self.token) {
            (Some(pattern), _) => pattern.is_match(name),
            (_, Some(token)) => token.matches(name),
            _ => name == self.prefix,
        }
    }

    pub fn compiled_bytes(&self) -> usize {
        self.pattern.as_ref().map_or(0, Regex::memory_usage)
    }

    /// Whether only the prefix itself fits.
    pub fn is_plain(&self) -> bool {
        self.pattern.is_none() && self.token.is_none()
    }

    pub fn fits_kind(&self, kind: Kind) -> bool {
        // A method is a function too.
        self.kinds.is_empty()
            || self.kinds.contains(&kind)
            || (kind == Kind::Method && self.kinds.contains(&Kind::Function))
    }

    pub fn definitions(&self, engine: &Engine, file: File) -> Result<Vec<Decl>> {
        let fits = |symbol: &Symbol| {
            symbol.is_definition() && self.fits_name(&symbol.name) && self.fits_kind(symbol.kind)
        };
        let mut definitions = Vec::new();
        for decl in engine.symbols(file.id)?.matching(fits) {
            // After `using namespace a`, the file writes `B::f` for `a::B::f`.
            let may_be_longer =
                decl.is_out_of_line() && self.qualifier.len() > decl.written_path().len();
            let qualified = if may_be_longer {
                engine.qualified_name(&decl)?
            } else {
                decl.home.table.qualified_name(&decl)
            };
            definitions.extend(is_within(&decl, &qualified, &self.qualifier).then_some(decl));
        }
        Ok(definitions)
    }
}

/// Whether `qualifier` is a tail of the scopes of `decl`, whose whole name is `qualified`. An empty
/// first part is the global scope.
pub fn is_within(decl: &Decl, qualified: &str, qualifier: &[String]) -> bool {
    let scopes = format!("::::{}", &qualified[..qualified.len() - decl.name.len()]);
    let wanted = format!("::{}::", qualifier.join("::"));
    // An enumerator may be named with or without its plain enum.
    let parent = decl.enclosing().filter(|parent| !parent.qualifies_members());
    qualifier.is_empty()
        || scopes.ends_with(&wanted)
        || parent.is_some_and(|parent| format!("{scopes}{}::", parent.name).ends_with(&wanted))
}

/// The scopes and the bare name of `a::b::name`, as the index spells it.
pub fn split_name(text: &str) -> (Vec<String>, String) {
    // `operator std::string` has a `::` of its own.
    let operator = text.find("operator ").unwrap_or(text.len());
    let (scopes, name) = text[..operator]
        .rfind("::")
        .map_or((None, text), |at| (Some(&text[..at]), &text[at + 2..]));
    let scopes =
        scopes.into_iter().flat_map(|scopes| scopes.split("::")).map(String::from).collect();
    let symbol =
        name.strip_prefix("operator ").filter(|rest| !rest.starts_with(char::is_alphabetic));
    (scopes, symbol.map_or(name.into(), |symbol| format!("operator{}", symbol.replace(' ', ""))))
}
