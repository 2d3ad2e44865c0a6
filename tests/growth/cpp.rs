//! The growth of linking and resolving C and C++.

use crate::measure::{check_growth, check_indexing};
use crate::support::Project;

/// `text` so many times, with each `@` as the number of the repetition.
fn numbered(count: usize, text: &str) -> String {
    (0..count).map(|n| text.replace('@', &n.to_string())).collect()
}

#[test]
fn headers_behind_one_that_all_files_share() {
    check_indexing(150, |count| {
        let files = "//- t/h@.h\n#pragma once\n#include \"base.h\"\n#define M@(x) int x##@;
            //- t/own@.h\n#pragma once\n#include \"all.h\"
            //- t/c@.cpp\n#include \"own@.h\"\nM@(v)\nBASE(w@)\n";
        format!(
            "//- t/base.h\n#pragma once\n#define BASE(x) int x;\n//- t/all.h\n{}{}",
            numbered(count, "#include \"h@.h\"\n"),
            numbered(count, files)
        )
    });
}

/// The references to `name` are listed at a cost in proportion to `parts`, each of which is
/// [`numbered`] if it has an `@`.
#[track_caller]
fn check_references(name: &str, parts: &[&str]) {
    check_growth(400, |count| {
        let repeated = |part: &&str| {
            numbered(if part.contains('@') { count } else { 1 }, &format!("{part}\n"))
        };
        let source: String = parts.iter().map(repeated).collect();
        let project = Project::indexed(&format!("//- t/a.cpp\n{source}"));
        let site = project.site();
        move || {
            let answer = site.api(&format!("symbol?name={name}"));
            let id = answer["symbols"][0]["id"].as_str().unwrap();
            let page = site.api(&format!("references?tree=t&symbol={id}&limit=1"));
            assert_eq!(page["references"].as_array().unwrap().len(), 1);
            drop(project);
        }
    });
}

#[test]
fn overloads_and_their_calls() {
    check_references("put", &["struct T@; void put(T@ *) {}", "void f() {", "put((T@ *)0);", "}"]);
    check_references(
        "put",
        &["struct S {", "void put(T@ *);", "}; void f(S s) {", "s.put(t@);", "}"],
    );
}

#[test]
fn definitions_of_one_macro() {
    check_references("SIZE", &["#define SIZE @\nint a@[SIZE];\n#undef SIZE"]);
}

#[test]
fn using_directives() {
    let namespaces = "namespace n@ { struct S@ { int id; }; }";
    check_references(
        "S1::id",
        &[namespaces, "using namespace n@;", "int f@(S@ s) { return s.id; }"],
    );
    check_references(
        "S1::id",
        &[namespaces, "void f() {", "using namespace n@;", "S@ s@; s@.id;", "}"],
    );
}

#[test]
fn using_declarations() {
    check_references(
        "n1::get",
        &["namespace n@ { int get(T@); }", "using n@::get;", "int a@ = get(@);"],
    );
}

#[test]
fn namesakes_in_many_scopes() {
    check_references("n1::get", &["namespace n@ { int get(); int a = get(); }"]);
    check_references("C1::run", &["struct C@ { void run(); }; void f@(C@ c) { c.run(); }"]);
}

#[test]
fn guesses_among_many_namesakes() {
    check_references(
        "C0::run",
        &["struct C@ { void run(); };\ntemplate <class T> void f@(T t) { t.run(); }"],
    );
}

#[test]
fn specialisations_of_one_template() {
    let template = "struct S { int id; }; template <class> struct Traits;";
    let specialisation = "struct T@; template <> struct Traits<T@> { static S own; };";
    check_references("S::id", &[template, specialisation, "int a@ = Traits<T@>::own.id;"]);
}

#[test]
fn derived_classes_among_directives_and_namesakes() {
    check_growth(100, |count| {
        let classes = "namespace n@ { struct Base {}; struct Own : Base {}; }
            namespace m@ {} using namespace m@;
            using Alias@ = ::Base; struct D@ : Alias@ {};\n";
        let project = Project::indexed(&format!(
            "//- t/a.cpp\nstruct Base {{}};\n{}",
            numbered(count, classes)
        ));
        let site = project.site();
        move || {
            let answer = site.api("symbol?name=::Base");
            assert_eq!(answer["symbols"][0]["derived"][0]["line"], 4);
            drop(project);
        }
    });
}

#[test]
fn operators_in_long_bodies_and_statements() {
    let stream = "struct Out {}; Out &operator<<(Out &, int); void f(Out out) {";
    check_references("operator<<", &[stream, "out << @ << 1;", "}"]);
    check_references("operator<<", &[stream, "out", "<< @", "; }"]);
}

#[test]
fn bodies_with_macros() {
    let head = "struct S { int id; };\n#define GET(object, field) object.field";
    check_references("S::id", &[head, "int f@(S s) { return GET(s, id); }"]);
    check_references("S::id", &[head, "void f(S s) {", "GET(s, id) = @;", "}"]);
}

#[test]
fn rows_with_designators() {
    check_references("S::id", &["struct S { int id; }; S rows[] = {", "{ .id = @ },", "};"]);
}
