//! The ranks by which one overload beats another.

use crate::support::{Project, check_clicks};

#[track_caller]
fn check(source: &str) {
    check_clicks(&format!("//- t/a.cpp\n{source}"));
}

#[test]
fn a_promotion_beats_a_conversion() {
    check(
        "enum Plain { One }; enum Small : unsigned char { Two };
        void «int»f(int) {}
        void «long»f(long) {}
        void «unsigned»f(unsigned) {}
        void «double»f(double) {}
        void «byte»f(unsigned char) {}
        void g(short s, float x, unsigned u, size_t n) {
          ‹int›f(s); ‹int›f('a'); ‹int›f(true); ‹int›f(One); ‹byte›f(Two); ‹double›f(x);
          ‹long›f(1L); ‹unsigned›f(1u); ‹unsigned›f(0xffffffff); ‹unsigned›f(u + s); ‹double›f(u * 0.5);
          ‹long›f(&s - &s); ‹int›f(s << n); ‹unsigned›f(s ? u : 1);
        }",
    );
}

#[test]
fn a_constant_object_takes_the_constant_method() {
    check(
        "struct List {
          int «open»first() { return 0; }
          int «const»first() const { return 0; }
        };
        struct Owner {
          List own; List *other; List &shared;
          int f() { return own.‹open›first(); }
          int g() const { return own.‹const›first() + other->‹open›first() + shared.‹open›first(); }
        };
        void h(const Owner &o, const List *p) { o.own.‹const›first(); p->‹const›first(); auto copy = *p; copy.‹open›first(); }",
    );
}

#[test]
fn a_later_declaration_is_no_candidate_and_const_carries_through() {
    check(
        "struct Row {};
        void «long»f(long) {}
        void «open»h(Row &) {}
        void «const»h(const Row &) {}
        void g(Row a, const Row b) { ‹long›f(1); constexpr Row c{}; ‹const›h(c); ‹const›h(1 ? a : b); ‹open›h(1 ? a : a); }
        void f(int) {}",
    );
}

#[test]
fn a_temporary_takes_the_rvalue_reference() {
    check(
        "struct Row {}; Row make();
        void «copy»add(const Row &) {}
        void «move»add(Row &&) {}
        void g(Row row, Row &&named) {
          ‹copy›add(row); ‹copy›add(named); ‹move›add(make()); ‹move›add(std::move(row)); ‹move›add(Row{});
        }",
    );
}

#[test]
fn a_class_converts_by_its_constructors_and_conversion_functions() {
    check(
        r#"struct Text { Text(const char *); }; struct Count { explicit Count(int); };
        struct Register { operator unsigned() const; };
        void «text»f(Text) {}
        void «count»f(Count) {}
        void «number»f(long) {}
        void «pointer»h(const void *) {}
        void «truth»h(bool) {}
        void «class»h(Text) {}
        void g(Register r) { ‹text›f("a"); ‹number›f(1); ‹number›f(r); ‹count›f(Count(1)); ‹pointer›h("a"); ‹text›f({"a"}); }"#,
    );
}

#[test]
fn two_uses_of_a_conversion_function_differ_by_what_follows_it() {
    check(
        "struct Row {}; struct Use { operator Row *() const; };
        void «open»f(Row *) {}
        void «const»f(const Row *) {}
        void g(Use use) { ‹open›f(use); }",
    );
}

#[test]
fn each_specialisation_has_its_own_overloads() {
    check(
        "template <class T, bool = std::is_class_v<T>> struct Store { T «class»get() { return {}; } };
        template <class T> struct Store<T, false> { T «scalar»get() { return {}; } };
        struct Row {};
        void g(Store<Row> rows, Store<int> numbers) { rows.‹class›get(); numbers.‹scalar›get(); }",
    );
}

