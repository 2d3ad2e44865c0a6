//! From a place to its meaning: the declarations that a lookup finds, or else guesses.

use concord_model::{Basis, FileId, Kind, Name, Place, Usage};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::resolver::Resolver;
use super::value::{Found, Handle, Value};
use crate::resolve::{
    Bases, Clues, Decl, Error, Meaning, Session, Sought, by_name, guess, offset_of,
};
use crate::scoped::parsed::{Expression, ExpressionId, Mention, ScopeKind, Sort, Target};
use crate::scoped::symbols::spelling;

/// How many of the names before a member are searched for the name of its class.
const NEARBY_NAMES: usize = 100;

/// One file, and what is worked out once for all its places.
struct Reading {
    top: Handle,
    /// By a name, its use, and the name before its dot.
    guesses: FxHashMap<(Name, Usage, Option<Name>), Vec<Decl>>,
}

/// The last name of `expression`, and how it is used.
fn last_name(expression: &Expression) -> Option<(&Name, Usage)> {
    match expression {
        Expression::Name { name, usage, .. } | Expression::Member { name, usage, .. } => {
            Some((name, *usage))
        }
        Expression::Key { name, .. } => Some((name, Usage::Write)),
        _ => None,
    }
}

/// `line_item` as `LineItem`, which is what its class is likely to be called.
fn as_class_name(name: &str) -> String {
    let capitalised = |word: &str| {
        word[..word.ceil_char_boundary(1)].to_uppercase() + &word[word.ceil_char_boundary(1)..]
    };
    name.split('_').map(capitalised).collect()
}

impl Session for Resolver<'_> {
    fn find(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>, Error> {
        self.values.get_mut().clear();
        let Some(top) = self.afresh(|| self.top_of(file))?.0 else {
            let Sought::Places(places) = sought else { return Ok(Vec::new()) };
            let meanings = by_name(self.codebase, self.codebase.file(file), places, &self.budget)?;
            return Ok(places.iter().copied().zip(meanings).collect());
        };
        let parsed = top.parsed.clone();
        let mut reading = Reading { top, guesses: FxHashMap::default() };
        let mut found = Vec::new();
        match sought {
            Sought::Places(places) => {
                for &place in places {
                    let at = offset_of(&parsed.lines, place).unwrap_or(usize::MAX);
                    let number = parsed.mentions.partition_point(|it| it.range.end <= at);
                    let is_there =
                        parsed.mentions.get(number).is_some_and(|it| it.range.contains(&at));
                    let prose = parsed.prose.get(parsed.prose.partition_point(|it| it.end <= at));
                    let meaning = match prose.is_some_and(|it| it.contains(&at)) {
                        _ if is_there => self.meaning(&mut reading, number)?,
                        true => Meaning::default(),
                        false => self.unread(file, place)?,
                    };
                    found.push((place, meaning));
                }
            }
            Sought::Calls(lines) => {
                for (number, Mention { range, target }) in parsed.mentions.iter().enumerate() {
                    let (&Target::Expression(id), place) =
                        (target, parsed.lines.place(range.start))
                    else {
                        continue;
                    };
                    let is_call = matches!(
                        last_name(&parsed.expressions[id]),
                        Some((_, Usage::Call | Usage::Macro))
                    );
                    if is_call && lines.contains(&place.line) {
                        found.push((place, self.meaning(&mut reading, number)?));
                    }
                }
                found.retain(|(_, meaning)| {
                    meaning.decls.first().is_some_and(|decl| !decl.is_local())
                });
            }
            Sought::Operator(_) | Sought::Constructions(_) => {}
        }
        Ok(found)
    }

    fn bases(&mut self, class: &Decl) -> Result<Bases, Error> {
        let (bases, _) = self.afresh(|| {
            let top = self.top_of(class.file())?;
            let is_it = |it: &&_| spelling(&top.parsed, it).0 == class.place();
            let definition =
                top.parsed.definitions.iter().filter(|it| it.name == class.name).find(is_it)?;
            let base = |value| match value {
                Value::Class(scope, _) => self.decl(&scope.defined_by()?),
                _ => None,
            };
            let parts =
                |base: Value| if let Value::All(all) = base { all.to_vec() } else { vec![base] };
            Some(
                self.bases_of(&top.to(definition.body?))
                    .into_iter()
                    .flat_map(parts)
                    .filter_map(base)
                    .filter(|it| !it.is_local())
                    .collect(),
            )
        })?;
        Ok(Bases { known: bases.unwrap_or_default(), has_undeclared: false })
    }
}

