//! The code that a manifest names as a program: the scripts and entry points of a Python project, the `bin` and
//! `scripts` of a `package.json`, and the processes of a `Procfile`.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::common::*;
use crate::lang::Language;
use crate::model::uses::FILE_SCOPE;
use crate::model::wiring::{HAS_LINKS, Spelling, WiredLink, Wiring};
use crate::model::{EdgeKind, FileFacts, Span, Text, Words};
use crate::resolve::{Files, Lookup, Module, Resolver, SourceFile, SymbolId, Unit, Value, Want};

pub const MANIFEST_SCRIPT: &str = "manifest script";
/// Its word is `shop.cli:main`, a module, or the path of a file.
const SCRIPT: Rule = Rule { name: MANIFEST_SCRIPT, follow };
/// For a file or a module, which does not spell the functions that it calls.
const PROGRAM_KEY: &str = "@@program";
/// A program whose top level calls more functions has none that stands for it.
const MAX_FUNCTIONS: usize = 4;
const MANIFESTS: &[&str] = &["pyproject.toml", "setup.cfg", "setup.py", "package.json", "Procfile"];
/// The programs that run the file which is their first argument.
#[rustfmt::skip]
const RUNNERS: Words = &[
    "node", "nodemon", "tsx", "ts-node", "ts-node-dev", "ts-node-esm", "babel-node", "vite-node", "bun", "deno",
];
/// Their options that take the next word as a value.
#[rustfmt::skip]
const VALUE_OPTIONS: Words = &[
    "-r", "--require", "--import", "--loader", "--env-file", "-P", "--project", "--tsconfig", "--config", "--ignore",
    "-w", "-e", "--ext",
];

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "python scripts",
        languages: &["toml", "", "python"],
        marks: &["scripts]", "entry-points", "entry_points", "poetry.plugins"],
        read_text: read_entry_points,
        rules: &[SCRIPT],
        keys: |unit, symbol| Vec::from_iter(unit.facts.symbol(symbol).kind.is_callable().then(|| PROGRAM_KEY.into())),
        ..Framework::NONE
    },
    Framework {
        name: "package bin",
        languages: &["json"],
        marks: &["\"bin\""],
        read_text: read_bin,
        ..Framework::NONE
    },
    Framework {
        name: "package scripts",
        languages: &["json"],
        marks: &["\"scripts\""],
        read_text: read_scripts,
        ..Framework::NONE
    },
    Framework {
        name: "procfile",
        languages: &[""],
        marks: &["web:", "worker:", "release:"],
        read_text: read_processes,
        ..Framework::NONE
    },
];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `offset` is that of the text in which `target` was found.
fn link(target: Match, offset: usize) -> WiredLink {
    let at = Span { start: (offset + target.start()) as u32, end: (offset + target.end()) as u32 };
    let key =
        target.as_str().split_once(':').map_or(PROGRAM_KEY, |(_, object)| object.rsplit('.').next().unwrap_or(object));
    WiredLink { words: vec![Spelling::of(target.as_str())], ..WiredLink::new(SCRIPT.name, at, key) }
}

fn lines(text: &Text) -> impl Iterator<Item = (&str, usize)> {
    let all = (1..=text.line_count()).map(|line| (text.line(line), text.line_start(line) as usize));
    all.filter(|(line, _)| !line.trim_start().starts_with('#'))
}

