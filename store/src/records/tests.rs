//! Pins the bytes of each format. If one of these fails, released indexes no longer read the same.

use concord_model::{
    Analysis, Arity, BlobId, Categories, Flags, Include, IncludePlace, Kind, LanguageId, MacroUse,
    Needs, Note, NoteKind, Occurrence, Place, Role, Step, Symbol,
};
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codes::Coded;
use super::{AnalysisRecord, NeedsRecord};
use crate::manifest::Manifest;
use crate::pack::Slot;
use crate::storage::Storage;
use crate::{BlobFacts, BlobKey, Catalog, Entry, Marks, UnitRecord};

/// Checks that `record` is written as `pieces`, and reads those back.
fn through<T: Serialize + DeserializeOwned>(record: T, pieces: &[&[u8]]) -> T {
    let bytes = pieces.concat();
    assert_eq!(postcard::to_stdvec(&record).unwrap(), bytes);
    postcard::from_bytes(&bytes).unwrap()
}

#[test]
fn an_analysis_keeps_its_bytes() {
    let symbol = Symbol {
        role: Role::Declaration,
        flags: Flags::VIRTUAL | Flags::ALIAS,
        first_line: 5,
        last_line: 300,
        parent: Some(9),
        qualifier: "Q".into(),
        ty: "T".into(),
        bases: vec!["B".into()],
        parameters: vec!["P".into()],
        signature: "S".into(),
        arity: Arity { least: 2, most: 255 },
        step: Some(Box::new(Step { origin: 4, depth: 200, spellings: vec!["A".into()] })),
        ..Symbol::definition("f", Kind::Record, Place::new(6, 7))
    };
    let analysis = Analysis { symbols: vec![symbol], ..Analysis::without_symbols("why".into()) };
    let bytes: [&[u8]; _] = [
        b"\x01\x01f\x0d\x01\x88\x10",
        b"\x06\x07\x05\xac\x02\x01\x09",
        b"\x01Q\x01T\x01\x01B\x01\x01P\x01S\x02\xff",
        b"\x01\x04\xc8\x01\x01A",
        b"\x01\x03why",
    ];
    assert_eq!(Analysis::from(through(AnalysisRecord::from(analysis.clone()), &bytes)), analysis);
    assert_eq!(Analysis::from(AnalysisRecord::from_stored(&bytes.concat()).unwrap()), analysis);

    let twice = Analysis { symbols: vec![analysis.symbols[0].clone(); 2], ..analysis };
    let stored = AnalysisRecord::from(twice.clone()).into_stored().unwrap();
    let symbol = |places: &[u8], step: &[u8]| [&bytes[0][1..], places, bytes[2], step].concat();
    let first = symbol(b"\x0c\x07\x01\xcc\x04\x01\x12", b"\x01\x08\xc8\x01\x01A");
    let second = symbol(b"\x00\x07\x01\xcc\x04\x01\x00", b"\x01\x00\xc8\x01\x01A");
    assert_eq!(stored, [&b"\0\0\x02"[..], &first, &second, bytes[4]].concat());
    assert_eq!(Analysis::from(AnalysisRecord::from_stored(&stored).unwrap()), twice);
}

#[test]
fn needs_keep_their_bytes() {
    let include = Include { is_system: true, place: IncludePlace::Code, ..Include::new("h", 3) };
    let needs = Needs {
        includes: vec![include],
        is_guarded: true,
        macros: vec!["M".into()],
        undefined: vec!["U".into()],
        macro_digest: 300,
        macro_uses: vec![MacroUse { name: "X".into(), place: Place::new(4, 5) }],
        opens_namespaces: false,
    };
    let bytes: [&[u8]; _] =
        [b"\x01\x01h\x03\x01\x02", b"\x01\x01\x01M\x01\x01U\xac\x02", b"\x01\x01X\x04\x05\x00"];
    assert_eq!(Needs::from(through(NeedsRecord::from(needs.clone()), &bytes)), needs);
}

#[test]
fn a_catalog_keeps_its_bytes() {
    let (blob, linked, categories) = (BlobId(7), Some(BlobId(8)), Categories::VENDORED);
    let mut catalog = Catalog::default();
    catalog.push("a.c", Entry { blob, linked, categories, modified: 3, stamp: Some(9) });
    let notes = vec![Note::new(NoteKind::Binary, "b", "why")];
    catalog.notes = notes.clone();
    catalog.links = vec![UnitRecord { fingerprint: [5; 16], outputs: vec![(2, [6; 16])] }];
    let bytes: [&[u8]; _] = [
        b"\x03a.c\x01\x03",
        b"\x01\x07\x01\x08\x04\x06\x01\x09",
        b"\x01\x04\x01b\x03why\x01",
        &[5; 16],
        b"\x01\x02",
        &[6; 16],
    ];
    assert_eq!(through(catalog, &bytes).notes, notes);
}

#[test]
fn a_slot_of_a_pack_keeps_its_bytes() {
    let key = BlobKey { digest: [9; 20], language: LanguageId(3) };
    let (marks, categories) = (Marks::PARTLY_ANALYSED, Categories::GENERATED);
    let facts = BlobFacts { key, size: 5, symbols: 6, marks, categories };
    let slot = Slot { id: BlobId(1), facts, offset: 7, length: 8, header_length: 10, base: None };
    through(slot, &[&[1], &[9; 20], &[3, 5, 6, 4, 2, 7, 8, 10]]);
}

#[test]
fn a_released_manifest_keeps_its_bytes() {
    let manifest = Manifest::read(&Storage::local("../tests/indexes/format-1".as_ref())).unwrap();
    assert_eq!(manifest.to_bytes().ok(), manifest.published);
}

#[test]
fn each_code_keeps_its_meaning() {
    fn first<T: Coded + std::fmt::Debug>(count: u8) -> String {
        let variant = |code| T::from_code(code).filter(|one| one.code() == code).unwrap();
        (0..count).map(|code| format!("{:?}", variant(code))).join(" ")
    }
    let kinds = "Function Method Class Struct Union Enum Enumerator Field Variable Typedef Macro \
        Namespace Concept Record Multiclass Defm Defset Type Metadata Using Label Interface";
    assert_eq!(first::<Kind>(22), kinds);
    assert_eq!(first::<Role>(3), "Definition Declaration Lookup");
    assert_eq!(first::<Occurrence>(3), "Prose Reference Definition");
    assert_eq!(first::<IncludePlace>(3), "Top Scope Code");
    assert_eq!(first::<NoteKind>(5), "Unreadable Skipped PartlyAnalysed ReplacedBytes Binary");
}

#[test]
fn each_bit_keeps_its_meaning() {
    let flag = |bit: u16| Flags::from_bits_retain(1 << bit).iter_names().next().unwrap().0;
    let flags = "HAS_CODE FILE_LOCAL TRANSPARENT VIRTUAL SPECIALIZATION NAMES_CLASS CALLABLE \
        DIRECTIVE FRIEND HAS_INCLUDES PASTED ALIAS CONST EXPLICIT STATIC GENERATED";
    assert_eq!((0..16).map(flag).join(" "), flags);
    let categories = [Categories::TEST, Categories::GENERATED, Categories::VENDORED];
    assert_eq!(categories.map(|one| one.bits()), [1, 2, 4]);
}
