//! The numbers by which the layers know things.

use serde::{Deserialize, Serialize};

/// A row of the table of languages. The store keeps it, and cannot tell what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LanguageId(pub u8);
