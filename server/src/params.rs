//! The parameters in a URL's query string.

use std::str::FromStr;

use crate::error::{Error, Result};

#[derive(Clone, Default)]
pub struct Params(Vec<(String, String)>);

impl Params {
    pub fn parse(query: &str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    /// Forms send their empty fields too, so an empty value counts as none.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |(key, value)| key == name && !value.trim().is_empty())
            .map(|(_, value)| &value[..])
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| {
            Error::bad_request(format!("the parameter {name} is missing; add {name}=..."))
        })
    }

    /// `expected` says what a valid value is.
    pub fn parsed<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let parse = |value: &str| {
            value.parse().map_err(|_| {
                Error::bad_request(format!("{name}={value} is not valid; give {expected}"))
            })
        };
        self.get(name).map(parse).transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<usize>> {
        self.parsed(name, "a whole number")
    }

    pub fn only(&self, names: &[&str]) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(key, value)| names.contains(&&key[..]) && !value.is_empty())
                .cloned()
                .collect(),
        )
    }

    pub fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|(key, _)| key != name).cloned().collect())
    }

    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut params = self.without(name);
        params.0.push((name.into(), value.to_string()));
        params
    }

    pub fn encode(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish()
    }
}
