use crate::lang::tests::{Fixture, check_linear, repeated};
use crate::model::Text;

#[test]
fn commonjs_and_prototypes() {
    let cart = r#"
function Cart() { this.items = []; }
Cart.prototype.total = function () { return 0; };
Cart.prototype.show = function () { return this.total(); }; // <cart>
function tax(amount) { return amount; }
module.exports = { Cart, vat: tax }; // <tax>
"#;
    let checkout = r#"
const { Cart, vat } = require("./cart");
const round = require("./round");
const order = { total() { return 1; } };
new Cart().total(); // <cart>
order.total();
vat(1); // <tax>
round(1); // <round>
"#;
    let round = "module.exports = function (amount) { return amount; };\n";
    let fixture = Fixture::new(&[("cart.js", cart), ("checkout.js", checkout), ("round.js", round)]);
    fixture.check("Cart.total", "cart");
    fixture.check("tax", "tax");
    fixture.check("round.js:1", "round");
}

#[test]
fn closures_take_their_types_from_what_they_are_declared_to_be() {
    let source = r#"
class Cart { total() {} }
interface Hook { run(cart: Cart): void }
const hook: Hook = { run(cart) { cart.total() } }; // <cart>
const show: (cart: Cart) => void = (cart) => cart.total(); // <cart>
function bound(this: Cart, other: unknown) {
  this.total(); // <cart>
  if (!(other instanceof Cart)) return;
  other.total(); // <cart>
}
"#;
    Fixture::new(&[("hooks.ts", source)]).check("Cart.total", "cart");
}

#[test]
fn a_class_and_its_objects_have_members_of_their_own() {
    let source = r#"class Cart {
  static merge(other) { return new this().merge(other) } // <own>
  merge(other) { return Cart.merge(other) } // <static>
  static twice() { return this.merge() } // <static>
  again() { return this.merge() } // <own>
}
"#;
    let fixture = Fixture::new(&[("cart.js", source)]);
    fixture.check("cart.js:2", "static");
    fixture.check("cart.js:3", "own");
}

