//! Fixtures in which names are marked with what they should resolve to.
//!
//! `«1»name` is a definition, labelled 1, and `«1,2»name` has two labels. `‹1›name` must lead to
//! all that have that label and to no other. `‹1?›name` must too, but as a guess, and `‹›name` must
//! lead nowhere.
//!
//! The checks ask over HTTP, so they hold whatever the types behind it are.

use std::collections::BTreeSet;
use std::fmt;

use regex::Regex;
use serde_json::Value;

use super::{Project, Site};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    tree: String,
    path: String,
    line: u64,
    column: u64,
}

impl Place {
    fn of_site(site: &Value) -> Self {
        Self {
            tree: site["tree"].as_str().unwrap().into(),
            path: site["path"].as_str().unwrap().into(),
            line: site["line"].as_u64().unwrap(),
            column: site["column"].as_u64().unwrap(),
        }
    }

    /// A reference may start at a sigil or a `~`, one column from its mark.
    fn is_beside(&self, other: &Self) -> bool {
        (&self.tree, &self.path, self.line) == (&other.tree, &other.path, other.line)
            && self.column.abs_diff(other.column) <= 1
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}:{}:{}", self.tree, self.path, self.line, self.column)
    }
}

struct Mark {
    label: String,
    is_guess: bool,
    place: Place,
}

/// A fixture, indexed without its marks.
struct Marked {
    project: Project,
    site: Site,
    definitions: Vec<Mark>,
    uses: Vec<Mark>,
}

impl Marked {
    fn new(fixture: &str) -> Self {
        let pattern = Regex::new("[«‹](.*?)[»›]").unwrap();
        let (mut definitions, mut uses) = (Vec::new(), Vec::new());
        for file in fixture.split("//- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap();
            let (tree, path) = name.split_once('/').unwrap();
            for (line, text) in (1..).zip(text.lines()) {
                for found in pattern.captures_iter(text) {
                    let before = pattern.replace_all(&text[..found.get(0).unwrap().start()], "");
                    let column = before.len() as u64 + 1;
                    let marks =
                        if found[0].starts_with('«') { &mut definitions } else { &mut uses };
                    marks.push(Mark {
                        label: found[1].trim_end_matches('?').into(),
                        is_guess: found[1].ends_with('?'),
                        place: Place { tree: tree.into(), path: path.into(), line, column },
                    });
                }
            }
        }
        assert!(!uses.is_empty());
        let project = Project::indexed(&pattern.replace_all(fixture, ""));
        Self { site: project.site(), project, definitions, uses }
    }

    fn places_labelled(&self, label: &str) -> BTreeSet<&Place> {
        let has_label = |mark: &&Mark| mark.label.split(',').any(|own| own == label);
        self.definitions.iter().filter(has_label).map(|mark| &mark.place).collect()
    }

    /// Reports the fault of every use at once.
    #[track_caller]
    fn check(self, check_use: fn(&Self, &Mark) -> Result<(), String>) -> Project {
        let mut faults = Vec::new();
        for mark in &self.uses {
            if let Err(fault) = check_use(&self, mark) {
                faults.push(format!("‹{}› at {:?} {fault}", mark.label, mark.place));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        self.project
    }

    fn check_jump(&self, mark: &Mark) -> Result<(), String> {
        let Place { tree, path, line, column } = &mark.place;
        let resolved = self
            .site
            .api(&format!("resolve?tree={tree}&path={path}&line={line}&column={column}&brief=1"));
        let symbol = &resolved["symbols"][0];
        let is_defined = symbol["definitions"].get(0).is_some();
        let sites = &symbol[if is_defined { "definitions" } else { "declarations" }];
        let found: BTreeSet<_> =
            sites.as_array().into_iter().flatten().map(Place::of_site).collect();
        let expected = self.places_labelled(&mark.label);
        if !found.iter().eq(expected.iter().copied()) {
            return Err(format!("leads to {found:?}, and not to {expected:?}"));
        }
        let Some(id) = symbol["id"].as_str() else { return Ok(()) };
        if resolved["certain"] != !mark.is_guess {
            return Err(format!("has certain={}", resolved["certain"]));
        }
        self.check_references(mark, id)
    }

    fn check_references(&self, mark: &Mark, id: &str) -> Result<(), String> {
        let tree = &mark.place.tree;
        let page = self.site.api(&format!("references?tree={tree}&symbol={id}&limit=1000"));
        let references = page["references"].as_array().unwrap().iter();
        let certain: Vec<_> =
            references.filter(|site| site["certain"] == true).map(Place::of_site).collect();
        for other in self.uses.iter().filter(|other| !other.is_guess) {
            let is_listed = certain.iter().any(|place| place.is_beside(&other.place));
            if is_listed != (other.label == mark.label) {
                let verb = if is_listed { "has" } else { "lacks" };
                return Err(format!("{verb} {:?} among its references", other.place));
            }
        }
        Ok(())
    }

    fn check_click(&self, mark: &Mark) -> Result<(), String> {
        let Place { tree, path, line, column } = &mark.place;
        let reply = self.site.get(&format!("/xref/{tree}/{path}?at={line}.{column}"));
        let found = if reply.status == 303 { reply.header("location") } else { "no redirect" };
        let expected = match Vec::from_iter(self.places_labelled(&mark.label))[..] {
            [Place { tree, path, line, .. }] => format!("/xref/{tree}/{path}#{line}"),
            _ => panic!("«{}» must mark one definition", mark.label),
        };
        if found == expected { Ok(()) } else { Err(format!("gives {found}, and not {expected}")) }
    }
}

/// Checks each jump, and that each symbol's references hold its own marked uses and no others.
#[track_caller]
pub fn check_jumps(fixture: &str) -> Project {
    Marked::new(fixture).check(Marked::check_jump)
}

/// Checks that a click on each use goes straight to the line of the one definition with its label.
/// This tells overloads apart, which are one symbol to [`check_jumps`].
#[track_caller]
pub fn check_clicks(fixture: &str) {
    Marked::new(fixture).check(Marked::check_click);
}
