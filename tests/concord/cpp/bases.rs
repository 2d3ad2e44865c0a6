//! Which classes are found to derive from a class.

use crate::support::Project;

#[test]
fn a_base_may_be_named_through_aliases() {
    let project = Project::indexed(
        "//- t/base.h
        template <class T> struct Base { virtual void step(); };
        using Walker = Base<int>;
        template <class T> using Generic = Base<T *>;
        template <class T> struct Mixin : T {};
        struct Traits { typedef Walker type; }; struct Other { typedef Other type; };
        using Held = Box<Walker>; using Mixed = Mixin<Walker>;
        typedef Loop Circle; typedef Circle Loop;
        //- t/more.h
        #include \"base.h\"
        namespace n { typedef Walker Stroller; }
        //- t/a.h
        #include \"more.h\"
        struct Near : Walker { void step(); };
        struct Far : n::Stroller { void step(); };
        struct Templated : Generic<char> { void step(); };
        struct Nested : Traits::type { void step(); };
        struct Through : Mixed { void step(); };
        struct Unrelated : Other::type, Held, Loop { void step(); };
        namespace m { struct Walker {}; struct Namesake : Walker { void step(); }; }",
    );
    for (name, relation) in [("Base", "derived"), ("Base::step", "overrides")] {
        let answer = project.site().api(&format!("symbol?name={name}"));
        let relatives = answer["symbols"][0][relation].as_array().unwrap();
        let lines: Vec<_> = relatives.iter().map(|one| one["line"].as_u64().unwrap()).collect();
        assert_eq!(lines, [2, 3, 4, 5, 6], "{relation}");
    }
}
