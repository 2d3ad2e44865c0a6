//! Runs a command that reads, on an index or on a server.

use std::path::Path;

use anyhow::{Result, anyhow};
use concord_engine::{Budget, Engine, Tree};
use concord_questions::Question;
use concord_questions::output::{Output, Piece};
use concord_questions::terminal::Command;

use crate::checkouts::Checkouts;
use crate::remote::Remote;
use crate::screen::Screen;
use crate::status::Status;

/// Prints the answer to `command`.
pub fn run(index: &Path, server: Option<Remote>, mut command: Command) -> Result<Status> {
    command.anchor_place();
    let look = command.look();
    let screen = |trees: &[Tree]| {
        let checkouts =
            if look.tree_paths { Checkouts::default() } else { Checkouts::around_here(trees) };
        Screen::new(look.color, checkouts)
    };
    let Some(server) = server else {
        let engine = Engine::open(index)?;
        let mut screen = screen(engine.trees());
        let outcome =
            command.run(&engine, &Budget::default(), &mut Output(&mut |piece| screen.show(piece)));
        screen.flush()?;
        return outcome.map(Status::done_if);
    };
    let mut screen = screen(&[]);
    for piece in server.ask_for_all(&Question::Terminal(command))? {
        match piece? {
            Piece::End(outcome) => {
                screen.flush()?;
                return outcome.map(Status::done_if).map_err(|cause| anyhow!(cause));
            }
            piece => screen.show(piece)?,
        }
    }
    Err(server.cut_short())
}
