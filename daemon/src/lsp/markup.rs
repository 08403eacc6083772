//! Brings the hovers and hints of different servers into one form. Pure.

use async_lsp::lsp_types::{HoverContents, InlayHint, InlayHintKind, InlayHintLabel, MarkedString};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hover {
    pub signature: String,
    pub documentation: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintKind {
    /// The type of what stands before it.
    Type,
    /// The name of the parameter whose argument follows.
    Parameter,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hint {
    pub offset: u32,
    pub kind: HintKind,
    /// On one line, and without the server's punctuation.
    pub label: String,
}

const FENCE: &str = "```";

impl Hover {
    pub(super) fn from_contents(contents: HoverContents) -> Hover {
        let as_markup = |marked| match marked {
            MarkedString::String(text) => text,
            MarkedString::LanguageString(code) => format!("{FENCE}\n{}\n{FENCE}", code.value),
        };
        Hover::from_markup(&match contents {
            HoverContents::Markup(markup) => markup.value,
            HoverContents::Scalar(marked) => as_markup(marked),
            HoverContents::Array(parts) => parts.into_iter().map(as_markup).collect::<Vec<_>>().join("\n\n"),
        })
    }

    /// The signature is the code that a hover opens with, or else the code that it ends with.
    fn from_markup(markup: &str) -> Hover {
        let mut rest = markup.trim();
        let mut signature = Vec::new();
        while let Some((block, after)) = rest.strip_prefix(FENCE).and_then(|opened| opened.split_once("\n```")) {
            signature.push(code_of(block));
            rest = after.trim_start();
        }
        if signature.is_empty()
            && let Some((before, block)) = rest.strip_suffix(FENCE).and_then(|open| open.rsplit_once(FENCE))
        {
            signature.push(code_of(block));
            rest = before;
        }
        Hover { signature: signature.join("\n"), documentation: plain_prose(rest) }
    }
}

/// A fenced block without the line that names its language.
fn code_of(block: &str) -> &str {
    block.split_once('\n').map_or("", |(_, code)| code.trim())
}

/// Takes out the rules and escapes that only serve a renderer.
fn plain_prose(markup: &str) -> String {
    let mut is_code = false;
    let mut lines: Vec<String> = Vec::new();
    for line in markup.lines().map(str::trim_end) {
        is_code ^= line.trim_start().starts_with(FENCE);
        let line = match line {
            _ if is_code => line.to_owned(),
            "---" => String::new(),
            _ => line.replace("&nbsp;", " ").replace("\\_", "_").replace("\\*", "*"),
        };
        if !line.is_empty() || lines.last().is_some_and(|last| !last.is_empty()) {
            lines.push(line);
        }
    }
    lines.join("\n").trim_end().to_owned()
}

impl Hint {
    /// None for a hint that is neither a type nor a parameter's name.
    pub(super) fn from_inlay(inlay: InlayHint, offset: u32) -> Option<Hint> {
        let written = match inlay.label {
            InlayHintLabel::String(label) => label,
            InlayHintLabel::LabelParts(parts) => parts.into_iter().map(|part| part.value).collect(),
        };
        let written = written.split_whitespace().collect::<Vec<_>>().join(" ");
        let (kind, label) = match inlay.kind? {
            InlayHintKind::TYPE => {
                (HintKind::Type, written.strip_prefix(": ").or(written.strip_prefix("->")).unwrap_or(&written))
            }
            InlayHintKind::PARAMETER => (HintKind::Parameter, written.trim_end_matches([':', '='])),
            _ => return None,
        };
        Some(Hint { offset, kind, label: label.trim().to_owned() }).filter(|hint| !hint.label.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check_hover(markup: &str, signature: &str, documentation: &str) {
        let hover = Hover::from_markup(markup);
        assert_eq!((hover.signature.as_str(), hover.documentation.as_str()), (signature, documentation));
    }

    #[test]
    fn a_hover_splits_into_signature_and_documentation() {
        check_hover("```python\ndef f() -> int\n```\n---\nThe max\\_size.", "def f() -> int", "The max_size.");
        check_hover("\n```rust\nshop\n```\n\n```rust\nfn f()\n```\n\n---\n\nAdds.", "shop\nfn f()", "Adds.");
        check_hover(
            "### function `f`\n\n---\nAdds.\n\n---\n```cpp\nint f()\n```",
            "int f()",
            "### function `f`\n\nAdds.",
        );
        check_hover("```ts\nf()\n```\nUse:\n```\na\\_b\n```", "f()", "Use:\n```\na\\_b\n```");
        check_hover("just words", "", "just words");
    }

    #[test]
    fn hint_labels_lose_their_punctuation() {
        for (kind, label, expected) in [
            (json!(1), json!(": int"), Some("int")),
            (json!(1), json!([{ "value": "-> " }, { "value": "Map<K,\n  V>" }]), Some("Map<K, V>")),
            (json!(2), json!("size="), Some("size")),
            (json!(2), json!("size: "), Some("size")),
            (json!(null), json!("// fn main"), None),
        ] {
            let inlay = json!({ "position": { "line": 0, "character": 0 }, "kind": kind, "label": label });
            let hint = Hint::from_inlay(serde_json::from_value(inlay).unwrap(), 0);
            assert_eq!(hint.map(|hint| hint.label).as_deref(), expected);
        }
    }
}
