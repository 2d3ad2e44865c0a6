//! Keeps a fault in a language's code from ending a run.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The stages of a run in which a language's code, or what it gave, may panic.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Analysis,
    /// Finding the units of linking in a tree.
    Planning,
    Linking,
    /// Joining what the units gave one file.
    Merging,
}

/// Does `work`. If that panics, gives the cause to put in a note.
pub fn guarded<T>(stage: Stage, work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        let what = match stage {
            Stage::Analysis => "the analyser failed",
            Stage::Planning => "linking failed for all files of this language",
            Stage::Linking | Stage::Merging => "linking failed",
        };
        format!("{what}; please report it")
    })
}

/// Lets a test's file ask for a panic, with words such as `panic in Linking`.
#[cfg(test)]
pub fn inject(stage: Stage, text: &str) {
    assert!(!text.contains(&format!("panic in {stage:?}")));
}
