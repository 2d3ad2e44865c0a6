//! One running git: what it prints, why it failed, and how it is ended.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use concord_model::{Error, Result};
use itertools::Itertools;
use regex::Regex;

/// How often a silent git is asked whether it is still wanted.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The cause of a failure is within this many of the last bytes on standard error.
const ERROR_BYTES: usize = 16 << 10;
/// A cause has at most this many lines.
const CAUSE_LINES: usize = 4;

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

/// The end of what git and its helpers wrote to standard error.
#[derive(Default)]
pub struct Errors(Vec<u8>);

impl Write for Errors {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        if self.0.len() > ERROR_BYTES {
            // Half a line could be half a URL, whose password would not be recognised.
            let excess = self.0.len() - ERROR_BYTES;
            let line_end = memchr::memchr2(b'\n', b'\r', &self.0[excess..]);
            self.0.drain(..line_end.map_or(self.0.len(), |at| excess + at));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Errors {
    /// Git's fatal error, after the lines that led to it: those of ssh or the remote say why.
    pub fn cause(&self) -> Option<String> {
        let text = without_credentials(&String::from_utf8_lossy(&self.0));
        // Progress overwrites itself with carriage returns.
        let lines = text.lines().filter_map(|line| line.rsplit('\r').next()).map(str::trim);
        let is_noise = |line: &str| {
            line.is_empty()
                || line.ends_with(", done.")
                || ["warning: ", "hint: ", "remote: Total "].iter().any(|it| line.starts_with(it))
        };
        let lines = lines
            .filter(|line| !is_noise(line))
            .take_while_inclusive(|line| !line.starts_with("fatal: "))
            .map(|line| line.trim_start_matches("fatal: ").trim_start_matches("error: "))
            .collect_vec();
        let last = &lines[lines.len().saturating_sub(CAUSE_LINES)..];
        (!last.is_empty()).then(|| last.iter().map(|line| line.trim_end_matches('.')).join("; "))
    }
}

/// How a git that was not given up on ended.
pub enum Ending {
    /// With all that it printed, unless that was streamed.
    Done(Vec<u8>),
    /// With the cause, if it gave one.
    Failed(Option<String>),
    PrintedTooMuch,
}

/// Git, in a process group of its own, so that its helpers can be ended with it.
pub struct Process {
    pub child: Child,
    watchdog: Option<Child>,
}

impl Process {
    /// Starts a git that only reads. Should Concord die, the broken pipe ends it.
    pub fn start(mut command: Command) -> Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Self::spawn(command)
    }

