//! What each agent sends to a hook, and what it takes back. Pure: knows nothing of the daemon.

use std::path::PathBuf;

use anyhow::Context;
use serde::Deserialize;
use serde_json::json;

const ESCAPE_NOTE: &str = "Below, &lt; stands for a less-than sign, &gt; for a greater-than sign and &amp; for an \
    ampersand. The files have the plain signs, so write those when you quote or edit code.\n\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    ClaudeCode,
    Codex,
    Gemini,
    /// A prompt or a JSON object in, text out
    Plain,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub conversation: Option<String>,
    pub folder: Option<PathBuf>,
    /// None for an event that is of no concern here.
    pub event: Option<Event>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    Prompt(String),
    /// Only some clients repeat the prompt.
    TurnEnd {
        prompt: String,
        response: String,
        files: Vec<String>,
    },
}

/// The fields of all clients together. Any may be null, and there are others.
#[derive(Deserialize)]
struct Fields {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    prompt: Option<String>,
    #[serde(alias = "last_assistant_message", alias = "prompt_response")]
    response: Option<String>,
    files: Option<Vec<String>>,
}

impl Client {
    /// The names of the events at a prompt and at the end of a turn.
    fn event_names(self) -> Option<(&'static str, &'static str)> {
        match self {
            Client::ClaudeCode | Client::Codex => Some(("UserPromptSubmit", "Stop")),
            Client::Gemini => Some(("BeforeAgent", "AfterAgent")),
            Client::Plain => None,
        }
    }

    pub fn read(self, text: &str) -> anyhow::Result<Input> {
        let mut json = text.as_bytes().to_vec();
        ctxd_client::mend_surrogates(&mut json);
        let fields = serde_json::from_slice::<Fields>(&json);
        let Some((at_prompt, at_end)) = self.event_names() else {
            return Ok(match fields {
                Ok(fields) if fields.response.is_some() => fields.into_turn_end(),
                Ok(fields) if fields.prompt.is_some() => fields.into_prompt(),
                _ => Input { event: Some(Event::Prompt(text.to_owned())), ..Input::default() },
            });
        };
        let fields = fields.context("the input is not a hook's JSON object; for plain text, use `ctx hook plain`")?;
        Ok(match fields.hook_event_name.as_deref() {
            Some(name) if name == at_end => fields.into_turn_end(),
            Some(name) if name != at_prompt => Input::default(),
            _ => fields.into_prompt(),
        })
    }

    /// What to print so that `context` is added to the prompt. Codex refuses any key that it does not know.
    pub fn write(self, context: &str) -> String {
        match self.event_names() {
            Some((name, _)) => {
                let context = if self == Client::Gemini { without_angle_brackets(context) } else { context.to_owned() };
                json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}).to_string()
            }
            None => context.trim_end().to_owned(),
        }
    }
}

/// Gemini CLI turns `<` and `>` into entities, so that no context can close the tag around it. It says nothing of that
/// to the model, and leaves `&` alone, so a file's own `&lt;` would read the same. This escape can be undone, says how,
/// and leaves Gemini CLI nothing to change.
fn without_angle_brackets(context: &str) -> String {
    if !context.contains(['<', '>']) {
        return context.to_owned();
    }
    let unambiguous = context.replace("&amp;", "&amp;amp;").replace("&lt;", "&amp;lt;").replace("&gt;", "&amp;gt;");
    format!("{ESCAPE_NOTE}{}", unambiguous.replace('<', "&lt;").replace('>', "&gt;"))
}

impl Fields {
    fn into_prompt(self) -> Input {
        Input { conversation: self.session_id, folder: self.cwd, event: self.prompt.map(Event::Prompt) }
    }

    fn into_turn_end(self) -> Input {
        let event = Event::TurnEnd {
            prompt: self.prompt.unwrap_or_default(),
            response: self.response.unwrap_or_default(),
            files: self.files.unwrap_or_default(),
        };
        Input { conversation: self.session_id, folder: self.cwd, event: Some(event) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(client: Client, text: &str, expected: Option<Event>) {
        assert_eq!(client.read(text).unwrap().event, expected);
    }

    #[test]
    fn plain_input_is_the_prompt_unless_it_has_the_fields() {
        check(Client::Plain, r#"{"prompt": "why?"}"#, Some(Event::Prompt("why?".into())));
        for text in ["why?", r#"{"name": "why?"}"#, "{", ""] {
            check(Client::Plain, text, Some(Event::Prompt(text.into())));
        }
    }

    #[test]
    fn the_escape_for_gemini_can_be_undone() {
        for code in ["fn f(a: &Vec<u8>) -> bool { a && b }", "'<' => \"&lt;\"", "&amp;lt; &< &&gt; &amp;amp;"] {
            let escaped = without_angle_brackets(code);
            assert!(!escaped.contains(['<', '>']), "{escaped}");
            let shown = escaped.strip_prefix(ESCAPE_NOTE).unwrap();
            assert_eq!(shown.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"), code);
        }
        assert_eq!(without_angle_brackets("a && '&lt;'"), "a && '&lt;'");
    }

    #[test]
    fn other_events_are_passed_over() {
        check(Client::ClaudeCode, r#"{"hook_event_name": "SubagentStop", "last_assistant_message": "Fixed."}"#, None);
        check(Client::Gemini, r#"{"hook_event_name": "UserPromptSubmit", "prompt": "why?"}"#, None);
    }

    #[test]
    fn a_turn_may_end_without_a_message() {
        let silent = Event::TurnEnd { prompt: String::new(), response: String::new(), files: Vec::new() };
        check(Client::Codex, r#"{"hook_event_name": "Stop", "last_assistant_message": null}"#, Some(silent));
    }
}
