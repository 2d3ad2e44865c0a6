//! The small language in which a rule builds a name from a record: `get{arguments.NAME | camel}`.

use concord_model::words::is_word;

use super::filters::Filter;
use crate::tablegen::parse::tree::{Id, id};

/// Text, with values in braces.
pub struct Template(pub Vec<Piece>);

/// A part of a [`Template`].
pub enum Piece {
    Text(String),
    Value(Choice),
}

/// `a or b`: the first that is neither missing, empty nor zero, and else the last.
pub struct Choice(pub Vec<Pipeline>);

/// `source | filter | filter`.
pub struct Pipeline {
    pub source: Source,
    pub filters: Vec<Filter>,
}

/// Where a value comes from.
pub enum Source {
    /// `"text"`.
    Text(String),
    Path(Path),
}

/// `field.field`. A list on the way stands for each of its elements in turn.
pub struct Path {
    pub start: Start,
    pub steps: Vec<Step>,
}

/// The record at which a [`Path`] starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// The one that the rule is applied to. Alone, it is written `SELF`.
    Own,
    /// `@Class`: the root's last record of that class.
    Last(Id),
}

/// A step of a [`Path`].
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Field(Id),
    /// `NAME`: that of a record, or of an argument of a dag.
    Name,
}

impl Template {
    /// Fails with the cause if `text` is not a template.
    pub fn new(text: &str) -> Result<Self, String> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once('{') {
            let (value, after) =
                after.split_once('}').ok_or_else(|| format!("a `{{` is not closed in {text:?}"))?;
            pieces.extend([Piece::Text(before.into()), Piece::Value(Choice::new(value)?)]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.into()));
        Ok(Self(pieces))
    }
}

impl Choice {
    /// Fails with the cause if `text` is not a value.
    pub fn new(text: &str) -> Result<Self, String> {
        text.split(" or ").map(Pipeline::new).collect::<Result<_, _>>().map(Self)
    }
}

impl Pipeline {
    fn new(text: &str) -> Result<Self, String> {
        let mut parts = text.split(" | ").map(str::trim);
        let source = parts.next().unwrap_or_default();
        let source = match source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(text) => Source::Text(text.into()),
            None => Source::Path(Path::new(source)?),
        };
        Ok(Self { source, filters: parts.map(Filter::new).collect::<Result<_, _>>()? })
    }
}

impl Path {
    fn new(text: &str) -> Result<Self, String> {
        if !text.strip_prefix('@').unwrap_or(text).split('.').all(is_word) {
            return Err(format!("{text:?} is no field's name; put spaces around `|` and `or`"));
        }
        let mut words = text.split('.').peekable();
        let start = match words.next_if(|&word| word == "SELF" || word.starts_with('@')) {
            None | Some("SELF") => Start::Own,
            Some(class) => Start::Last(id(&class[1..])),
        };
        let step = |word| if word == "NAME" { Step::Name } else { Step::Field(id(word)) };
        Ok(Self { start, steps: words.map(step).collect() })
    }
}
