//! Uses that spell no name: operators at their signs, and constructors where objects are made.

use itertools::Itertools;

use super::check_types;
use crate::support::{Project, check_clicks};

#[test]
fn a_sign_leads_to_its_operator() {
    check_clicks(
        "//- t/a.cpp
        namespace n {
        struct Sum {
          Sum «minus»operator-() const { return {}; }
          Sum «subtract»operator-(Sum) const { return {}; }
          Sum &«before»operator++() { return *this; }
          Sum «after»operator++(int) { return {}; }
          int «index»operator[](int) { return 0; }
          int «call»operator()(int) { return 0; }
          Sum *«arrow»operator->() { return this; }
          Sum &«shift»operator>>=(int) { return *this; }
          friend bool «equal»operator==(Sum, Sum) { return true; }
          int id;
        };
        Sum «times»operator*(Sum, int) { return {}; }
        Sum «scaled»operator*(int, Sum) { return {}; }
        }
        void g(n::Sum a, n::Sum b) {
          ‹minus›-a ‹subtract›- b ‹times›* 2; 2 * 3 ‹scaled›* a; ‹before›++a; a‹after›++;
          if (a ‹equal›== b || a ‹equal›!= b) a ‹shift›>>= a‹index›[0] + a‹call›(1) + a‹arrow›->id;
        }",
    );
}

#[test]
fn the_language_keeps_the_signs_that_fit_its_own_operators_better() {
    let site = Project::indexed(
        "//- t/a.cpp
struct Size { Size(int); operator int() const; }; enum Kind { One };
bool operator<(Size, Size);
bool f(Size s, Kind k, int i) { return i < 1 || k < One || s < s; }
",
    )
    .site();
    let page = site.api("references?symbol=function:a.cpp//operator<");
    assert_eq!(
        page["references"].as_array().unwrap().iter().map(|one| &one["column"]).collect_vec(),
        [62]
    );
}

#[test]
fn a_using_declaration_brings_an_operator_for_the_enums_that_ask_for_it() {
    check_clicks(
        "//- t/a.cpp
        namespace masks {
        template <class E, class = void> struct IsMask : std::false_type {};
        template <class E> struct IsMask<E, std::enable_if_t<sizeof(E::Largest) >= 0>> : std::true_type {};
        template <class E, class = std::enable_if_t<IsMask<E>::value>> E «mask»operator&(E a, E) { return a; }
        template <class E, std::enable_if_t<!IsMask<E>::value, int> = 0> E «plain»operator&(E a, E) { return a; }
        }
        using masks::operator&;
        enum class Mask { Read, Largest }; enum class Plain { One };
        void g(Mask mask, Plain plain) { mask ‹mask›& Mask::Read; plain ‹plain›& Plain::One; }",
    );
}

#[test]
fn a_macro_may_give_an_operand() {
    check_clicks(
        "//- t/a.cpp
        struct Log { Log &«text»operator<<(const char *) { return *this; }
                     Log &«number»operator<<(int) { return *this; } };
        #define LOG(level) if (level) Log()
        #define LIMIT 8
        void g() { LOG(1) ‹text›<< \"a\" ‹number›<< LIMIT; }",
    );
}

#[test]
fn an_operator_has_a_result() {
    check_types(
        "struct Left { B operator+(int) const; A &operator<<(int); B operator!() const; };
        A operator+(Left, Left);
        void f(Left l, A *p, B rows[2][2]) {
          (l + 1).‹b›id; (l + l).‹a›id; (l << 1 + 2).‹a›id; (!l).‹b›id; (p + 1)->‹a›id; p++->‹a›id;
          rows[0][1].‹b›id; (1, *p).‹a›id; l.operator+(1).‹b›id;
        }",
    );
}

#[test]
fn a_constructor_is_used_where_an_object_is_made() {
    let project = Project::indexed(
        "//- t/a.h
struct Row { Row(); Row(int); Row(const char *); Row(const Row &); };
struct Wide : Row { Wide(); Row last; };
using Alias = Row;
Row make();
//- t/a.cpp
#include \"a.h\"
Row global(1);
void f(Row parameter, Row *pointer) {
  Row none;
  Row number{1}, text(\"a\");
  Row converted = 1;
  Row copy = none;
  Row elided = make();
  new Alias(1);
  static_cast<Row>(\"a\");
  Row &named = none;
  new (pointer) Row;
}
//- t/b.cpp
#include \"a.h\"
Wide::Wide() : last(1) {}
",
    );
    let site = project.site();
    let places = |overload: &str| {
        let symbol = site.api("symbol?name=Row::Row");
        let ids = symbol["symbols"][0]["overloads"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["id"].as_str().unwrap());
        let id = ids.filter(|id| id.ends_with(overload)).exactly_one().unwrap().replace('&', "%26");
        let page = site.api(&format!("references?symbol={id}"));
        let place =
            |one: &serde_json::Value| format!("{}:{}", one["path"].as_str().unwrap(), one["line"]);
        page["references"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|one| one["certain"] == true)
            .map(place)
            .join(" ")
    };
    assert_eq!(places("()"), "a.cpp:4 a.cpp:12");
    assert_eq!(places("(int)"), "a.cpp:2 a.cpp:5 a.cpp:6 a.cpp:9 b.cpp:2");
    assert_eq!(places("(const char*)"), "a.cpp:5 a.cpp:10");
    assert_eq!(places("(const Row&)"), "a.cpp:7");
}
