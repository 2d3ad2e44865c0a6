//! Takes a place in a file to the declarations that the name there stands for.

use concord_model::{Basis, Budget, FileId, Kind, LineIndex, Place, Result};

use super::embedded::cpp_meaning;
use super::fields::Fields;
use super::globals::{Globals, MULTICLASS_PARENTS};
use super::scopes::{Scopes, Selection, Source, Usage};
use crate::resolve::{
    Clues, Codebase, Decl, Error, Meaning, NEARBY_TOKENS, SourceFile, guess, word_at,
};
use crate::tablegen::lexer::{Token, TokenKind};
use crate::tablegen::parse::tree::{Expr, Ident, Statement, Suffix};
use crate::tablegen::parse::{all_branches, parse};

/// What any name may be at the top of a root, likeliest first.
const GLOBALS: &[Kind] =
    &[Kind::Record, Kind::Variable, Kind::Defset, Kind::Class, Kind::Typedef, Kind::Multiclass];

/// The class of a value is sought through this many variables and operators, and then guessed.
const MOST_HOPS: usize = 16;

/// The meaning of the name at each of `places`.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>, Error> {
    let (_, text) = &codebase.text(file.id, 1..=u32::MAX)?;
    let (tokens, lines) = (&all_branches(text), &LineIndex::new(text));
    let statements = statements_around(places, parse(tokens, lines), budget)?;
    let (scopes, globals) = (&Scopes::new(&statements), Globals::new(codebase));
    let fields = Fields::default();
    let mut resolver =
        Resolver { codebase, file, budget, text, tokens, lines, scopes, globals, fields };
    places.iter().map(|&place| resolver.meaning(place)).collect()
}

/// Those of a file's `statements` that share a line with one of `places`. No other binds a local.
fn statements_around(
    places: &[Place],
    statements: impl Iterator<Item = Statement>,
    budget: &Budget,
) -> Result<Vec<Statement>, Error> {
    let mut around = Vec::new();
    for statement in statements {
        budget.check()?;
        let next = places.partition_point(|place| place.line < statement.start.line);
        let Some(place) = places.get(next) else { break };
        if place.line <= statement.end.line {
            around.push(statement);
        }
    }
    Ok(around)
}

struct Resolver<'a> {
    codebase: &'a dyn Codebase,
    file: SourceFile<'a>,
    budget: &'a Budget,
    text: &'a str,
    tokens: &'a [Token<'a>],
    lines: &'a LineIndex,
    scopes: &'a Scopes<'a>,
    globals: Globals<'a>,
    fields: Fields,
}

/// A declaration, if one is found.
type Found = Result<Option<Decl>, Error>;

