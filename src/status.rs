//! How a command ends.

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// Nothing was found, something could not be read, or the index is damaged.
    Lacking = 1,
    CouldNotRun = 2,
}

impl Status {
    /// `Done`, or else `Lacking`.
    pub fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Lacking }
    }
}
