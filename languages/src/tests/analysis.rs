//! The symbols of one file, on marked source.

use concord_model::{LineIndex, Symbol};
use itertools::Itertools;

use crate::table::Language;

/// `marked` has `«` before the name of each definition and `‹` before that of each declaration.
/// `expected` gives each one's kind and qualified name, in the same order.
#[track_caller]
fn check(language: Language, marked: &str, expected: &str) {
    let mut text = marked.replace(['«', '‹'], "");
    let analysis = language.analyse(&text);
    let symbols = analysis.outline().sorted_by_key(|s| (s.line, s.column)).collect_vec();
    let lines = LineIndex::new(&text);
    for offset in (0..text.len()).rev() {
        let place = lines.place(offset);
        for symbol in symbols.iter().filter(|symbol| symbol.place() == place) {
            text.insert(offset, if symbol.is_definition() { '«' } else { '‹' });
        }
    }
    assert_eq!(text, marked);
    let describe = |symbol: &Symbol| format!("{} {}", symbol.kind, analysis.qualified_name(symbol));
    assert_eq!(
        symbols.into_iter().map(describe).collect_vec(),
        expected.split(',').map(str::trim).filter(|one| !one.is_empty()).collect_vec()
    );
}

#[track_caller]
fn cpp(marked: &str, expected: &str) {
    check(Language::Cpp, marked, expected);
}

#[test]
fn scopes_qualify_names() {
    cpp(
        "namespace «a::«b { class «C { int «x; void ‹f(); }; void C::«f() { int local; } }
         namespace { enum «E { «One }; enum class «F : char { «Two = 1 << 2, «Three }; }",
        "namespace a, namespace a::b, class a::b::C, field a::b::C::x, method a::b::C::f,
         method a::b::C::f, enum E, enumerator One, enum F, enumerator F::Two, enumerator F::Three",
    );
}

#[test]
fn special_members() {
    cpp(
        "struct «Row { «Row() = default; ‹~Row(); Row &«operator << (int) { return *this; }
           explicit ‹operator bool() const; friend int ‹size(Row); static int ‹count; };
         Row::«~Row() {} int Row::«count = 0;",
        "struct Row, method Row::Row, method Row::~Row, method Row::operator<<,
         method Row::operator bool, function size, field Row::count, method Row::~Row,
         variable Row::count",
    );
}

#[test]
fn declarators() {
    cpp(
        "int «a, *«b[2] = {}, (*«c)(int); extern int ‹d; Widget «e(1, 2); Widget ‹f(Size);
         typedef void (*«Hook)(); using «Count = unsigned; typedef struct { int «x; } «Point;",
        "variable a, variable b, variable c, variable d, variable e, function f, typedef Hook,
         typedef Count, field Point::x, typedef Point",
    );
}

#[test]
fn templates() {
    cpp(
        "template <class T, int N = (1 > 2)> struct «Box : Base<Pair<T, T>> { T ‹get(); };
         template <class T, int N> T Box<T, N>::«get() { return {}; }
         template <> struct «Box<int, 0> {};
         template <class T> concept «Small = sizeof(T) < 4;
         template <class T> requires Small<T> auto «copy(T t) -> T { return t; }",
        "struct Box, method Box::get, method Box::get, struct Box, concept Small, function copy",
    );
}

