//! The syntax of C++20, and the spellings of signs that few use.

use super::{check, check_types};
use crate::support::{Project, check_jumps};

#[test]
fn constraints_may_be_joined_by_words() {
    check(
        "template <class T> concept «s»Small = sizeof(T) < 4;
        template <class T> concept «b»Big [[deprecated]] = not ‹s›Small<T>;
        template <class T> requires ‹s›Small<T> or ‹b›Big<T> int «one»one(T) { return 0; }
        template <class T> requires (Small<T>) and (not Big<T>) or true struct «two»Two {};
        template <class T> int «three»three(T) requires Small<T> and requires { T(); } { return 0; }
        int «after»after = ‹one›one(1) + sizeof(‹two›Two<int>) + ‹three›three(1), more = ‹after›after;",
    );
}

#[test]
fn any_sign_may_be_a_word() {
    check_types(
        "struct S { «d»compl S(); A «not»operator not() const; };
        B bitand «get»get(A and «p»p, B const bitand q) {
          if (p.id and not q.‹b›id) return ‹get›get(‹p›p, q);
        }
        void f(S s) { s.‹not›operator!(); s.~‹d›S(); }",
    );
}

#[test]
fn in_c_those_words_are_names() {
    check_jumps(
        "//- t/a.c
        typedef int word; word «x»xor(word a, word b); struct gate { word «and»and, or; };
        word f(struct gate g, word «not»not) { if (g.‹and›and) ‹x›xor(‹not›not, 1); return ‹not›not * 2; }",
    );
}

#[test]
fn digraphs_are_brackets() {
    check_types(
        "%:define «m»MAKE(x) int made_%:%:x;
        ‹m›MAKE(«made»one)
        template <class T> struct Box <% T items<:2:>; %>;
        int f(Box<::B> box) <% return box.items<:0:>.‹b›id + ‹made›made_one; %>",
    );
}

#[test]
fn lines_about_modules_declare_nothing() {
    let project = check_jumps(
        r#"//- t/unit.h
        #define «m»FROM_HEADER 1
        //- t/shapes.cppm
        module;
        export module geometry.shapes:round [[deprecated]];
        export import :flat; import base; import base.io; import <vector>;
        import "unit.h";
        export struct «c»Circle { int «r»radius = ‹m›FROM_HEADER; };
        export { int «a»area(Circle); }
        export namespace units { template <class T> T «s»scale(T); }
        module :private;
        int hidden;
        //- t/main.cpp
        module app;
        import geometry.shapes;
        int f(‹c›Circle c) { return c.‹r›radius + ‹a›area(c) + units::‹s›scale(1); }"#,
    );
    let variables = project.site().api("outline?tree=t&path=shapes.cppm")["symbols"].clone();
    let names = variables.as_array().unwrap().iter().map(|symbol| symbol["name"].as_str().unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["Circle", "radius", "area", "units", "scale", "hidden"]);
    assert!(project.hits("defs:app").is_empty());
}

#[test]
fn module_and_import_are_names_elsewhere() {
    check(
        "struct module {}; module *«m»loaded; int «i»import(module); int n = ‹i›import(*‹m›loaded);",
    );
}

#[test]
fn a_requires_expression_has_parameters_and_names_concepts() {
    check_types(
        "namespace lib {
        namespace traits { template <class T, class U> concept «same»Same = true; }
        template <class T> concept «s»Small = true;
        template <class «t»T> concept Walker = requires(T «p»t, B «q»other) {
          { ‹p›t + other.‹b›id } -> ‹s›Small;
          { *t } noexcept -> traits::‹same›Same<‹t›T>;
          { -t } -> traits::‹same›Same<int>;
          t * ‹q›other;
          requires ‹s›Small<T>;
        } && ‹s›Small<‹t›T>;
        }",
    );
}

#[test]
fn a_concept_may_constrain_auto() {
    check_types(
        "namespace n { template <class T, class U = int> concept «c»Any = true; }
        A «make»make();
        n::‹c›Any auto «g»global = make();
        n::Any<int> decltype(auto) «f»pass(const n::‹c›Any auto &«p»value) { return ‹p›value; }
        template <n::‹c›Any T> void f() {
          n::Any<B> auto «l»local = ‹make›make();
          ‹l›local.‹a›id + ‹g›global.‹a›id + ‹f›pass(1);
        }",
    );
}

#[test]
fn a_lambda_may_be_a_template() {
    check_types(
        "struct T {}; template <class> concept Any = true;
        namespace n { namespace m { struct «r»Result {}; }
        void f(A a) {
          auto one = []<class «t»T, int «n»N = 1>(‹t›T «x»x, B y) -> m::‹r›Result { use(‹x›x, ‹n›N, y.‹b›id); };
          auto two = [&]<class... «u»U> requires Any<U...> (B «z»z, ‹u›U...) { return ‹z›z.‹b›id; };
        }
        auto g() -> m::‹r›Result; }",
    );
}

#[test]
fn using_enum_opens_an_enum() {
    check(
        "namespace n { enum class Colour { «r»Red }; enum class Size { «s»Small }; enum class Side { «l»Left }; }
        enum class Decoy { Red, Small, Left };
        namespace n { using enum Colour; struct Box { using enum Size; int size = ‹s›Small; }; }
        int f() { using namespace n; using enum Side; use(n::‹r›Red, n::Box::‹s›Small, ‹l›Left); }",
    );
}

#[test]
fn an_inline_namespace_may_be_named_or_not() {
    let project = Project::indexed(
        "//- t/a.cpp
        namespace lib::inline v2::detail { struct Shape { int side(); }; }
        namespace lib { inline namespace v3 { int count; } namespace old { int count; } }
        int lib::detail::Shape::side() { return 0; }",
    );
    let is_found = |name| project.run(&["def", name]).status == 0;
    for name in
        ["lib::detail::Shape", "::lib::v2::detail::Shape::side", "v3::count", "lib::v3::count"]
    {
        assert!(is_found(name), "{name}");
    }
    for name in ["lib::v2::count", "v2::lib::detail::Shape", "::v3::count", "lib::v3::old::count"] {
        assert!(!is_found(name), "{name}");
    }
    assert_eq!(project.hits("defs:lib::v3::count"), ["t/a.cpp:2"]);
}

#[test]
fn newer_specifiers_and_operators() {
    check_types(
        "struct S {
          explicit(sizeof(A) > 1) operator bool() const;
          friend auto operator<=>(S, S) = default;
          auto «order»operator<=>(int) const -> A;
          [[no_unique_address]] B «m»member;
        };
        consteval A «e»early() { return {}; } constinit B «i»ready; const char8_t *«t»text = u8\"\";
        void f(S s) { ‹e›early().‹a›id + ‹i›ready.‹b›id + *‹t›text + s.‹m›member.‹b›id + s.‹order›operator<=>(1); }",
    );
}

#[test]
fn co_await_gives_what_is_resumed() {
    check_types(
        "struct Awaiter { B await_resume(); }; struct Task { Awaiter operator co_await(); };
        Task start(); A «v»value;
        Task f() { auto done = co_await start(); co_yield done.‹b›id; co_return ‹v›value; }",
    );
}
