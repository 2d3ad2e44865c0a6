//! Turns each request into a question, and its answer into what the protocol has for it.

use anyhow::Result;
use concord_engine::{Kind, Language};
use concord_questions::editor::{Answer, Ask, Aspect, Item, MOST_ITEMS, Subject};
use concord_questions::output::counted;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Client, log, warn};
use super::text::{Position, Span};
use super::view::View;

/// Answers one kind of request, given its parameters.
pub type Handler = fn(&View, &Value) -> Result<Value>;

/// What this server can do for `client`.
pub fn capabilities(client: Client) -> Value {
    json!({
        "positionEncoding": client.encoding,
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "definitionProvider": true,
        "declarationProvider": true,
        "referencesProvider": true,
        "implementationProvider": true,
        "hoverProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "callHierarchyProvider": true,
        "typeHierarchyProvider": true,
    })
}

/// `None` if there is no such request.
pub fn handler(method: &str) -> Option<Handler> {
    Some(match method {
        "textDocument/definition" => |view, at| listed(view, at, Aspect::Definitions, location),
        "textDocument/declaration" => |view, at| listed(view, at, Aspect::Declarations, location),
        "textDocument/implementation" => {
            |view, at| listed(view, at, Aspect::Implementations, location)
        }
        "textDocument/references" => |view, at| {
            let with_declarations = at["context"]["includeDeclaration"] == true;
            listed(view, at, Aspect::References { with_declarations }, location)
        },
        "textDocument/documentHighlight" => {
            |view, at| listed(view, at, Aspect::Highlights, highlight)
        }
        "textDocument/hover" => hover,
        "textDocument/documentSymbol" => outline,
        "workspace/symbol" => |view, parameters| {
            let start = String::deserialize(&parameters["query"])?;
            each(view, &view.ask(Ask::Symbols { start })?.items, information)
        },
        "textDocument/prepareCallHierarchy" => |view, at| {
            prepare(view, at, |kind| {
                kind.is_function() || matches!(kind, Kind::Macro | Kind::Variable | Kind::Field)
            })
        },
        "callHierarchy/incomingCalls" => {
            |view, at| listed(view, at, Aspect::Callers, |view, found| call(view, found, "from"))
        }
        "callHierarchy/outgoingCalls" => {
            |view, at| listed(view, at, Aspect::Callees, |view, found| call(view, found, "to"))
        }
        "textDocument/prepareTypeHierarchy" => |view, at| {
            prepare(view, at, |kind| {
                kind.is_class() || matches!(kind, Kind::Record | Kind::Multiclass | Kind::Defm)
            })
        },
        "typeHierarchy/supertypes" => |view, at| listed(view, at, Aspect::Bases, node),
        "typeHierarchy/subtypes" => |view, at| listed(view, at, Aspect::Derived, node),
        _ => return None,
    })
}

/// An item, and where the editor has it.
struct Found<'a> {
    item: &'a Item,
    uri: String,
    span: Span,
}

/// What is known of the name at a position in a document, or of a node of a hierarchy.
fn about(view: &View, parameters: &Value, aspect: Aspect) -> Result<Answer> {
    let (uri, position) = match parameters.get("item") {
        Some(node) => (&node["uri"], &node["selectionRange"]["start"]),
        None => (&parameters["textDocument"]["uri"], &parameters["position"]),
    };
    let (uri, position) = (String::deserialize(uri)?, Position::deserialize(position)?);
    let Some(path) = view.path_of(&uri) else { return Ok(Answer::default()) };
    let Some(subject) = view.subject(&path, position)? else { return Ok(Answer::default()) };
    let subject = match (subject, parameters["item"]["data"].as_str()) {
        (Subject::At { line, column }, Some(name)) => {
            Subject::Node { line, column, qualified: name.into() }
        }
        (subject, _) => subject,
    };
    view.ask(Ask::About { path, subject, aspect })
}

fn each(view: &View, items: &[Item], shape: fn(&View, Found) -> Result<Value>) -> Result<Value> {
    let mut shaped = Vec::new();
    for item in items {
        if let Some((uri, span)) = view.locate(&item.spot)? {
            shaped.push(shape(view, Found { item, uri, span })?);
        }
    }
    if shaped.len() < items.len() {
        log(&format!(
            "{} left out, in files that this checkout lacks",
            counted(items.len() - shaped.len(), "place")
        ));
    }
    Ok(shaped.into())
}

/// A list of places has no room to say how sure or whole it is, so a message does.
fn listed(
    view: &View,
    parameters: &Value,
    aspect: Aspect,
    shape: fn(&View, Found) -> Result<Value>,
) -> Result<Value> {
    let answer = about(view, parameters, aspect)?;
    if aspect != Aspect::Highlights {
        if answer.is_partial {
            warn(&format!(
                "this is only a part; a list ends at {MOST_ITEMS} places, or at a server's time limit"
            ));
        }
        if answer.items.iter().any(|item| answer.is_guess || item.is_guess) {
            log("this answer has guesses in it, which the language's rules did not settle");
        }
        if answer.uncertain > 0 {
            log(&format!("{} may mean it", counted(answer.uncertain, "more place")));
        }
    }
    each(view, &answer.items, shape)
}

fn prepare(view: &View, parameters: &Value, fits: fn(Kind) -> bool) -> Result<Value> {
    let Answer { mut items, is_guess, .. } = about(view, parameters, Aspect::Itself)?;
    items.retain(|item| item.kind.is_some_and(fits));
    items.iter_mut().for_each(|item| item.is_guess = is_guess);
    if items.is_empty() { Ok(Value::Null) } else { each(view, &items, node) }
}

