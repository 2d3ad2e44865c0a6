//! Runs a command that reads, on an index or on a server.

use std::path::Path;

use anyhow::{Result, anyhow};
use concord_engine::{Budget, Engine};
use concord_questions::Question;
use concord_questions::editor::{self, Answer, Ask};
use concord_questions::output::{Output, Piece};
use concord_questions::terminal::Command;

use crate::checkouts::Checkouts;
use crate::remote::Remote;
use crate::screen::Screen;
use crate::status::Status;

/// Prints the answer to `command`.
pub fn run(index: &Path, server: Option<Remote>, mut command: Command) -> Result<Status> {
    let Some(server) = server else {
        let engine = Engine::open(index)?;
        let names = Vec::from_iter(engine.trees().iter().map(|tree| tree.name.clone()));
        let mut screen = anchored(&mut command, Checkouts::around_here(engine.trees(), &names));
        let outcome =
            command.run(&engine, &Budget::default(), &mut Output(&mut |piece| screen.show(piece)));
        screen.flush()?;
        return outcome.map(Status::done_if);
    };
    let names: Answer =
        server.ask(&Question::Editor(editor::Question { tree: String::new(), ask: Ask::Names }))?;
    let names = Vec::from_iter(names.trees.into_iter().map(|(name, _)| name));
    let mut screen = anchored(&mut command, Checkouts::around_here(&[], &names));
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

/// Makes the paths in `command` mean the same from anywhere, and gives the screen for its answer.
fn anchored(command: &mut Command, checkouts: Checkouts) -> Screen {
    command.anchor_place();
    if let Some(path) = command.lookup().and_then(|lookup| lookup.files.path.as_mut())
        && let Some(inside) = checkouts.in_tree(path)
    {
        *path = inside;
    }
    let look = command.look();
    Screen::new(look.color, if look.tree_paths { Checkouts::default() } else { checkouts })
}
