//! In random projects, every line on which ripgrep finds a name is listed, means something else, is a comment, or is
//! counted in the account of what was not seen.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Json, Project, assert_contains, run};

const MAX_FILE_BYTES: usize = 12_000;
const FILES: usize = 30;

/// Each text is one line or a few. `NAME` stands for the name, and `ID` for a number that keeps symbols apart.
struct Language {
    extension: &'static str,
    opening: &'static str,
    definition: &'static str,
    /// What may use the name, so that an answer has to list it or count it.
    uses: &'static [&'static str],
    /// Comments, and variables of the same name.
    others: &'static [&'static str],
    /// Names that only some languages allow.
    odd_names: &'static [&'static str],
}

const LANGUAGES: &[Language] = &[
    Language {
        extension: "py",
        opening: "from home import *",
        definition: "def NAME(): pass",
        uses: &["def fID(): return NAME()", "vID = getattr(x, 'NAME')", "vID = '''\n# then NAME()\n'''"],
        others: &["# NAME is slow", "vID = 1  # see NAME", "def fID(NAME): return NAME"],
        odd_names: &["größe", "租约续期", "_"],
    },
    Language {
        extension: "js",
        opening: "'use strict';",
        definition: "export function NAME() {}",
        uses: &["import { NAME as aID } from './home.js';", "const vID = `\n// NAME()\n`;", "on('click NAME');"],
        others: &["// NAME is slow", "/*\nNAME\n*/", "function fID(NAME) { return NAME; }"],
        odd_names: &["$lease", "$"],
    },
    Language {
        extension: "rb",
        opening: "require 'home'",
        definition: "def NAME; end",
        uses: &[
            "def fID; NAME; end",
            "before_action :NAME",
            "vID = <<~TEXT\n# NAME\nTEXT",
            "vID = %i[NAME]",
            "it 'calls NAME' do\nend",
        ],
        others: &["# NAME is slow", "=begin\nNAME\n=end"],
        odd_names: &["expired?", "renew!"],
    },
    Language {
        extension: "php",
        opening: "<?php",
        definition: "function NAME() {}",
        uses: &["function fID() { NAME(); }", "route('Shop@NAME');", "?>\n// {{ NAME() }}\n<?php"],
        others: &["// NAME is slow", "function fID($NAME) { return $NAME; }"],
        odd_names: &[],
    },
    Language {
        extension: "go",
        opening: "package shop",
        definition: "func NAME() {}",
        uses: &["func fID() { NAME() }", "var vID = `\n// {{ NAME }}\n`"],
        others: &["// NAME is slow", "func fID(NAME int) int { return NAME }"],
        odd_names: &[],
    },
    Language {
        extension: "c",
        opening: "#include <stdio.h>",
        definition: "void NAME(void) {}",
        uses: &["void fID(void) { NAME(); }", "#define MID(x) call(x, NAME, 1)", "char *vID = \"in NAME\";"],
        others: &["/* NAME is slow */", "int fID(int NAME) { return NAME; }"],
        odd_names: &[],
    },
    Language {
        extension: "rs",
        opening: "use crate::home::*;",
        definition: "pub fn NAME() {}",
        uses: &["fn fID() { NAME(); }", "#[serde(default = \"NAME\")] struct SID;", "const VID: &str = \"a NAME\";"],
        others: &["// NAME is slow", "fn fID(NAME: u8) -> u8 { NAME }"],
        odd_names: &[],
    },
];

/// Kinds of files that are not parsed, or only in part.
const UNPARSED: &[(&str, &str)] = &[
    ("html.erb", "<%= NAME(item) %>"),
    ("blade.php", "@if(NAME($page))"),
    ("vue", "<b :a=\"NAME(1)\"/>"),
    ("cshtml", "@Model.NAME"),
    ("hs", "Shop.NAME(cart)"),
    ("xml", "<select id=\"NAME\"/>"),
    ("ipynb", "\"NAME(rows)\\n\","),
    ("md", "# NAME"),
    ("min.js", "a.NAME(1);"),
];

/// What the generator knows of a file.
struct Written {
    /// The lines that may use the name.
    uses: BTreeSet<u64>,
    /// Whether all of it is understood, so that no other line may be counted.
    is_sound: bool,
}

