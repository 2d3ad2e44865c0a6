//! The contract of [`TermStore`], which each implementation must meet.

mod memory;

use concord_model::words::fold;
use concord_model::{Analysis, BlobId, BlobSet, Kind, Occurrence, Place, Symbol};
use itertools::Itertools;

use super::{
    Document, Fragment, Placement, Postings, SymbolTerm, Tantivy, TermStore, Terms, WordQuery,
};

use crate::cluster::Cluster;

/// Runs `check` on each implementation, with blobs 0 and 1 in part 1, and 2 and 3 in part 3.
fn on_each(check: impl Fn(&dyn TermStore, Terms)) {
    let folder = tempfile::TempDir::new().unwrap();
    let overlong = format!("{} node", "x".repeat(Terms::LONGEST_NAME + 1));
    let texts = ["getNode node Größe", "setNode node Shape", "NODE nodes Shape", &overlong];
    let stores: [&dyn TermStore; _] = [&Tantivy(folder.path().into()), &memory::Memory::default()];
    let cluster = Cluster::for_test();
    for store in stores.into_iter().chain(cluster.iter().map(|it| it as _)) {
        for first in [0, 2] {
            let mut writer = store.create(first.into()).unwrap();
            for blob in [first, first + 1] {
                // Each text defines its first word as a class, which derives from its last.
                let words = texts[blob as usize].split(' ').collect_vec();
                let class = Symbol {
                    qualifier: format!("scope{}", blob % 2).into(),
                    bases: vec![words[words.len() - 1].into()],
                    ..Symbol::definition(words[0], Kind::Class, Place::new(1, 1))
                };
                let analysis = &Analysis { symbols: vec![class], ..Analysis::default() };
                let words = &words.iter().map(|&word| (word, Occurrence::Reference)).collect();
                writer.add(&Document { blob: BlobId(blob), words, analysis }).unwrap();
            }
            let fresh = writer.finish().unwrap();
            store.merge(&[fresh], &set(&[0, 1, 2, 3]), fresh + 1).unwrap();
        }
        check(store, Terms::new(store.open(&[1, 3]).unwrap()));
    }
}

fn set(blobs: &[u32]) -> BlobSet {
    let mut set = BlobSet::new(4);
    set.extend(blobs.iter().copied().map(BlobId));
    set
}

/// Each name with each blob of its list, as `name:blob`. Checks the counts too.
fn show<'a>(terms: &Terms, found: impl Iterator<Item = (&'a str, &'a Postings)>) -> String {
    let ((names, lists), mut shown): ((Vec<_>, Vec<_>), _) = (found.unzip(), Vec::new());
    let add = |list: usize, blob: BlobId| shown.push(format!("{}:{}", names[list], blob.0));
    terms.for_each_blob(lists.iter().copied(), add).unwrap();
    assert_eq!(lists.iter().map(|list| list.blob_count()).sum::<usize>(), shown.len());
    shown.iter().sorted().join(" ")
}

/// Asks in one batch for fragments with their limits. A `*` stands for the rest of the word.
fn words(terms: &Terms, patterns: &[(&str, usize)], wanted: fn(&str) -> bool) -> Vec<String> {
    let fragment = |(pattern, _): &(&str, _)| {
        let placement = match (pattern.starts_with('*'), pattern.ends_with('*')) {
            (false, false) => Placement::Whole,
            (false, true) => Placement::Start,
            (true, false) => Placement::End,
            (true, true) => Placement::Anywhere,
        };
        Fragment { placement, text: pattern.replace('*', "") }
    };
    let (fragments, wanted) = (patterns.iter().map(fragment).collect_vec(), &wanted);
    let queries = fragments.iter().zip(patterns);
    let queries = queries.map(|(fragment, &(_, limit))| WordQuery { fragment, wanted, limit });
    let answers = terms.words(&queries.collect_vec()).unwrap().into_iter();
    let shown = answers.map(|words| match words {
        Some(words) => show(terms, words.iter().map(|word| (&word.spelling[..], &word.postings))),
        None => "too many".into(),
    });
    shown.collect()
}

#[test]
fn words_are_found_by_any_piece_in_one_batch() {
    on_each(|_, terms| {
        let patterns = ["node", "absent", "nodes*", "*tnode", "*des*", "gr*", "*etnod"];
        assert_eq!(
            words(&terms, &patterns.map(|pattern| (pattern, 9)), |_| true),
            [
                "NODE:2 node:0 node:1 node:3",
                "",
                "nodes:2",
                "getNode:0 setNode:1",
                "nodes:2",
                "Größe:0",
                ""
            ]
        );
    });
}

#[test]
fn any_piece_is_found_in_a_large_dictionary() {
    let syllables = ["get", "Node", "a", "_", "Öl", "x86", "ab"];
    let all =
        (1..=4).flat_map(|count| vec![syllables; count].into_iter().multi_cartesian_product());
    let all = all.map(|word| word.concat()).unique().collect_vec();
    let (folder, cluster) = (tempfile::TempDir::new().unwrap(), Cluster::for_test());
    check_pieces(&Tantivy(folder.path().into()), &all);
    cluster.inspect(|cluster| check_pieces(cluster, &all));
}

