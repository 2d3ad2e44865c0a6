//! The sorts of file that `is:` and the ranking tell apart.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// What a file is, as `is:` and the ranking see it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Traits: u8 {
        const TEST = 1;
        const GENERATED = 2;
        const VENDORED = 4;
    }
}
