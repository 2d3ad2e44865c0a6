//! Which of a function's definitions a click goes to.

use crate::support::check_clicks;

#[test]
fn the_count_of_arguments_decides_first() {
    check_clicks(
        "//- t/a.cpp
        void «0»f() {}
        void «1»f(int) {}
        void «3»f(int, int, int = 0) {}
        void «many»f(int, int, int, int, ...) {}
        void g() { ‹0›f(); ‹1›f(1); ‹3›f(1, 2); ‹3›f(1, (2, 3), 4); ‹many›f(1, 2, 3, 4, 5, 6); }",
    );
}

#[test]
fn the_same_type_is_best() {
    check_clicks(
        "//- t/a.cpp
        struct A {}; struct B {}; enum E { One }; using Alias = B;
        void «a»f(const A &) {}
        void «p»f(A *) {}
        void «b»f(Alias) {}
        void «int»f(int) {}
        void «double»f(double) {}
        void «e»f(E) {}
        void g(A a, B b, int i, double d, E e) { ‹a›f(a); ‹p›f(&a); ‹b›f(b); ‹int›f(i); ‹double›f(d); ‹e›f(e); }",
    );
}

#[test]
fn a_near_base_is_better_than_a_far_one() {
    check_clicks(
        "//- t/a.cpp
        struct Top {}; struct Mid : Top {}; struct Low : Mid {}; struct Side : Top {};
        void «top»f(Top *) {}
        void «mid»f(Mid *) {}
        void g(Mid *mid, Low *low, Side *side) { ‹mid›f(mid); ‹mid›f(low); ‹top›f(side); }",
    );
}

#[test]
fn a_literal_is_a_number_or_a_string() {
    check_clicks(
        r#"//- t/a.cpp
        struct A {};
        void «number»f(long) {}
        void «text»f(const char *) {}
        void «a»f(A) {}
        void g(short s) { ‹number›f(1); ‹number›f('c'); ‹number›f(s); ‹text›f("s"); }"#,
    );
}

#[test]
fn a_comparison_is_a_bool() {
    check_clicks(
        "//- t/a.cpp
        struct A {};
        void «bool»f(bool) {}
        void «a»f(A *) {}
        void g(A *a) { ‹bool›f(a == nullptr); ‹bool›f(a && a); ‹bool›f(!a); ‹a›f(a); }",
    );
}

#[test]
fn a_class_may_be_converted_to_where_a_pointer_may_not() {
    check_clicks(
        "//- t/a.cpp
        struct A {}; struct Other {}; struct Any { Any(A); Any(A *); Any(const char *); };
        void «any»f(Any) {}
        void f(Other *) {}
        void g(A a) { ‹any›f(a); ‹any›f(&a); }",
    );
}

#[test]
fn a_template_takes_what_no_other_overload_does() {
    check_clicks(
        "//- t/a.cpp
        struct A {}; struct B {};
        template <class T> void «any»f(T) {}
        void «a»f(A) {}
        void g(A a, B b) { ‹a›f(a); ‹any›f(b); ‹any›f(1); }",
    );
}

#[test]
fn every_argument_counts() {
    check_clicks(
        "//- t/a.cpp
        struct A {}; struct B {};
        void «ab»f(A, B) {}
        void «aa»f(A, A) {}
        void «ba»f(B, A) {}
        void g(A a, B b) { ‹ab›f(a, b); ‹aa›f(a, a); ‹ba›f(b, a); }",
    );
}

#[test]
fn a_declaration_leads_to_the_definition_with_its_parameters() {
    check_clicks(
        r#"//- t/a.h
        namespace n { struct A {}; struct B {}; using Alias = A;
        struct S { void ‹a›put(A a); void ‹p›put(A *); void ‹b›put(const B &); void ‹two›put(Alias, int = 0, int = 0); }; }
        //- t/a.cpp
        #include "a.h"
        void n::S::«a»put(n::A other) {}
        void n::S::«p»put(A *a) {}
        void n::S::«b»put(B const &b) {}
        void n::S::«two»put(A, int, int) {}
        //- t/b.cpp
        #include "a.h"
        void g(n::S s, n::A a, n::B b) { s.‹p›put(&a); s.‹b›put(b); s.‹two›put(a, 1); }"#,
    );
}

#[test]
fn the_name_of_an_operator_leads_to_it() {
    check_clicks(
        "//- t/a.cpp
        namespace n { struct S {
          int «index»operator[](int) { return 0; }
          int «call»operator()() { return ‹index›operator[](0); }
        };
        bool «equal»operator==(S, S) { return true; } }
        void g(n::S s) { s.‹index›operator[](1); s.‹call›operator()(); n::‹equal›operator==(s, s); }",
    );
}

#[test]
fn an_operator_leads_from_its_declaration_to_its_definition() {
    check_clicks(
        "//- t/a.cpp
        struct S { int ‹one›operator-(); int ‹two›operator-(S); };
        int S::«one»operator-() { return 1; }
        int S::«two»operator-(S) { return 2; }",
    );
}

#[test]
fn an_enumerator_chooses_the_overload_for_its_enum() {
    check_clicks(
        "//- t/a.cpp
        struct A {}; enum E { One };
        void «e»f(E) {}
        void f(A *) {}
        void g() { ‹e›f(One); }",
    );
}

#[test]
fn an_overload_with_its_own_count_of_parameters_is_found_among_very_many() {
    let many: String = (0..300).map(|n| format!("void put(T{n} *) {{}}\n")).collect();
    crate::support::check_clicks(&format!(
        "//- t/a.cpp\n{many}void «two»put(int, int) {{}}\nvoid f() {{ ‹two›put(1, 2); }}"
    ));
}
