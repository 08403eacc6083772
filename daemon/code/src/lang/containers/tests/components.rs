//! Vue, Svelte, Astro and HTML.

use super::{check_outline, check_surroundings, facts_of};
use crate::lang::tests::{Fixture, check_linear, repeated};
use crate::model::Parse;

const PRICES: (&str, &str) = (
    "prices.ts",
    "export function price(n: number) { return n }\nexport class Item { weigh() {} }\nexport class Box { weigh() {} }\n",
);

pub const VUE: &str = r#"<template>
  <li v-for="(item, at) in items" :key="item.weigh()"> <!-- <weigh> -->
    {{ at < 2 ? price(at) : '' }} <!-- <price> -->
    <cart-row v-slot="price" :sum="price(1)"> <!-- <row> <price> -->
      {{ price(2) }}
    </cart-row>
  </li>
  <CartRow @click="clear(); price(3)" :title /> <!-- <row> <price> <clear> <title> -->
  <p title="price(4)" :a="{ b: () => 1 }">price(5) {{ item.weigh() }}</p> <!-- <weigh?> -->
  <p v-pre>{{ price(6) }}</p> <!-- {{ price(7) }} -->
  {{ first.weigh() }} <!-- <weigh> -->
</template>
<script setup lang="ts">
import { price, Item } from './prices'
import CartRow from './Row.vue'
interface Props { first: Item }
defineProps<Props>()
const items: Item[] = []
const title = price(0) // <price>
/** Empties it. */
function clear() {
  items.pop()
}
</script>
<docs><script>price(8)</script></docs>
"#;

#[test]
fn a_vue_template_sees_its_script_and_its_own_scopes() {
    let fixture = Fixture::new(&[PRICES, ("Cart.vue", VUE), ("Row.vue", "<template><slot/></template>")]);
    for (symbol, tag) in
        [("price", "price"), ("Item.weigh", "weigh"), ("Row", "row"), ("clear", "clear"), ("title", "title")]
    {
        fixture.check(symbol, tag);
    }
}

#[test]
fn a_component_holds_the_symbols_of_its_scripts() {
    let expected = [
        "component CartList 1-25",
        "interface CartList.Props 16-16",
        "field CartList.Props.first 16-16",
        "constant CartList.items 18-18",
        "constant CartList.title 19-19",
        "function CartList.clear 20-23",
    ];
    check_outline("cart-list.vue", VUE, &expected);
    check_outline("cart-list/index.vue", VUE, &expected);
    check_outline("Empty.vue", "\n", &[]);
}

#[test]
fn the_views_of_a_component_are_in_its_own_lines() {
    let (facts, text) = facts_of("Cart.vue", VUE);
    let clear = facts.symbols.last().unwrap();
    assert_eq!(text.slice(clear.docs.unwrap()), "/** Empties it. */");
    assert_eq!(text.slice(clear.signature), "function clear()");
    assert_eq!(text.position_of(clear.name_span.start), (21, 10));
    let imports = facts.import_spans.iter().map(|&span| text.lines_of(span)).map(|it| (it.first, it.last));
    assert_eq!(Vec::from_iter(imports), [(14, 15)]);
}

#[test]
fn a_handle_does_not_depend_on_the_markup() {
    let identities = |source: &str| Vec::from_iter(facts_of("Cart.vue", source).0.symbols.iter().map(|it| it.identity));
    assert_eq!(identities(VUE), identities(&VUE.replace("<template>", "\n<template><b v-if=\"a\"/>")));
}

#[test]
fn the_options_of_a_component_give_its_template_methods() {
    let cart = "<template><b @click=\"clear\"> <!-- <clear> -->
        {{ shared() }}</b></template> <!-- <shared?> -->
        <script>
        export default { methods: { clear() {} }, mounted() { clear() } }
        </script>";
    let main = "import Basket from './Cart.vue'\nmount(Basket) // <cart>";
    let mixin = "export default { methods: { shared() {} } }";
    let fixture = Fixture::new(&[("Cart.vue", cart), ("main.js", main), ("mixin.js", mixin)]);
    fixture.check("clear", "clear");
    fixture.check("shared", "shared");
    fixture.check("Cart", "cart");
}

