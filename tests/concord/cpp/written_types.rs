//! Types as they are written: in declarations of every kind, and in casts.

use super::{check, check_types};

#[test]
fn specifiers_do_not_change_a_local_type() {
    check_types(
        "void f() {
          const A c{}; A const east{}; volatile B v; static B s; static constexpr A k{};
          thread_local B t; extern A e; struct B tagged; const B *const volatile p = 0; A &&r = A();
          c.‹a›id + east.‹a›id + v.‹b›id + s.‹b›id + k.‹a›id;
          t.‹b›id + e.‹a›id + tagged.‹b›id + p->‹b›id + r.‹a›id;
        }",
    );
}

#[test]
fn specifiers_do_not_change_the_type_of_a_field_or_a_global() {
    check_types(
        "struct S { mutable A m; static const B s; static inline A i; B const *const p; struct A tagged; };
        extern const A e; static B *list[4]; constinit A k{}; inline constexpr B c{};
        void f(S s) {
          s.m.‹a›id + S::s.‹b›id + s.i.‹a›id + s.p->‹b›id + s.tagged.‹a›id;
          e.‹a›id + list[0]->‹b›id + k.‹a›id + c.‹b›id;
        }",
    );
}

#[test]
fn attributes_and_attribute_macros_are_passed_over() {
    check_types(
        "#define MAYBE_UNUSED
        #define API
        typedef B HANDLE;
        API A *exported(); [[nodiscard]] B checked(); struct S { alignas(8) A aligned; };
        void f(S s) {
          [[maybe_unused]] A one; alignas(8) B two; __attribute__((unused)) A three; B four [[maybe_unused]];
          MAYBE_UNUSED A five; MAYBE_UNUSED B *six; HANDLE seven; HANDLE const eight{};
          one.‹a›id + two.‹b›id + three.‹a›id + four.‹b›id + five.‹a›id + six->‹b›id + seven.‹b›id + eight.‹b›id;
          exported()->‹a›id + checked().‹b›id + s.aligned.‹a›id;
        }",
    );
}

#[test]
fn a_builtin_type_may_take_several_words() {
    check(
        "int a, b, c, d;
        int f() {
          unsigned long long «a»a = 0; long double «b»b; unsigned «c»c; signed char const *«d»d;
          return ‹a›a + ‹b›b + ‹c›c + *‹d›d;
        }",
    );
}

#[test]
fn a_type_may_be_qualified() {
    check_types(
        "namespace n { struct A { int «n»id; struct Inner { int «i»id; }; };
          void f() { A near; ::A far; ::n::A::Inner inner; typename A::Inner same;
            near.‹n›id + far.‹a›id + inner.‹i›id + same.‹i›id; } }",
    );
}

#[test]
fn template_arguments_may_nest_and_hold_expressions() {
    check_types(
        "template <class T, int N = 0> struct Box { T item; template <class U> struct With { U other; }; };
        Box<Box<B>, (2 > 1)> global;
        void f(Box<Box<A>> «p»p, Box<B *, 1 + 2> q) {
          Box<Box<Box<const B>>> deep{}; Box<A>::With<B> with; typename Box<B>::template With<A> spelled;
          ‹p›p.item.item.‹a›id + q.item->‹b›id + deep.item.item.item.‹b›id + global.item.item.‹b›id;
          with.other.‹b›id + spelled.other.‹a›id;
        }",
    );
}

#[test]
fn aliases_are_followed() {
    check_types(
        "typedef A First, *FirstPtr; using Second = First; typedef B Row[4]; using Ref = const B &;
        typedef struct { B held; } Unnamed;
        void f(Second s, FirstPtr p, Row row, Ref r, Unnamed u) {
          s.‹a›id + p->‹a›id + row[0].‹b›id + r.‹b›id + u.held.‹b›id;
        }",
    );
}

#[test]
fn function_types_give_their_results() {
    check_types(
        "typedef A (*Maker)(int); using Finder = B *(*)();
        struct Table { A *(*open)(int); Finder find; }; B (*hook)();
        void f(Maker m, Table t) {
          m(1).‹a›id + t.open(1)->‹a›id + t.find()->‹b›id + hook().‹b›id;
        }",
    );
}

#[test]
fn the_declarators_of_a_field_or_a_global_each_have_a_type() {
    check_types(
        "struct Row { B &operator[](int); };
        struct S { Row one, *many, two[2]; A first, second; }; Row single, *several;
        void f(S s) {
          s.one[0].‹b›id + s.many[0][0].‹b›id + s.two[0][0].‹b›id + s.second.‹a›id;
          single[0].‹b›id + several[0][0].‹b›id;
        }",
    );
}

#[test]
fn auto_takes_the_type_of_its_initialiser() {
    check_types(
        "B make(); auto global = make();
        void f(A a) {
          auto copy = a; const auto &ref = make(); auto *ptr = &a; auto called(a); auto braced{make()};
          decltype(auto) exact = a; auto first = a, second = first;
          copy.‹a›id + ref.‹b›id + ptr->‹a›id + called.‹a›id + braced.‹b›id + exact.‹a›id + second.‹a›id;
          global.‹b›id;
        }",
    );
}

#[test]
fn decltype_takes_the_type_of_its_expression() {
    check_types(
        "struct S { using Item = B; A held; }; S s; decltype(s.held) global; using Held = decltype(S::held);
        void f(B b, Held held) {
          decltype(b) same; decltype(s)::Item item; __typeof__(s.held) gnu; decltype(&b) ptr;
          same.‹b›id + item.‹b›id + gnu.‹a›id + ptr->‹b›id + global.‹a›id + held.‹a›id;
        }",
    );
}

#[test]
fn a_result_type_may_trail() {
    check_types(
        "using «type»C = A;
        struct S { auto get() const -> ‹type›C *; auto sure() noexcept -> B; };
        auto top(int) -> A;
        void f(S s) { s.get()->‹a›id + s.sure().‹b›id + top(1).‹a›id; }
        auto g() -> ‹type›C { auto l = [](int) -> ‹type›C { return {}; }; l(1).‹a›id; }",
    );
}

#[test]
fn named_casts_give_their_type() {
    check_types(
        "void f(void *p, const A *a, A &r) {
          static_cast<B *>(p)->‹b›id + reinterpret_cast<const B &>(r).‹b›id;
          const_cast<A *>(a)->‹a›id + dynamic_cast<A &>(r).‹a›id + static_cast<B **>(p)[0]->‹b›id;
        }",
    );
}

#[test]
fn c_casts_give_their_type() {
    check_types(
        "void f(void *p, A a, A *q) {
          ((B *)p)->‹b›id + ((const struct B *)&a)->‹b›id + ((B *)(p))->‹b›id + (*(B **)p)->‹b›id;
          ((B &)*q).‹b›id + ((A)a).‹a›id + (a).‹a›id + ((q) + 1)->‹a›id;
        }",
    );
}

#[test]
fn construction_gives_the_class() {
    check_types(
        "template <class T> struct Box { T item; };
        void f(void *p) {
          A().‹a›id + B{1}.‹b›id + Box<A>{}.item.‹a›id + (new B)->‹b›id + (new (p) A())->‹a›id;
          auto *many = new Box<B>[3]; many[0].item.‹b›id;
        }",
    );
}

#[test]
fn a_variable_may_share_the_name_of_its_type() {
    check(
        "struct «type»Kind { int «id»id; }; struct Other { int id; };
        struct S { ::‹type›Kind «field»Kind; int get() { return ‹field›Kind.‹id›id; } };
        int f() { ‹type›Kind «local»Kind; return ‹local›Kind.‹id›id; }",
    );
}
