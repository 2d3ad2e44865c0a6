//! Chooses, among the definitions of a flag, those of the program that is given it.

use concord_model::{Basis, Categories, Result};
use itertools::Itertools;

use crate::resolve::{Codebase, Decl, Meaning, SourceFile, sort_for_test, words_named};
use crate::vocabulary::Vocabulary;

/// Each folder in one of these is a program.
const PROGRAM_FOLDERS: [&str; 4] = ["tools", "utils", "examples", "unittests"];

/// How well a flag's definition fits the program, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It is in that program's folder.
    Own,
    /// It is in a table of options, in the project that has the program's name.
    Project,
    /// It is in a library of the program's project, whose options a program gets by linking it.
    Library,
    /// It is in a table or a library that the program may borrow.
    Borrowed,
}

/// What a flag means.
pub struct Flag {
    pub meaning: Meaning,
    /// Nothing shows that the program has such a flag.
    pub is_borrowed: bool,
}

/// The flag `name` that `test` gives to `program`. `rest` is the line from `name` on.
pub fn flag(
    codebase: &dyn Codebase,
    test: SourceFile,
    program: &str,
    name: &str,
    rest: &str,
) -> Result<Flag> {
    // As in `-Werror=shadow`, `-std=`, `-entry:`, `-debug` and the `-O` of `-O2`.
    let whole = rest.split([' ', '\t', '"', '\'']).next().unwrap_or(name);
    let with_sign = whole.get(..=name.len()).filter(|start| start.ends_with(['=', ':']));
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut found = Vec::new();
    for spelling in [whole].into_iter().chain(with_sign).chain([name, stem]).dedup() {
        for decl in words_named(codebase, test, Vocabulary::Flag, spelling)? {
            let fit = fit(codebase, test, &decl, program);
            found.extend(fit.map(|fit| (fit, spelling.len(), decl)));
        }
    }
    let found = found.into_iter().min_set_by_key(|&(fit, ..)| fit);
    let is_borrowed = found.first().is_none_or(|&(fit, ..)| fit == Fit::Borrowed);
    // A table may hold a second set of options in Microsoft's style, for one mode of its program.
    let (slashed, usual): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| takes_slash(&it.2));
    let longest = |set: Vec<_>| set.into_iter().max_set_by_key(|&(_, length, _)| length);
    let found = [usual, slashed].into_iter().flat_map(longest).collect_vec();
    let is_certain = !is_borrowed && matches!(found[..], [(_, length, _)] if length >= name.len());
    let basis = if is_certain { Basis::Resolved } else { Basis::Name };
    let mut decls = found.into_iter().map(|(.., decl)| decl).collect_vec();
    sort_for_test(codebase, test, &mut decls);
    Ok(Flag { meaning: Meaning::new(decls, basis), is_borrowed })
}

fn takes_slash(flag: &Decl) -> bool {
    let mut spellings = flag.step.iter().flat_map(|step| &step.spellings);
    spellings.any(|spelling| spelling.contains("::/"))
}

/// `None` if the flag is another program's.
fn fit(codebase: &dyn Codebase, test: SourceFile, flag: &Decl, program: &str) -> Option<Fit> {
    let file = codebase.file(flag.file());
    // `%clang_cc1` is clang, and `ld.lld` is lld.
    let names = program.rsplit('/').next().unwrap_or(program).split(['%', '_', '.']).collect_vec();
    let mut below =
        file.folders().skip_while(|it| !PROGRAM_FOLDERS.contains(it)).skip(1).peekable();
    if flag.step.is_some() && file.categories.contains(Categories::TEST) {
        None
    } else if flag.step.is_none() && file.folders().last().is_some_and(|own| names.contains(&own)) {
        Some(Fit::Own)
    } else if below.peek().is_some() {
        below.any(|folder| names.contains(&folder)).then_some(Fit::Own)
    } else if flag.step.is_none() {
        if is_in_project(codebase, file, &names) {
            return Some(Fit::Library);
        }
        // Any other program is likely the system's, as `grep` is.
        let is_built = program.starts_with('%') || is_in_project(codebase, test, &names);
        (is_built || file.folders().next() == test.folders().next()).then_some(Fit::Borrowed)
    } else if file.folders().any(|folder| names.iter().any(|name| name.starts_with(folder))) {
        Some(Fit::Project)
    } else {
        program.starts_with('%').then_some(Fit::Borrowed)
    }
}

/// Whether a folder above `file` holds the program with these `names`, as `llvm` holds `tools/llc`,
/// or the outermost is part of its name, as `bolt` is of `llvm-bolt`.
fn is_in_project(codebase: &dyn Codebase, file: SourceFile, names: &[&str]) -> bool {
    let mut words = names.iter().flat_map(|name| name.split('-'));
    let ends = file.path.match_indices('/').map(|(slash, _)| slash + 1);
    let holds_program = |above: &str| {
        let mut places = PROGRAM_FOLDERS.iter().cartesian_product(names);
        places.any(|(all, name)| codebase.has_path(file.tree, &format!("{above}{all}/{name}/")))
    };
    file.folders().next().is_some_and(|project| words.contains(&project))
        || [0].into_iter().chain(ends).any(|end| holds_program(&file.path[..end]))
}
