use crate::lang::Language;
use crate::lang::tests::{check_symbols, repeated};
use crate::model::{FileFacts, Parse, Text};
use crate::syntax;

fn keys(language: &str, source: &str) -> FileFacts {
    syntax::keys(&Language::named(language).unwrap().syntax, &Text::new(source)).unwrap()
}

#[test]
fn yaml_has_keys_and_items() {
    let source = "services:
  # What the shop runs on.
  web: &web
    ports: [80, {host: 443}]
    script: |
      not: a key

  # Later.
  'db.main':
steps:
  - run: build
    name: Build it
  - plain
  - with:
      a: 1
";
    let expected = [
        "1-9 key services",
        "2-6 key services.web / 2-2",
        "4-4 key services.web.ports",
        "4-4 key services.web.ports.443",
        "4-4 key services.web.ports.443.host",
        "5-6 key services.web.script",
        "8-9 key services.db.main / 8-8",
        "10-15 key steps",
        "11-12 key steps.Build it",
        "11-11 key steps.Build it.run",
        "12-12 key steps.Build it.name",
        "14-15 key steps.with",
        "14-15 key steps.with.with",
        "15-15 key steps.with.with.a",
    ];
    check_symbols("a.yml", source, &expected);
}

#[test]
fn each_of_several_documents_is_an_item() {
    let expected = ["1-2 key Job", "1-1 key Job.v", "2-2 key Job.kind", "3-4 key Pod", "4-4 key Pod.kind"];
    check_symbols("a.yaml", "v: 1\nkind: Job\n---\nkind: Pod\n", &expected);
}

#[test]
fn the_tags_of_a_template_hide_no_key() {
    let source = "{{- if .Values.on }}\nimage: {{ .repo }}:{{ .tag | quote }}\nlabels: {{- include \"a\" . }}\n  \
                  pool: <%= ENV.fetch(\"N\") { 5 } %>\n{{- end }}\n";
    check_symbols("a.yaml", source, &["2-2 key image", "3-4 key labels", "4-4 key labels.pool"]);
}

#[test]
fn json_may_have_comments_and_last_commas() {
    let source =
        "{\n  // Why.\n  \"paths\": {\"@/*\": [\",]\",],},\n  \"users\": [\n    {\"age\": 3, \"id\": \"é\"}\n  ],\n}\n";
    let expected = [
        "2-3 key paths / 2-2",
        "3-3 key paths.@/*",
        "4-6 key users",
        "5-5 key users.é",
        "5-5 key users.é.age",
        "5-5 key users.é.id",
    ];
    check_symbols("a.json", source, &expected);
}

#[test]
fn a_table_of_toml_holds_its_keys() {
    let source = "a.b = 1 # Why.\n\n[tool.\"ruff\".lint]\nselect = [\n  'E',\n]\n\n# The program.\n[[bin]]\nx = { y = 1 }\n[empty]\n";
    let expected = [
        "1-1 key a.b",
        "3-6 key tool.ruff.lint",
        "4-6 key tool.ruff.lint.select",
        "8-10 key bin / 8-8",
        "10-10 key bin.x",
        "10-10 key bin.x.y",
        "11-11 key empty",
    ];
    check_symbols("a.toml", source, &expected);
}

#[test]
fn the_index_takes_data_as_plain_text() {
    let source = repeated(200, |n| format!("key{n}:\n  a: 1\n  b: 2"));
    let indexed = syntax::facts(Some(&Language::named("yaml").unwrap().syntax), &Text::new(&source));
    assert_eq!(indexed, syntax::facts(None, &Text::new(&source)));
    assert_eq!(keys("yaml", &source).chunks, indexed.chunks);
}

#[test]
fn a_key_keeps_its_identity_when_values_and_order_change() {
    let identity = |source: &str| {
        let facts = keys("yaml", source);
        facts.symbols[(0..).find(|&it| facts.qualified_name(it) == "web.port").unwrap() as usize].identity
    };
    assert_eq!(identity("web:\n  port: 80\n"), identity("db:\n  port: 1\nweb:\n  host: a\n  port: 81\n"));
}

#[test]
fn a_syntax_error_is_reported() {
    let facts = keys("json", "{\n\"a\": 1,\n\"b\" 2\n}");
    assert_eq!((facts.symbols[0].name.as_str(), matches!(facts.parse, Parse::Partial { .. })), ("a", true));
}

#[test]
fn deep_nesting_is_cut() {
    let mappings = repeated(400, |n| format!("{}a:", " ".repeat(n)));
    assert_eq!(keys("yaml", &mappings).symbols.len(), 30);
    assert_eq!(keys("yaml", &mappings.replace('\n', "\r")).symbols.len(), 30);
    assert_eq!(keys("yaml", &format!("{}a", "- ".repeat(400))).symbols, []);
    assert_eq!(keys("json", &format!("{}1{}", "[".repeat(5_000), "]".repeat(5_000))).parse, Parse::GaveUp);
}

#[test]
fn half_a_tag_hides_no_key() {
    check_symbols("a.yaml", "open: '{{'\nkept: 1\nclose: '}}'\n", &["1-1 key open", "2-2 key kept", "3-3 key close"]);
}

#[test]
fn an_empty_document_makes_no_item_of_the_other() {
    check_symbols("a.yaml", "---\nweb:\n  port: 80\n---\n", &["2-3 key web", "3-3 key web.port"]);
}