fn location(_: &View, found: Found) -> Result<Value> {
    Ok(json!({ "uri": found.uri, "range": found.span }))
}

fn highlight(_: &View, found: Found) -> Result<Value> {
    Ok(json!({ "range": found.span, "kind": if found.item.is_written { 3 } else { 2 } }))
}

fn node(_: &View, Found { item, uri, span }: Found) -> Result<Value> {
    let detail = format!("{}{}", item.qualified, if item.is_guess { " (a guess)" } else { "" });
    let kind = kind_number(item);
    Ok(json!({
        "name": item.name,
        "detail": detail,
        "kind": kind,
        "uri": uri,
        "range": span,
        "selectionRange": span,
        "data": item.qualified,
    }))
}

fn call(view: &View, found: Found, end: &str) -> Result<Value> {
    let places = found.item.calls.iter().map(|spot| view.locate(spot)).flatten_ok();
    let spans: Vec<Span> = places.map_ok(|(_, span)| span).try_collect()?;
    Ok(json!({ end: node(view, found)?, "fromRanges": spans }))
}

fn information(view: &View, found: Found) -> Result<Value> {
    let Item { name, qualified, .. } = found.item;
    let container = qualified.strip_suffix(name).unwrap_or_default().trim_end_matches("::");
    let kind = kind_number(found.item);
    Ok(
        json!({ "name": name, "kind": kind, "containerName": container, "location": location(view, found)? }),
    )
}

/// The protocol's `SymbolKind`. A base or a derived class has no kind of its own.
fn kind_number(item: &Item) -> u8 {
    match item.kind.unwrap_or(Kind::Class) {
        Kind::Namespace | Kind::Using => 3,
        Kind::Class | Kind::Typedef | Kind::Multiclass => 5,
        Kind::Method => 6,
        Kind::Field => 8,
        Kind::Enum => 10,
        Kind::Interface | Kind::Concept => 11,
        Kind::Function => 12,
        Kind::Variable => 13,
        Kind::Macro => 14,
        Kind::Defset => 18,
        Kind::Record | Kind::Defm | Kind::Metadata => 19,
        Kind::Label => 20,
        Kind::Enumerator => 22,
        Kind::Struct | Kind::Union | Kind::Type => 23,
    }
}

fn hover(view: &View, parameters: &Value) -> Result<Value> {
    let Answer { items, is_guess, .. } = about(view, parameters, Aspect::Itself)?;
    let Some(item) = items.first() else { return Ok(Value::Null) };
    let kind = item.kind.map(|kind| format!("{kind} ")).unwrap_or_default();
    let doubt = match items.len() {
        1 if is_guess => " (a guess)".into(),
        1 => String::new(),
        count => format!(" (one of {count} overloads that fit)"),
    };
    // Editors know a language by its usual extension.
    let files = Language::of_path(&item.spot.path).profile().files;
    let language = files.first().map_or("text", |it| it.trim_start_matches('.'));
    let parts = [
        ("text", &format!("{kind}{}{doubt}", item.qualified)),
        (language, &item.signature),
        ("text", &item.comment),
    ];
    // In a fence that is longer than any run of its own, source stays text.
    let shown = |(language, text): (&str, &String)| {
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        if view.client.has_markdown {
            format!("{fence}{language}\n{text}\n{fence}")
        } else {
            text.clone()
        }
    };
    let value = parts.into_iter().filter(|(_, text)| !text.is_empty()).map(shown).join("\n\n");
    let kind = if view.client.has_markdown { "markdown" } else { "plaintext" };
    Ok(json!({ "contents": { "kind": kind, "value": value } }))
}

fn outline(view: &View, parameters: &Value) -> Result<Value> {
    let Some(path) = view.path_of(&String::deserialize(&parameters["textDocument"]["uri"])?) else {
        return Ok(json!([]));
    };
    let mut items = view.ask(Ask::Outline { path })?.items;
    items.retain(|item| !item.name.trim().is_empty());
    if !view.client.has_nested_symbols {
        return each(view, &items, information);
    }
    Ok(nested(view, &mut items.iter().peekable(), None)?.into())
}

/// Takes those of `items` that are within `parent`, each with those that are within it.
fn nested(
    view: &View,
    items: &mut std::iter::Peekable<std::slice::Iter<Item>>,
    parent: Option<&Item>,
) -> Result<Vec<Value>> {
    let lines = |item: &Item| item.lines.unwrap_or([item.spot.line; 2]);
    let is_within = |item: &&Item| {
        parent.is_none_or(|parent| {
            let is_member = item
                .qualified
                .strip_prefix(&parent.qualified)
                .is_some_and(|it| it.starts_with("::"));
            // The enumerators of a plain enum are named as if they were beside it.
            let is_enumerator =
                (parent.kind, item.kind) == (Some(Kind::Enum), Some(Kind::Enumerator));
            lines(item)[1] <= lines(parent)[1] && (is_member || is_enumerator)
        })
    };
    let mut symbols = Vec::new();
    while let Some(item) = items.next_if(is_within) {
        let Some((_, name)) = view.locate(&item.spot)? else { continue };
        let whole = view.locate_lines(&item.spot.path, lines(item))?;
        symbols.push(json!({
            "name": item.name,
            "detail": item.qualified,
            "kind": kind_number(item),
            "range": Span { start: whole.start.min(name.start), end: whole.end.max(name.end) },
            "selectionRange": name,
            "children": nested(view, items, Some(item))?,
        }));
    }
    Ok(symbols)
}
