//! A scripted HTTP server on loopback, for the ways in which a model's endpoint or a download can fail.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Reply {
    Status(u16, String),
    /// This status, with this `Retry-After`.
    Later(u16, &'static str),
    Redirect(String),
    /// Says nothing until the client leaves.
    Silence,
    /// Promises a body, and hangs up.
    Cut,
}

impl Reply {
    /// A chat completion.
    pub fn saying(text: &str) -> Reply {
        let choice = json!({"message": {"role": "assistant", "content": text}, "finish_reason": "stop"});
        Reply::Status(200, json!({"model": "scripted", "choices": [choice]}).to_string())
    }
}

#[derive(Clone, Debug)]
pub struct Received {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

#[derive(Default)]
struct Script {
    replies: Vec<Reply>,
    received: Vec<Received>,
    hang_ups: usize,
}

pub struct Endpoint {
    /// `http://127.0.0.1:PORT`
    pub address: String,
    script: Arc<Mutex<Script>>,
}

impl Endpoint {
    pub fn start(reply: Reply) -> Endpoint {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint =
            Endpoint { address: format!("http://{}", listener.local_addr().unwrap()), script: Arc::default() };
        endpoint.play(&[reply]);
        let script = endpoint.script.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let script = script.clone();
                std::thread::spawn(move || serve(stream, &script));
            }
        });
        endpoint
    }

    /// Gives these replies in order, and the last from then on.
    pub fn play(&self, replies: &[Reply]) {
        self.script.lock().unwrap().replies = replies.to_vec();
    }

    pub fn received(&self) -> Vec<Received> {
        self.script.lock().unwrap().received.clone()
    }

    /// How many clients have left during a silence.
    pub fn hang_ups(&self) -> usize {
        self.script.lock().unwrap().hang_ups
    }
}

fn serve(mut stream: TcpStream, script: &Mutex<Script>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let mut head = String::new();
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let reply = {
        let Script { replies, received, .. } = &mut *script.lock().unwrap();
        received.push(Received { head, body: serde_json::from_slice(&body).unwrap_or_default(), at: Instant::now() });
        if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() }
    };
    let (status, header, body) = match reply {
        Reply::Status(status, body) => (status, format!("content-length: {}", body.len()), body),
        Reply::Redirect(to) => (307, format!("location: {to}\r\ncontent-length: 0"), String::new()),
        Reply::Later(status, wait) => (status, format!("retry-after: {wait}\r\ncontent-length: 0"), String::new()),
        Reply::Cut => (200, "content-length: 1000".into(), "{".into()),
        Reply::Silence => {
            _ = reader.read_to_end(&mut Vec::new());
            script.lock().unwrap().hang_ups += 1;
            return Ok(());
        }
    };
    stream.write_all(format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{header}\r\n\r\n{body}").as_bytes())
}
