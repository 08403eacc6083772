//! One exchange with an OpenAI-compatible chat endpoint. Knows nothing of sources or citations.

use std::time::Duration;
use std::{env, fs};

use reqwest::StatusCode;
use serde_json::{Value, json};

use crate::config::{AnswerConfig, Config, Endpoint};
use crate::memory::redact;
use crate::model::clip;

const MAX_REPLY_BYTES: usize = 4 << 20;
const MAX_QUOTED_BYTES: usize = 300;
const TEMPERATURE: f64 = 0.1;

/// Why there is no answer, and what to do about it. It never holds the key.
#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    #[error("no model is configured; set `endpoint` and `model` under [answer] in config.toml")]
    NotConfigured,
    #[error("the endpoint is on another machine and `offline = true`")]
    Offline,
    #[error("no API key: {0}")]
    NoKey(String),
    #[error("cannot reach the model ({0}); start its server or correct `endpoint` under [answer]")]
    Unreachable(String),
    #[error("the model did not answer within {0} s; raise `timeout_seconds` under [answer]")]
    Timeout(u64),
    #[error("the endpoint answered {status}: {message}; check `endpoint`, `model` and the key under [answer]")]
    Refused { status: StatusCode, message: String },
    #[error("the reply is not a chat completion ({0}); `endpoint` should be an API's base, which often ends in /v1")]
    Malformed(String),
    #[error("the model's reply was empty; if it reasons first, raise `max_tokens` under [answer]")]
    Empty,
}

pub struct ModelReply {
    pub text: String,
    /// The model as the server names it.
    pub model: Option<String>,
    /// Whether it ran into `max_tokens`.
    pub is_cut: bool,
}

/// A model that may be asked. It has no `Debug`, so that its key cannot reach a log.
pub struct Model<'a> {
    pub endpoint: &'a Endpoint,
    config: &'a AnswerConfig,
    key: Option<String>,
}

impl<'a> Model<'a> {
    pub fn configured(config: &'a Config) -> Result<Model<'a>, NoAnswer> {
        let endpoint = config.answer.endpoint.as_ref().ok_or(NoAnswer::NotConfigured)?;
        if config.offline && endpoint.is_remote() {
            return Err(NoAnswer::Offline);
        }
        Ok(Model { endpoint, config: &config.answer, key: read_key(&config.answer)? })
    }

    /// Dropping the future closes the connection, which tells the server to stop.
    pub async fn ask(&self, instructions: &str, message: &str) -> Result<ModelReply, NoAnswer> {
        let seconds = self.config.timeout_seconds;
        let exchange = tokio::time::timeout(Duration::from_secs(seconds), self.exchange(instructions, message));
        exchange.await.map_err(|_| NoAnswer::Timeout(seconds))?
    }

    async fn exchange(&self, instructions: &str, message: &str) -> Result<ModelReply, NoAnswer> {
        let messages = json!([{"role": "system", "content": instructions}, {"role": "user", "content": message}]);
        let limit = self.config.max_tokens;
        let mut answer =
            self.post(json!({"messages": messages, "max_tokens": limit, "temperature": TEMPERATURE})).await?;
        // Hosted reasoning models refuse both settings, and name a successor that local servers may ignore.
        if answer.0 == StatusCode::BAD_REQUEST && answer.1.contains("max_completion_tokens") {
            answer = self.post(json!({"messages": messages, "max_completion_tokens": limit})).await?;
        }
        read_reply(answer.0, &answer.1, self.key.as_deref())
    }

    async fn post(&self, mut body: Value) -> Result<(StatusCode, String), NoAnswer> {
        if let Some(model) = &self.config.model {
            body["model"] = model.as_str().into();
        }
        let mut url = self.endpoint.url().clone();
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{base}/chat/completions"));

        // Source goes to the address that the user named: not where it redirects, and from loopback to no proxy.
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let client = if self.endpoint.is_remote() { client } else { client.no_proxy() };
        let mut request = client.build().map_err(unreachable)?.post(url).json(&body);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let mut response = request.send().await.map_err(unreachable)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_REPLY_BYTES {
                return Err(NoAnswer::Malformed(format!("it is longer than {MAX_REPLY_BYTES} bytes")));
            }
        }
        Ok((response.status(), String::from_utf8_lossy(&bytes).into_owned()))
    }
}

fn read_key(config: &AnswerConfig) -> Result<Option<String>, NoAnswer> {
    let from_variable = config.api_key_env.as_ref().and_then(|name| env::var(name).ok());
    let key = match (from_variable.filter(|key| !key.trim().is_empty()), &config.api_key_file) {
        (Some(key), _) => key,
        (None, Some(file)) => {
            let path = file.as_path();
            let bytes = fs::read(path).map_err(|error| NoAnswer::NoKey(format!("{}: {error}", path.display())))?;
            encoding_rs::UTF_8.decode(&bytes).0.into_owned()
        }
        // The variable is not named, in case the key itself was put in its place.
        (None, None) if config.api_key_env.is_some() => {
            return Err(NoAnswer::NoKey(
                "the variable that `api_key_env` names is not set for the daemon; \
                 export it and run `ctx stop`, or use `api_key_file`"
                    .into(),
            ));
        }
        (None, None) => return Ok(None),
    };
    let key = key.trim();
    if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(NoAnswer::NoKey("the variable or file must hold the key and nothing else".into()));
    }
    Ok(Some(key.to_owned()))
}

fn unreachable(error: reqwest::Error) -> NoAnswer {
    NoAnswer::Unreachable(anyhow::Error::new(error.without_url()).root_cause().to_string())
}

fn read_reply(status: StatusCode, body: &str, key: Option<&str>) -> Result<ModelReply, NoAnswer> {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let complaint = || {
        let message = json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or(body);
        // Some servers quote the key that they refuse.
        let message = key.map_or(message.to_owned(), |key| message.replace(key, "[the key]"));
        let line = redact::credentials(&message).split_whitespace().collect::<Vec<_>>().join(" ");
        if line.is_empty() { "no text".to_owned() } else { clip(&line, MAX_QUOTED_BYTES).into_owned() }
    };
    if !status.is_success() {
        return Err(NoAnswer::Refused { status, message: complaint() });
    }
    if !json["choices"].is_array() {
        return Err(NoAnswer::Malformed(complaint()));
    }
    let choice = &json["choices"][0];
    let text = without_reasoning(choice["message"]["content"].as_str().unwrap_or_default());
    if text.is_empty() {
        return Err(NoAnswer::Empty);
    }
    let model = json["model"].as_str().map(|model| clip(model, MAX_QUOTED_BYTES).into_owned());
    Ok(ModelReply { text: text.to_owned(), model, is_cut: choice["finish_reason"] == "length" })
}

/// Some servers leave a model's reasoning at the start of its reply. One that was cut off there has said nothing.
fn without_reasoning(content: &str) -> &str {
    match content.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer).trim(),
        None => content.trim(),
    }
}
