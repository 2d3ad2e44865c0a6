//! The operators on lists.

use rustc_hash::FxHashSet;

use super::numbers::comparable;
use crate::tablegen::link::arena::ENTRY_BYTES;
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Outcome, fault};
use crate::tablegen::link::values::Value;

impl<'a> Evaluator<'a> {
    /// `None` if `name` is no such operator.
    pub fn list_operation(
        &mut self,
        name: &str,
        operands: &[Value<'a>],
    ) -> Outcome<Option<Value<'a>>> {
        let value = match (name, operands) {
            ("listconcat", _) => self.concatenated_lists(operands),
            ("listflatten", &[Value::List(lists @ [Value::List(_), ..])]) => {
                self.concatenated_lists(lists)
            }
            ("listflatten", &[list]) => Ok(list),
            ("listsplat", &[item, count]) => match usize::try_from(count.int()?) {
                Ok(count) => self.arena.slice(std::iter::repeat_n(item, count)).map(Value::List),
                Err(_) => fault("a length is negative"),
            },
            ("listremove", &[items, removed]) => self.without(items.list()?, removed.list()?),
            ("head" | "tail", &[Value::List([])]) => fault(format!("`!{name}` has an empty list")),
            ("head", &[Value::List([head, ..])]) => Ok(*head),
            ("tail", &[Value::List([_, tail @ ..])]) => Ok(Value::List(tail)),
            ("range", &[Value::List(items)]) => self.sequence(0, items.len() as i64, 1),
            ("range", &[end]) => self.sequence(0, end.int()?, 1),
            ("range", &[first, end]) => self.sequence(first.int()?, end.int()?, 1),
            ("range", &[first, end, step]) => self.sequence(first.int()?, end.int()?, step.int()?),
            _ => return Ok(None),
        };
        value.map(Some)
    }

    /// `!listconcat`.
    pub fn concatenated_lists(&self, lists: &[Value<'a>]) -> Outcome<Value<'a>> {
        self.arena.work(lists.len())?;
        let count = lists.iter().map(|list| Ok(list.list()?.len())).sum::<Outcome<_>>()?;
        let mut all = self.arena.room(count)?;
        for list in lists {
            all.extend_from_slice_copy(list.list()?);
        }
        Ok(Value::List(all.into_bump_slice()))
    }

    /// `items[indexes]`, for one index or a list of them.
    pub fn elements(&mut self, items: &[Value<'a>], indexes: Value<'a>) -> Outcome<Value<'a>> {
        let element = |index: Value| {
            let found = usize::try_from(index.int()?).ok().and_then(|index| items.get(index));
            found.map_or_else(|| fault("an index is beyond its list"), |&item| Ok(item))
        };
        match indexes {
            Value::List(indexes) => self.map(indexes, |_, &index| element(index)).map(Value::List),
            index => element(index),
        }
    }

    /// The numbers from `first` up to but not including `end`.
    pub fn sequence(&self, first: i64, end: i64, step: i64) -> Outcome<Value<'a>> {
        if step == 0 {
            return fault("a range has a step of 0");
        }
        let span = if (first < end) == (step > 0) { first.abs_diff(end) } else { 0 };
        let count = usize::try_from(span.div_ceil(step.unsigned_abs())).unwrap_or(usize::MAX);
        let number = |index| Value::Int(first.wrapping_add(step.wrapping_mul(index as i64)));
        self.arena.slice((0..count).map(number)).map(Value::List)
    }

    #[expect(clippy::mutable_key_type, reason = "a record is hashed by its address")]
    fn without(&self, items: &[Value<'a>], removed: &[Value<'a>]) -> Outcome<Value<'a>> {
        self.arena.hold(removed.len() * ENTRY_BYTES)?;
        let mut kept = self.arena.room(items.len())?;
        self.arena.scan(items.iter().chain(removed).map(|item| item.text_bytes()).sum())?;
        let is_removed: FxHashSet<_> = removed.iter().copied().filter_map(comparable).collect();
        let stays =
            |&item: &Value<'a>| comparable(item).is_none_or(|key| !is_removed.contains(&key));
        kept.extend(items.iter().copied().filter(stays));
        Ok(Value::List(kept.into_bump_slice()))
    }
}
