//! Symbols that macros make.

use crate::support::{Project, check_jumps};

#[test]
fn an_x_macro_defines_names_at_its_lines_in_the_including_scope() {
    let project = check_jumps(
        "//- t/Ops.def
        #ifndef UNARY
        #define UNARY(Name) OP(Name)
        #endif
        OP(«add»Add)
        UNARY(«neg»Neg)
        #ifdef WITH_EXTRAS
        OP(Extra)
        #endif
        #undef UNARY
        //- t/a.h
        namespace toy { struct Inst { enum Code {
        #define OP(Name) k##Name,
        #include \"Ops.def\"
        }; }; }
        //- t/a.cpp
        #include \"a.h\"
        int f() { return toy::Inst::‹add›kAdd + toy::Inst::Code::‹neg›kNeg + toy::Inst::‹›kExtra; }",
    );
    assert_eq!(project.hits("defs:toy::Inst::kNeg kind:enumerator"), ["t/Ops.def:5"]);
}

#[test]
fn macros_declare_their_arguments_and_open_namespaces() {
    let project = check_jumps(
        "//- t/config.h
        #pragma once
        #define LIB lib_v2
        #define BEGIN_DETAIL namespace detail {
        #define END_DETAIL }
        #define «macro»COUNTER(name, ...) static Counter name{__VA_ARGS__}
        #define COLOURS(X) X(Red) X(Green)
        #define ENUMERATE(«p»name) ‹p›name,
        struct Counter { void «bump»bump(); };
        //- t/a.cpp
        #include \"config.h\"
        namespace LIB {
        BEGIN_DETAIL
        ‹macro›COUNTER(«runs»Runs, 1, 2);
        END_DETAIL
        enum { «green»COLOURS(ENUMERATE) };
        }
        int f() { LIB::detail::‹runs›Runs.‹bump›bump(); return lib_v2::‹green›Green; }",
    );
    assert_eq!(project.hits("defs:lib_v2::detail::Runs"), ["t/a.cpp:4"]);
}

#[test]
fn a_change_to_a_macro_reaches_the_files_that_use_it() {
    let user = "#include \"m.h\"\nMAKE(x)\n";
    let project = Project::indexed(&format!(
        "//- t/m.h\n#define MAKE(n) int old_##n;\n//- t/a.c\n{user}//- u/m.h\n#define MAKE(n) int old_##n;\n//- u/a.c\n{user}"
    ));
    project.write("t/m.h", "#define MAKE(n) int new_##n;\n");
    project.index();
    assert_eq!(project.hits("defs:old_x"), ["u/a.c:2"]);
    assert_eq!(project.hits("defs:new_x"), ["t/a.c:2"]);
    assert_eq!(project.rows("MAKE path:a.c", concord_search::Fold::Identical).len(), 1);
    assert_eq!(project.run(&["check"]).status, 0);
}

#[test]
fn a_macro_bomb_or_a_circular_include_costs_only_its_expansion() {
    let bomb: String =
        (0..40).map(|n| format!("#define M{n}(x) M{0}(x) M{0}(x)\n", n + 1)).collect();
    let project = Project::new(&format!(
        "//- t/bomb.c\n{bomb}M0(a)\nint after_bomb;\n//- t/loop.def\nX(a)\n#include \"back.def\"\n//- t/back.def\n#include \"loop.def\"\n\
         //- t/loop.c\nenum {{\n#include \"loop.def\"\n}};\nint after_loop;\n"
    ));
    let notes = project.index().trees.remove(0).notes;
    assert!(notes[0].to_string().starts_with("bomb.c: partly analysed: macros were not expanded"));
    assert!(notes[1].to_string().contains("nest more than"));
    assert_eq!(project.hits("defs:after_*").len(), 2);
}

#[test]
fn a_macro_with_parameters_needs_a_call() {
    check_jumps(
        "//- t/a.c
        int «variable»LIMIT;
        #define «macro»LIMIT(x) (x)
        int f(void) { return ‹macro›LIMIT(1) + ‹variable›LIMIT; }",
    );
}

#[test]
fn a_macro_is_named_in_directives_and_by_all_its_definitions() {
    check_jumps(
        r#"//- t/a.h
        #ifdef WIDE
        #define «bits»BITS 64
        #else
        #define «bits»BITS 32
        #endif
        #define «has»HAS(x) x
        //- t/other.h
        #define BITS 16
        //- t/a.c
        #include "a.h"
        #if defined(‹has›HAS) && ‹bits›BITS > 8
        int size = ‹bits›BITS;
        #endif
        #undef ‹has›HAS"#,
    );
}

