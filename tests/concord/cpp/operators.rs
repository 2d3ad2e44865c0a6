//! Overloaded operators, iterators and ranges.

use super::check_types;

#[test]
fn an_arrow_passes_through_each_arrow_operator() {
    check_types(
        "struct Inner { B *operator->(); }; struct Outer { Inner operator->(); int «own»id; };
        void f(Outer o, Outer *p) { o->‹b›id + o.‹own›id + p->‹own›id + (*p)->‹b›id; }",
    );
}

#[test]
fn a_unary_star_is_told_from_a_product() {
    check_types(
        "struct It { B operator*(int); A &operator*(); };
        void f(It it) { (*it).‹a›id; }",
    );
}

#[test]
fn subscripts_and_calls_use_inherited_operators() {
    check_types(
        "struct Base { A &operator[](int); B operator()(int); }; struct Sub : Base {};
        void f(Sub s, Sub *p) { s[0].‹a›id + s(0).‹b›id + (*p)[0].‹a›id + p[0](0).‹b›id; }",
    );
}

#[test]
fn arithmetic_and_streams_keep_the_type_of_their_left_side() {
    check_types(
        "struct Out { Out &operator<<(int); Out operator+(Out); Out operator-(); A last; };
        void f(Out o) { (o << 1 << 2).last.‹a›id + (o + o).last.‹a›id + (-o).last.‹a›id; }",
    );
}

#[test]
fn a_range_loop_takes_what_its_iterator_yields() {
    check_types(
        "struct It { B &operator*(); It &operator++(); bool operator!=(It); };
        struct Range { It begin(); It end(); }; struct Heir : Range {}; struct Plain { A **begin(), **end(); };
        void f(Heir heir, Plain plain) {
          for (auto &x : heir) x.‹b›id;
          for (auto *x : plain) x->‹a›id;
        }",
    );
}

#[test]
fn an_iterator_that_cannot_be_followed_yields_its_first_argument() {
    check_types(
        "template <class T> struct It { typename Lost<T>::Ref operator*(); typename Lost<T>::Ptr operator->(); It &operator++(); };
        template <class I> struct Filtered { typename Lost<I>::Ref operator*(); };
        template <class T> struct List : Lost<T> {};
        void f(It<A> it, Filtered<It<B>> filtered, List<B> list) {
          (*it).‹a?›id + it->‹a?›id + (*filtered).‹b?›id;
          for (auto &x : list) x.‹b?›id;
        }",
    );
}

#[test]
fn an_adaptor_that_cannot_be_followed_keeps_its_range() {
    check_types(
        "struct Range { A *begin(); A *end(); };
        template <class R> typename Lost<R>::Type reversed(R &&range);
        void f(Range range) { for (auto &x : reversed(range)) x.‹a?›id; }",
    );
}

#[test]
fn an_operator_called_by_its_name_gives_its_result() {
    check_types(
        "struct S { B operator[](int); };
        void f(S s) { auto item = s.operator[](0); item.‹b›id; }",
    );
}
