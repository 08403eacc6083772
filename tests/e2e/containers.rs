//! What the tools say of code inside components, templates and notebooks.

use serde_json::{Value, json};

use crate::support::{Json, Project, assert_contains};

const PRICES: (&str, &str) = ("prices.ts", "export function price(n: number) { return n }\n");
const ROW: &str = "<script setup lang=\"ts\">\nimport { price } from './prices'\nfunction label() {\n  return price(1)\n}\n\
                   </script>\n<template>{{ label() }}</template>\n";
const CART: (&str, &str) = (
    "Cart.vue",
    "<template>\n  <cart-row>\n  </cart-row>\n</template>\n<script setup>import CartRow from './Row.vue'</script>\n",
);
const CLEAN: (&str, &str) = ("clean.py", "def tidy(rows): pass\n");

fn places(rows: &[Value]) -> Vec<String> {
    let text = |row: &Value, field: &str| row[field].as_str().unwrap().to_owned();
    let place = |it| format!("{}:{}:{} {}", text(it, "path"), it["line"], it["column"], text(it, "symbol"));
    rows.iter().map(place).collect()
}

fn notebook(output: &str) -> String {
    let cells = json!([
        {"cell_type": "markdown", "source": ["Cleans up."]},
        {"cell_type": "code", "outputs": [{"text": [output]}],
         "source": ["!tidy\n", "from clean import tidy\n", "def tally(rows, unit=\"kg\"):\n", "    return tidy(rows)\n"]},
    ]);
    format!("{:#}", json!({"cells": cells, "metadata": {}, "nbformat": 4}))
}

#[test]
fn a_use_leads_through_a_component_to_its_tags() {
    let project = Project::start().with_files(&[PRICES, ("Row.vue", ROW), CART]);
    let answer = project.complete(&["graph", "callers", "price", "--depth", "3"]);
    assert_eq!(places(answer.list("edges")), ["Row.vue:4:10 Row.label", "Row.vue:7:14 Row", "Cart.vue:2:4 Cart"]);
    assert_eq!(answer.column("edges", "evidence"), ["scoped"; 3]);
    assert_contains(&project.ctx(&["def", "Row"]), "component Row");
    assert_eq!(project.extract("label", "full"), "function label() {\n  return price(1)\n}\n");
    assert_eq!(project.extract("Row.vue", "imports"), "import { price } from './prices'\n");
}

#[test]
fn components_with_the_same_text_have_their_own_names() {
    let project = Project::start().with_files(&[("Row.vue", ROW), ("Line.vue", ROW)]);
    assert_contains(&project.ctx(&["def", "Line"]), "Line.vue:1");
    project.rename("Row.vue", "Entry.vue");
    assert_contains(&project.ctx(&["def", "Entry.label"]), "Entry.vue:3");
}

#[test]
fn a_change_to_a_component_selects_the_tests_that_load_it() {
    let project = Project::start().with_files(&[
        PRICES,
        ("Row.vue", ROW),
        CART,
        ("cart.test.ts", "import Cart from './Cart.vue'\ntest('shows', () => { mount(Cart) })\n"),
        ("other.test.ts", "test('adds', () => {})\n"),
    ]);
    project.commit("Start");
    project.write(PRICES.0, PRICES.1.replace("return n", "return 2 * n"));
    let selected = project.ctx(&["tests"]);
    assert!(selected.contains("cart.test.ts") && !selected.contains("other.test.ts"), "{selected}");
}

#[test]
fn a_change_to_a_template_rules_out_no_test() {
    let project = Project::start().with_files(&[
        ("templates/cart.html", "{% block body %}one{% endblock %}\n"),
        ("test_cart.py", "def test_page(): pass\n"),
    ]);
    project.commit("Start");
    project.write("templates/cart.html", "{% block body %}two{% endblock %}\n");
    assert_contains(&project.ctx(&["tests"]), "can affect any test (templates/cart.html)");
}

