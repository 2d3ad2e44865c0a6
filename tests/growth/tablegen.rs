//! The growth of TableGen's linking, and of its references.

use itertools::Itertools;

use crate::measure::{check_growth, check_indexing};
use crate::support::Project;

/// `first`, and then `size` lines, in each of which `N` is its number and `P` the one before.
fn file(first: &str, line: &str, size: usize) -> String {
    let numbered = |n: usize| line.replace('N', &n.to_string()).replace('P', &(n - 1).to_string());
    format!("//- t/a.td\n{first}\n{}", (1..=size).map(numbered).join("\n"))
}

/// Finds the last reference to what `first` declares at `column`. Each line must hold one.
#[track_caller]
fn check_references(first: &str, column: u32, line: &str) {
    check_growth(200, |size| {
        let project = Project::indexed(&file(first, line, size));
        let site = project.site();
        let click = site.api(&format!("resolve?tree=t&path=a.td&line=1&column={column}"));
        let id = click["symbols"][0]["id"].as_str().unwrap();
        let query = format!("symbol={id}&tree=t&offset={}", size - 1);
        move || {
            let listed = site.api(&format!("references?{query}"));
            assert_eq!(listed["references"].as_array().unwrap().len(), 1);
            drop(project);
        }
    });
}

#[test]
fn references_among_variables() {
    check_references("defvar base = 1;", 8, "defvar vN = base;");
    check_references("defvar base = 1;", 8, "class CN<int n> { defvar v = !add(base, n); }");
}

#[test]
fn references_in_a_chain_of_classes() {
    check_references("class C0 { int Size; }", 16, "class CN : CP { let Size = N; }");
    check_references("def op; class C0;", 5, "class CN : CP { dag DN = (op); }");
    check_references("class C0 { int Size; }", 16, "class CN<CP c> : CP { int FN = c.Size; }");
}

#[test]
fn references_in_lets() {
    let line = "class CN { int Size; } let Size = 1 in def RN : C0;";
    check_references("class C0 { int Size; }", 16, line);
}

#[test]
fn linking_a_chain_of_classes() {
    check_indexing(100, |size| file("class C0;", "class CN : CP; def RN : CN;", size));
}

#[test]
fn linking_many_roots_that_share_a_file() {
    check_indexing(20, |size| {
        let roots = (0..size).map(|n| format!("//- t/{n}.td\ninclude \"a.td\"\ndef R{n} : C1;\n"));
        file("class C0;", "class CN;", 10) + "\n" + &roots.collect::<String>()
    });
}

/// Asks a fresh server for the record `A`, which must have `size` elements in its list `key`.
#[track_caller]
fn check_record(key: &'static str, fixture: impl Fn(usize) -> String) {
    check_growth(90, |size| {
        let project = Project::indexed(&fixture(size));
        let site = project.site();
        let id = site.api("symbol?name=A")["symbols"][0]["id"].as_str().unwrap().to_owned();
        move || {
            let record = site.api(&format!("record?symbol={id}&limit=1000"));
            assert_eq!(record[key].as_array().unwrap().len(), size);
            drop(project);
        }
    });
}

#[test]
fn fields_of_a_record() {
    check_record("fields", |size| file("class C {", "int FN = N;", size) + "} def A : C;");
}

#[test]
fn patterns_of_an_instruction() {
    let first = "class Instruction; def A : Instruction;
        class Pattern<dag to> { dag PatternToMatch = (A); list<dag> ResultInstrs = [to]; }
        class Rule<dag to> : Pattern<to>;";
    check_record("patterns", |size| file(first, "def : Rule<(A N)>;", size));
}

#[test]
fn names_that_rules_make() {
    let first = r#"def ins; class Dialect { string name = "d"; string cppNamespace = "::d"; }
        def D : Dialect;
        class Op<dag a, code c> { Dialect opDialect = D; dag arguments = a; code extraClassDeclaration = c; }"#;
    check_indexing(100, |size| file(first, "def AN : Op<(ins 1:$aN), [{ int fN(); }]>;", size));
}
