//! Languages whose definitions each start a line, so that a regex finds them.

use std::sync::OnceLock;

use concord_model::{Analysis, Flags, Kind, LineIndex, Symbol};
use regex::Regex;

use crate::profile::Profile;
use crate::support::LanguageSupport;

/// A language whose symbols one pattern finds.
pub struct ByLines {
    profile: Profile,
    source: &'static str,
    pattern: OnceLock<Regex>,
    body: Body,
}

/// How a language shows where a function ends.
#[derive(PartialEq)]
pub(super) enum Body {
    /// The pattern captures an `end`.
    Keyword,
    /// A `}` stands alone on its line, no deeper than the head.
    Brace,
}

impl ByLines {
    /// `source` captures a name in a group that is called after its kind.
    pub(super) const fn new(profile: Profile, source: &'static str, body: Body) -> Self {
        Self { profile, source, pattern: OnceLock::new(), body }
    }

    fn pattern(&self) -> &Regex {
        let compile = || Regex::new(&format!("(?m-u){}", self.source));
        self.pattern.get_or_init(|| compile().expect("the pattern is valid"))
    }

    /// How many lines below the head that starts `text` its `}` stands, if before the next head.
    fn lines_to_brace(&self, text: &str) -> Option<u32> {
        let indent = |line: &str| line.len() - line.trim_ascii_start().len();
        let later = (0..).zip(text.split('\n')).skip(1);
        later
            .take_while(|(_, line)| !self.pattern().is_match(line))
            .find(|(_, line)| indent(line) <= indent(text) && line.trim_ascii() == "}")
            .map(|(lines, _)| lines)
    }
}

impl LanguageSupport for ByLines {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn analyse(&self, text: &str) -> Analysis {
        let (mut analysis, lines) = (Analysis::default(), LineIndex::new(text));
        let mut regions = self.profile.syntax.regions(text).peekable();
        for found in self.pattern().captures_iter(text) {
            let mut groups = self.pattern().capture_names().flatten();
            let Some((group, name)) = groups.find_map(|group| Some((group, found.name(group)?)))
            else {
                continue;
            };
            while regions.next_if(|region| region.range.end <= name.start()).is_some() {}
            if regions.peek().is_some_and(|region| region.range.start <= name.start()) {
                continue;
            }
            let place = lines.place(name.start());
            if let Ok(kind) = group.parse::<Kind>() {
                let mut symbol = Symbol::definition(name.as_str(), kind, place);
                if self.body == Body::Brace && kind == Kind::Function {
                    symbol.last_line +=
                        self.lines_to_brace(&text[found.get_match().start()..]).unwrap_or(0);
                }
                symbol.flags.set(Flags::HAS_CODE, kind == Kind::Function);
                analysis.push(symbol);
            } else if let Some(function) =
                analysis.symbols.iter_mut().rfind(|symbol| symbol.kind == Kind::Function)
            {
                function.last_line = place.line;
            }
        }
        analysis
    }
}
