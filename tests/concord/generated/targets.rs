//! What the backends write for a target.

use serde_json::json;

use crate::support::{Project, check_clicks, check_jumps};

const BASE: &str = r#"//- t/include/Target.td
class Target;
class Instruction { string Namespace = "Kite"; }
class SubtargetFeature<string f, string v> { string FieldName = f; string Value = v; }
class CalleeSavedRegs;
class CallingConv { bit Custom = 0; }
class InstrMapping;
//- t/include/Hooks.h
namespace llvm {
int get(int);
struct MCInstrInfo { int «get»get(unsigned) const; };
struct TargetInstrInfo : MCInstrInfo { virtual void spill(); };
struct TargetSubtargetInfo {};
}
"#;

#[test]
fn a_generated_base_joins_a_target_to_its_hooks() {
    let project = check_jumps(&format!(
        r#"{BASE}//- t/Kite/Kite.td
        include "Target.td"
        def «base»Kite : Target;
        //- t/Kite/Info.cpp
        #include "Hooks.h"
        namespace llvm {{
        struct KiteInstrInfo : ‹base›KiteGenInstrInfo {{
          void spill() override {{ ‹get›get(1); }}
        }}; }}"#
    ));
    let hook = project.site().api("symbol?name=TargetInstrInfo::spill");
    assert_eq!(hook["symbols"][0]["overrides"][0]["path"], "Kite/Info.cpp");
    let base = project.site().api("symbol?name=KiteGenInstrInfo");
    assert_eq!(base["symbols"][0]["bases"][0]["path"], "include/Hooks.h");
    assert_eq!(base["symbols"][0]["derived"][0]["path"], "Kite/Info.cpp");
}

#[test]
fn a_feature_has_a_getter_unless_the_class_writes_its_own() {
    let project = check_jumps(&format!(
        r#"{BASE}//- t/Kite/Kite.td
        include "Target.td"
        def «getter»Wide : SubtargetFeature<"HasWide", "true">;
        def «field»Slow : SubtargetFeature<"IsSlow", "false">;
        def Level : SubtargetFeature<"Level", "3">;
        def Own : SubtargetFeature<"HasOwn", "true">;
        class Old<string a> : SubtargetFeature<"", "true"> {{ string Attribute = a; }}
        def «old»Early : Old<"HasEarly">;
        def Kite : Target;
        //- t/Kite/Subtarget.cpp
        namespace llvm {{
        struct KiteSubtarget : KiteGenSubtargetInfo {{
        #include "KiteGenSubtargetInfo.inc"
          bool «own»hasOwn() {{ return ‹field›IsSlow; }}
        }};
        bool f(KiteSubtarget &S) {{ return S.‹getter›hasWide() + S.‹own›hasOwn() + S.‹old›hasEarly() + S.‹›level(); }}
        }}"#
    ));
    assert_eq!(super::defined(&project, "KiteSubtarget::hasOwn"), ["t/Kite/Subtarget.cpp:4"]);
}

#[test]
fn a_prototype_leads_to_the_record_that_gives_its_body() {
    let project = check_jumps(&format!(
        r#"{BASE}//- t/Kite/Kite.td
        include "Target.td"
        def NOP : Instruction;
        def «saved»CSR_Plain : CalleeSavedRegs;
        def «cc»CC_Plain : CallingConv;
        def CC_ByHand : CallingConv {{ let Custom = 1; }}
        def «map»getShort : InstrMapping;
        //- t/Kite/Lower.cpp
        namespace llvm {{
        bool CC_Plain(int);
        bool «hand»CC_ByHand(int) {{ return 0; }}
        namespace Kite {{ int getShort(int); }}
        int f() {{ return ‹cc›CC_Plain(1) + ‹hand›CC_ByHand(1) + Kite::‹map›getShort(2); }}
        int g() {{ return *‹saved›CSR_Plain_SaveList + *‹saved›CSR_Plain_RegMask; }}
        }}"#
    ));
    let found = project.site().api("symbol?name=CC_Plain");
    assert_eq!(found["symbols"].as_array().unwrap().len(), 1);
    assert_eq!(found["symbols"][0]["declarations"][0]["path"], "Kite/Lower.cpp");
}

#[test]
fn built_code_and_its_rule_are_one_symbol() {
    check_jumps(&format!(
        r#"{BASE}//- t/Kite/Kite.td
        include "Target.td"
        def «getter»Wide : SubtargetFeature<"HasWide", "true">;
        def «saved»CSR : CalleeSavedRegs;
        def «base»Kite : Target;
        //- t/build/KiteGenInstrInfo.inc
        namespace llvm {{
        struct «base»KiteGenInstrInfo : TargetInstrInfo {{}};
        static const int «saved»CSR_SaveList[] = {{ 0 }};
        }}
        //- t/build/KiteGenSubtargetInfo.inc
        FEATURE(«getter»hasWide)
        //- t/Kite/Info.cpp
        #include "Hooks.h"
        #include "KiteGenInstrInfo.inc"
        namespace llvm {{
        struct KiteSubtarget {{
        #define FEATURE(GETTER) bool GETTER() const {{ return true; }}
        #include "KiteGenSubtargetInfo.inc"
        }};
        struct KiteInstrInfo : ‹base›KiteGenInstrInfo {{
          int f(KiteSubtarget &S) {{ return S.‹getter›hasWide() + *‹saved›CSR_SaveList; }}
        }}; }}"#
    ));
}

#[test]
fn an_announced_class_is_one_with_its_definition() {
    let project = check_jumps(
        r#"//- t/early.td
        class Instruction;
        class Uses<‹1›Instruction i>;
        //- t/a.td
        include "early.td"
        class «1»Instruction { int Size; }
        def NOP : ‹1›Instruction;"#,
    );
    assert_eq!(project.hits("defs:Instruction"), ["t/a.td:2"]);
}

#[test]
fn a_field_that_fails_costs_only_the_rules_that_use_it() {
    let project = Project::new(
        "//- t/a.td\nclass Intrinsic { string LLVMName = missing; }\nclass CalleeSavedRegs;
        def int_a : Intrinsic, CalleeSavedRegs;",
    );
    let notes = project.index().trees.remove(0).notes;
    assert_eq!(notes[0].to_string(), "a.td: partly analysed: line 3: `missing` is not defined");
    let aliases = &project.site().api("symbol?name=int_a")["symbols"][0]["aliases"];
    assert_eq!(*aliases, json!(["int_a_SaveList", "int_a_RegMask"]));
}

#[test]
fn a_generated_enumerator_has_the_type_of_the_enum_that_includes_it() {
    check_clicks(
        r#"//- t/Attributes.td
        class Attr<string s> { string AttrString = s; }
        def Cold : Attr<"cold">;
        //- t/a.cpp
        namespace llvm {
        struct Attribute {
          enum Other { Some };
          enum AttrKind {
            None,
        #include "Attributes.inc"
          };
        };
        void has(int) {}
        void has(Attribute::Other) {}
        void «kind»has(Attribute::AttrKind) {}
        void f() { ‹kind›has(Attribute::Cold); }
        }"#,
    );
}