#[test]
fn unknown_macros_cost_no_symbol() {
    cpp(
        "BEGIN_API
         class EXPORT_API ALIGNED(8) «Lexer final { NO_COPY(Lexer)
           int ‹peek() const LOCKS_EXCLUDED(mutex); };
         REGISTER(Lexer, \"lex\")
         EXPORT_API Token «next() { return {}; }
         [[nodiscard]] __attribute__((cold)) int ‹fail();
         END_API",
        "class Lexer, method Lexer::peek, function next, function fail",
    );
}

#[test]
fn both_arms_of_a_conditional_count() {
    cpp(
        "#ifdef WIDE\nlong «wide(long n) {\n#else\nint «narrow(int n) {\n#endif\n return n; }
         #if 0\nint never;\n#endif\n#define «TWICE(x) \\\n int x;\nint «after;",
        "function wide, function narrow, macro TWICE, variable after",
    );
}

#[test]
fn c_that_is_not_cpp() {
    check(
        Language::C,
        "struct «node { int «class; struct node *«next; }; struct node «root;
         int «add(a, b) int a; int b; { return a + b; }",
        "struct node, field node::class, field node::next, variable root, function add",
    );
}

#[test]
fn broken_code_costs_one_declaration() {
    cpp("int «before; int + + ); void «after() {}", "variable before, function after");
}

#[test]
fn deep_nesting_is_reported() {
    let text = "namespace n {".repeat(100_000);
    assert!(Language::Cpp.analyse(&text).problems[0].contains("nest more than"));
    let text = format!(
        "int[] a;\nclass A {{ Object b = {}new B() {{ int c; }}{}; }}",
        "(".repeat(500),
        ")".repeat(500)
    );
    assert_eq!(
        Language::Java.analyse(&text).problems,
        ["the syntax nests more than 400 deep at line 2"]
    );
}

#[test]
fn the_function_around_a_line() {
    let analysis = Language::Cpp.analyse("int a;\nvoid\nf() {\n  g();\n}\nint b;");
    let functions = analysis.functions();
    let names = (1..=6).map(|line| functions.around(line).map_or("-", |function| &function.name));
    assert_eq!(names.collect::<String>(), "-ffff-");
}

#[test]
fn tablegen() {
    check(
        Language::TableGen,
        "class «Inst<int n> { bits<4> «Code = n; let Size = 2; }
         multiclass «Forms { def «rr : Inst<1>; def : Inst<2>; }
         let Size = 4 in { defm «ADD : Forms; }
         defvar «width = 8; deftype «Byte = bits<8>; defset list<Inst> «All = { def «NOP; }
         /* /* */ def Ghost; */",
        "class Inst, field Inst::Code, multiclass Forms, record Forms::rr, defm ADD,
         variable width, typedef Byte, defset All, record NOP",
    );
}

#[test]
fn llvm_ir() {
    check(
        Language::Llvm,
        "%«Pair = type { i8, i8 }\n@«g = global i8 0\n@‹h = external global i8
         declare void @‹llvm.trap()\n; define void @ghost()
         define void @\"«a b\"() {\n %x = add i8 1, 2\n ret void\n}\n!«notes = !{!0}\n!0 = !{}",
        "type Pair, variable g, variable h, function llvm.trap, function a b, metadata notes",
    );
}

#[test]
fn languages_read_by_tag_queries() {
    check(
        Language::Python,
        "«LIMIT = 1\nclass «Shape:\n    «sides = 0\n    def «area(self):\n        local = 1\ndef «main(): pass",
        "variable LIMIT, class Shape, field Shape::sides, method Shape::area, function main",
    );
    check(
        Language::Rust,
        "mod «m { struct «S<T> { «x: T } impl<T> S<T> { fn «new() {} } trait «Area { fn «area(); } enum «E { «A } fn «f() {} }",
        "namespace m, struct m::S, field m::S::x, method m::S::new, interface m::Area, method m::Area::area,
         enum m::E, enumerator m::E::A, function m::f",
    );
    check(
        Language::Go,
        "package p\ntype «S struct { «x int }\nfunc (s *S) «Area() { var local int }\nconst «C = 1\nfunc «f() {}",
        "struct S, field S::x, method S::Area, variable C, function f",
    );
    check(
        Language::Java,
        "class «A { int «x; «A() {} void «f() {} enum «E { «ONE } }",
        "class A, field A::x, method A::A, method A::f, enum A::E, enumerator A::E::ONE",
    );
    check(
        Language::JavaScript,
        "class «A { «f() { let x; } } const «g = () => 1, «n = 2;",
        "class A, method A::f, function g, variable n",
    );
    check(
        Language::TypeScript,
        "interface «I { «x: number } type «T = I; function «f<U>(u: U) {}",
        "interface I, field I::x, typedef T, function f",
    );
    check(Language::Tsx, "const «View = () => <b/>;", "function View");
    check(Language::Shell, "«TOP=1\n«build() { inner=2; }", "variable TOP, function build");
}

#[test]
fn a_table_hides_nothing_and_costs_no_quota() {
    for row in ["1,", "'a',", "[1, -2.5],\n", "{\"k\": 1},"] {
        let rows = row.repeat((3 << 20) / row.len());
        let text = format!("const table = [{rows} {{ inner() {{}} }}];\nfunction after() {{}}");
        let analysis = Language::JavaScript.analyse(&text);
        let names = analysis.outline().map(|symbol| symbol.name.as_str()).collect_vec();
        assert_eq!(names, ["table", "inner", "after"], "{row}");
        assert_eq!(analysis.symbols[2].line as usize, text.lines().count());
    }
}

#[test]
fn a_syntax_tree_that_is_too_large_is_given_up() {
    let analysis =
        Language::JavaScript.analyse(&format!("const table = [{}];", "a,".repeat(2_000_000)));
    assert!(analysis.problems[0].ends_with("that take more than 256 MiB to parse"));
}

#[test]
fn languages_read_by_lines() {
    check(
        Language::Assembly,
        "«start:\n.Ltmp:\n1:\n/*\nghost:\n*/\n.macro «twice x",
        "label start, macro twice",
    );
    check(
        Language::CMake,
        "function(«add_toy name)\nendfunction()\n# macro(ghost)\nMACRO( «twice)",
        "function add_toy, macro twice",
    );
    check(Language::Mlir, "func.func private @«f(%a: i32) {\n}\n// func.func @ghost", "function f");
}

#[test]
fn files_under_other_names_get_the_right_language() {
    let paths = ["a.mir", "k.CU", "libcxx/include/vector", "include/README", "bin/vector"];
    assert_eq!(
        paths.map(|path| Language::of_path(path).name()),
        ["llvm", "cxx", "cxx", "plain", "plain"]
    );
}

#[test]
fn macros_that_stand_for_a_type_or_for_parameters() {
    cpp(
        "static const Elf(Sym) *«first(void) { return 0; } Elf(Addr) «base; LIST_OF(box) *«all(void) {}
         int ‹shut ARGS((int id)); int «shut ARGS((int id)) { return 0; } int «idle ATTRIBUTE((unused));
         typedef long (CALL *«reader) ARGS((char *, long)); struct «wire { int «tag; } PACKED;",
        "function first, variable base, function all, function shut, function shut, variable idle,
         typedef reader, struct wire, field wire::tag",
    );
}

#[test]
fn c_among_objective_c() {
    cpp(
        "@interface Pot : NSObject <Hot>
         { int heat; }
         @property (copy) int size;
         - (int)boil:(int)by;
         @end
         typedef NS_ENUM(long, «State) { «Cold, «Warm = 2 };
         @implementation Pot
         static int «inside(int v) { return v; }
         + (int)boil:(int)by { int warmth = by; }
         @end
         int «after;",
        "enum State, enumerator Cold, enumerator Warm, function inside, variable after",
    );
}

#[test]
fn rare_declarations() {
    cpp(
        "auto [«low, «high] = span(); struct «class { int «id; };
         static int (*«pick(kind, spare))() char kind; int (*spare)(); { return spare; }",
        "variable low, variable high, struct class, field class::id, function pick",
    );
}