#[test]
fn a_package_that_is_not_listed_may_be_an_alias_of_the_bundler() {
    let fixture = Fixture::new(&[
        ("package.json", r#"{"dependencies": {"@acme/tax": "1"}}"#),
        ("src/tax.js", "export function vat() {}\n"),
        ("src/a.js", "import { vat } from '@lib/tax';\nvat(); // <vat?>\n"),
        ("src/b.js", "import { vat } from 'src/tax';\nvat(); // <vat?>\n"),
        ("src/c.js", "import { vat } from '@acme/tax';\nvat();\n"),
    ]);
    fixture.check("src/tax.js:vat", "vat");
}

#[test]
fn typescript_guards_and_structural_types() {
    let source = r#"
class Refused extends Error { show() {} }
function isRefused(error: unknown): error is Refused { return true }
interface Shown { show(): void }
interface Dialog { show(): void; hide(): void }
function report(error: Error, shown: Shown, dialog: Dialog, inline: { show(): void }) {
  error instanceof Refused && error.show(); // <show>
  const text = error instanceof Refused ? error.show() : ""; // <show>
  if (text && isRefused(error)) error.show(); // <show>
  shown.show(); // <show?>
  inline.show(); // <show?>
  dialog.show();
}
"#;
    Fixture::new(&[("report.ts", source)]).check("Refused.show", "show");
}

#[test]
fn calls_of_a_constructor_that_do_not_spell_its_class() {
    let cart = r#"
export class Cart {
  constructor(size: number) {}
  static open() { return new Cart(1) } // <made>
}
"#;
    let gift = r#"
import { Cart as Basket } from "./cart";
class Gift extends Basket { constructor() { super(1) } } // <made>
new Basket(1); // <made>
new Gift();
"#;
    Fixture::new(&[("cart.ts", cart), ("gift.ts", gift)]).check("Cart.constructor", "made");
}

#[test]
fn a_wrapper_of_a_package_gives_leads() {
    let source = r#"
import { Ref } from "vue";
import { Map as Table, Wrapper } from "odd";
class Price { value = 0; format() {} }
function show(price: Ref<Price>, table: Table<string, Price>, map: Map<string, Price>, bits: Bitmap<Price>) {
  price.value.format(); // <format?>
  table.get("a").format(); // <format?>
  map.get("a").format(); // <format>
  bits.get(0).format(); // <format?>
  new Proxy(new Price(), {}).format(); // <format?>
  new Wrapper(new Price()).format(); // <format?>
  new Wrapper().format();
}
"#;
    Fixture::new(&[("price.ts", source)]).check("Price.format", "format");
}

#[test]
fn a_wide_barrel_costs_no_more_for_each_user() {
    check_linear("c/0/own.ts:1", "first", |count| {
        let mut files = vec![("c/index.ts".into(), repeated(count, |n| format!("export * from './{n}';")))];
        for n in 0..count {
            files.push((format!("c/{n}/index.ts"), "export * from './own';".into()));
            files.push((format!("c/{n}/own.ts"), format!("export function f{n}() {{}}")));
            files.push((format!("u{n}.ts"), "import { f0 } from './c';\nf0(); // <first>".into()));
        }
        files
    });
}

#[test]
fn many_twins_cost_no_more_for_each_call() {
    check_linear("twins.js:1", "twin", |count| {
        vec![("twins.js".into(), repeated(count, |_| "function f() {}\nf(); // <twin>".into()))]
    });
}

#[test]
fn variants_with_and_without_a_value_keep_their_order_and_spans() {
    let text = Text::new("enum Way {\n  North = 1,\n  /** Down. */\n  South,\n  West = 4,\n}\n");
    let facts = crate::syntax::facts(Some(&super::TYPESCRIPT.syntax), &text);
    let spans: Vec<&str> = facts.symbols[1..].iter().map(|symbol| text.slice(symbol.span)).collect();
    assert_eq!(spans, ["North = 1", "/** Down. */\n  South", "West = 4"]);
}

#[test]
fn path_aliases_barrels_default_exports_and_generics() {
    let cart = r#"
export interface Priced { total(): number }

export class Cart {
  static open = (): Cart => new Cart();
  total(): number { return 0 }
  copy(): this { return this }
}

export class Order<T> {
  constructor(private cart: Cart, public extra: T) {}
  total() { return this.cart.total() } // <cart>
}

export class Fee implements Priced { // <heir>
  total() { return 1 }
}

export default function tax(amount: number) { return amount }
"#;
    let checkout = r#"
import { Meter } from "metrics";
import * as shop from "@shop/index";
import { Order, type Priced } from "./shop/cart.js";
import vat from "./shop/cart";

export async function pay(order: Promise<Order<shop.Basket>>, priced: Priced[], anything: any) {
  const known = await order;
  known.total(); // <order>
  known.extra.total(); // <cart>
  shop.Basket.open().copy().total(); // <cart>
  priced.forEach((each) => each.total()); // <priced> <cart?> <order?>
  new Meter().total();
  anything.total(); // <cart?> <order?> <priced?>
  Reflect.get(known, "total"); // <cart"> <order"> <priced">
  vat(1); // <tax>
  return [1].map(shop.duty); // <tax>
}
"#;
    let fixture = Fixture::new(&[
        ("tsconfig.json", "{ // aliases\n\"compilerOptions\": {\"paths\": {\"@shop/*\": [\"./src/shop/*\"],}}}"),
        ("src/shop/index.ts", "export { Cart as Basket, default as duty } from './cart';\n"),
        ("src/shop/cart.ts", cart),
        ("src/checkout.ts", checkout),
        (
            "src/cart.test.ts",
            "import { Basket } from './shop';\ntest('empty', () => new Basket().total()); // <cart>\n",
        ),
    ]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
    fixture.check("Priced.total", "priced");
    fixture.check("tax", "tax");
    fixture.check_implementations("Priced", "heir");
}

#[test]
fn wrappers_inside_an_unknown_one_give_leads() {
    let source = r#"
import { Omit, Stub } from "toolbox";
class Cart { add() {} }
function run(twice: Omit<Omit<Cart, "a">, "b">, all: globalThis.Array<Cart>) {
  twice.add(); // <add?>
  all[0].add(); // <add>
  new Stub([new Cart()]).add(); // <add?>
  new Stub([1]).add();
}
"#;
    let manifest = r#"{"dependencies": {"toolbox": "1"}}"#;
    Fixture::new(&[("package.json", manifest), ("cart.ts", source)]).check("Cart.add", "add");
}

#[test]
fn a_file_for_one_platform_has_the_callers_of_the_plain_one_as_leads() {
    let fixture = Fixture::new(&[
        ("share.ts", "export function share() {}\n"),
        ("share.ios.tsx", "export function share() {}\n"),
        ("index.ts", "export { share } from './share';\n"),
        ("app.ts", "import { share } from './index';\nshare(); // <plain> <ios?>\n"),
    ]);
    fixture.check("share.ts:share", "plain");
    fixture.check("share.ios.tsx:share", "ios");
}

/// The qualified names of a file's symbols, each with its kind.
fn outline(source: &str) -> Vec<String> {
    let facts = crate::syntax::facts(Some(&super::TSX.syntax), &Text::new(source));
    (0..).zip(&facts.symbols).map(|(at, it)| format!("{} {}", it.kind.as_str(), facts.qualified_name(at))).collect()
}

#[test]
fn an_export_that_a_call_makes_is_a_symbol() {
    let source = r#"
exports.ship = guard(async () => { function weigh() {} });
exports.pool = new Pool();
exports.round = require("./round");
exports.unset = void 0;
module.exports = connect(mapState)(Cart);
export default memo(Meter);
export default defineConfig({ plugins() {} });
"#;
    let expected = [
        "variable ship",
        "function ship.weigh",
        "variable pool",
        "variable exports",
        "variable default",
        "method plugins",
    ];
    assert_eq!(outline(source), expected);

    let identity = |source: &str| {
        let facts = crate::syntax::facts(Some(&super::JAVASCRIPT.syntax), &Text::new(source));
        facts.symbols.iter().find(|symbol| symbol.name == "weigh").unwrap().identity
    };
    assert_eq!(
        identity("exports.ship = guard(() => { function weigh() {} })"),
        identity("guard(() => { function weigh() {} })")
    );
}

#[test]
fn a_known_wrapper_passes_its_uses_on() {
    let parts = r#"
import React, { memo as pure } from "react";
import { connect } from "react-redux";
import debounce from "lodash/debounce";
import { memo } from "odd";
function Meter() {}
function save() {}
export default pure(Meter); // <meter>
export const Bound = connect(null)(React.memo(Meter)); // <meter>
export const Odd = memo(Meter); // <meter>
export const Dial = React.forwardRef(function Knob() {});
export const saveSoon = debounce(save, 5); // <save>
"#;
    let panel = r#"
import Gauge, { Bound, Odd, Dial, saveSoon } from "./parts";
<Gauge />; // <meter> <default>
<Bound />; // <meter> <bound>
<Odd />; // <meter?>
<Dial />; // <knob>
saveSoon(); // <save>
"#;
    let fixture = Fixture::new(&[("parts.jsx", parts), ("panel.jsx", panel)]);
    for (symbol, tag) in
        [("Meter", "meter"), ("default", "default"), ("Bound", "bound"), ("Knob", "knob"), ("save", "save")]
    {
        fixture.check(symbol, tag);
    }
}

#[test]
fn an_export_that_our_own_function_wraps_has_its_uses() {
    let parcels = "const guard = require('./guard');\nfunction weigh() {}\nexports.ship = guard(weigh); // <weigh>\n";
    let routes = "const parcels = require('./parcels');\nconst { ship } = parcels;// <ship>\napp.post(parcels.ship); // <ship>\nship(); // <ship> <weigh?>\n";
    let fixture = Fixture::new(&[
        ("guard.js", "module.exports = (f) => () => f();"),
        ("parcels.js", parcels),
        ("routes.js", routes),
    ]);
    fixture.check("parcels.js:ship", "ship");
    fixture.check("weigh", "weigh");
}

#[test]
fn a_variable_is_another_name_for_a_function_until_it_is_assigned() {
    let source = r#"
function tax() {}
function fee() {}
function pay(round = tax) { // <tax>
  let charge = tax; // <tax>
  charge(); // <tax>
  charge = fee;
  charge();
  round();
}
"#;
    Fixture::new(&[("pay.ts", source)]).check("tax", "tax");
}

#[test]
fn a_component_that_is_loaded_later_has_its_uses() {
    let panel = r#"
import { lazy } from "react";
import later from "next/dynamic";
const Books = lazy(() => import("./Ledger")); // <ledger>
const Sum = lazy(() => import("./Ledger").then((all) => ({ default: all.Total }))); // <total>
const routes = [{ path: "/", component: () => import("./Ledger") }]; // <ledger>
const load = () => import("./Ledger");
const Again = lazyWithRetry(() => import("./Ledger"));
const Next = later(async () => { return import("./Ledger") }, { ssr: false }); // <ledger>
<Again />; // <ledger?>
<Next />; // <ledger>
<Books />; // <ledger> <books>
<Sum />; // <total>
load().then((all) => all.Total()); // <total>
"#;
    let ledger = "export default function Ledger() {}\nexport function Total() {}\n";
    let fixture = Fixture::new(&[("Panel.tsx", panel), ("Ledger.tsx", ledger)]);
    fixture.check("Ledger", "ledger");
    fixture.check("Total", "total");
    fixture.check("Books", "books");
}

#[test]
fn a_type_can_import_what_it_names() {
    let report = r#"
function show(row: import("./db").Row) { // <row>
  row.save(); // <save>
}
function all(rows: import('./db').Row[], page: import("./db").Page<number>) { // <row> <page>
  rows[0].save(); // <save>
}
type Key = keyof import("./db").Row; // <row>
let open: typeof import("./db").connect; // <connect>
declare const db: typeof import("./db");
db.connect(); // <connect>
mock<typeof import("./db")>();
mock<
  typeof import("./db")
>();
let other: import("./other").Row;
"#;
    let db = "export interface Row { save(): void }\nexport interface Page<T> {}\nexport function connect() {}\n";
    let fixture = Fixture::new(&[("report.ts", report), ("db.ts", db), ("other.ts", "export interface Row {}")]);
    for (symbol, tag) in [("db.ts:Row", "row"), ("save", "save"), ("Page", "page"), ("connect", "connect")] {
        fixture.check(symbol, tag);
    }
    assert_eq!(
        crate::syntax::facts(Some(&super::TYPESCRIPT.syntax), &Text::new(report)).parse,
        crate::model::Parse::Complete
    );
}

#[test]
fn a_literal_supplies_the_members_of_the_type_that_is_expected() {
    let source = r#"
import { plot } from "charts";
class Cart { total() {} }
interface Hook { run(cart: Cart): void }
interface Options { size: number; hooks?: Hook[]; inner?: Options; done?: (cart: Cart) => void }
interface Other { size: number }
function open(name: string, options?: Partial<Options>) {}
function other(options: Other) {}
class Shop { constructor(options: Options) {} }
function Till(options: Options) {}
open("a", { size: 1 }); // <size>
open("a", { inner: { size } }); // <size>
open("a", { hooks: [{ run(cart) { cart.total() } }] }); // <total> <run>
open("a", { done: (cart) => cart.total() }); // <total>
new Shop({ "size": 1 }); // <size>
<Till size={1} done={(cart) => cart.total()} />; // <size> <total>
async function usual(): Promise<Options> { return { size: 1 } } // <size>
const short = (): Options => ({ size: 1 }); // <size>
const checked = { size: 1 } satisfies Options; // <size>
function send(anything: any) { anything({ size: 1 }) } // <size?>
const rows = [{ start: open }];
rows.push({ start: other });
other({ size: 1 });
plot({ size: 1 });
<input size={1} />;
"#;
    let fixture = Fixture::new(&[("shop.tsx", source)]);
    fixture.check("Options.size", "size");
    fixture.check("Cart.total", "total");
    fixture.check_implementations("Hook.run", "run");
    assert_eq!(fixture.uses("open").0.len(), 5);
}

#[test]
fn a_store_has_the_members_of_the_object_that_it_is_made_from() {
    let stores = r#"import { create } from "zustand";
import { persist } from "zustand/middleware";
import { defineStore } from "pinia";
export const useCart = create((set) => ({ add() {} }));
export const useList = defineStore("list", { actions: { add() {} } });
export const useTill = defineStore("till", () => { function add() {} return { add } }); // <till>
interface Tab { add(): void; close(): void }
export const useTab = create<Tab>()(persist((set) => ({ add() {} }), { name: "tab" }));
"#;
    let page = r#"
import { useCart, useList, useTill, useTab } from "./stores";
useCart().add(); // <cart>
useCart.getState().add(); // <cart>
const put = useCart((state) => state.add); // <cart>
useList().add(); // <list>
useTill().add(); // <till>
useTab((state) => state.add); // <tab>
"#;
    let fixture = Fixture::new(&[("stores.ts", stores), ("page.ts", page)]);
    for (line, tag) in [(5, "list"), (6, "till"), (8, "tab")] {
        fixture.check(&format!("stores.ts:{line}:add"), tag);
    }
    let facts = fixture.uses("stores.ts:4:add").0.into_iter().filter(|line| line.ends_with("scoped"));
    assert_eq!(Vec::from_iter(facts), ["page.ts:3 scoped", "page.ts:4 scoped", "page.ts:5 scoped"]);
}

#[test]
fn an_unknown_wrapper_gives_leads() {
    let page = r#"
import { guard, themed, serve } from "odd";
function Page() {}
const Themed = themed(Page); // <page>
export const server = serve(Page); // <page>
export default guard("admin")(themed(Themed));
"#;
    let routes = r#"
import Page, { server } from "./Page";
<Page />; // <page?>
route("/", Page); // <page?>
server.listen();
"#;
    Fixture::new(&[("Page.jsx", page), ("routes.jsx", routes)]).check("Page", "page");
}

#[test]
fn an_action_of_a_slice_is_a_use_of_its_reducer() {
    let cart = r#"import { createSlice } from "@reduxjs/toolkit";
const cart = createSlice({ name: "cart", reducers: { add(state) {} } });
const list = createSlice({ name: "list", reducers: { add(state) {} } });
export const { add } = cart.actions; // <add>
list.actions.add();
"#;
    let page = "import { add } from './cart';\ndispatch(add()); // <add> <action>\n";
    let fixture = Fixture::new(&[("cart.ts", cart), ("page.ts", page)]);
    fixture.check("cart.ts:2:add", "add");
    fixture.check("cart.ts:4:add", "action");
}

#[test]
fn a_key_that_several_types_of_a_union_have_is_a_lead_to_each() {
    let source = r#"
interface Dot { kind: "dot"; size: number }
interface Line { kind: "line" }
function draw(shape: Dot | Line) {}
draw({ kind: "dot", size: 1 }); // <kind?> <size>
"#;
    let fixture = Fixture::new(&[("draw.ts", source)]);
    fixture.check("Line.kind", "kind");
    fixture.check("Dot.size", "size");
}

#[test]
fn a_literal_copies_a_local_value_and_passes_on_a_local_function() {
    let source = r#"
interface Options { size: number }
function open(options: Options) {
  const { size } = options; // <size>
  function close() {}
  return { size, stop: close }; // <size> <close>
}
open(usual).size;
open(usual).stop(); // <close>
"#;
    let fixture = Fixture::new(&[("shop.ts", source)]);
    fixture.check("Options.size", "size");
    fixture.check("close", "close");
}

#[test]
fn a_component_has_the_properties_and_the_state_that_it_declares() {
    let source = r#"
import React from "react";
interface Props { size: number }
interface State { size: number }
class Till extends React.Component<Props, State> {
  state = { size: 1 };
  grow() {
    this.props.size; // <props>
    this.state.size; // <state>
    this.setState({ size: 2 }); // <state>
  }
}
<Till size={1} />; // <props>
"#;
    let fixture = Fixture::new(&[("Till.tsx", source)]);
    fixture.check("Props.size", "props");
    fixture.check("State.size", "state");
}

#[test]
fn an_object_has_the_members_that_are_assigned_to_it() {
    let source = r#"
function Item() {}
const Menu = Object.assign(() => null, { Item }); // <item>
<Menu.Item />; // <item>
"#;
    Fixture::new(&[("Menu.jsx", source)]).check("Item", "item");
}

#[test]
fn what_the_global_object_holds_may_be_ours() {
    let source = r#"
class Cart { reload() {} }
const { app } = window;
app.cart.reload(); // <reload?>
globalThis.cart.reload(); // <reload?>
window.location.reload();
"#;
    Fixture::new(&[("cart.js", source)]).check("reload", "reload");
}

#[test]
fn every_item_of_an_array_counts() {
    let source = "class Cart { total() {} }\nclass Order { total() {} }
        for (const it of [new Cart(), new Order()]) it.total(); // <both>";
    let fixture = Fixture::new(&[("till.js", source)]);
    fixture.check("Cart.total", "both");
    fixture.check("Order.total", "both");
}

#[test]
fn a_wrapped_member_of_the_exported_object_is_a_symbol() {
    let parcels = r#"
function weigh() {}
module.exports = {
  first() {},
  ship: guard(weigh), // <weigh>
  track: guard(async () => { function find() {} }),
  round: require(name),
  last() {},
};
"#;
    let expected =
        ["function weigh", "method first", "variable ship", "variable track", "function track.find", "method last"];
    assert_eq!(outline(parcels), expected);
    let routes = "const parcels = require('./parcels');\nparcels.ship(); // <ship> <weigh?>\n";
    let fixture = Fixture::new(&[("parcels.js", parcels), ("routes.js", routes)]);
    fixture.check("ship", "ship");
    fixture.check("weigh", "weigh");

    let identity = |source: &str| {
        let facts = crate::syntax::facts(Some(&super::JAVASCRIPT.syntax), &Text::new(source));
        facts.symbols.iter().find(|symbol| symbol.name == "find").unwrap().identity
    };
    assert_eq!(identity(parcels), identity(&parcels.replace("module.exports", "other")));
}

#[test]
fn a_type_does_not_hide_what_a_wrapper_runs() {
    let parts = r#"
import { memo, FC } from "react";
function Meter() {}
export const Cast = memo(Meter) as typeof Meter; // <meter>
export const Declared: FC = memo(Meter); // <meter>
export default memo(Meter) as unknown as FC; // <meter>
"#;
    let panel = r#"
import Gauge, { Cast, Declared } from "./parts";
<Gauge />; // <meter>
<Cast />; // <meter>
<Declared />; // <meter>
"#;
    Fixture::new(&[("parts.tsx", parts), ("panel.tsx", panel)]).check("Meter", "meter");
}

#[test]
fn a_module_may_be_named_in_backticks() {
    let main =
        "import(`./db`).then((db) => db.open()); // <open>\nimport(`./db${a}`).then((db) => db.open()); // <open?>";
    Fixture::new(&[("db.js", "export function open() {}"), ("main.js", main)]).check("open", "open");
}