#[test]
fn a_macro_body_names_its_parameters_and_what_is_in_sight() {
    check_jumps(
        r"//- t/a.c
        int «global»x, «report»report(int);
        #define TWICE(«p»x, «q»y) \
          (‹report›report(‹p›x) + \
           ‹p›x##‹q›y)
        #define PLAIN (‹global›x)",
    );
}

#[test]
fn a_macro_may_stand_for_a_class_or_a_namespace() {
    check_jumps(
        "//- t/a.cpp
        namespace v2 { struct S { int «id»id; }; } struct Other { int id; };
        #define LIB v2
        #define ITEM v2::S
        int f(LIB::S s, ITEM *item) { return s.‹id›id + item->‹id›id; }",
    );
}

#[test]
fn names_in_arguments_of_macros_and_in_dead_code_resolve() {
    check_jumps(
        "//- t/a.c
        #define CHECK(x) (x)
        int «g»count;
        int f(int «p»n) { return CHECK(‹p›n + ‹g›count); }
        #if 0
        int old = ‹g›count;
        #endif",
    );
}

#[test]
fn a_macro_may_have_a_lower_case_name() {
    check_jumps(
        "//- t/a.c
        struct S { int «field»twice; };
        #define «macro»twice(x) (2 * (x))
        int f(struct S s) { return ‹macro›twice(s.‹field›twice); }",
    );
}

/// `M0` to `M{levels}`, each of which uses the one before it twice.
fn doubling(first: &str, levels: usize) -> String {
    let rest = (0..levels).map(|n| format!("#define M{}(x) M{n}(x) M{n}(x)\n", n + 1));
    format!("#define M0(x) {first}\n{}", rest.collect::<String>())
}

#[test]
fn what_macros_make_is_paid_for_by_its_length() {
    let long = "n".repeat(200_000);
    let pasted = format!("{}v{}", "D(".repeat(20), ")".repeat(20));
    let sources = [
        format!("#define C(x) x##x\n#define D(x) C(x)\n{}M12({pasted})", doubling("int x;", 12)),
        format!("{}M12({long})", doubling("int x;", 12)),
        format!("{}M12(v)", doubling(&format!("int {long};"), 12)),
        format!("{}M12(\"{long}\")", doubling("auto text = #x;", 12)),
        format!("{}namespace {long} {{\nM12(v)\n}}", doubling("int x;", 12)),
        format!("enum {{\n{}}};", "#include \"long.def\"\n".repeat(4000)),
    ];
    let project = Project::new(&format!("//- t/long.def\n{long},"));
    for (n, source) in sources.iter().enumerate() {
        project.write(&format!("t/{n}.cpp"), format!("{source}\nint after_{n};"));
    }
    project.index();
    let notes = project.run(&["check"]).out;
    let cause = "macros were not expanded, since they take more than";
    assert_eq!(notes.matches(cause).count(), sources.len(), "{notes}");
    assert_eq!(project.hits("defs:after_*").len(), sources.len());
}

#[test]
fn the_nearest_definition_counts_however_many_files_share_a_header() {
    for users in [1, 40] {
        let project = Project::new(
            "//- t/all.h\n#pragma once\n#include \"a.h\"\n#include \"b.h\"
            //- t/a.h\n#pragma once\n#define TIE(x) int x##_a;\n#define NEAR(x) int x##_a;
            #define GONE(x) int x##_a;\n#undef GONE
            //- t/b.h\n#pragma once\n#define TIE(x) int x##_b;\n#define GONE(x) int x##_b;
            //- t/own.h\n#pragma once\n#include \"c.h\"\n#define NEAR(x) int x##_own;
            //- t/c.h\n#pragma once\n#define TIE(x) int x##_c;
            //- t/first.c\n#include \"all.h\"\n#include \"own.h\"\nTIE(one)\nNEAR(two)\nGONE(three)
            //- t/second.c\n#include \"own.h\"\n#include \"all.h\"\nTIE(four)",
        );
        (0..users).for_each(|n| project.write(&format!("t/{n}.c"), "#include \"all.h\""));
        project.index();
        for name in ["one_a", "two_own", "three_b", "four_c"] {
            assert_eq!(project.hits(&format!("defs:{name}")).len(), 1, "{name} among {users}");
        }
        project.write("t/a.h", "#pragma once\n#define TIE(x) int x##_new;");
        project.index();
        assert_eq!(project.hits("defs:one_new"), ["t/first.c:3"]);
    }
}
