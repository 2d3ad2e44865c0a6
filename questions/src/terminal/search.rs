//! `concord search`.

use std::io::{self, Write};
use std::path::Path;

use anstyle::Style;
use anyhow::Result;
use concord_engine::query::Pattern;
use concord_engine::{Engine, Fold, Line, Options, Query, Row, Rows, Sighting, Typed};

use crate::args::Search;
use crate::output::{HIT, Output, json, printable};
use crate::status::Status;

/// Prints every hit of a query.
pub fn run(index: &Path, arguments: &Search) -> Result<Status> {
    let terms = arguments.terms.join(" ");
    let whole = format!("{} {terms}", arguments.query);
    let query = match arguments.literal {
        true => Query::with_filters(Pattern::Substring(arguments.query.clone()), &terms)?,
        false => Query::parse(&whole)?,
    };
    let engine = Engine::open(index)?;
    let mut options = Options {
        trees: arguments.tree.clone(),
        fold: Fold::Off,
        order: arguments.order,
        lines: usize::MAX,
        ..Options::default()
    };
    if !arguments.json {
        options.line_bytes = usize::MAX;
    }
    let rows = engine.rows(&query, &options)?;
    if !arguments.literal && engine.is_likely_code(&Typed::new(&whole), &options) {
        let reading = query.to_string();
        eprintln!("concord: this is read as {}; -F finds the text as it is", printable(&reading));
    }
    let mut output = Output::new(arguments.color);
    let files = if arguments.json {
        print_json(&mut output.out, rows, engine.generation())?
    } else {
        let mut files = 0;
        for row in rows {
            print_row(&mut output, &row?, arguments.vimgrep)?;
            files += 1;
        }
        files
    };
    output.out.flush()?;
    tell_of(&engine.sightings_of_search(&query, &options, files)?);
    Ok(Status::done_if(files > 0))
}

/// Says where other versions have a name that was sought.
pub fn tell_of(sightings: &[Sighting]) {
    for sighting in sightings {
        let text = format!("{} does not define it; {sighting}", sighting.missing_from);
        eprintln!("concord: {}", printable(&text));
    }
}

/// Writes one page that holds every row, without keeping the rows.
fn print_json(out: &mut impl Write, rows: Rows, generation: u64) -> Result<usize> {
    let mut total = 0;
    write!(out, r#"{{"files":["#)?;
    for row in rows {
        write!(out, "{}{}", if total == 0 { "" } else { "," }, json(&row?)?)?;
        total += 1;
    }
    let rest = r#""total_is_exact":true,"complete":true,"next_offset":null"#;
    writeln!(out, r#"],"total_files":{total},{rest},"generation":{generation}}}"#)?;
    Ok(total)
}

fn print_row(output: &mut Output, row: &Row, per_hit: bool) -> io::Result<()> {
    // Only the path or a filter matched.
    if row.lines.is_empty() {
        output.place(&row.tree, &row.path, if per_hit { &[1, 1] } else { &[] })?;
        writeln!(output.out)?;
    }
    for line in &row.lines {
        let times = if per_hit { line.ranges.len().max(1) } else { 1 };
        for hit in 0..times {
            let numbers = [line.line as usize, line.ranges.get(hit).map_or(0, |hit| hit.start) + 1];
            output.place(&row.tree, &row.path, if per_hit { &numbers } else { &numbers[..1] })?;
            print_line(output, line)?;
        }
    }
    Ok(())
}

/// Writes a line with its hits in colour.
pub fn print_line(output: &mut Output, line: &Line) -> io::Result<()> {
    let mut at = 0;
    for hit in &line.ranges {
        output.text(Style::new(), &line.text[at..hit.start])?;
        output.text(HIT, &line.text[hit.clone()])?;
        at = hit.end;
    }
    output.text(Style::new(), &line.text[at..])?;
    writeln!(output.out)
}
