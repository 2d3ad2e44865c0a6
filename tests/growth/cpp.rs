//! The growth of linking and resolving C and C++.

use crate::measure::check_indexing;

/// `text` so many times, with each `@` as the number of the repetition.
fn numbered(count: usize, text: &str) -> String {
    (0..count).map(|n| text.replace('@', &n.to_string())).collect()
}

#[test]
fn headers_behind_one_that_all_files_share() {
    check_indexing(150, |count| {
        let files = "//- t/h@.h\n#pragma once\n#include \"base.h\"\n#define M@(x) int x##@;
            //- t/own@.h\n#pragma once\n#include \"all.h\"
            //- t/c@.cpp\n#include \"own@.h\"\nM@(v)\nBASE(w@)\n";
        format!(
            "//- t/base.h\n#pragma once\n#define BASE(x) int x;\n//- t/all.h\n{}{}",
            numbered(count, "#include \"h@.h\"\n"),
            numbered(count, files)
        )
    });
}