#[test]
fn no_line_that_ripgrep_finds_goes_unmentioned() {
    let (daemon, mut causes) = (Project::start(), BTreeSet::new());
    daemon.configure(&format!("index.max_file_bytes = {MAX_FILE_BYTES}"));
    let usual = LANGUAGES.iter().map(|home| (home, "renew_lease"));
    let odd = LANGUAGES.iter().flat_map(|home| home.odd_names.iter().map(move |&name| (home, name)));
    for ((home, name), seed) in usual.chain(odd).zip(0..) {
        let project = Project::without_git();
        let written = generate(&project, &mut Rng::with_seed(seed), home, name);
        let subject = format!("home.{}:{name}", home.extension);
        let ask = |question: &[&str]| daemon.complete(&[&["-C", project.root_text()], question, &[&subject]].concat());
        let (usage, impact) = (ask(&["usage", "--limit", "9999"]), ask(&["impact"]));
        let [callers, importers] = ["callers", "importers"].map(|it| ask(&["graph", it, "--limit", "9999"]));
        let answers = [
            ("usage", usage["results"][0].list("usages").to_vec(), &usage["results"][0]["unseen"]),
            ("graph", [callers.list("edges"), importers.list("edges")].concat(), &callers["subjects"][0]["unseen"]),
            ("impact", impact.list("affected").to_vec(), &impact["unseen"]),
        ];
        let found = ripgrep(&project, name);
        for (tool, listed, unseen) in answers {
            causes.extend(unseen.column("files", "cause"));
            let quotes = unseen.list("files").iter().flat_map(|file| file.column("lines", "text"));
            quotes.for_each(|quote| assert_contains(&quote, name));
            assert!(unseen.column("files", "path").iter().all(|path| found.contains_key(path)), "{unseen:#}");
            for (path, lines) in &found {
                let text = std::fs::read_to_string(project.path(path)).unwrap();
                let context = format!("seed {seed}, {tool} {name}, {path}:\n{text:.900}");
                check(path, lines, &written[path], &listed, unseen, &context);
            }
        }
    }
    let expected = "data docs minified no_parser other_language parsed_in_part string template too_deep \
                    too_large unfollowed_code";
    assert_eq!(Vec::from_iter(causes).join(" "), expected, "the projects should show every cause");
}

fn check(path: &str, found: &BTreeSet<u64>, written: &Written, listed: &[Value], unseen: &Value, context: &str) {
    let is_listed = |line: &u64| listed.iter().any(|place| place["path"] == path && place["line"] == *line);
    let unlisted: Vec<u64> = found.intersection(&written.uses).copied().filter(|line| !is_listed(line)).collect();
    let entry = unseen.list("files").iter().find(|file| file["path"] == path);
    let counted = entry.map_or(0, |file| file["total_lines"].as_u64().unwrap() as usize);
    assert!(counted >= unlisted.len(), "lines {unlisted:?} are missing from {entry:?}\n{context}");
    if written.is_sound {
        let first = entry.iter().flat_map(|file| file.list("lines")).map(|line| line["line"].as_u64().unwrap());
        let expected = (unlisted.len(), &unlisted[..unlisted.len().min(3)]);
        assert_eq!((counted, &first.collect::<Vec<_>>()[..]), expected, "{context}");
    }
}

fn ripgrep(project: &Project, name: &str) -> BTreeMap<String, BTreeSet<u64>> {
    let options = ["--no-config", "--word-regexp", "--fixed-strings", "--line-number", "--only-matching"];
    let mut found = BTreeMap::<String, BTreeSet<u64>>::new();
    for line in run(project.command("rg").args(options).args([name, "./"])).success().lines() {
        let parts: Vec<&str> = line.trim_start_matches("./").split(':').collect();
        found.entry(parts[0].into()).or_default().insert(parts[1].parse().unwrap());
    }
    found
}

fn generate(project: &Project, random: &mut Rng, home: &Language, name: &str) -> BTreeMap<String, Written> {
    let home_path = format!("home.{}", home.extension);
    project.write(&home_path, format!("{}\n{}\n", home.opening, home.definition.replace("NAME", name)));
    let mut written = BTreeMap::from([(home_path, Written { uses: BTreeSet::new(), is_sound: true })]);
    for number in 0..FILES {
        let is_odd = home.odd_names.contains(&name);
        let language = if is_odd || random.bool() { home } else { random.choice(LANGUAGES).unwrap() };
        let (extension, mut pieces) = if random.u8(..3) == 0 {
            let (extension, line) = random.choice(UNPARSED).unwrap();
            let count = random.usize(1..6);
            let mut filler = || " é ".repeat(random.usize(..30));
            let mut padded = || format!("{}{line}{}", filler(), filler());
            (*extension, (0..count).map(|_| (padded(), true)).collect())
        } else {
            (language.extension, code(random, language))
        };
        let damage = match random.u8(..12) {
            0 => Some(") ] (".to_owned()),
            1 => Some(format!("x = {}1{};", "(".repeat(2100), ")".repeat(2100))),
            2 => Some("\n".repeat(MAX_FILE_BYTES)),
            _ => None,
        };
        let is_sound = damage.is_none();
        if let Some(damage) = damage {
            pieces.insert(random.usize(1..=pieces.len()), (damage, false));
        }
        let (mut lines, mut uses) = (Vec::new(), BTreeSet::new());
        for (id, (piece, is_use)) in pieces.iter().enumerate() {
            for line in piece.split('\n') {
                lines.push(line.replace("ID", &format!("{number}x{id}")).replace("NAME", name));
                uses.extend(is_use.then_some(lines.len() as u64));
            }
        }
        let (path, ending) = (format!("file{number}.{extension}"), if random.u8(..4) == 0 { "\r\n" } else { "\n" });
        project.write(&path, lines.join(ending) + ending);
        written.insert(path, Written { uses, is_sound });
    }
    written
}

/// Pieces of a file, each with whether it may use the name.
fn code(random: &mut Rng, language: &Language) -> Vec<(String, bool)> {
    let mut pieces = vec![(language.opening.to_owned(), false)];
    for _ in 0..random.u8(1..6) {
        let is_use = random.bool();
        pieces.push((random.choice(if is_use { language.uses } else { language.others }).unwrap().to_string(), is_use));
    }
    pieces
}