    /// Starts a git that has no terminal to ask on, and that ends when Concord does.
    #[cfg(unix)]
    pub fn start_detached(mut command: Command) -> Result<Self> {
        use std::os::unix::process::CommandExt;

        // SAFETY: `setsid` is one system call, which neither allocates nor takes a lock.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        let mut process = Self::spawn(command)?;
        // Ctrl-C cannot reach another session, and a killed Concord could pass no signal on. But
        // however Concord ends, the pipe that this shell waits on is closed.
        let watchdog = Command::new("/bin/sh")
            .args(["-c", r#"read -r line; kill -s TERM -- "-$0""#])
            .arg(process.child.id().to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        process.watchdog =
            Some(watchdog.map_err(|cause| Error::Git(format!("cannot run sh: {cause}")))?);
        Ok(process)
    }

    /// As [`Self::start`], where there are no sessions.
    #[cfg(not(unix))]
    pub fn start_detached(command: Command) -> Result<Self> {
        Self::start(command)
    }

    fn spawn(mut command: Command) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().map_err(|cause| {
            let remedy = if cause.kind() == io::ErrorKind::NotFound { "; install it" } else { "" };
            Error::Git(format!("cannot run git: {cause}{remedy}"))
        })?;
        Ok(Self { child, watchdog: None })
    }

    /// Gives git `input`, and takes up to `most` bytes from it.
    pub fn finish(self, input: &[u8], timeout: &Timeout, most: u64) -> Result<Ending> {
        let mut output = Vec::new();
        let ending = self.stream(input, timeout, |bytes| {
            if (output.len() + bytes.len()) as u64 > most {
                return ControlFlow::Break(());
            }
            output.extend(bytes);
            ControlFlow::Continue(())
        })?;
        Ok(if let Ending::Done(_) = ending { Ending::Done(output) } else { ending })
    }

    /// Gives git `input`, and hands what it prints to `take`, until that wants no more.
    pub fn stream(
        mut self,
        input: &[u8],
        timeout: &Timeout,
        mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<Ending> {
        let (sender, pieces) = mpsc::sync_channel(16);
        forward(self.child.stdout.take().expect("it is piped"), Piece::Output, sender.clone());
        forward(self.child.stderr.take().expect("it is piped"), Piece::Errors, sender);
        let stdin = self.child.stdin.take().filter(|_| !input.is_empty());
        if let Some(mut stdin) = stdin {
            let input = input.to_vec();
            thread::spawn(move || stdin.write_all(&input));
        }

        let mut errors = Errors::default();
        let (mut heard_at, mut has_all_output) = (Instant::now(), false);
        loop {
            let piece = pieces.recv_timeout(POLL_INTERVAL);
            if piece.is_ok() {
                heard_at = Instant::now();
            }
            match piece {
                Ok(Piece::Output(bytes)) if bytes.is_empty() => has_all_output = true,
                Ok(Piece::Output(bytes)) => {
                    if take(&bytes).is_break() {
                        return Ok(Ending::PrintedTooMuch);
                    }
                }
                Ok(Piece::Errors(bytes)) => _ = errors.write(&bytes),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                // A helper that stays, such as ssh's shared connection, keeps standard error open.
                Err(_) if has_all_output && self.has_ended() => break,
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
            let is_over = match timeout {
                Timeout::Endless => false,
                Timeout::Until(is_over) => is_over(),
                Timeout::Silence(silence) => heard_at.elapsed() > *silence,
            };
            if is_over {
                return Err(Error::GitTimedOut);
            }
        }
        let is_done = self.child.wait().is_ok_and(|status| status.success());
        Ok(if is_done { Ending::Done(Vec::new()) } else { Ending::Failed(errors.cause()) })
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_ended() {
            // It is asked first, so that it can take its lock files away. A reader has none.
            #[cfg(unix)]
            for signal in [rustix::process::Signal::TERM, rustix::process::Signal::KILL] {
                let group = rustix::process::Pid::from_child(&self.child);
                _ = rustix::process::kill_process_group(group, signal);
                if self.watchdog.is_some() {
                    thread::sleep(POLL_INTERVAL);
                }
            }
        }
        for child in self.watchdog.iter_mut().chain([&mut self.child]) {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

/// Some of what git printed. An empty piece ends its stream.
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
        while let Ok(length) = stream.read(&mut buffer)
            && sender.send(piece(buffer[..length].to_vec())).is_ok()
            && length > 0
        {}
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_has_the_lines_that_say_why_and_no_others() {
        for (written, cause) in [
            (
                "warning: x is deprecated\nhint: drop it\nme@host: Permission denied.\r\n\
                 fatal: Could not read.\n\nPlease make sure of your rights.\n",
                Some("me@host: Permission denied; Could not read"),
            ),
            (
                "Counting: 50%\rCounting: 100%, done.\nReceiving: 9%\rerror: cut\nfatal: early EOF\n",
                Some("cut; early EOF"),
            ),
            ("fatal: no 'https://me:secret@host/x?key=1'\n", Some("no 'https://host/x'")),
            ("warning: harmless\n", None),
        ] {
            let mut errors = Errors::default();
            errors.write_all("warning: again\n".repeat(ERROR_BYTES).as_bytes()).unwrap();
            errors.write_all(written.as_bytes()).unwrap();
            assert_eq!(errors.cause().as_deref(), cause);
        }
    }
}