#[test]
fn a_template_without_setup_sees_only_the_options() {
    let cart = r#"<template><my-row @click="price(1)"/> <!-- <own> <row> -->
        <line-item/> {{ item.weigh() }} {{ foreign() }}</template> <!-- <row> <weigh> -->
        <script>
        import { price, Item } from './prices'
        import Row from './Row.vue'
        export default defineComponent({
          components: { 'my-row': Row, lineItem: Row }, // <row>
          data() { return { item: new Item() } },
          methods: { price(n) { return price(n) } }, // <price>
          watch: { item() { this.price(2) } }, // <own>
          mounted() { this.item.weigh() }, // <weigh>
        })
        </script>"#;
    let row = "<template/><script>export default { methods: { foreign() {} } }</script>";
    let fixture = Fixture::new(&[PRICES, ("Cart.vue", cart), ("Row.vue", row)]);
    for (symbol, tag) in [
        ("Cart.vue:price", "own"),
        ("prices.ts:price", "price"),
        ("Row", "row"),
        ("Item.weigh", "weigh"),
        ("foreign", "no"),
    ] {
        fixture.check(symbol, tag);
    }
}

#[test]
fn refs_props_and_runes_have_the_types_of_what_they_hold() {
    let vue = r#"<script setup lang="ts">
        import { Item } from './prices'
        const { first, size = 1 } = withDefaults(defineProps<{ first: Item, size: number }>(), {})
        const items = ref<Item[]>([])
        const last = computed(() => items.value[0]) // <items>
        last.value.weigh() // <weigh>
        </script><template>
        <b v-for="it in items">{{ it.weigh() }}</b> <!-- <weigh> <items> -->
        {{ first.weigh() }} <!-- <weigh> <first> -->
        {{ last.weigh() + size }} {{ unknown.items }} <!-- <weigh> <size> -->
        </template>"#;
    let svelte = "<script lang=\"ts\">import { Item } from './prices'; let item = $state<Item>()</script>
        {item.weigh()} <!-- <weigh> -->";
    let astro =
        "---\nimport { Item } from './prices'\ninterface Props { item: Item }\nconst { item } = Astro.props\n---
        {item.weigh()} <!-- <weigh> -->";
    let fixture = Fixture::new(&[PRICES, ("A.vue", vue), ("B.svelte", svelte), ("C.astro", astro)]);
    for (symbol, tag) in
        [("Item.weigh", "weigh"), ("Box.weigh", "no"), ("items", "items"), ("first", "first"), ("size", "size")]
    {
        fixture.check(symbol, tag);
    }
}

#[test]
fn what_an_application_registers_needs_no_import() {
    let page = "<template>
        <FormField/> <!-- <field> -->
        <Field/> <!-- <field?> -->
        <lazy-form-label/> <!-- <label> -->
        </template>";
    let menu = "import { FormField } from '#components'\nshow(FormField) // <field>";
    let fixture = Fixture::new(&[
        ("shop/nuxt.config.ts", "export default defineNuxtConfig({})"),
        ("shop/app/pages/index.vue", page),
        ("shop/app/menu.ts", menu),
        ("shop/app/components/form/Field.vue", "<template/>"),
        ("shop/app/components/form/FormLabel.vue", "<template/>"),
        ("docs/vite.config.ts", "import Components from 'unplugin-vue-components/vite'"),
        ("docs/src/App.vue", "<template><FormLabel/></template> <!-- <other> -->"),
        ("docs/src/components/parts/FormLabel.vue", "<template/>"),
    ]);
    fixture.check("Field", "field");
    fixture.check("shop/app/components/form/FormLabel.vue:FormLabel", "label");
    fixture.check("docs/src/components/parts/FormLabel.vue:FormLabel", "other");
}

#[test]
fn what_a_bundler_may_import_by_itself_is_a_lead() {
    let page = "<template>
        <FormField/> <!-- <field?> -->
        <lazy-form-field/> <!-- <field?> -->
        <form-label>{{ price(1) }}</form-label> <!-- <label?> <price?> -->
        <button>{{ hidden }}</button>
        </template>";
    let field = "<script setup>const hidden = 1</script>";
    let fixture = Fixture::new(&[
        PRICES,
        ("pages/index.vue", page),
        ("components/form/Field.vue", field),
        ("components/form/FormLabel.vue", "<template/>"),
        ("components/Button.vue", "<template/>"),
    ]);
    for (symbol, tag) in
        [("Field", "field"), ("FormLabel", "label"), ("price", "price"), ("Button", "no"), ("hidden", "no")]
    {
        fixture.check(symbol, tag);
    }
}

