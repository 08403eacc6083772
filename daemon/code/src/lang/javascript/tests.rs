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
