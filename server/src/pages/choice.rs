//! The symbols that a name may mean.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use concord_engine::Query;
use concord_engine::query::{Field, Pattern, Term};
use concord_engine::{Entity, Sighting, Site, SymbolQuery};

use super::filters;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::Result;
use crate::params::Params;

const PAGE_SYMBOLS: usize = 200;

/// A name, and the symbols to offer for it.
pub struct Choice<'a> {
    pub name: &'a str,
    pub entities: &'a [Entity],
    pub reason: Reason,
}

/// Why there is a choice.
#[derive(PartialEq)]
pub enum Reason {
    /// Several symbols have the name that was asked for.
    Namesakes,
    /// The language's rules did not settle what a name means.
    Guess,
    /// A call fits several overloads.
    Overloads,
}

#[derive(Template)]
#[template(path = "choice.html")]
struct ChoicePage<'a> {
    frame: Frame<'a>,
    choice: &'a Choice<'a>,
    rows: Vec<(&'a Entity, Site)>,
    /// Where other versions have the name, if the tree lacks it.
    sightings: &'a [Sighting],
    compared: Option<[&'a str; 2]>,
    search: String,
    next: Option<String>,
}

impl ChoicePage<'_> {
    /// Where choosing `entity` leads. A choice that was asked for between two trees keeps to them.
    fn address(&self, entity: &Entity) -> String {
        let links = self.frame.links;
        self.compared.map_or_else(|| links.symbol(entity), |it| links.changes(it, "id", &entity.id))
    }
}

/// One page of the choice.
pub fn page(context: &Context, choice: Choice) -> Result<Response> {
    let Context { engine, budget, .. } = context;
    let sightings = match choice.reason {
        Reason::Namesakes => {
            let trees = context.compared_trees().map(Vec::from).or_else(|_| context.trees())?;
            engine.sightings(&trees, SymbolQuery::Name(choice.name), budget)?
        }
        Reason::Guess => engine.sightings_at(context.file()?, context.place()?, budget)?,
        Reason::Overloads => Vec::new(),
    };
    draw(context, choice, &sightings)
}

/// The page of a symbol that only other trees have.
pub fn missing(context: &Context, name: &str, sightings: &[Sighting]) -> Result<Response> {
    draw(context, Choice { name, entities: &[], reason: Reason::Namesakes }, sightings)
}

fn draw(context: &Context, choice: Choice, sightings: &[Sighting]) -> Result<Response> {
    let start = context.params.number("start")?.unwrap_or(0);
    let end = start.saturating_add(PAGE_SYMBOLS);
    let shown = choice.entities.get(start..end.min(choice.entities.len())).unwrap_or_default();
    let sites = context.engine.first_sites(shown, &context.budget)?;
    let query = Query::Term(Term::new(Field::Refs, Pattern::Code(choice.name.into())));
    let page = render(&ChoicePage {
        frame: Frame::new(context, choice.name),
        choice: &choice,
        rows: shown.iter().zip(sites).collect(),
        sightings,
        compared: context.params.get("from").zip(context.params.get("to")).map(Into::into),
        search: context.links.search(&Params::default().with("q", query)),
        next: (end < choice.entities.len())
            .then(|| format!("?{}", context.params.with("start", end).encode())),
    })?;
    let is_missing = choice.entities.is_empty() && choice.reason == Reason::Namesakes;
    Ok((if is_missing { StatusCode::NOT_FOUND } else { StatusCode::OK }, page).into_response())
}
