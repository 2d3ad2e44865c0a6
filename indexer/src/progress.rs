//! How a run tells of its progress.

/// Told how a run is going, from any thread.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins. Zero means that their number is not known.
    fn stage(&self, _label: &str, _steps: usize) {}
    /// One step of the stage is taken.
    fn step(&self) {}
}

/// Shows no progress.
pub struct Silent;

impl Progress for Silent {}
