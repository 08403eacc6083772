//! The languages, one row each. docs/languages.md says how to add one.

use super::Language;
use super::fragments::Fragments;
use super::parse::BoundedParser;
use super::traits::Visibility;
use crate::model::SymbolKind::*;

pub const ROWS: usize = 16;

/// The text of the named files under `queries/`, one after the other.
macro_rules! queries {
    ($($name:literal),+) => { concat!($(include_str!(concat!("queries/", $name, ".scm"))),+) };
}

/// What a row has unless it says otherwise.
const USUAL: Language = Language {
    name: "",
    family: "",
    aliases: &[],
    extensions: &[],
    names: &[],
    grammar: None,
    query: "",
    parse: BoundedParser::parse,
    line_comment: "//",
    quotes: "\"",
    has_flat_directives: false,
    visibility: Visibility::Unless(&["private"]),
    fragments: Fragments { kinds: &[Module], ..Fragments::NONE },
    constructors: &[],
    test_attributes: &[],
    test_files: &[],
};

const JAVASCRIPT: Language = Language {
    name: "javascript",
    family: "javascript",
    aliases: &["js", "jsx"],
    extensions: &["js", "jsx", "mjs", "cjs"],
    names: &["node"],
    grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
    query: queries!("ecmascript", "javascript"),
    quotes: "\"'`",
    visibility: Visibility::Exported,
    fragments: Fragments {
        kinds: &[Module, Interface, Enum, Type, Impl],
        words: &["set"],
        has_prototypes: true,
        ..Fragments::NONE
    },
    constructors: &["constructor"],
    test_files: &["*.test", "*.spec", "*.test-d", "*.cy", "*-test", "*_test", "*.e2e-spec"],
    ..USUAL
};

const TYPESCRIPT: Language = Language {
    name: "typescript",
    aliases: &["ts"],
    extensions: &["ts", "mts", "cts"],
    names: &["deno", "bun", "ts-node", "tsx"],
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    query: queries!("ecmascript", "typescript"),
    parse: super::typescript::parse,
    ..JAVASCRIPT
};

const C: Language = Language {
    name: "c",
    family: "c",
    extensions: &["c", "h"],
    grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
    query: queries!("c"),
    parse: super::c::parse,
    visibility: Visibility::UnlessStatic,
    fragments: Fragments {
        kinds: &[Module],
        has_prototypes: true,
        across_files: &[Function, Method, Constructor, Variable, Constant],
        ..Fragments::NONE
    },
    test_files: &["test_*", "*_test", "*_tests", "*-test", "*_unittest"],
    ..USUAL
};

