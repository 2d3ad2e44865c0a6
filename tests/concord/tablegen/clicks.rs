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
fn a_field_outside_a_record_is_certain_if_a_def_or_only_one_class_has_it() {
    check_jumps(
        "//- t/a.td
        class C { int «only»Only; int «first»Shared; }
        class D { int «second»Shared; }
        let ‹only›Only = 1 in def «a»A : C;
        defvar x = ‹a›A.‹only›Only;
        multiclass M { def x : C; }
        let ‹first?›Shared = 1 in defm B : M;
        let ‹second›Shared = 1 in foreach i = [1] in def E#i : D;",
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

#[test]
fn a_defvar_in_a_block_is_not_the_global_of_its_name() {
    check_jumps(
        "//- t/a.td
        class C;
        if 1 then { defvar «then»v = 1; def A { int F = ‹then›v; } }
        foreach i = [1] in { defvar «loop»v = 2; def B#i { int F = ‹loop›v; } }
        defvar «global»v = 3;
        let F = 1 in { defvar v = 4; defvar hidden = 5; }
        defset list<C> All = { defvar «set»w = 6; }
        def After { list<int> F = [‹global›v, ‹set›w, ‹›hidden]; }",
    );
}

#[test]
fn a_field_after_a_dot_is_that_of_the_class_of_the_value() {
    check_jumps(
        r#"//- t/a.td
        class Decoy { int Size; int Tag; Decoy Next; }
        class Reg { int «size»Size; }
        class Tagged { int «tag»Tag; }
        class Pair { Reg «next»Next; list<Reg> All; int F = Next.‹size›Size; }
        multiclass M { def x : Reg; }
        foreach i = 0...3 in def R#i : Reg;
        defm D : M, Tagged;
        defset list<Reg> Set = { def SP : Reg; }
        class User<Pair p> {
          list<int> Direct = [SP.‹size›Size, R2.‹size›Size, Dx.‹size›Size, Dx.‹tag›Tag];
          list<int> Typed = [p.‹next›Next.‹size›Size, p.All[0].‹size›Size, Reg<>.‹size›Size];
          defvar cast = !cast<Reg>("SP");
          list<int> Followed = [cast.‹size›Size, !head(Set).‹size›Size];
          list<int> Sorted = !sort(«r»r, p.All, ‹r›r.‹size›Size);
          let append ‹›Missing = [1];
        }
        foreach r = [R0, R1] in def U#r.‹size›Size;"#,
    );
}

#[test]
fn the_nearest_of_several_fields_is_found_even_in_a_ring() {
    check_jumps(
        "//- t/a.td
        class Far { int Size; } class Middle : Far; class Near { int «near»Size; }
        def A : Middle, Near { let ‹near›Size = 1; }
        class Ring : Other; class Other : Ring, Near;
        def B : Ring { let ‹near›Size = 1; }",
    );
}
