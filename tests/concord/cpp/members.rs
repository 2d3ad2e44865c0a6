//! Names in classes and their bases.

use super::{check, check_types};
use crate::support::check_jumps;

#[test]
fn a_member_hides_those_of_its_bases() {
    check(
        "struct Base { int «base»get(); }; struct Other { int «other»put(); };
        struct Sub : Base, Other { int «sub»get(); int all() { return ‹sub›get() + Base::‹base›get() + ‹other›put(); } };
        int f(Sub s, Base *b) { return s.‹sub›get() + s.Base::‹base›get() + b->‹base›get(); }",
    );
}

#[test]
fn in_a_diamond_the_member_that_hides_the_other_wins() {
    check(
        "struct Top { int get(); };
        struct Near : virtual Top {};
        struct Hider : virtual Top { int «hider»get(); };
        struct Mid : Hider {}; struct Far : Mid {};
        struct Bottom : Near, Far {};
        int f(Bottom b) { return b.‹hider›get(); }",
    );
}

#[test]
fn a_method_defined_outside_its_class_sees_the_class_and_its_namespace() {
    check(
        "int limit, size;
        namespace n { int «limit»limit; struct Outer { static int «size»size; struct Inner; }; }
        struct n::Outer::Inner { struct «arg»Arg {}; int get(Arg); };
        int n::Outer::Inner::get(‹arg›Arg) { return ‹limit›limit + ‹size›size; }",
    );
}

#[test]
fn a_method_sees_members_that_are_declared_after_it() {
    check(
        "int late;
        struct S { int get() { return ‹late›late; } int «late»late; };",
    );
}

#[test]
fn the_members_of_an_anonymous_union_belong_to_its_class() {
    check_types(
        "struct S { union { A «one»one; struct { B «two»two; }; }; struct { A inner; } named; };
        void f(S s) { s.‹one›one.‹a›id + s.‹two›two.‹b›id + s.named.inner.‹a›id; }",
    );
}

#[test]
fn only_a_plain_enum_lends_its_names_to_its_scope() {
    check(
        "enum Plain { «plain»On }; enum class Scoped { «scoped»On }; struct S { enum Own { «own»On }; };
        void f(S s) { ‹plain›On; Plain::‹plain›On; Scoped::‹scoped›On; S::‹own›On; S::Own::‹own›On; s.‹own›On; }",
    );
}

#[test]
fn a_destructor_is_a_member_and_its_call_leads_to_it() {
    check(
        "struct S {
          «end»~S() {}
        };
        void f(S *s) { s->~‹end›S(); }",
    );
}

#[test]
fn inherited_constructors_declare_no_name() {
    check(
        "struct «base»Base { int «id»id; }; struct Other { int id; };
        struct Sub : Base { using Base::Base; int get(‹base›Base b) { return b.‹id›id; } };",
    );
}

#[test]
fn an_announced_class_leads_to_its_definition() {
    check_jumps(
        r#"//- t/node.h
        struct «node»Node { int «id»id; }; struct Other { int id; };
        //- t/user.h
        struct Node;
        inline int get(‹node›Node *n);
        //- t/a.cpp
        #include "user.h"
        #include "node.h"
        int f(‹node›Node *n) { return n->‹id›id; }"#,
    );
}

#[test]
fn a_class_may_include_its_members() {
    check_jumps(
        r#"//- t/fields.inc
        int «id»id;
        //- t/a.cpp
        struct Other { int id; };
        struct S {
        #include "fields.inc"
        };
        int f(S s) { return s.‹id›id; }"#,
    );
}
