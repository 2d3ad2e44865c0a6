//! What is kept of a TableGen file with mistakes in it, and what is said of them.

use itertools::Itertools;

use crate::support::Project;

/// The outline of `source`, each symbol as `kind name`.
fn outline(source: &str) -> String {
    let site = Project::indexed(&format!("//- t/a.td\n{source}")).site();
    let outline = site.api("outline?tree=t&path=a.td");
    let symbols = outline["symbols"].as_array().unwrap().iter();
    let texts =
        symbols.map(|symbol| ["kind", "qualified"].map(|key| symbol[key].as_str().unwrap()));
    texts.map(|words| words.join(" ")).join(", ")
}

#[test]
fn the_outline_has_every_kind_of_statement_as_it_is_written() {
    let source = r#"class C<int n> { field bits<4> F; list<list<int>> L = []; let F = 1; assert n, "m"; }
        multiclass M { def x : C<1>; }
        defm D : M;
        defvar V = 1;
        deftype T = int;
        defset list<C> S = { def InSet : C<1> { int Own; } }
        let F = 2 in { def "Quoted" : C<1>; }
        foreach i = [1] in def R#i;
        def : C<1>;"#;
    assert_eq!(
        outline(source),
        "class C, field C::F, field C::L, multiclass M, record M::x, defm D, variable V, typedef T, \
         defset S, record InSet, field InSet::Own, record Quoted, record R#i"
    );
}

#[test]
fn a_broken_head_keeps_its_name_and_what_follows() {
    for broken in
        ["def A : ;", "def A : C<1, ;", "def A : C", "def A : C<(op [1>;", "def A", "def A; } }"]
    {
        assert_eq!(outline(&format!("{broken}\ndef B;")), "record A, record B", "{broken}");
    }
    assert_eq!(outline("class A<int n,\nclass B { int F; }"), "class A, class B, field B::F");
}

#[test]
fn a_broken_field_costs_no_other() {
    assert_eq!(
        outline("class A { int F = ; list<int G; string H = !add(; int I; }\ndef B;"),
        "class A, field A::F, field A::G, field A::H, field A::I, record B"
    );
}

#[test]
fn a_file_that_ends_early_keeps_what_came_before() {
    for end in
        ["def", "class", "defvar", "defset list<", "include", "let X =", "/* def B;", "[{ def B;"]
    {
        assert_eq!(outline(&format!("def A;\n{end}")), "record A", "{end}");
    }
    assert_eq!(outline("class A { int F;"), "class A, field A::F");
    assert_eq!(outline("multiclass M { def x;"), "multiclass M, record M::x");
}

#[test]
fn comments_and_strings_declare_nothing() {
    let source = "// def No;\n/* /* nested */ def No; */\ndef A { code C = [{ def No; } }]; string S = \"def No; }\"; }";
    assert_eq!(outline(source), "record A, field A::C, field A::S");
}

#[test]
fn names_after_a_mistake_still_lead_somewhere() {
    crate::support::check_jumps(
        "//- t/a.td
        class «c»C<int «n»n> { int «f»F = ‹n›n; int G = ; }
        def Broken : ‹c›C<1, ;
        def Fine : ‹c›C<2> { let ‹f›F = 3; }",
    );
}

