//! `concord diff`.

use std::io;

use anyhow::{Result, bail, ensure};
use concord_engine::{
    Budget, Engine, Excerpt, FileChange, FileDiff, FolderDiff, FolderQuery, Kind, Outcome,
    SymbolDiff, SymbolQuery, Tree,
};

use super::arguments::Diff;
use crate::named::absence;
use crate::output::{Output, Tone, counted};

/// Prints what changed in a symbol, a file or a folder.
pub fn run(
    engine: &Engine,
    arguments: &Diff,
    budget: &Budget,
    output: &mut Output,
) -> Result<bool> {
    let trees = [engine.tree(&arguments.old)?, engine.tree(&arguments.new)?];
    let path = if arguments.path == "." { "" } else { arguments.path.trim_start_matches("./") };
    if let Some(name) = &arguments.name {
        return symbols(output, engine, trees, name, path, arguments, budget);
    } else if trees.iter().any(|tree| tree.find(path).is_some()) {
        ensure!(arguments.only.is_none(), "{path} is a file, and --only is for a folder");
        let diff = engine.file_diff(trees, path, arguments.context, budget)?;
        if arguments.json {
            output.json_line(&diff)?;
        } else {
            print_file(output, trees, &diff)?;
        }
    } else {
        let query =
            FolderQuery { folder: path, only: arguments.only, offset: 0, limit: usize::MAX };
        let diff = engine.folder_diff(trees, query, budget)?;
        if arguments.json {
            output.json_line(&diff)?;
        } else {
            print_folder(output, &diff)?;
        }
    }
    Ok(true)
}

fn symbols(
    output: &mut Output,
    engine: &Engine,
    trees: [&Tree; 2],
    name: &str,
    path: &str,
    arguments: &Diff,
    budget: &Budget,
) -> Result<bool> {
    let mut pairs = engine.symbol_pairs(trees, SymbolQuery::Name(name), path, budget)?;
    if pairs.is_empty() && !path.is_empty() {
        output.remark("no symbol of that name is defined under that path")?;
        return Ok(false);
    } else if pairs.is_empty() {
        if trees.iter().any(|it| it.find(name).is_some() || name.contains('/')) {
            bail!("{name} is no symbol; for a file or a folder, use --path");
        }
        absence(engine, &trees, name, true, budget)?.iter().try_for_each(|it| output.remark(it))?;
        return Ok(false);
    }
    // A namespace is refused, which must not cost its namesakes their turn.
    if pairs.iter().any(|pair| pair.entity().kind != Kind::Namespace) {
        pairs.retain(|pair| pair.entity().kind != Kind::Namespace);
    }
    for pair in &pairs {
        let diff = engine.symbol_diff(pair, arguments.context, budget)?;
        if arguments.json {
            output.json_line(&diff)?;
        } else {
            let home = (pairs.len() > 1).then_some(&pair.entity().location.path[..]);
            print_symbol(output, &diff, home)?;
        }
    }
    Ok(true)
}

/// `home` is the path that tells it from its namesakes.
fn print_symbol(output: &mut Output, diff: &SymbolDiff, home: Option<&str>) -> io::Result<()> {
    let home = home.map(|path| format!(" in {path}")).unwrap_or_default();
    let doubt = if diff.certain { "" } else { " [a guess: matched by its text, in another file]" };
    line(
        output,
        Tone::Head,
        &format!("{} {}{home}: {}{doubt}", diff.kind, diff.qualified, diff.change),
    )?;
    for member in &diff.members {
        let text =
            format!("  {} {} {}{}", member.change, member.kind, member.name, member.parameters);
        line(output, tone(member.change), &text)?;
    }
    for field in &diff.fields {
        let values = Vec::from_iter([&field.old, &field.new].into_iter().flatten().cloned());
        let text = format!("  {} field {}: {}", field.change, field.name, values.join(" -> "));
        text.lines().try_for_each(|text| line(output, tone(field.change), text))?;
    }
    for part in diff.parts.iter().filter(|part| part.change != Outcome::Same) {
        let place =
            |side: &Option<Excerpt>| side.as_ref().map(|it| format!("{}/{}", it.tree, it.path));
        print_patch(output, [&part.old, &part.new].map(place), &part.patch.diff)?;
    }
    if let Some(gap) = &diff.gap {
        output.remark(&format!("not all fields were compared: {gap}"))?;
    }
    Ok(())
}

fn print_file(output: &mut Output, trees: [&Tree; 2], diff: &FileDiff) -> io::Result<()> {
    print_change(output, &diff.file)?;
    if !diff.patch.diff.is_empty() {
        let place =
            |side: usize| diff.file.paths()[side].map(|it| format!("{}/{it}", trees[side].name));
        print_patch(output, [0, 1].map(place), &diff.patch.diff)?;
    } else if diff.binary && diff.file.change != Outcome::Same {
        writeln!(output, "It is binary, so there is no text to compare.")?;
    } else if diff.file.change == Outcome::Changed {
        writeln!(output, "Only the line ends or the encoding differ.")?;
    }
    Ok(())
}

fn print_folder(output: &mut Output, diff: &FolderDiff) -> io::Result<()> {
    diff.files.iter().try_for_each(|file| print_change(output, file))?;
    if diff.files.is_empty() {
        output
            .remark(&format!("no such changes; {} the same", counted(diff.totals.same, "file")))?;
    }
    Ok(())
}

fn print_change(output: &mut Output, file: &FileChange) -> io::Result<()> {
    let mut paths = Vec::from_iter(file.paths().into_iter().flatten());
    paths.dedup();
    let doubt = file.similarity.filter(|_| !file.certain);
    let doubt = doubt.map(|shared| format!(" [a guess: {shared}% of the lines are shared]"));
    let text = format!("{:<7} {}{}", file.change, paths.join(" -> "), doubt.unwrap_or_default());
    line(output, tone(file.change), &text)
}

fn print_patch(output: &mut Output, places: [Option<String>; 2], hunks: &str) -> io::Result<()> {
    for (signs, place) in ["---", "+++"].into_iter().zip(places) {
        line(output, Tone::Head, &format!("{signs} {}", place.as_deref().unwrap_or("/dev/null")))?;
    }
    hunks.split_terminator('\n').try_for_each(|text| {
        let tone = match text.bytes().next() {
            Some(b'@') => Tone::Hunk,
            Some(b'+') => Tone::Added,
            Some(b'-') => Tone::Removed,
            _ => Tone::Plain,
        };
        line(output, tone, text)
    })
}

fn tone(change: Outcome) -> Tone {
    match change {
        Outcome::Added => Tone::Added,
        Outcome::Removed => Tone::Removed,
        Outcome::Moved => Tone::Hunk,
        Outcome::Same | Outcome::Changed => Tone::Plain,
    }
}

fn line(output: &mut Output, tone: Tone, text: &str) -> io::Result<()> {
    output.text(tone, text)?;
    writeln!(output)
}
