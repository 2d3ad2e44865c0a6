//! Works out a rule's templates for one record.
//!
//! A list stands for each of its elements in turn, and for the same one throughout a rule. So the
//! work stops at the first list that has no element chosen, and starts again once for each.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Fault, Outcome};
use crate::tablegen::link::values::{ANONYMOUS, DagPart, Record, Value};
use crate::tablegen::parse::tree::Id;
use crate::tablegen::rules::{
    Choice, Filter, Path, Piece, Pipeline, Rule, Source, Start, Step, Template,
};

/// What a rule says of one record, with one element of each list.
pub struct Expansion<'a> {
    pub names: Vec<String>,
    pub bases: Vec<String>,
    pub ty: String,
    /// These are still where evaluation left them, by which their places are found.
    pub at: Option<&'a str>,
    pub members: Option<&'a str>,
}

/// What a pipeline gives.
enum Found<'a> {
    Text(Cow<'a, str>),
    Number(i64),
    Record(&'a Record<'a>),
}

/// A list, by the way to it.
type ListPath<'a> = (Start, &'a [Step]);

enum Stop<'a> {
    AtList(ListPath<'a>, Vec<DagPart<'a>>),
    Fault(Box<Fault>),
}

impl From<Box<Fault>> for Stop<'_> {
    fn from(fault: Box<Fault>) -> Self {
        Self::Fault(fault)
    }
}

type Attempt<'a, T> = Result<T, Stop<'a>>;

/// Works out the rules of one root.
pub struct Expander<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    /// The element that each list stands for now.
    chosen: Vec<(ListPath<'a>, DagPart<'a>)>,
    last_of_class: FxHashMap<Id, Option<&'a Record<'a>>>,
}

impl<'e, 'a> Expander<'e, 'a> {
    /// For the root that `evaluator` has run.
    pub fn new(evaluator: &'e mut Evaluator<'a>) -> Self {
        Self { evaluator, chosen: Vec::new(), last_of_class: FxHashMap::default() }
    }