#[test]
fn a_name_that_is_gone_is_found_where_nothing_imported_it() {
    let project = Project::start().with_files(&[
        PRICES,
        ("Sum.vue", "<template>{{ price(1) }}</template>\n"),
        ("sum.ts", "export const sum = () => price(2)\n"),
        ("filters.py", "def money(n): pass\n"),
        ("templates/sum.html", "{{ sum|money }}\n"),
    ]);
    project.commit("Start");
    project.write(PRICES.0, "");
    project.write("filters.py", "");
    let mut paths = project.complete(&["impact"])["review"].column("maybe_broken", "path");
    paths.sort();
    assert_eq!(paths, ["Sum.vue", "sum.ts", "templates/sum.html"]);
}

#[test]
fn a_script_inside_a_template_is_accounted_for() {
    let page = "{% block body %}\n<script>function price() {}</script>\n{% endblock %}\n";
    let project = Project::start().with_files(&[PRICES, ("page.html", page)]);
    assert_contains(&project.ctx(&["usage", "price"]), "page.html:2 (template)");
    assert_contains(&project.ctx(&["def", "price"]), "could not be followed: page.html");
}

#[test]
fn a_notebook_is_answered_by_line_and_cell() {
    let text = notebook("tidy printed");
    let project = Project::start().with_files(&[CLEAN, ("sales.ipynb", &text)]);
    let usage = project.complete(&["usage", "tidy"])["results"][0].take();
    assert_eq!(usage.column("usages", "text"), ["[cell 2] from clean import tidy", "[cell 2] return tidy(rows)"]);
    for place in usage.list("usages") {
        let line = text.lines().nth(place["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line[place["column"].as_u64().unwrap() as usize - 1..].starts_with("tidy"), "{line}");
    }
    let unseen = &usage["unseen"];
    assert_eq!((unseen.column("files", "cause"), &unseen["total_lines"]), (vec!["notebook".to_owned()], &json!(1)));
    assert_contains(&project.ctx(&["def", "tally"]), "[cell 2] def tally(rows, unit=\"kg\")");
    assert_contains(&project.ctx(&["search", "tally"]), "[cell 2] tally");
    assert_contains(&project.ctx(&["grep", "def tally"]), "[cell 2]");
    assert!(project.search("printed").list("hits").is_empty());
    assert!(!project.extract("sales.ipynb", "code").contains("printed"));
}

#[test]
fn running_a_notebook_again_changes_no_code() {
    let project = Project::start().with_files(&[CLEAN, ("sales.ipynb", &notebook("one"))]);
    project.commit("Start");
    project.write("sales.ipynb", notebook("two"));
    assert_contains(&project.ctx(&["impact"]), "No code has changed");
}

#[test]
fn a_component_is_known_by_the_name_that_its_path_gives() {
    let field = ("components/form/Field.vue", "<script setup>const { label, size = 1 } = defineProps()</script>\n");
    let page = ("pages/index.vue", "<template><FormField/></template>\n");
    let project = Project::start().with_files(&[("nuxt.config.ts", ""), field, page]);
    assert_contains(&project.ctx(&["def", "FormField"]), "components/form/Field.vue:1");
    assert_contains(&project.ctx(&["def", "size"]), "const { size }");
    assert_eq!(project.complete(&["graph", "callers", "FormField"]).column("edges", "evidence"), ["scoped"]);
    project.commit("Start");
    project.remove(field.0);
    assert_contains(&project.ctx(&["impact"]), "pages/index.vue:1");
}

#[test]
fn the_code_that_renders_a_template_is_named() {
    for (template, code, text) in [
        ("views/carts/show.blade.php", "Carts.php", "<?php\nview('carts.show');\n"),
        ("app/views/carts/_row.html.erb", "carts.rb", "x = 1\nrender partial: 'carts/row'\n"),
        ("templates/carts/show.jinja", "views.py", "show = 1\nrender('carts/show.jinja')\n"),
    ] {
        let project = Project::start().with_files(&[(template, "<p>\n"), (code, text)]);
        assert_contains(&project.ctx(&["graph", "importers", template]), &format!("{code}:2 (string)"));
        assert_contains(&project.ctx(&["impact", template]), &format!("{code}:2"));
    }
}
