//! The two environments that git runs in. In neither can it ask a question.

use std::env;
use std::process::Command;

/// These would point git at another repository, as in a hook, or change what its arguments mean.
const MISLEADING_VARIABLES: [&str; 17] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// Git with the user's configuration, whose credentials, keys and proxies a fetch needs.
pub fn configured() -> Command {
    let mut command = git(&[
        // Only a pack that is kept whole shows progress, and silence is taken for a hang.
        "fetch.unpackLimit=1",
        // The graph makes it quick to tell whether a tree reaches a commit.
        "fetch.writeCommitGraph=true",
        "gc.writeCommitGraph=true",
        "gc.autoDetach=false",
        // A reflog would keep dropped commits.
        "core.logAllRefUpdates=false",
    ]);
    for variable in MISLEADING_VARIABLES {
        command.env_remove(variable);
    }
    // With no terminal, ssh and git would ask in a window. Whoever requires that program has
    // made it answer by itself.
    if env::var_os("SSH_ASKPASS_REQUIRE").is_none() {
        command.env_remove("SSH_ASKPASS").env("SSH_ASKPASS_REQUIRE", "never");
    }
    command.envs(COMMON_VARIABLES).env("GCM_INTERACTIVE", "never");
    command
}

/// Git that only reads, with none of the user's configuration or variables.
///
/// The repository's own configuration cannot be switched off, and may be a stranger's. So each
/// setting that would run a program, or change an answer, is overridden here or by an option.
pub fn isolated() -> Command {
    let mut command = git(&[
        "diff.algorithm=myers",
        "diff.orderFile=/dev/null",
        "diff.relative=false",
        "diff.renameLimit=1000",
        "i18n.logOutputEncoding=UTF-8",
        "log.follow=false",
        "mailmap.file=/dev/null",
    ]);
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"GIT_") && name != "GIT_EXEC_PATH" {
            command.env_remove(name);
        }
    }
    command.envs(COMMON_VARIABLES).envs([
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        // This stops the fetches of a git too old to know GIT_NO_LAZY_FETCH.
        ("GIT_ALLOW_PROTOCOL", ""),
        // Grafts and replacements could put any commit into a tree's history.
        ("GIT_GRAFT_FILE", ""),
        ("GIT_NO_REPLACE_OBJECTS", "1"),
    ]);
    command
}

const COMMON_VARIABLES: [(&str, &str); 3] =
    [("GIT_NO_LAZY_FETCH", "1"), ("GIT_TERMINAL_PROMPT", "0"), ("LC_ALL", "C")];

/// With these, git runs no monitor, hook or gpg, and quotes no path.
const COMMON_SETTINGS: [&str; 4] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "log.showSignature=false",
];

fn git(settings: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(["--no-pager", "--literal-pathspecs"]);
    for setting in COMMON_SETTINGS.iter().chain(settings) {
        command.args(["-c", setting]);
    }
    command
}
