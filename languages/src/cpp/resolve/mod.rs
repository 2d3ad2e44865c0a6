//! What a name in C or C++ means, worked out when it is asked, from the stored source alone.
//!
//! A [`Resolver`] follows the language's rules of lookup, deduction and overloading as far as it can
//! tell the types. It is no compiler: it evaluates only simple constants and no constraints. Where
//! a rule of thumb has a part in an answer, or only the name agrees, the answer's basis says so.
//!
//! - `session`, `excerpt`, `cursor` and `references` lead from a place in a file to its meaning.
//! - `sight`, `lookup`, `members` and `directives` find what a name is declared as.
//! - `types`, `templates`, `patterns` and `traits` work out the types that are written.
//! - `expressions`, `chains`, `calls` and `operators` work out the types of values.
//! - `signatures`, `conversions`, `overloads` and `constructors` choose among functions.

mod builtin;
mod call;
mod calls;
mod chains;
mod choice;
mod class;
mod classes;
mod constructors;
mod context;
mod conversions;
mod cursor;
mod designators;
mod directives;
mod excerpt;
mod expressions;
mod fit;
mod grouping;
mod guesses;
mod hierarchy;
mod library;
mod literals;
mod locals;
mod lookup;
mod macros;
mod members;
mod memo;
mod namesakes;
mod notes;
mod openings;
mod operators;
mod overloads;
mod patterns;
mod postfix;
mod references;
mod resolver;
mod scope;
mod scopes;
mod session;
mod siblings;
mod sight;
mod signatures;
mod templates;
mod traits;
mod ty;
mod types;
mod unseen;
mod usage;
mod view;

pub use grouping::like_any;
pub use resolver::Resolver;
