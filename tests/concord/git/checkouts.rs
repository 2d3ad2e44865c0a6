//! The history of repositories of every shape, and of every owner.

use super::{column, long_text, messages, run_all, text_of};
use crate::support::Project;

#[test]
fn submodules_and_nested_repositories_have_their_own_history() {
    let project = Project::new("//- .lib/in.c\nint one;\n//- top/out.c\nint out;\n");
    let one = project.commit(".lib", "Inner one");
    project.commit("top", "Outer");
    project.git("top", "-c protocol.file.allow=always submodule add -q ../.lib lib");
    let adding = project.commit("top", "Add the module");
    project.write("top/lib/in.c", "int one;\nint two;\n");
    let two = project.commit("top/lib", "Inner two");
    project.commit("top", "Follow the module");
    for folder in ["top/deep/own", "bare/own"] {
        project.write(&format!("{folder}/n.c"), "int nested;\n");
        project.commit(folder, "Nested");
    }
    project.index();
    project.write("top/lib/in.c", "int later;\n");
    let later = project.commit("top/lib", "Not indexed");

    let site = project.site();
    assert_eq!(messages(&site, "top/lib/in.c"), ["Inner two", "Inner one"]);
    assert_eq!(messages(&site, "top/lib"), ["Inner two", "Inner one"]);
    assert_eq!(column(&site, "annotation", "top/lib/in.c", "revision"), [&one[..], &two]);
    assert_eq!(messages(&site, "top/deep/own/n.c"), ["Nested"]);
    assert_eq!(messages(&site, "bare/own/n.c"), ["Nested"]);
    assert!(site.get("/xref/top/lib/in.c").text().contains(&format!("in.c?r={two}")));
    for revision in [&one, &adding] {
        assert_eq!(site.get(&format!("/raw/top/lib/in.c?r={revision}")).text(), "int one;\n");
    }
    assert!(text_of(&site.main_of(&format!("/commit/top/?r={two}"))).contains("int two;"));
    assert_eq!(site.get(&format!("/raw/top/lib/in.c?r={later}")).status, 404);
    assert_eq!(project.hits("two hist:inner"), ["top/lib/in.c:2"]);
}

#[test]
fn a_log_follows_a_file_through_a_subtree_merge_and_a_branch_that_had_its_old_name() {
    let project = Project::new("//- t/out.c\nint out;\n");
    project.write(".lib/in.c", long_text("inner"));
    let written = project.commit(".lib", "Write");
    project.commit("t", "Outer");
    run_all(
        &project,
        "t",
        "fetch -q ../.lib trunk; merge -q -s ours --no-commit --allow-unrelated-histories FETCH_HEAD; \
         read-tree --prefix=lib/ -u FETCH_HEAD; commit -q -m Import; checkout -q -b side",
    );
    project.write("t/lib/in.c", long_text("inner") + "int side;\n");
    project.commit("t", "Side");
    run_all(&project, "t", "checkout -q trunk; mv lib/in.c lib/new.c; commit -q -m Rename");
    project.git("t", "merge -q -m Merge side");
    project.index();

    let site = project.site();
    assert_eq!(messages(&site, "t/lib/new.c"), ["Merge", "Rename", "Side", "Import", "Write"]);
    assert_eq!(site.get(&format!("/raw/t/lib/new.c?r={written}")).text(), long_text("inner"));
    let page = site.get("/api/v1/history?path=/t/lib/new.c&start=2&max=2").json();
    assert_eq!((&page["entries"][1]["message"], &page["total"]), (&"Import".into(), &5.into()));
    let page = site.get("/api/v1/history?path=/t/lib&start=1&max=1").json();
    assert_eq!((page["entries"].as_array().unwrap().len(), &page["total"]), (1, &4.into()));
}

