//! The operators on dags.

use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Outcome, fault};
use crate::tablegen::link::values::{DagPart, Value};

/// The name that a string gives a part. An unset value gives none.
fn as_name(name: Value<'_>) -> Outcome<Option<&str>> {
    if let Value::Unset = name { Ok(None) } else { name.string().map(Some) }
}

impl<'a> Evaluator<'a> {
    /// `None` if `name` is no such operator.
    pub fn dag_operation(&self, name: &str, operands: &[Value<'a>]) -> Outcome<Option<Value<'a>>> {
        let name_of = |part: DagPart<'a>| part.name.map_or(Value::Unset, Value::Str);
        Ok(Some(match (name, operands) {
            ("getdagop" | "getop", &[Value::Dag(parts)]) => parts[0].value,
            ("getdagopname", &[Value::Dag(parts)]) => name_of(parts[0]),
            ("getdagname", &[dag, key]) => name_of(self.dag_argument(dag, key)?),
            ("setdagop" | "setop", &[Value::Dag(parts), value]) => {
                self.with_part(parts, 0, DagPart { value, name: None })?
            }
            ("setdagopname", &[Value::Dag(parts), name]) => {
                self.with_part(parts, 0, DagPart { name: as_name(name)?, ..parts[0] })?
            }
            ("setdagarg", &[Value::Dag(parts), key, value]) => {
                let index = self.index_of(parts, key)?;
                self.with_part(parts, index, DagPart { value, ..parts[index] })?
            }
            ("setdagname", &[Value::Dag(parts), key, name]) => {
                let index = self.index_of(parts, key)?;
                self.with_part(parts, index, DagPart { name: as_name(name)?, ..parts[index] })?
            }
            ("con", [_, ..]) => self.concatenated_dags(operands)?,
            ("dag", &[operator, values, names]) => self.dag(operator, values, names)?,
            _ => return Ok(None),
        }))
    }

    /// The argument with the index or the name `key`.
    pub fn dag_argument(&self, dag: Value<'a>, key: Value) -> Outcome<DagPart<'a>> {
        let parts = dag.dag()?;
        Ok(parts[self.index_of(parts, key)?])
    }

    fn index_of(&self, parts: &[DagPart], key: Value) -> Outcome<usize> {
        let arguments = &parts[1..];
        let found = if let Value::Str(name) = key.as_plain() {
            self.arena.scan(arguments.len() * (1 + name.len()))?;
            arguments.iter().position(|argument| argument.name == Some(name))
        } else {
            usize::try_from(key.int()?).ok().filter(|&index| index < arguments.len())
        };
        found.map_or_else(|| fault("a dag has no such argument"), |index| Ok(index + 1))
    }

    fn with_part(
        &self,
        parts: &[DagPart<'a>],
        index: usize,
        part: DagPart<'a>,
    ) -> Outcome<Value<'a>> {
        self.arena.concatenated(&[&parts[..index], &[part], &parts[index + 1..]]).map(Value::Dag)
    }

    /// `!con`. The operator and its name each come from the first dag that has one.
    pub fn concatenated_dags(&self, dags: &[Value<'a>]) -> Outcome<Value<'a>> {
        let dags = dags.iter().map(|dag| dag.dag()).collect::<Outcome<Vec<_>>>()?;
        let value =
            dags.iter().map(|dag| dag[0].value).find(|value| !matches!(value, Value::Unset));
        let name = dags.iter().find_map(|dag| dag[0].name);
        let operator = [DagPart { value: value.unwrap_or(Value::Unset), name }];
        let mut parts = vec![&operator[..]];
        parts.extend(dags.iter().map(|dag| &dag[1..]));
        self.arena.concatenated(&parts).map(Value::Dag)
    }

    /// `!dag`. Either list may be unset.
    fn dag(&self, operator: Value<'a>, values: Value<'a>, names: Value<'a>) -> Outcome<Value<'a>> {
        let list =
            |list: Value<'a>| if let Value::Unset = list { Ok(&[][..]) } else { list.list() };
        let (values, names) = (list(values)?, list(names)?);
        let count = values.len().max(names.len());
        let mut parts = self.arena.room(1 + count)?;
        parts.push(DagPart { value: operator, name: None });
        for index in 0..count {
            let at = |list: &[Value<'a>]| list.get(index).copied().unwrap_or(Value::Unset);
            parts.push(DagPart { value: at(values), name: as_name(at(names))? });
        }
        Ok(Value::Dag(parts.into_bump_slice()))
    }
}
