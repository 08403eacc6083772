//! How a server gives its diagnostics, and what they say in byte offsets. Pure.

use async_lsp::lsp_types::Range;
use serde::Deserialize;
use serde_json::Value;

use super::position::Encoding;
use crate::model::{Span, Text, clip};

const MAX_MESSAGE_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextDiagnostic {
    pub span: Span,
    pub severity: Severity,
    /// The server's name or number for this kind of error, if it has one.
    pub code: String,
    /// On one line.
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Delivery {
    /// Pulled if the server offers that. Else it publishes them, perhaps in several rounds and without a version.
    #[default]
    Announced,
    /// `textDocument/diagnostic`.
    Pulled,
    /// It publishes them once for each version of a document, with that version.
    PublishedOnce,
    /// In answer to commands of its own. `items` turns each answer into diagnostics of the protocol.
    Commanded {
        commands: fn(uri: &str) -> Vec<Value>,
        items: fn(answer: &Value) -> Option<Vec<Value>>,
    },
    Never,
}

/// What is known of a server's diagnostics.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Checking {
    pub delivery: Delivery,
    /// It finds every syntax error, which a linter may not.
    pub judges_syntax: bool,
    /// What it gets wrong, worded to follow its name.
    pub caveat: Option<&'static str>,
    /// The code of the diagnostic by which it says that it does not analyze a file.
    pub code_of_stray_file: Option<&'static str>,
    /// What it adds to a message at some times and not at others.
    pub asides: &'static [&'static str],
}

impl Checking {
    pub const COMPILER: Checking = Checking {
        delivery: Delivery::Announced,
        judges_syntax: true,
        caveat: None,
        code_of_stray_file: None,
        asides: &[],
    };

    /// The errors and warnings among `items`, in order and each once. The error is why they are of no use.
    pub fn read(&self, items: &[Value], text: &Text, encoding: Encoding) -> Result<Vec<TextDiagnostic>, &'static str> {
        let mut diagnostics = Vec::new();
        for item in items {
            let code = match &item["code"] {
                Value::String(code) => code.clone(),
                Value::Number(code) => code.to_string(),
                _ => String::new(),
            };
            if self.code_of_stray_file == Some(code.as_str()) {
                return Err("the file is no part of any project that it has loaded");
            }
            let severity = match item["severity"].as_u64() {
                None | Some(..=1) => Severity::Error,
                Some(2) => Severity::Warning,
                Some(_) => continue,
            };
            let (Ok(range), Some(message)) = (Range::deserialize(&item["range"]), item["message"].as_str()) else {
                return Err("its answer is malformed");
            };
            let (span, message) = (encoding.span(text, range), self.on_one_line(message));
            diagnostics.push(TextDiagnostic { span, severity, code, message });
        }
        diagnostics.sort();
        diagnostics.dedup();
        Ok(diagnostics)
    }

    /// What follows an empty line tells of other places.
    fn on_one_line(&self, message: &str) -> String {
        let lines = message.trim().lines().map(str::trim).take_while(|line| !line.is_empty());
        let joined = Vec::from_iter(lines).join("; ").replace(char::is_control, " ");
        let plain = self.asides.iter().fold(joined, |message, aside| message.replace(aside, ""));
        clip(&plain, MAX_MESSAGE_BYTES).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn hints_repeats_and_asides_are_dropped() {
        let range = json!({ "start": { "line": 0, "character": 2 }, "end": { "line": 0, "character": 3 } });
        let error = json!({ "range": range, "code": 7, "message": "no x (fix)\n\u{a0}\u{a0}in y\n\na.h:1: note" });
        let items = [error.clone(), json!({ "range": range, "severity": 4, "message": "unused" }), error];
        let (checking, text) = (Checking { asides: &[" (fix)"], ..Checking::default() }, Text::new("🎉x"));
        let (span, code, message) = ((4..5).into(), "7".into(), "no x; in y".into());
        let expected = TextDiagnostic { span, severity: Severity::Error, code, message };
        assert_eq!(checking.read(&items, &text, Encoding::Utf16), Ok(vec![expected]));
        assert!(checking.read(&[json!({ "message": "nowhere" })], &text, Encoding::Utf16).is_err());
    }
}