    /// All that `rule` says of `record`.
    pub fn expand(
        &mut self,
        record: &'a Record<'a>,
        rule: &'a Rule,
    ) -> Outcome<Vec<Expansion<'a>>> {
        // Each `Class<"text">` is one record wherever it is written, and keeps the first of those
        // strings. A rule that asks for a string's place needs this record's own.
        let shared = rule.at.as_ref().map(|_| std::mem::take(&mut self.evaluator.instances));
        let all = self.for_each_element(&|this| Ok(Vec::from_iter(this.expansion(record, rule)?)));
        if let Some(shared) = shared {
            self.evaluator.instances = shared;
        }
        all
    }

    /// The records that `choice` gives for `record`.
    pub fn records(
        &mut self,
        record: &'a Record<'a>,
        choice: &'a Choice,
    ) -> Outcome<Vec<&'a Record<'a>>> {
        let found = self.for_each_element(&|this| this.choice(record, choice))?.into_iter();
        let record = |found| if let Found::Record(record) = found { Some(record) } else { None };
        Ok(found.filter_map(record).collect())
    }

    fn for_each_element<T>(
        &mut self,
        attempt: &dyn Fn(&mut Self) -> Attempt<'a, Vec<T>>,
    ) -> Outcome<Vec<T>> {
        self.evaluator.arena.work(1)?;
        let (list, elements) = match attempt(self) {
            Ok(all) => return Ok(all),
            Err(Stop::Fault(fault)) => return Err(fault),
            Err(Stop::AtList(list, elements)) => (list, elements),
        };
        let mut all = Vec::new();
        for element in elements {
            self.chosen.push((list, element));
            let outcome = self.for_each_element(attempt);
            self.chosen.pop();
            all.extend(outcome?);
        }
        Ok(all)
    }

    fn expansion(
        &mut self,
        record: &'a Record<'a>,
        rule: &'a Rule,
    ) -> Attempt<'a, Option<Expansion<'a>>> {
        for (conditions, wanted) in [(&rule.when, true), (&rule.unless, false)] {
            for condition in conditions {
                if self.choice(record, condition)?.iter().any(Found::holds) != wanted {
                    return Ok(None);
                }
            }
        }
        let (mut names, mut bases) = (Vec::new(), Vec::new());
        for name in &rule.names {
            names.extend(self.texts(record, name)?);
        }
        names.retain(|name| !name.is_empty() && !name.ends_with("::"));
        if names.is_empty() {
            return Ok(None);
        }
        self.evaluator.arena.hold(size_of::<Expansion>())?;
        for base in &rule.bases {
            bases.extend(self.for_each_element(&|this| this.texts(record, base))?);
        }
        let ty = rule.ty.as_ref().map(|ty| self.texts(record, ty)).transpose()?;
        Ok(Some(Expansion {
            names,
            bases,
            ty: ty.into_iter().flatten().next().unwrap_or_default(),
            at: self.unchanged_text(record, rule.at.as_ref())?,
            members: self.unchanged_text(record, rule.members.as_ref())?,
        }))
    }

    fn unchanged_text(
        &mut self,
        record: &'a Record<'a>,
        choice: Option<&'a Choice>,
    ) -> Attempt<'a, Option<&'a str>> {
        let Some(choice) = choice else { return Ok(None) };
        Ok(match self.choice(record, choice)?[..] {
            [Found::Text(Cow::Borrowed(text))] if !text.is_empty() => Some(text),
            _ => None,
        })
    }

    /// None if a value is missing, and several if a filter gives several.
    fn texts(
        &mut self,
        record: &'a Record<'a>,
        template: &'a Template,
    ) -> Attempt<'a, Vec<String>> {
        let mut texts = vec![String::new()];
        for piece in &template.0 {
            let ends = match piece {
                Piece::Text(text) if text.is_empty() => continue,
                Piece::Text(text) => vec![text.into()],
                Piece::Value(choice) => {
                    self.choice(record, choice)?.into_iter().filter_map(Found::text).collect_vec()
                }
            };
            let pairs = texts.iter().cartesian_product(&ends);
            let bytes =
                pairs.clone().map(|(start, end)| size_of::<String>() + start.len() + end.len());
            self.evaluator.arena.work(bytes.sum())?;
            texts = pairs.map(|(start, end)| start.clone() + end).collect();
        }
        Ok(texts)
    }

    fn choice(
        &mut self,
        record: &'a Record<'a>,
        choice: &'a Choice,
    ) -> Attempt<'a, Vec<Found<'a>>> {
        let mut found = Vec::new();
        for pipeline in &choice.0 {
            found = self.pipeline(record, pipeline)?;
            if found.iter().any(Found::holds) {
                break;
            }
        }
        Ok(found)
    }

    fn pipeline(
        &mut self,
        record: &'a Record<'a>,
        Pipeline { source, filters }: &'a Pipeline,
    ) -> Attempt<'a, Vec<Found<'a>>> {
        let wants_whole = matches!(filters[..], [Filter::Exists, ..]);
        let value = match source {
            Source::Text(text) => Some(Value::Str(text)),
            Source::Path(path) => self.follow(record, path, wants_whole)?,
        };
        let mut all = Vec::from_iter(value.and_then(|value| match value.as_number() {
            _ if wants_whole => Some(Found::Number(1)),
            Value::Int(number) => Some(Found::Number(number)),
            Value::Str(text) => Some(Found::Text(text.into())),
            Value::Record(record) => Some(Found::Record(record)),
            _ => None,
        }));
        for filter in filters {
            for found in std::mem::take(&mut all) {
                all.extend(self.filtered(found, filter)?);
            }
        }
        Ok(all)
    }

    fn filtered(&mut self, found: Found<'a>, filter: &Filter) -> Outcome<Vec<Found<'a>>> {
        match (filter, found) {
            (Filter::Exists, _) => Ok(vec![Found::Number(1)]),
            (Filter::Is(classes), Found::Record(record)) => {
                for &class in classes {
                    if self.evaluator.is_a(record, class)? {
                        return Ok(vec![Found::Record(record)]);
                    }
                }
                Ok(Vec::new())
            }
            (_, found) => {
                let Some(text) = found.text() else { return Ok(Vec::new()) };
                let growth = if let Filter::Replace(_, new) = filter { new.len() } else { 0 };
                self.evaluator.arena.work((1 + text.len()).saturating_mul(1 + growth))?;
                Ok(filter.apply(&text).into_iter().map(|text| Found::Text(text.into())).collect())
            }
        }
    }

    /// `None` if a field is missing. A list at the end stays one only if it is wanted whole.
    fn follow(
        &mut self,
        record: &'a Record<'a>,
        path: &'a Path,
        wants_whole: bool,
    ) -> Attempt<'a, Option<Value<'a>>> {
        let start = match path.start {
            Start::Own => Some(record),
            Start::Last(class) => self.last_of(class)?,
        };
        let Some(start) = start else { return Ok(None) };
        // `argument` is set just after a dag, to the name of its chosen argument, if that has one.
        let (mut value, mut argument) = (Value::Record(start), None);
        for (index, &step) in path.steps.iter().enumerate() {
            let next = match (step, value, argument.take()) {
                (Step::Name, _, Some(name)) => Option::map(name, Value::Str),
                (Step::Name, Value::Record(record), _) if !record.name.contains(ANONYMOUS) => {
                    Some(Value::Str(record.name))
                }
                (Step::Field(field), Value::Record(record), _) => {
                    self.evaluator.optional_field(record, field)?
                }
                _ => None,
            };
            let Some(next) = next else { return Ok(None) };
            value = next;
            let is_whole = wants_whole && index + 1 == path.steps.len();
            if matches!(next, Value::List(_) | Value::Dag(_)) && !is_whole {
                let element = self.element((path.start, &path.steps[..=index]), next)?;
                value = element.value;
                argument = matches!(next, Value::Dag(_)).then_some(element.name);
            }
        }
        Ok(Some(value))
    }

    fn element(&self, path: ListPath<'a>, list: Value<'a>) -> Attempt<'a, DagPart<'a>> {
        if let Some(&(_, element)) = self.chosen.iter().find(|(chosen, _)| *chosen == path) {
            return Ok(element);
        }
        let elements = match list {
            Value::Dag(parts) => parts[1..].to_vec(),
            _ => list.list()?.iter().map(|&value| DagPart { value, name: None }).collect(),
        };
        Err(Stop::AtList(path, elements))
    }

    fn last_of(&mut self, class: Id) -> Outcome<Option<&'a Record<'a>>> {
        if let Some(&known) = self.last_of_class.get(&class) {
            return Ok(known);
        }
        let last = self.evaluator.last_of(class)?;
        Ok(*self.last_of_class.entry(class).or_insert(last))
    }
}

impl<'a> Found<'a> {
    fn holds(&self) -> bool {
        match self {
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0,
            Self::Record(_) => true,
        }
    }

    fn text(self) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(text) => Some(text),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Record(record) => (!record.name.contains(ANONYMOUS)).then(|| record.name.into()),
        }
    }
}
