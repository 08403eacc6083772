//! The stdio transport: one message a line. rmcp's own passes over a line that it cannot parse without a reply.

use std::io::{self, BufRead, Write};

use ctxd_proto::escape::json_without_controls;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;

use crate::incoming::Incoming;

pub struct Stdio {
    messages: mpsc::UnboundedReceiver<ClientJsonRpcMessage>,
    /// Until then a response answers nothing, and rmcp would end the session over it.
    has_sent_request: bool,
}

impl Stdio {
    pub fn open() -> io::Result<Stdio> {
        let (sender, messages) = mpsc::unbounded_channel();
        std::thread::Builder::new().name("stdin".into()).spawn(move || read_lines(&sender))?;
        Ok(Stdio { messages, has_sent_request: false })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    /// Writes at once, as a future that is dropped could leave half a line.
    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_sent_request |= matches!(message, ServerJsonRpcMessage::Request(_));
        std::future::ready(serde_json::to_string(&message).map_err(io::Error::from).and_then(|json| write_line(&json)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let message = self.messages.recv().await?;
            let is_response = matches!(message, ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_));
            if self.has_sent_request || !is_response {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Ends with the input, or when either the client or the server has gone.
fn read_lines(messages: &mpsc::UnboundedSender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    while let Some(mut line) = next_line(&mut input)? {
        match line.finish() {
            Ok(message) => messages.send(message).map_err(|_| io::ErrorKind::BrokenPipe)?,
            Err(refusal) if refusal.is_awaited => write_line(&refusal.reply.to_string())?,
            Err(_) => {}
        }
    }
    Ok(())
}

/// The last line needs no line end.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut line: Option<Incoming> = None;
    loop {
        let available = match input.fill_buf() {
            Ok([]) => return Ok(line),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            read => read?,
        };
        let end = available.iter().position(|&byte| byte == b'\n');
        let taken = end.map_or(available.len(), |end| end + 1);
        line.get_or_insert_default().push(&available[..taken]);
        input.consume(taken);
        if end.is_some() {
            return Ok(line);
        }
    }
}

fn write_line(json: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all((json_without_controls(json) + "\n").as_bytes())?;
    output.flush()
}
