//! The English plurals by which frameworks derive one name from another.

/// Endings that are the same in the singular and the plural.
const UNCOUNTABLE: &[&str] = &["equipment", "fish", "information", "money", "news", "series", "sheep", "species"];

/// Endings of plurals, each with that of the singular. The first that fits counts.
const ENDINGS: &[(&str, &str)] = &[
    ("people", "person"),
    ("children", "child"),
    ("women", "woman"),
    ("movies", "movie"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("buses", "bus"),
    ("analyses", "analysis"),
    ("diagnoses", "diagnosis"),
    ("indices", "index"),
    ("matrices", "matrix"),
    ("media", "medium"),
    ("quizzes", "quiz"),
    ("elves", "elf"),
    ("alves", "alf"),
    ("sses", "ss"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("xes", "x"),
    ("ies", "y"),
    ("s", ""),
];

fn is_uncountable(word: &str) -> bool {
    UNCOUNTABLE.iter().any(|ending| word.ends_with(ending))
}

/// A singular stays as it is.
pub fn singular(word: &str) -> String {
    let changed = ENDINGS.iter().find_map(|(many, one)| match word.strip_suffix(many) {
        Some(stem) => Some([stem, one].concat()),
        None => word.ends_with(one).then(|| word.to_owned()),
    });
    changed.filter(|_| !is_uncountable(word)).unwrap_or_else(|| word.to_owned())
}

/// A plural stays as it is.
pub fn plural(word: &str) -> String {
    let is_plain = ["ay", "ey", "oy", "uy"].iter().any(|ending| word.ends_with(ending));
    let mut endings = ENDINGS.iter().filter(|(_, one)| !(is_plain && *one == "y"));
    let changed = endings.find_map(|(many, one)| match word.ends_with(many) {
        true => Some(word.to_owned()),
        false => Some([word.strip_suffix(one)?, many].concat()),
    });
    changed.filter(|_| !is_uncountable(word)).unwrap_or_else(|| word.to_owned())
}

/// `hat_request` for `HatRequest`, and `api_key` for `APIKey`.
pub fn underscored(name: &str) -> String {
    let (letters, mut snake) = (Vec::from_iter(name.chars()), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let is_before_small = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let begins_word = |before: &char| before.is_alphanumeric() && (!before.is_uppercase() || is_before_small);
        snake.extend((letter.is_uppercase() && letters[..at].last().is_some_and(begins_word)).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_form_gives_both() {
        let pairs = "story:stories key:keys status:statuses address:addresses person:people news:news archive:archives";
        for (one, many) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!([singular(one), singular(many), plural(one), plural(many)], [one, one, many, many]);
        }
        assert_eq!(underscored("Admin/APIKey2Fa"), "admin/api_key2_fa");
    }
}
