//! TableGen: classes, multiclasses, records, variables and fields, as written.

pub mod lexer;
mod outline;

pub(super) use outline::analyse;
