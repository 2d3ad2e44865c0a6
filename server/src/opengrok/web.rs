//! OpenGrok's ways on the pages: its fields, its choice of projects, its cookies and its redirects.

use askama::Template;
use axum::http::{HeaderName, HeaderValue, header};
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::FileExt;
use concord_engine::query::{Field, Term, opengrok};
use concord_engine::{Order, Page, Query, Tree};
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashSet;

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

/// The trees that `name` stands for: one, or where groups are asked for, those of a group.
fn trees_called<'a>(context: &'a Context, name: &str) -> Vec<&'a Tree> {
    let group = context.engine.trees().iter().filter(|tree| group_of(tree) == Some(name));
    let group = group.filter(|_| context.params.get("group").is_some()).collect_vec();
    if group.is_empty() { context.engine.tree(name).into_iter().collect() } else { group }
}

/// The names in a value, which may be joined by commas.
fn names_in<'a>(context: &Context, value: &'a str) -> Vec<&'a str> {
    if context.engine.tree(value).is_ok() {
        return vec![value];
    }
    value.split(',').filter(|name| !name.is_empty()).collect()
}

/// The names of trees and groups in the address.
fn named_trees(context: &Context) -> Vec<&str> {
    let keys = ["project", "tree", "group"].into_iter().filter(|_| !context.flag("searchall"));
    let values = keys.flat_map(|key| context.params.all(key));
    values.flat_map(|value| names_in(context, value)).unique().collect()
}

/// The trees that the address picks, or else the cookie. None means all.
pub fn picked_trees(context: &Context) -> Vec<String> {
    let remembered = cookie(context, PROJECT_COOKIE)
        .filter(|_| context.params.get("nn") != Some("0") && !context.flag("searchall"));
    let mut names = named_trees(context);
    if names.is_empty() {
        names.extend(remembered.iter().flat_map(|value| names_in(context, value)));
    }
    let picked = names.into_iter().flat_map(|name| trees_called(context, name));
    let picked: FxHashSet<_> = picked.map(|tree| &tree.name).collect();
    let names = context.engine.trees().iter().map(|tree| &tree.name);
    names.filter(|name| picked.contains(name)).cloned().collect()
}

/// The names in the address that stand for no tree.
pub fn unknown_trees(context: &Context) -> Vec<&str> {
    named_trees(context).into_iter().filter(|name| trees_called(context, name).is_empty()).collect()
}

/// As [`picked_trees`], but it fails if every name is unknown, since none would then mean all.
pub fn searched_trees(context: &Context) -> Result<Vec<String>> {
    let picked = picked_trees(context);
    if let Some(name) = named_trees(context).first().filter(|_| picked.is_empty()) {
        context.engine.tree(name)?;
    }
    Ok(picked)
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
            let text = context.engine.file_by_id(row.file).text(&context.budget)?;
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

/// `mo` is an offset in UTF-16 units, which becomes a line of the revision that is asked for.
pub fn match_offset(context: &Context, offset: usize) -> Result<Response> {
    let ((tree, path), params) = (context.tree_and_path(), &context.params);
    let text = match context.revision()? {
        Some(revision) => context.repository()?.text(&revision, path)?.unwrap_or_default(),
        None => context.file()?.text(&context.budget)?,
    };
    let line_ends = text.encode_utf16().take(offset).filter(|&unit| unit == u16::from(b'\n'));
    // OpenGrok adds the line that it found. That is surer, as its offset counts carriage returns.
    let line = params.get("fi").and_then(|line| line.parse().ok()).unwrap_or(1 + line_ends.count());
    let address =
        format!("{}?{}", context.links.xref(tree, path), params.only(&["r", "a"]).encode());
    Ok(Redirect::to(&format!("{}#{line}", address.trim_end_matches('?'))).into_response())
}

/// The header that makes a diff a download, if `action` asks for one.
pub fn diff_download(context: &Context) -> Option<[(HeaderName, String); 1]> {
    let name = context.tree_and_path().1.rsplit('/').next().unwrap_or_default();
    let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
    let disposition = format!("attachment; filename*=UTF-8''{name}.diff");
    (context.params.get("action") == Some("download"))
        .then_some([(header::CONTENT_DISPOSITION, disposition)])
}

#[derive(Template)]
#[template(path = "opensearch.xml")]
struct OpenSearch {
    address: String,
}

/// The description by which a browser adds Concord as a search engine.
pub fn open_search(context: &Context) -> Result<Response> {
    let projects = searched_trees(context)?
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
