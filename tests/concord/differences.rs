//! Versions of a file, which are stored as differences from one another.

use std::fs;

use concord_indexer::{Silent, remove_tree, repair, verify};
use concord_search::Fold;
use fastrand::Rng;
use itertools::Itertools;
use regex::Regex;

use crate::support::Project;

/// Lines that compress badly, so that sharing them shows. Some 1,400 fill a block.
fn lines(random: &mut Rng, count: usize) -> Vec<String> {
    let line = |_| match random.u8(..20) {
        0 => "\n".into(),
        1 => format!("/* a note on mark{} and more */\n", random.u8(..9)),
        2 => format!("int f{:x}(int mark{}) {{ return 0; }}\n", random.u64(..), random.u8(..9)),
        _ => format!("long v{:x} = {};\n", random.u64(..), random.u64(..)),
    };
    (0..count).map(line).collect()
}

/// Replaces, adds, drops or moves a few runs of lines.
fn edit(random: &mut Rng, text: &mut Vec<String>) {
    for _ in 0..3 {
        let (at, count) = (random.usize(..text.len() - 4), random.usize(1..4));
        let old = text.splice(at..at + random.usize(..4), lines(random, count)).collect_vec();
        let to = random.usize(..text.len());
        text.splice(to..to, old.into_iter().filter(|_| random.bool()));
    }
}

/// Writes `count` versions of a file, each at the path for its number, and returns paths and texts.
fn versions(
    project: &Project,
    count: usize,
    length: usize,
    path: impl Fn(usize) -> String,
) -> Vec<(String, String)> {
    let random = &mut Rng::with_seed(1);
    let mut text = lines(random, length);
    let version = |number| {
        edit(random, &mut text);
        project.write(&path(number), text.concat());
        (path(number), text.concat())
    };
    (1..=count).map(version).collect()
}

fn plain_path(number: usize) -> String {
    format!("v{number}/lib/a.c")
}

fn pack_bytes(project: &Project) -> u64 {
    project.index_files("packs/").iter().map(|(_, size)| size).sum()
}

#[track_caller]
fn assert_holds(project: &Project, files: &[(String, impl AsRef<[u8]>)]) {
    let engine = project.engine();
    for (path, content) in files {
        let (tree, path) = path.split_once('/').unwrap();
        let stored = engine.file(tree, path).unwrap().open().unwrap().bytes().unwrap();
        assert!(stored == content.as_ref(), "{tree}/{path}");
    }
    assert_eq!(verify(&project.index_folder()).unwrap().damage, [""; 0]);
}

/// For each file that is a difference, its tree, and that of its base if any tree has it.
fn bases(project: &Project) -> Vec<(String, Option<String>)> {
    let snapshot = concord_store::Snapshot::open(&project.index_folder()).unwrap();
    let tree = |file| snapshot.file(file).tree.name.clone();
    let base = |file| {
        let base = snapshot.blobs.base(snapshot.blob_of(file))?;
        assert_eq!(snapshot.blobs.base(base), None, "a base is stored whole");
        Some((tree(file), snapshot.copies(base).next().map(tree)))
    };
    snapshot.file_ids().iter().filter_map(base).collect()
}

fn on(tree: &str, base: &str) -> (String, Option<String>) {
    (tree.into(), Some(base.into()))
}

#[test]
fn ten_versions_cost_little_more_than_one_under_any_prefix() {
    let one = Project::new("");
    versions(&one, 1, 4000, plain_path);
    one.index();
    for prefixes in [1, 4] {
        let project = Project::new("");
        let path = |number| format!("v{number}/{}lib/a.c", "vendor/".repeat(number % prefixes));
        let files = versions(&project, 10, 4000, path);
        project.index();
        assert_holds(&project, &files);
        assert!(pack_bytes(&project) < pack_bytes(&one) * 3 / 2, "{}", pack_bytes(&project));
    }
}

#[test]
fn a_version_finds_its_base_in_an_earlier_run_and_keeps_its_own_bytes_and_symbols() {
    let project = Project::new("");
    let text = lines(&mut Rng::with_seed(1), 300).concat();
    let forms = |tree: &str, text: &str| -> [(String, Vec<u8>); 4] {
        [
            (format!("{tree}/binary"), [b"\0", text.as_bytes()].concat()),
            (format!("{tree}/crlf.c"), text.replace('\n', "\r\n").into()),
            (format!("{tree}/latin.c"), [b"// \xE9\n", text.as_bytes()].concat()),
            (format!("{tree}/open.c"), text.trim_end().into()),
        ]
    };
    let files = [forms("v1", &text), forms("v2", &format!("int first;\n{text}int last;\n"))];
    for files in &files {
        files.iter().for_each(|(path, bytes)| project.write(path, bytes));
        project.index();
    }
    assert_eq!(bases(&project), vec![on("v2", "v1"); 4]);
    assert_holds(&project, files.as_flattened());
    assert_eq!(project.hits("defs:last"), ["v2/crlf.c:302", "v2/latin.c:303", "v2/open.c:302"]);
}

#[test]
fn a_file_that_starts_as_a_zstd_dictionary_does_is_read_back() {
    let project = Project::new("");
    let bytes = [&b"\x37\xA4\x30\xEC\0"[..], lines(&mut Rng::with_seed(1), 50).concat().as_bytes()]
        .concat();
    let files =
        [("v1/a.bin".into(), [&bytes[..], b"more"].concat()), ("v2/a.bin".to_owned(), bytes)];
    files.iter().for_each(|(path, bytes)| project.write(path, bytes));
    project.index();
    assert_holds(&project, &files);
}

