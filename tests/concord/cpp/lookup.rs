//! Name lookup in C and C++.

use crate::support::check_jumps;

#[test]
fn locals_hide_outer_names_within_their_scope() {
    check_jumps(
        "//- t/a.cpp
        int «g»x;
        struct S { int «m»x;
          S(int «c»x) : ‹m›x(‹c›x) {} };
        int f(int «p»y) {
          if (int «i»x = ‹p›y) return ‹i›x; else return ‹i›x;
          for (int «l»x = 0; ‹l›x < 9; ) { use(::‹g›x ? 0 : 1); }
          auto add = [«k»x = 1](int «a»y) { return ‹k›x + ‹a›y; };
          goto ‹e›done;
          «e»done:
          return ‹g›x * ‹p›y + ‹›unknown;
        }",
    );
}

#[test]
fn members_are_found_through_bases_and_by_the_receiver() {
    check_jumps(
        "//- t/a.h
        struct User { int «u»get(); };
        struct Inst : User { void run(); Inst *next; };
        struct Node {
          Node &«n»get();
          Inst inst; };
        //- t/a.cpp
        #include \"a.h\"
        void Inst::run() { ‹u›get(); this->next->‹u›get(); }
        void f(Node *n, Node all[2], void *p) {
          n->‹n›get().‹n›get().inst.‹u›get();
          auto &inst = all[1].inst;
          (*inst.next).‹u›get();
          static_cast<Node *>(p)->‹n›get();
          ((Inst *)p)->‹u›get();
          Node other;
          mystery(other).‹n?›get();
        }",
    );
}

#[test]
fn namespaces_usings_and_aliases() {
    check_jumps(
        "//- t/a.h
        namespace a { int «a»f();
          inline namespace v1 { struct «s»S {}; } }
        namespace b { int «b»f(); int «adl»size(struct T); struct T {};
          namespace c { using a::S; } }
        //- t/a.cpp
        #include \"a.h\"
        namespace short_b = b;
        int one(b::T t) { using namespace a; return ‹a›f() + short_b::‹b›f() + ‹adl›size(t); }
        namespace b { c::‹s›S two() { ‹b›f(); } }",
    );
}

#[test]
fn templates_carry_their_arguments() {
    check_jumps(
        "//- t/a.cpp
        struct A { int «a»id; };
        struct B { int «b»id; };
        template <class «t»T> struct Box { using Item = ‹t›T; Item *begin(); T *operator->(); };
        template <class T, class U = B> struct Two : Box<T> { U other; };
        template <class T> struct Traits { using Type = A; };
        template <class T> struct Traits<T *> { using Type = T; };
        template <class... Rest> struct Last;
        template <class T> struct Last<Box<T>> { T last; };
        template <class T, class... Rest> struct Last<Two<T>, Rest...> : Last<Rest...> {};
        template <class T> T &first(Box<T> &box);
        template <class To, class From> decltype(auto) cast(From *from) { return deep<To>(from); }
        auto make() { return B(); }
        void f(Two<A> two, Traits<B *>::Type t, Last<Two<A>, Box<B>> l) {
          two->‹a›id + two.other.‹b›id + t.‹b›id + l.last.‹b›id;
          for (auto &item : two) item.‹a›id;
          first(two).‹a›id + cast<B>(&t)->‹b?›id + make().‹b›id;
        }",
    );
}

#[test]
fn the_standard_library_need_not_be_in_the_tree() {
    check_jumps(
        "//- t/a.cpp
        struct A { int «a»id; int size(); };
        struct B { int «b»id; };
        void f(std::map<A, std::vector<std::unique_ptr<B>>> &m, std::optional<A> o) {
          for (auto &[key, list] : m) key.‹a›id + list.back()->‹b›id + list.‹›size();
          m.find(*o)->second[0].get()->‹b›id + o->‹a›id + std::make_shared<B>()->‹b›id;
        }",
    );
}

#[test]
fn overloads_are_chosen_by_their_arguments() {
    check_jumps(
        "//- t/a.cpp
        struct A { int «a»id; };
        struct B { int «b»id; };
        A *wrap(B *); B *wrap(A *);
        struct Base { void «base»put(A *); };
        struct Sub : Base { using Base::put;
          void «sub»put(B *); };
        void f(Sub s, A a, B b) { wrap(&a)->‹b›id; wrap(&b)->‹a›id; s.‹base›put(&a); s.‹sub›put(&b); }",
    );
}

#[test]
fn local_types_and_c() {
    check_jumps(
        "//- t/a.c
        typedef struct node node;
        struct node { node *«n»next; };
        typedef struct { int «x»next; } point;
        void f(node *n) {
          struct pair { int «p»next; };
          struct pair p = { 1 };
          point q = { .‹x›next = p.‹p›next };
          n->‹n›next->‹n›next;
        }",
    );
}

#[test]
fn a_reader_stays_in_its_file_its_copy_and_its_tree() {
    let copy = |root: &str, label: &str| {
        format!(
            "//- {root}/include/lib/a.h\nnamespace lib {{ struct «s{label}»S {{}}; int f(); }}
            //- {root}/src/a.cpp\n#include \"lib/a.h\"\nint lib::«f{label}»f() {{ return 0; }}
            static int «own{label}»g() {{}}\nint h() {{ lib::‹s{label}›S s; return ‹own{label}›g() + lib::‹f{label}›f(); }}
            //- {root}/src/b.cpp\nstatic int g() {{}}\n"
        )
    };
    check_jumps(&[copy("t", "1"), copy("t/third_party/lib", "2"), copy("u", "3")].concat());
}

#[test]
fn endless_templates_and_circular_bases_end() {
    check_jumps(
        "//- t/a.cpp
        template <class T> struct Deep : Deep<Deep<T>> { typename Deep<T *>::Type *operator->(); };
        struct B; struct A : B {}; struct B : A {};
        using C = D; using D = C;
        struct Other { int «o»id; };
        void f(Deep<int> d, A a, C c) { auto x = x.y; d->‹o?›id + a.‹o?›id + c.‹o?›id + x.‹o?›id; }",
    );
}
