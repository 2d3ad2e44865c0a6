//! What a function declares, and how far each name reaches.

use super::{check, check_types};
use crate::support::check_jumps;

#[test]
fn parameters_of_every_form_are_locals() {
    check(
        "int n, list, rest;
        int f(const int «n»n, int *const «p»p, int «list»list[3], int &&«r»r, unsigned long «d»d = 4) {
          return ‹n›n + *‹p›p + ‹list›list[0] + ‹r›r + ‹d›d; }
        template <class... T> int g(int, T &&...«rest»rest) { return (‹rest›rest + ...); }
        int h([[maybe_unused]] int «u»n, int «v»list __attribute__((unused))) { return ‹u›n + ‹v›list; }",
    );
}

#[test]
fn a_parameter_ends_with_its_function() {
    check(
        "int «g»x;
        int f(int «p»x) { return ‹p›x; } int g() { return ‹g›x; }
        void declared(int x); int after = ‹g›x;
        auto h(int «q»x) -> decltype(‹q›x) { return ‹q›x; }",
    );
}

#[test]
fn operators_have_parameters() {
    check(
        "int x;
        struct S {
          int operator()(int «call»x) const { return ‹call›x; }
          int operator[](int «index»x) { return ‹index›x; }
          bool operator<(int «less»x) { return ‹less›x; }
        };",
    );
}

#[test]
fn an_initialiser_list_names_members_and_reads_parameters() {
    check(
        "struct S { int «x»x, «y»y, «z»z; S(int, int); };
        S::S(int «px»x, int «py»y) : ‹x›x{‹px›x}, ‹y›y(‹py›y + ‹px›x), ‹z›z{‹py›y} { ‹z›z = ‹px›x + this->‹x›x; }",
    );
}

#[test]
fn a_variable_may_be_initialised_in_any_way() {
    check(
        "int a, b, c, d, e;
        int f() {
          int «a»a; int «b»b = 1; int «c»c(2); int «d»d{3}; int «e»e[2][2] = {};
          return ‹a›a + ‹b›b + ‹c›c + ‹d›d + ‹e›e[0][0];
        }",
    );
}

#[test]
fn each_declarator_of_a_statement_has_its_own_pointers() {
    check_types(
        "struct Row { B &operator[](int); }; A make(int, int);
        void f(Row row) {
          Row «one»one = row, *«many»many = &‹one›one, «two»two[2], &«same»same = ‹one›one;
          ‹one›one[0].‹b›id + ‹many›many[0][0].‹b›id + ‹two›two[0][0].‹b›id + ‹same›same[0].‹b›id;
          A first = make(1, 2), second{3};
          first.‹a›id + second.‹a›id;
        }",
    );
}

#[test]
fn a_local_starts_at_its_declaration_and_ends_with_its_block() {
    check(
        "int «g»x;
        void f() {
          ‹g›x++;
          { int «outer»x = 0;
            { ‹outer›x++; int «inner»x = sizeof(‹inner›x); ‹inner›x++; }
            ‹outer›x++; }
          ‹g›x++;
        }",
    );
}

#[test]
fn a_local_hides_a_member_and_a_function() {
    check(
        "int «f»count();
        struct S { int «m»size;
          int get() { int «l»size = this->‹m›size, «c»count = ::‹f›count(); return ‹l›size + S::‹m›size + ‹c›count; } };",
    );
}

#[test]
fn a_local_does_not_hide_a_scope_or_a_tag() {
    check(
        "namespace «n»io { int flag; }
        struct «s»stat { int size; };
        int f(int «p»io) { struct ‹s›stat «v»stat; return ‹n›io::flag + ‹p›io + ‹v›stat.size; }",
    );
}

#[test]
fn a_condition_declares_for_its_whole_statement() {
    check(
        "int «g»x; int next();
        void f() {
          while (int «w»x = next()) ‹w›x--;
          ‹g›x++;
          switch (int «s»x = next()) { case 1: ‹s›x++; }
          ‹g›x++;
          if (int «b»x{next()}) { ‹b›x++; } else if (‹b›x) { ‹b›x++; } else ‹b›x--;
          ‹g›x++;
          if constexpr (constexpr int «c»x = 1) next() + ‹c›x;
          ‹g›x++;
        }",
    );
}

