//! Takes secrets out of text. Pure, and by pattern: a secret with no telling form and no label gets through.

mod private_keys;

use std::sync::LazyLock;

use regex::{Captures, Regex};

const MARK: &str = "[REDACTED]";

/// Forms that are secrets wherever they stand. Each has one group, which is what goes.
const CREDENTIALS: &[&str] = &[
    r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b",
    r"\b((?:gh[pousr]_|github_pat_|glpat-|xox[abeoprs]-|xapp-|pypi-Ag|AIza|ya29\.|whsec_|dop_v1_)[\w-]{16,})",
    r"\b((?:hf|npm|gsk)_[A-Za-z0-9]{30,})",
    r"\b(sk-[\w-]*[A-Za-z0-9]{20}[\w-]*|sk-(?:ant|proj)-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|SG\.[\w-]{16,}\.[\w-]{16,})",
    r"\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    r"hooks\.slack\.com/services/([\w/]+)",
    r"\b[a-zA-Z][\w+.-]*://[^\s:/@]*:([^\s/$<{][^\s/]*)@",
];

const LABEL: &str = "(?:pass(?:word|wd|phrase)|[_-]pass|pwd|\\bpw|secret|token|credentials?|_key|\
                     (?:api|access|private|secret|signing|encryption|auth|account)[ -]?key)";

/// Values that only their label gives away. These also take some harmless words.
fn labelled_patterns() -> Vec<String> {
    let value = r#"("[^"\n]+"|'[^'\n]+'|`[^`\n]+`|[^\s"'`]+)"#;
    vec![
        r#"(?i)\b(?:authorization["']?\s*[:=]\s*["']?(?:[a-z]+ )?|bearer )([\w.~+/=-]{8,})"#.into(),
        r"(?i)\bcookie:[ \t]*([^\n]*=[^\n]*)".into(),
        format!(r#"(?i){LABEL}(?:_\w+)?["'`*]*[ \t]*(?::=|=>|=|:|\|)(?:[*_]{{1,2}}[ \t])?[ \t]*\n?{value}"#),
        format!(r"(?i)--[\w-]*{LABEL}[ \t]+{value}"),
        format!(r"(?i)\bpass(?:word|phrase)(?: for \S+)? (?:is|was|to) {value}"),
        format!(
            r#"(?i)(?:{LABEL}|\bkey)(?: is| was| to)? ["'`]?([^\s"'`]*[0-9][^\s"'`]{{3,}}|[^\s"'`]{{5,}}[0-9][^\s"'`]*)"#
        ),
        r"\b(?:mysql|mariadb)\w* (?:\S+ )*?-p(\S+)".into(),
        r"(?:\s-u|--user)[ =][^\s:]+:(\S+)".into(),
    ]
}

/// Literals that are assigned to a telling name. `token = next()` and `foreign_key: "user_id"` are none.
fn assigned_patterns() -> [String; 2] {
    let assigned = r#"["'\]]*[ \t]*(?::[ \t]*&?\w+[ \t]*=|:=|=>|=|:)[ \t]*"#;
    let sign = r"[\w+/!@#%^*-]";
    [
        format!(r#"(?i)(?:pass(?:word|wd|phrase)|secret)(?:_?key)?{assigned}["']([^"'\s$<{{][^"'\n]*)["']"#),
        format!(
            r#"(?i){LABEL}(?:_\w+)?{assigned}["']?((?:{sign}{{5,}}[0-9]{sign}*|{sign}*[0-9]{sign}{{5,}})=*)(?:["'\s]|$)"#
        ),
    ]
}

/// `\b` and `\w` are ASCII here, which keeps the automata small.
fn compile(pattern: &str) -> Regex {
    let ascii = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]");
    Regex::new(&ascii).expect("the tests compile every pattern")
}

static CERTAIN: LazyLock<Vec<Regex>> = LazyLock::new(|| CREDENTIALS.iter().copied().map(compile).collect());
static LABELLED: LazyLock<Vec<Regex>> =
    LazyLock::new(|| labelled_patterns().iter().map(|text| compile(text)).collect());
static ASSIGNED: LazyLock<[Regex; 2]> = LazyLock::new(|| assigned_patterns().map(|text| compile(&text)));
static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| compile(r"[A-Za-z0-9+/_-]{24,}={0,2}"));

/// Removes only what is surely a credential. For text that someone chose to write, which must otherwise stay whole.
pub fn credentials(text: &str) -> String {
    CERTAIN.iter().fold(private_keys::remove(text), |text, pattern| remove(&text, pattern))
}

/// Removes whatever may be a secret. For text that nobody reviewed.
pub fn anything_suspect(text: &str) -> String {
    remove_suspects(text, &LABELLED)
}

/// Removes what looks like a secret, and leaves the code that only handles one readable.
pub fn in_code(text: &str) -> String {
    remove_suspects(text, &*ASSIGNED)
}

fn remove_suspects(text: &str, patterns: &[Regex]) -> String {
    let text = patterns.iter().fold(credentials(text), |text, pattern| remove(&text, pattern));
    let judge = |run: &Captures| if looks_random(&run[0]) { MARK.to_owned() } else { run[0].to_owned() };
    LONG_RUN.replace_all(&text, judge).into_owned()
}