impl Resolver<'_> {
    fn meaning(&mut self, place: Place) -> Result<Meaning, Error> {
        self.budget.check()?;
        let Some(bytes) = self.lines.line(place.line) else { return Ok(Meaning::default()) };
        let line = self.text[bytes.clone()].trim_end_matches('\n');
        let word = word_at(line, place);
        let (before, name) = (&line[..word.start], &line[word]);

        let start = Place::new(place.line, before.len() as u32 + 1);
        let mut declared = self.globals.written_at(self.file.id, start)?.to_vec();
        // A `defvar` in a class or a multiclass is in the outline, but only its block can name it.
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
            _ if is_cpp && !name.is_empty() => {
                Ok(cpp_meaning(self.codebase, self.file, before, name)?)
            }
            _ => Ok(Meaning::default()),
        }
    }

    /// The meaning of the token at `index`: a local, a field, a global, or else a guess.
    fn identifier(&mut self, index: usize) -> Result<Meaning, Error> {
        let Token { text: name, offset, .. } = self.tokens[index];
        let (file, place) = (self.file.id, self.lines.place(offset));
        if let Some(local) = self.scopes.local(name, place) {
            let lines = (local.name.place.line, local.end.line);
            let decl = Decl::local(file, name, Kind::Variable, local.name.place, lines);
            return Ok(Meaning::resolved(vec![decl]));
        }
        let usage = self.scopes.usage(place);
        let mut found = match usage {
            Usage::Multiclass => self.globals.get(file, name, MULTICLASS_PARENTS)?,
            Usage::Type => self.globals.get(file, name, &[Kind::Class, Kind::Typedef])?,
            Usage::Value | Usage::Assigned => self.own_field(name, place)?,
            Usage::Selected(selection) => match self.class_of_part(selection, MOST_HOPS)? {
                Some(class) => self.field(&class, name)?,
                None => None,
            },
        };
        let is_field = matches!(usage, Usage::Assigned | Usage::Selected(_));
        if found.is_none() && !is_field {
            found = self.globals.get(file, name, GLOBALS)?;
        }
        match found {
            Some(decl) => Ok(Meaning::resolved(vec![decl])),
            None => Ok(self.guesses(index, is_field)?),
        }
    }

    fn field(&mut self, record: &Decl, name: &str) -> Found {
        self.fields.get(&mut self.globals, record, name, self.budget)
    }

    /// The field `name` of the class or record around `place`.
    fn own_field(&mut self, name: &str, place: Place) -> Found {
        let Some(around) = self.scopes.definition_around(place) else { return Ok(None) };
        let Some(record) = self.globals.written_at(self.file.id, around)?.last().cloned() else {
            return Ok(None);
        };
        self.field(&record, name)
    }

    fn class_named(&mut self, file: FileId, name: &str) -> Found {
        Ok(self.globals.get(file, name, &[Kind::Class])?)
    }

    /// The class or the record whose fields `value` has. A list counts as its elements.
    fn class_of(&mut self, value: &Expr, hops: usize) -> Found {
        let Some(hops) = hops.checked_sub(1) else { return Ok(None) };
        let alike = match value {
            Expr::Ident(name) => return self.class_of_name(name, hops),
            Expr::Suffixed(whole, suffixes) => {
                return self.class_of_part(Selection { whole, suffixes }, hops);
            }
            Expr::Instance(class) => return self.class_named(self.file.id, &class.name.text),
            Expr::List(_, Some(ty)) => return self.class_named(self.file.id, &ty.name.text),
            Expr::List(parts, None) | Expr::Paste(parts) => parts.first(),
            Expr::Ranges(pieces) => pieces.first().map(|piece| &piece.first),
            Expr::Operation(operation) => match (operation.name.as_str(), &operation.ty) {
                (_, Some(ty)) => return self.class_named(self.file.id, &ty.name.text),
                (
                    "head" | "tail" | "listconcat" | "listflatten" | "listremove" | "listsplat",
                    _,
                ) => operation.operands.first(),
                ("filter" | "sort" | "if" | "cond", _) => operation.operands.get(1),
                ("foreach" | "switch", _) => operation.operands.get(2),
                _ => None,
            },
            _ => None,
        };
        alike.map_or(Ok(None), |alike| self.class_of(alike, hops))
    }

    fn class_of_name(&mut self, name: &Ident, hops: usize) -> Found {
        match self.scopes.local(&name.text, name.place).map(|local| local.source) {
            Some(Source::Type(ty)) => self.class_named(self.file.id, &ty.name.text),
            Some(Source::Value(value)) => self.class_of(value, hops),
            None => {
                let found = match self.own_field(&name.text, name.place)? {
                    None => self.globals.get(self.file.id, &name.text, GLOBALS)?,
                    field => field,
                };
                self.class_of_decl(found)
            }
        }
    }

    fn class_of_part(&mut self, Selection { whole, suffixes }: Selection, hops: usize) -> Found {
        let mut class = self.class_of(whole, hops)?;
        for suffix in suffixes {
            if let (Some(record), Suffix::Field(name)) = (&class, suffix) {
                let field = self.field(record, &name.text)?;
                class = self.class_of_decl(field)?;
            }
        }
        Ok(class)
    }

    fn class_of_decl(&mut self, decl: Option<Decl>) -> Found {
        match decl {
            Some(decl) if decl.kind != Kind::Record => self.class_named(decl.file(), &decl.ty),
            record => Ok(record),
        }
    }

    fn guesses(&mut self, index: usize, is_field: bool) -> Result<Meaning> {
        let visible = &self.globals.visible(self.file.id)?.files;
        let earlier = self.tokens[..index].iter().rev();
        let nearby = earlier.take(NEARBY_TOKENS).map(|token| token.text).collect();
        let clues =
            Clues { is_member: is_field, nearby, visible: Some(visible), ..Clues::default() };
        let decls = guess(self.codebase, self.file, self.tokens[index].text, &clues)?;
        // A field that only one class in sight has is that one.
        let in_sight = decls.iter().filter(|decl| visible.contains(&decl.file())).count();
        let basis = if is_field && in_sight == 1 { Basis::Resolved } else { Basis::Name };
        Ok(Meaning::new(decls, basis))
    }
}
