//! The table of languages. Nothing else lists them.

use std::ops::Range;

use concord_model::{Analysis, LanguageId};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, FromRepr, IntoEnumIterator};

use crate::profile::{Content, Profile};
use crate::resolve::{Decl, overlaid};
use crate::support::LanguageSupport;
use crate::syntax::Syntax;
use crate::{cpp, limits, lit, llvm_ir, plain, scoped, tablegen};

/// Raise this when what a language reads or links changes, so that stored results are redone.
pub const ANALYSER_VERSION: u16 = 5;

/// Makes the enum, and the way from each variant to its support.
macro_rules! languages {
    ($($variant:ident, $title:literal => $support:path,)*) => {
        /// A language that Concord tells apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumIter, FromRepr)]
        pub enum Language {
            $($variant,)*
        }

        impl Language {
            /// All that is particular to it.
            pub fn support(self) -> &'static dyn LanguageSupport {
                match self {
                    $(Self::$variant => &$support,)*
                }
            }

            /// What people call it.
            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$variant => $title,)*
                }
            }
        }
    };
}

// An index stores a language by its position here, so add new ones at the end.
languages! {
    Plain, "Plain text" => plain::TEXT,
    Link, "Symbolic link" => plain::LINK,
    C, "C" => cpp::C,
    Cpp, "C++" => cpp::CPP,
    TableGen, "TableGen" => tablegen::TableGen,
    Llvm, "LLVM IR" => llvm_ir::LlvmIr,
    Mlir, "MLIR" => scoped::mlir::Mlir,
    Assembly, "Assembly" => scoped::assembly::Assembly,
    CMake, "CMake" => scoped::cmake::CMake,
    Python, "Python" => scoped::python::PYTHON,
    Shell, "Shell" => scoped::shell::SHELL,
    Rust, "Rust" => scoped::rust::RUST,
    Go, "Go" => scoped::go::GO,
    Java, "Java" => scoped::java::JAVA,
    JavaScript, "JavaScript" => scoped::javascript::JAVASCRIPT,
    TypeScript, "TypeScript" => scoped::javascript::TYPESCRIPT,
    Json, "JSON" => plain::JSON,
    Yaml, "YAML" => plain::YAML,
    Markdown, "Markdown" => plain::MARKDOWN,
    Xml, "XML" => plain::XML,
    Submodule, "Submodule" => plain::SUBMODULE,
    Tsx, "TSX" => scoped::javascript::TSX,
}

impl Language {
    /// The number by which an index stores it.
    pub fn id(self) -> LanguageId {
        LanguageId(self as u8)
    }

    /// A language that only a later version knows is plain text.
    pub fn from_id(id: LanguageId) -> Self {
        Self::from_repr(id.0.into()).unwrap_or(Self::Plain)
    }

    /// The language that a file's path suggests.
    pub fn of_path(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
        let claims_name = |language: &Self| {
            language.profile().files.iter().any(|file| *file == extension || *file == name)
        };
        // A name with capitals, such as `README`, is seldom code.
        let is_bare = extension.is_empty() && path.ends_with(&name);
        let claims_folder = |language: &Self| {
            let mut folders = path.rsplit('/').skip(1);
            is_bare && folders.any(|folder| language.profile().folders.contains(&folder))
        };
        let claimed = Self::iter().find(claims_name).or_else(|| Self::iter().find(claims_folder));
        claimed.unwrap_or(Self::Plain)
    }

    /// The same, unless it is plain text and `bytes` start with a `#!` line that names another.
    pub fn or_of_script(self, bytes: &[u8]) -> Self {
        let Some(line) = bytes.strip_prefix(b"#!").filter(|_| self == Self::Plain) else {
            return self;
        };
        let line =
            String::from_utf8_lossy(line.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let mut programs = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let program = programs.find(|it| *it != "env" && !it.starts_with('-') && !it.contains('='));
        let program =
            program.unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::iter().find(|it| it.profile().interpreters.contains(&program)).unwrap_or(self)
    }

    /// The languages that answer to `name`, in any case.
    pub fn all_named(name: &str) -> impl Iterator<Item = Self> {
        let is_name = move |known: &&str| known.eq_ignore_ascii_case(name);
        Self::iter().filter(move |language| language.profile().names.iter().any(is_name))
    }

    /// The first language that answers to `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all_named(name).next()
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.profile().names[0]
    }

    /// The usual name of each language.
    pub fn names() -> Vec<&'static str> {
        Self::iter().map(Self::name).collect()
    }

    /// The plain facts about it.
    pub fn profile(self) -> &'static Profile {
        self.support().profile()
    }

    /// Its comments, strings and keywords.
    pub fn syntax(self) -> &'static Syntax {
        self.profile().syntax
    }

    /// Whether it stands for something else, and has no text of its own.
    pub fn is_pointer(self) -> bool {
        matches!(self.profile().content, Content::Link | Content::Submodule)
    }

    /// Whether its files define symbols.
    pub fn has_symbols(self) -> bool {
        self.profile().content == Content::Code
    }

    /// Whether code in `other` can refer to a symbol of this language.
    pub fn may_be_named_in(self, other: Self) -> bool {
        self.profile().may_be_named_in(other.profile())
    }

    /// Whether a name in a comment or a string counts as a reference.
    pub fn prose_refers(self) -> bool {
        self.profile().prose_refers
    }

    /// Released, and so kept. Concord itself asks a language's support instead.
    #[doc(hidden)]
    pub fn is_c_family(self) -> bool {
        self.profile().family == Self::C.profile().family
    }

    /// Where a click can land in `text`: on its own names, and on those of its `RUN:` lines.
    pub fn links(self, text: &str) -> Vec<Range<usize>> {
        overlaid(self.support().names(text), lit::names(text))
    }

    /// The language that `decl` is a symbol of, if its file is in this one.
    pub fn of_symbol(self, decl: &Decl) -> Self {
        if decl.is_made_by_rule() { Self::Cpp } else { self }
    }

    /// The symbols of one file. This is a pure function of the text: it does no I/O and never fails.
    pub fn analyse(self, text: &str) -> Analysis {
        if self.has_symbols() && text.len() > limits::ANALYSIS_BYTES {
            let limit = limits::ANALYSIS_BYTES >> 20;
            return Analysis::without_symbols(format!(
                "symbols are not read in files over {limit} MiB"
            ));
        }
        // A fault in an analyser costs one file its symbols, and not the run.
        std::panic::catch_unwind(|| self.support().analyse(text)).unwrap_or_else(|_| {
            Analysis::without_symbols("the analyser failed; please report it".into())
        })
    }
}
