//! The real server, in a process of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use super::Project;

pub struct Server {
    process: Child,
    port: u16,
}

impl Server {
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        Self::spawn(project.command(&[&["serve"], arguments].concat()))
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = line.trim_end_matches('/').rsplit(':').next().unwrap().parse().unwrap();
        Self { process, port }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Asks, and reads no more of the reply than its status.
    pub fn ask(&self, address: &str) -> (u16, TcpStream) {
        let (mut stream, mut start) = (self.connect(), [0; "HTTP/1.0 200".len()]);
        write!(stream, "GET {address} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_exact(&mut start).unwrap();
        (str::from_utf8(&start[9..]).unwrap().parse().unwrap(), stream)
    }

    /// The status and the body.
    pub fn get(&self, address: &str) -> (u16, String) {
        let (status, stream) = self.ask(address);
        let reply = std::io::read_to_string(stream).unwrap();
        (status, reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    pub fn status(&self, path: &str, host: &str) -> u16 {
        let mut stream = self.connect();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert_eq!(reply.contains("retry-after: "), reply.starts_with("HTTP/1.1 503"));
        reply.split(' ').nth(1).unwrap().parse().unwrap()
    }

    /// Sends SIGTERM, and returns the log.
    pub fn stop(mut self) -> String {
        let kill = format!("kill {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let log = std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap();
        assert!(self.process.wait().unwrap().success(), "{log}");
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
