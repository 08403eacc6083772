//! Names that code puts together while it runs, as in `getattr(self, "visit_" + kind)`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::Language;
use crate::model::Role;
use crate::workspace::{File, Snapshot};

/// Fewer letters would fit too many names.
const MIN_LETTERS: usize = 2;

/// What stands before and after the part that varies.
#[derive(Default)]
pub(super) struct NamePatterns(BTreeSet<(String, String)>);

impl NamePatterns {
    /// Those of the files that can look a name up.
    pub fn in_workspace(snapshot: &Snapshot, language: &Language) -> NamePatterns {
        let (running, mut patterns) = (&language.running, NamePatterns::default());
        let getters = running.member_getters.iter().chain(running.module_loaders);
        let mut files = match running.indexes_members {
            true => Vec::from_iter(snapshot.files()),
            false => snapshot.files_with_words(getters.copied()),
        };
        let is_kin = |file: &File| file.language.is_some_and(|it| it.family() == language.family());
        files.retain(|file| file.role == Role::Source && is_kin(file));
        for text in files.into_iter().take_while(|_| !snapshot.is_cancelled()).filter_map(|it| snapshot.text(it).ok()) {
            patterns.read(text.as_str());
        }
        patterns
    }

    fn read(&mut self, text: &str) {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            let filled = r#"["'`](?<start>\w*)(?:%s|[$#]?\{[^{}\n]*\}|\$\w+)(?<end>\w*)["'`]"#;
            [
                filled,
                r#"["'`](?<start>\w+)["'`]\s*(?:\+|\.\s|\.\.|\.\$)"#,
                r#"(?:\+|\s\.|\.\.)\s*["'`](?<end>\w+)["'`]"#,
            ]
            .map(|it| Regex::new(&it.replace(r"\w", "[[:word:]]")).expect("it is valid"))
        });
        for found in PATTERNS.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            let [start, end] = ["start", "end"].map(|part| found.name(part).map_or("", |it| it.as_str()).to_owned());
            if start.chars().chain(end.chars()).filter(|it| it.is_alphabetic()).count() >= MIN_LETTERS {
                // Code may turn `sort_by_name` into `sortByName` before it looks.
                self.0.extend([(in_camel_case(&start), in_camel_case(&end)), (start, end)]);
            }
        }
    }

    /// Whether whole words of a name could fill one of them.
    pub fn fit(&self, name: &str) -> bool {
        let begins_word = |at: usize| {
            at == 0
                || at == name.len()
                || name[..at].ends_with('_')
                || name[at..].starts_with(|it: char| it == '_' || it.is_uppercase())
        };
        self.0.iter().any(|(start, end)| {
            let middle = name.strip_prefix(start.as_str()).and_then(|rest| rest.strip_suffix(end.as_str()));
            middle.is_some_and(|it| !it.is_empty() && begins_word(start.len()) && begins_word(name.len() - end.len()))
        })
    }
}

fn in_camel_case(part: &str) -> String {
    let mut words = part.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    let capitalised = |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
    first + &String::from_iter(words.map(capitalised))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(code: &str, fitting: &str, other: &str) {
        let mut patterns = NamePatterns::default();
        patterns.read(code);
        assert!(patterns.fit(fitting) && !patterns.fit(other), "{:?}", patterns.0);
    }

    #[test]
    fn each_usual_way_to_join_strings_makes_a_pattern() {
        check("getattr(self, 'visit_' + kind)", "visit_name", "visitor");
        check("getattr(self, f'get_{field.name}_display')", "get_size_display", "get_size");
        check("getattr(self, 'as_%s' % vendor)", "as_mysql", "assert");
        check("this[`on${type}`]()", "onClick", "once");
        check("handlers[kind + 'Handler']", "saveHandler", "Handler");
        check("send(\"#{kind}_total\")", "net_total", "subtotal");
        check("$this->{'set' . ucfirst($key)}()", "setName", "settle");
        check("Str::camel('sort_by_' . $key)", "sortByName", "sortBytes");
    }

    #[test]
    fn a_string_with_hardly_a_letter_makes_none() {
        let mut patterns = NamePatterns::default();
        patterns.read("'_' + a, f'{a}', f'_{a}', a + 's'");
        assert!(!patterns.fit("_items"));
    }
}
