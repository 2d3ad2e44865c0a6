//! What MLIR's backends write for a dialect.

use crate::support::check_jumps;

const BASE: &str = r#"//- t/Base.td
def ins; def AnyType;
class Dialect { string name = "nest"; string cppNamespace = "::mlir::nest"; }
class Modern : Dialect { bit usePropertiesForAttributes = 1; }
class Attr<string type> { string storageType = type; string returnType = "int"; }
class Op<Dialect d> { Dialect opDialect = d; dag arguments = (ins); list<Interface> traits = [];
  code extraClassDeclaration = ""; }
//- t/Base.h
namespace mlir {
struct Value { void «use»use(); };
struct Type { void «dump»dump(); };
template <class Self> struct Op { void «erase»erase(); };
struct Count { int «count»count(); };
namespace impl {}
namespace nest { class WeaveOp; }
}
"#;

#[test]
fn an_operation_has_its_bases_accessors_and_extra_members() {
    let project = check_jumps(&format!(
        r#"{BASE}//- t/Binary.td
        include "Base.td"
        def D : Modern;
        defvar shared = [{{ int «shared»width(); }}];
        class Binary : Op<D> {{ let arguments = (ins AnyType:$«left»left_twig); }}
        //- t/ops/Ops.td
        include "Binary.td"
        def «weave»WeaveOp : Binary;
        def «knot»Nest_KnotOp : Op<D> {{
          let arguments = (ins Attr<"::mlir::Count">:$«loops»loops);
          let extraClassDeclaration = shared # [{{
            Value «inline»first() {{ return {{}}; }}
            bool isTight();
          }}];
        }}
        //- t/a.cpp
        #include "Base.h"
        using namespace mlir;
        bool nest::KnotOp::«tight»isTight() {{ return ‹shared›width(); }}
        void f(nest::‹weave›WeaveOp w, nest::‹knot›KnotOp k, nest::WeaveOp::Adaptor a) {{
          w.‹left›getLeftTwig().‹use›use();
          a.‹left›getLeftTwig();
          w.‹erase›erase();
          w.‹›left_twig();
          k.‹loops›getLoopsAttr().‹count›count();
          k.‹inline›first().‹use›use();
          k.‹tight›isTight();
        }}"#
    ));
    let found = project.site().api("symbol?name=nest::WeaveOp");
    assert_eq!(found["symbols"].as_array().unwrap().len(), 1);
    assert_eq!(found["symbols"][0]["declarations"][0]["path"], "Base.h");
}

#[test]
fn operations_that_share_an_argument_do_not_share_its_uses() {
    let project = check_jumps(&format!(
        r#"{BASE}//- t/Ops.td
        include "Base.td"
        def D : Modern;
        class Unary : Op<D> {{ let arguments = (ins AnyType:$«1»input); }}
        def BendOp : Unary;
        def SnapOp : Unary;
        //- t/a.cpp
        void f(mlir::nest::BendOp b) {{ b.‹1›getInput(); }}
        void g(mlir::nest::SnapOp s) {{ s.getInput(); }}
        //- t/a.h
        namespace mlir::nest {{}}"#
    ));
    let uses = project.run(&["refs", "SnapOp::getInput"]).out;
    assert_eq!(uses.lines().map(|line| &line[..9]).collect::<Vec<_>>(), ["t/a.cpp:2"]);
}

#[test]
fn an_old_dialect_has_accessors_with_no_prefix() {
    check_jumps(&format!(
        r#"{BASE}//- t/Ops.td
        include "Base.td"
        def Raw : Dialect;
        def Both : Dialect {{ int emitAccessorPrefix = 2; }}
        def BendOp : Op<Raw> {{ let arguments = (ins AnyType:$«1»input); }}
        def SnapOp : Op<Both> {{ let arguments = (ins AnyType:$«2»twig); }}
        //- t/a.cpp
        namespace mlir::nest {{
        void f(BendOp b, SnapOp s) {{ b.‹1›input(); b.‹›getInput(); s.‹2›getTwig(); }}
        }}"#
    ));
}

#[test]
fn types_enums_and_interfaces() {
    check_jumps(&format!(
        r#"{BASE}//- t/Types.td
        include "Base.td"
        def «dialect»Nest_Dialect : Modern;
        class Method<string n> {{ string name = n; string returnType = "::mlir::Count"; }}
        class Interface<string n> {{ string cppInterfaceName = n; string cppNamespace = "::mlir"; list<Method> methods; }}
        class TypeInterface<string n> : Interface<n>;
        def «interface»SizedInterface : TypeInterface<"Sized"> {{ let methods = [Method<"«size»getSize">]; }}
        class AttrOrTypeDef<string n> {{ Dialect dialect = Nest_Dialect; string cppClassName = n # "Type";
          string cppBaseClassName = "::mlir::Type"; bit genAccessors = 1; dag parameters; list<Interface> traits; }}
        def «type»Nest_Egg : AttrOrTypeDef<"Egg"> {{
          let parameters = (ins "Type":$«shell»shell); let traits = [SizedInterface]; }}
        class Case<string s> {{ string symbol = s; }}
        class EnumAttrInfo<string n, list<Case> c> {{ string className = n; list<Case> enumerants = c;
          string cppNamespace = "::mlir::nest"; }}
        def «enum»Nest_Hue : EnumAttrInfo<"Hue", [Case<"«blue»blue">, Case<"brown">]>;
        class EnumAttr<EnumAttrInfo e> {{ EnumAttrInfo enum = e; }}
        def Nest_SizeAttr : EnumAttr<EnumAttrInfo<"«held»Girth", [Case<"«wide»wide">]>>;
        //- t/a.cpp
        #include "Base.h"
        namespace mlir {{
        void f(nest::‹type›EggType e, ‹interface›Sized s, nest::‹dialect›NestDialect *d) {{
          e.‹shell›getShell().‹dump›dump();
          e.‹size›getSize().‹count›count();
          s.‹size›getSize();
          auto hue = nest::‹enum›Hue::‹blue›blue;
          auto girth = nest::‹held›Girth::‹wide›wide;
        }} }}"#
    ));
}

#[test]
fn a_pass_has_a_base_with_its_options_in_any_namespace() {
    check_jumps(
        r#"//- t/Passes.td
        class Flag<string n> { string cppName = n; }
        class PassBase { string baseClass = "::Pass"; list<Flag> options; string constructor = ""; }
        def «pass»Tidy : PassBase { let options = [Flag<"«depth»maxDepth">]; }
        //- t/a.cpp
        struct Pass { void «fail»fail(); };
        namespace bird {
        namespace impl {
        #include "Passes.h.inc"
        }
        struct TidyPass : impl::‹pass›TidyBase<TidyPass> {
          void run() { if (‹depth›maxDepth) ‹fail›fail(); ‹pass›createTidy(); }
        }; }"#,
    );
}
