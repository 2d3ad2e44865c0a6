//! What an include brings in.

use super::{check_records, records};
use crate::support::{Project, check_jumps};

#[test]
fn an_included_file_is_tablegen_whatever_its_name() {
    let project = check_jumps(
        r#"//- t/Root.td
        include "Forms.inc"
        defm «add»ADD : ‹forms›Forms;
        def User : ‹inst›Inst { let ‹size›Size = 2; }
        //- t/Forms.inc
        include "Base.txt"
        multiclass «forms»Forms { def «add»rr : ‹inst›Inst; }
        //- t/Base.txt
        class «inst»Inst { int «size»Size = 1; string Namespace = "Toy"; }
        //- t/use.cpp
        int op = Toy::‹add›ADDrr;"#,
    );
    assert_eq!(project.hits("Inst type:tablegen path:inc"), ["t/Forms.inc:2"]);

    project.write("t/Root.td", "def Alone;");
    project.index();
    assert!(project.hits("Inst type:tablegen").is_empty());
}

#[test]
fn a_change_behind_an_included_file_is_seen() {
    let project = Project::indexed(
        "//- t/a.td\ninclude \"b.inc\"\nforeach n = sizes in def R#n;
        //- t/b.inc\ninclude \"c.inc\"\n//- t/c.inc\ndefvar sizes = [1];",
    );
    assert_eq!(records(&project), "R1");
    project.write("t/c.inc", "defvar sizes = [2, 3];");
    project.index();
    assert_eq!(records(&project), "R2 R3");
}

#[test]
fn an_included_file_is_part_of_the_block_around_it() {
    check_records(
        "if 1 then { include \"b.td\" include \"c.inc\"
        #ifdef FROM_C
          def R#b#c;
        #endif
        }
        //- t/b.td\ndefvar b = 1;\n//- t/c.inc\n#define FROM_C\ndefvar c = 2;",
        "R12",
    );
}
