//! Each language's comments, strings and keywords.

use std::sync::OnceLock;

use super::{Delimiter, RegionKind, Syntax};

const fn line(open: &'static str) -> Delimiter {
    Delimiter {
        kind: RegionKind::Comment,
        open,
        close: "",
        spans_lines: false,
        nests: false,
        escapes: false,
        needs_space: false,
    }
}

const fn block(open: &'static str, close: &'static str) -> Delimiter {
    Delimiter { close, spans_lines: true, ..line(open) }
}

const fn quote(mark: &'static str) -> Delimiter {
    Delimiter { kind: RegionKind::String, close: mark, escapes: true, ..line(mark) }
}

const fn long_quote(mark: &'static str) -> Delimiter {
    Delimiter { spans_lines: true, ..quote(mark) }
}

const fn verbatim(open: &'static str, close: &'static str) -> Delimiter {
    Delimiter { kind: RegionKind::String, ..block(open, close) }
}

const fn syntax(delimiters: &'static [Delimiter], keyword_list: &'static str) -> Syntax {
    Syntax { delimiters, c_rules: false, keyword_list, keywords: OnceLock::new() }
}

const BLOCK: Delimiter = block("/*", "*/");
const NESTED_BLOCK: Delimiter = Delimiter { nests: true, ..BLOCK };
const SPACED_HASH: Delimiter = Delimiter { needs_space: true, ..line("#") };

pub static PLAIN: Syntax = syntax(&[], "");

pub static CPP: Syntax = Syntax {
    delimiters: &[Delimiter { escapes: true, ..line("//") }, BLOCK, quote("\""), quote("'")],
    c_rules: true,
    keyword_list: "alignas alignof asm auto bool break case catch char char8_t char16_t char32_t \
        class co_await co_return co_yield concept const const_cast consteval constexpr constinit \
        continue decltype default delete do double dynamic_cast else enum explicit export extern \
        false final float for friend goto if inline int long mutable namespace new noexcept \
        nullptr operator override private protected public register reinterpret_cast requires \
        return short signed sizeof static static_assert static_cast struct switch template this \
        thread_local throw true try typedef typeid typename union unsigned using virtual void \
        volatile wchar_t while",
    keywords: OnceLock::new(),
};

pub static TABLEGEN: Syntax = syntax(
    &[line("//"), NESTED_BLOCK, quote("\""), verbatim("[{", "}]")],
    "assert bit bits class code dag def defm defset deftype defvar dump else false field foreach \
     if in include int let list multiclass string then true",
);

pub static LLVM: Syntax = syntax(
    &[line(";"), Delimiter { escapes: false, ..quote("\"") }],
    "add addrspace addrspacecast alias align alloca and ashr atomicrmw attributes bfloat bitcast \
     br call callbr cmpxchg comdat constant datalayout declare define distinct double dso_local \
     exact external extractelement extractvalue fadd false fcmp fdiv fence float fmul fneg fpext \
     fptosi fptoui fptrunc freeze frem fsub getelementptr global half i1 i8 i16 i32 i64 i128 icmp \
     ifunc inbounds indirectbr insertelement insertvalue internal inttoptr invoke label \
     landingpad load lshr metadata mul nsw null nuw or phi poison private ptr ptrtoint resume ret \
     sdiv select sext shl shufflevector sitofp source_filename srem store sub switch tail target \
     to triple true trunc type udiv uitofp undef unreachable urem void volatile x xor \
     zeroinitializer zext",
);

pub static MLIR: Syntax = syntax(&[line("//"), quote("\"")], "func module return true false");

pub static ASSEMBLY: Syntax = syntax(
    // `#` also marks an immediate, so it opens a comment only before a space.
    &[line("//"), BLOCK, Delimiter { needs_space: true, ..line("# ") }, quote("\"")],
    "",
);

pub static CMAKE: Syntax = syntax(
    &[block("#[[", "]]"), line("#"), long_quote("\"")],
    "else elseif endforeach endfunction endif endmacro endwhile foreach function if macro return \
     set while",
);

pub static PYTHON: Syntax = syntax(
    &[line("#"), long_quote("\"\"\""), long_quote("'''"), quote("\""), quote("'")],
    "False None True and as assert async await break class continue def del elif else except \
     finally for from global if import in is lambda nonlocal not or pass raise return try while \
     with yield",
);

pub static SHELL: Syntax = syntax(
    &[SPACED_HASH, quote("\""), Delimiter { escapes: false, ..quote("'") }],
    "case do done elif else esac export fi for function if in local return then until while",
);

pub static RUST: Syntax = syntax(
    &[
        line("//"),
        NESTED_BLOCK,
        verbatim("r#\"", "\"#"),
        // A lone `'` starts a lifetime, so only the characters that hold a quote are read.
        verbatim("'\"", "'"),
        verbatim("'\\\"", "'"),
        long_quote("\""),
    ],
    "Self as async await break const continue crate dyn else enum extern false fn for if impl in \
     let loop match mod move mut pub ref return self static struct super trait true type unsafe \
     use where while",
);

pub static GO: Syntax = syntax(
    &[line("//"), BLOCK, quote("\""), quote("'"), verbatim("`", "`")],
    "break case chan const continue default defer else fallthrough false for func go goto if \
     import interface map nil package range return select struct switch true type var",
);

pub static JAVA: Syntax = syntax(
    &[line("//"), BLOCK, long_quote("\"\"\""), quote("\""), quote("'")],
    "abstract assert boolean break byte case catch char class continue default do double else \
     enum extends false final finally float for if implements import instanceof int interface \
     long native new null package private protected public return short static super switch \
     synchronized this throw throws transient true try void volatile while",
);

pub static JAVASCRIPT: Syntax = syntax(
    &[line("//"), BLOCK, quote("\""), quote("'"), long_quote("`")],
    "async await break case catch class const continue default delete do else enum export extends \
     false finally for function if implements import in instanceof interface let new null of \
     return static super switch this throw true try typeof undefined var void while yield",
);

pub static JSON: Syntax = syntax(&[quote("\"")], "false null true");

pub static YAML: Syntax = syntax(&[SPACED_HASH, quote("\"")], "false null true");

pub static XML: Syntax = syntax(&[block("<!--", "-->"), quote("\"")], "");
