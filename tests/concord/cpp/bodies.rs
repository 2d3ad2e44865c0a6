//! Macros within a function's body, and the lists that initialise structs.

use super::{check, check_types};

#[test]
fn a_pasted_argument_leads_to_the_name_that_is_made() {
    check(
        "enum Op { «add»OP_Add, «plain»Add };
        #define CASE(name) case OP_##name
        void f(Op op) { switch (op) { CASE(‹add›Add): ; } }
        Op g() { return ‹plain›Add; }",
    );
}

#[test]
fn an_argument_may_be_a_member_or_be_declared() {
    check_types(
        "int id;
        #define GET(object, field) (object)->field
        #define FIRST(list) ((B *)(list))
        #define EACH(item, list) for (A *item = list; item; )
        void f(A *a, void *list) { GET(a, ‹a›id); FIRST(list)->‹b›id; EACH(one, a) one->‹a›id; }",
    );
}

#[test]
fn a_macro_that_is_defined_again_means_its_latest_text() {
    check_types(
        "void f(A a, B b) {
        #define OF(field) a.field
          OF(‹a›id);
        #undef OF
        #define OF(field) b.field
          OF(‹b›id);
        }",
    );
}

#[test]
fn a_macro_may_head_a_function() {
    check_types(
        "#define HANDLER(name, type, argument) int on_##name(type argument)
        B event;
        HANDLER(open, A *, event) { return event->‹a›id; }
        struct Fixture { B row; };
        TEST_F(Fixture, Works) { row.‹b›id; }",
    );
}

#[test]
fn what_an_unseen_macro_or_base_could_change_is_a_guess() {
    check(
        "enum { «add»Add }; int «get»get(int); struct Other { int get(int); }; int «free»free_one();
        void f(int «local»local) { CASE_OF(‹add?›Add); CHECK(‹local›local); }
        struct Info : Generated { int g() { return ‹get?›get(1) + ‹free›free_one(); } };",
    );
}

#[test]
fn a_local_of_several_arms_is_a_guess_after_them() {
    check(
        "int f() {
        #ifdef WIDE
          long «wide»size = 1; use(‹wide›size);
        #else
          int «narrow»size = 1; use(‹narrow›size);
        #endif
          return ‹wide?›size;
        }",
    );
}

#[test]
fn a_designator_selects_from_the_type_of_its_list() {
    check_types(
        "struct Pair { A a; B b; B rows[2]; };
        void take(B);
        Pair nested = { .a = { .‹a›id = 1 }, .b.‹b›id = 2, .rows = { [1] = { .‹b›id = 3 } } };
        Pair by_position = { { .‹a›id = 1 }, { .‹b›id = 2 } };
        B rows[] = { [0].‹b›id = 1, { .‹b›id = 2 } };
        A f() { take({ .‹b›id = 1 }); (void)offsetof(Pair, b.‹b›id); return { .‹a›id = 1 }; }
        typedef struct { A a; } Unnamed, *Handle;
        void g(Handle h) { h->a.‹a›id; }",
    );
}

#[test]
fn a_macro_that_names_a_namespace_goes_before_a_namespace_of_its_name() {
    crate::support::check_jumps(
        "//- t/name.h
        #pragma once
        #define LIB_NAMESPACE lib
        //- t/early.h
        #pragma once
        namespace LIB_NAMESPACE { struct Early {}; }
        //- t/row.h
        #pragma once
        #include \"name.h\"
        namespace LIB_NAMESPACE { struct Row { int «id»id; }; }
        //- t/a.cpp
        #include \"early.h\"
        #include \"row.h\"
        using LIB_NAMESPACE::Row;
        int f(Row row) { return row.‹id›id; }",
    );
}
