//! The words by which tests name what other languages define.

use strum::{EnumString, IntoStaticStr};

/// One sort of such words. Each is a scope that no code can name, so `add` in assembly is never
/// taken for `add` in C++.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
pub enum Vocabulary {
    /// An instruction, in assembly.
    #[strum(serialize = "[mnemonic]")]
    Mnemonic,
    /// `arith.addi`, in MLIR.
    #[strum(serialize = "[operation]")]
    Operation,
    /// `!llvm.ptr`, without its sign.
    #[strum(serialize = "[type]")]
    Type,
    /// `#arith.fastmath`, without its sign.
    #[strum(serialize = "[attribute]")]
    Attribute,
    /// An option on a command line, without its dashes.
    #[strum(serialize = "[flag]")]
    Flag,
    /// A pass, in a pipeline or as a flag.
    #[strum(serialize = "[pass]")]
    Pass,
}

impl Vocabulary {
    /// The name of its scope.
    pub fn scope(self) -> &'static str {
        self.into()
    }

    /// The one that has this scope.
    pub fn of_scope(scope: &str) -> Option<Self> {
        scope.parse().ok()
    }

    /// The one that a qualified name is in.
    pub fn of_name(qualified: &str) -> Option<Self> {
        Self::of_scope(qualified.trim_start_matches("::").split_once("::")?.0)
    }

    /// Whether its words stand in `RUN:` lines, which a test in any language may have.
    pub fn is_in_commands(self) -> bool {
        matches!(self, Self::Flag | Self::Pass)
    }
}
