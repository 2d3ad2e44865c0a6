//! The flags and passes of `RUN:` lines.

use crate::support::check_jumps;

#[test]
fn a_pass_is_one_symbol_wherever_it_is_registered() {
    check_jumps(
        r#"//- t/llvm/lib/PassRegistry.def
FUNCTION_PASS("«fold»fold", FoldPass())
FUNCTION_PASS("«print»print<loops>", Printer())
FUNCTION_ANALYSIS("«loops»loops", Loops())
LOOP_PASS_WITH_PARAMS(
            "«peel»loop-peel", "Peel", parse)
        // FUNCTION_PASS("retired", Retired())
        //- t/llvm/lib/Fold.cpp
        #define KEY "old"
        #define DEBUG_TYPE "f" KEY
        INITIALIZE_PASS_BEGIN(Fold, «fold»DEBUG_TYPE, "Folds", false, false)
        //- t/mlir/Passes.td
        class PassBase<string a> { string argument = a; }
        def «mlir»Folder : PassBase<"fold">;
        //- t/llvm/test/a.ll
        ; RUN: opt -passes='function(‹fold›fold,‹peel›loop-peel<no-‹›fold>),require<‹loops›loops>' %s
        ; RUN: opt -passes=‹print›print<loops>,‹›retired -run-pass ‹fold›fold -‹fold›fold
        ; The -passes=‹›fold of a comment.
        //- t/mlir/test/a.mlir
        // RUN: mlir-opt -‹mlir›fold -pass-pipeline="builtin.module(‹mlir›fold{‹›fold=1})""#,
    );
}

#[test]
fn a_flag_is_its_programs_own_or_a_librarys() {
    check_jumps(
        r#"//- t/lib/Width.cpp
        static cl::opt<unsigned, true>
            Width("«width»max-width", cl::Hidden);
        static const char DepthName[] = "max-depth";
        static cl::opt<int> Depth(StringRef(«depth»DepthName), cl::Hidden);
        //- t/tools/opt/opt.cpp
        static cl::opt<std::string> Out("«opt»o");
        //- t/tools/llc/llc.cpp
        static cl::list<std::string> Out{"«llc»o"};
        //- t/test/a.test
        RUN: not opt --‹width›max-width=4 -‹depth›max-depth 2>&1 -‹opt›o - | llc \
        RUN:   -‹llc›o %t -‹width›max-width 2 | sort -‹›o x
        //- t/test/a.c
        // RUN: opt -‹width›max-width=1
        //- t/docs/notes.c
        // RUN: opt -‹›max-width=1"#,
    );
}

#[test]
fn a_warning_flag_leads_to_its_group_named_or_not() {
    check_jumps(
        r#"//- t/clang/All.td
        class DiagGroup<string n, list<DiagGroup> s = []> { string GroupName = n; list<DiagGroup> SubGroups = s; }
        class Diagnostic<DiagGroup g> { DiagGroup Group = g; }
        def «named»Shadow : DiagGroup<"shadow", [DiagGroup<"«sub»shadow-more">]>;
        def «bare»: DiagGroup<"c++-old">;
        def warn_odd : Diagnostic<DiagGroup<"«inline»odd">>;
        class Option<string n> { list<string> Prefixes = ["-"]; string Name = n; }
        def «joined»mode_EQ : Option<"mode=">;
        def «plain»mode : Option<"mode">;
        //- t/clang/test/a.c
        // RUN: %clang_cc1 -‹named›Wshadow -‹named›Wno-shadow -‹named›Werror=shadow -‹sub›Wshadow-more
        // RUN: %clang_cc1 -‹bare›Wc++-old -‹inline›Wodd -‹joined›mode=fast -‹plain›mode | grep -‹›mode"#,
    );
}

#[test]
fn a_librarys_flag_is_certain_only_for_a_program_of_its_project() {
    check_jumps(
        r#"//- t/core/lib/Debug.cpp
        static cl::opt<bool> Debug("«debug»debug");
        //- t/core/tools/llc/llc.cpp
        static cl::opt<char> Level("«level»O", cl::Prefix);
        //- t/jit/lib/Runner.cpp
        static cl::opt<bool> None("«none»O0"), Quiet;
        static cl::opt<bool> Verbose("«verbose»v");
        //- t/core/test/a.ll
        ; RUN: llc -‹debug›debug -‹level?›O0 | grep -‹›v x
        //- t/jit/test/a.ll
        ; RUN: jit-run -‹none›O0 -‹debug?›debug | grep -‹verbose?›v x
        ; RUN: llc -‹debug›debug"#,
    );
}

#[test]
fn an_option_in_microsofts_style_comes_after_the_usual_one() {
    check_jumps(
        r#"//- t/clang/Options.td
        class Option<string n, list<string> p = ["-"]> { list<string> Prefixes = p; string Name = n; }
        def _SLASH_O2 : Option<"O2", ["/", "-"]>;
        def «joined»O : Option<"O">;
        def «none»O0 : Option<"O0">;
        def «entry»entry : Option<"entry:", ["/", "-"]>;
        //- t/clang/test/a.c
        // RUN: %clang_cc1 -‹joined?›O2 -‹none›O0 -‹entry›entry:main"#,
    );
}
