//! The contract of [`Objects`], which each implementation must meet.

mod memory;

use std::io::ErrorKind;

use super::{Folder, Objects};
use crate::cluster::Cluster;
use crate::layout::Area;

/// Runs `check` on an empty one of each implementation.
fn on_each(check: impl Fn(&dyn Objects)) {
    let temporary = tempfile::TempDir::new().unwrap();
    let folder = Folder(temporary.path().into());
    let _lock = folder.lock().unwrap();
    check(&folder);
    check(&memory::Memory::default());
    Cluster::for_test().inspect(|cluster| check(cluster));
}

#[test]
#[ignore = "needs the servers of tests/cluster"]
fn another_machine_reads_any_range_of_a_part_once_it_is_shared() {
    let (writer, random) = (Cluster::for_test().unwrap(), &mut fastrand::Rng::with_seed(1));
    let reader = Cluster::open(writer.address(), false).unwrap();
    // It goes up in several pieces, and its last page is short.
    let text: String = (0..9_000_001).map(|_| random.alphanumeric()).collect();
    put(&writer, "packs/1", &[&text]);
    assert_eq!(get(&reader, "packs/1"), None);
    writer.share(Area::Packs, 1).unwrap();
    let object = Objects::open(&reader, "packs/1").unwrap().unwrap();
    for _ in 0..40 {
        let start = random.usize(..text.len());
        let mut bytes = vec![0; random.usize(..=(text.len() - start).min(700_000))];
        object.read_at(start as u64, &mut bytes).unwrap();
        assert!(bytes == text.as_bytes()[start..][..bytes.len()]);
    }
    assert!(get(&reader, "packs/1") == Some(text));
}

fn put(objects: &dyn Objects, key: &str, pieces: &[&str]) {
    let mut object = objects.create(key).unwrap();
    pieces.iter().for_each(|piece| object.write(piece.as_bytes()).unwrap());
    object.finish().unwrap();
}

fn get(objects: &dyn Objects, key: &str) -> Option<String> {
    let object = objects.open(key).unwrap()?;
    let mut bytes = vec![0; object.size() as usize];
    object.read_at(0, &mut bytes).unwrap();
    Some(String::from_utf8(bytes).unwrap())
}

#[test]
fn any_range_of_what_was_written_can_be_read() {
    on_each(|objects| {
        put(objects, "a/1", &["abc", "", "def"]);
        put(objects, "a/empty", &[]);
        let (object, mut bytes) = (objects.open("a/1").unwrap().unwrap(), [0; 3]);
        object.read_at(2, &mut bytes).unwrap();
        assert_eq!((object.size(), &bytes), (6, b"cde"));
        assert_eq!(object.read_at(4, &mut bytes).unwrap_err().kind(), ErrorKind::UnexpectedEof);
        assert_eq!(get(objects, "a/empty").unwrap(), "");
    });
}

#[test]
fn what_is_missing_is_no_error() {
    on_each(|objects| {
        put(objects, "a/1", &["x"]);
        for key in ["b", "a/2", "a/1/under"] {
            assert_eq!((get(objects, key), objects.changed(key).unwrap()), (None, None));
            assert_eq!(objects.list(key).unwrap(), [""; 0]);
            objects.delete(key).unwrap();
        }
        assert_eq!(get(objects, "a"), None);
    });
}

#[test]
fn listing_and_deleting_go_by_whole_names() {
    on_each(|objects| {
        ["a/2", "a/1/x", "a/1/y", "a/10", "ab"].iter().for_each(|key| put(objects, key, &["x"]));
        assert_eq!(objects.list("").unwrap(), ["a", "ab"]);
        assert_eq!(objects.list("a").unwrap(), ["1", "10", "2"]);
        assert_eq!(objects.list("a/2").unwrap(), [""; 0]);
        objects.delete("a/1").unwrap();
        assert_eq!(objects.list("a").unwrap(), ["10", "2"]);
    });
}

#[test]
fn a_reader_keeps_what_it_opened() {
    on_each(|objects| {
        put(objects, "a/1", &["x"]);
        let (object, mut bytes) = (objects.open("a/1").unwrap().unwrap(), [0]);
        objects.delete("a/1").unwrap();
        object.read_at(0, &mut bytes).unwrap();
        assert_eq!((&bytes, get(objects, "a/1")), (b"x", None));
    });
}

#[test]
fn only_a_writer_that_saw_the_latest_can_replace_it() {
    on_each(|objects| {
        let replace = |expected: Option<&str>, text: &str| {
            objects.replace("m", expected.map(str::as_bytes), text.as_bytes()).unwrap()
        };
        assert!(!replace(Some(""), "lost") && replace(None, "first") && !replace(None, "lost"));
        assert!(replace(Some("first"), "second") && !replace(Some("first"), "lost"));
        assert_eq!(get(objects, "m").unwrap(), "second");
        assert_eq!(objects.list("").unwrap(), ["m"]);
    });
}

#[test]
fn a_touch_counts_as_a_change_of_all_above_it() {
    on_each(|objects| {
        put(objects, "a/1/x", &["x"]);
        put(objects, "m", &["later"]);
        let changed = |key| objects.changed(key).unwrap().unwrap();
        assert!(changed("a/1") <= changed("m"));
        // A file system's clock moves in steps.
        std::thread::sleep(std::time::Duration::from_millis(20));
        objects.touch("a/1/x").unwrap();
        assert!(changed("a/1") > changed("m"));
        assert_eq!(get(objects, "a/1/x").unwrap(), "x");
    });
}
