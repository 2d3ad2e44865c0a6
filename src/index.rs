//! `concord index`, `concord copy` and `concord remove`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;
use concord_engine::History;
use concord_indexer::{Note, NoteKind, Progress, Report, Source, SourceOptions, TreeReport};
use concord_questions::output::counted;
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::Sources;
use crate::screen::printable;
use crate::status::Status;

/// The report lists this many notes of each kind. `concord check` lists all.
const LISTED_NOTES: usize = 5;

/// Indexes each of `paths` as a tree, and reports on it.
pub fn run(index: &Path, paths: &[PathBuf], sources: &Sources) -> Result<Status> {
    let folders = folders(paths, sources)?;
    let report = reported("Indexed into", index, |progress| {
        concord_indexer::index_sources(index, &folders, progress)
    })?;
    Ok(Status::done_if(report.could_read_everything()))
}

/// Does `work` under a progress bar.
pub fn with_bar<T>(work: impl FnOnce(&dyn Progress) -> T) -> T {
    let bar = Bar(ProgressBar::new(0));
    bar.0.enable_steady_tick(Duration::from_millis(100));
    let outcome = work(&bar);
    bar.0.finish_and_clear();
    outcome
}

/// Runs `work` with a progress bar, and prints what it did.
pub fn reported(
    deed: &str,
    index: &Path,
    work: impl FnOnce(&dyn Progress) -> concord_indexer::Result<Report>,
) -> Result<Report> {
    let started = Instant::now();
    let report = with_bar(work)?;

    let mut out = io::stdout().lock();
    if report.leftovers > 0 {
        writeln!(
            out,
            "Deleted {} left by a run that did not finish.",
            counted(report.leftovers, "file")
        )?;
    }
    report.warnings.iter().try_for_each(|warning| writeln!(out, "{}", printable(warning)))?;
    report.trees.iter().try_for_each(|tree| print_tree(&mut out, tree))?;
    report.removed.iter().try_for_each(|tree| writeln!(out, "{}: removed", printable(tree)))?;

    if !report.unchanged.is_empty() {
        writeln!(out, "{} unchanged", counted(report.unchanged.len(), "tree"))?;
    }
    for failure in &report.failures {
        eprintln!(
            "concord: {}",
            printable(&format!("{} was not updated: {}", failure.name, failure.cause))
        );
    }
    writeln!(out, "{deed} {} in {:.1} s.", index.display(), started.elapsed().as_secs_f64())?;
    Ok(report)
}

/// Copies the index.
pub fn copy(index: &Path, to: &Path) -> Result<Status> {
    let copy = with_bar(|progress| {
        progress.stage("Copying", 0);
        concord_store::copy(index, to)
    })?;
    let mut out = io::stdout().lock();
    writeln!(out, "Copied {} to {}.", counted(copy.trees().len(), "tree"), to.display())?;
    if copy.trees().iter().any(|tree| matches!(tree.origin.history, Some(History::Mirror(_)))) {
        writeln!(
            out,
            "Git mirrors are not copied. For history, run `concord sync --mirrors-only` on the copy."
        )?;
    }
    Ok(Status::Done)
}

/// Drops a tree from the index.
pub fn remove(index: &Path, tree: &str) -> Result<Status> {
    if let Some(warning) = concord_indexer::remove_and_free(index, tree.trim_end_matches('/'))? {
        eprintln!("concord: {}", printable(&warning));
    }
    writeln!(io::stdout(), "Removed {tree}.")?;
    Ok(Status::Done)
}

fn folders(paths: &[PathBuf], sources: &Sources) -> Result<Vec<Source>> {
    let mut folders = Vec::new();
    for path in paths {
        match sources.each.then(|| Source::subfolders(path)).transpose()? {
            Some(found) if found.is_empty() => {
                bail!("{} has no subfolders; leave out --each", path.display())
            }
            Some(found) => folders.extend(found),
            None => folders.push(path.clone()),
        }
    }
    let is_for_one =
        sources.name.is_some() || !sources.attach.is_empty() || !sources.scip.is_empty();
    ensure!(
        !is_for_one || folders.len() == 1,
        "--name, --attach and --scip apply to one tree; index one folder at a time"
    );
    let options = SourceOptions {
        name: sources.name.clone(),
        attach: sources.attach.clone(),
        exclude: sources.exclude.clone(),
        gitignore: sources.gitignore,
        encoding: sources.encoding.clone(),
        languages: sources.language.clone(),
    };
    let source =
        |folder: &PathBuf| Source::new(folder, &options).map(|it| it.with_scip(&sources.scip));
    Ok(folders.iter().map(source).collect::<Result<_, _>>()?)
}

fn print_tree(out: &mut impl Write, tree: &TreeReport) -> io::Result<()> {
    writeln!(
        out,
        "{}: {} ({}), {} ({} new), {}",
        tree.name,
        counted(tree.files, "file"),
        ByteSize(tree.bytes).display().si(),
        counted(tree.distinct_contents, "distinct content"),
        indicatif::HumanCount(tree.new_contents as u64),
        counted(tree.symbols, "symbol"),
    )?;
    for notes in tree.notes.chunk_by(|a, b| a.kind == b.kind) {
        let kind = notes[0].kind;
        if kind == NoteKind::Binary {
            writeln!(out, "  {}, found by path only", counted(notes.len(), "binary file"))?;
            continue;
        }
        for note in notes.iter().take(LISTED_NOTES) {
            // What makes the run end with a failure goes where failures do.
            if kind == NoteKind::Unreadable {
                eprintln!("concord: {}", describe(&tree.name, note));
            } else {
                writeln!(out, "  {}", describe(&tree.name, note))?;
            }
        }
        if notes.len() > LISTED_NOTES {
            writeln!(
                out,
                "  {} in {} more; `concord check` lists all",
                kind.label(),
                notes.len() - LISTED_NOTES
            )?;
        }
    }
    Ok(())
}

/// A note as one line, with its tree.
pub fn describe(tree: &str, note: &Note) -> String {
    printable(&format!("{tree}/{note}")).into()
}

/// It draws on standard error, and only if that is a terminal.
struct Bar(ProgressBar);

impl Progress for Bar {
    fn stage(&self, label: &str, steps: usize) {
        let template = if steps == 0 {
            "{spinner} {msg}"
        } else {
            "{spinner} {msg} {wide_bar} {human_pos}/{human_len}"
        };
        self.0.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.0.set_message(label.to_owned());
        self.0.set_length(steps as u64);
        self.0.set_position(0);
    }

    fn step(&self) {
        self.0.inc(1);
    }
}
