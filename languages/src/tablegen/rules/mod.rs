//! Rules, which say what names TableGen's backends make of the records of a class.
//!
//! Concord's own are in `rules.toml`, and a configuration may add more. This folder reads and checks
//! them, and `link::generate` applies them.

mod filters;
mod template;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use concord_model::Kind;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::parse::tree::{Id, id};
pub(super) use filters::Filter;
pub(super) use template::{Choice, Path, Piece, Pipeline, Source, Start, Step, Template};

/// A rule as it is written in TOML.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenRule {
    class: Classes,
    #[serde(default)]
    anonymous: bool,
    #[serde(default)]
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    #[serde(default)]
    names: Vec<String>,
    kind: Option<Kind>,
    #[serde(default)]
    alias: bool,
    #[serde(default)]
    bases: Vec<String>,
    r#type: Option<String>,
    at: Option<String>,
    members: Option<String>,
    holds: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "`class` must be a class's name, or a list of them")]
enum Classes {
    One(String),
    Any(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    terms: BTreeMap<String, String>,
    rule: Vec<WrittenRule>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("rules.toml")).expect("the table is valid"));

/// Concord's own rules.
pub(super) static BUILT_IN: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    TABLE.rule.iter().map(|rule| Rule::new(rule).expect("the rule is valid")).collect()
});

/// A rule that is ready to be applied.
pub struct Rule {
    /// It is for the records that derive from any of these.
    pub(super) classes: Vec<Id>,
    /// It is also for the records that have no name. Each takes the first that a rule gives it.
    pub(super) anonymous: bool,
    pub(super) when: Vec<Choice>,
    pub(super) unless: Vec<Choice>,
    /// Each with its scope.
    pub(super) names: Vec<Template>,
    /// What they are in C++. With none, they are names of the record and no more.
    pub(super) kind: Option<Kind>,
    /// They are one symbol with the record.
    pub(super) is_alias: bool,
    pub(super) bases: Vec<Template>,
    pub(super) ty: Option<Template>,
    /// The string at whose place they are defined, in place of the record's.
    pub(super) at: Option<Choice>,
    /// The C++ that declares more members of each.
    pub(super) members: Option<Choice>,
    /// The anonymous records in this field get their names too.
    pub(super) holds: Option<Choice>,
}

impl Rule {
    /// Fails with the cause if something in `written` has no meaning.
    pub fn new(written: &WrittenRule) -> Result<Self, String> {
        let WrittenRule { kind, alias, members, holds, .. } = written;
        let is_cpp = |kind: Kind| {
            use Kind::{Enum, Enumerator, Field, Typedef, Variable};
            kind.is_class()
                || kind.is_function()
                || matches!(kind, Enum | Enumerator | Field | Typedef | Variable)
        };
        if let Some(kind) = kind.filter(|&kind| !is_cpp(kind)) {
            return Err(format!("a rule cannot make a {kind}"));
        } else if written.names.is_empty() && holds.is_none() {
            return Err("a rule needs `names`".into());
        } else if kind.is_none() && (written.r#type.is_some() || !written.bases.is_empty()) {
            return Err("`bases` and `type` need a `kind`".into());
        }
        let template = |text: &String| Template::new(&with_terms(text)?);
        let choice = |text: &String| Choice::new(&with_terms(text)?);
        Ok(Self {
            classes: match &written.class {
                Classes::One(class) => vec![id(class)],
                Classes::Any(classes) => classes.iter().map(|class| id(class)).collect(),
            },
            anonymous: written.anonymous,
            when: written.when.iter().map(choice).collect::<Result<_, _>>()?,
            unless: written.unless.iter().map(choice).collect::<Result<_, _>>()?,
            names: written.names.iter().map(template).collect::<Result<_, _>>()?,
            kind: *kind,
            is_alias: *alias || (kind.is_none() && members.is_none()),
            bases: written.bases.iter().map(template).collect::<Result<_, _>>()?,
            ty: written.r#type.as_ref().map(template).transpose()?,
            at: written.at.as_ref().map(choice).transpose()?,
            members: members.as_ref().map(choice).transpose()?,
            holds: holds.as_ref().map(choice).transpose()?,
        })
    }
}

/// The rules in `json`, which is a list of [`WrittenRule`]s or else empty.
pub(super) fn read(json: &str) -> Result<Vec<Rule>, String> {
    if json.is_empty() {
        return Ok(Vec::new());
    }
    let written: Vec<WrittenRule> =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    written.iter().map(Rule::new).collect()
}

/// `text`, with each `$term` of the table written out.
fn with_terms(text: &str) -> Result<String, String> {
    static TERM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$[a-z_]+").expect("the pattern is valid"));
    let mut text = text.to_owned();
    while let Some(found) = TERM.find(&text) {
        let name = found.as_str();
        let term = TABLE.terms.get(&name[1..]).ok_or_else(|| format!("`{name}` is no term"))?;
        text.replace_range(found.range(), term);
    }
    Ok(text)
}
