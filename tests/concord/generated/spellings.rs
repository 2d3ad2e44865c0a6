//! A symbol is found by each name that code or a test has for it.

use super::defined;
use crate::support::Project;

const FIXTURE: &str = r#"//- t/Kite/all.td
class Instruction<string text> { string Namespace = "Kite"; string AsmString = text; }
class Diagnostic; class Intrinsic; class Option<string n> { list<string> Prefixes = ["-"]; string Name = n; }
class Dialect { string name = "nest"; string cppNamespace = "::mlir::nest"; } def D : Dialect;
class Op { Dialect opDialect = D; string opName = "weave"; }
def DIP : Instruction<"dip $a">;
def warn_odd : Diagnostic;
def mode_EQ : Option<"mode=">;
def int_sum : Intrinsic;
def Nest_WeaveOp : Op;
def FeatureFast;
def LIFT : Instruction<"lift $a">;
def COPY { string Namespace = "TargetOpcode"; }
def Kite;
//- t/a.cpp
namespace llvm {} namespace clang::driver::options {}
void lift() {}
//- t/a.ll
declare float @llvm.sum.f32(float)
"#;

#[test]
fn each_spelling_works_in_the_terminal_the_query_and_the_page() {
    let project = Project::indexed(FIXTURE);
    let site = project.site();
    for (spelling, line) in [
        ("llvm::Kite::DIP", 5),
        ("diag::warn_odd", 6),
        ("clang::diag::warn_odd", 6),
        ("options::OPT_mode_EQ", 7),
        ("clang::driver::options::OPT_mode_EQ", 7),
        ("-mode", 7),
        ("llvm::Intrinsic::sum", 8),
        ("llvm.sum.f32", 8),
        ("nest.weave", 9),
        ("nest::WeaveOp", 9),
        ("llvm::Kite::FeatureFast", 10),
        ("Kite::COPY", 12),
    ] {
        let expected = [format!("t/Kite/all.td:{line}")];
        assert_eq!(defined(&project, spelling), expected, "{spelling}");
        assert_eq!(project.hits(&format!("defs:{spelling}")), expected, "{spelling}");
        assert!(
            site.main_of(&format!("/symbol?name={spelling}")).contains("Lines that generate it"),
            "{spelling}"
        );
    }
}

#[test]
fn a_scope_that_cannot_be_right_finds_nothing() {
    let project = Project::indexed(FIXTURE);
    for spelling in [
        "Wren::DIP",
        "llvm::COPY",
        "nowhere::Kite::DIP",
        "llvm::diag::warn_odd",
        "llvm::nest::WeaveOp",
    ] {
        assert_eq!(defined(&project, spelling), [""; 0], "{spelling}");
    }
}

#[test]
fn a_mnemonic_counts_only_where_the_name_means_nothing_else() {
    let project = Project::indexed(FIXTURE);
    assert_eq!(defined(&project, "dip"), ["t/Kite/all.td:5"]);
    assert_eq!(defined(&project, "lift"), ["t/a.cpp:2"]);
}
