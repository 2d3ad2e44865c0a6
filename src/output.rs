//! Text for a terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

/// The colour of a path.
pub const PATH: Style = AnsiColor::Magenta.on_default();
/// The colour of a line's or a column's number.
pub const NUMBER: Style = AnsiColor::Green.on_default();
/// The colour of a hit.
pub const HIT: Style = AnsiColor::Red.on_default().bold();

/// Control characters in source or a file's name would be commands to a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_command = |c: char| c.is_control() && c != '\t';
    if text.contains(is_command) {
        text.replace(is_command, "\u{FFFD}").into()
    } else {
        text.into()
    }
}

/// JSON in which every control character is an escape. The format itself asks that only of the
/// first 32, and a terminal obeys the others too.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let mut escaped = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if c.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped)
}

/// `1 file` or `2 files`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Standard output. A pipe gets text exactly as it is.
pub struct Output {
    pub out: Box<dyn Write>,
    is_terminal: bool,
    has_colour: bool,
}

impl Output {
    /// Standard output, in colour where that is wanted.
    pub fn new(choice: ColorChoice) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let has_colour = choice == ColorChoice::Always
            || (choice == ColorChoice::Auto && is_terminal && !is_refused);
        let out = io::stdout().lock();
        Self {
            out: if is_terminal { Box::new(out) } else { Box::new(io::BufWriter::new(out)) },
            is_terminal,
            has_colour,
        }
    }

    /// Writes users' text, with no control character that a terminal would obey.
    pub fn text(&mut self, style: Style, text: &str) -> io::Result<()> {
        let text = if self.is_terminal { printable(text) } else { text.into() };
        let style = if self.has_colour { style } else { Style::new() };
        write!(self.out, "{style}{text}{style:#}")
    }

    /// `tree/path`, and a colon before each number and after the last.
    pub fn place(&mut self, tree: &str, path: &str, numbers: &[usize]) -> io::Result<()> {
        self.text(PATH, &format!("{tree}/{path}"))?;
        for number in numbers {
            write!(self.out, ":")?;
            self.text(NUMBER, &number.to_string())?;
        }
        write!(self.out, "{}", if numbers.is_empty() { "" } else { ":" })
    }
}
