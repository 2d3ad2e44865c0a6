//! The names that TableGen's backends give a record in C++ and in IR.

use super::evaluator::Evaluator;
use super::fault::Outcome;
use super::values::{Record, Value};
use crate::tablegen::parse::tree::id;

impl<'a> Evaluator<'a> {
    /// A record's own name, with its namespace if it has one, and then its aliases.
    pub fn names(&mut self, record: &'a Record<'a>) -> Outcome<Vec<&'a str>> {
        let namespace = self.text_field(record, "Namespace")?;
        let mut names = vec![self.qualified(namespace, record.name)?];
        names.extend(self.aliases(record, names[0])?);
        Ok(names)
    }

    fn aliases(&mut self, record: &'a Record<'a>, qualified: &str) -> Outcome<Vec<&'a str>> {
        let name = record.name;
        Ok(
            if let Some(bare) = name.strip_prefix("int_")
                && self.is_a(record, id("Intrinsic"))?
            {
                let in_ir = match self.text_field(record, "LLVMName")? {
                    "" => self.arena.joined(["llvm"].into_iter().chain(bare.split('_')), ".")?,
                    explicit => explicit,
                };
                vec![self.qualified("Intrinsic", bare)?, in_ir]
            } else if self.is_a(record, id("RegisterClass"))? {
                let class = self.arena.joined([qualified, "RegClass"], "")?;
                vec![class, self.arena.joined([class, "ID"], "")?]
            } else if self.is_a(record, id("Option"))? {
                vec![self.arena.joined(["OPT_", name], "")?]
            } else if self.is_a(record, id("Op"))?
                && let Some((_, class)) = name.split_once('_')
            {
                let namespace = self.text_field(record, "cppNamespace")?;
                vec![self.qualified(namespace, class)?]
            } else if self.is_a(record, id("Attr"))?
                && self.declaration(&record.own, id("Spellings"))?.is_some()
            {
                vec![self.arena.joined(["clang::", name, "Attr"], "")?]
            } else {
                Vec::new()
            },
        )
    }

    /// Empty if `record` has no such string.
    fn text_field(&mut self, record: &'a Record<'a>, field: &str) -> Outcome<&'a str> {
        let Some(Value::Str(text)) = self.optional_field(record, id(field))? else { return Ok("") };
        self.arena.scan(text.len())?;
        Ok(text.trim_start_matches("::"))
    }

    fn qualified(&self, scope: &str, name: &'a str) -> Outcome<&'a str> {
        if scope.is_empty() { Ok(name) } else { self.arena.joined([scope, name], "::") }
    }
}
