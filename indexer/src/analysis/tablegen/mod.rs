//! TableGen: classes, multiclasses, records, variables and fields, as written.

mod lexer;
mod outline;

pub(super) use outline::analyse;