#[test]
fn each_fault_is_reported_and_the_next_statement_runs() {
    let faults = [
        ("def A#!div(1, 0);", "it divides by zero"),
        ("def A#!logtwo(0);", "`!logtwo` needs a positive number"),
        ("def A#!cond(0: 1);", "no condition of `!cond` holds"),
        ("def A#!add(1, \"s\");", "a string stands where a number must"),
        ("def A#!add(1, ?);", "an unset value stands where a number must"),
        ("def A#!toupper([1]);", "a list stands where a string must"),
        ("def A#!interleave(1, \"\");", "a number stands where a list must"),
        ("def A#!add(1, none);", "`none` is not defined"),
        ("def A#!cast<C>(\"none\");", "`none` is not defined"),
        ("def A#!cast<string>(1, 2);", "`!cast` is not known, or not with these operands"),
        ("def A#!getdagname((op 1), 1);", "a dag has no such argument"),
        ("def A#!head([]<int>);", "`!head` has an empty list"),
        ("def A#!shl(1, 64);", "it shifts by 64 bits"),
        ("def A#!size(!range(0, 4, 0));", "a range has a step of 0"),
        ("def A#!substr(\"ab\", 3);", "a position is beyond its string"),
        ("def A#!cast<bits<2>>(4);", "4 does not fit in `bits<2>`"),
        ("def A#!add(1, 0b11{2});", "an index is beyond its bits"),
        ("def A#!add(1, {1, ?});", "bits that are unset, or need more than 64, are no number"),
        ("def A#0x10000000000000000;", "the number `0x10000000000000000` needs more than 64 bits"),
        ("def A#-9223372036854775809;", "the number `9223372036854775809` needs more than 64 bits"),
        (
            "def A#!match(\"a\", \"(\");",
            "the regular expression `(` is wrong, too large, or refers back",
        ),
        (
            "def r { int F = 1; let append F = 2; } def A#!add(r.F, 1);",
            "a number stands where a list, a string or a dag must",
        ),
        ("def A#!sub(1);", "`!sub` is not known, or not with these operands"),
        ("def A#[1][1];", "an index is beyond its list"),
        ("def A#!add(1, op);", "a record stands where a number must"),
        ("def A#!add(1, \"s\".F);", "a string stands where a record must"),
        (
            "def r { int F; int G = F; let F = G; } def A#!add(r.F, 1);",
            "a field of `r` depends on itself",
        ),
        ("defm A : None;", "the multiclass `None` is not defined"),
        ("def A { int F = ; }", "expected a value, and found `;`"),
        ("def A : C<1 2>;", "expected `,` or `>`, and found `2`"),
        ("foreach i [1] in { def A; }", "expected `=`, and found `[`"),
        ("stray;", "expected a statement, and found `stray`"),
    ];
    let project = Project::new("");
    for (row, (statement, _)) in faults.iter().enumerate() {
        let source =
            format!("class C; def op;\n{statement}\nforeach i = [{row}] in def After#i;\n");
        project.write(&format!("t/{row}.td"), source);
    }
    project.sync("[[tree]]\nname = 't'\npath = 't'\n");
    let report = std::fs::read(project.path("report.json")).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    let (notes, site) = (report["trees"][0]["notes"].as_array().unwrap(), project.site());
    for (row, (statement, cause)) in faults.iter().enumerate() {
        let own = notes.iter().filter(|note| note["path"] == format!("{row}.td"));
        let causes = own.map(|note| note["cause"].as_str().unwrap()).collect_vec();
        assert_eq!(causes, [format!("line 2: {cause}")], "{statement}");
        let after = site.api(&format!("symbol?name=After{row}"));
        assert_eq!(after["symbols"][0]["kind"], "record", "{statement}");
    }
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let openings = [
        "let F = 1 in ",
        "if 1 then { ",
        "foreach i = [1] in ",
        "multiclass M { ",
        "defset list<C> S = { ",
    ];
    let brackets = ["[", "{", "(op ", "C<", "!add(1, ", "x[", "x{", "1 # !if(", "C<n = x.F["];
    let statements = openings.map(|opening| opening.repeat(1000));
    let values = brackets.map(|bracket| format!("defvar v = {}", bracket.repeat(1000)));
    let project = Project::new("");
    for (row, deep) in statements.iter().chain(&values).enumerate() {
        project.write(&format!("t/{row}.td"), format!("class C;\ndef A : C;\n{deep}"));
    }
    let notes = project.index().trees.remove(0).notes;
    let site = project.site();
    for row in 0..statements.len() + values.len() {
        let own = format!("{row}.td: partly analysed");
        assert!(notes.iter().any(|note| note.to_string().starts_with(&own)), "{row}");
        // Indexing and clicks both parse on threads with the default stack of 2 MiB.
        let click = site.api(&format!("resolve?tree=t&path={row}.td&line=2&column=9"));
        assert_eq!(click["symbols"][0]["name"], "C", "{row}");
    }
}