pub static LANGUAGES: [Language; ROWS] = [
    Language {
        name: "rust",
        family: "rust",
        aliases: &["rs"],
        extensions: &["rs"],
        grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
        query: queries!("rust"),
        parse: super::rust::parse,
        visibility: Visibility::With(&["pub", "macro_export"]),
        fragments: Fragments {
            kinds: &[Impl],
            across_files: &[Struct, Enum, Trait, Type, Impl],
            manifest: Some("Cargo.toml"),
            ..Fragments::NONE
        },
        test_attributes: &["test", "rstest", "test_case", "quickcheck", "wasm_bindgen_test"],
        test_files: &["*_test", "*_tests"],
        ..USUAL
    },
    Language {
        name: "python",
        family: "python",
        aliases: &["py"],
        extensions: &["py", "pyi", "pyw"],
        names: &["python", "SConstruct", "SConscript"],
        grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
        query: queries!("python"),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::UnlessUnderscore,
        fragments: Fragments {
            kinds: &[Variable, Constant, Field],
            words: &["setter", "deleter"],
            has_prototypes: true,
            ..Fragments::NONE
        },
        constructors: &["__init__"],
        test_files: &["test_*", "*_test", "*_tests", "conftest"],
        ..USUAL
    },
    JAVASCRIPT,
    TYPESCRIPT,
    Language {
        name: "tsx",
        aliases: &["typescript", "ts"],
        extensions: &["tsx"],
        names: &[],
        grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
        ..TYPESCRIPT
    },
    Language {
        name: "go",
        family: "go",
        aliases: &["golang"],
        extensions: &["go"],
        grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
        query: queries!("go"),
        quotes: "\"`",
        visibility: Visibility::Capitalised,
        test_files: &["*_test"],
        ..USUAL
    },
    Language {
        name: "java",
        family: "java",
        extensions: &["java"],
        grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
        query: queries!("java"),
        visibility: Visibility::With(&["public", "protected"]),
        test_attributes: &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory"],
        test_files: &["*Test", "*Tests", "*IT"],
        ..USUAL
    },
    C,
    Language {
        name: "cpp",
        aliases: &["c++", "cxx"],
        extensions: &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp", "tpp", "tcc", "inl", "cppm"],
        grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
        query: queries!("cpp", "c"),
        ..C
    },
    Language {
        name: "csharp",
        family: "csharp",
        aliases: &["c#", "cs"],
        extensions: &["cs", "csx"],
        grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
        query: queries!("csharp"),
        parse: super::csharp::parse,
        has_flat_directives: true,
        visibility: Visibility::With(&["public", "protected", "internal"]),
        fragments: Fragments {
            kinds: &[Module],
            words: &["partial"],
            across_files: &[Class, Struct, Interface],
            manifest: Some(".csproj"),
            ..Fragments::NONE
        },
        test_attributes: &["Test", "TestCase", "TestMethod", "DataTestMethod", "Fact", "Theory"],
        test_files: &["*Test", "*Tests"],
        ..USUAL
    },
    Language {
        name: "ruby",
        family: "ruby",
        aliases: &["rb"],
        extensions: &["rb", "rake", "gemspec", "ru"],
        names: &["ruby", "Rakefile", "Gemfile", "Vagrantfile"],
        grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
        query: queries!("ruby"),
        line_comment: "#",
        quotes: "\"'",
        fragments: Fragments {
            kinds: &[Module, Class, Field, Constant],
            across_files: &[Module, Class],
            ..Fragments::NONE
        },
        constructors: &["initialize"],
        test_files: &["test_*", "*_test", "*_spec", "spec_helper"],
        ..USUAL
    },
    Language {
        name: "php",
        family: "php",
        extensions: &["php", "phtml"],
        names: &["php"],
        grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
        query: queries!("php"),
        quotes: "\"'",
        constructors: &["__construct"],
        test_attributes: &["Test"],
        test_files: &["*Test"],
        ..USUAL
    },
    Language {
        name: "kotlin",
        family: "kotlin",
        aliases: &["kt"],
        extensions: &["kt", "kts"],
        grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
        query: queries!("kotlin"),
        parse: super::kotlin::parse,
        test_attributes: &["Test", "ParameterizedTest"],
        test_files: &["*Test", "*Tests"],
        ..USUAL
    },
    Language {
        name: "swift",
        family: "swift",
        extensions: &["swift"],
        grammar: Some(|| tree_sitter_swift::LANGUAGE.into()),
        query: queries!("swift"),
        has_flat_directives: true,
        visibility: Visibility::Unless(&["private", "fileprivate"]),
        fragments: Fragments {
            kinds: &[Impl],
            across_files: &[Class, Struct, Enum, Interface, Impl],
            manifest: Some("Package.swift"),
            ..Fragments::NONE
        },
        test_attributes: &["Test", "Suite"],
        test_files: &["*Test", "*Tests"],
        ..USUAL
    },
    Language {
        name: "bash",
        family: "bash",
        aliases: &["sh", "shell"],
        extensions: &["sh", "bash"],
        names: &["sh", "bash", "dash", ".bashrc", ".bash_profile", ".profile", "PKGBUILD"],
        grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
        query: queries!("bash"),
        line_comment: "#",
        quotes: "\"'",
        visibility: Visibility::UnlessUnderscore,
        fragments: Fragments { kinds: &[Variable, Constant], ..Fragments::NONE },
        test_files: &["test_*", "*_test"],
        ..USUAL
    },
    Language {
        name: "markdown",
        family: "markdown",
        aliases: &["md"],
        extensions: &["md", "markdown", "mdx"],
        line_comment: "<!--",
        quotes: "",
        ..USUAL
    },
];