fn read_entry_points(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    static TARGET: LazyLock<Regex> = LazyLock::new(|| pattern(r#"=\s*["']?([A-Za-z_][\w.]*:[A-Za-z_][\w.]*)"#));
    let (mut is_in_section, opens) =
        (false, |line: &str| ["scripts", "entry-points", "entry_points", "plugins"].iter().any(|it| line.contains(it)));
    for (line, offset) in lines(text) {
        is_in_section = opens(line) || is_in_section && !line.starts_with('[');
        wiring.links.extend(
            TARGET.captures_iter(line).filter(|_| is_in_section).filter_map(|it| Some(link(it.get(1)?, offset))),
        );
    }
}

fn read_bin(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    static BIN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""bin"\s*(:\s*(?:"[^"]*"|\{[^{}]*\}))"#));
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#":\s*"([^":]+)""#));
    let Some(bin) = BIN.captures(text.as_str()).and_then(|it| it.get(1)) else { return };
    wiring.links.extend(PATH.captures_iter(bin.as_str()).filter_map(|it| Some(link(it.get(1)?, bin.start()))));
}

fn read_scripts(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    const STRING: &str = r#""(?:[^"\\]|\\.)*""#;
    static SCRIPTS: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r#""scripts"\s*:\s*\{{((?:[\s:,]|{STRING})*)"#)));
    static SCRIPT_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{STRING}\s*:\s*({STRING})")));
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[&|;"]|[^\s&|;"\\]+"#));
    let Some(scripts) = SCRIPTS.captures(text.as_str()).and_then(|it| it.get(1)) else { return };
    for line in SCRIPT_LINE.captures_iter(scripts.as_str()).filter_map(|it| it.get(1)) {
        // After `cd`, paths start elsewhere.
        let words = Vec::from_iter(WORD.find_iter(line.as_str()).take_while(|it| it.as_str() != "cd"));
        let commands = words.split(|it| matches!(it.as_str(), "&" | "|" | ";" | "\""));
        wiring.links.extend(commands.filter_map(file_run_by).map(|file| link(file, scripts.start() + line.start())));
    }
}

/// The `seed.ts` of `cross-env A=1 node -r dotenv/config seed.ts`.
fn file_run_by<'t>(command: &[Match<'t>]) -> Option<Match<'t>> {
    let runner = command.iter().rposition(|it| RUNNERS.contains(&it.as_str()))?;
    let is_operand = |pair: &&[Match]| {
        let (before, word) = (pair[0].as_str(), pair[1].as_str());
        let is_watched = before == "--watch" && command[runner].as_str() == "nodemon";
        !word.starts_with('-') && !matches!(word, "run" | "watch") && !VALUE_OPTIONS.contains(&before) && !is_watched
    };
    let file = command[runner..].windows(2).find(is_operand)?[1];
    // `bun build` and `bun run build` name no file.
    let is_command = matches!(command[runner].as_str(), "bun" | "deno") && !file.as_str().contains('.');
    (!is_command && !file.as_str().contains(':')).then_some(file)
}

fn read_processes(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    static TARGET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"[\s"']([A-Za-z_][\w.]*:[A-Za-z_]\w*)|\bpython[\d.]*\s+-m\s+([\w.]+)|\s([\w./-]+\.(?:py|[cm]?[jt]s))\b"#,
        )
    });
    for (line, offset) in
        lines(text).filter(|(line, _)| line.split_whitespace().next().is_some_and(|it| it.ends_with(':')))
    {
        wiring.links.extend(
            TARGET.captures_iter(line).filter_map(|it| Some(link(it.iter().skip(1).flatten().next()?, offset))),
        );
    }
}

fn is_manifest(file: &SourceFile) -> bool {
    MANIFESTS.iter().any(|name| file.path.file_name().starts_with(name))
}

/// The symbols that manifests name as programs, each once. Their own files do not know that they are entry points.
pub fn manifest_scripts(files: &dyn Files) -> Vec<Found> {
    let (mut resolver, mut all) = (Resolver::new(files), Vec::new());
    for file in files.mentioning(HAS_LINKS).iter().filter(|file| is_manifest(file)) {
        let manifest = resolver.load(file);
        for link in manifest.facts.wiring.links.iter().filter(|link| link.rule == SCRIPT.name) {
            all.extend(follow(&mut resolver, &manifest, link));
        }
    }
    all.sort_by(|a, b| (&a.path, a.symbol).cmp(&(&b.path, b.symbol)));
    all.dedup();
    all
}

fn follow(resolver: &mut Resolver, manifest: &Unit, link: &WiredLink) -> Vec<Found> {
    let symbols = is_manifest(&manifest.file).then(|| named(resolver, manifest, link.word(0))).flatten();
    Found::sure(resolver, symbols.unwrap_or_default())
}

