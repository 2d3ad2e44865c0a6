//! What names in C and C++ lead to. The marks are explained in `support/marks.rs`.

mod lookup;
mod macros;
mod overloads;
