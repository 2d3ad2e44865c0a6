//! `concord search`.

use std::io;

use anyhow::Result;
use concord_engine::query::Pattern;
use concord_engine::{Budget, Engine, Error, FileExt, Fold, Options, Query, Row, Rows, Typed};

use super::arguments::Search;
use crate::named::sentence;
use crate::output::{Output, Tone, json};

/// Prints every hit of a query.
pub fn run(
    engine: &Engine,
    arguments: &Search,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let terms = arguments.terms.join(" ");
    let whole = format!("{} {terms}", arguments.query);
    let query = match arguments.literal {
        true => Query::with_filters(Pattern::Substring(arguments.query.clone()), &terms)?,
        false => Query::parse(&whole)?,
    };
    let mut options = Options {
        trees: arguments.tree.clone(),
        fold: Fold::Off,
        order: arguments.order,
        lines: if arguments.files_with_matches || arguments.count { 0 } else { usize::MAX },
        deadline: budget.clone(),
        ..Options::default()
    };
    if !arguments.json {
        options.line_bytes = usize::MAX;
    }
    let rows = engine.rows(&query, &options)?;
    let is_like_option =
        matches!(arguments.query.as_bytes(), [b'-', letter] if letter.is_ascii_alphabetic());
    if !arguments.literal && is_like_option {
        output.remark(&format!(
            "{} is no option here, so this is read as {query}",
            arguments.query
        ))?;
    } else if !arguments.literal && engine.is_likely_code(&Typed::new(&whole), &options) {
        output.remark(&format!("this is read as {query}; -F finds the text as it is"))?;
    }
    let mut files = 0;
    if arguments.json {
        files = print_json(output, rows, engine.generation(), budget)?;
    } else {
        for row in rows {
            print_row(engine, &row?, arguments, files == 0, budget, output)?;
            files += 1;
        }
    }
    for sighting in engine.sightings_of_search(&query, &options, files)? {
        output.remark(&sentence(&sighting))?;
    }
    Ok(files > 0)
}

/// Writes one page that holds every row, without keeping the rows.
fn print_json(output: &mut Output, rows: Rows, generation: u64, budget: &Budget) -> Result<usize> {
    let mut total = 0;
    write!(output, r#"{{"files":["#)?;
    for row in rows {
        write!(output, "{}{}", if total == 0 { "" } else { "," }, json(&row?)?)?;
        total += 1;
    }
    budget.check().map_err(Error::from)?;
    let rest = r#""total_is_exact":true,"complete":true,"next_offset":null"#;
    writeln!(output, r#"],"total_files":{total},{rest},"generation":{generation}}}"#)?;
    Ok(total)
}

fn print_row(
    engine: &Engine,
    row: &Row,
    arguments: &Search,
    is_first: bool,
    budget: &Budget,
    output: &mut Output,
) -> Result<()> {
    let Row { tree, path, lines, total_lines, .. } = row;
    // With no lines, only the path or a filter matched.
    if lines.is_empty() {
        let count = [*total_lines];
        match arguments {
            Search { vimgrep: true, .. } => output.place(tree, path, &[1, 1])?,
            Search { count: is_count, .. } => {
                output.path(tree, path, ':', &count[..usize::from(*is_count)])?
            }
        }
        return Ok(writeln!(output)?);
    }
    let around =
        [arguments.before_context, arguments.after_context].map(|it| it.or(arguments.context));
    if around == [None; 2] {
        (0..lines.len()).try_for_each(|at| print_hit(output, row, at, arguments.vimgrep))?;
    } else {
        let text = engine.file_by_id(row.file).text(budget)?;
        print_in_context(output, row, &text, around.map(Option::unwrap_or_default), is_first)?;
    }
    if lines.len() < *total_lines {
        anyhow::bail!("{tree}/{path} has more hits than a server sends; narrow the query");
    }
    Ok(())
}

fn print_hit(output: &mut Output, row: &Row, at: usize, per_hit: bool) -> io::Result<()> {
    let line = &row.lines[at];
    (0..if per_hit { line.ranges.len().max(1) } else { 1 }).try_for_each(|hit| {
        let numbers = [line.line as usize, line.ranges.get(hit).map_or(0, |hit| hit.start) + 1];
        output.place(&row.tree, &row.path, if per_hit { &numbers } else { &numbers[..1] })?;
        output.line(line)
    })
}

/// As in grep, a line with no hit has `-` for `:`, and `--` stands for the lines that are left out.
fn print_in_context(
    output: &mut Output,
    row: &Row,
    text: &str,
    [before, after]: [usize; 2],
    mut is_first: bool,
) -> io::Result<()> {
    let (mut next, mut is_after_gap) = (0, true);
    for (number, text) in (1_usize..).zip(text.split_terminator('\n')) {
        let hit = |at: usize| row.lines.get(at).map(|line| line.line as usize);
        let is_near = hit(next).is_some_and(|hit| hit - number <= before)
            || next.checked_sub(1).and_then(hit).is_some_and(|hit| number - hit <= after);
        if !is_near {
            is_after_gap = true;
            continue;
        }
        if std::mem::take(&mut is_after_gap) && !std::mem::take(&mut is_first) {
            writeln!(output, "--")?;
        }
        if hit(next) == Some(number) {
            print_hit(output, row, next, false)?;
            next += 1;
        } else {
            output.path(&row.tree, &row.path, '-', &[number])?;
            write!(output, "-")?;
            output.text(Tone::Plain, text)?;
            writeln!(output)?;
        }
    }
    Ok(())
}