impl Resolver<'_> {
    /// A word that the grammar does not take for a name, as in the body of a macro.
    fn unread(&self, file: FileId, place: Place) -> Result<Meaning, Error> {
        Ok(by_name(self.codebase, self.codebase.file(file), &[place], &self.budget)?.remove(0))
    }

    /// The stored symbol of a definition, or else a local that stands for it.
    fn decl(&self, handle: &Handle) -> Option<Decl> {
        let (definition, parsed) = (handle.definition(), &handle.parsed);
        let (place, _, name) = spelling(parsed, definition);
        let symbols = self.or_fail(self.codebase.symbols(handle.file).map(Some))?;
        let stored =
            symbols.named(name).filter(|_| definition.is_symbol).find(|it| it.place() == place);
        Some(stored.unwrap_or_else(|| {
            let scope = &parsed.scopes[definition.scope];
            let is_named_argument =
                parsed.rules.has_named_arguments && scope.parameters.contains(&Some(handle.id));
            if is_named_argument
                || (scope.kind == ScopeKind::Class && definition.sort != Sort::Generic)
            {
                return Decl::public_local(handle.file, name, definition.kind, place);
            }
            let range = &scope.range;
            let lines = (parsed.lines.place(range.start).line, parsed.lines.place(range.end).line);
            Decl::local(handle.file, name, definition.kind, place, lines)
        }))
    }

    fn meaning(&self, reading: &mut Reading, number: usize) -> Result<Meaning, Error> {
        let top = reading.top.clone();
        let (mut usage, mut receiver, mut expression) = (Usage::Other, None, None);
        let ((decls, is_missing), is_doubted) = self.afresh(|| {
            let found = match top.parsed.mentions[number].target {
                Target::Definition(id) if top.to(id).definition().sort == Sort::Alias => {
                    self.aliased(&top.to(id), usage, None)
                }
                Target::Definition(id) => Found::Definitions(vec![top.to(id)], Vec::new()),
                Target::Assignment(id) => {
                    usage = Usage::Write;
                    Found::Definitions(vec![top.to(id)], Vec::new())
                }
                Target::Expression(id) => {
                    expression = Some(id);
                    usage = last_name(&top.parsed.expressions[id])
                        .map_or(Usage::Scope, |(_, usage)| usage);
                    let arguments = top.parsed.arguments.get(&id).map(Vec::as_slice);
                    let found = self.find(&top.to(id), None, arguments.map(<[_]>::len));
                    receiver = arguments.and_then(|_| self.receiver(&top.to(id)));
                    self.chosen(found, &top, arguments.unwrap_or_default())
                }
            };
            let is_missing = match (&found, expression.map(|id| &top.parsed.expressions[id])) {
                // A script may get a name from whoever runs it.
                (Found::Value(Value::Outside(..)), Some(Expression::Name { name, scope, .. })) => {
                    !top.parsed
                        .outwards(*scope)
                        .any(|it| top.parsed.scopes[it].names.contains_key(name))
                }
                (found, _) => matches!(found, Found::Unknown),
            };
            (self.decls(found), is_missing)
        })?;
        if let Some(id) = expression.filter(|_| is_missing) {
            return Ok(
                Meaning::new(self.guesses(reading, number, id)?, Basis::Name).with_usage(usage)
            );
        }
        let Some(first) = decls.first() else { return Ok(Meaning::default()) };
        let usage = match usage {
            Usage::Read if first.kind.is_function() && !first.is_local() => Usage::Address,
            Usage::Read if first.kind.is_class() => Usage::Type,
            usage => usage,
        };
        let overloads = if first.kind.is_function() && top.parsed.rules.has_overloads {
            decls.clone()
        } else {
            Vec::new()
        };
        let mut meaning =
            Meaning::resolved(vec![first.clone()]).with_overloads(overloads).with_usage(usage);
        match (self.shorthand_field(&top, number)?, expression) {
            (Some(field), Some(_)) => meaning.also = Some((field, Usage::Write)),
            // The variable is defined right here, so the field is the place to go.
            (Some(field), None) => meaning.decls.insert(0, field),
            (None, _) => {}
        }
        meaning.receiver = receiver.filter(|_| first.kind == Kind::Method);
        Ok(meaning.doubted_if(is_doubted))
    }

    /// The field that a variable's name stands for too, where that is certain.
    fn shorthand_field(&self, top: &Handle, number: usize) -> Result<Option<Decl>, Error> {
        let Some(&value) = top.parsed.shorthands.get(&top.parsed.mentions[number].range.start)
        else {
            return Ok(None);
        };
        let (decls, is_doubted) =
            self.afresh(|| self.decls(self.find(&top.to(value), None, None)))?;
        Ok(decls.into_iter().next().filter(|_| !is_doubted))
    }

    fn decls(&self, found: Found) -> Vec<Decl> {
        match found {
            Found::Definitions(all, _) => all.iter().filter_map(|it| self.decl(it)).collect(),
            Found::Value(Value::Class(scope, _)) => Vec::from_iter(match scope.defined_by() {
                Some(definition) => self.decl(&definition),
                // A file has no symbol of its own, so its first line stands for it.
                None => {
                    let name =
                        self.codebase.file(scope.file).path.rsplit('/').next().unwrap_or_default();
                    Some(Decl::local(scope.file, name, Kind::Namespace, Place::new(1, 1), (1, 1)))
                        .filter(|_| scope.id == 0)
                }
            }),
            _ => Vec::new(),
        }
    }

    /// The class of the object on which a method is called, where an override could be reached.
    fn receiver(&self, callee: &Handle) -> Option<Decl> {
        let class = match &callee.parsed.expressions[callee.id] {
            Expression::Member { of, .. }
                if matches!(callee.parsed.expressions[*of], Expression::Super(_)) =>
            {
                return None;
            }
            Expression::Member { of, .. } => match self.value(&callee.to(*of)) {
                Value::Class(scope, _) => scope,
                _ => return None,
            },
            Expression::Name { scope, .. } => {
                callee.to(callee.parsed.nearest(*scope, ScopeKind::has_members))
            }
            _ => return None,
        };
        self.decl(&class.defined_by()?).filter(|it| it.kind.is_class() && !it.is_local())
    }

    fn guesses(
        &self,
        reading: &mut Reading,
        number: usize,
        id: ExpressionId,
    ) -> Result<Vec<Decl>, Error> {
        let Reading { top, guesses, .. } = reading;
        let expressions = &top.parsed.expressions;
        let Some((name, usage)) = last_name(&expressions[id]) else { return Ok(Vec::new()) };
        let object = match &expressions[id] {
            Expression::Member { of, .. } | Expression::Key { of, .. } => {
                Some(last_name(&expressions[*of]).map(|(name, _)| name.clone()).unwrap_or_default())
            }
            _ => None,
        };
        let key = (name.clone(), usage, object.clone());
        if !guesses.contains_key(&key) {
            let likely_class = as_class_name(object.as_deref().unwrap_or_default());
            let before =
                top.parsed.mentions[..number].iter().rev().take(NEARBY_NAMES).filter_map(|it| {
                    match it.target {
                        Target::Expression(id) => {
                            last_name(&expressions[id]).map(|(name, _)| name.as_str())
                        }
                        Target::Definition(id) | Target::Assignment(id) => {
                            Some(&top.parsed.definitions[id].name)
                        }
                    }
                });
            let clues = Clues {
                is_member: object.is_some()
                    && matches!(usage, Usage::Read | Usage::Write | Usage::Call),
                arguments: (usage == Usage::Call).then_some(0),
                nearby: [&likely_class[..]]
                    .into_iter()
                    .chain(before)
                    .filter(|it| !it.is_empty())
                    .collect_vec(),
                ..Clues::default()
            };
            let mut found = guess(self.codebase, self.codebase.file(top.file), name, &clues)?;
            // A name that stands alone is no member, unless the language lets it be.
            found.retain(|it| {
                object.is_some()
                    || !matches!(it.kind, Kind::Method | Kind::Field)
                    || top.parsed.rules.has_methods_apart
            });
            guesses.insert(key.clone(), found);
        }
        Ok(guesses[&key].clone())
    }
}
