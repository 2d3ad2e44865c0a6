//! The languages that Concord tells apart, one row each.

use concord_model::LanguageId;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, FromRepr, IntoEnumIterator};

use crate::syntax::{self, Syntax};

/// Stored in the index by position: add new languages at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumIter, FromRepr)]
pub enum Language {
    Plain,
    /// A symbolic link. Its content is its target.
    Link,
    C,
    Cpp,
    TableGen,
    Llvm,
    Mlir,
    Assembly,
    CMake,
    Python,
    Shell,
    Rust,
    Go,
    Java,
    JavaScript,
    TypeScript,
    Json,
    Yaml,
    Markdown,
    Xml,
    /// A git submodule. Its content is its commit.
    Submodule,
    Tsx,
}

struct Row {
    /// What `type:` accepts. The first is the usual one.
    names: &'static [&'static str],
    /// Extensions with their dot, and whole file names, in lower case.
    files: &'static [&'static str],
    syntax: &'static Syntax,
}

impl Language {
    #[rustfmt::skip]
    fn row(self) -> Row {
        let row = |names, files, syntax| Row { names, files, syntax };
        match self {
            Self::Plain => row(&["plain", "text", "file"], &[], &syntax::PLAIN),
            Self::Link => row(&["link"], &[], &syntax::PLAIN),
            Self::Submodule => row(&["submodule"], &[], &syntax::PLAIN),
            Self::C => row(&["c"], &[".c"], &syntax::CPP),
            Self::Cpp => row(&["cxx", "cpp", "c++"], &[
                ".cpp", ".h", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".inc", ".def",
                ".gen", ".inl", ".ipp", ".tcc", ".tpp", ".cppm", ".ixx", ".txx", ".cu", ".cuh", ".hip",
                ".mm", ".m", ".cl", ".clcpp", ".hlsl",
            ], &syntax::CPP),
            Self::TableGen => row(&["tablegen", "td"], &[".td"], &syntax::TABLEGEN),
            Self::Llvm => row(&["llvm", "ll", "ir"], &[".ll", ".mir"], &syntax::LLVM),
            Self::Mlir => row(&["mlir"], &[".mlir"], &syntax::MLIR),
            Self::Assembly => row(&["asm"], &[".s", ".asm"], &syntax::ASSEMBLY),
            Self::CMake => row(&["cmake"], &[".cmake", "cmakelists.txt"], &syntax::CMAKE),
            Self::Python => row(&["python", "py"], &[".py", ".pyi"], &syntax::PYTHON),
            Self::Shell => row(&["sh", "shell"], &[".sh", ".bash", ".ksh", ".zsh"], &syntax::SHELL),
            Self::Rust => row(&["rust", "rs"], &[".rs"], &syntax::RUST),
            Self::Go => row(&["go", "golang"], &[".go"], &syntax::GO),
            Self::Java => row(&["java"], &[".java"], &syntax::JAVA),
            Self::JavaScript => row(&["javascript", "js"], &[".js", ".mjs", ".cjs", ".jsx"], &syntax::JAVASCRIPT),
            Self::TypeScript => row(&["typescript", "ts"], &[".ts", ".mts", ".cts"], &syntax::JAVASCRIPT),
            Self::Tsx => row(&["tsx"], &[".tsx"], &syntax::JAVASCRIPT),
            Self::Json => row(&["json"], &[".json"], &syntax::JSON),
            Self::Yaml => row(&["yaml"], &[".yaml", ".yml"], &syntax::YAML),
            Self::Markdown => row(&["markdown", "md"], &[".md"], &syntax::PLAIN),
            Self::Xml => row(&["xml", "html"], &[".xml", ".html"], &syntax::XML),
        }
    }

    /// The number by which an index stores it.
    pub fn id(self) -> LanguageId {
        LanguageId(self as u8)
    }

    /// A language that only a later version knows is plain text.
    pub fn from_id(id: LanguageId) -> Self {
        Self::from_repr(id.0.into()).unwrap_or(Self::Plain)
    }

    pub fn of_path(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
        let claims = |file: &&str| *file == extension || *file == name;
        // The standard library's headers, such as `include/vector`, have no extension.
        let is_header = extension.is_empty()
            && path.ends_with(&name)
            && path.split('/').rev().skip(1).any(|folder| folder == "include");
        let known = Self::iter().find(|language| language.row().files.iter().any(claims));
        known.unwrap_or(if is_header { Self::Cpp } else { Self::Plain })
    }

    pub fn named(name: &str) -> Option<Self> {
        let is_name = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::iter().find(|language| language.row().names.iter().any(is_name))
    }

    pub fn name(self) -> &'static str {
        self.row().names[0]
    }

    pub fn names() -> Vec<&'static str> {
        Self::iter().map(Self::name).collect()
    }

    /// Whether it stands for something else, and has no text of its own.
    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Link | Self::Submodule)
    }

    pub fn syntax(self) -> &'static Syntax {
        self.row().syntax
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    pub fn has_symbols(self) -> bool {
        !self.is_pointer()
            && !matches!(self, Self::Plain | Self::Json | Self::Yaml | Self::Markdown | Self::Xml)
    }

    /// Whether code in `other` can refer to a symbol of this language.
    pub fn may_be_named_in(self, other: Self) -> bool {
        match self {
            Self::C | Self::Cpp => other.is_c_family() || other == Self::TableGen,
            Self::TableGen => other.is_c_family() || matches!(other, Self::TableGen | Self::Llvm),
            Self::JavaScript | Self::TypeScript | Self::Tsx => {
                matches!(other, Self::JavaScript | Self::TypeScript | Self::Tsx)
            }
            _ => self == other,
        }
    }

    /// Whether a name in a comment or string counts as a reference. In TableGen strings name
    /// C++, and in IR comments hold the checks.
    pub fn prose_refers(self) -> bool {
        !matches!(
            self,
            Self::C
                | Self::Cpp
                | Self::Python
                | Self::Rust
                | Self::Go
                | Self::Java
                | Self::JavaScript
                | Self::TypeScript
                | Self::Tsx
        )
    }
}
