//! A question as it is sent to a server, and the JSON that comes back.

use std::io::{self, Write};

use concord_engine::{Budget, Engine, Error};
use serde::{Deserialize, Serialize};

use crate::output::{Output, Piece};
use crate::{agent, editor, terminal};

/// What any of the three fronts asks.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Its answer is a line for each [`Piece`].
    Terminal(terminal::Command),
    /// Its answer is an [`editor::Answer`].
    Editor(editor::Question),
    /// Its answer is a string.
    Agent(agent::Tool),
}

impl Question {
    /// The answer, as JSON.
    pub fn answer(&self, engine: &Engine, budget: &Budget) -> Result<Vec<u8>, Error> {
        let json = match self {
            Self::Terminal(command) => return transcript(command, engine, budget),
            Self::Editor(question) => serde_json::to_vec(&question.answer(engine, budget)?),
            Self::Agent(tool) => serde_json::to_vec(&tool.call(engine, budget)?),
        };
        Ok(json.expect("an answer is plain data"))
    }
}

/// What was printed before a failure is kept, as it would be in a terminal.
fn transcript(
    command: &terminal::Command,
    engine: &Engine,
    budget: &Budget,
) -> Result<Vec<u8>, Error> {
    let mut json = Vec::new();
    let add = |json: &mut Vec<u8>, piece: &Piece| {
        serde_json::to_writer(&mut *json, piece)?;
        writeln!(json)
    };
    let mut take = |piece: Piece| {
        if json.len() > budget.answer_bytes() {
            return Err(io::Error::other(
                "the rest is more than a server sends; narrow the question",
            ));
        }
        add(&mut json, &piece)
    };
    let outcome = match command.run(engine, budget, &mut Output(&mut take)) {
        Err(error) if json.is_empty() => match error.downcast() {
            Ok(error) => return Err(error),
            Err(error) => Err(error),
        },
        outcome => outcome,
    };
    let end = Piece::End(outcome.map_err(|error| error.to_string()));
    add(&mut json, &end).expect("a piece is plain data");
    Ok(json)
}
