//! An index that is damaged, or that another version wrote.

use std::fs;
use std::path::Path;

use concord_indexer::{Silent, repair, verify};
use concord_search::Engine;

use crate::support::{Project, Site};

const TEXT: &str = "int needle; // with enough text around it to be hit\n";

fn project() -> Project {
    let project = Project::new("//- b/made.td\nmulticlass M { def _x; }\ndefm needle : M;\n");
    project.write("a/a.c", TEXT);
    project.index();
    project
}

fn is_sound(project: &Project) -> bool {
    verify(&project.index_folder()).is_ok_and(|verdict| verdict.damage.is_empty())
}

fn flip(file: &Path, at: impl FnOnce(usize) -> usize) {
    let mut bytes = fs::read(file).unwrap();
    let at = at(bytes.len());
    bytes[at] ^= 0x10;
    fs::write(file, bytes).unwrap();
}

#[test]
fn any_harm_to_any_file_is_found_never_served_and_mended() {
    let project = project();
    let answers =
        || [project.hits("needle"), project.hits("defs:needle_x"), project.hits("\"eedl\"")];
    let expected = answers();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let mut files = project.index_files("");
        files.retain(|&(_, size)| size > 0);
        let (file, size) = &files[round % files.len()];
        let (site, is_spare) = (project.site(), file.ends_with("manifest.spare"));
        // Terms are mapped, so the server is asked only about the other files.
        let site = (!file.starts_with(project.index_folder().join("terms"))).then_some(site);
        match random.u8(..4) {
            0 if !is_spare => fs::remove_file(file).unwrap(),
            1 => {
                fs::write(file, &fs::read(file).unwrap()[..random.usize(..*size as usize)]).unwrap()
            }
            // The first bytes of a manifest are its format, and an unknown one is not damage.
            _ => flip(file, |size| random.usize(size.min(13) - 1..size)),
        }
        assert!(!is_sound(&project), "{file:?}");
        if let Some(reply) = site.map(|site| site.get("/raw/a/a.c")) {
            assert!(reply.status == 500 || reply.text() == TEXT, "{file:?}");
        }
        if random.bool() {
            repair(&project.index_folder(), &Silent).unwrap();
            assert!(is_sound(&project), "{file:?}");
        }
        project.index();
        assert!(is_sound(&project), "{file:?}");
        assert_eq!(answers(), expected, "{file:?}");
    }
}

#[test]
fn lost_terms_are_made_again_without_the_source() {
    let project = project();
    fs::remove_dir_all(project.path("a")).unwrap();
    flip(&project.index_files("grams")[0].0, |size| size / 2);
    assert!(project.run(&["search", "needle"]).errors.contains("is damaged"));
    let check = project.run(&["check"]);
    assert!(check.status == 1 && check.errors.contains("check --repair"), "{}", check.errors);
    assert_eq!(project.run(&["check", "--repair"]).status, 0);
    assert_eq!(project.hits("defs:needle path:a.c"), ["a/a.c:1"]);
    assert_eq!(project.hits("defs:needle_x").len(), 2);
}

#[test]
fn a_lost_file_is_named_until_a_sync_brings_it_back() {
    let project = Project::new("");
    project.write("origin/a.c", TEXT);
    project.commit("origin", "First");
    let config = "[[tree]]\nname = 't'\ngit = 'origin'\n";
    project.sync(config);
    flip(&project.index_files("packs/")[0].0, |_| 30);
    assert!(project.run(&["check"]).errors.contains("t/a.c: "));
    assert_eq!(project.site().get("/raw/t/a.c").status, 500);
    let repair = project.run(&["check", "--repair"]);
    assert!(
        repair.out.contains("t/a.c: skipped: its stored content was damaged"),
        "{}",
        repair.out
    );
    assert_eq!(project.sync(config).status, 0);
    assert_eq!(project.hits("needle"), ["t/a.c:1"]);
    assert!(!project.run(&["check"]).out.contains("damage"));
}

