//! OpenGrok's ways on the pages: its fields, its choice of projects, its cookies and its redirects.

use askama::Template;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::query::{Field, Term, opengrok};
use concord_engine::{Order, Page, Query, Tree};
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::projects::group_of;
use crate::context::Context;
use crate::error::Result;
use crate::params::Params;

const PROJECT_COOKIE: &str = "OpenGrokProject";
const SORT_COOKIE: &str = "OpenGrokSorting";

/// The query in OpenGrok's fields. `None` if all are empty.
pub fn query(context: &Context) -> Result<Option<Query>> {
    Ok(opengrok::parse(
        opengrok::FIELDS
            .into_iter()
            .flat_map(|field| context.params.all(field).map(move |text| (field, text))),
    )?)
}

/// Our own forms and links carry `fold` or `q`, and say all that they mean.
fn cookie(context: &Context, name: &str) -> Option<String> {
    let params = &context.params;
    let is_wanted = params.get("fold").is_none()
        && params.get("q").is_none()
        && matches!(&context.route[..], "/search" | "/s");
    let mut pairs = context
        .header("cookie")
        .filter(|_| is_wanted)?
        .split(';')
        .filter_map(|pair| pair.trim().split_once('='));
    Some(
        percent_decode_str(pairs.find(|(key, _)| *key == name)?.1.trim_matches('"'))
            .decode_utf8_lossy()
            .into(),
    )
}

/// Names may be joined by commas, and unknown ones are dropped. None means all.
pub fn picked_trees(context: &Context) -> Vec<String> {
    if context.flag("searchall") {
        return Vec::new();
    }
    let params = &context.params;
    let remembered = cookie(context, PROJECT_COOKIE).filter(|_| params.get("nn") != Some("0"));
    let mut values =
        ["project", "tree", "group"].into_iter().flat_map(|name| params.all(name)).collect_vec();
    if values.is_empty() {
        values.extend(remembered.as_deref());
    }
    let names = values.into_iter().flat_map(|value| value.split(',').chain([value])).collect_vec();
    let has_groups = params.get("group").is_some();

    let is_picked = |tree: &&Tree| {
        names.contains(&&tree.name[..])
            || (has_groups && group_of(tree).is_some_and(|group| names.contains(&group)))
    };
    context.engine.trees().iter().filter(is_picked).map(|tree| tree.name.clone()).collect()
}

/// The order that `sort` or its cookie asks for.
pub fn order(context: &Context) -> Order {
    context
        .params
        .get("sort")
        .map(String::from)
        .or_else(|| cookie(context, SORT_COOKIE))
        .and_then(|name| name.parse().ok())
        .unwrap_or_default()
}

/// Sets the cookies in which OpenGrok keeps the picked projects and the order.
pub fn remember(context: &Context, mut response: Response) -> Response {
    let params = &context.params;
    let projects = params.get("project").map(|_| picked_trees(context).join(","));
    for (name, value) in
        [(PROJECT_COOKIE, projects), (SORT_COOKIE, params.get("sort").map(String::from))]
    {
        let Some(value) = value.filter(|_| params.get("q").is_none()) else { continue };
        let cookie = format!(
            "{name}={}; Path={}/; SameSite=Lax",
            utf8_percent_encode(&value, NON_ALPHANUMERIC),
            context.links.base
        );
        response
            .headers_mut()
            .extend(HeaderValue::try_from(cookie).map(|cookie| (header::SET_COOKIE, cookie)));
    }
    response
}

/// A search in OpenGrok's fields that has one hit goes straight to it.
pub fn single_hit(context: &Context, query: &Query, page: &Page) -> Result<Option<Response>> {
    let is_allowed =
        ["xrd", "hist", "q", "fold", "start"].iter().all(|name| context.params.get(name).is_none());
    let [row] = &page.files[..] else { return Ok(None) };
    let [line] = &row.lines[..] else { return Ok(None) };
    if !is_allowed || page.next_offset.is_some() || !page.complete {
        return Ok(None);
    }
    let address = context.links.xref(&row.tree, &row.path);
    let address = match (query, &line.ranges[..]) {
        (Query::Term(Term { field: Field::Defs, .. }), [hit, ..]) if context.route == "/s" => {
            let name = &line.text[hit.clone()];
            format!(
                "{address}?{}#{}",
                Params::default().with("fi", name).encode(),
                utf8_percent_encode(name, crate::links::PATH)
            )
        }
        (_, [hit]) => {
            let text = context.engine.file_by_id(row.file).open()?.text()?;
            let before: usize =
                text.split_inclusive('\n').take(line.line as usize - 1).map(str::len).sum();
            format!(
                "{address}?mo={}",
                text[..before + line.bytes_before + hit.start].encode_utf16().count()
            )
        }
        _ => return Ok(None),
    };
    Ok(Some(Redirect::to(&address).into_response()))
}

/// `mo` is an offset in UTF-16 units, which becomes a line.
pub fn match_offset(context: &Context, offset: usize) -> Result<Response> {
    let file = context.file()?;
    let line = 1 + file
        .open()?
        .text()?
        .encode_utf16()
        .take(offset)
        .filter(|&unit| unit == u16::from(b'\n'))
        .count();
    Ok(Redirect::to(&format!("{}#{line}", context.links.xref(&file.tree.name, file.path)))
        .into_response())
}

#[derive(Template)]
#[template(path = "opensearch.xml")]
struct OpenSearch {
    address: String,
}

/// The description by which a browser adds Concord as a search engine.
pub fn open_search(context: &Context) -> Result<Response> {
    let projects = picked_trees(context)
        .iter()
        .map(|name| format!("project={}&", utf8_percent_encode(name, NON_ALPHANUMERIC)))
        .join("");
    let description = OpenSearch {
        address: format!(
            "{}{}/search?{projects}full={{searchTerms}}",
            context.site(),
            context.links.base
        ),
    };
    Ok(([(header::CONTENT_TYPE, "application/opensearchdescription+xml")], description.render()?)
        .into_response())
}
