//! The help page, and the page on which to try the API.

use askama::Template;
use axum::response::Response;
use concord_engine::Language;
use utoipa::openapi::path::Operation;
use utoipa::openapi::{RefOr, Required};

use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::Result;
use crate::params::Params;

#[derive(Template)]
#[template(path = "help.html")]
struct HelpPage<'a> {
    frame: Frame<'a>,
    /// Each query, its address, and what it finds.
    examples: Vec<(String, String, &'static str)>,
}

/// The query language, with examples from the index.
pub fn help(context: &Context) -> Result<Response> {
    // The examples should find something, and two of them ask for C or C++.
    let name = context.engine.sample_function(Language::Cpp)?.unwrap_or("getNode".into());
    let (head, tail) = (&name[..4], &name[2..]);
    let examples = [
        (name.to_lowercase().into(), "The whole word, in any case"),
        (format!("{head}*"), "A word, by wildcard: * for any letters, and ? for one"),
        (format!("{name}("), "That code, but not inside a longer word"),
        (format!("\"{tail}\""), "That text, anywhere"),
        (format!(r"/{head}\w+\(/"), "A line, by regex"),
        (format!("defs:{name}"), "Definitions. A qualified name, or any tail of it, narrows them"),
        (
            format!("refs:{name}"),
            "Identifiers in exact case. With a qualified name, that symbol's references",
        ),
        (format!("{head}* kind:function"), "Definitions of one kind"),
        (format!("{name} (path:*.c* OR path:*.h)"), "Part of the path, or a glob on all of it"),
        (format!("{name} (type:cxx OR type:c) tree:*"), "A language, and trees by glob"),
        (format!("{name} in:code -is:test"), "Where the hit is, and what the file is not"),
        (format!("{name} case:yes"), "Exact case"),
    ];
    let example = |(query, meaning): (String, _)| {
        (query.clone(), context.links.search(&Params::default().with("q", query)), meaning)
    };
    render(&HelpPage { frame: Frame::new(context, "Help"), examples: examples.map(example).into() })
}

#[derive(Template)]
#[template(path = "api.html")]
struct ApiPage<'a> {
    frame: Frame<'a>,
    operations: Vec<(String, Operation)>,
}

impl ApiPage<'_> {
    /// Each parameter's name, whether it is required, and what it means.
    fn parameters(operation: &Operation) -> Vec<(&str, bool, &str)> {
        let all = operation
            .parameters
            .iter()
            .flatten()
            .filter_map(|one| if let RefOr::T(one) = one { Some(one) } else { None });
        all.map(|one| {
            (
                &one.name[..],
                one.required == Required::True,
                one.description.as_deref().unwrap_or_default(),
            )
        })
        .collect()
    }
}

/// A form for each route of the API.
pub fn api(context: &Context) -> Result<Response> {
    let paths = crate::api::document(context).paths.paths.into_iter();
    render(&ApiPage {
        frame: Frame::new(context, "API"),
        operations: paths.filter_map(|(path, item)| Some((path, item.get?))).collect(),
    })
}
