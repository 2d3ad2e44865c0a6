//! Programs that were written against the released libraries. They must never need a change.

use concord_indexer::analysis::{self, Analysis, Arity, Flags, Kind, MacroUse, Role, Symbol};
use concord_indexer::{
    Fragment, Language, LineStarts, ListEntry, Placement, Snapshot, Traits, syntax,
};
use concord_search::query::{Field, Place as Within};
use concord_search::xref::{Change, Decl, Table, names};
use concord_search::{Deadline, Options, Paging, Query};
use itertools::Itertools;

use crate::support::Project;

const SHAPES: &str = "//- v1/lib/shape.h
namespace geo {
// Has an area.
struct Shape { virtual int area(); };
struct Square : Shape { int area() override; };
}
//- v1/test/use.cpp
#include \"lib/shape.h\"
int measure(geo::Shape &shape) { return shape.area(); }
//- v2/lib/shape.h
namespace geo { struct Shape { virtual long area(); }; }
";

#[test]
fn symbols_can_be_built_field_by_field() {
    let built = Symbol {
        name: "f".into(),
        kind: Kind::Function,
        role: Role::Definition,
        flags: Flags::HAS_CODE,
        line: 2,
        column: 6,
        first_line: 2,
        last_line: 2,
        parent: None,
        qualifier: "".into(),
        ty: "void".into(),
        bases: vec![],
        parameters: vec![],
        signature: "int n".into(),
        arity: Arity { least: 1, most: 1 },
        step: None,
    };
    let text = "DECLARE(x)\nvoid f(int n) {}";
    let Analysis { symbols, problems, needs } = analysis::analyse(text, Language::Cpp);
    assert_eq!((&symbols[..], problems.len()), (&[built][..], 0));
    assert_eq!(needs.macro_uses, [MacroUse { name: "DECLARE".into(), place: (1, 1) }]);

    let tokens = analysis::cpp::tokenize(text);
    assert_eq!(tokens[5].place(), symbols[0].place());
    let analysis = analysis::cpp::analyse_tokens(&tokens);
    assert_eq!(analysis.functions().around(2), Some(&symbols[0]));
    assert_eq!(Table::new(analysis, Some((1, 1))).outline().count(), 1);
    assert_eq!(Decl::local(0, "n", Kind::Variable, (2, 12), (2, 2)).place(), (2, 12));

    assert_eq!(LineStarts::new("a\né").line_and_column(3), (2, 2));
    assert!(syntax::CPP.is_keyword("void") && Language::C.is_c_family());
    assert_eq!(names("int f; // g", Language::C), [const { 4..5 }; 1]);
}

#[test]
fn ids_are_numbers_and_sets_are_bitmaps() {
    let project = Project::indexed(SHAPES);
    let snapshot = Snapshot::open(&project.index_folder()).unwrap();
    let tree = snapshot.tree("v1").unwrap();
    assert_eq!((tree.file_ids(), tree.find("test/use.cpp")), (0..2, Some(1u32)));
    assert!(
        matches!(&snapshot.list(tree, "")[1], ListEntry::Folder { name: "test", files } if *files == (1..2))
    );

    let file = snapshot.file(1);
    assert_eq!((file.id, file.language(), file.traits()), (1, Language::Cpp, Traits::TEST));
    assert_eq!(file.included(&file.open().unwrap().needs().unwrap().includes[0]), Some(0));
    assert_eq!(file.analysis().unwrap().symbols[0].place(), (2, 5));
    assert_eq!(snapshot.namesakes(0).collect_vec(), [2]);

    let fragment = Fragment { placement: Placement::Start, text: "measur".into() };
    let words = snapshot.terms().words(&fragment, |_| true, 10).unwrap().unwrap();
    let mut blobs = snapshot.no_blobs();
    snapshot.terms().add_blobs(&words[0].postings, &mut blobs).unwrap();
    assert_eq!(blobs.ones().collect_vec(), [file.blob_id() as usize]);
    assert_eq!(snapshot.files_of(&blobs), snapshot.files_with(Traits::TEST));
    let mut deriving = Vec::new();
    snapshot.terms().for_each_deriving("Shape", |blob| deriving.push(blob)).unwrap();
    assert_eq!(deriving, [snapshot.blob_of(0)]);
    assert_eq!(snapshot.terms().symbols_in("Square", "area").unwrap()[0].kind, Kind::Method);
    assert_eq!(snapshot.restricted(|tree| tree.name == "v2").file(0).tree.name, "v2");
}

#[test]
fn searches_give_numbered_files() {
    let project = Project::indexed(SHAPES);
    let engine = project.engine();
    let query = Query::parse("area in:code").unwrap();
    assert!(matches!(&query, Query::Term(term) if term.places == [Within::Code]));
    let page = engine.search(&query, &Options::default(), Paging::default()).unwrap();
    assert_eq!(page.files.iter().map(|row| row.file).sorted().collect_vec(), [0u32, 1, 2]);
    assert_eq!(page.candidates.count_ones(..), 3);
    assert_eq!(engine.facets(&page)[0].choices[0], ("tree:v1".into(), 2));

    let trees = engine.trees_named(&[]).unwrap();
    assert_eq!(engine.completions(Field::Defs, "squ", &trees, 1).unwrap()[0].trees[0].name, "v1");
    assert_eq!(engine.spellings_near("meesure", &trees, 1).unwrap()[0].word, "measure");
    assert_eq!(engine.find_files("use", &trees, 1)[0].id, 1);
    assert_eq!(engine.versions_of_file(engine.snapshot().file(0))[1][0].id, 2);
}

#[test]
fn cross_references_give_declarations() {
    let project = Project::indexed(SHAPES);
    let (engine, deadline) = (project.engine(), Deadline::default());
    let file = engine.file("v1", "test/use.cpp").unwrap();
    let resolution = engine.resolve(file, (2, 47), &deadline).unwrap();
    let area = &resolution.entities[0];
    assert!(resolution.is_certain && resolution.targets == area.decls);
    assert_eq!((area.first().file(), area.first().written_path()), (0, vec!["geo", "Shape"]));
    assert_eq!(engine.word_at(file, (2, 47)).unwrap(), "area");

    let reference =
        &engine.references(&resolution.entities, "", 0, 9, &deadline).unwrap().references[0];
    assert!(reference.certain && reference.site.path == file.path);
    let caller = engine.function_around(file, reference.site.line).unwrap().unwrap();
    assert!(engine.unreferenced(file, 1..3).unwrap().contains(&caller.place()));
    assert_eq!(engine.includes(file.id).unwrap().files, [(1, 0)]);

    let overrides = engine.relations(area, &deadline).unwrap().overrides;
    assert_eq!(engine.qualified_name(&overrides[0]).unwrap(), "geo::Square::area");
    let (shape, square) = (area.first().owner().unwrap(), overrides[0].owner().unwrap());
    assert!(engine.bases(&square).unwrap() == [shape.clone()]);
    assert_eq!(engine.sites(&engine.derived(&shape, &deadline).unwrap()).unwrap()[0].line, 4);

    let shape = engine.entity_of(&shape).unwrap();
    assert_eq!(engine.describe(&shape).unwrap().comment, "Has an area.");
    let versions = engine.versions(&shape.id, &deadline).unwrap();
    assert_eq!(
        versions.iter().map(|one| one.change).collect_vec(),
        [Change::First, Change::Changed]
    );
    assert_eq!(
        engine.entities_named(versions[1].tree, "Shape", &deadline).unwrap()[0].id,
        shape.id
    );
}
