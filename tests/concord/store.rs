//! What an index run keeps, reuses and frees.

use std::fs::{self, File};

use concord_indexer::{NoteKind, remove_tree};

use crate::support::Project;

#[test]
fn a_content_is_stored_once_and_read_again_only_when_new() {
    let project = Project::new("//- a/x.c\nint x;\n//- a/y.c\nint x;\n//- b/z.c\nint x;\n");
    let counts = || {
        let trees = project.index().trees.into_iter();
        trees
            .map(|tree| (tree.files, tree.distinct_contents, tree.new_contents))
            .collect::<Vec<_>>()
    };
    assert_eq!(counts(), [(2, 1, 1), (1, 1, 0)]);
    let generation = project.engine().snapshot().generation();
    assert_eq!(counts(), [(2, 1, 0), (1, 1, 0)]);
    assert_eq!(project.engine().snapshot().generation(), generation);
    project.write("b/z.c", "int z;\n");
    assert_eq!(counts(), [(2, 1, 0), (1, 1, 1)]);
    assert!(project.engine().snapshot().generation() > generation);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = Project::new("//- t/a.c\nint old;\n");
    // A file changed within the last seconds is always read, which would prove nothing.
    std::thread::sleep(std::time::Duration::from_millis(3100));
    project.index();
    let modified = fs::metadata(project.path("t/a.c")).unwrap().modified().unwrap();
    project.write("t/a.c", "int new;\n");
    File::open(project.path("t/a.c")).unwrap().set_modified(modified).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(3100));
    project.index();
    assert_eq!((project.hits("old").len(), project.hits("new").len()), (0, 1));
}

#[test]
fn removing_a_tree_frees_what_only_it_used() {
    let project = Project::new("//- a/x.c\nint shared;\n//- b/x.c\nint shared;\n");
    let mut random = fastrand::Rng::with_seed(1);
    project
        .write("b/big.txt", (0..9000).map(|_| format!("{}\n", random.u64(..))).collect::<String>());
    project.index();
    let size = || project.index_files("").iter().map(|(_, size)| size).sum::<u64>();
    let before = size();
    remove_tree(&project.index_folder(), "b").unwrap();
    assert!(size() < before / 20);
    assert_eq!(project.hits("shared"), ["a/x.c:1"]);
}

#[test]
fn a_reader_keeps_the_index_that_it_opened() {
    let project = Project::indexed("//- t/a.c\nint first;\n");
    let engine = project.engine();
    project.write("t/a.c", "int second;\n");
    project.index();
    assert_eq!(engine.file("t", "a.c").unwrap().open().unwrap().text().unwrap(), "int first;\n");
}

#[test]
fn files_as_they_are_saved_give_the_same_answers_and_their_own_bytes() {
    let project = Project::new("");
    let wide = "\u{FEFF}//\nint needle;\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(_, Vec<u8>); 5] = [
        ("bom.c", b"\xEF\xBB\xBF//\nint needle;\n".into()),
        ("cr.c", b"//\rint needle;\r".into()),
        ("crlf.c", b"//\r\nint needle;\r\n".into()),
        ("latin1.c", b"// caf\xE9\nint needle;".into()),
        ("wide.C", wide),
    ];
    files.iter().for_each(|(name, bytes)| project.write(&format!("t/{name}"), bytes));
    let notes = project.index().trees.remove(0).notes;
    assert_eq!(
        notes.iter().map(|n| (n.kind, &n.path[..])).collect::<Vec<_>>(),
        [(NoteKind::ReplacedBytes, "latin1.c")]
    );
    let expected = files.each_ref().map(|(name, _)| format!("t/{name}:2"));
    assert_eq!(project.hits("defs:needle /^int.*;$/"), expected);
    for (name, bytes) in files {
        assert_eq!(
            project.engine().file("t", name).unwrap().open().unwrap().bytes().unwrap(),
            bytes
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    let project = Project::new("//- t/a.c\nint once;\n//- t/.git/b.c\nint once;\n");
    std::os::unix::fs::symlink(".", project.path("t/loop")).unwrap();
    std::os::unix::fs::symlink("a.c", project.path("t/b.c")).unwrap();
    project.index();
    assert_eq!(project.hits("once"), ["t/a.c:1"]);
    assert_eq!(project.engine().file("t", "b.c").unwrap().link_target().unwrap().unwrap(), "a.c");
}

#[cfg(target_os = "linux")]
#[test]
fn two_names_that_are_not_utf8_stay_two_files() {
    use std::os::unix::ffi::OsStrExt;

    let project = Project::new("//- t/plain.c\n");
    for (name, text) in [(b"caf\xE9.c", "int acute;"), (b"caf\xE8.c", "int grave;")] {
        fs::write(project.path("t").join(std::ffi::OsStr::from_bytes(name)), text).unwrap();
    }
    project.index();
    let site = project.site();
    let links = regex::Regex::new(r#"href="/xref(/t/caf[^"]*)""#).unwrap();
    let listing = site.get("/xref/t/");
    let open = |link: regex::Captures| site.get(&format!("/raw{}", &link[1])).text().to_owned();
    assert_eq!(
        links.captures_iter(listing.text()).map(open).collect::<Vec<_>>(),
        ["int grave;", "int acute;"]
    );
}
