//! Says what is wrong with a new name. Pure.

use super::spelling::{is_word_letter, word_of};
use crate::lang::Language;

/// `old` and `new` are whole names, with marks such as `$` or `?`.
pub(super) fn fault(language: &Language, old: &str, new: &str, is_member: bool, is_forced: bool) -> Option<String> {
    let (old_word, word) = (word_of(old), word_of(new));
    let naming = language.naming;
    let is_reserved = match naming.reserved {
        Some(reserved) => reserved.contains(&new),
        None => !is_forced && language.syntax.grammar().is_some_and(|grammar| grammar.has_keyword(new)),
    };
    // Where the old name has a dash or a dot, the language allows it.
    let is_allowed = |letter: char| is_word_letter(letter) || old_word.contains(letter);
    Some(if word.is_empty() || word.starts_with(char::is_numeric) || !word.chars().all(is_allowed) {
        format!("`{new}` is not a valid name")
    } else if old.replacen(old_word, word, 1) != new {
        format!("`{new}` is not a valid name here; it would be `{}`", old.replacen(old_word, word, 1))
    } else if is_reserved && !(is_member && naming.members_may_be_reserved) {
        format!("`{new}` is a keyword of {}", language.name)
    } else if old == new {
        format!("it is called `{new}` already")
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_word_with_the_marks_of_the_old_one_and_no_keyword() {
        for (language, old, new, is_member, is_valid) in [
            ("python", "total", "größe", false, true),
            ("python", "total", "match", false, true),
            ("python", "total", "class", true, false),
            ("python", "total", "2nd", false, false),
            ("python", "total", "a b", false, false),
            ("python", "total", "a-b", false, false),
            ("python", "total", "", false, false),
            ("python", "total", "total", false, false),
            ("python", "total", "sum()", false, false),
            ("typescript", "total", "delete", true, true),
            ("typescript", "total", "delete", false, false),
            ("typescript", "#total", "#sum", true, true),
            ("typescript", "#total", "sum", true, false),
            ("java", "total", "while", true, false),
            ("java", "total", "null", true, false),
            ("java", "total", "sum", true, true),
            ("powershell", "Get-Cart", "Find-Cart", false, true),
        ] {
            let fault = fault(Language::named(language).unwrap(), old, new, is_member, false);
            assert_eq!(fault.is_none(), is_valid, "{new} in {language}: {fault:?}");
        }
    }
}
