//! Search gives what a plain scan gives, through random edits and reindexes.

use std::collections::{BTreeMap, BTreeSet};

use concord_indexer::remove_tree;
use fastrand::Rng;
use regex::{Regex, escape};

use crate::support::Project;

const SYLLABLES: [&str; 14] =
    ["get", "Node", "op", "OP", "_", "f16", "é", "É", "Σ", "ς", "cost", "2", "設定", "を"];
/// The characters among those that are written with no spaces between words.
const UNSPACED: [char; 3] = ['設', '定', 'を'];
const JOINTS: [&str; 10] = [" ", " ", "\n", "\n", "->", "::", ".", "(", "/*", "\r\n"];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn word(random: &mut Rng) -> String {
    (0..random.usize(1..4).min(random.usize(1..4))).map(|_| pick(random, &SYLLABLES)).collect()
}

fn text(random: &mut Rng) -> String {
    (0..random.usize(0..60)).map(|_| word(random) + pick(random, &JOINTS)).collect()
}

/// A regex for `text` where it is not inside a word.
fn apart(text: &str) -> String {
    let edge = |is_open| if is_open { "" } else { r"(\b|[設定を])" };
    format!(
        "{}{}{}",
        edge(text.starts_with(UNSPACED)),
        escape(text),
        edge(text.ends_with(UNSPACED))
    )
}

/// A term, and a regex for the lines that it hits.
fn term(random: &mut Rng) -> (String, String) {
    let (a, b) = (word(random), word(random));
    let joint = pick(random, &["->", "::", "."]);
    let inner: String = a.chars().skip(1).collect();
    let regex = |source: String| (format!("/{source}/"), source);
    match random.usize(..9) {
        0 => (a.clone(), apart(&a)),
        1 if a.starts_with(UNSPACED) => (format!("{a}*"), a),
        1 => (format!("{a}*"), format!(r"(\b|[設定を]){a}")),
        2 if a.contains(UNSPACED) => (format!("*{a}?"), format!(r"{a}\w")),
        2 => (format!("*{a}?"), format!(r"{a}(\w\b|[\w--設定を][設定を])")),
        3 => (format!("{a}{joint}{b}"), apart(&format!("{a}{joint}{b}"))),
        4 => (format!("\"{inner}{joint}{b}\""), format!("{inner}{}{b}", escape(joint))),
        5 => (format!("\"{a}\""), a),
        6 => regex(format!(r"^{a}|{b}$")),
        7 => regex(format!(r"{a}\W+({b}|x)?\b")),
        _ => regex(format!(r"({a})+[a-z_]{{1,2}}.*{b}")),
    }
}

fn check_query(random: &mut Rng, project: &Project, files: &BTreeMap<String, String>) {
    let ((a, a_regex), (b, b_regex)) = (term(random), term(random));
    let (case, flags) = if random.bool() { ("case:yes", "") } else { ("", "(?i)") };
    let [a_regex, b_regex] =
        [a_regex, b_regex].map(|regex| Regex::new(&format!("{flags}{regex}")).unwrap());
    let operator = pick(random, &["AND", "OR", "NOT", "path:f1 OR"]);
    let query = format!("{a} {operator} {b} {case}");

    let mut expected = BTreeSet::new();
    for (path, text) in files {
        let hits = |regex: &Regex| -> Vec<_> {
            let lines = (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line));
            lines.map(|(number, _)| format!("{path}:{number}")).collect()
        };
        let (a, b) = (hits(&a_regex), hits(&b_regex));
        let holds = match operator {
            "AND" => !a.is_empty() && !b.is_empty(),
            "OR" => true,
            "NOT" => b.is_empty(),
            _ => (!a.is_empty() && path.contains("f1")) || !b.is_empty(),
        };
        if holds {
            expected.extend(a.into_iter().chain(b));
        }
    }
    let mut found = project.hits(&query);
    found.sort();
    assert_eq!(found, Vec::from_iter(expected), "{query}");
}

fn edit(random: &mut Rng, project: &Project, files: &mut BTreeMap<String, String>) {
    let extension = pick(random, &["cpp", "td", "ll", "txt"]);
    let path = format!("t{}/f{}.{extension}", random.u8(..3), random.u8(..12));
    let other = files.keys().nth(random.usize(..=files.len())).cloned();
    let content = match (random.u8(..4), other) {
        (0, Some(other)) => {
            std::fs::remove_file(project.path(&other)).unwrap();
            files.remove(&other);
            return;
        }
        (1, Some(other)) => files[&other].clone(),
        _ => text(random),
    };
    project.write(&path, &content);
    files.insert(path, content);
}

#[test]
fn search_agrees_with_a_plain_scan() {
    (0..3).for_each(|seed| check_rounds(Project::new(""), seed, 6));
}

/// It has enough rounds for parts to be merged.
#[test]
#[ignore = "needs the servers of tests/cluster"]
fn search_in_a_cluster_agrees_with_a_plain_scan() {
    check_rounds(Project::new("").in_cluster(), 3, 14);
}

fn check_rounds(project: Project, seed: u64, rounds: usize) {
    println!("seed {seed}");
    let (random, mut files) = (&mut Rng::with_seed(seed), BTreeMap::new());
    for round in 0..rounds {
        for _ in 0..if round == 0 { 80 } else { random.usize(1..40) } {
            edit(random, &project, &mut files);
        }
        if round == 3 {
            remove_tree(&project.index_folder(), "t1").unwrap();
        }
        project.index();
        (0..25).for_each(|_| check_query(random, &project, &files));
    }
}
