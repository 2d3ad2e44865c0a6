//! `concord record`.

use std::io;

use anyhow::Result;
use concord_engine::{Budget, Engine, Entity, Pattern, Record, RecordField, Site};

use super::arguments::RecordLookup;
use super::symbols::find;
use crate::output::{Output, Tone, counted};

/// Prints each record that has a name.
pub fn run(
    engine: &Engine,
    lookup: &RecordLookup,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let entities = find(engine, &lookup.tree, &lookup.name, budget, output)?.entities;
    let mut printed = 0;
    for entity in &entities {
        let Some(record) = engine.record(entity, 0..usize::MAX, budget)? else { continue };
        if lookup.json {
            output.json_line(&record)?;
        } else {
            write!(output, "{}", if printed > 0 { "\n" } else { "" })?;
            print(output, entity, &record, lookup.all)?;
        }
        printed += 1;
    }
    if printed == 0 && !entities.is_empty() {
        output.remark("that is no record with fields; for a `defm`, name one that it makes")?;
    }
    Ok(printed > 0)
}

fn print(output: &mut Output, entity: &Entity, record: &Record, wants_all: bool) -> io::Result<()> {
    write!(output, "def ")?;
    output.text(Tone::Hit, &entity.qualified)?;
    write!(output, " {{")?;
    end_line(output, &record.tree, &entity.location.path, entity.location.place.line)?;
    let (shown, folded): (Vec<_>, Vec<_>) =
        record.fields.iter().partition(|field| wants_all || !field.is_default);
    shown.into_iter().try_for_each(|field| print_field(output, field))?;
    if !folded.is_empty() {
        writeln!(output, "  // and {}, which --all shows", counted(folded.len(), "default"))?;
    }
    writeln!(output, "}}")?;
    if !record.encoding.is_empty() {
        let values = Vec::from_iter(record.encoding.iter().map(|bits| bits.value.as_str()));
        output.text(Tone::Plain, &format!("encoding {}", values.join(" ")))?;
        writeln!(output)?;
    }
    record.patterns.iter().try_for_each(|pattern| print_pattern(output, pattern))?;
    for gap in &record.gaps {
        let Site { tree, path, line, .. } = &gap.site;
        output.remark(&format!("{tree}/{path}:{line}: {}", gap.cause))?;
    }
    Ok(())
}

fn print_field(output: &mut Output, field: &RecordField) -> io::Result<()> {
    let RecordField { name, ty, value, error, site, .. } = field;
    let value = match (value, error) {
        (Some(value), _) => format!(" = {};", value.text),
        (_, error) => format!(" is not evaluated: {}", error.as_deref().unwrap_or_default()),
    };
    print_lines(output, &format!("  {}{value}", format!("{ty} {name}").trim_start()))?;
    end_line(output, &site.tree, &site.path, site.line)
}

fn print_pattern(output: &mut Output, pattern: &Pattern) -> io::Result<()> {
    let mut text = String::from(if pattern.is_disabled { "disabled pattern" } else { "pattern" });
    let parts = [("", &pattern.source), (" gives", &pattern.result), (" if", &pattern.predicates)];
    for (word, value) in parts {
        text.extend(value.iter().map(|value| format!("{word} {}", value.text)));
    }
    text.extend(pattern.error.iter().map(|error| format!(" is partly evaluated: {error}")));
    print_lines(output, &text)?;
    let site = &pattern.sites[0];
    end_line(output, &site.tree, &site.path, site.line)
}

/// Code keeps its line ends, which are the only control characters that reach a terminal.
fn print_lines(output: &mut Output, text: &str) -> io::Result<()> {
    for (index, line) in text.split('\n').enumerate() {
        write!(output, "{}", if index > 0 { "\n" } else { "" })?;
        output.text(Tone::Plain, line)?;
    }
    Ok(())
}

fn end_line(output: &mut Output, tree: &str, path: &str, line: u32) -> io::Result<()> {
    write!(output, "  // ")?;
    output.path(tree, path, ':', &[line as usize])?;
    writeln!(output)
}
