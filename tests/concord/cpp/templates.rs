//! Template parameters: by position, by default, by specialisation and by deduction.

use super::{check, check_types};

#[test]
fn a_template_parameter_is_a_name_of_its_own_declaration() {
    check(
        "struct T {}; int N;
        template <class «c»T, int «n»N> struct Box { ‹c›T items[‹n›N];
          template <class «m»U> ‹m›U as(‹c›T); };
        template <typename «f»T>
        ‹f›T twice(‹f›T x) { ‹f›T copy = x; return copy; }
        template <class «alias»T> using Ptr = ‹alias›T *;",
    );
}

#[test]
fn a_default_may_use_earlier_parameters() {
    check_types(
        "template <class T = A, class U = T *> struct Box { T one; U two; };
        void f(Box<> none, Box<B> some, Box<B, A> all) {
          none.one.‹a›id + none.two->‹a›id + some.two->‹b›id + all.two.‹a›id;
        }",
    );
}

#[test]
fn a_default_may_stand_on_an_earlier_declaration() {
    check_types(
        "template <class T, class U = B> struct Box;
        template <class T, class U> struct Box { U two; };
        void f(Box<A> box) { box.two.‹b›id; }",
    );
}

#[test]
fn an_alias_template_binds_its_arguments_and_defaults() {
    check_types(
        "template <class T, class U> struct Two { T one; U two; };
        template <class T, class U = B> using Swapped = Two<U, T>;
        void f(Swapped<A> s) { s.one.‹b›id + s.two.‹a›id; }",
    );
}

#[test]
fn a_full_specialisation_is_chosen_by_a_type_or_a_constant() {
    check_types(
        "template <class T> struct Of { A get(); }; template <> struct Of<int> { B get(); }; template <> struct Of<A> { B get(); };
        template <int N> struct At { A get(); }; template <> struct At<2> { B get(); };
        template <bool C> struct If { A get(); }; template <> struct If<false> { B get(); };
        void f() {
          Of<char>().get().‹a›id + Of<int>().get().‹b›id + Of<A>().get().‹b›id + Of<B>().get().‹a›id + Of<A *>().get().‹a›id;
          At<1>().get().‹a›id + At<2>().get().‹b›id + If<true>().get().‹a›id + If<false>().get().‹b›id;
        }",
    );
}

#[test]
fn the_narrowest_partial_specialisation_wins() {
    check_types(
        "template <class T> struct Of { T get(); };
        template <class T> struct Of<T *> { A get(); };
        template <class T> struct Of<T **> { T get(); };
        template <class T> struct Of<const T> { A get(); };
        void f(Of<B> plain, Of<B *> one, Of<B **> two) { plain.get().‹b›id + one.get().‹a›id + two.get().‹b›id; }",
    );
}

#[test]
fn a_repeated_parameter_must_agree_with_itself() {
    check_types(
        "template <class T, class U> struct Same { A get(); };
        template <class T> struct Same<T, T> { B get(); };
        void f(Same<A, A> same, Same<A, B> other) { same.get().‹b›id + other.get().‹a›id; }",
    );
}

#[test]
fn a_function_type_is_taken_apart() {
    check_types(
        "template <class F> struct Fn;
        template <class R, class... P> struct Fn<R(P...)> { R operator()(P...); };
        void f(Fn<A(int)> a, Fn<B *()> b) { a(1).‹a›id + b()->‹b›id; }",
    );
}

#[test]
fn a_pack_is_passed_on_and_may_be_empty() {
    check_types(
        "template <class T, class U> struct Two { U two; }; template <class... P> struct Heir : Two<P...> {};
        template <class... P> struct Count { A get(); }; template <> struct Count<> { B get(); };
        void f(Heir<A, B> heir, Count<> none, Count<A> one) { heir.two.‹b›id + none.get().‹b›id + one.get().‹a›id; }",
    );
}

#[test]
fn arguments_of_a_function_are_deduced() {
    check_types(
        "template <class T> struct Box {}; struct Heir : Box<B> {};
        template <class T> T same(const T &); template <class T> T &target(T *);
        template <class T> T open(Box<T>); template <class T, class U> U second(T, U);
        void f(A a, B b, Heir heir) { same(a).‹a›id + target(&b).‹b›id + open(heir).‹b›id + second(a, b).‹b›id; }",
    );
}

#[test]
fn written_arguments_go_before_deduced_ones_and_defaults() {
    check_types(
        "template <class T = A> T make(); template <class To, class From> To *as(From);
        struct S { template <class T> T get(); };
        void f(A a, S s) { make().‹a›id + make<B>().‹b›id + as<B>(a)->‹b›id + s.get<A>().‹a›id + s.template get<B>().‹b›id; }",
    );
}

#[test]
fn a_result_may_be_written_in_terms_of_the_arguments() {
    check_types(
        "struct S { B get(); };
        template <class T> auto call(T &t) -> decltype(t.get());
        auto plain(S s) -> decltype(s.get());
        void f(S s) { call(s).‹b›id + plain(s).‹b›id; }",
    );
}

#[test]
fn a_base_may_be_a_parameter_or_know_its_heir() {
    check_types(
        "template <class Base> struct Mixin : Base {};
        template <class Heir> struct Self { Heir &self(); }; struct Own : Self<Own> { B held; };
        void f(Mixin<A> m, Own own) { m.‹a›id + own.self().held.‹b›id; }",
    );
}

#[test]
fn nested_classes_and_the_injected_name_keep_the_arguments() {
    check_types(
        "template <class T> struct List { struct Node { T item; Node *next; }; Node *head; List &self(); List<B> other(); };
        template <class L> struct View { typename L::Node *at; };
        void f(List<A> l, View<List<B>> v) {
          l.self().head->next->item.‹a›id + l.other().head->item.‹b›id + v.at->item.‹b›id;
        }",
    );
}

#[test]
fn a_method_of_a_template_may_be_defined_outside_it() {
    check_types(
        "template <class T> struct Box { A «held»held; int get(); };
        template <class «u»U> int Box<U>::get() { ‹u›U other; return ‹held›held.‹a›id; }",
    );
}

#[test]
fn the_name_of_a_specialised_class_leads_to_its_template() {
    check(
        "template <class T> struct «of»Of {};
        template <> struct «of»Of<int> {};
        ‹of›Of<char> one; ‹of›Of<int> two;",
    );
}

#[test]
fn a_constant_whose_value_is_not_known_is_still_a_valid_argument() {
    check_types(
        "struct Sizer { enum { Size = 4 }; };
        template <class T, int N> struct Leaf { T item; };
        struct Holder { struct Kind { B b; }; Leaf<Kind, 1> hidden; enum { Kind }; };
        using Map = Leaf<A, Sizer::Size>;
        void f(Map map, Holder holder) { map.item.‹a›id; holder.hidden.item.b.‹b›id; }",
    );
}
