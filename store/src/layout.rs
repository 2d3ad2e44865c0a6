//! The key of each thing in an index.

use strum::EnumIter;

/// The one object that is ever replaced, with its spare.
pub const MANIFEST: &str = "manifest.json";
/// A copy, from which a damaged manifest is restored.
pub const SPARE_MANIFEST: &str = "manifest.spare";
/// The folder of the git mirrors.
pub const MIRRORS: &str = "mirrors";

/// Names a pack, a catalog or a part of the terms. No two of an index share a number.
pub type PartId = u64;

/// Where the parts of one kind are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, EnumIter)]
pub enum Area {
    Packs,
    Terms,
    Catalogs,
}

impl Area {
    /// The key that its parts are under.
    pub fn key(self) -> &'static str {
        match self {
            Self::Packs => "packs",
            Self::Terms => "terms",
            Self::Catalogs => "catalogs",
        }
    }

    /// The key of one part, which is an object or has several under it.
    pub fn part(self, id: PartId) -> String {
        format!("{}/{id}", self.key())
    }
}
