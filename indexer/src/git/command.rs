//! Runs one git command, and ends it if it takes too long or prints too much.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use concord_model::{Error, Result};
use regex::Regex;

use crate::limits;

/// A repository to run git in.
#[derive(Clone)]
pub struct Git {
    pub(super) folder: PathBuf,
    pub(super) is_bare: bool,
    pub(crate) timeout: Timeout,
}

/// How often a silent git is asked whether it is still wanted.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// When a running git is given up on.
#[derive(Clone)]
pub enum Timeout {
    Endless,
    Until(Arc<dyn Fn() -> bool + Send + Sync>),
    /// It may take any time, as long as it prints something this often.
    Silence(Duration),
}

/// `text` without the user, the password or the query of any URL in it.
pub fn without_credentials(text: &str) -> String {
    static SECRETS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"://(?:[^\s'"]*@)?([^\s'"?]*)(?:\?[^\s'"]*)?"#).expect("the pattern is valid")
    });
    SECRETS.replace_all(text, "://$1").into()
}

impl Git {
    /// The bare repository in `folder`.
    pub fn bare(folder: &Path) -> Self {
        Self { folder: folder.into(), is_bare: true, timeout: Timeout::Endless }
    }

    /// The repository whose working tree holds `folder`.
    pub fn in_checkout(folder: &Path) -> Self {
        Self { is_bare: false, ..Self::bare(folder) }
    }

    /// Whether the repository is there, as far as can be told without running git.
    pub fn exists(&self) -> bool {
        if self.is_bare {
            self.folder.join("HEAD").exists()
        } else {
            self.folder.ancestors().any(|above| above.join(".git").exists()) && self.folder.exists()
        }
    }

    /// Starts git with all three streams piped, where it cannot ask the user anything.
    pub(super) fn spawn(&self, arguments: &[&str]) -> Result<Child> {
        let mut command = Command::new("git");
        command.arg(if self.is_bare { "--git-dir" } else { "-C" }).arg(&self.folder);
        command.args([
            "--literal-pathspecs",
            "-c",
            "log.showSignature=false",
            "-c",
            "core.quotePath=false",
            "-c",
            "gc.autoDetach=false",
        ]);
        // A hook that runs Concord would otherwise point git at the hook's repository.
        for variable in [
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_OBJECT_DIRECTORY",
            "GIT_COMMON_DIR",
            "GIT_NAMESPACE",
        ] {
            command.env_remove(variable);
        }
        // Its helpers, such as ssh, can then be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.args(arguments).env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        child.map_err(|cause| Error::Git(format!("cannot run git: {cause}; install it")))
    }

    /// What git prints when it is given `input`. If it fails, the error has its own words.
    pub fn output(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut child = self.spawn(arguments)?;
        let (sender, pieces) = mpsc::sync_channel(16);
        forward(child.stdout.take().expect("it is piped"), Piece::Output, sender.clone());
        forward(child.stderr.take().expect("it is piped"), Piece::Errors, sender);
        let (mut stdin, input) = (child.stdin.take().expect("it is piped"), input.to_vec());
        thread::spawn(move || stdin.write_all(&input));

        let (output, errors) = self.receive(&pieces).inspect_err(|_| end(&mut child))?;
        if child.wait().is_ok_and(|status| status.success()) {
            return Ok(output);
        }
        let errors = without_credentials(&String::from_utf8_lossy(&errors));
        let mut lines = errors.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let cause = lines
            .clone()
            .find_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")))
            .or(lines.next_back());
        Err(Error::Git(format!("git {}: {}", arguments[0], cause.unwrap_or("it failed"))))
    }

    /// All that git prints, as output and as errors, unless it passes a limit first.
    fn receive(&self, pieces: &mpsc::Receiver<Piece>) -> Result<(Vec<u8>, Vec<u8>)> {
        let (mut output, mut errors, mut heard_at) = (Vec::new(), Vec::new(), Instant::now());
        loop {
            let piece = pieces.recv_timeout(POLL_INTERVAL);
            if piece.is_ok() {
                heard_at = Instant::now();
            }
            match piece {
                Ok(Piece::Output(bytes)) => output.extend(bytes),
                Ok(Piece::Errors(bytes)) => errors.extend(bytes),
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok((output, errors)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
            let is_over = match &self.timeout {
                Timeout::Endless => false,
                Timeout::Until(is_over) => is_over(),
                Timeout::Silence(silence) => heard_at.elapsed() > *silence,
            };
            if is_over {
                return Err(Error::GitTimedOut);
            } else if output.len() as u64 > limits::GIT_OUTPUT_BYTES {
                let limit = limits::GIT_OUTPUT_BYTES >> 20;
                return Err(Error::Git(format!("git printed more than {limit} MiB")));
            }
        }
    }

    /// As [`Self::output`], for text.
    pub(super) fn text(&self, arguments: &[&str], input: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(arguments, input.as_bytes())?).into())
    }

    /// The commit that `name` leads to, and when it was made.
    pub(crate) fn commit_and_time(&self, name: &str) -> Result<(String, i64)> {
        let text = self.text(&["log", "-1", "--format=%H %ct", name, "--"], "")?;
        let found = text
            .trim()
            .split_once(' ')
            .and_then(|(commit, time)| Some((commit.into(), time.parse().ok()?)));
        found.ok_or_else(|| Error::Git(format!("{name} is no commit")))
    }
}

/// Some of what git printed.
enum Piece {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

/// Sends what `stream` gives from a thread of its own, so that neither pipe can fill and stall git.
fn forward(
    mut stream: impl Read + Send + 'static,
    piece: fn(Vec<u8>) -> Piece,
    sender: mpsc::SyncSender<Piece>,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = stream.read(&mut buffer)
            && sender.send(piece(buffer[..length].to_vec())).is_ok()
        {}
    });
}

/// Asks first, so that git can take its lock files away.
fn end(child: &mut Child) {
    #[cfg(unix)]
    for signal in [rustix::process::Signal::TERM, rustix::process::Signal::KILL] {
        _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), signal);
        thread::sleep(Duration::from_millis(50));
    }
    _ = child.kill();
    _ = child.wait();
}
