//! Tells comments, strings, markup and code apart by the kinds of a tree's nodes.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::model::{Surrounding, Surroundings};

/// Is shown the nodes of one tree, parents before their children.
#[derive(Default)]
pub struct SurroundingsRecorder {
    recorded: Surroundings,
    /// The ends of the nodes that are open. The innermost decides, since a string can hold code again.
    open: Vec<(u32, Surrounding)>,
    /// What each kind of node begins, by its number, once it is known.
    by_kind: FxHashMap<u16, Option<Surrounding>>,
}

impl SurroundingsRecorder {
    pub fn visit(&mut self, node: Node) {
        // A keyword such as `string` is a kind too, and has no name.
        let classify = || surrounding_of(node.kind()).filter(|_| node.is_named());
        let Some(surrounding) = *self.by_kind.entry(node.kind_id()).or_insert_with(classify) else { return };
        let start = node.start_byte() as u32;
        self.close_until(start);
        if self.open.last().is_none_or(|&(_, outer)| outer != Surrounding::Comment) {
            self.recorded.change(start, surrounding);
            self.open.push((node.end_byte() as u32, surrounding));
        }
    }

    pub fn finish(mut self) -> Surroundings {
        self.close_until(u32::MAX);
        self.recorded
    }

    fn close_until(&mut self, offset: u32) {
        while let Some((end, _)) = self.open.pop_if(|(end, _)| *end <= offset) {
            self.recorded.change(end, self.open.last().map_or(Surrounding::Code, |&(_, outer)| outer));
        }
    }
}

/// None for a kind that leaves the surrounding as it is.
fn surrounding_of(kind: &str) -> Option<Surrounding> {
    let has = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    Some(match kind {
        _ if has(&["comment"]) => Surrounding::Comment,
        "text" => Surrounding::Markup,
        _ if has(&["interpolation", "substitution"]) => Surrounding::Code,
        _ if has(&["string", "heredoc", "nowdoc", "symbol", "regex", "_text"]) => Surrounding::String,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::lang::Language;
    use crate::model::{RelPath, Text};

    /// `expected` names the surrounding of each `here` in the source.
    #[track_caller]
    fn check(path: &str, source: &str, expected: &str) {
        let text = Text::new(source);
        let language = Language::detect(&RelPath::parse(path).unwrap(), &text).unwrap();
        let facts = crate::syntax::facts(Some(&language.syntax), &text);
        let found = source.match_indices("here").map(|(at, _)| format!("{:?}", facts.surroundings.at(at as u32)));
        assert_eq!(Vec::from_iter(found).join(" "), expected);
    }

    #[test]
    fn the_innermost_node_decides() {
        check(
            "a.ts",
            "here(`here${here('here') /* here */}here`)//here\nhere",
            "Code String Code String Comment String Comment Code",
        );
        check("a.php", "here <?php here('here'); # here\n?> here", "Markup Code String Comment Markup");
        check("a.rb", "here :here, <<~A # here\n here #{here}\nA\nhere", "Code String Comment String Code Code");
        check("a.rs", "/// here\nfn here() { r#\"here\"#; /* here */ }", "Comment Code String Comment");
    }
}