#[test]
fn a_condition_may_follow_an_initialiser() {
    check(
        "int «gx»x, «gy»y;
        void f() {
          if (int «x»x = 1; int «y»y = ‹x›x) ‹x›x + ‹y›y;
          if (int «p»x(1); ‹p›x > ‹gy›y) ‹p›x++;
          for (int «i»x = 0, «e»y = 9; ‹i›x < ‹e›y; ++‹i›x) ‹e›y--;
          for (int «bare»x; ; ) ‹bare›x = 0;
          ‹gx›x + ‹gy›y;
        }",
    );
}

#[test]
fn statements_without_braces_nest() {
    check(
        "int «g»x;
        void f(bool c) {
          for (int «l»x = 0; c; ) if (c) ‹l›x++; else while (c) ‹l›x--;
          ‹g›x++;
          if (c) for (int «m»x = 0; c; ) ‹m›x++; else ‹g›x++;
        }",
    );
}

#[test]
fn a_range_loop_reads_its_range_outside_its_variable() {
    check_types(
        "struct Node { B kids[2]; }; A «g»all[3];
        void f(Node «p»node) {
          for (auto &«k»node : ‹p›node.kids) ‹k›node.‹b›id;
          for (const A &«e»one : ‹g›all) { ‹e›one.‹a›id; }
          for (int «i»i = 0; auto «v»one : ‹g›all) ‹v›one.‹a›id + ‹i›i;
          ‹p›node.kids;
        }",
    );
}

#[test]
fn a_handler_declares_its_exception() {
    check_types(
        "int «g»e;
        void f() {
          try { ‹g›e++; } catch (const A &«ea»e) { ‹ea›e.‹a›id; } catch (B *«eb»e) { ‹eb›e->‹b›id; } catch (...) { ‹g›e++; }
        }
        void g(A «p»p) try { ‹p›p.‹a›id; } catch (B «late»e) { ‹late›e.‹b›id + ‹p›p.‹a›id; }",
    );
}

#[test]
fn a_structured_binding_takes_fields_in_order() {
    check_types(
        "struct Both { A left; int get(); B right; }; struct Heir : Both {};
        void f(Both both, Heir heir, Both (&all)[2]) {
          auto [«x»x, «y»y] = both; ‹x›x.‹a›id + ‹y›y.‹b›id;
          const auto &[p, q]{heir}; p.‹a›id + q.‹b›id;
          auto &&[first, second](both); second.‹b›id;
          for (auto &[«l»x, «r»y] : all) ‹l›x.‹a›id + ‹r›y.‹b›id;
          if (auto [«c»y, z] = both; ‹c›y.‹a›id) z.‹b›id;
        }",
    );
}

#[test]
fn a_lambda_has_parameters_of_its_own() {
    check(
        "void run(...);
        void f(int «p»x) {
          run([](int «a»x) { return ‹a›x; }, ‹p›x);
          run([&](auto «b»x, int «c»y) mutable -> int { return ‹b›x + ‹c›y; });
          run([]<class T>(T «t»x) { return ‹t›x; });
          run([=] { int «in»x = 0; return [&](int «deep»y) { return ‹in›x + ‹deep›y; }; });
          ‹p›x++;
        }",
    );
}

#[test]
fn a_capture_is_the_outer_name_unless_it_has_an_initialiser() {
    check_types(
        "void f(A «x»x, B «y»y) {
          [‹x›x, &‹y›y] { ‹x›x.‹a›id + ‹y›y.‹b›id; };
          [«copy»x = ‹y›y, &«alias»z = ‹y›y]() { ‹copy›x.‹b›id + ‹alias›z.‹b›id; };
          [«next»x = &‹x›x] { ‹next›x->‹a›id; };
          ‹x›x.‹a›id;
        }",
    );
}

#[test]
fn an_initialiser_outside_any_function_may_hold_a_lambda() {
    check_types(
        "int x;
        auto top = [](A «p»x) { B «l»y; return ‹p›x.‹a›id + ‹l›y.‹b›id; };
        struct S { int field = [](B «q»x) { return ‹q›x.‹b›id; }({}); };",
    );
}

#[test]
fn pointers_to_functions_and_arrays_are_locals() {
    check_types(
        "void f(A (*«make»make)(int), B *(&«find»find)()) {
          ‹make›make(1).‹a›id + (*‹make›make)(1).‹a›id + ‹find›find()->‹b›id;
          B (*«own»own)(A, int) = nullptr; ‹own›own({}, 1).‹b›id;
          A (*«grid»grid)[4]; use(‹grid›grid);
        }",
    );
}

