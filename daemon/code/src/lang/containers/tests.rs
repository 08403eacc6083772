//! What all containers have in common. Each kind has its own tests in the folder of this name.

mod components;
mod notebooks;
mod templates;

use crate::lang::Language;
use crate::model::{FileFacts, Parse, RelPath, Text};
use crate::syntax;

fn facts_of(path: &str, source: &str) -> (FileFacts, Text) {
    let (path, text) = (RelPath::parse(path).unwrap(), Text::new(source));
    let language = Language::detect(&path, &text).unwrap();
    (syntax::file_facts(Some(&language.syntax), &path, &text, &()), text)
}

/// `expected` has the kind, qualified name and lines of each symbol. The file has to parse, with either line ending.
#[track_caller]
fn check_outline(path: &str, source: &str, expected: &[&str]) {
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let (facts, _) = facts_of(path, &source);
        assert_eq!(facts.parse, Parse::Complete);
        let rows = (0..).zip(&facts.symbols).map(|(index, it)| {
            format!("{} {} {}-{}", it.kind.as_str(), facts.qualified_name(index), it.lines.first, it.lines.last)
        });
        assert_eq!(Vec::from_iter(rows), expected);
    }
}

/// `expected` names the surrounding of each `here` in the source.
#[track_caller]
fn check_surroundings(path: &str, source: &str, expected: &str) {
    let (facts, _) = facts_of(path, source);
    let found = source.match_indices("here").map(|(at, _)| format!("{:?}", facts.surroundings.at(at as u32)));
    assert_eq!(Vec::from_iter(found).join(" "), expected);
}

/// Every place in the facts has to be one that an answer can cut out of the text.
#[track_caller]
fn check_places(path: &str, source: &str) {
    let (facts, text) = facts_of(path, source);
    let references = facts.uses.references().map(|it| facts.uses.span_of(it));
    let symbols = facts.symbols.iter().flat_map(|it| [it.span, it.name_span, it.signature].into_iter().chain(it.docs));
    let chunks = facts.chunks.iter().map(|chunk| chunk.span);
    for span in references.chain(symbols).chain(chunks).chain(facts.import_spans.clone()).chain(facts.cells.clone()) {
        assert!(text.as_str().get(span.range()).is_some(), "{span:?} in {path}: {source:?}");
    }
    assert!(facts.symbols.is_sorted_by_key(|symbol| symbol.span.start), "{path}: {source:?}");
    assert!((0..).zip(&facts.symbols).all(|(index, it)| it.parent.is_none_or(|parent| parent < index)));
}

const SAMPLES: [(&str, &str); 13] = [
    ("Cart.vue", components::VUE),
    ("Cart.svelte", components::SVELTE),
    ("Cart.astro", components::ASTRO),
    ("index.html", components::PAGE),
    ("sales.ipynb", notebooks::SALES),
    ("show.html.erb", templates::ERB),
    ("show.blade.php", templates::BLADE),
    ("Shop/Cart.razor", templates::RAZOR),
    ("cart.html", templates::JINJA),
    ("cart.html.twig", templates::TWIG),
    ("cart.ejs", "<%- include('parts/row', { a }) %>\n<% include row %><%# a %>"),
    ("cart.pug", "extends page\n//- a\n  b\nblock c\n  include parts/row\n"),
    ("cart.hbs", "{{> row a}}{{!-- b --}}{{#*inline \"c\"}}{{/inline}}{{#> 'page'}}"),
];

#[test]
fn a_damaged_file_has_only_places_that_exist() {
    let marks = ["é", "😀", "{", "}", "{{", "<", ">", "</", "\"", "'", "@", "\\", "(", ")", "%", "\n", "/*", "="];
    let mut random = fastrand::Rng::with_seed(1);
    for (path, sample) in SAMPLES {
        for _ in 0..150 {
            let mut source = sample.to_owned();
            for _ in 0..random.usize(1..6) {
                let start = source.floor_char_boundary(random.usize(..=source.len()));
                let end = if random.u8(..8) == 0 {
                    source.len()
                } else {
                    source.ceil_char_boundary(start + random.usize(..4))
                };
                source.replace_range(start..end, marks[random.usize(..marks.len())]);
            }
            check_places(path, &source);
        }
    }
}

#[test]
fn deep_nesting_overflows_no_stack() {
    for (path, _) in SAMPLES {
        for opening in ["{a && <b>", "@if (a) { <p>", "<i v-for=\"a in b\">", "{% block a %}", "@{ @", "[{\"cells\":"] {
            check_places(path, &opening.repeat(1_000));
        }
    }
}

#[test]
fn a_page_is_a_template_if_it_has_tags() {
    let language =
        |path, source| Language::detect(&RelPath::parse(path).unwrap(), &Text::new(source)).map(|it| it.name);
    assert_eq!(language("cart.html", "{% if a %}{% endif %}"), Some("jinja"));
    assert_eq!(language("shop/templates/cart.html", "{{ a }}"), Some("jinja"));
    assert_eq!(language("app/cart.component.html", "{{ a }}"), Some("html"));
    assert_eq!(language("views/cart.blade.php", ""), Some("blade"));
    assert_eq!(language("blade.php", ""), Some("php"));
}
