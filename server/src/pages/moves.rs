//! What the diff of two trees' files says of a move.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::{FileChange, Outcome};

use crate::context::Context;
use crate::error::Result;

/// A move that one of the two files of a diff took part in.
#[derive(Template)]
#[template(path = "move.html")]
pub struct MoveNotice<'a> {
    context: &'a Context,
    trees: [&'a str; 2],
    change: FileChange<'a>,
    /// The paths that the diff was asked for.
    asked: [&'a str; 2],
}

impl<'a> MoveNotice<'a> {
    /// For the diff of two indexed files, each given as its tree and its path.
    pub fn of(context: &'a Context, sides: [(&'a str, &'a str); 2]) -> Result<Option<Self>> {
        let Context { engine, budget, .. } = context;
        let (trees, asked) = (sides.map(|(tree, _)| tree), sides.map(|(_, path)| path));
        let pair = [engine.tree(trees[0])?, engine.tree(trees[1])?];
        let change = match engine.file_change(pair, asked[0], budget) {
            Err(concord_engine::Error::NotFound(_)) => return Ok(None),
            change => change?,
        };
        let notice = Self { context, trees, change, asked };
        let is_relevant = notice.is_shown() || asked[0] == asked[1];
        Ok((change.change == Outcome::Moved && is_relevant).then_some(notice))
    }

    /// The way to the diff across the move, if one of the files that were asked for is not there.
    pub fn redirect(&self) -> Option<Response> {
        let is_lost =
            |side: usize| self.context.engine.file(self.trees[side], self.asked[side]).is_err();
        (is_lost(0) || is_lost(1)).then(|| Redirect::to(&self.address()).into_response())
    }

    fn is_shown(&self) -> bool {
        self.change.paths() == self.asked.map(Some)
    }

    /// The same view, of the two ends of the move.
    fn address(&self) -> String {
        let view = self.context.params.without("r1").without("r2").encode();
        let address = self.context.links.file_change(self.trees, &self.change);
        if view.is_empty() { address } else { format!("{address}&{view}") }
    }
}
