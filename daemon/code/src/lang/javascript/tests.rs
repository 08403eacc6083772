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