#[test]
fn authors_are_mapped_and_old_text_is_decoded_in_checkouts_and_mirrors() {
    let project = Project::new("//- up/.mailmap\nProper <p@example.org> <tester@example.org>\n");
    project.write("up/a.c", b"// caf\xE9\n");
    // The second character has a byte that is also a line feed.
    project.write("up/wide.txt", b"\xFF\xFEa\0\x0A\x4E\n\0b\0\n\0c\0\n\0d\0\n\0");
    let first = project.commit("up", "First");
    project.write("up/wide.txt", b"\xFF\xFEa\0\x0A\x4E\n\0b\0\n\0X\0\n\0d\0\n\0");
    let second = project.commit("up", "Second");
    let entry =
        |name, key| format!("[[tree]]\nname = '{name}'\n{key} = 'up'\nencoding = 'latin1'\n");
    project.sync(&(entry("m", "git") + &entry("c", "path")));
    let site = project.site();
    for tree in ["m", "c"] {
        let file = format!("{tree}/a.c");
        assert_eq!(column(&site, "history", &file, "author"), ["Proper <p@example.org>"]);
        assert_eq!(column(&site, "annotation", &file, "author"), ["Proper"]);
        for query in ["a=true", &format!("r={first}")] {
            assert!(site.main_of(&format!("/xref/{file}?{query}")).contains("café"));
        }
        let blame = column(&site, "annotation", &format!("{tree}/wide.txt"), "revision");
        assert_eq!(blame, [&first[..], &first, &second, &first]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_has_history() {
    use std::os::unix::ffi::OsStrExt;

    let project = Project::new("//- t/a.c\n");
    let name = std::ffi::OsStr::from_bytes(b"caf\xE9.c");
    std::fs::write(project.path("t").join(name), "int a;\n").unwrap();
    let commit = project.commit("t", "Add");
    project.index();
    assert_eq!(messages(&project.site(), r"t/caf\xE9.c"), ["Add"]);
    assert_eq!(project.site().get(&format!("/raw/t/caf%5CxE9.c?r={commit}")).text(), "int a;\n");
}

#[test]
fn partial_and_shallow_clones_say_what_they_lack_and_are_not_written_to() {
    let project = Project::new("");
    project.write(".up/old.c", long_text("a"));
    project.commit(".up", "One");
    run_all(&project, ".up", "mv old.c a.c; commit -q -m Two; config uploadpack.allowFilter true");
    project.write(".up/a.c", long_text("b"));
    project.commit(".up", "Three");
    let url = format!("file://{}", project.path(".up").display());
    project.git("", &format!("clone -q --filter=blob:none {url} partial"));
    project.git("", &format!("clone -q --depth=1 {url} shallow"));
    let objects = project.git("partial", "count-objects -v");
    project.index();

    let site = project.site();
    assert_eq!(messages(&site, "partial/a.c"), ["Three", "Two", "One"]);
    assert!(site.main_of("/xref/partial/a.c?a=true").contains("is a partial clone"));
    assert_eq!(project.git("partial", "count-objects -v"), objects);
    assert!(site.main_of("/history/shallow/a.c").contains("from a shallow clone"));
    assert!(!site.main_of("/history/partial/a.c").contains("from a shallow clone"));
}

#[cfg(unix)]
#[test]
fn a_checkout_s_own_configuration_runs_nothing_and_changes_no_answer() {
    let project = Project::new("//- t/.gitattributes\n* diff=own filter=own\n");
    project.write("t/old.c", long_text("a"));
    project.commit("t", "One");
    project.git("t", "mv old.c a.c");
    project.write("t/a.c", long_text("a") + "int b;\n");
    let second = project.commit("t", "Two");
    let addresses =
        ["/history/t/a.c", "/history/t/", "/xref/t/a.c?a=true", &format!("/commit/t/?r={second}")];
    let pages = || {
        project.sync(
            "[[tree]]\nname = 't'\npath = 't'\ngitignore = true\n[[tree]]\nname = 'm'\ngit = 't'",
        );
        addresses.map(|address| project.site().main_of(address))
    };
    let before = pages();

    let program =
        super::script(&project, "program", &format!("touch {}", project.path("ran").display()));
    let programs = "core.fsmonitor core.pager pager.log pager.blame diff.external diff.own.command \
        diff.own.textconv filter.own.clean filter.own.smudge gpg.program uploadpack.packObjectsHook";
    for key in programs.split_whitespace() {
        project.git("t", &format!("config {key} {program}"));
    }
    let settings = "log.showSignature true,log.follow true,log.showRoot false,color.ui always,\
        diff.orderFile none,diff.renames false,blame.ignoreRevsFile none,format.pretty oneline,\
        i18n.logOutputEncoding UTF-16,core.fsyncObjectFiles true,log.diffMerges off";
    settings.split(',').for_each(|setting| _ = project.git("t", &format!("config {setting}")));
    std::fs::remove_dir_all(project.index_folder()).unwrap();
    assert_eq!(pages(), before);
    assert_eq!(project.tree_names(), ["m", "t"]);
    assert!(!project.path("ran").exists());
}

#[test]
fn neither_the_owner_nor_the_user_s_configuration_and_variables_matter() {
    let project =
        Project::new("//- t/a.c\nint a;\n//- config\n[diff]\norderFile = none\n[log]\ndate = x\n");
    project.commit("t", "Add quokkas");
    project
        .write("concord.toml", "[[tree]]\nname = 'c'\npath = 't'\n[[tree]]\nname = 'm'\ngit = 't'");
    let run = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        command.env("GIT_CONFIG_GLOBAL", project.path("config"));
        // The first is git's own switch for a repository that belongs to another user.
        let names =
            "TEST_ASSUME_DIFFERENT_OWNER DIR GLOB_PATHSPECS OBJECT_DIRECTORY QUARANTINE_PATH TRACE";
        command.envs(names.split(' ').map(|name| (format!("GIT_{name}"), "1")));
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    run(&["sync"]);
    assert_eq!(run(&["search", "int hist:quokkas"]), "c/a.c:1:int a;\nm/a.c:1:int a;\n");
}

#[test]
fn a_repository_that_git_refuses_is_indexed_and_says_why_it_has_no_history() {
    let project = Project::new("//- t/a.c\nint a;\n//- new/a.c\n");
    project.commit("t", "Add");
    project.write("t/.git/config", "[broken");
    project.git("new", "init -q");
    let outcome = project.run(&["index", "t", "new"]);
    assert!(
        outcome.out.contains("t lacks history: git cat-file: bad config line"),
        "{}",
        outcome.out
    );
    assert!(outcome.status == 0 && !outcome.out.contains("new lacks"));
    assert!(project.site().main_of("/history/t/").contains("bad config line"));
}

#[test]
fn a_request_reads_only_so_much_from_git() {
    use concord_indexer::limits::{BLAME_LINES, HISTORY_BYTES};

    let project = Project::new("");
    project.write("t/large.bin", vec![0; HISTORY_BYTES as usize + 1]);
    project.write("t/long.txt", "\n".repeat(BLAME_LINES + 1));
    let commit = project.commit("t", "Add");
    project.git("t", "rm -q large.bin");
    project.index();
    let site = project.site();
    assert_eq!(site.get(&format!("/raw/t/large.bin?r={commit}")).status, 200);
    assert!(
        site.main_of(&format!("/xref/t/large.bin?r={commit}")).contains("one request may read")
    );
    assert!(site.main_of("/xref/t/long.txt?a=true").contains("has no blame"));
}
