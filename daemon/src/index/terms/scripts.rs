//! What makes a word outside English: the scripts that join words without a space, and accents. Pure.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Korean particles that are seldom the end of a noun itself. A longer one stands before one that it ends with.
const PARTICLES: [&str; 14] =
    ["에서는", "으로는", "에서", "에게", "에는", "으로", "부터", "까지", "이란", "을", "를", "은", "는", "에"];
/// These also end many nouns, as 과 does in 결과.
const DOUBTFUL_PARTICLES: [char; 8] = ['이', '가', '의', '와', '과', '로', '도', '만'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    /// Any script that sets its words apart, with digits and `_`.
    Spaced,
    Han,
    Hiragana,
    Katakana,
    /// It has spaces, but none before a particle or inside a compound.
    Hangul,
    Thai,
}

impl Script {
    pub fn of(character: char) -> Script {
        match character {
            ..'\u{0e00}' => Script::Spaced,
            '\u{0e00}'..='\u{0e7f}' => Script::Thai,
            '\u{3040}'..='\u{309f}' => Script::Hiragana,
            '\u{30a0}'..='\u{30ff}' | '\u{31f0}'..='\u{31ff}' | '\u{ff66}'..='\u{ff9f}' => Script::Katakana,
            '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}' | '\u{ac00}'..='\u{d7ff}' => Script::Hangul,
            '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' => Script::Han,
            '\u{20000}'..='\u{3ffff}' => Script::Han,
            _ => Script::Spaced,
        }
    }

    /// Visits the terms of a run of this script, which is not [`Script::Spaced`]: its overlapping pairs of
    /// characters, and each character that may be a word by itself.
    pub fn held_terms<'a>(self, run: &'a str, visit: impl FnMut(&'a str)) {
        let singles = match self {
            Script::Han => usize::MAX,
            Script::Hangul => 1,
            _ => usize::from(run.chars().nth(1).is_none()),
        };
        windows(run, 1).take(singles).chain(windows(run, 2)).for_each(visit);
    }

    /// Visits those of the [held terms](Script::held_terms) that a query asks for. Nearly every text holds some
    /// character of a longer word, so only its pairs count.
    pub fn sought_terms<'a>(self, run: &'a str, mut visit: impl FnMut(&'a str)) {
        let without_particle = || PARTICLES.iter().find_map(|particle| run.strip_suffix(particle));
        let stem = (self == Script::Hangul).then(without_particle).flatten().unwrap_or(run);
        let is_single = |word: &str| word.chars().count() == 1;
        let noun = stem.strip_suffix(DOUBTFUL_PARTICLES).filter(|noun| is_single(noun));
        noun.into_iter().for_each(&mut visit);
        windows(stem, if is_single(stem) { 1 } else { 2 }).for_each(visit);
    }
}

/// Every stretch of `length` characters.
pub(super) fn windows(text: &str, length: usize) -> impl Iterator<Item = &str> {
    let offsets = move || text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    offsets().zip(offsets().skip(length)).map(|(start, end)| &text[start..end])
}

/// The longest stretches of one script.
pub(super) fn runs(mut word: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::from_fn(move || {
        let script = Script::of(word.chars().next()?);
        let run;
        (run, word) = word.split_at(word.find(|next| Script::of(next) != script).unwrap_or(word.len()));
        Some((script, run))
    })
}

/// Whether it belongs to the letter before it, as an accent in decomposed text does. What styles an emoji does not.
pub(super) fn is_mark(character: char) -> bool {
    !character.is_ascii() && is_combining_mark(character) && !matches!(character, '\u{20e3}' | '\u{fe00}'..='\u{fe0f}')
}

/// A word as one types it in haste: without accents, ligatures or wide forms. Its case stays.
pub fn folded(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    // Accents, and the vowel points of Hebrew and Arabic. The marks of other scripts make another word.
    let is_optional =
        |mark| matches!(mark, '\u{0300}'..='\u{036f}' | '\u{0591}'..='\u{05c7}' | '\u{064b}'..='\u{065f}');
    let mut plain = String::with_capacity(word.len());
    for character in word.nfkd().filter(|&character| !is_optional(character)).nfc() {
        match without_stroke(character) {
            Some(letters) => plain.push_str(letters),
            None if character.is_alphanumeric() || character == '_' || is_mark(character) => plain.push(character),
            None => {}
        }
    }
    plain.into()
}

/// The Latin letters that Unicode does not take apart.
fn without_stroke(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'ø' => "o",
        'ł' => "l",
        'đ' => "d",
        'ı' => "i",
        'Æ' => "Ae",
        'Œ' => "Oe",
        'Ø' => "O",
        'Ł' => "L",
        'Đ' => "D",
        _ => return None,
    })
}

/// The text with a space wherever Chinese, Japanese, Korean or Thai, or their punctuation, touches something else:
/// `lock_it这个` becomes `lock_it 这个`. After that, what splits text at spaces finds the code in it.
pub fn spaced(text: &str) -> Cow<'_, str> {
    let is_joined = |character: char| {
        Script::of(character) != Script::Spaced
            || matches!(character, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}')
    };
    if !text.contains(is_joined) {
        return text.into();
    }
    let (mut apart, mut before) = (String::with_capacity(text.len()), ' ');
    for here in text.chars() {
        if is_joined(before) != is_joined(here) && !before.is_whitespace() && !here.is_whitespace() {
            apart.push(' ');
        }
        apart.push(here);
        before = here;
    }
    apart.into()
}
