//! Queries, ranking, folding and paging.

use std::time::Duration;

use concord_search::{Deadline, Fold, Options, Paging, Query};
use itertools::Itertools;

use crate::support::Project;

#[track_caller]
fn check(project: &Project, query: &str, expected: &str) {
    assert_eq!(project.hits(query).iter().sorted().join(" "), expected, "{query}");
}

#[test]
fn fields_and_filters() {
    let project = Project::indexed(
        r#"//- t/a.cpp
        namespace isd { enum { Add }; } // Add them
        int x = isd::Add, Adder;
        auto s = "Add";
        //- t/test/b.ll
        ; add
        declare void @llvm.add.f16()
        //- u/c.td
        def add : Node<"isd::Add">;
        "#,
    );
    check(&project, "defs:Add", "t/a.cpp:1");
    check(&project, "defs:isd::Add kind:enumerator", "t/a.cpp:1");
    check(&project, "defs:other::Add OR (defs:Add kind:class)", "");
    check(&project, "defs:Add*", "t/a.cpp:1 t/a.cpp:2");
    check(&project, "refs:Add", "t/a.cpp:1 t/a.cpp:2 u/c.td:1");
    check(&project, "refs:f16 refs:llvm.add.f16", "t/test/b.ll:2");
    check(&project, "add in:comment", "t/a.cpp:1 t/test/b.ll:1");
    check(&project, "add in:string -tree:u", "t/a.cpp:3");
    check(&project, "add case:yes -is:test", "u/c.td:1");
    check(&project, "add (type:tablegen OR path:*.LL) NOT f16", "u/c.td:1");
}

#[test]
fn definitions_come_first_then_exact_case_then_ordinary_code() {
    let project = Project::indexed(
        "//- t/a/other_case.c\n// ROUND
        //- t/b/test/use.c\n// round 1
        //- t/c/vendor/use.c\n// round 2
        //- t/d/use.c\n// round 3
        //- t/e/test/definition.c\nint round;",
    );
    let folders = project.rows("round", Fold::Off).iter().map(|row| &row.path[..1]).join("");
    assert_eq!(folders, "edcba");
}

/// Lesser namesakes come first by path, and the header that everyone includes has a field of the name.
const NAMESAKES: &str = "//- t/a/demo.cpp\nint Value = 1; int Ref; static void walk() {}
    //- t/b/Json.h\nnamespace json { class Value {}; class Ref; }
    //- t/c/Base.h\nstruct Option { int Value; }; namespace ir { class Value; }
    //- t/d/Value.h\n#include \"c/Base.h\"\nnamespace ir { class Value {}; void walk(); }
    //- t/e/Walk.cpp\n#include \"d/Value.h\"\nvoid ir::walk() { ir::Value v; }
    //- t/f/one.cpp\n#include \"d/Value.h\"\nvoid one(ir::Value v) { ir::walk(); }
    //- t/f/two.cpp\n#include \"d/Value.h\"\nvoid two(ir::Value v) { ir::walk(); }
    //- t/f/three.cpp\n#include \"b/Json.h\"\njson::Value three();
    //- t/a/test/mock.cpp\nstruct Ref {};
    //- t/z.txt\nRef
    //- t/g/Ref.h\nstruct Ref {};";

#[test]
fn golden_queries_lead_with_the_definition_that_is_used_most() {
    let project = Project::indexed(NAMESAKES);
    for (query, first) in [
        ("Value", "d/Value.h b/Json.h"),
        ("defs:Value", "d/Value.h b/Json.h"),
        ("refs:Value -path:d/", "b/Json.h"),
        ("walk", "e/Walk.cpp a/demo.cpp"),
        ("Ref", "g/Ref.h a/demo.cpp b/Json.h z.txt a/test/mock.cpp"),
    ] {
        let paths = project.rows(query, Fold::Off).iter().map(|row| &row.path).join(" ");
        assert!(paths.starts_with(first), "{query}: {paths}");
    }
    assert!(project.run(&["def", "Value"]).out.starts_with("t/d/Value.h:2:"));
}

