//! What a diff and a commit's page say of each kind of change.

use itertools::Itertools;

use super::{long_text, run_all, text_of};
use crate::support::Project;

/// The signs and the lines of a diff between two C files, with markup made short.
fn lines(old: &str, new: &str) -> String {
    let project = Project::new("");
    project.write("old/a.c", old);
    project.write("new/a.c", new);
    project.index();
    let page = project.site().main_of("/diff/new/a.c?r1=/old/a.c&r2=/new/a.c&format=u");
    let page = page.replace("<mark>", "[").replace("</mark>", "]");
    let colours = regex::Regex::new(r#"<span class="(k|c|n|str)">([^<]*)</span>"#).unwrap();
    let page = colours.replace_all(&page, "$1{$2}");
    let rows = page.lines().filter_map(|row| row.split_once("<td class=\"sign"));
    rows.map(|(_, row)| text_of(&format!("<{row}"))).join("\n")
}

#[test]
fn a_changed_line_has_a_sign_colours_and_marks_on_the_words_that_differ() {
    assert_eq!(
        lines("return f(\"<é>\", 1); // old way\n", "return g(\"<é>\", 1); // new way\n"),
        "−k{return} [f](str{&#34;&#60;é&#62;&#34;}, n{1}); c{// }[old]c{ way}\n\
         +k{return} [g](str{&#34;&#60;é&#62;&#34;}, n{1}); c{// }[new]c{ way}"
    );
    // A line that came above a changed one is all new.
    assert_eq!(
        lines("call(alpha, beta);\n", "fresh;\ncall(alpha, gamma);\n"),
        "−call(alpha, [beta]);\n+fresh;\n+call(alpha, [gamma]);"
    );
}

#[test]
fn a_comment_keeps_its_colour_though_its_start_is_left_out() {
    let text = |last| format!("/*\n{}{last} int */ int\n", "\n".repeat(9));
    assert!(lines(&text("a"), &text("b")).ends_with("+[b]c{ int */} k{int}"));
}

#[test]
fn a_commit_says_what_its_lines_do_not_show() {
    let project =
        Project::new("//- t/ends.c\nint a;\nint b;\n//- t/run.sh\ntrue\n//- t/last.c\nx\n");
    project.write("t/old.c", long_text("a"));
    project.write("t/logo.png", b"\0one");
    project.write("t/gone.bin", b"\0");
    let first = project.commit("t", "Add");
    run_all(&project, "t", "mv old.c new.c; rm -q gone.bin");
    project.write("t/ends.c", "int a;\r\nint b;\r\n");
    project.write("t/logo.png", b"\0three");
    project.write("t/last.c", "x");
    project.write("t/void.c", "");
    run_all(&project, "t", "add -A; update-index --chmod=+x run.sh; commit -q -m Change");
    project.index();
    let site = project.site();
    let page = site.main_of("/commit/t/");
    let said = page.lines().filter(|row| row.contains("\"notice\"") || row.contains("\"same\""));
    assert_eq!(
        said.map(text_of).collect_vec(),
        [
            "The line ends changed from LF to CRLF.",
            "Otherwise, the two have the same text.",
            "A binary file of 1 B was deleted.",
            "The last line lost its line end.",
            "The file is binary, and it changed, from 4 B to 6 B.",
            "Renamed from old.c to new.c.",
            "Otherwise, the two have the same text.",
            "The file&#39;s mode changed.",
            "Otherwise, the two have the same text.",
            "The file is empty.",
        ]
    );
    for (path, remark) in
        [("ends.c", "from LF to CRLF"), ("logo.png", "is binary"), ("new.c", "Renamed from old.c")]
    {
        let address = format!("/diff/t/{path}?r1=/t/{path}@{first}&r2=/t/{path}");
        assert!(site.main_of(&address).contains(remark), "{path}");
        let as_text = site.get(&format!("{address}&format=t"));
        assert!(as_text.text().contains(remark), "{path}");
    }
}

#[test]
fn a_merge_counts_the_files_that_it_brought() {
    let project = Project::new("//- t/lib/a.c\nint a;\n");
    project.commit("t", "Start");
    project.git("t", "checkout -q -b side");
    for path in ["t/lib/b.c", "t/lib/c.c", "t/d.c"] {
        project.write(path, path);
    }
    let side = project.commit("t", "Side");
    project.git("t", "checkout -q trunk");
    project.write("t/lib/a.c", "int b;\n");
    project.commit("t", "Trunk");
    project.git("t", "merge -q -m Merge side");
    project.index();
    let site = project.site();
    for (folder, count) in [("", "3"), ("lib/", "2")] {
        let log = site.main_of(&format!("/history/t/{folder}"));
        let row = log.lines().find(|row| row.contains(">Merge<")).unwrap();
        assert_eq!(text_of(row.split("<td>").nth(2).unwrap()), count);
    }
    let page = text_of(&site.main_of("/commit/t/"));
    assert!(page.contains("3 files. It merges") && page.contains(&format!(" and {side:.10}, ")));
}
