//! Splits pasted text into lines or frames, and tells what each of them mentions.

use std::sync::LazyLock;

use concord_model::Place;
use itertools::Itertools;
use regex::Regex;

use crate::signature::{Signature, frame_starts};

/// A path, with its line as compilers, MSVC, Python or a web page give it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let path = r#"[^\s:()\[\]'"`<>,]*[./\\][^\s:()\[\]'"`<>,#]+"#;
    let line = r#":([0-9]+)(?::([0-9]+))?|\(([0-9]+)(?:,([0-9]+))?\)|", line ([0-9]+)|#L?([0-9]+)"#;
    Regex::new(&format!("({path})(?:{line})")).expect("it is valid")
});

static SEVERITY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)(?:^| )(?:error|warning|note|remark)(?:\[[a-z0-9]+\])?: ")
        .expect("it is valid")
});

/// The flag that a compiler names after a message, as in `[-Werror,-Wshadow]`.
static FLAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[(?:-[!-+\--Z_-z]+,)*(-[!-+\--Z_-z]+)\]").expect("it is valid"));

/// One line or frame.
pub struct Piece<'a> {
    pub text: &'a str,
    /// Each path as it was printed, with a place in it.
    pub places: Vec<(&'a str, Place)>,
    pub function: Option<Signature>,
    /// What follows `error:` or the like.
    pub message: Option<&'a str>,
    pub flag: Option<&'a str>,
}

/// A search box holds one line, so a line end in it is a `⏎`, or is lost. Frames and messages are
/// told apart even then.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let lines = text.split(['\n', '⏎']).flat_map(|line| {
        let is_before_message = |place: &regex::Match| {
            let after = line[place.end()..].trim_start_matches(':').trim_start_matches(" fatal");
            SEVERITY.find(&after[..after.floor_char_boundary(32)]).is_some_and(|it| it.start() == 0)
        };
        let messages = PLACE.find_iter(line).filter(is_before_message).map(|place| place.start());
        let starts = frame_starts(line).chain(messages).chain([0, line.len()]).sorted().dedup();
        starts.tuple_windows().map(|(start, end)| line[start..end].trim())
    });
    lines.filter(|line| !line.is_empty()).map(Piece::new).collect()
}

impl<'a> Piece<'a> {
    fn new(text: &'a str) -> Self {
        let place = |found: regex::Captures<'a>| {
            let mut numbers = found.iter().skip(2).flatten().map(|it| it.as_str().parse().ok());
            // A build with no table of lines gives 0 for each.
            let line = numbers.next()?.filter(|&line| line > 0)?;
            Some((found.get(1)?.as_str(), Place::new(line, numbers.next().flatten().unwrap_or(0))))
        };
        let flag = FLAG.captures(text);
        let end = flag.as_ref().map_or(text.len(), |found| found.get_match().start());
        let severity = SEVERITY.find(&text[..end]);
        let message = severity.map(|found| text[found.end()..end].trim());
        let function = Signature::parse(&PLACE.replace_all(text, ""));
        Self {
            text,
            places: PLACE.captures_iter(text).filter_map(place).collect(),
            function: function.filter(|function| function.is_from_tool || message.is_none()),
            message,
            flag: flag.and_then(|found| Some(found.get(1)?.as_str())),
        }
    }
}