pub const SVELTE: &str = r#"<script lang="ts">
  import { price, Item } from './prices'
  import Row from './Row.svelte'
  const items: Item[] = []; const count = writable(0)
  function fade() {}
</script>
{#each items as item, at (item.weigh())} <!-- <weigh> -->
  <Row {item} class="a {at < 1 ? "b" : price(at)}" use:fade/> <!-- <row> <price> <fade> -->
{:else}
  Don't {$count} <!-- <count> -->
{/each}
{#await load() then price}{price(1)}{:catch}{price(2)}{/await} <!-- <price> -->
{#if a}{@const price = 1}{price}
{:else if price(3)}{@render line(1)}{/if} <!-- <price> <line> -->
{#snippet line(price)}
  <Row let:fade>{price}{fade}</Row> <!-- <row> -->
{/snippet}
<style>a { color: price }</style>
"#;

#[test]
fn svelte_has_blocks_directives_and_stores() {
    let fixture = Fixture::new(&[PRICES, ("Cart.svelte", SVELTE), ("Row.svelte", "<slot/>")]);
    for name in ["price", "fade", "count", "line"] {
        fixture.check(name, name);
    }
    fixture.check("Row", "row");
    fixture.check("Item.weigh", "weigh");
    let expected = [
        "component Page 1-18",
        "constant Page.items 4-4",
        "constant Page.count 4-4",
        "function Page.fade 5-5",
        "function Page.line 15-17",
    ];
    check_outline("+page.svelte", SVELTE, &expected);
}

pub const ASTRO: &str = r#"---
import { price, Item } from './prices'
import Row from './Row.astro'
const items: Item[] = []
---
{items.map((item) => (
  <Row sum={price(1)} note="{price}"> <!-- <row> <price> -->
    Don't<br>{item.weigh() < 2 && <>https://a.b {price(2)}</>} <!-- <weigh> <price> -->
  </Row>
  <hr/>
))}
<p>price(3)</p>
<script>function later() {}</script>
"#;

#[test]
fn astro_has_markup_inside_expressions() {
    let fixture = Fixture::new(&[PRICES, ("Cart.astro", ASTRO), ("Row.astro", "<slot/>")]);
    fixture.check("price", "price");
    fixture.check("Row", "row");
    fixture.check("Item.weigh", "weigh");
    check_outline(
        "Cart.astro",
        ASTRO,
        &["component Cart 1-13", "constant Cart.items 4-4", "function Cart.later 13-13"],
    );
}

pub const PAGE: &str = r#"<body onload="start() &amp;&amp; price(1)"> <!-- <start> <price?> -->
<a href="javascript:start()" title="start()">start()</a> <!-- <start> -->
<script type="application/json">{"start": start}</script>
<SCRIPT src="prices.ts"></SCRIPT>
<script>
function start() { return 1 < 2 }
</script>
"#;

#[test]
fn a_page_has_scripts_and_handlers() {
    let fixture = Fixture::new(&[PRICES, ("index.html", PAGE)]);
    fixture.check("start", "start");
    fixture.check("price", "price");
    check_outline("index.html", PAGE, &["function start 6-6"]);
}

#[test]
fn what_is_no_code_is_markup_or_a_comment() {
    let source =
        "<template>here <here :a=\"here('here')\"></here><!-- here --></template><script>// here\nhere</script>here";
    check_surroundings(
        "A.vue",
        &source.replace("<here", "<a"),
        "Markup Code String Comment Comment Comment Code Markup",
    );
}

#[test]
fn an_error_is_placed_in_the_file() {
    let (facts, _) =
        facts_of("A.vue", "<template>\n<p/>\n{{ a b }}\n</template>\n<script>\nfunction f() {}\n</script>");
    assert_eq!((facts.parse, facts.symbols.len()), (Parse::Partial { first_error_line: 3 }, 2));
}

#[test]
fn a_long_template_costs_no_more_for_each_use() {
    check_linear("price", "price", |size| {
        let rows = repeated(size, |at| format!("<b v-for=\"a in b{at}\">{{{{ price(a) }}}}</b> <!-- <price> -->"));
        let cart = format!("<script setup>import {{ price }} from './prices'</script><template>\n{rows}</template>");
        vec![(PRICES.0.into(), PRICES.1.into()), ("Cart.vue".into(), cart)]
    });
}
