//! The patterns that select an instruction.

use super::{TARGET, record, route, rows};
use crate::support::{Project, Site};

/// [`TARGET`], with `more` from line 18 of `Lark.td` on.
fn site_with(more: &str) -> Site {
    Project::indexed(&format!("{TARGET}{more}")).site()
}

#[test]
fn its_own_pattern_is_first_and_a_cast_reaches_it() {
    let columns = ["/source", "/result", "/predicates", "/sites/0/line"];
    assert_eq!(
        rows(&record(&site_with(""), "ADD")["patterns"], &columns),
        [
            "(add GPR:$rd, GPR:$rs) ADD null 15",
            "(or GPR:$a, GPR:$b) (ADD ?:$a, ?:$b) [HasFastAdd] 17",
        ]
    );
}

#[test]
fn a_pattern_of_a_multiclass_has_every_step() {
    let site = site_with(
        r#"def NEG8 : Instruction; def NEG16 : Instruction;
        multiclass Negate<string name> {
          foreach width = [8, 16] in def : Pat<(or width), (!cast<Instruction>(name # width))>;
        }
        defm : Negate<"NEG">;"#,
    );
    let columns = ["/source", "/sites/0/line", "/sites/1/line"];
    assert_eq!(rows(&record(&site, "NEG16")["patterns"], &columns), ["(or 16) 22 20"]);
}

#[test]
fn an_instruction_counts_anywhere_in_a_result_and_only_there() {
    let site = site_with(
        "def NOT : Instruction;
        def Invert : PatFrags<[(NOT)]>;
        def : Pat<(or 1), (ADD (NOT), (NOT))>;
        def : Pat<(or 2), (Invert)>;
        def : Pat<(NOT), (ADD)>;
        def Named : Pattern<(or 3), [(ADD), (NOT)]>;
        def : Pat<(or (null_frag)), (NOT)>;",
    );
    assert_eq!(
        rows(&record(&site, "NOT")["patterns"], &["/source", "/disabled"]),
        ["(or 1) false", "(or 2) false", "(or 3) false", "(or (null_frag)) true"]
    );
    assert_eq!(record(&site, "Invert")["total_patterns"], 0);
}

#[test]
fn patterns_come_in_pages() {
    let site = site_with("def NOT : Instruction; foreach n = 0...59 in def : Pat<(or n), (NOT)>;");
    let page = |paging| site.api(&format!("{}&{paging}", route(&site, "t", "NOT")));
    let middle = page("offset=3&limit=2");
    assert_eq!(rows(&middle["patterns"], &["/source"]), ["(or 3)", "(or 4)"]);
    assert_eq!((&middle["total_patterns"], &middle["next_offset"]), (&60.into(), &5.into()));
    assert!(page("offset=58&limit=2")["next_offset"].is_null());
    assert!(page(&format!("offset={}", usize::MAX))["next_offset"].is_null());

    let first = site.main_of("/symbol?name=NOT");
    assert!(first.contains("1 – 50 of 60") && first.contains("patterns=50#patterns"), "{first}");
    let last = site.main_of("/symbol?name=NOT&patterns=50");
    assert!(last.contains("51 – 60 of 60") && last.contains("patterns=0#patterns"), "{last}");
}
