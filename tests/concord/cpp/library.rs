//! The built-in model of the standard library, which no fixture here includes.

use super::check_types;
use crate::support::check_jumps;

#[test]
fn sequences_hold_their_elements() {
    check_types(
        "void f(std::vector<A> v, std::array<B, 2> a, std::deque<A *> d, std::list<B> l, std::span<A> s, std::stack<B> st) {
          v[0].‹a›id + v.at(0).‹a›id + v.data()->‹a›id + v.emplace_back().‹a›id + v.rbegin()->‹a›id;
          a.front().‹b›id + d.back()->‹a›id + l.begin()->‹b›id + s[0].‹a›id + st.top().‹b›id;
          std::vector<B>::iterator it; std::list<A>::value_type value; it->‹b›id + value.‹a›id;
        }",
    );
}

#[test]
fn sets_and_maps_hold_their_keys_and_values() {
    check_types(
        "void f(std::set<A> s, std::unordered_map<A *, B> m, std::map<int, B> n, A a) {
          s.find(a)->‹a›id + s.insert(a).first->‹a›id + m[&a].‹b›id + m.at(&a).‹b›id + m.begin()->first->‹a›id;
          auto [at, is_new] = n.try_emplace(1); at->second.‹b›id + n.equal_range(1).second->second.‹b›id;
        }",
    );
}

#[test]
fn pointers_and_wrappers_hold_their_targets() {
    check_types(
        "struct S : std::enable_shared_from_this<S> { B held; };
        void f(std::unique_ptr<A> u, std::weak_ptr<B> w, std::optional<A> o, std::atomic<B *> at, std::reference_wrapper<A> r, S s) {
          (*u).‹a›id + u.release()->‹a›id + w.lock()->‹b›id + o.value().‹a›id + at.load()->‹b›id + r.get().‹a›id;
          s.shared_from_this()->held.‹b›id + std::make_unique<B>()->‹b›id;
        }",
    );
}

#[test]
fn pairs_and_tuples_come_apart() {
    check_types(
        "void f(A a, B b, std::tuple<A, int, B> t, std::variant<A, B> v) {
          std::make_pair(a, b).second.‹b›id + std::get<B>(t).‹b›id + std::get_if<A>(&v)->‹a›id;
          auto [x, n, y] = t; x.‹a›id + y.‹b›id;
        }",
    );
}

#[test]
fn functions_and_algorithms_keep_their_types() {
    check_types(
        "void f(A a, std::vector<B> v, std::function<A *(int)> call, bool (*test)(B)) {
          std::move(a).‹a›id + std::forward<A>(a).‹a›id + std::addressof(a)->‹a›id + call(1)->‹a›id;
          std::begin(v)->‹b›id + std::prev(v.end())->‹b›id + std::find_if(v.begin(), v.end(), test)->‹b›id;
        }",
    );
}

#[test]
fn type_traits_are_followed() {
    check_types(
        "void f(std::remove_pointer_t<A *> a, std::decay<const B &>::type b, std::enable_if_t<true, A> e,
               std::conditional_t<true, A, B> yes, std::conditional_t<false, A, B> no,
               std::iterator_traits<B *>::value_type item, std::invoke_result_t<A (*)()> result) {
          a.‹a›id + b.‹b›id + e.‹a›id + yes.‹a›id + no.‹b›id + item.‹b›id + result.‹a›id;
        }",
    );
}

#[test]
fn a_directive_opens_the_library() {
    check_types(
        "using namespace std;
        void f(vector<shared_ptr<A>> v) { v[0]->‹a›id; }",
    );
}

#[test]
fn a_member_that_the_model_lacks_is_not_guessed() {
    check_types(
        "struct Own { void clear(); void push_back(A); };
        void f(std::vector<A> v, std::string s) { v.‹›push_back({}); s.‹›clear(); }",
    );
}

#[test]
fn a_library_in_the_tree_is_led_to() {
    check_jumps(
        r#"//- t/include/vector.h
        namespace std { template <class T> struct «vector»vector { T &front(); void «clear»clear(); }; }
        //- t/a.cpp
        #include "vector.h"
        struct A { int «a»id; }; struct B { int id; };
        void f(std::‹vector›vector<A> v) { v.front().‹a›id; v.‹clear›clear(); }"#,
    );
}
