//! Trees and their index in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use concord_indexer::{Folder, FolderOptions, Report, Silent, index_folders};
use concord_search::{Engine, Fold, Options, Query, Row};
use tempfile::TempDir;

use super::Site;

pub struct Project {
    folder: TempDir,
}

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Project {
    /// Writes the files of `fixture`, each after a line `//- tree/path`.
    pub fn new(fixture: &str) -> Self {
        let project = Self { folder: TempDir::new().unwrap() };
        for file in fixture.split("//- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap();
            project.write(path, text.trim_end_matches(' '));
        }
        project
    }

    pub fn indexed(fixture: &str) -> Self {
        let project = Self::new(fixture);
        project.index();
        project
    }

    /// The repository's own `fixtures/`, indexed.
    pub fn demo() -> Self {
        let project = Self::new("");
        project.index_each(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn index_folder(&self) -> PathBuf {
        self.path(".concord")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn index(&self) -> Report {
        self.index_each(self.folder.path())
    }

    fn index_each(&self, parent: &Path) -> Report {
        let folder = |path: PathBuf| Folder::new(&path, &FolderOptions::default()).unwrap();
        let folders: Vec<_> = Folder::subfolders(parent).unwrap().into_iter().map(folder).collect();
        index_folders(&self.index_folder(), &folders, &Silent).unwrap()
    }

    pub fn engine(&self) -> Engine {
        Engine::open(&self.index_folder()).unwrap()
    }

    pub fn site(&self) -> Site {
        Site::new(self.engine(), Default::default())
    }

    pub fn rows(&self, query: &str, fold: Fold) -> Vec<Row> {
        let options = Options { fold, lines: usize::MAX, ..Options::default() };
        let engine = self.engine();
        engine.rows(&Query::parse(query).unwrap(), &options).unwrap().map(Result::unwrap).collect()
    }

    /// The hits as `tree/path:line`, best first.
    pub fn hits(&self, query: &str) -> Vec<String> {
        let rows = self.rows(query, Fold::Off);
        let lines = rows.iter().flat_map(|row| row.lines.iter().map(move |line| (row, line)));
        lines.map(|(row, line)| format!("{}/{}:{}", row.tree, row.path, line.line)).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_concord"));
        command.args(arguments).current_dir(&self.folder).env_remove("CONCORD_INDEX");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The files of the index whose paths hold `part`, with their sizes.
    pub fn index_files(&self, part: &str) -> Vec<(PathBuf, u64)> {
        let entries = walkdir::WalkDir::new(self.index_folder()).sort_by_file_name().into_iter();
        entries
            .map(Result::unwrap)
            .filter(|entry| entry.file_type().is_file())
            .filter(|entry| entry.path().to_string_lossy().contains(part))
            .map(|entry| (entry.path().into(), entry.metadata().unwrap().len()))
            .collect()
    }
}

impl Outcome {
    /// The command could not run, and said why in one line.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!((self.status, self.errors.lines().count()), (2, 1), "{}", self.errors);
        assert!(self.errors.contains(cause), "{}", self.errors);
    }
}