fn remove(text: &str, pattern: &Regex) -> String {
    let replace = |found: &Captures| {
        let (whole, secret) = (found.get_match(), found.get(1).unwrap_or(found.get_match()));
        // The second half of `::`, `==` or `||` starts no value.
        let is_operator = secret.as_str().starts_with([':', '=', '|']);
        // An import redacts again, and must not take the bracket or comma after a mark for more of the secret.
        let is_done = secret.as_str().strip_prefix(MARK).is_some_and(|rest| !rest.contains(char::is_alphanumeric));
        if is_operator || is_done {
            return whole.as_str().to_owned();
        }
        [&text[whole.start()..secret.start()], MARK, &text[secret.end()..whole.end()]].concat()
    };
    pattern.replace_all(text, replace).into_owned()
}

/// Names and paths keep to one class of character for a word at a time, and random strings don't. A commit or a UUID
/// has one case only, and stays.
fn looks_random(run: &str) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let class = |byte: &u8| classes.iter().position(|is_of| is_of(byte));
    let sequence: Vec<usize> = run.as_bytes().iter().filter_map(class).collect();
    let changes = sequence.windows(2).filter(|pair| pair[0] != pair[1]).count();
    (0..classes.len()).all(|class| sequence.contains(&class)) && changes * 5 >= sequence.len() * 2
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` has `{}` where the secret goes. Secrets are put together here, so that no scanner takes them for real.
    #[track_caller]
    fn check(text: &str, secret: &str) {
        assert_eq!(anything_suspect(&text.replace("{}", secret)), text.replace("{}", MARK));
        assert_eq!(anything_suspect(&text.replace("{}", MARK)), text.replace("{}", MARK));
    }

    #[test]
    fn credentials_go_wherever_they_stand() {
        let tail = "a1".repeat(18);
        let prefixed =
            ["ghp_", "github_pat_", "sk-ant-", "sk_live_", "xoxb-", "hf_", "AIza"].map(|it| format!("{it}{tail}"));
        let key = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
        let others = [
            format!("AKIA{}", "Z7".repeat(8)),
            format!("eyJ{tail}.eyJ{tail}.{tail}"),
            format!("{}\nMIIE\n{}", key("BEGIN"), key("END")),
        ];
        for secret in prefixed.iter().chain(&others) {
            assert_eq!(credentials(&format!("use {secret} now")), "use [REDACTED] now");
        }
        assert_eq!(credentials(&format!("cut {}\nMIIE", key("BEGIN"))), "cut [REDACTED]");
        assert_eq!(credentials("postgres://app:p@ss@db/main"), "postgres://app:[REDACTED]@db/main");
    }

    #[test]
    fn labelled_values_go() {
        check("export DB_PASSWORD={} && run", "hunter");
        check("{\"apiKey\": {}}", "\"two words\"");
        check("SECRET_KEY = {}", "'x y'");
        check("client_secret: {}", "plain");
        check("- **Password:** {}\n- **API key**: {}", "hunter");
        check("| password | {} |", "hunter");
        check("Password:\n{}", "hunter");
        check("pw: {}", "hunter");
        check("mysql -h db -p{} shop", "hunter");
        check("curl -H 'Authorization: Basic {}' -u me:{}", "dXNlcjpwYXNz");
        check("mysql --password {} db", "hunter");
        check("my password is {} for now", "hunter");
        check("use the token {} here", "0123456789abcdef0123456789abcdef");
        check("it printed {} twice", "q8Zr2LmX0vTb7KpWc4NhY6sDf1Ge");
    }

    #[test]
    fn in_code_a_literal_goes_and_an_expression_stays() {
        for (code, secret) in [
            ("-    password = \"{}\"", "hunter"),
            ("const SECRET_KEY: &str = \"{}\";", "two words"),
            ("{'apiKey': '{}'}", "a1b2c3d4"),
            ("+DB_PASSWORD={}\n+A=1", "hunter22"),
        ] {
            assert_eq!(in_code(&code.replace("{}", secret)), code.replace("{}", MARK));
        }
        for code in ["password = env(\"A\")", "token = sha256sum(a)", "foreign_key: \"user_id\"", "password: \"${A}\""]
        {
            assert_eq!(in_code(code), code);
        }
    }

    #[test]
    fn ordinary_talk_about_code_stays() {
        for text in [
            "Token::new resets the password field and the token is parsed lazily",
            "see commit 751bff37182d3f1213fa05d7196b954e230abad9 in src/main/java/Http2ConnectionHandlerBuilder.java",
            "if password == stored, run sk-learn-model-training-pipeline",
            "max_tokens = 128 at https://example.com:8080/a@b",
            "task-runner-with-a-very-long-name and test_parse_utf8_header_with_BOM",
        ] {
            assert_eq!(anything_suspect(text), text);
        }
        for text in ["password: hashed with argon2", "postgres://app:${DB_PASSWORD}@db"] {
            assert_eq!(credentials(text), text);
        }
    }
}
