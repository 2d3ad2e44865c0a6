//! Units of linking, and what they give.

use concord_model::{Analysis, Result};

/// Room for the deepest evaluation that the limits allow. Unused stack costs nothing.
pub const STACK_BYTES: usize = 256 << 20;

/// A hash that stands for some bytes.
pub type Digest = [u8; 16];

/// The digest of `bytes`.
pub fn digest(bytes: &[u8]) -> Digest {
    *blake3::hash(bytes).as_bytes().first_chunk().expect("a hash is longer")
}

/// Links the files of one family of languages, in one tree.
pub trait Linker: Send + Sync {
    /// The units that the tree has.
    fn units(&self) -> Vec<Unit>;

    /// The files that its language includes, and that are in it whatever their names suggest.
    fn adopted(&self) -> &[usize] {
        &[]
    }

    /// What `unit` gives, each with the position among its inputs of the file that it is for.
    /// This must be a pure function of the inputs' contents and of the unit's context.
    fn run(&self, unit: &Unit) -> Result<Vec<(usize, Contribution)>>;
}

/// A root file with all that it reads. Files are known by their index in the tree.
#[derive(Clone)]
pub struct Unit {
    /// The files that it may contribute to. The root is first.
    pub inputs: Vec<usize>,
    /// Of all else that it depends on, such as the macros in the headers that it sees. A large
    /// tree's lists of those would take gigabytes.
    pub context: Digest,
}

/// The symbols that a unit gives one file.
pub struct Contribution {
    /// It takes the place of the file's own symbols.
    pub is_whole: bool,
    pub analysis: Analysis,
}

impl Contribution {
    /// It adds no symbols, and says why.
    pub fn failure(cause: String) -> Self {
        Self { is_whole: false, analysis: Analysis::without_symbols(cause) }
    }
}
