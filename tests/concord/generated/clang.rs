//! What clang's backends write.

use crate::support::check_jumps;

#[test]
fn a_builtin_has_a_name_for_each_spelling_and_affix() {
    check_jumps(
        r#"//- t/Builtins.td
        class Builtin<list<string> names> { list<string> Spellings = names; bit AddBuiltinPrefixedAlias = 0; }
        class Template<list<string> affixes, bit first> { list<string> Affixes = affixes; bit AsPrefix = first; }
        def «1»Hint : Builtin<["__builtin_hint", "_hint"]>;
        def «2»Root : Builtin<["root"]>, Template<["", "f"], 0> { let AddBuiltinPrefixedAlias = 1; }
        def «3»Size : Builtin<["size"]>, Template<["l"], 1>;
        def OP_NONE;
        class Inst<string n, string t> { string Name = n; string Types = t; }
        class Plain<string n, string t> : Inst<n, t> { Operation Operation = OP_NONE; }
        def «4»VMIX : Plain<"vmix_lane", "cQc">;
        def VWIDE : Plain<"vwide", "Qc">;
        //- t/a.cpp
        int a[] = { Builtin::‹1›BI__builtin_hint, Builtin::‹1›BI_hint, Builtin::‹2›BIroot,
          Builtin::‹2›BI__builtin_rootf, Builtin::‹3›BIlsize, Builtin::‹›BIsizel,
          NEON::‹4›BI__builtin_neon_vmix_lane_v, NEON::‹4›BI__builtin_neon_vmixq_lane_v,
          NEON::‹›BI__builtin_neon_vwide_v };"#,
    );
}

#[test]
fn an_attribute_has_a_class_kinds_and_accessors() {
    check_jumps(
        r#"//- t/Attr.td
        class Argument<string n> { string Name = n; }
        class ExprArgument<string n> : Argument<n>;
        class VariadicExprArgument<string n> : Argument<n>;
        class Attr { list<int> Spellings = []; list<Argument> Args = []; bit ASTNode = 1; bit SemaHandler = 1;
          code AdditionalMembers = [{}]; }
        def Earlier : Attr { let Args = [ExprArgument<"lock">]; }
        def «attr»Guard : Attr {
          let Args = [ExprArgument<"«lock»lock">, VariadicExprArgument<"«rest»Others">];
          let AdditionalMembers = [{ bool «extra»isShared() const; }];
        }
        def «port»KitePort : Attr { string ParseKind = "Port"; }
        //- t/a.cpp
        namespace clang {
        struct Expr { void «dump»dump(); };
        struct Attr { int «kind»getKind(); };
        struct AttributeCommonInfo { enum Kind {
        #include "AttrParsedAttrList.inc"
        }; };
        struct ParsedAttr : AttributeCommonInfo {};
        int f(‹attr›GuardAttr *A) {
          GuardAttr::CreateImplicit()->‹lock›getLock();
          A->‹lock›getLock()->‹dump›dump();
          return A->‹rest›others_size() + A->‹extra›isShared() + A->‹kind›getKind() + attr::‹attr›Guard
            + ParsedAttr::‹attr›AT_Guard + AttributeCommonInfo::‹port›AT_Port;
        } }"#,
    );
}

#[test]
fn nodes_diagnostics_options_and_directives() {
    check_jumps(
        r#"//- t/defs/all.td
        class StmtNode<bit a = 0> { bit Abstract = a; }
        def Loop : StmtNode<1>;
        def «node»WhileLoop : StmtNode;
        class Diagnostic;
        def «diag»warn_odd : Diagnostic;
        class Option;
        def «option»fast : Option;
        class DirectiveLanguage { string cppNamespace = "omp"; string directivePrefix = "OMPD_"; }
        def OpenMP : DirectiveLanguage;
        class Directive<string n> { string name = n; }
        def «omp»OMP_Both : Directive<"parallel for">;
        //- t/a.cpp
        namespace llvm::omp {}
        using namespace llvm::omp;
        namespace clang {
        struct Stmt { enum StmtClass {
        #include "StmtNodes.inc"
          };
          int f() { return ‹node›WhileLoopClass + ‹›LoopClass; } };
        int all[] = { Stmt::‹node›WhileLoopClass, diag::‹diag›warn_odd, options::‹option›OPT_fast, ‹option›OPT_fast,
          ‹omp›OMPD_parallel_for, llvm::omp::Directive::‹omp›OMPD_parallel_for };
        }"#,
    );
}
