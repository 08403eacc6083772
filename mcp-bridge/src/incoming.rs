//! Reads one message from its bytes, on either transport. What is not a message gets an error under the id that it
//! bears, since a client waits for that id for ever. Pure.

use rmcp::model::{ClientJsonRpcMessage, ErrorCode};
use serde_json::{Value, json};

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// A longer key or id is of no use in a reply.
const MAX_MEMBER_BYTES: usize = 1024;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The bytes of one message, as they arrive.
#[derive(Default)]
pub struct Incoming {
    /// Stops growing once it is past the limit.
    bytes: Vec<u8>,
    id: IdScanner,
}

/// Why the bytes are no message.
pub struct Refusal {
    pub reply: Box<Value>,
    /// False for a blank line, a notification or a response, which JSON-RPC never answers.
    pub is_awaited: bool,
}

impl Incoming {
    pub fn push(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.id.push(byte));
        if !self.is_too_large() {
            self.bytes.extend_from_slice(bytes);
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.bytes.len() > MAX_MESSAGE_BYTES
    }

    pub fn finish(&mut self) -> Result<ClientJsonRpcMessage, Refusal> {
        let id = self.id.finish();
        let refuse =
            |code, message: String, is_awaited| Refusal { reply: error(&id, code, &message).into(), is_awaited };
        if self.is_too_large() {
            let message = format!("the message is larger than {MAX_MESSAGE_BYTES} bytes; send less");
            return Err(refuse(ErrorCode::INVALID_REQUEST, message, true));
        }
        ctxd_client::mend_surrogates(&mut self.bytes);
        let json = self.json();
        let value: Value = serde_json::from_slice(json).map_err(|cause| {
            refuse(ErrorCode::PARSE_ERROR, format!("the message is not JSON: {cause}"), !json.is_empty())
        })?;
        if let Some(batch) = value.as_array().filter(|batch| !batch.is_empty()) {
            let advice = "batches are not served; send each message by itself";
            let requests = batch.iter().filter(|message| expects_reply(message));
            let replies: Vec<_> = requests.map(|it| error(&it["id"], ErrorCode::INVALID_REQUEST, advice)).collect();
            return Err(Refusal { is_awaited: !replies.is_empty(), reply: Box::new(replies.into()) });
        }
        let is_awaited = expects_reply(&value);
        let cause = match serde_json::from_slice::<ClientJsonRpcMessage>(json) {
            Ok(message) if !is_awaited || matches!(message, ClientJsonRpcMessage::Request(_)) => return Ok(message),
            Ok(_) => "it needs a method, and a string or an integer as its id".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(refuse(ErrorCode::INVALID_REQUEST, format!("the message is no JSON-RPC 2.0 request: {cause}"), is_awaited))
    }

    /// After [`Self::finish`], the text of the message that it gave.
    pub fn json(&self) -> &[u8] {
        self.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.bytes).trim_ascii()
    }
}

fn expects_reply(message: &Value) -> bool {
    match message.get("method") {
        Some(method) => !method.is_string() || message.get("id").is_some(),
        None => message.get("result").is_none() && message.get("error").is_none(),
    }
}

fn error(id: &Value, code: ErrorCode, message: &str) -> Value {
    let id = Some(id).filter(|id| id.is_string() || id.is_number());
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code.0, "message": message}})
}

/// Finds the `id` of the outermost object by following only quotes and brackets, so that it gets past what stops a
/// parser. Some clients write the id last.
#[derive(Default)]
struct IdScanner {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// The start of the member of the outermost object that is being read.
    member: Vec<u8>,
    id: Option<Value>,
}

impl IdScanner {
    fn push(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.is_in_string => self.is_escaped = true,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        let is_boundary = matches!((byte, self.depth), (b'{' | b',', 1) | (b'}', 0));
        if is_boundary && !self.is_in_string {
            self.end_member();
        } else if self.member.len() < MAX_MEMBER_BYTES {
            self.member.push(byte);
        }
    }

    fn end_member(&mut self) {
        let value = self.member.trim_ascii().strip_prefix(br#""id""#).and_then(|it| it.trim_ascii().strip_prefix(b":"));
        self.id = self.id.take().or_else(|| serde_json::from_slice(value?).ok());
        self.member.clear();
    }

    /// Null if there is none.
    fn finish(&mut self) -> Value {
        self.end_member();
        self.id.take().unwrap_or_default()
    }
}
