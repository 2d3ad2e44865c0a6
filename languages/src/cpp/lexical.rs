//! The comments, strings and keywords of C and C++.

use crate::syntax::{BLOCK, Delimiter, Syntax, line, quote};

/// The name of its family, in a [`crate::Profile`].
pub const FAMILY: &str = "c";

/// How C and C++ write them.
pub static SYNTAX: Syntax = Syntax::new(
    &[Delimiter { escapes: true, ..line("//") }, BLOCK, quote("\""), quote("'")],
    "alignas alignof asm auto bool break case catch char char8_t char16_t char32_t \
        class co_await co_return co_yield concept const const_cast consteval constexpr constinit \
        continue decltype default delete do double dynamic_cast else enum explicit export extern \
        false final float for friend goto if inline int long mutable namespace new noexcept \
        nullptr operator override private protected public register reinterpret_cast requires \
        return short signed sizeof static static_assert static_cast struct switch template this \
        thread_local throw true try typedef typeid typename union unsigned using virtual void \
        volatile wchar_t while",
)
.with_c_rules();