#[test]
fn namesakes_that_are_unrelated_or_in_one_tree_stay_whole() {
    let project = Project::new("");
    versions(&project, 2, 100, |number| format!("one/{number}/a.c"));
    project.write("other/1/a.c", lines(&mut Rng::with_seed(2), 100).concat());
    project.index();
    assert_eq!(bases(&project), []);
}

#[test]
fn a_base_stays_while_its_tree_moves_on_and_goes_with_a_removal() {
    let project = Project::new("");
    let mut files = versions(&project, 4, 300, plain_path);
    project.index();
    assert_eq!(bases(&project), [on("v1", "v4"), on("v2", "v4"), on("v3", "v4")]);

    files[3].1 = "int rewritten;\n".into();
    project.write(&files[3].0, &files[3].1);
    project.index();
    assert_eq!(bases(&project), ["v1", "v2", "v3"].map(|tree| (tree.into(), None)));
    assert_holds(&project, &files);

    remove_tree(&project.index_folder(), "v4").unwrap();
    assert_eq!(bases(&project), [on("v1", "v3"), on("v2", "v3")]);
    remove_tree(&project.index_folder(), "v3").unwrap();
    assert_eq!(bases(&project), [on("v1", "v2")]);
    assert_holds(&project, &files[..2]);
}

#[test]
fn damage_to_a_base_costs_at_most_sixteen_contents_and_is_mended() {
    let project = Project::new("");
    let files = versions(&project, 20, 1000, plain_path);
    project.index();
    // The two bases are by far the largest records of the only pack.
    let (pack, size) = &project.index_files("packs/")[0];
    let mut lost = Vec::new();
    for tenths in 1..10 {
        let mut bytes = fs::read(pack).unwrap();
        bytes[*size as usize * tenths / 10] ^= 1;
        let sound = fs::read(pack).unwrap();
        fs::write(pack, bytes).unwrap();
        let damage = verify(&project.index_folder()).unwrap().damage;
        lost.push(damage.iter().filter(|line| line.contains("a.c")).count());
        if lost.last() == Some(&16) {
            break;
        }
        fs::write(pack, sound).unwrap();
    }
    assert_eq!(lost.iter().max(), Some(&16), "{lost:?}");
    repair(&project.index_folder(), &Silent).unwrap();
    assert_holds(&project, &files[..4]);
    project.index();
    assert_holds(&project, &files);
}

#[test]
fn a_hidden_base_shows_no_line_of_its_own() {
    let project = Project::new("");
    let text = lines(&mut Rng::with_seed(1), 100).concat();
    let (open, secret) = (format!("{text}int key;\n{text}"), "int key = 12345; // classified\n");
    project.write("v1/a.c", &open);
    project.write("v2/a.c", format!("{secret}{text}{secret}{text}{secret}"));
    project.index();
    assert_eq!(bases(&project), [on("v1", "v2")]);
    let engine = project.engine().restricted(|tree| tree.name == "v1");
    let lines = |query| {
        let query = concord_search::Query::parse(query).unwrap();
        let rows = engine.rows(&query, &Default::default()).unwrap();
        rows.flat_map(|row| row.unwrap().lines).map(|line| (line.line, line.text)).collect_vec()
    };
    assert_eq!(lines("key"), [(101, "int key;".into())]);
    assert_eq!(lines("/y.=.1/"), []);
    assert_eq!(engine.file("v1", "a.c").unwrap().open().unwrap().text().unwrap(), open);
}

#[test]
fn a_search_of_versions_agrees_with_a_plain_scan() {
    let project = Project::new("");
    let mut files = versions(&project, 5, 4000, plain_path);
    // The same lines are a comment in one version, and the last has no end in another.
    files[1].1 = format!("/*\n{}*/\n", files[1].1.replace("*/", ""));
    files[2].1 += "int mark3";
    files.iter().for_each(|(path, text)| project.write(path, text));
    project.index();
    assert_eq!(bases(&project).len(), 4);
    let queries = [
        ("mark3", r"\bmark3\b"),
        ("mark3 OR \"ark4\"", "mark3|ark4"),
        ("/^$/", "^$"),
        ("/$/", "$"),
        ("/^long v1.*7;$/", "^long v1.*7;$"),
        ("mark3 in:code", r"int mark3"),
    ];
    for (query, regex) in queries {
        let regex = Regex::new(regex).unwrap();
        let files =
            files.iter().filter(|(_, text)| !(query.contains("in:") && text.starts_with("/*\n")));
        let hits = files.flat_map(|(path, text)| {
            let lines = (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line));
            lines.map(move |(number, _)| format!("{path}:{number}"))
        });
        let expected = hits.sorted().collect_vec();
        assert!(project.hits(query).into_iter().sorted().eq(expected.clone()), "{query}");
        let folded = project.rows(query, Fold::Similar).into_iter().flat_map(|row| {
            let own = (row.tree, row.path, row.lines.iter().map(|line| line.line).collect());
            row.copies.into_iter().map(|copy| (copy.tree, copy.path, copy.lines)).chain([own])
        });
        let folded = folded.flat_map(|(tree, path, lines)| {
            lines.into_iter().map(move |line| format!("{tree}/{path}:{line}"))
        });
        assert!(folded.sorted().eq(expected), "{query}");
    }
}
