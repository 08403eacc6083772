//! Takes the answer out of a chat completion's message, in the forms that servers give it. Pure.

use serde_json::Value;

/// How models mark their reasoning, where a server leaves it in the reply.
const REASONING_TAGS: &[(&str, &str)] =
    &[("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>"), ("[THINK]", "[/THINK]")];

/// `content` is a text, or a list of parts of which only some are text.
pub fn answer_in(content: &Value) -> String {
    let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
    let text: String = parts.iter().filter_map(text_of).collect();
    REASONING_TAGS.iter().fold(text.trim(), |text, (open, close)| without_reasoning(text, open, close)).to_owned()
}

fn text_of(part: &Value) -> Option<&str> {
    let is_text = matches!(part["type"].as_str(), None | Some("text" | "output_text"));
    part.as_str().or(part["text"].as_str().filter(|_| is_text))
}

/// A chat template may open the reasoning itself, and then the reply has only the closing tag. A model that was cut
/// off while it reasoned has said nothing.
fn without_reasoning<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    let mut ends = text.match_indices(close).map(|(at, _)| (&text[..at], &text[at + close.len()..]));
    let is_opened = text.starts_with(open);
    match ends.find(|(before, after)| !is_quoted(before, after)) {
        Some((reasoning, answer)) if is_opened || !reasoning.contains(open) => answer.trim(),
        None if is_opened => "",
        _ => text,
    }
}

/// An answer about code that handles such tags spells them in backticks, in quotes or in a block of code.
fn is_quoted(before: &str, after: &str) -> bool {
    let (left, right) = (before.rsplit('\n').next().unwrap_or(before), after.split('\n').next().unwrap_or(after));
    let is_between = |left: &str, right: &str, mark: &str| left.matches(mark).count() % 2 == 1 && right.contains(mark);
    let is_bare_line = left.is_empty() && right.trim().is_empty();
    is_between(left, right, "`")
        || ["\"", "'"].iter().any(|mark| left.ends_with(mark) && right.starts_with(mark))
        || !is_bare_line && is_between(before, after, "```")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn parts_are_joined_without_those_that_reason() {
        let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]});
        let reasoning = json!({"type": "reasoning", "text": "Hm."});
        let text = |text| json!({"type": "text", "text": text});
        assert_eq!(answer_in(&json!([thinking, reasoning, text("Tax "), "is ", text("added.")])), "Tax is added.");
        assert_eq!(answer_in(&json!([text("<think>Hm."), text("</think>Tax.")])), "Tax.");
        for nothing in [json!(null), json!([]), json!([thinking]), json!(3)] {
            assert_eq!(answer_in(&nothing), "");
        }
    }

    #[test]
    fn reasoning_goes_with_or_without_its_opening_tag() {
        for reply in [
            " <think>Hm.</think>\nTax.",
            "Hm, `tax`.\n</think>\n\nTax.",
            "It's `odd.</think>Tax.",
            "</think>Tax.",
            "It splits at `</think>`.\n</think>\nTax.",
            "<think>It splits at `</think>`.</think>Tax.",
            "<thought>Hm.</thought>Tax.",
            "[THINK]Hm.[/THINK]Tax.",
        ] {
            assert_eq!(answer_in(&json!(reply)), "Tax.", "{reply}");
        }
        for cut_off in ["<think>Hm", "Hm.</think>", "<think>It splits at `</think>`, so"] {
            assert_eq!(answer_in(&json!(cut_off)), "", "{cut_off}");
        }
    }

    #[test]
    fn an_answer_may_speak_of_the_tags() {
        for answer in [
            "It cuts at `</think>` [1].",
            "It calls `split(\"</think>\")` [1].",
            "It cuts at \"</think>\" [1].",
            "It drops all from <think> to </think> [1].",
            "So:\n```\nsed 's|.*</think>||'\n```",
        ] {
            assert_eq!(answer_in(&json!(answer)), answer);
        }
    }
}
