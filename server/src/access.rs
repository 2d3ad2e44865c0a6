//! Who a request is from, and which trees they may see.

use std::net::IpAddr;
use std::path::Path;

use axum::http::{HeaderMap, StatusCode, header};
use concord_engine::{IndexError, Tree};
use concord_indexer::toml_file;
use globset::{Glob, GlobSet};
use headers::authorization::Basic;
use headers::{Authorization, HeaderMapExt};
use ipnet::IpNet;
use itertools::Itertools;
use serde::Deserialize;
use subtle::ConstantTimeEq;

use crate::error::{Error, Result};

const SHORTEST_SECRET: usize = 16;

/// An access file: the ways to sign in, and who may see which trees.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Access {
    /// Whether someone who is not known may see the trees that have no limit.
    #[serde(default)]
    anonymous: bool,
    proxy: Option<Proxy>,
    #[serde(default, rename = "token")]
    tokens: Vec<Token>,
    #[serde(default, rename = "limit")]
    limits: Vec<Limit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Proxy {
    networks: Vec<IpNet>,
    user_header: String,
    groups_header: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Token {
    secret: Secret,
    user: String,
    #[serde(default)]
    groups: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Secret(String);

impl TryFrom<String> for Secret {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() >= SHORTEST_SECRET && text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Ok(Self(text));
        }
        Err(format!(
            "a secret needs {SHORTEST_SECRET} or more ASCII characters and no space; `openssl rand -hex 32` makes one"
        ))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Limit {
    trees: Patterns,
    #[serde(default)]
    users: Vec<String>,
    #[serde(default)]
    groups: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Glob>")]
struct Patterns {
    globs: Vec<Glob>,
    set: GlobSet,
}

impl TryFrom<Vec<Glob>> for Patterns {
    type Error = globset::Error;

    fn try_from(globs: Vec<Glob>) -> Result<Self, Self::Error> {
        Ok(Self { set: GlobSet::new(&globs)?, globs })
    }
}

impl Patterns {
    /// The name of an entry in `concord.toml` stands for all the trees that it gives.
    fn matching(&self, tree: &Tree) -> impl Iterator<Item = usize> {
        let names = std::iter::once(&tree.name).chain(&tree.origin.entry);
        names.flat_map(|name| self.set.matches(name))
    }
}

/// Who sent a request. By default, someone who is not known.
#[derive(Clone, Default)]
pub struct Visitor {
    pub user: Option<String>,
    groups: Vec<String>,
}

/// How a visitor can sign in.
#[derive(Clone, Copy, Default)]
pub struct WaysIn {
    pub proxy: bool,
    pub token: bool,
}

/// The limits that keep a visitor out. Visitors with the same ones see the same trees.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Exclusions(Vec<usize>);

impl Access {
    /// Reads an access file. A mistake is told by its line.
    pub fn read(path: &Path) -> Result<Self, IndexError> {
        toml_file::read(path, |access: Self| {
            if access.anonymous || access.proxy.is_some() || !access.tokens.is_empty() {
                return Ok(access);
            }
            Err((0..0, "it lets nobody in; add a `[[token]]` or a `[proxy]`".into()))
        })
    }

    /// Whether someone who is not known is let in.
    pub fn admits_anyone(&self) -> bool {
        self.anonymous
    }

    /// The ways in that it offers.
    pub(crate) fn ways_in(&self) -> WaysIn {
        WaysIn { proxy: self.proxy.is_some(), token: !self.tokens.is_empty() }
    }

    /// The patterns that limit none of `trees`, as one that is misspelled would not.
    pub(crate) fn unmatched_patterns(&self, trees: &[Tree]) -> Vec<&str> {
        let patterns = self.limits.iter().map(|limit| &limit.trees);
        let idle = patterns.flat_map(|patterns| {
            let used = trees.iter().flat_map(|tree| patterns.matching(tree)).collect_vec();
            patterns.globs.iter().enumerate().filter(move |(index, _)| !used.contains(index))
        });
        idle.map(|(_, glob)| glob.glob()).collect()
    }

    /// Who the proxy or a token says the request is from. Fails if they are not let in.
    pub(crate) fn identify(&self, peer: Option<IpAddr>, headers: &HeaderMap) -> Result<Visitor> {
        if let Some(visitor) = self.proxy.as_ref().and_then(|proxy| proxy.visitor(peer?, headers)) {
            return Ok(visitor);
        }
        // A browser sends a token as a password. Any other password may be meant for the proxy.
        let password = headers.typed_get::<Authorization<Basic>>();
        if let Some(visitor) = password.and_then(|basic| self.bearer(basic.password())) {
            return Ok(visitor);
        }
        let refusal = |message: &str| Error::new(StatusCode::UNAUTHORIZED, message);
        let authorization = headers.get(header::AUTHORIZATION);
        let bearer = authorization.and_then(|value| value.to_str().ok()?.split_once(' '));
        match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            Some((_, secret)) => {
                self.bearer(secret.trim()).ok_or_else(|| refusal("the token is not known"))
            }
            None if self.anonymous => Ok(Visitor::default()),
            None => {
                Err(refusal("sign in through the proxy, or send `Authorization: Bearer TOKEN`"))
            }
        }
    }

    fn bearer(&self, secret: &str) -> Option<Visitor> {
        let is_given = |token: &&Token| token.secret.0.as_bytes().ct_eq(secret.as_bytes()).into();
        // Every token is compared, so that the time does not tell which one matched.
        let token = self.tokens.iter().filter(is_given).collect_vec().pop()?;
        Some(Visitor { user: Some(token.user.clone()), groups: token.groups.clone() })
    }

    /// The limits that do not admit `visitor`.
    pub(crate) fn exclusions(&self, visitor: &Visitor) -> Exclusions {
        let admits = |limit: &Limit| {
            visitor.user.as_ref().is_some_and(|user| limit.users.contains(user))
                || visitor.groups.iter().any(|group| limit.groups.contains(group))
        };
        Exclusions(self.limits.iter().positions(|limit| !admits(limit)).collect())
    }

    /// Whether `tree` is under none of the limits that keep a visitor out.
    pub(crate) fn shows(&self, exclusions: &Exclusions, tree: &Tree) -> bool {
        exclusions.0.iter().all(|&limit| self.limits[limit].trees.matching(tree).next().is_none())
    }
}

impl Proxy {
    fn visitor(&self, peer: IpAddr, headers: &HeaderMap) -> Option<Visitor> {
        self.networks.iter().find(|network| network.contains(&peer.to_canonical()))?;
        let values = |name: &str| {
            let values = headers.get_all(name).into_iter();
            values.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).collect_vec()
        };
        // Two names mean that the proxy added its own to one that the client sent.
        let user = values(&self.user_header).into_iter().exactly_one().ok()?;
        let groups = self.groups_header.as_deref().map(values).unwrap_or_default();
        let groups =
            groups.iter().flat_map(|list| list.split(',')).map(|group| group.trim().into());
        (!user.is_empty()).then(|| Visitor { user: Some(user), groups: groups.collect() })
    }
}
