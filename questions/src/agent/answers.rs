//! Each tool, and the text that it answers with.

use std::fmt::Write;

use concord_engine::query::Pattern;
use concord_engine::{
    Budget, CallQuery, Change, Direction, Engine, Entity, Error, FileFilter, FolderEntry, Line,
    Options, Paging, Query, ReferenceQuery, Result, Row, Site, Tree, Typed, limits, within,
};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::{LINE_BYTES, Page, clipped};
use super::tools::{All, Entry, Lines, Listing, Pair, Search, Symbol};
use crate::named::{Named, sentence, unknown_prefix};
use crate::output::{Output, Piece, counted};
use crate::place::WrittenPlace;
use crate::terminal::{Command, Diff, Files, Lookup, RecordLookup};

/// How many entries are sought for one answer.
const FILES: usize = 20;
const LINES_OF_FILE: usize = 5;
const ENTRIES: usize = 100;
/// How much of a symbol its definition shows.
const SITES: usize = 12;
const DESCRIPTION_BYTES: usize = 1000;
/// `read` gives at most this many lines, each of at most so many bytes.
const READ_LINES: u32 = 1000;
const READ_LINE_BYTES: usize = 2000;

/// A call of one tool. The comments are what a model reads.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    /// Find text in all indexed source, as grep would, with the best files first. For a symbol whose
    /// name you know, `definition` and `references` are more exact.
    Search(Search),
    /// Where a function, class, macro, enumerator or TableGen record is defined, with its signature
    /// and comment. It also finds generated names that no file spells, such as X86::ADD32rr.
    Definition(Symbol),
    /// The uses of one symbol, by the language's rules, without its namesakes. Each has the function
    /// around it.
    References(Listing),
    /// The functions that call a function, also through a base's virtual method.
    Callers(Listing),
    /// The functions that a function calls.
    Callees(Listing),
    /// The methods that override a virtual method.
    Overrides(Listing),
    /// All classes, or TableGen records, that derive from a class.
    Derived(Listing),
    /// The numbered lines of a file. Give a range: a long file comes a few hundred lines at a time.
    Read(Lines),
    /// The symbols of a file with their lines, or the entries of a folder. Use it to choose what to read.
    Outline(Entry),
    /// The indexed source trees, which may be versions of each other.
    Trees(All),
    /// The commits that changed a file or a folder, newest first.
    History(Entry),
    /// Which trees have a symbol, and in which its definition changed.
    Versions(Symbol),
    /// What changed between two trees in a symbol or a file, or which files of a folder did.
    Diff(Pair),
    /// A TableGen record's final fields with the line that sets each, its encoding, and the patterns
    /// that select it.
    Record(Symbol),
}

impl Tool {
    /// Its answer, which is under 16,000 bytes.
    pub fn call(&self, engine: &Engine, budget: &Budget) -> Result<String> {
        let asked = Asked { engine, budget };
        match self {
            Self::Search(search) => asked.search(search),
            Self::Definition(symbol) => asked.definition(symbol),
            Self::References(listing) => asked.references(listing),
            Self::Callers(listing) => asked.calls(listing, Direction::Callers),
            Self::Callees(listing) => asked.calls(listing, Direction::Callees),
            Self::Overrides(it) => asked.printed(&Command::Overrides(asked.lookup(it)?), it.offset),
            Self::Derived(it) => asked.printed(&Command::Derived(asked.lookup(it)?), it.offset),
            Self::Read(lines) => asked.read(lines),
            Self::Outline(entry) => asked.outline(entry),
            Self::Trees(All { offset }) => {
                Ok(Page::at(*offset).of_all(engine.trees_named(&[])?.into_iter().map(tree_line)))
            }
            Self::History(entry) => asked.history(entry),
            Self::Versions(symbol) => asked.versions(symbol),
            Self::Diff(Pair { old, new, name, path, offset }) => {
                let (old, new, name, path) =
                    (old.clone(), new.clone(), name.clone(), path.clone().unwrap_or_default());
                let diff = Diff {
                    old,
                    new,
                    name,
                    path,
                    context: limits::CONTEXT_LINES,
                    ..Diff::default()
                };
                asked.printed(&Command::Diff(diff), *offset)
            }
            Self::Record(Symbol { name, tree, offset }) => {
                let (name, tree) = (name.clone(), asked.tree_names(tree, name)?);
                asked.printed(
                    &Command::Record(RecordLookup { name, tree, ..RecordLookup::default() }),
                    *offset,
                )
            }
        }
    }
}

fn tree_line(tree: &Tree) -> String {
    let commit =
        tree.origin.commit.as_deref().map(|it| format!(", commit {it:.10}")).unwrap_or_default();
    let stale = if tree.origin.stale.is_some() { ", stale" } else { "" };
    format!("{}: {}{commit}{stale}", tree.name, counted(tree.file_ids().len(), "file"))
}

