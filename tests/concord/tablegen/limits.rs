//! A small file cannot take much time or memory, and its note names the limit that it passed.

use itertools::Itertools;

use super::records;
use crate::support::Project;

/// The causes that are noted for `source`. A record after it must still be made.
fn causes(source: &str) -> Vec<String> {
    let project = Project::new(&format!("//- t/a.td\n{source}\nforeach i = [1] in def After#i;"));
    let notes = project.index().trees.remove(0).notes;
    assert!(records(&project).contains("After1"));
    notes.iter().map(|note| note.to_string().rsplit(": ").next().unwrap().into()).collect()
}

/// A string of `2^doublings` bytes.
fn long_string(doublings: u32) -> String {
    format!(r#"!foldl("x", !range({doublings}), s, i, s # s)"#)
}

#[test]
fn every_kind_of_value_counts_its_bytes() {
    let megabyte = long_string(20);
    let sources = [
        format!("def A#!size({});", long_string(40)),
        format!(r#"def A#!size(!subst("x", {megabyte}, "{}"));"#, "x".repeat(300)),
        format!(r#"def A#!size(!interleave(!listsplat({megabyte}, 300), ""));"#),
        "def A#!size(!listsplat(0, 10000000));".into(),
        "def A#!size(!listflatten(!listsplat(!range(10000), 1000)));".into(),
        "def op; def A#!size(!foldl((op 1), !range(40), d, i, !con(d, d)));".into(),
        // Its symbols copy a name that its records share.
        format!("defvar v = [{megabyte}]; foreach s = v in foreach i = 0...99 in def A#i#s;"),
        format!("def A {{ string Namespace = {}; }}", long_string(26)),
    ];
    for source in sources {
        assert_eq!(causes(&source), ["it takes more than 200 MiB"], "{source}");
    }
}

#[test]
fn work_that_takes_no_memory_counts_its_steps() {
    let sources = [
        "def b { bits<4000000000> B; } def A#!initialized(b.B);".into(),
        format!("def A#!match({0}, {0});", long_string(16)),
    ];
    for source in sources {
        assert_eq!(causes(&source), ["it takes more than 50000000 steps"], "{source}");
    }
}

#[test]
fn a_note_names_the_limit_of_the_root() {
    // Each line is charged about 42 million steps, and is quick all the same.
    let (text, regex) = (long_string(22), "x".repeat(160));
    let lines = (0..13).map(|line| format!(r#"def A{line}_#!match(text, "{regex}");"#)).join("\n");
    let project = Project::new(&format!("//- t/a.td\ndefvar text = {text};\n{lines}"));
    let notes = project.index().trees.remove(0).notes;
    let cause = "its root file, with all it includes, takes more than 500000000 steps";
    let expected = [13, 14].map(|line| format!("a.td: partly analysed: line {line}: {cause}"));
    assert_eq!(notes.iter().map(ToString::to_string).collect_vec(), expected);
    assert!(records(&project).contains("A10_1"));
}
