//! What a name in a TableGen file means, as its root sees it.

mod scopes;

use std::sync::Arc;

use concord_model::words::word_start;
use concord_model::{Basis, Deadline, Flags, Kind, Place, Result, Symbol};
use itertools::Itertools;

use crate::cpp;
use crate::cpp::analyse::Code;
use crate::resolve::{
    Closure, Clues, Codebase, Decl, Error, Fit, Holder, Lines, Meaning, NEARBY_TOKENS, SourceFile,
    Symbols, distance, guess, nearest, reachable, records_named, word_at,
};
use crate::tablegen::lexical::SYNTAX;

const VALUES: [Kind; 3] = [Kind::Record, Kind::Variable, Kind::Defset];

/// All that the nearest root above `file` includes.
fn root_closure(codebase: &dyn Codebase, file: SourceFile) -> Result<Arc<Closure>> {
    let includers = codebase.includers(file.id)?;
    let mut path = vec![file.id];
    while let Some(above) = includers
        .get(&path[path.len() - 1])
        .and_then(|all| nearest(codebase, file.id, all))
        .filter(|above| !path.contains(above))
    {
        path.push(above);
    }
    codebase.closure(path[path.len() - 1])
}

/// What `name` means at the top of `file`'s root, if it is one of `kinds`.
fn global(
    codebase: &dyn Codebase,
    file: SourceFile,
    name: &str,
    kinds: &[Kind],
) -> Result<Option<Decl>> {
    let (visible, namesakes) = (root_closure(codebase, file)?, codebase.namesakes(name)?);
    let holders = namesakes
        .iter()
        .map(|(_, holder)| holder)
        .filter(|holder| kinds.contains(&holder.kind) && visible.files.contains(&holder.file));
    let rank = |holder: &&Holder| {
        (
            kinds.iter().position(|&kind| kind == holder.kind),
            distance(file, codebase.file(holder.file)),
        )
    };
    for holder in holders.sorted_by_key(rank) {
        let is_global = |decl: &Decl| {
            decl.kind == holder.kind && decl.parent.is_none() && !decl.flags.contains(Flags::ALIAS)
        };
        // A class may be announced before it is defined.
        if let Some(decl) = codebase
            .symbols(holder.file)?
            .named(name)
            .filter(is_global)
            .max_by_key(|decl| decl.last_line - decl.first_line)
        {
            return Ok(Some(decl));
        }
    }
    Ok(None)
}

pub fn bases(codebase: &dyn Codebase, decl: &Decl) -> Result<Vec<Decl>> {
    let kinds: &[Kind] = if matches!(decl.kind, Kind::Defm | Kind::Multiclass) {
        &[Kind::Multiclass, Kind::Class]
    } else {
        &[Kind::Class]
    };
    decl.bases
        .iter()
        .map(|base| global(codebase, codebase.file(decl.file()), base, kinds))
        .flatten_ok()
        .collect()
}

pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    deadline: &Deadline,
) -> Result<Vec<Meaning>, Error> {
    let (text, mut lines) =
        (codebase.text(file.id, 1..=u32::MAX)?.1, Lines::new(codebase, file.id));
    let code = scopes::code(&text);
    let reader = Reader {
        codebase,
        file,
        symbols: codebase.symbols(file.id)?,
        locals: scopes::locals(&code),
        code: &code,
    };
    let meaning = |&Place { line, column }: &Place| {
        deadline.check()?;
        let at = code
            .tokens
            .partition_point(|token| token.start() <= Place::new(line, column))
            .wrapping_sub(1);
        let is_on = |token: &&crate::cpp::analyse::Token| {
            token.line == line && column < token.column + token.text.len() as u32
        };
        let text = lines.get(line)?;
        let word = word_at(text, Place::new(line, column));
        let declared = reader.declared(Place::new(line, word.start as u32 + 1));
        match code.tokens.get(at).filter(is_on) {
            _ if !declared.is_empty() => Ok(Meaning::resolved(declared)),
            Some(token) if token.is_word() => Ok(reader.meaning(at)?),
            _ => {
                let scope = text[..word.start]
                    .strip_suffix("::")
                    .map(|before| &before[word_start(before, before.len())..]);
                let is_member =
                    text[..word.start].ends_with('.') || text[..word.start].ends_with("->");
                let is_string = code.tokens.get(at).is_some_and(|token| {
                    token.text.starts_with(['"', '['])
                        && token.line + token.text.matches('\n').count() as u32 >= line
                });
                Ok(reader.cpp_meaning(scope, &text[word], is_member, is_string)?)
            }
        }
    };
    places.iter().map(meaning).collect()
}

struct Reader<'a> {
    codebase: &'a dyn Codebase,
    file: SourceFile<'a>,
    symbols: Symbols,
    code: &'a Code<'a>,
    locals: Vec<(usize, std::ops::Range<usize>)>,
}

