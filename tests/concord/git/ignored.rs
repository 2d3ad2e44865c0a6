//! `--gitignore` keeps the files that git keeps.

use itertools::Itertools;

use crate::support::Project;

fn indexed_files(project: &Project, folder: &str) -> Vec<String> {
    assert_eq!(project.run(&["index", folder, "--gitignore", "--name", "t"]).status, 0);
    let files = project.site().get("/api/v1/projects/t/files").json();
    files.as_array().unwrap().iter().map(|path| path.as_str().unwrap()[3..].into()).collect()
}

#[test]
fn random_patterns_keep_what_git_keeps() {
    let patterns = [
        "*.{c,h}",
        "{a}",
        "*.c",
        "!*.c",
        "a*",
        "/a.c",
        "sub/",
        "!sub",
        "sub/*",
        "sub/**",
        "**/deep",
        "sub/**/a.c",
        "[[:digit:]]*",
        "[![:lower:]]*",
        "[[:punct:]]*",
        "[a-b].?",
        "[",
        r"[\]]",
        r"\[",
        r"[\!a]*",
        r"\#x",
        "#x",
        "a.c  ",
        r"b\ ",
        "*",
        "!*/",
        "A.C\r",
        "[]]",
        r"x\",
    ];
    let names = ["a.c", "B.H", "b.h", "1x", "{a}", "x.{c,h}", "[", "]", "#x", "b ", "!y"];
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..12 {
        let project = Project::new("");
        let mut paths = Vec::new();
        for folder in ["", "sub/", "sub/deep/"] {
            paths.extend(names.map(|name| format!("{folder}{name}")));
            let lines = random.choose_multiple(patterns, 3);
            project.write(&format!("up/{folder}.gitignore"), lines.join("\n"));
        }
        paths.iter().for_each(|path| project.write(&format!("up/{path}"), ""));
        project.git("up", "init -q");
        project.git("up", &format!("config core.ignoreCase {}", random.u8(..4) == 0));
        project.git("up", "add -f sub/deep/a.c");
        project.write("up/.git/info/exclude", random.choice(patterns).unwrap());
        let kept = project.git("up", "ls-files -z --cached --others --exclude-standard");
        assert_eq!(
            indexed_files(&project, "up"),
            kept.split_terminator('\0').sorted().collect_vec()
        );
    }
}

#[test]
fn patterns_reach_down_from_the_repository_s_root_and_no_further_than_it_does() {
    let project = Project::new(
        "//- .gitignore\n*.c\n//- up/.gitignore\n*.log\n*.inc\nbuild/\n//- up/sub/a.c\n//- up/sub/a.log\n\
         //- up/sub/own/b.log\n//- up/build/c.inc\n//- plain/.gitignore\n*.o\n//- plain/d.c\n//- plain/d.o\n",
    );
    project.git("up", "init -q");
    project.git("up/sub/own", "init -q");
    assert_eq!(indexed_files(&project, "up/sub"), ["a.c", "own/b.log"]);
    assert_eq!(indexed_files(&project, "up/build"), ["c.inc"]);
    assert_eq!(indexed_files(&project, "plain"), [".gitignore", "d.c"]);
}
