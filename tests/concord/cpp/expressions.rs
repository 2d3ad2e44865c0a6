//! The types of expressions, on which the member after them depends.

use super::check_types;
use crate::support::check_jumps;

#[test]
fn pointers_are_followed_through_unary_operators() {
    check_types(
        "void f(A **pp, B b, B *p) {
          (*pp)->‹a›id + (**pp).‹a›id + pp[0][1].‹a›id + (&b)->‹b›id + (*&b).‹b›id;
          (++p)->‹b›id + (p + 1)->‹b›id + (*p--).‹b›id;
        }",
    );
}

#[test]
fn a_conditional_has_the_type_of_the_arm_that_is_a_class() {
    check_types(
        "void f(bool c, A *a, B *b) {
          (c ? a : nullptr)->‹a›id + (a == nullptr ? nullptr : b)->‹b›id + (a = c ? a : a)->‹a›id;
        }",
    );
}

#[test]
fn this_is_the_class_around_the_code() {
    check_types(
        "struct S : A { B other; int get(); int own() { return this->‹a›id + (*this).other.‹b›id; } };
        int S::get() { auto *self = this; return [this] { return other.‹b›id; }() + self->‹a›id; }",
    );
}

#[test]
fn a_lambda_gives_what_it_returns() {
    check_types(
        "void f(A a, B b) {
          auto written = [&]() -> B * { return nullptr; };
          auto deduced = [&](int) { a.‹a›id++; return b; };
          written()->‹b›id + deduced(1).‹b›id;
        }",
    );
}

#[test]
fn a_function_may_be_called_through_a_variable() {
    check_types(
        "A make();
        void f() { auto plain = make; auto pointer = &make; plain().‹a›id + pointer().‹a›id; }",
    );
}

#[test]
fn a_chain_may_follow_a_condition_or_a_block() {
    check_types(
        "void f(bool c, A a, B *b) {
          if (c) (a).‹a›id++;
          while (c) (*b).‹b›id++;
          { } (a).‹a›id++;
        }",
    );
}

#[test]
fn designators_and_offsetof_name_fields() {
    check_jumps(
        "//- t/a.c
        struct a { int «a»id; }; struct b { int first, «b»id; };
        struct a one = { .‹a›id = 1 };
        struct b all[] = { { .first = 1, .‹b›id = 2 }, { .‹b›id = 3 } };
        int f(void) {
          use((struct b){ .‹b›id = 1 });
          return offsetof(struct b, ‹b›id) + offsetof(struct a, ‹a›id);
        }",
    );
}

#[test]
fn a_designator_may_follow_a_class_or_a_variable() {
    check_types("void f() { A a{.‹a›id = 1}; auto b = B{.‹b›id = 1}; }");
}