fn named(resolver: &mut Resolver, manifest: &Unit, target: &str) -> Option<Vec<SymbolId>> {
    let (files, python) = (resolver.files, Language::named("python")?.semantics);
    let module = |name: &str| match (python.modules.locate)(files, &manifest.file, name, 0) {
        Module::File(file) => Some(file),
        _ => None,
    };
    let Some((name, object)) = target.split_once(':') else {
        let path = manifest.file.path.parent()?.join(target.trim_start_matches("./")).ok()?;
        let by_short_name = || match manifest.file.path.extension() {
            Some("json") => ["js", "ts"].iter().find_map(|extension| files.file(&format!("{path}.{extension}"))),
            _ => module(&format!("{target}.__main__")).or_else(|| module(target)),
        };
        let program = resolver.load(&files.file(path.as_str()).or_else(by_short_name)?);
        return called_at_top(resolver, &program);
    };
    let from = resolver.load(&module(name)?);
    let (mut value, mut symbols) = (Value::Module(from.scope(FILE_SCOPE)), Vec::new());
    for name in object.split('.').filter(|_| !from.uses().scopes.is_empty()) {
        let meaning = resolver.find_member(Lookup { from: &from, name, want: Want::Any }, &value);
        (value, symbols) = (meaning.value(), meaning.symbols().collect());
    }
    Some(symbols)
}

/// The functions that the statements of a file call, outside any definition.
fn called_at_top(resolver: &mut Resolver, program: &Unit) -> Option<Vec<SymbolId>> {
    let mut called = Vec::new();
    for call in
        program.uses().references().filter(|it| it.kind == EdgeKind::Call && program.facts.symbol_at(it.at).is_none())
    {
        called.extend(resolver.resolve(program, call.expr).symbols());
    }
    called.retain(|&it| resolver.symbol(it).kind.is_callable());
    called.sort_unstable();
    called.dedup();
    (called.len() <= MAX_FUNCTIONS).then_some(called)
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;
    use crate::resolve::Files;

    #[test]
    fn a_manifest_uses_the_code_that_it_names() {
        let project = "[project.scripts]\nshop = 'shop.cli:main' # <main>\nother = 'other.cli:main'\n\
                       [tool.x]\nmiss = 'shop.cli:main'\n";
        let cli = "def main(): ...\ndef work(): ...\nif __name__ == '__main__':\n    work()\n";
        let fixture = Fixture::new(&[
            ("pyproject.toml", project),
            ("setup.cfg", "[options.entry_points]\nconsole_scripts =\n    shop = shop.cli:main # <main>\n"),
            ("notes.toml", "[project.scripts]\nshop = 'shop.cli:main'\n"),
            ("Procfile", "web: gunicorn 'shop.cli:main()' # <main>\nworker: python -m shop.cli # <work>\n"),
            ("src/shop/__init__.py", ""),
            ("src/shop/cli.py", cli),
            ("web/package.json", "{\"bin\": {\"<start>\": \"./bin/run.js\"},\n\"main\": \"./bin/run.js\"}"),
            ("web/bin/run.js", "function start() {}\nstart();\n"),
        ]);
        ["main", "work", "start"].iter().for_each(|name| fixture.check_wires(name, name));
    }

    #[test]
    fn a_script_of_a_package_is_an_entry_point_if_it_runs_a_file() {
        let package = r#"{"scripts": {
            "lint": "eslint \"{a,b}/*.js\" seed.js",
            "<seed>": "cross-env A=1 node -r ./hook.js ./seed.js --all hook.js",
            "<serve>": "tsc && nodemon --watch hook.js server",
            "away": "bun run seed && cd web && node seed.js"},
            "config": {"miss": "node seed.js"}}"#;
        let fixture = Fixture::new(&[
            ("package.json", package),
            ("hook.js", "function hook() {}\nhook();\n"),
            ("seed.js", "async function seed() {}\nseed().catch(console.error);\n"),
            ("server.js", "function serve() {}\nserve();\n"),
        ]);
        ["seed", "serve", "hook"].iter().for_each(|name| fixture.check_wires(name, name));
        let all = super::manifest_scripts(&fixture);
        let names = all.iter().map(|it| fixture.facts(&it.path).unwrap().qualified_name(it.symbol));
        assert_eq!(Vec::from_iter(names), ["seed", "serve"]);
    }
}
