//! The names that TableGen's backends give a record in C++ and in IR.

use super::evaluator::Evaluator;
use super::values::{Outcome, Record, Value};
use crate::tablegen::parse::tree::id;

/// A record's own name, with its namespace if it has one, and then its aliases.
pub fn names<'a>(evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> Outcome<Vec<String>> {
    let name = record.name;
    let text =
        |evaluator: &mut Evaluator<'a>, field| match evaluator.optional_field(record, id(field)) {
            Ok(Some(Value::Str(text))) => Ok(text.trim_start_matches("::")),
            other => other.map(|_| ""),
        };
    let within = |scope: &str, name: &str| {
        if scope.is_empty() { name.into() } else { format!("{scope}::{name}") }
    };
    let namespace = text(evaluator, "Namespace")?;
    let mut names = vec![within(namespace, name)];
    if let Some(bare) = name.strip_prefix("int_")
        && evaluator.is_a(record, id("Intrinsic"))?
    {
        let explicit = Some(text(evaluator, "LLVMName")?).filter(|name| !name.is_empty());
        names.extend([
            within("Intrinsic", bare),
            explicit.map_or_else(|| format!("llvm.{}", bare.replace('_', ".")), String::from),
        ]);
    } else if evaluator.is_a(record, id("RegisterClass"))? {
        names.extend(
            ["RegClass", "RegClassID"].map(|suffix| within(namespace, &format!("{name}{suffix}"))),
        );
    } else if evaluator.is_a(record, id("Option"))? {
        names.push(format!("OPT_{name}"));
    } else if evaluator.is_a(record, id("Op"))?
        && let Some((_, class)) = name.split_once('_')
    {
        names.push(within(text(evaluator, "cppNamespace")?, class));
    } else if evaluator.is_a(record, id("Attr"))?
        && evaluator.knows_field(&record.own, id("Spellings"))?
    {
        names.push(format!("clang::{name}Attr"));
    }
    Ok(names)
}
