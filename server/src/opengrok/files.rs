//! The REST calls about one file or folder.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use concord_engine::git::{Commit, Tagging};
use concord_engine::{File, FileExt, FolderEntry, Language, Tree};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, Result};

const USUAL_COMMITS: usize = 1000;
/// A client that asks for more gets these, and is told so by `count`.
const MOST_COMMITS: usize = 10_000;

/// The tree and path in `path`. Some clients leave the project out, and then the first that has the file counts.
fn tree_and_path(context: &Context) -> Result<(&Tree, String)> {
    let whole =
        context.params.required("path")?.split('/').filter(|step| !step.is_empty()).join("/");
    let (name, path) = whole.split_once('/').unwrap_or((&whole, ""));
    context.engine.tree(name).map(|tree| (tree, path.into())).or_else(|error| {
        let holder = context.engine.trees().iter().find(|tree| tree.find(&whole).is_some());
        Ok((holder.ok_or(error)?, whole.clone()))
    })
}

fn file(context: &Context) -> Result<File<'_>> {
    let (tree, path) = tree_and_path(context)?;
    Ok(context.engine.file(&tree.name, &path)?)
}

/// `/file/content`: as text or as bytes, by what the client accepts.
pub fn content(context: &Context) -> Result<Response> {
    let file = file(context)?;
    let accepts = |kind| context.header("accept").is_some_and(|accepted| accepted.contains(kind));
    let wants_bytes =
        accepts("application/octet-stream") || (file.is_binary() && !accepts("text/plain"));
    if wants_bytes {
        Ok(([(header::CONTENT_TYPE, "application/octet-stream")], file.bytes(&context.budget)?)
            .into_response())
    } else if file.is_binary() {
        Err(Error {
            status: StatusCode::NOT_ACCEPTABLE,
            message: "the file is no text; accept application/octet-stream".into(),
        })
    } else {
        Ok(([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], file.text(&context.budget)?)
            .into_response())
    }
}

/// `/file/defs`: a file's definitions, each with its line.
pub fn definitions(context: &Context) -> Result<Value> {
    let file = file(context)?;
    let (text, table) = (file.text(&context.budget)?, context.engine.analysis(file)?);
    let lines = text.split('\n').collect_vec();
    let definitions = table
        .outline()
        .filter(|symbol| symbol.is_definition())
        .sorted_by_key(|symbol| symbol.place());
    definitions.map(|symbol| {
        context.budget.check()?;
        let line = lines.get(symbol.line as usize - 1).copied().unwrap_or_default();
        let line = &line[..line.floor_char_boundary(concord_engine::limits::LINE_BYTES)];
        let (start, scope) = (symbol.column as usize - 1, table.scope_path(symbol).join("::"));
        Ok(json!({
            "type": symbol.kind, "signature": symbol.kind.is_function().then(|| format!("({})", symbol.signature)), "text": line,
            "symbol": symbol.name, "lineStart": start, "lineEnd": start + symbol.name.len(), "line": symbol.line,
            "namespace": (!scope.is_empty()).then_some(scope),
        }))
    }).collect()
}

/// `/file/genre`: OpenGrok's word for what a file holds.
pub fn genre(context: &Context) -> Result<&'static str> {
    let file = file(context)?;
    Ok(match file.name().rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "png" | "gif" | "jpg" | "jpeg" | "bmp" | "ico" => "IMAGE",
        _ if file.is_binary() => "DATA",
        "html" if file.language() == Language::of_path(file.path) => "HTML",
        _ => "PLAIN",
    })
}

/// `/history`: one page of a file's or folder's log.
pub fn history(context: &Context) -> Result<Value> {
    let (tree, path) = tree_and_path(context)?;
    let (start, most) = (
        context.params.number("start")?.unwrap_or(0),
        context.params.number("max")?.unwrap_or(USUAL_COMMITS).min(MOST_COMMITS),
    );
    let repository = context.repository_of(&tree.name)?;
    let path = context.logged_path(&tree.name, &path)?;
    let commits = repository.log_range(&path, start..start.saturating_add(most))?;
    let is_last_page = (1..most).contains(&commits.len());
    let total = if is_last_page { start + commits.len() } else { repository.log_length(&path)? };
    let entry = |(commit, tagging): (&Commit, Tagging)| {
        let tags = (!tagging.tags.is_empty()).then(|| tagging.tags.join(", "));
        let files = commit
            .changes
            .iter()
            .filter(|_| context.flag("withFiles"))
            .map(|change| format!("/{}/{}", tree.name, change.path()));
        json!({ "revision": commit.id, "date": commit.time.as_millisecond(), "author": commit.author, "tags": tags, "message": commit.message, "files": files.collect_vec() })
    };
    Ok(
        json!({ "entries": commits.iter().zip(repository.taggings(&commits)?).map(entry).collect_vec(), "start": start, "count": most, "total": total }),
    )
}

/// `/annotation`: the commit that last changed each line.
pub fn annotation(context: &Context) -> Result<Response> {
    let (tree, path) = tree_and_path(context)?;
    let repository = context.repository_of(&tree.name)?;
    let lines =
        repository.blame(&context.revision_in("revision")?.unwrap_or(repository.head()), &path)?;
    let log = repository.log(&path, usize::MAX)?;
    let versions: FxHashMap<_, _> = log.iter().rev().map(|commit| &commit.id).zip(1..).collect();
    let describe = |Commit { id, author, message, time, .. }: &Commit| {
        let description =
            format!("changeset: {id}\nsummary: {message}\nuser: {author}\ndate: {time}");
        let version = format!("{}/{}", versions.get(id).unwrap_or(&0), log.len());
        json!({ "revision": id, "author": author, "description": description, "version": version })
    };
    let commits = lines.iter().map(|line| &line.commit).unique_by(|commit| &commit.id);
    let described: FxHashMap<_, _> = commits.map(|commit| (&commit.id, describe(commit))).collect();
    Ok(Json(lines.iter().map(|line| &described[&line.commit.id]).collect_vec()).into_response())
}

/// `/list`: a folder's entries, or the trees.
pub fn list(context: &Context) -> Result<Value> {
    let mut entries = Vec::new();
    let mut add = |path: String, date: jiff::Timestamp, facts: Option<(u64, u32)>| {
        let (size, lines) = facts.unzip();
        entries.push(json!({
            "path": path, "numLines": lines, "loc": lines, "date": date.as_millisecond(), "description": null, "pathDescription": "",
            "isDirectory": size.is_none(), "size": size,
        }));
    };
    if context.params.required("path")?.trim_matches('/').is_empty() {
        context
            .engine
            .trees()
            .iter()
            .for_each(|tree| add(format!("/{}", tree.name), tree.indexed_at, None));
        return Ok(entries.into());
    }
    let (tree, path) = tree_and_path(context)?;
    let folder = if path.is_empty() { path } else { path + "/" };
    if !folder.is_empty() && tree.files_starting_with(&folder).is_empty() {
        return Err(Error::not_found(format!("the tree {} has no folder {folder:?}", tree.name)));
    }
    for entry in context.engine.list(tree, &folder) {
        context.budget.check()?;
        match entry {
            FolderEntry::Folder { name, modified } => {
                add(format!("/{}/{folder}{name}", tree.name), modified, None)
            }
            FolderEntry::File(file) => add(
                format!("/{}/{}", tree.name, file.path),
                file.modified(),
                Some((file.size(), file.open()?.line_count())),
            ),
        }
    }
    Ok(entries.into())
}
