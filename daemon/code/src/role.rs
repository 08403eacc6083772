//! The one definition of what is a test, an example, documentation, data, generated or minified.

use std::sync::LazyLock;

use regex::Regex;

use crate::frameworks::layouts::{PACKAGE_ROOTS, PRODUCTION_LAYOUTS};
use crate::lang::Language;
use crate::model::{RelPath, Role, Text};

const TEST_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "__snapshots__",
    "testdata",
    "test_data",
    "test-data",
    "unittests",
    "selftests",
    "e2e",
    "cypress",
    "androidtest",
];
const EXAMPLE_FOLDERS: &[&str] =
    &["example", "examples", "_examples", "samples", "demo", "demos", "bench", "benches", "benchmark", "benchmarks"];
const DOCS_FOLDERS: &[&str] = &["doc", "docs", "documentation", "docs_src"];

const DOCS_EXTENSIONS: &[&str] = &["rst", "adoc", "asciidoc", "org", "tex", "texi", "pod", "rdoc"];
const DOCS_NAMES: &[&str] = &[
    "readme",
    "changelog",
    "changes",
    "news",
    "history",
    "license",
    "licence",
    "copying",
    "notice",
    "authors",
    "contributing",
    "install",
    "todo",
    "credits",
    "maintainers",
];
const DATA_EXTENSIONS: &[&str] = &[
    "json5",
    "jsonl",
    "ndjson",
    "ini",
    "cfg",
    "conf",
    "properties",
    "xml",
    "plist",
    "csv",
    "tsv",
    "lock",
    "sum",
    "mod",
    "svg",
    "po",
    "pot",
    "xlf",
    "xliff",
    "resx",
    "strings",
    "snap",
    "log",
    "dat",
    "txt",
    "patch",
    "diff",
    "kml",
    "ts",
];
const MINIFIED_ENDINGS: &[&str] =
    &[".min.js", ".min.mjs", ".min.css", "-min.js", ".js.map", ".mjs.map", ".css.map", ".ts.map"];

/// A tool says within this much of a file's start that it wrote the file.
const NOTICE_BYTES: usize = 2_048;
/// Code that can be minified, or text without a grammar, is so if it has at least this size, and lines of at least this length
/// on average.
const MINIFIED_BYTES: usize = 2_048;
const MINIFIED_LINE_BYTES: usize = 500;

pub fn role_of(path: &RelPath, language: Option<&'static Language>, text: &Text) -> Role {
    role_with_setting(path, language, text, None)
}

/// `counts_as_test` is what the user's settings say of the path, if they say anything. It overrules the conventions.
pub fn role_with_setting(
    path: &RelPath,
    language: Option<&'static Language>,
    text: &Text,
    counts_as_test: Option<bool>,
) -> Role {
    let name = path.file_name().to_ascii_lowercase();
    let folder = path.folder().to_ascii_lowercase();
    let folders: Vec<&str> = folder.split('/').collect();
    let layout = PRODUCTION_LAYOUTS.iter().find_map(|layout| Some((layout, layout.folders_before(path)?)));
    let telling = &folders[..layout.map_or(folders.len(), |(_, count)| count)];
    let has_test_name = layout.is_none_or(|(layout, _)| layout.may_hold_tests) && is_test_name(path, language);
    let outside_packages = || telling.iter().take_while(|folder| !PACKAGE_ROOTS.contains(folder));
    let is_under = |names: &[&str]| outside_packages().any(|folder| names.contains(folder));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_prose = language.is_some_and(|language| !language.holds_code() && !language.holds_data())
        || DOCS_EXTENSIONS.contains(&extension)
        || matches!(extension, "" | "txt")
            && language.is_none()
            && (DOCS_NAMES.contains(&stem) || is_under(DOCS_FOLDERS));
    let is_data = language.map_or(stem.is_empty() || DATA_EXTENSIONS.contains(&extension), Language::holds_data);
    let can_be_minified = language.is_none_or(|language| language.files.can_be_minified);
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));

    if ends_with(MINIFIED_ENDINGS) || !is_prose && can_be_minified && has_huge_lines(text, is_data) {
        Role::Minified
    } else if is_data && !is_prose {
        Role::Data
    } else if language.is_some_and(|it| ends_with(it.files.generated_endings))
        || folders.contains(&"__generated__")
        || says_it_is_generated(text)
    {
        Role::Generated
    } else if is_prose {
        Role::Docs
    } else if counts_as_test.unwrap_or_else(|| has_test_name || telling.iter().any(|it| is_test_folder(it, language))) {
        Role::Test
    } else if is_under(EXAMPLE_FOLDERS) || is_under(DOCS_FOLDERS) {
        Role::Example
    } else {
        Role::Source
    }
}

fn is_test_name(path: &RelPath, language: Option<&Language>) -> bool {
    let stem = path.stem();
    let fits = |pattern: &&str| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(ending), _) => stem.ends_with(ending),
        (_, Some(beginning)) => stem.starts_with(beginning),
        _ => stem == *pattern,
    };
    language.is_some_and(|language| stem == "tests" || language.testing.files.iter().any(fits))
}

fn is_test_folder(folder: &str, language: Option<&Language>) -> bool {
    TEST_FOLDERS.contains(&folder)
        || [".tests", "_tests", "-tests"].iter().any(|ending| folder.ends_with(ending))
        || language.is_some_and(|language| language.testing.folders.contains(&folder))
}

