//! Namespaces, `using`, and lookup by argument.

use super::{check, check_types};
use crate::support::check_jumps;

#[test]
fn the_innermost_namespace_wins() {
    check(
        "int «top»x;
        namespace a { int «a»x; namespace b { int «b»x; int f() { return ‹b›x + a::‹a›x + ::‹top›x; } } }
        namespace a::c { int g() { return ‹a›x + b::‹b›x; } }",
    );
}

#[test]
fn unnamed_and_inline_namespaces_and_linkage_blocks_are_open() {
    check(
        r#"namespace other { int hidden, fresh, plain; }
        namespace { int «h»hidden; } extern "C" { int «p»plain; }
        namespace lib { inline namespace v2 { int «f»fresh; } }
        int f() { return ‹h›hidden + ‹p›plain + lib::‹f›fresh + lib::v2::‹f›fresh; }"#,
    );
}

#[test]
fn directives_are_followed_through_each_other() {
    check(
        "namespace other { int x; } namespace deep { int «x»x; }
        namespace mid { using namespace deep; } namespace deep { using namespace mid; }
        using namespace mid;
        int f() { return ‹x›x + mid::‹x›x; }",
    );
}

#[test]
fn a_directive_in_a_function_ends_with_it() {
    check(
        "namespace a { int «a»x; } namespace b { int «b»x; }
        int f() { using namespace a; return ‹a›x; }
        int g() { using namespace b; return ‹b›x; }",
    );
}

#[test]
fn a_using_declaration_leads_to_what_it_names() {
    check(
        "namespace a { int «a»f(); } namespace b { int «b»f(); }
        using a::‹a›f;
        int g() { return ‹a›f(); }
        int h() { using b::‹b›f; return ‹b›f(); }",
    );
}

#[test]
fn a_namespace_alias_may_be_local_or_name_another_alias() {
    check(
        "namespace a { namespace b { int «x»x; } } namespace other { int x; }
        namespace «ab»ab = a::b; namespace again = ‹ab›ab;
        int f() { namespace own = a::b; return again::‹x›x + own::‹x›x; }",
    );
}

#[test]
fn a_directive_in_a_header_reaches_those_that_include_it() {
    check_jumps(
        r#"//- t/a.h
        namespace a { int «a»f(); } namespace b { int f(); }
        using namespace a;
        //- t/a.cpp
        #include "a.h"
        int g() { return ‹a›f(); }"#,
    );
}

#[test]
fn a_function_is_found_in_the_namespace_of_its_argument() {
    check_types(
        "namespace a { struct S {}; A «fa»open(S); A «pa»peek(int, S *); }
        namespace b { struct S {}; B «fb»open(S); }
        void open();
        void f(a::S x, b::S y) { ‹fa›open(x).‹a›id + ‹fb›open(y).‹b›id + ‹pa›peek(1, &x).‹a›id; }",
    );
}

#[test]
fn a_member_or_a_local_stops_lookup_by_argument() {
    check(
        "namespace n { struct S {}; void open(S); }
        struct User { void «m»open(n::S); void f(n::S s) { ‹m›open(s); } };
        void g(n::S s, void (*«l»open)(n::S)) { ‹l›open(s); }",
    );
}

#[test]
fn a_function_hides_a_class_of_its_name() {
    check(
        "struct «type»stat { int size; };
        int «call»stat(int);
        int f() { struct ‹type›stat s; return ‹call›stat(1); }",
    );
}

#[test]
fn what_is_included_goes_before_what_is_near() {
    check_jumps(
        r#"//- t/far/a.h
        struct «s»S { int «id»id; };
        //- t/src/near.h
        struct S { int id; };
        //- t/src/a.cpp
        #include "far/a.h"
        int f(‹s›S s) { return s.‹id›id; }"#,
    );
}

#[test]
fn a_function_that_is_not_in_sight_is_found_unless_it_is_static() {
    check_jumps(
        "//- t/a.c
        int f(void) { return ‹shared›shared() + ‹›own(); }
        //- t/b.c
        int «shared»shared(void) { return 0; }
        static int own(void) { return 0; }",
    );
}

#[test]
fn sources_that_include_a_header_define_its_function_and_others_their_own() {
    check_jumps(
        r#"//- t/run.h
        int run(void);
        //- t/unix.c
        #include "run.h"
        int «shared»run(void) { return 1; }
        //- t/windows.c
        #include "run.h"
        int «shared»run(void) { return 2; }
        //- t/use.c
        #include "run.h"
        int f(void) { return ‹shared›run(); }
        //- t/tool/main.c
        int «own»run(void) { return 3; }
        int main(void) { return ‹own›run(); }"#,
    );
}

#[test]
fn a_name_is_found_however_many_namespaces_are_open() {
    let many: String =
        (0..50).map(|n| format!("namespace n{n} {{}} using namespace n{n};\n")).collect();
    check(&format!(
        "namespace shut {{ int direct, «u»used; }} namespace far {{ int «f»deep; }}
         namespace near {{ int «d»direct; using namespace far; using shut::used; }}
         namespace other {{ namespace near {{ int direct; }} }}
         namespace elsewhere {{ using namespace other::near; }}
         {many} using namespace near; using namespace std;
         struct Cell {{ int «id»id; }}; struct Decoy {{ int id; }};
         int f(vector<Cell> cells) {{ return ‹d›direct + ‹f›deep + ‹u›used + cells[0].‹id›id; }}"
    ));
}
