//! What is a declaration at the top of a file is one in a function too.

use super::{check, check_types};

#[test]
fn a_local_may_have_any_specifier() {
    check_types(
        "int n;
        void f() {
          static __thread A «a1»one; _Thread_local B «b1»two; unsigned const int «n»n = 1;
          ‹a1›one.‹a›id + ‹b1›two.‹b›id + ‹n›n;
        }",
    );
}

#[test]
fn a_local_class_may_follow_any_specifier() {
    check_types("void f() { volatile struct Cell { A «v»value; } cell; cell.‹v›value.‹a›id; }");
}

#[test]
fn a_local_may_have_any_form_of_type() {
    check_types(
        "int n;
        void f(B b) { __typeof(b) «s»same; _Atomic(int) «n»n; ‹s›same.‹b›id + ‹n›n; }",
    );
}

#[test]
fn a_local_may_have_any_declarator() {
    check_types(
        "int table, field, make;
        void f(A a, B «m»make(int)) {
          A (*«t»table[2])(int); B (*const «c»fixed)() = 0; int A::*«f»field = 0;
          use(‹t›table, a.*‹f›field, ‹c›fixed().‹b›id, ‹m›make(1).‹b›id);
        }",
    );
}

#[test]
fn a_local_has_the_pointers_of_its_declarator() {
    check_types(
        "struct Row { B &operator[](int); };
        void f(Row (*grid)[4]) { Row one [[maybe_unused]]; grid[0][0][0].‹b›id + one[0].‹b›id; }",
    );
}

#[test]
fn a_macro_may_stand_anywhere_in_the_declaration_of_a_local() {
    check_types(
        "#define «nonnull»NON_NULL
        #define MAYBE_UNUSED
        void f(A *‹nonnull›NON_NULL «p»p) {
          B «late»late MAYBE_UNUSED = {}; MAYBE_UNUSED const A «early»early{};
          ‹p›p->‹a›id + ‹late›late.‹b›id + ‹early›early.‹a›id;
        }",
    );
}

#[test]
fn a_chain_of_calls_is_no_declaration() {
    check("bool «t»test(int); void f(bool ok) { ok && ‹t›test(1) && ‹t›test(2); }");
}

#[test]
fn a_macro_before_a_statement_declares_nothing() {
    check_types(
        "#define FOR_EACH(item)
        int «x»x, *«p»p; int *«use»use(int);
        void f(bool ok) {
          FOR_EACH(ok) ‹x›x = 1;
          FOR_EACH(ok) ‹use›use(‹x›x);
          ‹use›use(*‹p›p);
          ‹use›use(‹x›x)[0] = 1;
          for (; ok ^ ‹x›x;) { throw ok * ‹x›x; }
        }",
    );
}

#[test]
fn only_macros_are_left_out_of_a_parameter() {
    check_types(
        "typedef B HANDLE;
        void f(IN HANDLE «h»h, A «p»p unused, A «q»q attribute()) {
          ‹h›h.‹b›id + ‹p›p.‹a›id + ‹q›q.‹a›id;
        }",
    );
}
