//! The growth of one answer, on a server that has been asked nothing yet.

use crate::measure::check_growth;
use crate::support::Project;

/// The file at `path` is `head` and then `line(n)` for each `n`.
#[track_caller]
fn check(address: &str, path: &str, head: &str, line: impl Fn(usize) -> String) {
    // In a smaller index a lookup is cheaper, since the term dictionary has no full block yet.
    check_growth(400, |size| {
        let lines: String = (0..size).map(&line).collect();
        let project = Project::indexed(&format!("//- t/{path}\n{head}{lines}"));
        let site = project.site();
        move || {
            assert_eq!(site.get(address).status, 200);
            drop(project);
        }
    });
}

fn python_class(n: usize) -> String {
    format!("class C{n}:\n    def run(self):\n        return self.other.run()\n")
}

#[test]
fn references_by_name_among_namesakes() {
    check("/api/v2/references?symbol=function:a.py//C0::run&limit=1000", "a.py", "", python_class);
}

#[test]
fn symbols_that_share_a_name() {
    check("/api/v2/symbol?name=run&limit=1", "a.py", "", python_class);
}

#[test]
fn references_to_overloads() {
    check("/symbol?name=put", "a.cpp", "", |n| {
        format!("struct T{n}; void put(T{n} *) {{}} void f{n}() {{ put((T{n} *)0); }}\n")
    });
}

#[test]
fn references_to_a_macro_that_is_defined_again_and_again() {
    check("/symbol?name=M", "a.c", "", |n| format!("#define M {n}\nint v{n} = M;\n#undef M\n"));
}

#[test]
fn overrides_along_a_chain_of_classes() {
    check("/symbol?name=C0::run", "a.cpp", "struct C0 { virtual void run(); };\n", |n| {
        format!("struct C{} : C{n} {{ void run() override; }};\n", n + 1)
    });
}

#[test]
fn references_to_a_value_of_mlir() {
    let address = "/api/v2/references?symbol=1.2:a.mlir//x&offset=5000";
    check(address, "a.mlir", "%x = d.make\n", |n| format!("%v{n} = d.use %x\n"));
}