#[test]
fn a_plain_function_beats_a_template_and_a_template_one_that_says_less() {
    check(
        "template <class T> struct Box {}; struct Boxed : Box<int> {};
        void «plain»f(int) {}
        template <class T> void «any»f(T) {}
        template <class T> void «pointer»f(T *) {}
        template <class T> void «box»f(Box<T>) {}
        template <class... T> void «pack»f(T...) {}
        void g(int i, Box<char> box, Boxed boxed) {
          ‹plain›f(i); ‹any›f(1L); ‹pointer›f(&i); ‹box›f(box); ‹any›f(boxed); ‹any›f<int>(i); ‹pack›f(i, i);
        }",
    );
}

#[test]
fn a_specialisation_takes_the_calls_with_its_types() {
    check(
        "struct Row {};
        template <class T> void «any»f(const T *) {}
        template <> void «row»f(const Row *) {}
        void g(Row row, int i) { ‹row›f(&row); ‹any›f(&i); }",
    );
}

#[test]
fn of_a_class_in_several_arms_the_fullest_is_taken() {
    check(
        "#ifdef SMALL
        struct List : std::vector<int> {};
        #else
        struct List {
          int «own»back() { return 0; }
        };
        #endif
        void g(List list) { list.‹own›back(); }",
    );
}

#[test]
fn a_false_condition_rules_a_template_out() {
    check(
        "template <class T> using IfWhole = std::enable_if_t<std::is_integral_v<T> || std::is_enum<T>::value, int>;
        template <class T, IfWhole<T> = 0> void «whole»f(T) {}
        template <class T, std::enable_if_t<std::is_floating_point<T>::value, int> = 0> void «real»f(T) {}
        template <class T, class = void> struct HasTag : std::false_type {};
        template <class T> struct HasTag<T, std::void_t<typename T::Tag>> : std::true_type {};
        template <class T> std::enable_if_t<HasTag<T>::value> «tagged»h(T) {}
        template <class T> std::enable_if_t<!HasTag<T>::value> «bare»h(T) {}
        struct Tagged { using Tag = int; }; struct Bare {};
        void g() { ‹whole›f(1); ‹real›f(1.0); ‹tagged›h(Tagged()); ‹bare›h(Bare()); }",
    );
}

#[test]
fn an_argument_that_is_not_known_does_not_stop_the_others_deciding() {
    check(
        "void «int»f(Lost, int) {}
        void «text»f(Lost, const char *) {}
        void g() { ‹int›f(lost(), 1); ‹text›f(lost(), \"a\"); }",
    );
}

#[test]
fn a_definition_is_of_the_declaration_whose_types_it_spells_otherwise() {
    check_clicks(
        "//- t/a.h
        namespace n { using Index = unsigned; struct Row {};
        struct Table { void at(Index); void at(const Row &) const; void at(char); }; }
        //- t/a.cpp
        #include \"a.h\"
        void n::Table::«char»at(const char) {}
        void n::Table::«row»at(n::Row const &row) const {}
        void n::Table::«index»at(unsigned int i) {}
        void g(n::Table t) { t.‹index›at(1u); t.‹row›at(n::Row()); t.‹char›at('a'); }",
    );
}

#[test]
fn a_call_that_cannot_be_settled_lists_those_that_fit() {
    let site = Project::indexed(
        "//- t/a.cpp\nvoid f(int) {}\nvoid f(char) {}\nvoid f(int, int) {}\nvoid g() { f(lost()); f(1); }\n",
    )
    .site();
    let open = site.api("resolve?tree=t&path=a.cpp&line=4&column=12");
    assert!(open["overload"].is_null() && open["certain"] == true);
    assert_eq!(
        open["fitting"],
        serde_json::json!(["function:a.cpp//f//(int)", "function:a.cpp//f//(char)"])
    );
    let page = site.main_of("/xref/t/a.cpp?at=4.12");
    assert!(
        page.contains("The call fits these overloads") && !page.contains("(int, int)"),
        "{page}"
    );

    let bases = |overload: &str| {
        let page = site.api(&format!("references?symbol=function:a.cpp//f//{overload}"));
        page["references"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["basis"].to_string())
            .collect::<String>()
    };
    assert_eq!(
        [bases("(int)"), bases("(char)"), bases("(int, int)")],
        [r#""inferred""resolved""#, r#""inferred""#, ""]
    );
}
