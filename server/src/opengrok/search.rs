//! The REST calls that search and suggest.

use std::time::Instant;

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::query::{Field, opengrok};
use concord_engine::words::word_start;
use concord_engine::{Fold, Kind, Line, Options, Paging};
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, Result, too_large};

const USUAL_FILES: usize = 1000;
const SUGGESTIONS: usize = 10;

/// Each parameter's spellings, with its field.
const PARAMS: [(&str, &str); 8] = [
    ("full", "full"),
    ("def", "defs"),
    ("defs", "defs"),
    ("symbol", "refs"),
    ("refs", "refs"),
    ("path", "path"),
    ("hist", "hist"),
    ("type", "type"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Results {
    time: u128,
    result_count: usize,
    start_document: usize,
    end_document: usize,
    /// By path, best first.
    #[serde(serialize_with = "as_map")]
    results: Vec<(String, Vec<Hit>)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hit {
    /// HTML.
    line: String,
    line_number: String,
    tag: Option<Kind>,
}

fn as_map<S: Serializer>(pairs: &[(String, Vec<Hit>)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(path, lines)| (path, lines)))
}

/// The trees to search. As in OpenGrok an unknown name is passed over, but if no name is known, the
/// first is refused, so that a misspelling does not look like a search with no hits.
fn projects(context: &Context) -> Vec<String> {
    let values = ["projects", "projects[]"].into_iter().flat_map(|name| context.params.all(name));
    let names = values.flat_map(|value| {
        if context.engine.tree(value).is_ok() { vec![value] } else { value.split(',').collect() }
    });
    let (known, unknown): (Vec<_>, Vec<_>) =
        names.map(String::from).partition(|name| context.engine.tree(name).is_ok());
    if known.is_empty() { unknown } else { known }
}

/// `/search`: every matching line of a page of files.
pub fn search(context: &Context) -> Result<Response> {
    let (started, params) = (Instant::now(), &context.params);
    // A client that sends `regexp=true` leaves the slashes out.
    let wrap = |field, text: &str| {
        if context.flag("regexp") && matches!(field, "full" | "defs" | "refs") {
            format!("/{text}/")
        } else {
            text.into()
        }
    };
    let spellings = PARAMS.into_iter().chain([("q", "full")]);
    let fields = spellings
        .flat_map(|(name, field)| params.all(name).map(move |text| (field, wrap(field, text))))
        .collect_vec();
    let query = opengrok::parse(fields.iter().map(|(field, text)| (*field, &text[..])))?;
    let query = query.ok_or_else(|| {
        Error::bad_request("there is no query; give full, def, symbol, path, hist or type")
    })?;
    let options = Options {
        trees: projects(context),
        fold: Fold::Off,
        order: params.parsed("sort", "relevancy, lastmodtime or fullpath")?.unwrap_or_default(),
        lines: params.number("maxhitsperfile")?.filter(|&most| most > 0).unwrap_or(usize::MAX),
        line_bytes: usize::MAX,
        ..context.search_options()
    };
    let (offset, limit) =
        (params.number("start")?.unwrap_or(0), params.number("maxresults")?.unwrap_or(USUAL_FILES));
    let page =
        context.engine.search(&query, &options, Paging { offset, limit, exact_count: true })?;
    // This reply has no way to say that it is partial.
    if !page.total_is_exact {
        return Err(concord_engine::Error::OutOfTime.into());
    } else if !page.complete || (page.next_offset.is_some() && page.files.len() < limit) {
        return Err(too_large("lower maxresults or maxhitsperfile"));
    }
    let no_lines = || vec![Hit { line: "...".into(), line_number: String::new(), tag: None }];
    let file = |row: &concord_engine::Row| {
        (
            format!("/{}/{}", row.tree, row.path),
            if row.lines.is_empty() { no_lines() } else { row.lines.iter().map(hit).collect() },
        )
    };
    Ok(Json(Results {
        result_count: page.total_files,
        start_document: offset,
        end_document: offset.saturating_add(page.files.len()).saturating_sub(1),
        results: page.files.iter().map(file).collect(),
        time: started.elapsed().as_millis(),
    })
    .into_response())
}

fn hit(line: &Line) -> Hit {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (mut html, mut at) = (String::new(), 0);
    for range in &line.ranges {
        html += &format!(
            "{}<b>{}</b>",
            escaped(&line.text[at..range.start]),
            escaped(&line.text[range.clone()])
        );
        at = range.end;
    }
    Hit {
        line: html + &escaped(&line.text[at..]),
        line_number: line.line.to_string(),
        tag: line.kind,
    }
}

/// `/suggest`: ways to finish the word at the caret.
pub fn suggest(context: &Context) -> Result<Value> {
    let (started, params) = (Instant::now(), &context.params);
    let field = params.get("field").unwrap_or("full");
    let text = params.get(field).unwrap_or_default();
    let caret = params
        .number("caret")?
        .and_then(|caret| text.char_indices().nth(caret))
        .map_or(text.len(), |(at, _)| at);
    let (start, trees) = (word_start(text, caret), context.engine.trees_named(&projects(context))?);
    let (prefix, identifier) = (&text[start..caret], "concord_suggestion");
    let suggestions = match field.parse::<Field>() {
        _ if prefix.is_empty() => Vec::new(),
        Ok(field) => {
            let found =
                context.engine.words_starting_with(field, prefix, &trees, SUGGESTIONS)?.into_iter();
            found.map(|found| json!({ "phrase": found.word, "projects": found.trees.iter().map(|tree| &tree.name).collect_vec(), "score": found.files })).collect()
        }
        Err(_) => {
            let found = context
                .engine
                .find_files(prefix, &trees, SUGGESTIONS)
                .into_iter()
                .filter(|_| field == "path")
                .unique_by(|file| file.name());
            found.map(|file| json!({ "phrase": file.name(), "projects": [file.tree.name], "score": 1 })).collect()
        }
    };
    // A client puts its choice in the place of the identifier.
    let query_text = format!("{}{identifier}{}", &text[..start], &text[caret..]);
    Ok(
        json!({ "time": started.elapsed().as_millis(), "suggestions": suggestions, "identifier": identifier, "queryText": query_text, "partialResult": false }),
    )
}

/// `/suggest/config`, which is the same on every server.
pub fn suggest_config() -> Value {
    json!({
        "enabled": true, "maxResults": SUGGESTIONS, "minChars": 1, "allowedProjects": null, "maxProjects": i16::MAX,
        "allowedFields": ["full", "defs", "refs", "path"], "allowComplexQueries": true, "allowMostPopular": false, "showScores": false,
        "showProjects": true, "showTime": false, "rebuildCronConfig": null, "buildTerminationTime": 0, "timeThreshold": 0,
    })
}
