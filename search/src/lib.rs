//! The released interface to Concord's engine.

pub use concord_engine::*;