fn hit(tree: &str, path: &str, line: &Line) -> String {
    let text = clipped(line.text.trim(), LINE_BYTES);
    let [before, after] =
        [line.bytes_before, line.bytes_after].map(|cut| if cut > 0 { "…" } else { "" });
    let scope = line.scope.as_ref().map(|scope| format!("  [in {scope}]")).unwrap_or_default();
    format!("{tree}/{path}:{}: {before}{text}{after}{scope}", line.line)
}

fn site_line(site: &Site) -> String {
    hit(&site.tree, &site.path, &site.shown)
}

fn guess_mark(is_certain: bool) -> &'static str {
    if is_certain { "" } else { "  [guess]" }
}

fn filter(listing: &Listing) -> FileFilter<'_> {
    FileFilter {
        prefix: listing.path.as_deref().unwrap_or_default(),
        without_tests: listing.no_tests == Some(true),
    }
}

/// What each answer is made with.
struct Asked<'a> {
    engine: &'a Engine,
    budget: &'a Budget,
}

impl Asked<'_> {
    /// The tree that is named, or else the default version of each source. A place tells its own.
    fn tree_names(&self, tree: &Option<String>, name: &str) -> Result<Vec<String>> {
        let trees = self.engine.trees_named(tree.as_slice())?.into_iter();
        let is_place = WrittenPlace::parse(name).is_some();
        let leaders =
            trees.unique_by(|tree| if is_place { &tree.name } else { &tree.standing.family });
        Ok(leaders.map(|tree| tree.name.clone()).collect())
    }

    fn find(&self, name: &str, tree: &Option<String>, page: &mut Page) -> Result<Named> {
        let trees = self.engine.trees_named(&self.tree_names(tree, name)?)?;
        let named = Named::find(self.engine, &trees, name, self.budget)?;
        named.remarks.iter().for_each(|remark| page.note(&format!("Note: {remark}.")));
        Ok(named)
    }

    /// The symbols that a listing is of, which its first line names.
    fn listed(&self, listing: &Listing, page: &mut Page) -> Result<Vec<Entity>> {
        let named = self.find(&listing.name, &listing.tree, page)?;
        let unknown =
            unknown_prefix(&self.engine.trees_named(listing.tree.as_slice())?, filter(listing));
        unknown.inspect(|remark| page.note(&format!("Note: {remark}.")));
        let entities = named.without_constructors();
        let names = entities.iter().map(|it| &it.qualified).unique().collect_vec();
        if names.len() > 1 {
            let first = names.iter().take(SITES).join(", ");
            page.note(&format!(
                "{} symbols have that name, and are listed in turn. Qualify it to get one: {first}",
                names.len()
            ));
        }
        Ok(entities)
    }

    fn lookup(&self, Listing { name, tree, path, no_tests, .. }: &Listing) -> Result<Lookup> {
        let files = Files { path: path.clone(), no_tests: *no_tests == Some(true) };
        Ok(Lookup {
            name: name.clone(),
            tree: self.tree_names(tree, name)?,
            files,
            ..Lookup::default()
        })
    }

    /// The lines that a terminal would show.
    fn printed(&self, command: &Command, offset: Option<usize>) -> Result<String> {
        let (mut page, mut text) = (Page::at(offset), String::new());
        let mut take = |piece: Piece| {
            match piece {
                Piece::Own(words) | Piece::Text(_, words) => text += &words,
                Piece::Path(tree, path) => _ = write!(text, "{tree}/{path}"),
                Piece::Remark(remark) => page.note(&format!("Note: {remark}.")),
                Piece::End(_) => {}
            }
            Ok(())
        };
        let outcome = command.run(self.engine, self.budget, &mut Output(&mut take));
        outcome.map_err(|error| {
            error.downcast().unwrap_or_else(|other| Error::BadQuery(other.to_string()))
        })?;
        Ok(page.of_all(text.lines().map(|line| clipped(line, READ_LINE_BYTES))))
    }

    fn search(&self, Search { query: text, literal, tree, offset }: &Search) -> Result<String> {
        let (engine, is_literal, mut page) =
            (self.engine, *literal == Some(true), Page::at(*offset));
        let query = match is_literal {
            true => Query::with_filters(Pattern::Substring(text.clone()), "")?,
            false => Query::parse(text)?,
        };
        let options = Options {
            trees: tree.as_slice().into(),
            lines: LINES_OF_FILE,
            line_bytes: LINE_BYTES,
            deadline: self.budget.clone(),
            ..Options::default()
        };
        // All the hits of a sole file are listed, and then an offset counts its lines.
        let first = engine.search(&query, &options, Paging { limit: 2, ..Paging::default() })?;
        if let [row] = &first.files[..]
            && first.complete
            && row.total_lines > LINES_OF_FILE
        {
            let all = Options { lines: usize::MAX, ..options };
            let row = engine.lines_matching(&query, engine.file_by_id(row.file), &all)?;
            page.note(&format!("Found in 1 file, on {}.", counted(row.total_lines, "line")));
            return Ok(page.of_all(row.lines.iter().map(|line| hit(&row.tree, &row.path, line))));
        }
        let found = engine.search(
            &query,
            &options,
            Paging { offset: page.offset(), limit: FILES, exact_count: false },
        )?;
        let about = if found.total_is_exact { "" } else { "about " };
        page.note(&format!("Found in {about}{}.", counted(found.total_files, "file")));
        if !found.complete {
            page.note("The search ran out of time, so this is only a part.");
        }
        if !is_literal && engine.is_likely_code(&Typed::new(text), &options) {
            page.note(&format!("This was read as {query}. literal=true finds the text as it is."));
        }
        for sighting in engine.sightings_of_search(&query, &options, found.total_files)? {
            page.note(&format!("Note: {}.", sentence(&sighting)));
        }
        if found.total_files == 0 && !is_literal {
            engine
                .hints(text, &options)?
                .iter()
                .for_each(|hint| page.note(&format!("This finds something: {hint}")));
        }
        let entry = |row: &Row| {
            let mut lines =
                row.lines.iter().map(|line| hit(&row.tree, &row.path, line)).collect_vec();
            lines.extend(row.lines.is_empty().then(|| format!("{}/{}", row.tree, row.path)));
            let rest = row.total_lines - row.lines.len();
            lines.extend((rest > 0).then(|| {
                format!("  and {}, which a path: of this file lists", counted(rest, "more line"))
            }));
            lines.extend(
                (!row.copies.is_empty())
                    .then(|| format!("  with copies in {}", engine.versions_of_row(row))),
            );
            lines.join("\n")
        };
        Ok(page.fill(found.files.iter().map(entry), found.next_offset.is_some()))
    }

    fn definition(&self, Symbol { name, tree, offset }: &Symbol) -> Result<String> {
        let mut page = Page::at(*offset);
        for entity in self.find(name, tree, &mut page)?.entities.iter().skip(page.offset()) {
            let about = self.engine.describe(entity)?;
            let mut lines = vec![format!("{} {}", entity.kind, entity.qualified)];
            lines.extend(
                [about.signature, about.comment]
                    .iter()
                    .filter(|it| !it.is_empty())
                    .map(|it| clipped(it, DESCRIPTION_BYTES)),
            );
            let definitions = self.engine.definitions(entity, self.budget)?;
            for (label, sites) in [
                ("defined", definitions),
                ("declared", self.engine.declarations(entity, self.budget)?),
            ] {
                lines.extend(
                    sites.iter().take(SITES).map(|site| format!("{label} at {}", site_line(site))),
                );
                lines.extend((sites.len() > SITES).then(|| {
                    format!(
                        "{label} at {}; a signature picks one overload",
                        counted(sites.len() - SITES, "more place")
                    )
                }));
            }
            if !page.add(&(lines.join("\n") + "\n")) {
                break;
            }
        }
        Ok(page.fill([], false))
    }

    fn references(&self, listing: &Listing) -> Result<String> {
        let mut page = Page::at(listing.offset);
        let query = ReferenceQuery {
            files: filter(listing),
            usages: &[],
            offset: page.offset(),
            limit: ENTRIES,
        };
        let found =
            self.engine.references(&self.listed(listing, &mut page)?, query, self.budget)?;
        let entries =
            found.references.iter().map(|it| site_line(&it.site) + guess_mark(it.certain));
        Ok(page.fill(entries, found.next_offset.is_some()))
    }

    fn calls(&self, listing: &Listing, direction: Direction) -> Result<String> {
        let mut page = Page::at(listing.offset);
        let query =
            CallQuery { direction, files: filter(listing), offset: page.offset(), limit: ENTRIES };
        let found = self.engine.calls(&self.listed(listing, &mut page)?, query, self.budget)?;
        let entries = found.calls.iter().map(|call| {
            let Site { tree, path, .. } = &call.sites[0];
            let lines = call.sites.iter().map(|site| site.line).dedup().join(",");
            let name = clipped(
                &format!("{}{}", call.function.qualified, call.function.parameters()),
                LINE_BYTES,
            );
            let way = if call.is_virtual { "  [virtual]" } else { "" };
            format!("{tree}/{path}:{lines}: {name}{way}{}", guess_mark(call.basis.is_certain()))
        });
        Ok(page.fill(entries, found.next_offset.is_some()))
    }

    fn read(&self, Lines { tree, path, first_line, last_line }: &Lines) -> Result<String> {
        let exact = tree.as_ref().and_then(|tree| self.engine.file(tree, path).ok());
        let file = exact.map_or_else(
            || self.engine.file_like(&self.engine.trees_named(tree.as_slice())?, path),
            Ok,
        )?;
        let blob = file.open()?;
        let (first, count) = (first_line.unwrap_or(1).max(1), blob.line_count());
        if last_line.is_some_and(|last| last < first) {
            return Err(Error::BadQuery("last_line is before first_line".into()));
        }
        let wanted = last_line.unwrap_or(count).min(count);
        let last = wanted.min(first.saturating_add(READ_LINES - 1));
        let mut page = Page::counted_by("first_line", first as usize);
        let size = if file.is_binary() {
            "is binary".into()
        } else {
            format!("has {}", counted(count, "line"))
        };
        page.note(&format!("{}/{} {size}.", file.tree.name, file.path));
        let (start, text) = blob.text_around(first..=last)?;
        let lines = (start..=last)
            .zip(text.split_terminator('\n'))
            .skip_while(|(number, _)| *number < first);
        Ok(page.fill(
            lines.map(|(number, text)| format!("{number}\t{}", clipped(text, READ_LINE_BYTES))),
            last < wanted,
        ))
    }

    /// The path of `entry` if it is a file, or else that of its folder, with a final slash.
    fn path_of(&self, Entry { tree, path, .. }: &Entry) -> Result<(&Tree, String)> {
        let tree = self.engine.tree(tree)?;
        let path = within(tree, path.as_deref().unwrap_or_default().trim_matches('/'));
        let folder = if matches!(path, "" | ".") { String::new() } else { format!("{path}/") };
        Ok(match tree.files_starting_with(&folder).is_empty() {
            true => (tree, self.engine.file(&tree.name, path)?.path.into()),
            false => (tree, folder),
        })
    }

    fn outline(&self, entry: &Entry) -> Result<String> {
        let ((tree, path), mut page) = (self.path_of(entry)?, Page::at(entry.offset));
        page.note(&format!("{}/{path}", tree.name));
        let Some(file) = tree.find(&path) else {
            return Ok(page.of_all(self.engine.list(tree, &path).into_iter().map(
                |entry| match entry {
                    FolderEntry::Folder { name, .. } => format!("{name}/"),
                    FolderEntry::File(file) => file.name().into(),
                },
            )));
        };
        let symbols = self.engine.outline(self.engine.file_by_id(file), self.budget)?;
        Ok(page.of_all(symbols.iter().map(|it| {
            let lines = [it.first_line, it.last_line].iter().dedup().join("-");
            format!("{lines} {} {}", it.kind, clipped(&it.qualified, LINE_BYTES))
        })))
    }

    fn history(&self, entry: &Entry) -> Result<String> {
        let ((tree, path), page) = (self.path_of(entry)?, Page::at(entry.offset));
        let wanted = page.offset()..page.offset().saturating_add(FILES + 1);
        let commits = self.engine.repository(tree, self.budget)?.log_range(&path, wanted)?;
        let entries = commits.iter().take(FILES).map(|it| {
            let day = it.time.strftime("%Y-%m-%d");
            clipped(&format!("{} {day} {}: {}", it.short_id(), it.author, it.subject()), LINE_BYTES)
        });
        Ok(page.fill(entries, commits.len() > FILES))
    }

    fn versions(&self, Symbol { name, tree, offset }: &Symbol) -> Result<String> {
        let mut page = Page::at(*offset);
        let trees = self.engine.trees_named(tree.as_slice())?;
        let named = Named::find(self.engine, &trees, name, self.budget)?;
        named
            .remarks
            .iter()
            .filter(|_| named.entities.is_empty())
            .for_each(|it| page.note(&format!("Note: {it}.")));
        if !named.without_constructors().iter().map(|it| &it.qualified).all_equal() {
            page.note("Several symbols have that name, and this is the most used. Qualify it to get another.");
        }
        let Some(entity) = named.entities.first() else { return Ok(page.fill([], false)) };
        page.note(&format!("{} {}, oldest version first:", entity.kind, entity.qualified));
        let versions = self.engine.versions(&entity.id, self.budget)?;
        Ok(page.of_all(versions.iter().map(|version| {
            let tree = &version.tree.name;
            let Some(Entity { location: at, .. }) = &version.entity else {
                return format!("{tree}: absent");
            };
            let change = match (version.change, version.earlier) {
                (Change::Changed, Some(earlier)) => format!("changed since {}", earlier.name),
                (Change::Same, Some(earlier)) => format!("the same as in {}", earlier.name),
                _ => "first here".into(),
            };
            format!(
                "{tree}/{}:{}: {change}{}",
                at.path,
                at.place.line,
                guess_mark(!version.is_guess)
            )
        })))
    }
}
