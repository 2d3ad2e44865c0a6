//! Finds what is sought in a file: reads the stretches that hold it, and resolves each place.

use std::ops::RangeInclusive;

use bumpalo::Bump;
use concord_model::{FileId, LineIndex, Place};
use itertools::Itertools;

use super::constructors::may_construct;
use super::excerpt::{Excerpts, Spans};
use super::resolver::Resolver;
use crate::cpp::parse::{Code, Sign, tokenize_without_tables};
use crate::limits;
use crate::quota::Quota;
use crate::resolve::{Bases, Decl, Error, Meaning, Session, Sought};

impl Session for Resolver<'_> {
    fn find(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>, Error> {
        self.turn_to(file);
        match sought {
            Sought::Places(places) => self.at_places(places),
            Sought::Calls(ref lines) => self.within_lines(lines.clone(), &sought),
            _ => self.within_lines(1..=u32::MAX, &sought),
        }
    }

    fn bases(&mut self, class: &Decl) -> Result<Bases, Error> {
        self.turn_to(class.file());
        let bases = self.bases_of(class)?;
        self.budget.check()?;
        Ok(bases)
    }
}

impl Resolver<'_> {
    fn at_places(&mut self, places: &[Place]) -> Result<Vec<(Place, Meaning)>, Error> {
        let symbols = self.codebase.symbols(self.reader.id)?;
        let spans = Spans::new(&symbols, places.iter().map(|place| place.line).dedup().collect());
        let stretches = spans.stretches();
        let Some((first, last)) = stretches.first().zip(stretches.last()) else {
            return Ok(Vec::new());
        };
        let (first_line, text) =
            self.codebase.text(self.reader.id, *first.start()..=*last.end())?;
        let lines = LineIndex::from_line(first_line, &text);
        let (mut meanings, arena) = (Vec::with_capacity(places.len()), Bump::new());
        for stretch in stretches {
            let start = first_line.max(*stretch.start());
            let offset = |line| lines.line(line).map_or(text.len(), |line| line.start);
            let text = &text[offset(start)..offset(stretch.end().saturating_add(1))];
            let rest = &places[meanings.len()..];
            let places = &rest[..rest.partition_point(|place| place.line <= *stretch.end())];
            let quota = Quota::new(limits::cpp_cost(text.len()));
            // A file that is over the quota has no symbols for the same reason, and a note that says so.
            let tokens =
                tokenize_without_tables(text, start - 1, places, &quota).unwrap_or_default();
            let mut excerpts = Excerpts::new(tokens, &spans, &arena);
            for &place in places {
                let meaning = match excerpts.holding(place) {
                    Some((excerpt, at)) => self.answer(|this| this.meaning(excerpt, at))?,
                    None => Meaning::default(),
                };
                meanings.push((place, meaning));
                self.budget.check()?;
            }
        }
        Ok(meanings)
    }

    /// The calls on some `lines` that are `sought`, of which only the tokens tell where they may be.
    fn within_lines(
        &mut self,
        lines: RangeInclusive<u32>,
        sought: &Sought,
    ) -> Result<Vec<(Place, Meaning)>, Error> {
        let symbols = self.codebase.symbols(self.reader.id)?;
        let (first_line, text) = self.codebase.text(self.reader.id, lines.clone())?;
        if matches!(sought, Sought::Operator(name) if !text.contains(opening_sign(name))) {
            return Ok(Vec::new());
        }
        let quota = Quota::new(limits::cpp_cost(text.len()));
        // Rows of a table may hold calls, so each line keeps its own.
        let line_starts = (first_line..).zip(text.lines()).map(|(line, _)| Place::new(line, 1));
        let wanted = line_starts.filter(|place| lines.contains(&place.line)).collect_vec();
        let tokens =
            tokenize_without_tables(&text, first_line - 1, &wanted, &quota).unwrap_or_default();
        let code = Code::new(tokens);
        let is_candidate = |&at: &usize| {
            // A macro's text is no expression, but the names that it calls can be looked up.
            let is_readable = !code.tokens[at].in_directive || code.is_identifier(at);
            is_readable && lines.contains(&code.line(at)) && may_be_sought(&code, at, sought)
        };
        let places =
            code.all().filter(is_candidate).map(|at| code.tokens[at].start()).collect_vec();

        let spans = Spans::new(&symbols, places.iter().map(|place| place.line).dedup().collect());
        let arena = Bump::new();
        let mut excerpts = Excerpts::new(code.tokens, &spans, &arena);
        let mut found = Vec::new();
        for place in places {
            let Some((excerpt, at)) = excerpts.holding(place) else { continue };
            let meanings = self.answer(|this| this.calls(excerpt, at, sought))?;
            found.extend(meanings.into_iter().map(|meaning| (place, meaning)));
            self.budget.check()?;
        }
        Ok(found)
    }
}

/// How a use of the operator `name` starts.
fn opening_sign(name: &str) -> &str {
    name.trim_start_matches("operator").trim_end_matches([')', ']'])
}

fn may_be_sought(code: &Code, at: usize, sought: &Sought) -> bool {
    let sign = Sign::read(code, at);
    let is_sign = |wanted| sign.text == wanted && !code.is_word(at);
    match sought {
        // `a != b` may call `==`, and `a < b` may call `<=>`.
        Sought::Operator("operator==") => is_sign("==") || is_sign("!="),
        Sought::Operator("operator<=>") => ["<=>", "<", ">", "<=", ">="].into_iter().any(is_sign),
        Sought::Operator(name) => is_sign(opening_sign(name)),
        Sought::Constructions(_) => may_construct(code, at),
        _ if code.is_word(at) => {
            // A macro may call its argument.
            let is_argument =
                matches!(code.text_before(at), "(" | ",") && matches!(code.text(at + 1), ")" | ",");
            is_argument
                || may_construct(code, at)
                || code.text(code.after_term(at)) == "("
                || code.text(at) == "operator"
        }
        _ => {
            !code.is_literal(at)
                && !matches!(sign.text, ";" | "," | ")" | "]" | "{" | "}" | "." | "::" | ":")
        }
    }
}