#[test]
fn an_unknown_format_is_refused_and_left_alone() {
    let project = project();
    project.write(".concord/manifest.json", r#"{"format": 99, "shards": []}"#);
    let content = || {
        let files = project.index_files("").into_iter();
        files.map(|(file, _)| (fs::read(&file).unwrap(), file)).collect::<Vec<_>>()
    };
    let before = content();
    let commands: [&[&str]; 6] = [
        &["index", "a"],
        &["remove", "a"],
        &["check"],
        &["check", "--repair"],
        &["search", "x"],
        &["serve", "--listen", "127.0.0.1:0"],
    ];
    commands.iter().for_each(|command| project.run(command).assert_refused("format 99"));
    assert_eq!(content(), before);
}

/// `tests/indexes` has an index of each format. None of them may ever be written anew.
#[test]
fn an_index_of_each_released_format_opens_whole_and_takes_updates() {
    ["tests/indexes/format-1", "tests/indexes/format-2"].into_iter().for_each(opens_whole);
}

fn opens_whole(index: &str) {
    let project = Project::new("//- later/b.c\nint later;\n");
    project.copy_in(index, ".concord");
    let check = || {
        assert!(is_sound(&project));
        assert_eq!(project.hits("defs:area"), ["kept@2/shape.h:2", "kept@1/shape.h:2"]);
        assert_eq!(project.hits("defs:ADD_rr tree:kept@2"), ["kept@2/ops.td:1", "kept@2/ops.td:2"]);
        assert_eq!(project.hits("\"rogra\" tree:kept@2"), ["kept@2/notes.txt:1"]);
        let site = Site::new(Engine::open(&project.index_folder()).unwrap(), Default::default());
        assert_eq!(site.get("/raw/kept@2/notes.txt").bytes, b"A program\xE9\r\n");
        let jump = site.api("resolve?tree=kept@2&path=use.cpp&line=2&column=33");
        assert_eq!(jump["symbols"][0]["definitions"][0]["path"], "shape.h");
    };
    check();
    project.index();
    check();
    assert_eq!(project.hits("later"), ["later/b.c:1"]);
}

/// Its trees `long@1` and `long@2` have a file of two blocks, the first as a difference.
#[test]
fn differences_of_format_2_read_as_they_were_written() {
    let project = Project::new("");
    project.copy_in("tests/indexes/format-2", ".concord");
    let line = |number| format!("int entry_{:02} = 0; // {}\n", number % 50, "padding ".repeat(20));
    let text: String = (0..500).map(line).collect();
    assert_eq!(project.site().get("/raw/long@2/table.c").text(), text);
    let older = text.replacen("entry_07", "older", 1) + "int last;";
    assert_eq!(project.site().get("/raw/long@1/table.c").text(), older);
    assert_eq!(project.hits("defs:last OR \"lder\""), ["long@1/table.c:8", "long@1/table.c:501"]);
}

/// `long@2/words.txt` has enough words for several compressed blocks of the dictionary.
#[test]
fn the_dictionary_of_format_2_reads_as_it_was_written() {
    let project = Project::new("");
    project.copy_in("tests/indexes/format-2", ".concord");
    let hits = project.hits("word_7 OR \"rd_1999\"");
    assert_eq!(hits, ["long@2/words.txt:7", "long@2/words.txt:1999"]);
}

#[test]
fn format_1_is_served_untouched_and_migrates_with_no_source() {
    let project = Project::new("");
    project.copy_in("tests/indexes/format-1", ".concord");
    let format =
        || fs::read_to_string(project.path(".concord/manifest.json")).unwrap()[..11].to_owned();
    let (before, hits) = (project.index_files(""), project.hits("\"rea\""));
    assert_eq!(project.run(&["check"]).status, 0);
    assert_eq!((project.index_files(""), &format()[..]), (before.clone(), r#"{"format":1"#));

    let said = project.run(&["check", "--repair"]);
    assert!((said.out + &said.errors).contains("was in format 1, and is now in format 2"));
    assert_eq!((project.hits("\"rea\""), &format()[..]), (hits, r#"{"format":2"#));
    let mut parts = before.iter().filter(|(file, _)| !file.to_string_lossy().contains("manifest"));
    assert!(is_sound(&project) && parts.all(|(file, _)| !file.exists()));
}

/// Runs a command that may have at most `most` descriptors.
#[cfg(unix)]
fn run_with_descriptors(project: &Project, most: usize, command: &str) -> (i32, String) {
    let mut shell = std::process::Command::new("sh");
    let script = format!("ulimit -n {most}; exec \"$0\" {command}");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_concord")]).current_dir(project.path(""));
    let output = shell.env_remove("CONCORD_INDEX").env("RAYON_NUM_THREADS", "2").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), said)
}

#[cfg(unix)]
#[test]
fn a_lack_of_descriptors_is_named_and_costs_nothing() {
    for command in ["search area", "check", "check --repair", "index later", "remove kept@1"] {
        // An earlier analyser wrote this index, so a run first reads and stores all of it again.
        let project = Project::new("//- later/b.c\nint later;\n");
        project.copy_in("tests/indexes/format-1", ".concord");
        let is_enough = |&most: &usize| {
            let (status, said) = run_with_descriptors(&project, most, command);
            assert!(status == 0 || said.contains("Too many open files"), "{command}: {said}");
            assert!(!said.contains("damage") && !said.contains("panic"), "{command}: {said}");
            assert!(is_sound(&project));
            assert_eq!(project.hits("defs:area tree:kept@2"), ["kept@2/shape.h:2"]);
            status == 0 || !project.tree_names().contains(&"kept@1".into())
        };
        assert!((4..64).find(is_enough).is_some_and(|most| most > 4), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn an_index_of_many_runs_and_trees_needs_few_descriptors() {
    let project = Project::new("");
    for run in 0..36 {
        project.write(&format!("t{run}/a.c"), format!("int made_{run};"));
        project.index();
        assert!(project.index_files("packs/").len() <= 18);
    }
    let (status, said) = run_with_descriptors(&project, 28, "search defs:made_*");
    assert_eq!((status, said.lines().count()), (0, 36), "{said}");
}

#[test]
fn check_counts_contents_and_not_what_linking_adds() {
    let said = project().run(&["check"]).out;
    assert!(said.ends_with("Checked 2 distinct contents: the index is sound.\n"), "{said}");
}

/// The first release wrote this index. It has each run of Japanese as one word, and no others.
#[test]
fn an_index_without_embedded_words_loses_no_hit_and_gains_them_in_the_next_run() {
    let project = Project::new("//- later/b.c\nint later;\n");
    project.copy_in("tests/indexes/format-1-japanese", ".concord");
    let check = || {
        for query in ["先にloadConfigを呼ぶこと", "先に*", "*Config*", "\"loadConfig\"", "呼ぶ"]
        {
            assert_eq!(project.hits(query), ["kept/notes.c:1"], "{query}");
        }
        for query in ["変数", "refs:変数", "defs:変数", "変?", r"/\b変数\b/", "ОШИБКА"]
        {
            assert_eq!(project.hits(query), ["kept/notes.c:2"], "{query}");
        }
    };
    check();
    assert_eq!(project.hits("loadConfig"), [""; 0]);
    project.index();
    check();
    assert_eq!(project.hits("loadConfig"), ["kept/notes.c:1"]);
}
