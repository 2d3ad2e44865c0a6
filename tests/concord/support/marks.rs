//! Fixtures in which names are marked with what they should resolve to.
//!
//! `«1»name` is a definition, labelled 1. `‹1›name` must lead to all that have that label and to
//! no other. `‹1?›name` must too, but as a guess, and `‹›name` must lead nowhere.

use std::collections::BTreeSet;

use concord_search::Deadline;
use itertools::Itertools;

use super::Project;

struct Mark {
    is_definition: bool,
    label: String,
    file: String,
    place: (u32, u32),
}

/// Checks each jump, and that each symbol's references hold its own marked uses and no others.
#[track_caller]
pub fn check_jumps(fixture: &str) -> Project {
    let pattern = regex::Regex::new("«(.*?)»|‹(.*?)›").unwrap();
    let mut marks = Vec::new();
    for file in fixture.split("//- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        for (number, line) in (1..).zip(text.lines()) {
            marks.extend(pattern.captures_iter(line).map(|mark| Mark {
                is_definition: mark.get(1).is_some(),
                label: mark.get(1).or(mark.get(2)).unwrap().as_str().into(),
                file: path.into(),
                place: (
                    number,
                    pattern.replace_all(&line[..mark.get(0).unwrap().start()], "").len() as u32 + 1,
                ),
            }));
        }
    }
    let project = Project::indexed(&pattern.replace_all(fixture, ""));
    let (engine, deadline) = (project.engine(), Deadline::default());
    let uses = marks.iter().filter(|mark| !mark.is_definition).collect_vec();
    assert!(!uses.is_empty());
    for mark in &uses {
        let (tree, path) = mark.file.split_once('/').unwrap();
        let resolution =
            engine.resolve(engine.file(tree, path).unwrap(), mark.place, &deadline).unwrap();
        let at = format!("‹{}› at {}:{:?}", mark.label, mark.file, mark.place);
        let label = mark.label.trim_end_matches('?');
        let expected = marks
            .iter()
            .filter(|other| other.is_definition && other.label.split(',').contains(&label));
        let expected: BTreeSet<_> =
            expected.map(|other| format!("{}:{}", other.file, other.place.0)).collect();
        let sites = engine
            .sites(resolution.entities.iter().take(1).flat_map(|entity| entity.best()))
            .unwrap();
        let found: BTreeSet<_> =
            sites.iter().map(|site| format!("{}/{}:{}", site.tree, site.path, site.line)).collect();
        assert_eq!(found, expected, "{at}");

        let Some(entity) = resolution.entities.get(..1) else { continue };
        assert_eq!(resolution.is_certain, label == mark.label, "{at}");
        let references = engine.references(entity, "", 0, 1000, &deadline).unwrap().references;
        for other in uses.iter().filter(|other| !other.label.ends_with('?')) {
            let is_here = |site: &concord_search::xref::Site| {
                format!("{}/{}", site.tree, site.path) == other.file
                    && site.line == other.place.0
                    && site.column.abs_diff(other.place.1) <= 1
            };
            let is_listed =
                references.iter().any(|reference| reference.certain && is_here(&reference.site));
            assert_eq!(
                is_listed,
                other.label == label,
                "{}:{:?} among the references of {at}",
                other.file,
                other.place
            );
        }
    }
    project
}