#[test]
fn a_row_shows_its_definition_however_many_hits_come_before() {
    let header = |top: &str| format!("{top}{}class Late {{}};\n// Late\n", "// Late\n".repeat(30));
    let (old, new) = (header("\n\n"), header(""));
    let project = Project::indexed(&format!("//- v1/a.h\n{old}//- v2/a.h\n{new}"));
    let row = &project.site().api("search?q=Late&lines=3")["files"][0];
    let lines = row["lines"].as_array().unwrap().iter();
    let lines = lines.map(|line| format!("{} {}", line["line"], line["kind"])).join(", ");
    assert_eq!(lines, r#"1 null, 2 null, 31 "class""#);
    assert_eq!(row["copies"][0]["lines"].to_string(), "[3,4,33]");
}

#[test]
fn copies_fold() {
    let project = Project::indexed(
        "//- v1/lib/a.c\nint same;\n//- v2/lib/a.c\nint same;\n//- v3/x/lib/a.c\n\nint same;\n\
         //- v4/lib/a.c\nlong same;\n//- v4/lib/b.c\n\n\nint same;\n",
    );
    let sizes =
        |fold| project.rows("same", fold).iter().map(|row| 1 + row.copies.len()).collect_vec();
    assert_eq!(sizes(Fold::Off), [1; 5]);
    assert_eq!(sizes(Fold::Identical), [1, 1, 1, 2]);
    assert_eq!(sizes(Fold::Similar), [1, 1, 3]);
    let moved = project.rows("same", Fold::Similar).remove(2).copies.remove(0);
    assert_eq!((&moved.tree[..], moved.identical, moved.lines), ("v2", false, vec![1]));
}

#[test]
fn pages_neither_overlap_nor_skip() {
    let project = Project::new("");
    for (tree, file) in (0..3).cartesian_product(0..20) {
        let text = ["int a->b;", "A->B", "a b"][file % 3];
        project.write(&format!("t{tree}/f{file}.c"), format!("// {}\n{text}", (tree + file) / 2));
    }
    project.index();
    let engine = project.engine();
    for (query, fold) in
        ["a", "a->b"].into_iter().cartesian_product([Fold::Off, Fold::Identical, Fold::Similar])
    {
        let all = project.rows(query, fold);
        let (query, options) =
            (Query::parse(query).unwrap(), Options { fold, ..Options::default() });
        let (mut paged, mut next) = (Vec::new(), Some(0));
        while let Some(offset) = next {
            let paging = Paging { offset, limit: 7, exact_count: true };
            let page = engine.search(&query, &options, paging).unwrap();
            assert_eq!((page.total_files, page.total_is_exact), (all.len(), true));
            next = page.next_offset;
            paged.extend(page.files);
        }
        assert_eq!(paged, all);
    }
}

#[test]
fn a_search_that_runs_out_of_time_says_so() {
    let engine = Project::indexed("//- t/a.c\nint a;").engine();
    let options = Options { deadline: Deadline::after(Duration::ZERO), ..Options::default() };
    let page = engine.search(&Query::parse("a").unwrap(), &options, Paging::default()).unwrap();
    assert_eq!((page.complete, page.total_is_exact), (false, false));
}

#[test]
fn a_long_line_is_a_window_around_its_hit() {
    let project = Project::new("");
    project.write("t/a.txt", format!("{0} needle {0}", "é ".repeat(5000)));
    project.index();
    let line = project.rows("needle", Fold::Off).remove(0).lines.remove(0);
    assert!(line.text.len() <= 1000);
    assert_eq!(&line.text[line.ranges[0].clone()], "needle");
}

#[test]
fn many_large_patterns_are_refused_and_a_line_of_hits_is_bounded() {
    let project = Project::new("");
    project.write("t/a.c", format!("{} // a\na\n", "a".repeat(150_000)));
    project.index();
    let patterns: String = (0..60).map(|number| format!("/\\w{{100}}{number}/ ")).collect();
    project.run(&["search", &patterns]).assert_refused("more than 64 MiB");
    let (engine, options) =
        (project.engine(), Options { line_bytes: usize::MAX, ..Options::default() });
    let row =
        engine.rows(&Query::parse("/a/").unwrap(), &options).unwrap().next().unwrap().unwrap();
    assert_eq!(row.lines[0].ranges.len(), 100_000);
    assert_eq!(project.hits("/a/"), ["t/a.c:1", "t/a.c:2"]);
    assert_eq!(project.hits("/a/ in:comment"), ["t/a.c:1"]);
}

#[test]
fn word_boundaries_hold_beside_letters_of_any_script() {
    let project = Project::indexed("//- t/a.txt\néab\nab é\n\nabé\nab\n");
    assert_eq!(project.hits(r"/\b[a-c]{2}\b/"), ["t/a.txt:2", "t/a.txt:5"]);
}

#[test]
fn files_tried_ahead_of_their_turn_keep_their_order() {
    let project = Project::new("");
    for (tree, file) in itertools::iproduct!(["a", "b"], 0..300) {
        let mark = if file % 37 == 0 { "<<" } else { "<" };
        project.write(
            &format!("{tree}/{file:03}.txt"),
            format!("{mark} {}\n{tree}{}\n", file, file % 2),
        );
    }
    project.index();
    let rows = project.rows("/<{2}/", Fold::Similar);
    let found: Vec<_> = rows.iter().map(|row| (row.path.clone(), row.copies.len())).collect();
    assert_eq!(
        found,
        (0..300).step_by(37).map(|file| (format!("{file:03}.txt"), 1)).collect::<Vec<_>>()
    );
}

#[test]
fn words_are_found_in_text_that_has_no_spaces() {
    let project = Project::indexed(
        "//- t/a.c
        // この関数は設定ファイルを読み込みます
        // 先にloadConfigを呼ぶこと
        // 请调用preloadConfig函数, loadConfig를 호출, เรียกที่loadConfig
        int 設定値, load設定;
        //- t/b.c
        // 設、定
        int 設定;
        ",
    );
    assert_eq!(project.hits("設定"), ["t/b.c:2", "t/a.c:1", "t/a.c:4"]);
    check(&project, "ファイル", "t/a.c:1");
    check(&project, "LOADCONFIG", "t/a.c:2 t/a.c:3");
    check(&project, "loadConfigを", "t/a.c:2");
    check(&project, "Config OR oadConfigを OR にload", "");
    check(&project, "pre*fig", "t/a.c:3");
    check(&project, "読*ます OR load*呼", "t/a.c:1 t/a.c:2");
    check(&project, "int -loadConfig", "t/b.c:2");
    // An identifier is whole in any script.
    check(&project, "refs:設定 OR refs:load OR refs:loa?", "t/b.c:2");
    let site = project.site();
    for (word, files) in [("loadconfig", 1), ("preload*", 1), ("設定", 2), ("config", 0)] {
        let answer = site.get(&format!("/api/v1/search?full={word}")).json();
        assert_eq!(answer["results"].as_object().unwrap().len(), files, "{word}");
    }
}

#[test]
fn paths_go_by_characters_and_ignore_case_in_any_script() {
    let project = Project::indexed("//- Ü/Документы/a.txt\nx\n//- t/b\\xc3.txt\nx\n");
    for glob in ["дОКУМЕНТЫ/*", "?окументы/?.txt", "[в-е]ок*", "{док,z}*", "*Ы/a.TXT"]
    {
        check(&project, &format!("x path:{glob}"), "Ü/Документы/a.txt:1");
    }
    check(&project, "x tree:[Ä-Ü] path:ДОК", "Ü/Документы/a.txt:1");
    check(&project, "x path:док* case:yes", "");
    check(&project, r"x path:*\\xc3.txt", r"t/b\xc3.txt:1");
    let engine = project.engine();
    let found = engine.find_files("докТЫa", &engine.trees_named(&[]).unwrap(), 5);
    assert_eq!(found.iter().map(|file| file.path).collect_vec(), ["Документы/a.txt"]);
}
