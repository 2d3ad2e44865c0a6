//! Asks a run for a record, and gives the places of its answer their sites.

use std::ops::Range;

use concord_languages::evaluate::{self, Evaluated, Question};
use concord_model::{Budget, Flags};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answer::{BitField, Gap, Pattern, Record, RecordField, ValueText};
use super::roots::{Unit, roots_above};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::xref::entity::Entity;
use crate::xref::sites::{Location, Site, sites_in};

/// The fields of `entity` and some of its `patterns`, or `None` if it is no record that is made.
pub fn record(
    index: &Index,
    entity: &Entity,
    patterns: Range<usize>,
    budget: &Budget,
) -> Result<Option<Record>> {
    let top = entity.definitions().find(|decl| {
        // A record that only a rule names cannot be asked for by that name.
        let has_own_name = !decl.flags.intersects(Flags::ALIAS | Flags::GENERATED);
        decl.step.as_ref().is_some_and(|step| step.depth == 0) && has_own_name
    });
    let Some((top, evaluate)) =
        top.and_then(|top| Some((top, index.language(top.file()).evaluator()?)))
    else {
        return Ok(None);
    };
    // A condition or a macro may leave the record out of some of the roots that read its file.
    for root in roots_above(index, top.file(), budget)? {
        let unit = Unit::of(index, root)?;
        let origin = (unit.positions[&top.file()], top.place());
        let question = Question { name: top.name.clone(), origin, patterns: patterns.clone() };
        let (root, inputs) = (index.snapshot().file(root).path, || unit.inputs(index, budget));
        let run = (&unit.key, root.as_ref());
        if let Some(found) = index.evaluations.ask(run, evaluate, inputs, &question, budget)? {
            let places = Places::new(index, &unit, &found, budget)?;
            return Ok(Some(places.record(found, patterns.start)));
        }
    }
    Err(Error::NotFound(format!(
        "{} could not be evaluated, since its root file passes a limit before it is made",
        entity.name
    )))
}

/// The sites of all the places of an answer.
struct Places<'a> {
    index: &'a Index,
    unit: &'a Unit,
    sites: FxHashMap<evaluate::Location, Site>,
}

impl<'a> Places<'a> {
    /// Each file is opened once.
    fn new(
        index: &'a Index,
        unit: &'a Unit,
        record: &evaluate::Record,
        budget: &Budget,
    ) -> Result<Self> {
        let all = itertools::chain!(
            record.fields.iter().map(|field| field.location),
            record.encoding.iter().map(|bits| bits.location),
            record.patterns.iter().flat_map(|pattern| pattern.steps.iter().copied()),
            record.gaps.iter().map(|gap| gap.location),
        );
        let (all, mut sites) = (all.sorted().dedup().collect_vec(), FxHashMap::default());
        for in_file in all.chunk_by(|(a, _), (b, _)| a == b) {
            let places = in_file.iter().map(|&(_, place)| (place, ""));
            let found = sites_in(index, unit.files[in_file[0].0], places, budget)?;
            sites.extend(in_file.iter().copied().zip(found));
        }
        Ok(Self { index, unit, sites })
    }

    fn site(&self, location: evaluate::Location) -> Site {
        self.sites[&location].clone()
    }

    fn location(&self, (file, place): evaluate::Location) -> Location {
        let file = self.index.snapshot().file(self.unit.files[file]);
        Location { tree: file.tree.name.clone(), path: file.path.into(), place }
    }

    /// If there is none, `error` is given the cause.
    fn text(&self, value: Evaluated, error: &mut Option<String>) -> Option<ValueText> {
        let evaluate::Text { text, records } = value.map_err(|cause| *error = Some(cause)).ok()?;
        let records = records.into_iter().map(|(range, origin)| (range, self.location(origin)));
        Some(ValueText { text, records: records.collect() })
    }

    fn field(&self, field: evaluate::Field) -> RecordField {
        let evaluate::Field { name, ty, value, location, is_default } = field;
        let mut error = None;
        let value = self.text(value, &mut error);
        RecordField { name, ty, value, error, is_default, site: self.site(location) }
    }

    fn bit_field(&self, bits: evaluate::BitField) -> BitField {
        let evaluate::BitField { high, low, kind, value, name, location } = bits;
        BitField { high, low, kind, value, name, site: self.site(location) }
    }

    fn pattern(&self, pattern: evaluate::Pattern) -> Pattern {
        let mut error = None;
        Pattern {
            source: self.text(pattern.source, &mut error),
            result: self.text(pattern.result, &mut error),
            predicates: pattern.predicates.and_then(|value| self.text(value, &mut error)),
            error,
            is_disabled: pattern.is_disabled,
            sites: pattern.steps.into_iter().map(|step| self.site(step)).collect(),
        }
    }

    /// Its patterns start at `offset`.
    fn record(&self, record: evaluate::Record, offset: usize) -> Record {
        let mut fields = record.fields.into_iter().map(|field| self.field(field)).collect_vec();
        fields.sort_by_key(|field| field.is_default);
        let patterns = record.patterns.into_iter().map(|one| self.pattern(one)).collect_vec();
        let gap = |evaluate::Gap { location, cause }| Gap { cause, site: self.site(location) };
        let Location { tree, path: root, .. } = self.location(Default::default());
        Record {
            tree,
            root,
            complete: record.gaps.is_empty()
                && fields.iter().all(|field| field.error.is_none())
                && patterns.iter().all(|pattern| pattern.error.is_none()),
            fields,
            encoding: record.encoding.into_iter().map(|bits| self.bit_field(bits)).collect(),
            total_patterns: record.pattern_count,
            next_offset: Some(offset + patterns.len()).filter(|&next| next < record.pattern_count),
            patterns,
            gaps: record.gaps.into_iter().map(gap).collect(),
        }
    }
}
