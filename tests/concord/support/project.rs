//! Trees and their index in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use concord_indexer::{Report, Silent, Source, SourceOptions, index_sources};
use concord_search::{Engine, Fold, Options, Query, Row};
use concord_server::Settings;
use tempfile::TempDir;

use super::Site;

pub struct Project {
    folder: TempDir,
    /// Set if its index is in S3.
    address: Option<PathBuf>,
}

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Project {
    /// Writes the files of `fixture`, each after a line `//- tree/path`.
    pub fn new(fixture: &str) -> Self {
        let project = Self { folder: TempDir::new().unwrap(), address: None };
        for file in fixture.split("//- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap();
            project.write(path, text.trim_end_matches(' '));
        }
        project
    }

    /// The same, with a new index under the address in `CONCORD_TEST_S3`.
    pub fn in_cluster(self) -> Self {
        let top = std::env::var("CONCORD_TEST_S3").expect("tests/cluster sets it");
        Self { address: Some(format!("{top}/{:x}", fastrand::u64(..)).into()), ..self }
    }

    pub fn indexed(fixture: &str) -> Self {
        let project = Self::new(fixture);
        project.index();
        project
    }

    /// The repository's own `fixtures/`, indexed.
    pub fn demo() -> Self {
        let project = Self::new("");
        // A copy has no history, wherever the repository is.
        project.copy_in("fixtures", "");
        project.index();
        project
    }

    /// Copies a folder of the repository to `place`.
    pub fn copy_in(&self, folder: &str, place: &str) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let path = Path::new(place).join(entry.path().strip_prefix(&folder).unwrap());
            self.write(path.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn index_folder(&self) -> PathBuf {
        self.address.clone().unwrap_or(self.path(".concord"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn index(&self) -> Report {
        let folder = |path: PathBuf| Source::new(&path, &SourceOptions::default()).unwrap();
        let folders: Vec<_> =
            Source::subfolders(self.folder.path()).unwrap().into_iter().map(folder).collect();
        index_sources(&self.index_folder(), &folders, &Silent).unwrap()
    }

    pub fn engine(&self) -> Engine {
        Engine::open(&self.index_folder()).unwrap()
    }

    /// Its requests have all the time they need, so that a busy machine changes no answer.
    pub fn site(&self) -> Site {
        let search_time = Duration::from_secs(600);
        Site::new(self.engine(), Settings { search_time, ..Settings::default() })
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
        command.env_remove("CONCORD_SERVER");
        command.envs(self.address.iter().map(|address| ("CONCORD_INDEX", address)));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Runs git in `folder`, at a fixed time and with no configuration of the user's.
    #[track_caller]
    pub fn git(&self, folder: &str, arguments: &str) -> String {
        fs::create_dir_all(self.path(folder)).unwrap();
        let mut command = Command::new("git");
        command
            .args(["-c", "user.name=Tester", "-c", "user.email=tester@example.org"])
            .args(arguments.split(' '));
        command.env("GIT_CONFIG_GLOBAL", self.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2024-05-01T12:00:00Z")),
        );
        let output = command.current_dir(self.path(folder)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Commits all that is in `folder`, and returns the hash.
    pub fn commit(&self, folder: &str, message: &str) -> String {
        self.write("message", message);
        self.git(folder, "init -q -b trunk");
        self.git(folder, "add -A");
        self.git(folder, &format!("commit -q -F {}", self.path("message").display()));
        self.git(folder, "rev-parse HEAD")
    }

    pub fn sync(&self, config: &str) -> Outcome {
        self.write("concord.toml", config);
        self.run(&["sync", "--report", "report.json"])
    }

    pub fn tree_names(&self) -> Vec<String> {
        self.engine().snapshot().trees().iter().map(|tree| tree.name.clone()).collect()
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
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The command could not run, and said why in one line.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!((self.status, self.errors.lines().count()), (2, 1), "{}", self.errors);
        assert!(self.errors.contains(cause), "{}", self.errors);
    }
}
