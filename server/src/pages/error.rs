//! The pages that say why a request failed, and where to go from there.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use concord_engine::{Options, Typed};

use super::filters;
use super::frame::{Frame, render};
use super::request::instead;
use crate::access::WaysIn;
use crate::context::Context;
use crate::error::Error;
use crate::links::Links;
use crate::opengrok::web;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame<'a>,
    message: &'a str,
    /// Each link's words, the code that follows them, and its address.
    ways_on: Vec<(&'static str, String, String)>,
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage<'a> {
    links: &'a Links,
    message: &'a str,
    /// Set if the visitor must sign in.
    ways_in: Option<WaysIn>,
}

/// `error` as a page, with the links that may help.
pub fn error(context: &Context, error: &Error) -> Response {
    let (links, (tree, path)) = (&context.links, context.tree_and_path());
    let link = |words, address| (words, String::new(), address);
    let (title, mut ways_on) = match error.status {
        StatusCode::UNAUTHORIZED => return refusal(links, context.ways_in, error),
        status if status.is_client_error() && matches!(&context.route[..], "/search" | "/s") => {
            ("Search Error", other_searches(context))
        }
        StatusCode::CONFLICT => (
            "The file has changed",
            vec![link("Go to the file as it is now", links.xref(tree, path))],
        ),
        StatusCode::NOT_FOUND => ("Not found", other_places(context)),
        status if status.is_server_error() => (
            "No answer this time",
            vec![link("Try again", format!("?{}", context.params.encode()))],
        ),
        _ => ("This address cannot be answered", Vec::new()),
    };
    ways_on.push(link("Go to the home page", format!("{}/", links.base)));
    reply(error, &ErrorPage { frame: Frame::new(context, title), message: &error.message, ways_on })
}

/// The page for a browser whose request reached no handler.
pub fn refusal(links: &Links, ways_in: WaysIn, error: &Error) -> Response {
    let ways_in = (error.status == StatusCode::UNAUTHORIZED).then_some(ways_in);
    reply(error, &RefusalPage { links, message: &error.message, ways_in })
}

fn reply(error: &Error, page: &impl Template) -> Response {
    let page = render(page).unwrap_or_else(|_| error.message.clone().into_response());
    (error.status, page).into_response()
}

fn other_searches(context: &Context) -> Vec<(&'static str, String, String)> {
    let Context { engine, params, links, .. } = context;
    let text = params.get("q").unwrap_or_default();
    let options = Options { trees: web::picked_trees(context), ..context.search_options() };
    let mut ways = Vec::new();
    if web::searched_trees(context).is_err() {
        let everywhere = links.search(&params.with("searchall", true));
        return vec![("Search all trees", String::new(), everywhere)];
    }
    for hint in engine.hints(text, &options).unwrap_or_default() {
        ways.push(("Search for", hint.clone(), instead(context, &hint)));
    }
    let quoted = Typed::new(text).quoted().filter(|it| concord_engine::Query::parse(it).is_ok());
    ways.extend(quoted.map(|it| ("Search for it literally", String::new(), instead(context, &it))));
    ways.push(("See how queries are written", String::new(), format!("{}/help", links.base)));
    ways
}

/// Files that may be the missing one, and the nearest folder that is there.
fn other_places(context: &Context) -> Vec<(&'static str, String, String)> {
    let (Context { engine, links, budget, .. }, (name, path)) = (context, context.tree_and_path());
    let tree = engine.tree(name).ok();
    let found = |trees: &[_]| engine.leads(path, trees, budget).ok()?.leads.pop();
    let lead = found(tree.as_slice()).or_else(|| found(&engine.trees_named(&[]).ok()?));
    let files = lead.into_iter().flat_map(|lead| lead.targets).filter(|it| it.line.is_none());
    let place =
        |tree: &str, path: &str| ("Go to", format!("/{tree}/{path}"), links.xref(tree, path));
    let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
    let folder = tree.and_then(|tree| folders.find(|it| !tree.files_starting_with(it).is_empty()));
    files.map(|it| place(&it.tree, &it.path)).chain(folder.map(|it| place(name, it))).collect()
}