#[test]
fn a_label_belongs_to_its_function_and_hides_no_variable() {
    check(
        "void f(int «v»again) {
          «f»again: ‹v›again++;
          { goto ‹f›again; }
        }
        void g() { goto ‹g›again; { «g»again: ; } }",
    );
}

#[test]
fn a_declaration_may_follow_a_label_or_a_case() {
    check(
        "enum Kind { «one»One }; int a, b, c;
        void f(Kind kind) {
          switch (kind) {
            case Kind::‹one›One: int «a»a; ‹a›a = 1;
            default: int «b»b; ‹b›b = 1;
          }
          end: int «c»c; ‹c›c = 1;
        }",
    );
}

#[test]
fn a_local_class_has_members_and_methods() {
    check_types(
        "struct Helper { int id; };
        void f() {
          struct «h»Helper : A {
            B «held»held;
            Helper(B «p»held) : ‹held›held(‹p›held) {}
            int «get»get(int «n»n) const { int «l»sum = ‹n›n; return ‹l›sum + ‹a›id + ‹held›held.‹b›id; }
            struct Inner { A «deep»deep; } inner;
          };
          ‹h›Helper helper({});
          helper.‹get›get(1) + helper.inner.‹deep›deep.‹a›id;
        }",
    );
}

#[test]
fn local_aliases_and_enums_hide_outer_ones() {
    check_types(
        "using «outer»Item = A; enum { «red»Red };
        void f() {
          using «inner»Item = B; typedef A *«ptr»Ptr;
          enum «colour»Colour { «own»Red }; enum class Mode { «fast»Fast };
          ‹inner›Item item; ‹ptr›Ptr ptr; ‹colour›Colour colour = ‹own›Red;
          item.‹b›id + ptr->‹a›id + int(Mode::‹fast›Fast);
        }
        int g(‹outer›Item item) { return item.‹a›id + ‹red›Red; }",
    );
}

#[test]
fn a_variable_may_follow_the_definition_of_its_local_class() {
    check_types(
        "void f() {
          static const struct Row { A «key»key; } «table»table[] = {{}};
          union Cell { B «cell»value; } «one»one;
          ‹table›table[0].‹key›key.‹a›id + ‹one›one.‹cell›value.‹b›id;
        }",
    );
}

#[test]
fn expressions_that_look_like_declarations_declare_nothing() {
    check(
        "int «x»x, «y»y, *«p»p; bool «test»test(int); void use(int);
        int f(int a, int b) {
          if (a && ‹test›test(b)) ‹test›test(a);
          if (a & ‹x›x) use(a * ‹y›y);
          while (a * ‹x›x > b) a = b * ‹y›y;
          a < b ? ‹x›x : ‹y›y;
          a << ‹x›x;
          delete ‹p›p;
          if (a) throw ‹x›x; else ‹y›y = 1;
          do ‹x›x = 1; while (a);
          return ‹x›x;
        }",
    );
}

#[test]
fn a_subscript_or_an_attribute_is_no_lambda() {
    check(
        "int «x»x; int (*table[2])(int);
        void f() {
          table[‹x›x = 1](‹x›x);
          [[likely]] if (‹x›x) { ‹x›x++; }
        }",
    );
}

#[test]
fn each_branch_of_a_conditional_directive_has_its_own_locals() {
    check_jumps(
        "//- t/a.cpp
        int x;
        #ifdef WIDE
        int f(long «wide»x) { ‹wide›x++;
        #else
        int f(int «narrow»x) { ‹narrow›x++;
        #endif
        }",
    );
}

#[test]
fn locals_in_c_may_be_tagged_and_restricted() {
    check_jumps(
        "//- t/a.c
        struct point { int «x»x; }; enum mode { FAST }; union cell { int «c»x; };
        int f(struct point *restrict «p»p, enum mode «m»mode) {
          register union cell «cell»cell;
          struct point *__restrict__ «q»q = ‹p›p, «r»r = { 0 };
          return ‹q›q->‹x›x + ‹r›r.‹x›x + ‹cell›cell.‹c›x + ‹m›mode;
        }",
    );
}
