//! Takes a place in a file to the declarations that the name there stands for.

use concord_model::{Basis, Deadline, Flags, Kind, LineIndex, Place, Result};

use super::embedded::cpp_meaning;
use super::globals::{MULTICLASS_PARENTS, field, global, root_closure};
use super::scopes::{Scopes, Usage};
use crate::resolve::{
    Clues, Codebase, Decl, Error, Meaning, NEARBY_TOKENS, SourceFile, Symbols, guess, word_at,
};
use crate::tablegen::lexer::{Token, TokenKind};
use crate::tablegen::parse::{all_branches, parse};

/// What any name may be at the top of a root, likeliest first.
const GLOBALS: &[Kind] =
    &[Kind::Record, Kind::Variable, Kind::Defset, Kind::Class, Kind::Typedef, Kind::Multiclass];

/// The meaning of the name at each of `places`.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    deadline: &Deadline,
) -> Result<Vec<Meaning>, Error> {
    let (_, text) = &codebase.text(file.id, 1..=u32::MAX)?;
    let (tokens, lines) = (&all_branches(text), &LineIndex::new(text));
    let statements = parse(tokens, lines);
    let (scopes, symbols) = (Scopes::new(&statements), codebase.symbols(file.id)?);
    let resolver = Resolver { codebase, file, text, tokens, lines, scopes, symbols };
    let mut meanings = Vec::new();
    for &place in places {
        deadline.check()?;
        meanings.push(resolver.meaning(place)?);
    }
    Ok(meanings)
}

struct Resolver<'a> {
    codebase: &'a dyn Codebase,
    file: SourceFile<'a>,
    text: &'a str,
    tokens: &'a [Token<'a>],
    lines: &'a LineIndex,
    scopes: Scopes<'a>,
    symbols: Symbols,
}

impl Resolver<'_> {
    fn meaning(&self, place: Place) -> Result<Meaning> {
        let Some(bytes) = self.lines.line(place.line) else { return Ok(Meaning::default()) };
        let line = self.text[bytes.clone()].trim_end_matches('\n');
        let word = word_at(line, place);
        let (before, name) = (&line[..word.start], &line[word]);

        let start = Place::new(place.line, before.len() as u32 + 1);
        let mut declared = self.written_at(start);
        // A `defvar` in a block is in the outline, but only its block can name it.
        declared.retain(|decl| {
            let is_local = decl.kind == Kind::Variable && self.scopes.declares_local(start);
            !decl.name.is_empty() && !is_local
        });
        if !declared.is_empty() {
            return Ok(Meaning::resolved(declared));
        }

        let offset = bytes.start + place.offset_in_line().min(line.len());
        let index = self.tokens.partition_point(|token| token.offset + token.text.len() <= offset);
        let kind = match self.tokens.get(index) {
            Some(token) if token.offset <= offset => Some(token.kind),
            _ => None,
        };
        // A word in a string is C++. In a comment, only a qualified one is taken for it.
        let is_cpp = kind == Some(TokenKind::String) || before.ends_with("::");
        match kind {
            Some(TokenKind::Word | TokenKind::Operator) => self.identifier(index),
            _ if is_cpp && !name.is_empty() => cpp_meaning(self.codebase, self.file, before, name),
            _ => Ok(Meaning::default()),
        }
    }

    /// The symbols that are written at `place`, and not the records that they make.
    fn written_at(&self, place: Place) -> Vec<Decl> {
        self.symbols
            .matching(|symbol| symbol.place() == place && !symbol.flags.contains(Flags::PASTED))
            .collect()
    }

    /// The meaning of the token at `index`: a local, a field, a global, or else a guess.
    fn identifier(&self, index: usize) -> Result<Meaning> {
        let Token { text: name, offset, .. } = self.tokens[index];
        let place = self.lines.place(offset);
        if let Some(local) = self.scopes.local(name, place) {
            let lines = (local.name.place.line, local.scope.end().line);
            let decl = Decl::local(self.file.id, name, Kind::Variable, local.name.place, lines);
            return Ok(Meaning::resolved(vec![decl]));
        }
        let global = |kinds| global(self.codebase, self.file, name, kinds);
        let usage = self.scopes.usage(place);
        let mut found = match usage {
            Usage::Multiclass => global(MULTICLASS_PARENTS)?,
            Usage::Type => global(&[Kind::Class, Kind::Typedef])?,
            Usage::Value | Usage::Assigned => self.own_field(name, place)?,
            Usage::Selected => None,
        };
        let is_field = matches!(usage, Usage::Assigned | Usage::Selected);
        if found.is_none() && !is_field {
            found = global(GLOBALS)?;
        }
        match found {
            Some(decl) => Ok(Meaning::resolved(vec![decl])),
            None => self.guesses(index, is_field),
        }
    }

    /// The field `name` of the class or record around `place`.
    fn own_field(&self, name: &str, place: Place) -> Result<Option<Decl>> {
        let around = self.scopes.definition_around(place);
        match around.and_then(|record| self.written_at(record).pop()) {
            Some(record) => field(self.codebase, &record, name),
            None => Ok(None),
        }
    }

    fn guesses(&self, index: usize, is_field: bool) -> Result<Meaning> {
        let visible = &root_closure(self.codebase, self.file)?.files;
        let earlier = self.tokens[..index].iter().rev();
        let nearby = earlier.take(NEARBY_TOKENS).map(|token| token.text).collect();
        let clues =
            Clues { is_member: is_field, nearby, visible: Some(visible), ..Clues::default() };
        let decls = guess(self.codebase, self.file, self.tokens[index].text, &clues)?;
        // A field that only one class in sight has is that one.
        let in_sight = decls.iter().filter(|decl| visible.contains(&decl.file())).count();
        let basis = if is_field && in_sight == 1 { Basis::Resolved } else { Basis::Inferred };
        Ok(Meaning::new(decls, basis))
    }
}
