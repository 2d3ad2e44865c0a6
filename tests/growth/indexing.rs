//! The growth of an index run.

use crate::measure::check_indexing;

#[test]
fn files_cost_in_proportion() {
    check_indexing(50, |files| {
        (0..files)
            .map(|n| format!("//- t/{n}.c\nint number_{n}(void) {{ return {n}; }}\n"))
            .collect()
    });
}
