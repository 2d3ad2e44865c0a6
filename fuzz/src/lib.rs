//! What each fuzzer tries. Any panic is a finding, even one that the product would catch.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use concord_engine::query::opengrok;
use concord_engine::{Budget, Engine, FileId, Options, Paging, Query};
use concord_indexer::{Silent, Source, index_sources};
use concord_languages::link::STACK_BYTES;
use concord_languages::{Language, cpp, tablegen};
use concord_store::Snapshot;
use tempfile::TempDir;

const FILES: [(&str, &str); 2] = [
    (
        "a.cpp",
        "namespace n { struct A { int f(); }; }\nint g(n::A a) { return a.f(); } // é \"x\"\n",
    ),
    ("b.td", "multiclass M { def _x; }\ndefm a : M;\n"),
];

static INDEX: LazyLock<(TempDir, PathBuf)> = LazyLock::new(|| {
    let folder = TempDir::new().expect("there is a scratch folder");
    let (tree, index) = (folder.path().join("t"), folder.path().join("index"));
    fs::create_dir(&tree).expect("it can be written");
    for (name, text) in FILES {
        fs::write(tree.join(name), text).expect("it can be written");
    }
    let source = Source::new(&tree, &Default::default()).expect("it is a folder");
    index_sources(&index, &[source], &Silent).expect("it can be indexed");
    (folder, index)
});

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::open(&INDEX.1).expect("it opens"));

fn search(query: &Query) {
    let options = Options { deadline: Budget::after(Duration::from_secs(1)), ..Options::default() };
    _ = ENGINE.search(query, &options, Paging::default());
    _ = Query::parse(&query.to_string());
}

/// Parses Concord's own syntax, and searches for what it gives.
pub fn query(text: &str) {
    Query::parse(text).iter().for_each(search);
}

/// Parses OpenGrok's syntax, and searches for what it gives.
pub fn lucene(text: &str) {
    for field in ["full", "defs", "path"] {
        opengrok::parse([(field, text)]).iter().flatten().for_each(search);
    }
}

/// Analyses LLVM IR.
pub fn ir(text: &str) {
    Language::Llvm.analyse(text);
}

/// Analyses and evaluates TableGen.
pub fn tablegen(text: &str) {
    Language::TableGen.analyse(text);
    on_the_linkers_stack(|| tablegen::evaluate_alone(text));
}

/// Expands the macros of some C++, and analyses the result.
pub fn macros(text: &str) {
    on_the_linkers_stack(|| cpp::expand_alone(text));
}

fn on_the_linkers_stack(work: impl FnOnce() + Send) {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| _ = thread.spawn_scoped(scope, work).expect("a thread starts"));
}

/// Each three bytes of `edits` overwrite one of a real pack, and any left over cut it short.
pub fn pack(edits: &[u8]) {
    static PACK: LazyLock<(PathBuf, Vec<u8>)> = LazyLock::new(|| {
        let packs = fs::read_dir(INDEX.1.join("packs")).expect("there are packs").flatten();
        let packs = packs.filter_map(|pack| Some((pack.path(), fs::read(pack.path()).ok()?)));
        packs.max_by_key(|(_, bytes)| bytes.len()).expect("there is a pack")
    });
    let (mut bytes, (edits, cut)) = (PACK.1.clone(), edits.as_chunks());
    for &[low, high, value] in edits {
        bytes[usize::from(u16::from_le_bytes([low, high])) % PACK.1.len()] = value;
    }
    bytes.truncate(bytes.len().saturating_sub(cut.iter().copied().map(usize::from).sum()));
    fs::write(&PACK.0, bytes).expect("it can be written");
    let Ok(snapshot) = Snapshot::open(&INDEX.1) else { return };
    for (id, (_, text)) in (0..).zip(FILES) {
        let file = snapshot.file(FileId(id));
        _ = (file.analysis(), file.notes());
        if let Ok(bytes) = file.open().and_then(|blob| blob.bytes()) {
            assert_eq!(bytes, text.as_bytes());
        }
    }
}
