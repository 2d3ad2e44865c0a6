//! Room on the stack, for work that goes as deep as its input is nested.

/// A step takes less stack than this, even in a debug build.
const STEP_BYTES: usize = 128 << 10;
const GROWTH_BYTES: usize = 2 << 20;

/// Runs one `step` of a recursion, after adding to the stack if little is left.
pub fn with_room<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STEP_BYTES, GROWTH_BYTES, step)
}
