//! How a command ends.

use std::io::{self, ErrorKind};

use crate::screen::printable;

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

/// Tells the user of `error`, and gives the status that it calls for.
pub fn report(error: &anyhow::Error) -> Status {
    use concord_indexer::Error::Damaged;

    // The reader has what it wanted, as with `| head`.
    if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe) {
        return Status::Done;
    }
    eprintln!("concord: {}", printable(&error.to_string()));
    let is_damage = matches!(error.downcast_ref(), Some(Damaged { .. }))
        || matches!(error.downcast_ref(), Some(concord_engine::Error::Index(Damaged { .. })));
    if is_damage { Status::Lacking } else { Status::CouldNotRun }
}