impl Reader<'_> {
    /// What is written at `place`, and not the records that it makes.
    fn declared(&self, place: Place) -> Vec<Decl> {
        let is_local = |symbol: &Symbol| {
            symbol.kind == Kind::Variable
                && self.locals.iter().any(|(name, _)| {
                    self.code.tokens.get(*name).is_some_and(|token| token.start() == place)
                })
        };
        self.symbols
            .matching(|symbol| {
                symbol.place() == place
                    && !symbol.flags.contains(Flags::PASTED)
                    && !symbol.name.is_empty()
                    && !is_local(symbol)
            })
            .collect()
    }

    fn meaning(&self, at: usize) -> Result<Meaning> {
        let (code, codebase) = (self.code, self.codebase);
        let (name, before, after) =
            (code.text(at), code.text(at.wrapping_sub(1)), code.text(at + 1));
        let line = code.line(at);
        let is_around = |symbol: &Symbol| {
            symbol.spans(line)
                && symbol.place() < code.tokens[at].start()
                && !symbol.flags.contains(Flags::PASTED)
        };
        let enclosing = self
            .symbols
            .matching(|symbol| {
                is_around(symbol) && !matches!(symbol.kind, Kind::Field | Kind::Variable)
            })
            .last();
        let is_assigned = after == "=" || (before == "let" && matches!(after, "{" | "<"));
        let is_local = |(local, reach): &&(usize, std::ops::Range<usize>)| {
            *local == at
                || (code.text(*local) == name
                    && reach.contains(&at)
                    && before != "."
                    && !is_assigned)
        };
        if let Some((local, reach)) = self.locals.iter().rfind(is_local) {
            let token = &code.tokens[*local];
            return Ok(Meaning::resolved(vec![Decl::local(
                self.file.id,
                name,
                Kind::Variable,
                token.start(),
                (token.line, code.line(reach.end)),
            )]));
        }
        let names_parent = matches!(before, ":" | ",")
            && enclosing.as_ref().is_some_and(|decl| decl.bases.iter().any(|base| base == name));
        let is_type = after == "<" && !is_assigned
            || (code.is_word(at + 1) && !SYNTAX.is_keyword(after) && before != "(")
            || (before == "<"
                && matches!(
                    code.text(at.wrapping_sub(2)),
                    "list" | "!cast" | "!isa" | "!exists" | "]"
                ));
        let in_defm = enclosing
            .as_ref()
            .is_some_and(|decl| matches!(decl.kind, Kind::Defm | Kind::Multiclass));
        let mut found = match enclosing {
            _ if names_parent && in_defm => {
                global(codebase, self.file, name, &[Kind::Multiclass, Kind::Class])?
            }
            _ if names_parent || is_type => {
                global(codebase, self.file, name, &[Kind::Class, Kind::Typedef])?
            }
            Some(record) if before != "." => self.field(record, name)?,
            _ => None,
        };
        if found.is_none() && before != "." && !is_assigned {
            found = global(
                codebase,
                self.file,
                name,
                &[&VALUES[..], &[Kind::Class, Kind::Typedef, Kind::Multiclass]].concat(),
            )?;
        }
        if let Some(found) = found {
            return Ok(Meaning::resolved(vec![found]));
        }
        let visible = root_closure(codebase, self.file)?;
        let nearby = code.tokens[at.saturating_sub(NEARBY_TOKENS)..at]
            .iter()
            .rev()
            .map(|token| token.text)
            .collect();
        let clues = Clues {
            is_member: before == "." || is_assigned,
            nearby,
            visible: Some(&visible.files),
            ..Clues::default()
        };
        let decls = guess(codebase, self.file, name, &clues)?;
        // A field that only one class in sight has is that one.
        let is_certain = clues.is_member
            && decls.iter().filter(|decl| visible.files.contains(&decl.file())).count() == 1;
        Ok(Meaning::new(decls, if is_certain { Basis::Resolved } else { Basis::Inferred }))
    }

    fn field(&self, record: Decl, name: &str) -> Result<Option<Decl>> {
        let ancestors = reachable(&record, |decl| bases(self.codebase, decl))?;
        let own = |class: &Decl| {
            class
                .home
                .named(name)
                .find(|decl| decl.kind == Kind::Field && decl.parent == Some(class.index))
        };
        Ok([record].iter().chain(&ancestors).find_map(own))
    }

    /// A word in a string or a code block is C++. In a comment, only a qualified one is taken for it.
    fn cpp_meaning(
        &self,
        scope: Option<&str>,
        name: &str,
        is_member: bool,
        is_string: bool,
    ) -> Result<Meaning> {
        if name.is_empty() || (scope.is_none() && !is_string) {
            return Ok(Meaning::default());
        }
        let clues =
            Clues { qualifier: scope, is_member, embedded: Some(cpp::FAMILY), ..Clues::default() };
        let mut decls = guess(self.codebase, self.file, name, &clues)?;
        if scope.is_some()
            && decls.first().is_some_and(|decl| decl.written_path().last().copied() == scope)
        {
            decls.truncate(1);
            return Ok(Meaning::resolved(decls));
        }
        let records = records_named(self.codebase, self.file, &[scope.unwrap_or_default()], name)?;
        Ok(match records.first() {
            Some((fit, record)) if *fit != Fit::None && scope.is_some() => {
                Meaning::resolved(vec![record.clone()])
            }
            _ => Meaning::new(
                decls
                    .into_iter()
                    .chain(records.into_iter().map(|(_, record)| record).take(3))
                    .collect(),
                Basis::Inferred,
            ),
        })
    }
}
