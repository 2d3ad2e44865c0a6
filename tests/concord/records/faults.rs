//! A fault or a limit costs only the part of an answer that it is in, and the answer says so.

use concord_engine::{Budget, Engine, SymbolQuery};

use super::{TARGET, record, rows, site_of, values};
use crate::support::Project;

#[test]
fn a_field_that_cannot_be_evaluated_says_why() {
    let site = site_of(
        r#"def A {
          int Before = 1;
          int Broken = !div(1, 0);
          int Circular = 0; let Circular = !add(Circular, 1);
          string Vast = !foldl("x", !range(40), s, i, s # s);
          string Long = !foldl("x", !range(23), s, i, s # s);
          int After = 2;
        }"#,
    );
    let found = record(&site, "A");
    assert_eq!(
        rows(&found["fields"], &["/name", "/value", "/error"]),
        [
            "Before 1 null",
            "Broken null it divides by zero",
            "Circular null a field of `A` depends on itself",
            "Vast null it takes more than 200 MiB",
            "Long null its text is too long to show",
            "After 2 null",
        ]
    );
    assert_eq!(found["complete"], false);
    assert!(site.main_of("/symbol?name=A").contains("Not evaluated: it divides by zero"));
}

#[test]
fn a_missing_class_is_a_gap() {
    let site = site_of("class B { int Size = 1; }\ndef A : Lost, B;\ndef Whole : B;");
    let found = record(&site, "A");
    assert_eq!(values(&found), ["Size 1"]);
    let gaps = rows(&found["gaps"], &["/site/line", "/cause"]);
    assert_eq!(gaps, ["2 the class `Lost` is not defined"]);
    assert_eq!(found["complete"], false);
    assert_eq!(record(&site, "Whole")["complete"], true);
}

#[test]
fn a_pattern_whose_result_is_unknown_is_a_gap_of_instructions() {
    let broken = r#"def : Pat<(or), (!cast<Instruction>("LOST"))>;"#;
    let site = Project::indexed(&format!("{TARGET}{broken}")).site();
    let found = record(&site, "ADD");
    assert_eq!(found["total_patterns"], 2);
    let gaps = rows(&found["gaps"], &["/site/line", "/cause"]);
    assert_eq!(gaps, ["18 patterns may be missing: `LOST` is not defined"]);
    assert_eq!(record(&site, "HasFastAdd")["complete"], true);
}

#[test]
fn a_spent_budget_leaves_nothing_behind_in_the_cache() {
    let project = Project::indexed(TARGET);
    let engine = Engine::open(&project.index_folder()).unwrap();
    let (ample, spent) = (Budget::default(), Budget::default());
    spent.cancel();
    let trees = [engine.tree("t").unwrap()];
    let entity = &engine.symbols(&trees, SymbolQuery::Name("ADD"), &ample).unwrap()[0];
    for _ in 0..2 {
        assert!(engine.record(entity, 0..9, &spent).is_err());
        let found = engine.record(entity, 0..9, &ample).unwrap().unwrap();
        assert!(found.complete && found.total_patterns == 2);
    }
}
