//! Stands before one of the tests' own servers, and can answer in its place.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// Sees a request's head and body, and gives a status and a body if it answers itself.
type Rule = Arc<dyn Fn(&str, &[u8]) -> Option<(u16, String)> + Send + Sync>;

pub struct Proxy {
    pub url: String,
    rule: Arc<Mutex<Rule>>,
}

impl Proxy {
    /// Before the server whose address is in the environment's `variable`.
    pub fn before(variable: &str) -> Self {
        let server = std::env::var(variable).unwrap().replace("http://", "");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let rule: Arc<Mutex<Rule>> = Arc::new(Mutex::new(Arc::new(|_, _| None)));
        let shared = rule.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (rule, server) = (shared.lock().unwrap().clone(), server.clone());
                thread::spawn(move || relay(client, &server, rule));
            }
        });
        Self { url, rule }
    }

    pub fn answer(
        &self,
        rule: impl Fn(&str, &[u8]) -> Option<(u16, String)> + Send + Sync + 'static,
    ) {
        *self.rule.lock().unwrap() = Arc::new(rule);
    }
}

/// Each connection carries one request.
fn relay(mut client: TcpStream, server: &str, rule: Rule) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(client.try_clone()?), String::new());
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    if let Some((status, text)) = rule(&head, &body) {
        let length = text.len();
        return write!(
            client,
            "HTTP/1.1 {status} X\r\netag: \"0\"\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{text}"
        );
    }
    let mut server = TcpStream::connect(server)?;
    write!(server, "{}\r\nconnection: close\r\n\r\n", head.trim_end())?;
    server.write_all(&body)?;
    io::copy(&mut server, &mut client).map(drop)
}
