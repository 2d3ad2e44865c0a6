//! The parameters in a URL's query string.

use std::str::FromStr;

use crate::error::{Error, Result};

/// Names and values, in their order. Pages read them by name, and pass them on in links.
#[derive(Clone, Default)]
pub struct Params(Vec<(String, String)>);

impl Params {
    /// Decodes a query string, without its `?`.
    pub fn parse(query: &str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    /// Each name with its value. Forms send their empty fields too, so a blank value counts as none.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self.0.iter().filter(|(_, value)| !value.trim().is_empty());
        given.map(|(name, value)| (&name[..], &value[..]))
    }

    /// Every value of `name`.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.pairs().filter(move |&(key, _)| key == name).map(|(_, value)| value)
    }

    /// The first value of `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    /// As [`Self::get`], where its absence refuses the request.
    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| missing(name))
    }

    /// `expected` says what a valid value is.
    pub fn parsed<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let parse = |value: &str| value.parse().map_err(|_| invalid(name, value, expected));
        self.get(name).map(parse).transpose()
    }

    /// The first value of `name`, as a whole number.
    pub fn number(&self, name: &str) -> Result<Option<usize>> {
        self.parsed(name, "a whole number")
    }

    /// Those of `names` that have a value.
    pub fn only(&self, names: &[&str]) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(key, value)| names.contains(&&key[..]) && !value.is_empty())
                .cloned()
                .collect(),
        )
    }

    /// All but `name`.
    pub fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|(key, _)| key != name).cloned().collect())
    }

    /// The same, with `value` as the only one of `name`.
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut params = self.without(name);
        params.0.push((name.into(), value.to_string()));
        params
    }

    /// As a query string, without its `?`.
    pub fn encode(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish()
    }
}

/// The refusal of a request that lacks the parameter `name`.
pub fn missing(name: &str) -> Error {
    Error::bad_request(format!("the parameter {name} is missing; add {name}=..."))
}

/// The refusal of a parameter's `value`. `expected` says what a valid one is.
pub fn invalid(name: &str, value: &str, expected: &str) -> Error {
    Error::bad_request(format!("{name}={value} is not valid; give {expected}"))
}
