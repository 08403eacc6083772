//! Repairs JSON that holds half of a surrogate pair, such as `"\ud83d"`. JavaScript and Python write that for a string
//! that was cut in the middle of an emoji.

/// Rewrites each `\uD83D` that lacks its other half as `\uFFFD`. JSON's grammar allows the former, and Rust's strings
/// cannot hold it.
pub fn mend_surrogates(json: &mut [u8]) {
    const ESCAPE_BYTES: usize = 6;
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(skipped) = json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += skipped;
        at += match (unit_at(json, at), unit_at(json, at + ESCAPE_BYTES)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 2 * ESCAPE_BYTES,
            (Some(0xd800..=0xdfff), _) => {
                json[at..at + ESCAPE_BYTES].copy_from_slice(br"\ufffd");
                ESCAPE_BYTES
            }
            _ => 2,
        };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_lone_half_is_replaced() {
        let mut json = br#""\ud83d \ud83d\ud83d\ude00\uDE00 \\ud83d \ud83d""#.to_vec();
        super::mend_surrogates(&mut json);
        assert_eq!(
            serde_json::from_slice::<String>(&json).unwrap(),
            "\u{fffd} \u{fffd}\u{1f600}\u{fffd} \\ud83d \u{fffd}"
        );
    }
}
