//! The sorts of file that `is:` and the ranking tell apart.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// What a file is, as `is:` and the ranking see it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Categories: u8 {
        /// It is, or serves, a test.
        const TEST = 1;
        /// A program wrote it.
        const GENERATED = 2;
        /// It is a copy of another project's file.
        const VENDORED = 4;
    }
}
