//! One place that pasted text points at.

use concord_model::{Budget, Place};
use concord_store::File;
use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::line::Line;
use crate::xref::entity::Entity;
use crate::xref::sites::sites_in;

/// What led to a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    /// A path alone.
    File,
    /// A path and a line.
    Place,
    /// A name, a signature or a flag.
    Symbol,
    /// The string that a message is made from.
    Message,
}

/// A file, and mostly a line of it.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Target {
    pub kind: TargetKind,
    pub tree: String,
    pub path: String,
    pub line: Option<Line>,
    /// The id of the symbol that is defined there, if one is.
    pub symbol: Option<String>,
    /// That symbol's qualified name.
    pub qualified: Option<String>,
    /// False if it is a guess, or one of several that fit as well.
    pub certain: bool,
    /// A sentence on what does not agree with the pasted text.
    pub remark: Option<String>,
}

impl Target {
    /// The file alone.
    pub(super) fn file(kind: TargetKind, file: File) -> Self {
        Self {
            kind,
            tree: file.tree.name.clone(),
            path: file.path.into(),
            line: None,
            symbol: None,
            qualified: None,
            certain: true,
            remark: None,
        }
    }

    /// A line of `file`, in which the word at `place` is marked, unless its column is 0.
    pub(super) fn line(
        index: &Index,
        kind: TargetKind,
        file: File,
        place: Place,
        budget: &Budget,
    ) -> Result<Self> {
        let marked = Place::new(place.line, place.column.max(1));
        let mut line = sites_in(index, file.id, [(marked, "")], budget)?.pop().map(|it| it.shown);
        line.iter_mut().filter(|_| place.column == 0).for_each(|line| line.ranges.clear());
        Ok(Self { line, ..Self::file(kind, file) })
    }

    /// Where `entity` is defined.
    pub(super) fn definition(index: &Index, entity: &Entity, budget: &Budget) -> Result<Self> {
        let first = entity.first();
        let file = index.snapshot().file(first.file());
        Ok(Self::line(index, TargetKind::Symbol, file, first.place(), budget)?.of(entity))
    }

    /// The same, as a part of `entity`.
    pub(super) fn of(self, entity: &Entity) -> Self {
        Self { symbol: Some(entity.id.clone()), qualified: Some(entity.qualified.clone()), ..self }
    }
}
