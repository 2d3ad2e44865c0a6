//! A compiler's index, taken from a SCIP file.

use std::fs::File;
use std::time::{Duration, SystemTime};

use protobuf::Message;
use scip::types::{Document, Index, Metadata, Occurrence, PositionEncoding};

use crate::support::{Outcome, Project};

const SOURCE: &str = "//- t/py/kinds.py
class A:
    def go(self): pass
class B:
    def go(self): pass
//- t/py/use.py
def run(it): return 'é😀', it.go()
";

/// It says that `it.go`, at `column` in the units of `encoding`, is that of `B`.
fn index(encoding: PositionEncoding, column: i32) -> Vec<u8> {
    let document = |path: &str, line, start, symbol_roles| Document {
        relative_path: path.into(),
        position_encoding: encoding.into(),
        occurrences: vec![Occurrence {
            range: vec![line, start, start + 2],
            symbol: "tool python shop 1 kinds/B#go().".into(),
            symbol_roles,
            ..Occurrence::default()
        }],
        ..Document::default()
    };
    let metadata =
        Metadata { project_root: "file:///work/checkout/py".into(), ..Metadata::default() };
    let documents = vec![document("use.py", 0, column, 0), document("kinds.py", 3, 8, 1)];
    Index { metadata: Some(metadata).into(), documents, ..Index::default() }
        .write_to_bytes()
        .unwrap()
}

fn import(project: &Project, scip: &[u8]) -> Outcome {
    project.write("index.scip", scip);
    project.run(&["index", "t", "--scip", "index.scip"])
}

/// The class whose `go` is meant on `line`, and what that rests on.
fn meaning(project: &Project, line: u32) -> String {
    let found = project.site().api(&format!("resolve?tree=t&path=py/use.py&line={line}&column=34"));
    format!("{} {}", found["symbols"][0]["qualified"], found["basis"]).replace('"', "")
}

#[test]
fn its_answers_come_first_in_each_encoding_until_it_is_left_out() {
    use PositionEncoding::*;
    let project = Project::new(SOURCE);
    for (encoding, column) in [
        (UTF8CodeUnitOffsetFromLineStart, 33),
        (UTF16CodeUnitOffsetFromLineStart, 30),
        (UTF32CodeUnitOffsetFromLineStart, 29),
        (UnspecifiedPositionEncoding, 33),
    ] {
        assert!(
            import(&project, &index(encoding, column))
                .out
                .contains("imported 2 names in 2 of its files")
        );
        assert_eq!(meaning(&project, 1), "B::go imported", "{encoding:?}");
    }
    assert_eq!(project.run(&["callers", "B::go"]).out, "t/py/use.py:1:run(it)\n");
    assert_eq!(project.run(&["check"]).status, 0);
    assert_eq!(project.run(&["index", "t"]).status, 0);
    assert_eq!(meaning(&project, 1), "A::go name");
    project.sync("[[tree]]\nname = 't'\npath = 't'\nscip = 'index.scip'\n");
    assert_eq!(meaning(&project, 1), "B::go imported");
}

#[test]
fn a_file_that_has_changed_falls_back_and_is_reported() {
    let scip = index(PositionEncoding::UTF8CodeUnitOffsetFromLineStart, 33);
    let later = SystemTime::now() + Duration::from_secs(3600);
    for (path, old, new, line, time) in [
        ("use.py", "def run", "\ndef run", 2, SystemTime::UNIX_EPOCH),
        ("kinds.py", "class B", "\nclass B", 1, SystemTime::UNIX_EPOCH),
        // Nothing moves, so only the time tells.
        ("kinds.py", "class B", "class C", 1, later),
    ] {
        let (project, path) = (Project::new(SOURCE), format!("t/py/{path}"));
        project
            .write(&path, std::fs::read_to_string(project.path(&path)).unwrap().replace(old, new));
        File::options().write(true).open(project.path(&path)).unwrap().set_modified(time).unwrap();
        let outcome = import(&project, &scip);
        assert!(
            outcome.out.contains(&format!("{path}: partly analysed: it has changed")),
            "{}",
            outcome.out
        );
        assert_eq!((outcome.status, meaning(&project, line)), (0, "A::go name".into()));
    }
}

#[test]
fn a_damaged_file_is_named_and_costs_nothing_else() {
    let (project, whole) =
        (Project::new(SOURCE), index(PositionEncoding::UTF8CodeUnitOffsetFromLineStart, 33));
    let huge = [0x12, 0xff, 0xff, 0xff, 0xff, 0x07];
    for (bytes, cause) in [
        (&whole[..whole.len() - 5], "damaged"),
        (b"", "no metadata"),
        (b"\x1f\x8b", "compressed"),
        (&huge, "128 MiB"),
    ] {
        let outcome = import(&project, bytes);
        assert!(
            outcome.errors.contains("index.scip") && outcome.errors.contains(cause),
            "{}",
            outcome.errors
        );
        assert_eq!((outcome.status, meaning(&project, 1)), (1, "A::go name".into()));
    }
}

#[test]
fn the_key_of_an_object_is_imported_though_its_symbol_is_numbered() {
    let project = Project::new(SOURCE);
    let mut scip =
        Index::parse_from_bytes(&index(PositionEncoding::UTF8CodeUnitOffsetFromLineStart, 33))
            .unwrap();
    for document in &mut scip.documents {
        document.occurrences[0].symbol = "tool npm shop 1 kinds/go12:".into();
    }
    import(&project, &scip.write_to_bytes().unwrap());
    assert_eq!(meaning(&project, 1), "B::go imported");
}
