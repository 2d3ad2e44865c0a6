//! Applies the rules to the records of a root, once it has run.

mod expansion;
mod literals;
mod members;

use std::collections::BTreeMap;

use concord_model::{Arity, Flags, Kind, Name, Place, Symbol};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::evaluator::Evaluator;
use super::fault::Outcome;
use super::files::Files;
use super::symbols::{Made, Named, generated};
use super::values::{Location, Record};
use crate::tablegen::parse::tree::Id;
use crate::tablegen::rules::Rule;
use expansion::{Expander, Expansion};
use literals::Literals;

/// What a function takes, where a rule does not say.
const ANY_ARGUMENTS: Arity = Arity { least: 0, most: u8::MAX };

/// The applying of rules to one root.
struct Generator<'g, 'a> {
    expander: Expander<'g, 'a>,
    literals: Literals<'a>,
    /// The anonymous records that others hold, and that are still to be named.
    held: Vec<&'a Record<'a>>,
}

/// What the rules have given one record so far.
struct Making<'a> {
    record: &'a Record<'a>,
    made: Made,
    names: FxHashSet<String>,
}

/// What `rules` make of each of `records`. A rule that fails adds its cause to `faults`.
pub fn generate<'a>(
    evaluator: &mut Evaluator<'a>,
    files: &'a Files,
    records: &[Named<'a>],
    rules: &[&'a Rule],
    faults: &mut BTreeMap<(usize, u32), String>,
) -> Vec<Made> {
    // Few of the classes are in any one root, and a record is asked about each only once.
    let is_defined = |class| evaluator.classes.contains_key(class);
    let classes = rules.iter().flat_map(|rule| &rule.classes).unique();
    let classes = classes.filter(|class| is_defined(*class)).copied().collect_vec();
    let expander = Expander::new(evaluator);
    let mut generator = Generator { expander, literals: Literals::new(files), held: Vec::new() };
    let mut make = |generator: &mut Generator<'_, 'a>, record: &'a Record<'a>, name| {
        let made = Made::new(name, record.steps());
        let mut making = Making { record, made, names: FxHashSet::default() };
        if let Err(fault) = generator.apply_all(rules, &classes, &mut making) {
            let (file, top) = making.made.steps[0];
            faults.entry((file, top.line)).or_insert(fault.cause);
        }
        making.made
    };
    let mut all =
        records.iter().map(|named| make(&mut generator, named.record, named.name)).collect_vec();
    let mut seen = FxHashSet::default();
    while let Some(record) = generator.held.pop() {
        if seen.insert(std::ptr::from_ref(record)) {
            all.push(make(&mut generator, record, None));
        }
    }
    all
}

impl<'a> Generator<'_, 'a> {
    fn apply_all(
        &mut self,
        rules: &[&'a Rule],
        classes: &[Id],
        making: &mut Making<'a>,
    ) -> Outcome<()> {
        let (evaluator, mut own) = (&mut *self.expander.evaluator, Vec::new());
        evaluator.arena.start_statement();
        for &class in classes {
            if evaluator.is_a(making.record, class)? {
                own.push(class);
            }
        }
        if own.is_empty() {
            return Ok(());
        }
        let (is_named, mut outcome) = (making.made.has_own_name, Ok(()));
        for rule in rules.iter().filter(|rule| is_named || rule.anonymous) {
            if rule.classes.iter().any(|class| own.contains(class)) {
                // A field that cannot be worked out costs only the rules that use it.
                match self.apply(rule, making) {
                    Err(fault) if fault.is_limit => return Err(fault),
                    applied => outcome = outcome.and(applied),
                }
            }
        }
        outcome
    }

    fn apply(&mut self, rule: &'a Rule, making: &mut Making<'a>) -> Outcome<()> {
        if let Some(field) = &rule.holds {
            let held = self.expander.records(making.record, field)?.into_iter();
            self.held.extend(held.filter(|record| record.instance_of.is_some()));
        }
        for expansion in self.expander.expand(making.record, rule)? {
            let written = expansion.at.map(|text| self.literals.place_of(text)).unwrap_or_default();
            // `Class<arguments>` has no place but that of its arguments.
            if making.record.instance_of.is_some() {
                let Some(place) = written else { continue };
                making.made.steps = vec![place];
            }
            let place = written.filter(|_| !rule.is_alias).unwrap_or(making.made.steps[0]);
            for name in &expansion.names {
                if let Some(code) = expansion.members {
                    let arena = &self.expander.evaluator.arena;
                    for member in members::declared(code, name, place, &self.literals, arena)? {
                        making.made.add_declared(member, arena)?;
                    }
                }
                let is_wanted = rule.is_alias || rule.kind.is_some();
                if is_wanted && making.names.insert(name.clone()) {
                    self.add(rule, &expansion, name, place, &mut making.made)?;
                }
            }
        }
        Ok(())
    }

    fn add(
        &self,
        rule: &Rule,
        expansion: &Expansion,
        name: &str,
        (file, place): Location,
        made: &mut Made,
    ) -> Outcome<()> {
        let arena = &self.expander.evaluator.arena;
        let symbol = rule.kind.map(|kind| declaration(expansion, name, kind, place));
        match symbol {
            Some(symbol) if !rule.is_alias => made.add_declared((file, symbol), arena),
            symbol => made.add_alias(name, symbol, arena),
        }
    }
}

fn declaration(expansion: &Expansion, name: &str, kind: Kind, place: Place) -> Symbol {
    let mut symbol = generated(name, kind, place);
    symbol.bases = expansion.bases.iter().unique().map(Name::from).collect();
    symbol.ty = expansion.ty.trim().into();
    if kind.is_function() {
        symbol.arity = ANY_ARGUMENTS;
    }
    // Its members are symbols apart, each where the record spells it.
    symbol.flags.set(Flags::HAS_INCLUDES, kind.is_class() || kind == Kind::Enum);
    symbol
}
