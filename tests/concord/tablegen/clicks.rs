//! What names within TableGen files lead to.

use crate::support::check_jumps;

#[test]
fn a_template_parameter_reaches_to_the_end_of_its_statement() {
    check_jumps(
        "//- t/a.td
        def «g»n;
        class Base<int «b»n>;
        class C<list<list<int>> «l»all, int «n»n = 1, int «m»m = !add(‹n›n, 1)> : Base<‹n›n> {
          int F = !add(‹m›m, !size(‹l›all)); }
        multiclass M<int «mn»n> { def x : Base<‹mn›n>; def y { int F = ‹mn›n; } }
        def After { dag D = (‹g›n); }",
    );
}

#[test]
fn a_foreach_variable_reaches_through_its_body() {
    check_jumps(
        "//- t/a.td
        defvar «g»i = [1];
        foreach «i»i = ‹g›i in {
          foreach «j»j = [‹i›i] in def A#‹i›i#‹j›j;
          foreach «inner»i = [2] in def B#‹inner›i;
          def C#‹i›i;
        }
        foreach «k»i = [1] in let F = ‹k›i in if ‹k›i then def D#‹k›i; else def E#‹k›i;
        def After { list<int> L = ‹g›i; }",
    );
}

#[test]
fn a_defvar_reaches_from_its_end_to_the_end_of_its_block() {
    check_jumps(
        "//- t/a.td
        defvar «g»v = 1;
        multiclass M {
          defvar «m»v = !add(‹g›v, 1);
          def x { int F = ‹m›v; }
        }
        class C { defvar «c»w = 2; int F = !add(‹c›w, ‹g›v); }
        if 1 then { defvar «then»u = 3; def A { int F = ‹then›u; } }",
    );
}

#[test]
fn operators_bind_variables_for_their_last_operand() {
    check_jumps(
        "//- t/a.td
        defvar «g»x = [1];
        def A {
          list<int> Each = !foreach(«e»x, ‹g›x, !add(‹e›x, 1));
          list<int> Some = !filter(«f»x, ‹g›x, ‹f›x);
          int Sum = !foldl(0, ‹g›x, «total»total, «item»x, !add(‹total›total, ‹item›x));
          list<int> After = ‹g›x;
        }",
    );
}

#[test]
fn a_field_is_found_through_the_parents() {
    check_jumps(
        "//- t/a.td
        class Other { int Size; bits<8> Inst; }
        class Top { int «size»Size; field bits<8> «inst»Inst; }
        class Side { int «side»Side; }
        class Mid : Top { int «twice»Twice = !mul(‹size›Size, 2); }
        def A : Side, Mid { let ‹size›Size = 1; let ‹inst›Inst{3-0} = ‹twice›Twice; let ‹side›Side = 1; }",
    );
}

#[test]
fn the_name_that_is_assigned_is_a_field_even_if_a_parameter_has_it() {
    check_jumps(
        "//- t/a.td
        class Base { int «field»size; }
        class C<int «p»size> : Base { let ‹field›size = ‹p›size; }",
    );
}

#[test]
fn a_field_outside_a_record_is_certain_if_one_class_has_it() {
    check_jumps(
        "//- t/a.td
        class C { int «only»Only; int «first»Shared; }
        class D { int Shared; }
        let ‹only›Only = 1 in def «a»A : C;
        defvar x = ‹a›A.‹only›Only;
        class User<C c> { int F = c.‹first?›Shared; }",
    );
}

#[test]
fn a_class_and_a_multiclass_and_a_record_may_share_a_name() {
    check_jumps(
        "//- t/a.td
        class «class»Same;
        multiclass «multi»Same { def x : ‹class›Same; }
        def «record»Same : ‹class›Same;
        defm A : ‹multi›Same;
        multiclass Heir : ‹multi›Same;
        def B { ‹class›Same One = ‹record›Same; list<‹class›Same> All = [‹record›Same]; int Is = !isa<‹class›Same>(‹record›Same); }",
    );
}

#[test]
fn a_defm_may_have_classes_after_its_multiclasses() {
    check_jumps(
        "//- t/a.td
        class «tag»Tag; multiclass «m»M { def x; } multiclass «n»N { def y; }
        defm A : ‹m›M, ‹n›N, ‹tag›Tag;",
    );
}

#[test]
fn sets_and_type_aliases_and_made_records_are_names() {
    check_jumps(
        "//- t/a.td
        class C;
        deftype «type»Width = int;
        defset list<C> «set»All = { def «in»In : C; }
        multiclass M { def «made»rr : C; }
        defm «made»ADD : M;
        def User { ‹type›Width W = 1; list<C> L = ‹set›All; dag D = (‹in›In ‹made›ADDrr:$a); }",
    );
}

#[test]
fn a_file_sees_what_its_root_includes() {
    check_jumps(
        r#"//- t/one/Root.td
        include "Base.td"
        include "Use.td"
        //- t/one/Base.td
        class «one»Inst;
        //- t/one/Use.td
        def A : ‹one›Inst;
        def B : ‹far?›Unseen;
        //- t/two/Root.td
        class «two»Inst;
        class «far»Unseen;
        def A : ‹two›Inst;"#,
    );
}

#[test]
fn strings_and_code_blocks_name_cpp() {
    check_jumps(
        r#"//- t/a.h
        namespace ISD { enum { «add»ADD }; } namespace Other { enum { ADD }; }
        struct Node { bool «method»isSmall(); };
        bool «free»check(Node *);
        //- t/a.td
        // See ISD::‹add›ADD, but not ‹›check.
        def A {
          string Opcode = "ISD::‹add›ADD";
          code Test = [{
            return N->‹method?›isSmall() && ‹free?›check(N) && ISD::‹add›ADD && ‹›unknown;
          }];
        }"#,
    );
}

#[test]
fn a_string_may_name_a_record_by_its_namespace() {
    check_jumps(
        r#"//- t/a.td
        class Reg { string Namespace = "Kite"; }
        def «sp»SP : Reg;
        def A { code Test = [{ return R == Kite::‹sp›SP; }]; }"#,
    );
}

#[test]
fn backends_give_records_other_names_in_cpp() {
    check_jumps(
        r#"//- t/a.td
        class Option; class Op { string cppNamespace = "::toy"; } class Attr { list<string> Spellings; }
        def «option»verbose : Option;
        def «op»Toy_AddOp : Op;
        def «attr»Packed : Attr;
        //- t/a.cpp
        int f(toy::‹op›AddOp op, clang::‹attr›PackedAttr *attr) { return ‹option›OPT_verbose; }"#,
    );
}
