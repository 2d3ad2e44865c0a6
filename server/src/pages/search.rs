//! The result page: where pasted text leads, and the files that match.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::{Fold, Leads, Options, Paging, Reading, limits};

use super::frame::{Frame, render};
use super::leads::{self, LeadList};
use super::request::Request;
use super::results::Results;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::opengrok::web;

/// OpenGrok's clients ask for this many files at once.
const MOST_ROWS: usize = 10_000;
/// In characters. A whole trace would make a poor title.
const TITLE_LENGTH: usize = 80;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    frame: Frame<'a>,
    request: &'a Request<'a>,
    leads: Option<LeadList<'a>>,
    /// `None` if the text leads somewhere, and is no query or is in no file.
    results: Option<Results<'a>>,
}

/// One page of results, or the one place that the text can mean.
pub fn search(context: &Context) -> Result<Response> {
    let Context { engine, params, links, .. } = context;
    let paging = paging(context)?;
    // Programs that read OpenGrok's pages expect every file to have a row, and a query to be terms.
    let is_reader = params.get("q").is_some() && paging.limit <= limits::PAGE_ROWS;
    let options = Options {
        trees: web::searched_trees(context)?,
        fold: context.fold()?.unwrap_or(if is_reader { Fold::default() } else { Fold::Off }),
        order: web::order(context),
        ..context.search_options()
    };
    let request = Request::new(context, is_reader.then_some(&options))?;
    let is_first_look = is_reader && paging.offset == 0 && params.get("count").is_none();
    let found = if is_first_look {
        engine.leads_of_search(&request.typed, &options)?
    } else {
        Leads::default()
    };

    let query = match request.query() {
        _ if found.leads.len() > 1 => None,
        Err(_) if !found.leads.is_empty() => None,
        Ok(None) => return Ok(Redirect::to(&format!("{}/", links.base)).into_response()),
        query => query?,
    };
    let page = query.as_ref().map(|query| engine.search(query, &options, paging)).transpose()?;
    let is_nowhere = page.as_ref().is_none_or(|page| page.files.is_empty());
    if let Some(target) = found.sole_target().filter(|_| is_nowhere && params.get("xrd").is_none())
    {
        return Ok(Redirect::to(&leads::address(context, target)).into_response());
    }
    let title = params.get("q").map(String::from).or(query.as_ref().map(ToString::to_string));
    let has_leads = !found.leads.is_empty();
    let results = match query.zip(page) {
        Some((query, page)) => match web::single_hit(context, &query, &page)? {
            Some(redirect) => return Ok(web::remember(context, redirect)),
            None if has_leads && page.total_files == 0 => None,
            None => {
                Some(Results::new(context, &request, &query, &options, paging, page, has_leads)?)
            }
        },
        None => None,
    };
    let response = render(&SearchPage {
        frame: Frame::new(
            context,
            String::from_iter(title.unwrap_or_default().chars().take(TITLE_LENGTH)),
        ),
        request: &request,
        leads: has_leads.then_some(LeadList { context, found: &found }),
        results,
    });
    Ok(web::remember(context, response?))
}

fn paging(context: &Context) -> Result<Paging> {
    let limit = context.params.number("n")?.filter(|&n| n > 0).unwrap_or(Paging::default().limit);
    if limit > MOST_ROWS {
        return Err(Error::bad_request(format!(
            "n={limit} is too many; give at most {MOST_ROWS}, and page with start"
        )));
    }
    Ok(Paging { offset: context.params.number("start")?.unwrap_or(0), limit, exact_count: false })
}
