//! What a search is asked for, beside its query.

use concord_model::Budget;
use serde::{Deserialize, Serialize};

use crate::limits;

/// Which files are shown in the row of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Fold {
    /// Also the same file elsewhere, if its matching lines read the same.
    #[default]
    Similar,
    Identical,
    Off,
}

/// The order of rows. The names are OpenGrok's.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    Serialize,
    Deserialize,
)]
pub enum Order {
    #[default]
    #[strum(serialize = "relevancy", to_string = "relevance")]
    Relevance,
    #[strum(serialize = "lastmodtime", to_string = "last modified time")]
    Newest,
    #[strum(serialize = "fullpath", to_string = "path")]
    Path,
}

impl Order {
    /// What [`Self::named`] takes.
    pub const NAMES: &str = "best, path or newest";

    /// By its name in the API and the terminal.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "best" => Some(Self::Relevance),
            "path" => Some(Self::Path),
            "newest" => Some(Self::Newest),
            _ => None,
        }
    }
}

/// Where a search looks, how much it gives, and when it stops.
#[derive(Clone, Debug)]
pub struct Options {
    /// The trees to search. Empty means all.
    pub trees: Vec<String>,
    pub fold: Fold,
    pub order: Order,
    /// How many lines of each file are given.
    pub lines: usize,
    /// A longer line is given as a window.
    pub line_bytes: usize,
    /// It keeps the name that it was released with.
    pub deadline: Budget,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            trees: Vec::new(),
            fold: Fold::default(),
            order: Order::default(),
            lines: 10,
            line_bytes: limits::LINE_BYTES,
            deadline: Budget::default(),
        }
    }
}