/// So many that they take more than the 10,000 documents that one search of OpenSearch can give.
#[test]
#[ignore = "needs the servers of tests/cluster"]
fn all_words_of_a_huge_dictionary_are_listed() {
    let store = Cluster::for_test().unwrap();
    let all = (0..21_000).map(|number| format!("{number}{}", "x".repeat(900))).collect_vec();
    let terms = terms_of(&store, &all);
    assert_eq!(words(&terms, &[("*xxxx", usize::MAX)], |_| true)[0].split(' ').count(), all.len());
    assert_eq!(words(&terms, &[("*xxxx", 100)], |word| word.starts_with("7x")), ["too many"]);
}

fn terms_of(store: &dyn TermStore, all: &[String]) -> Terms {
    let mut writer = store.create(0).unwrap();
    let listed = &all.iter().map(|word| (&word[..], Occurrence::Reference)).collect();
    writer
        .add(&Document { blob: BlobId(0), words: listed, analysis: &Analysis::default() })
        .unwrap();
    store.merge(&[writer.finish().unwrap()], &set(&[0]), 1).unwrap();
    Terms::new(store.open(&[1]).unwrap())
}

fn check_pieces(store: &dyn TermStore, all: &[String]) {
    let terms = terms_of(store, all);
    let pieces = ["", "6", "Ö", "b_", "t_a", "dege", "86x86x", "ÖlÖlÖlÖl", "getgetgetget", "nod_"];
    for (piece, end) in pieces.into_iter().cartesian_product(["", "*"]) {
        let holds = |word: &&String| match end {
            "" if !piece.is_empty() => fold(word).ends_with(piece),
            _ => fold(word).contains(piece),
        };
        let expected = all.iter().filter(holds).map(|word| format!("{word}:0")).sorted().join(" ");
        let pattern = format!("*{piece}{end}");
        assert!(words(&terms, &[(&pattern, usize::MAX)], |_| true) == [expected], "{pattern}");
    }
}

#[test]
fn only_wanted_words_count_towards_a_limit() {
    on_each(|_, terms| {
        let patterns = [("*nod*", 1), ("nod*", 1), ("nodes", 0)];
        assert_eq!(words(&terms, &patterns, |_| true), ["too many", "too many", "nodes:2"]);
        assert_eq!(words(&terms, &patterns, |word| word == "nodes"), ["nodes:2"; 3]);
    });
}

#[test]
fn the_first_words_are_among_those_given() {
    on_each(|_, terms| {
        let first = terms.first_words("s", 1).unwrap();
        assert!(first.iter().any(|word| word.spelling == "setNode") && first.len() <= 2);
    });
}

#[test]
fn symbols_are_found_by_name_scope_and_base() {
    on_each(|_, terms| {
        let shown = |found: &Vec<SymbolTerm>| {
            show(&terms, found.iter().map(|symbol| (&symbol.name[..], &symbol.postings)))
        };
        let named = terms.symbols_named(&["NODE", "Shape", "get", ""]).unwrap();
        assert_eq!(named.iter().map(shown).collect_vec(), ["NODE:2", "", "", ":0 :1 :2 :3"]);
        assert_eq!(shown(&terms.symbols_in("scope1", "setNode").unwrap()), "setNode:1");
        assert_eq!(shown(&terms.symbols_in("scope0", "setNode").unwrap()), "");
        let ending = terms.symbols_starting_with("", |name| name.ends_with("Node")).unwrap();
        assert_eq!(shown(&ending), "getNode:0 setNode:1");
        let deriving = terms.deriving(&["NODE", "Shape", "node"]).unwrap();
        assert_eq!(deriving, [&[][..], &[BlobId(1), BlobId(2)], &[BlobId(3)]]);
    });
}

#[test]
fn a_word_too_long_to_index_marks_its_blob() {
    on_each(|_, terms| {
        let mut blobs = set(&[]);
        terms.add_overlong(&mut blobs).unwrap();
        assert_eq!(blobs, set(&[3]));
    });
}

#[test]
fn hidden_blobs_leave_no_trace() {
    on_each(|_, terms| {
        let terms = terms.restricted(set(&[0]));
        assert_eq!(words(&terms, &[("nod*", 1), ("*ape", 9)], |_| true), ["node:0", ""]);
        assert!(terms.first_words("s", 9).unwrap().is_empty());
        assert!(terms.symbols_named(&["NODE"]).unwrap()[0].is_empty());
    });
}

#[test]
fn a_merge_drops_unused_blobs_and_leaves_readers_alone() {
    on_each(|store, before| {
        store.merge(&[1, 3], &set(&[1, 2]), 4).unwrap();
        let after = Terms::new(store.open(&[4]).unwrap());
        assert_eq!(after.parts(), [(4, &[BlobId(1), BlobId(2)][..])]);
        assert_eq!(words(&after, &[("*node", 9)], |_| true), ["NODE:2 node:1 setNode:1"]);
        assert_eq!(words(&before, &[("get*", 9)], |_| true), ["getNode:0"]);
    });
}
