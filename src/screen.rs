//! Shows what a command prints: in colour, with paths that open, and with no harm to a terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use concord_questions::output::{Piece, Tone};

use crate::checkouts::Checkouts;

const PATH: Style = AnsiColor::Magenta.on_default();

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Hit => AnsiColor::Red.on_default().bold(),
        Tone::Number | Tone::Added => AnsiColor::Green.on_default(),
        Tone::Head => Style::new().bold(),
        Tone::Hunk => AnsiColor::Cyan.on_default(),
        Tone::Removed => AnsiColor::Red.on_default(),
    }
}

/// Control characters in source or a file's name would be commands to a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    without_commands(text, &['\t'])
}

fn without_commands<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let is_command = |c: char| c.is_control() && !kept.contains(&c);
    if text.contains(is_command) {
        text.replace(is_command, "\u{FFFD}").into()
    } else {
        text.into()
    }
}

/// Standard output. A pipe gets text exactly as it is.
pub struct Screen {
    out: Box<dyn Write>,
    is_terminal: bool,
    has_colour: bool,
    checkouts: Checkouts,
}

impl Screen {
    /// Standard output, in colour where that is wanted.
    pub fn new(choice: ColorChoice, checkouts: Checkouts) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let has_colour = choice == ColorChoice::Always
            || (choice == ColorChoice::Auto && is_terminal && !is_refused);
        let out = io::stdout().lock();
        Self {
            out: if is_terminal { Box::new(out) } else { Box::new(io::BufWriter::new(out)) },
            is_terminal,
            has_colour,
            checkouts,
        }
    }

    /// Writes one piece.
    pub fn show(&mut self, piece: Piece) -> io::Result<()> {
        match piece {
            // They may come from a server, which is trusted no more than its source is.
            Piece::Own(words) => self.write(Style::new(), &words, &['\t', '\n']),
            Piece::Text(tone, text) => self.write(style(tone), &text, &['\t']),
            Piece::Path(tree, path) => {
                self.write(PATH, &self.checkouts.shown(&tree, &path), &['\t'])
            }
            Piece::Remark(remark) => {
                self.flush().map(|()| eprintln!("concord: {}", printable(&remark)))
            }
            Piece::End(_) => self.flush(),
        }
    }

    /// Writes all that is held back.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn write(&mut self, style: Style, text: &str, kept: &[char]) -> io::Result<()> {
        let text = if self.is_terminal { without_commands(text, kept) } else { text.into() };
        let style = if self.has_colour { style } else { Style::new() };
        write!(self.out, "{style}{text}{style:#}")
    }
}
