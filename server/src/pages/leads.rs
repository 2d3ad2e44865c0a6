//! The part of the result page that says where pasted text points.

use askama::Template;
use concord_engine::{Leads, Target, TargetKind};

use super::filters;
use super::hits::Hits;
use crate::context::Context;

/// The frames or lines of a pasted text, each with its links.
#[derive(Template)]
#[template(path = "leads.html")]
pub struct LeadList<'a> {
    pub context: &'a Context,
    pub found: &'a Leads,
}

/// The line or the file that `target` is.
pub fn address(context: &Context, target: &Target) -> String {
    let file = context.links.xref(&target.tree, &target.path);
    target.line.as_ref().map_or(file.clone(), |line| format!("{file}#{}", line.line))
}

impl LeadList<'_> {
    fn address(&self, target: &Target) -> String {
        address(self.context, target)
    }

    fn line(&self, target: &Target) -> Option<Hits> {
        let mut line = target.line.clone()?;
        line.scope.take_if(|_| target.kind == TargetKind::Symbol);
        Some(Hits::new(self.context, &target.tree, &target.path, vec![line]))
    }

    fn label(target: &Target) -> &'static str {
        match target.kind {
            TargetKind::File => "File",
            TargetKind::Place => "Line",
            TargetKind::Symbol => "Definition",
            TargetKind::Message => "Message",
        }
    }
}