fn has_huge_lines(text: &Text, is_data: bool) -> bool {
    let is_huge = |size: usize| size >= MINIFIED_BYTES && size / text.line_count() as usize >= MINIFIED_LINE_BYTES;
    let source = text.as_str();
    is_huge(source.len()) && (is_data || is_huge(source.len() - source.lines().map(embedded_bytes).sum::<usize>()))
}

/// The length of the string that makes up most of a line, if one does: a drawing or a key in ordinary code.
fn embedded_bytes(line: &str) -> usize {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`"#).expect("a valid pattern")
    });
    // A bundle for development wraps each module in `eval("..")`.
    let strings = STRING.find_iter(line).take_while(|_| !line.starts_with("eval("));
    strings.map(|string| string.len()).find(|&length| length > line.len() / 2).unwrap_or(0)
}

/// Whether an opening comment says so. Code that writes such a notice into other files does not count.
fn says_it_is_generated(text: &Text) -> bool {
    static NOTICE: LazyLock<Regex> = LazyLock::new(|| {
        let notice = r"(?ix-u)
            @generated\b | <auto-generated
          | \bgenerated\b [[:print:]]* \bdo\snot\s(edit|modify) | \bdo\snot\s(edit|modify) [[:print:]]* generated\b
          | ^[[:punct:]\s]* (auto-?|automatically\s) generated\s(by|from|file|code|with)
          | this\sfile\s (is|was|has\sbeen) \s (auto-?|automatically\s)? generated";
        Regex::new(notice).expect("a valid pattern")
    });
    let opening = &text.as_str()[..text.as_str().floor_char_boundary(NOTICE_BYTES)];
    let is_comment = |line: &&str| ["//", "/*", "*", "#", "--", "<!--", ";"].iter().any(|mark| line.starts_with(mark));
    opening.lines().map(str::trim_start).filter(is_comment).any(|line| NOTICE.is_match(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(expected: Role, text: &str, paths: &[&str]) {
        let text = Text::new(text);
        for path in paths.iter().map(|path| RelPath::parse(path).unwrap()) {
            assert_eq!(role_of(&path, Language::detect(&path, &text), &text), expected, "{path}");
        }
    }

    #[test]
    fn a_path_says_what_a_file_is_for() {
        check(
            Role::Source,
            "",
            &["src/contest.py", "src/main/java/com/example/demo/App.java", "Makefile", "api/spec/a.go", "a/testing.py"],
        );
        check(
            Role::Test,
            "",
            &["tests/a.py", "a_test.go", "src/a.spec.tsx", "src/test/java/A.java", "App.Tests/A.cs", "src/a/tests.rs"],
        );
        check(Role::Example, "", &["examples/a.rs", "benches/a.rs", "docs/conf.py"]);
        check(Role::Docs, "", &["README", "tests/README.md", "docs/ref/a.txt", "LICENSE.txt"]);
        check(Role::Data, "", &["Cargo.lock", "locale/de/app.po", "tests/a.json", "requirements.txt", ".gitignore"]);
        check(Role::Generated, "", &["api/a.pb.go"]);
        check(Role::Minified, "", &["static/a.min.js"]);
    }

    #[test]
    fn a_package_or_a_route_may_be_called_test() {
        let production = [
            "src/main/java/org/school/test/Exam.java",
            "lab/src/main/java/org/lab/BloodTest.java",
            "src/commonMain/kotlin/tests/Exam.kt",
            "src/app/test/page.tsx",
            "app/(shop)/ab-tests/[id]/route.ts",
            "app/docs/layout.js",
            "src/routes/test/+page.server.ts",
            "pages/test/index.tsx",
            "pages/api/test/run.ts",
            "app/controllers/test/exams_controller.rb",
            "app/Http/Controllers/Test/ExamController.php",
            "Web/Views/Test/Index.cshtml",
        ];
        check(Role::Source, "", &production);
        let tests = [
            "src/test/resources/sample/src/main/java/A.java",
            "src/main/__tests__/window.ts",
            "src/app/test/page.test.tsx",
            "src/app/__tests__/page.tsx",
            "src/app/test/helpers.ts",
            "e2e/app/shop/page.tsx",
            "app/tests/route.py",
            "pages/test/Home.spec.tsx",
            "app/models/test/exam_test.rb",
        ];
        check(Role::Test, "", &tests);
    }

    #[test]
    fn a_notebook_is_never_minified() {
        check(Role::Source, &format!(r#"{{"image/png": "{}"}}"#, "QUJD".repeat(5_000)), &["a.ipynb"]);
    }

    #[test]
    fn text_says_what_a_tool_wrote() {
        check(Role::Generated, "// Code generated by stringer; DO NOT EDIT.\npackage a", &["a.go"]);
        check(Role::Generated, "/* automatically generated by rust-bindgen */", &["a.rs"]);
        check(
            Role::Source,
            "print('// Code generated by us; DO NOT EDIT.')\n# ids are automatically generated",
            &["a.py"],
        );
        check(Role::Minified, &"a();".repeat(1_000), &["bundle.js"]);
        check(Role::Minified, &format!("eval(\"{}\");\n", "a();".repeat(1_000)), &["bundle.js"]);
        check(Role::Minified, &"a{content:'x'}".repeat(1_000), &["site.css"]);
        check(Role::Source, &format!("table = [{}]\n", "1, ".repeat(1_000)), &["a.py", "a.ts"]);
        check(Role::Source, &format!("<path d=\"{}\"/>\n", "M1 2 ".repeat(1_000)), &["Icon.jsx", "Icon.vue"]);
        check(Role::Docs, &"word ".repeat(1_000), &["a.md"]);
    }
}
