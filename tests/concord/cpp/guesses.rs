//! The order of guesses, where only the name is known to agree.

use super::check;
use crate::support::check_jumps;

#[test]
fn a_call_is_a_method_and_a_bare_name_is_a_field() {
    check(
        "struct A { int «method»size(); }; struct B { int «field»size; }; int size;
        void f() { lost().‹method?›size(); lost().‹field?›size; }",
    );
}

#[test]
fn the_count_of_arguments_orders_guesses() {
    check(
        "struct A { void «one»put(int); }; struct B { void «two»put(int, int); };
        void f() { lost().‹one?›put(1); lost().‹two?›put(1, 2); }",
    );
}

#[test]
fn the_class_that_was_named_last_is_likeliest() {
    check(
        "struct A { int «a»id; }; struct B { int «b»id; };
        void f() { lost(sizeof(A)).‹a?›id; lost(sizeof(B)).‹b?›id; }",
    );
}

#[test]
fn a_qualifier_is_likelier_than_a_nearer_mention() {
    check(
        "namespace x { struct A { static int «a»id; }; struct B { static int id; }; }
        void f() { x::B b; Lost::A::‹a?›id; }",
    );
}

#[test]
fn a_member_is_never_guessed_to_be_a_free_function() {
    check(
        "int size();
        void f() { lost().‹›size(); }",
    );
}

#[test]
fn a_member_of_a_template_parameter_is_a_guess() {
    check(
        "struct A { int «a»id; };
        template <class T> int f(T t) { return t.‹a?›id; }",
    );
}

#[test]
fn a_guess_prefers_what_is_included_and_then_what_is_near() {
    check_jumps(
        r#"//- t/far/seen.h
        struct Seen { int «seen»id; };
        //- t/far/other.h
        struct Far { int size; };
        //- t/src/near.h
        struct Near { int id, «near»size; };
        //- t/src/a.cpp
        #include "far/seen.h"
        void f() { lost().‹seen?›id; lost().‹near?›size; }"#,
    );
}

#[test]
fn a_guess_stays_in_its_tree_and_its_language() {
    check_jumps(
        "//- t/a.py
        def run(): pass
        //- u/a.h
        void run();
        //- t/a.cpp
        void f() { ‹›run(); }",
    );
}

#[test]
fn keywords_and_comments_and_strings_lead_nowhere() {
    check(
        r#"int «x»x;
        ‹›int f() { /* ‹›x */ use("‹›x"); ‹›return ‹x›x; }"#,
    );
}
