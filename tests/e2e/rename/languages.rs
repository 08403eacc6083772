//! What is changed by syntax alone.

use super::Marked;

#[test]
fn a_method_takes_its_overrides_along_and_leaves_leads_strings_and_comments() {
    let shop = r#"
class Priced:
    def «total»(self): ...
class Cart(Priced):
    def «total»(self):
        """The ‹total›."""
        return super().«total»()
class Gift(Priced):
    def «total»(self): ...
class Order:
    def total(self): ...
"#;
    let pay = r#"
from shop import Cart, Order
def pay(cart: Cart, order: Order, other):
    total = cart.«total»() + order.total()
    other.‹total›()
    getattr(cart, "‹total›")
    # the ‹total›
    return round(total=total)
"#;
    let files = [("shop.py", shop), ("pay.py", pay), ("README.md", "Call `‹total›`.\n")];
    let project = Marked::new(&files);
    project.check("Cart.total", "amount");
    project.check("pay.py:4:18", "amount");
}

#[test]
fn imports_and_exports_follow_and_aliases_keep_their_names() {
    Marked::new(&[
        ("shop/cart.py", "def «total»(): ...\n"),
        ("shop/cart.pyi", "def «total»() -> int: ...\n"),
        ("shop/__init__.py", "from .cart import «total» as «total»\n__all__ = ['«total»']\n"),
        ("pay.py", "from shop import «total» as cost\nimport shop\ncost()\ntotal = shop.«total»\ntotal()\n"),
        ("crlf.py", "\u{feff}from shop import *\r\n'é', «total»()\r\n"),
    ])
    .check("shop/cart.py:1", "amount");
}

#[test]
fn a_field_is_renamed_in_keyword_arguments_and_a_parameter_is_not() {
    let source = r#"
from dataclasses import dataclass, replace
@dataclass
class Cart:
    «total»: int
    def clear(self):
        self.«total» = 0
def make(total):
    return replace(Cart(«total»=total), ‹total›=1)
make(total=1).x
"#;
    Marked::new(&[("shop.py", source)]).check("Cart.total", "amount");
}

#[test]
fn a_variable_is_renamed_where_a_function_declares_it_global() {
    let source = "«count» = 0\ndef add():\n    global «count»\n    «count» = «count» + 1\ndef own():\n    count = 1\n";
    Marked::new(&[("shop.py", source)]).check("count", "number");
}

#[test]
fn a_parameter_is_renamed_with_its_keyword_arguments() {
    let shop =
        "def scale(price, «factor»):\n    return [price * «factor» for _ in price.factor]\ndef other(factor): ...\n";
    let pay = "from shop import *\nscale(1, «factor»=2)\nother(factor=2)\nunknown(‹factor›=2)\n";
    Marked::new(&[("shop.py", shop), ("pay.py", pay)]).check("shop.py:1:factor", "times");
}

#[test]
fn a_fixture_is_renamed_in_the_tests_that_ask_for_it() {
    Marked::new(&[
        ("tests/conftest.py", "import pytest\n@pytest.fixture\ndef «cart»():\n    return 1\n"),
        ("tests/test_cart.py", "def test_it(«cart»):\n    assert «cart»\ndef test_own():\n    cart = 1\n"),
    ])
    .check("cart", "basket");
}

#[test]
fn a_shorthand_keeps_the_half_that_is_not_renamed() {
    let field = r#"
export interface Cart { «total»: number }
export function make(total: number): Cart { return { «total→sum: total» }; }
export function read(cart: Cart) { const { «total→sum: total» } = cart; return total + cart.«total»; }
export function copy({ «total→sum: total» = 0 }: Cart): Cart { return { «total→sum: total» }; }
export const loose = { ‹total›: 1 };
"#;
    Marked::new(&[("shop.ts", field)]).check("Cart.total", "sum");
    Marked::new(&[
        ("shop.ts", "export function «total»() {}\nexport const api = { «total→total: sum» };\napi.total();\n"),
        ("index.ts", "export { «total» } from './shop';\nexport { «total» as cost } from './shop';\n"),
        ("pay.ts", "import { «total», cost } from './index';\n«total»(cost());\n"),
    ])
    .check("shop.ts:1", "sum");
}

#[test]
fn the_exports_of_a_commonjs_module_follow() {
    Marked::new(&[
        ("shop.js", "function «total»() {}\nmodule.exports = { «total» };\n"),
        ("pay.js", "const { «total» } = require('./shop');\n«total»(require('./shop').«total»);\n"),
    ])
    .check("shop.js:1", "sum");
}

#[test]
fn tags_and_templates_follow() {
    let page = "export function «Cart»() { return null; }\nexport const page = <«Cart»><«Cart» /></«Cart»>;\n";
    Marked::new(&[("page.tsx", page)]).check("Cart", "Basket");
    let vue = "<script setup>\nimport { «total» } from './shop';\n</script>\n<template>\n<p :title=\"«total»()\">{{ «total»() }}</p>\n<Row :‹total› />\n</template>\n";
    let svelte =
        "<script>\nimport { «total» } from './shop';\n</script>\n<Row «{total→total={sum»} />\n<p>{«total»()}</p>\n";
    Marked::new(&[("shop.js", "export function «total»() {}\n"), ("Cart.vue", vue), ("Cart.svelte", svelte)])
        .check("shop.js:1", "sum");
}

#[test]
fn a_use_that_also_means_something_else_is_left() {
    let source = r#"
class Cart { «total»() {} }
class Order { total() {} }
function pay(it: Cart | Order) { it.‹total›(); }
"#;
    Marked::new(&[("shop.ts", source)]).check("Cart.total", "sum");
}

#[test]
fn a_field_takes_along_the_functions_that_are_assigned_to_it() {
    let source = r#"
import { expect } from 'vitest';
export class Cart {
  «total»: () => number;
  constructor() { this.«total» = () => 1; }
}
expect(new Cart()).toEqual(expect.objectContaining({ ‹total›: 1 }));
"#;
    let files = [("shop.ts", source)];
    let project = Marked::new(&files);
    project.check("shop.ts:4:total", "sum");
    project.check("shop.ts:5:total", "sum");
}

#[test]
fn a_rust_field_is_renamed_in_literals_patterns_and_macros() {
    let source = r#"
pub struct Cart { «total»: u32 }
impl Cart {
    fn new(total: u32) -> Self { Self { «total→sum: total» } }
    fn total(&self) -> u32 { let Cart { «ref total→sum: ref total» } = *self; *total + self.«total» }
    fn sum(&self, total: u32) { assert_eq!(vec![Cart { «total→sum: total» }], [Cart { «total»: self.total() }]); }
}
"#;
    Marked::new(&[("src/lib.rs", source)]).check("src/lib.rs:2:total", "sum");
}

#[test]
fn a_rust_trait_s_method_is_renamed_in_every_implementation() {
    let source = r#"
pub trait Priced { fn «total»(&self); }
pub struct Cart { total: u32 }
pub struct Gift;
impl Priced for Cart { fn «total»(&self) { self.total; } }
impl Priced for Gift { fn «total»(&self) {} }
fn pay(it: &dyn Priced, gift: Gift) { it.«total»(); gift.«total»(); }
"#;
    Marked::new(&[("src/lib.rs", source)]).check("Gift.total", "sum");
}

#[test]
fn go_interfaces_embedded_fields_and_platforms_follow() {
    let methods = r#"package shop
type Priced interface{ «Total»() int }
type Cart struct{}
func (Cart) «Total»() int { return 1 }
func pay(it Priced) int { return it.«Total»() }
"#;
    let example = "package shop\nfunc ‹ExampleCart_Total›() {}\n";
    Marked::new(&[("shop.go", methods), ("shop_test.go", example)]).check("Cart.Total", "Sum");
    let embedded = "package shop\ntype Gift struct{ «Cart» }\nfunc f(g Gift) { _ = Gift{«Cart»: g.«Cart»} }\n";
    let versions = "package shop\ntype «Cart» struct{}\n";
    Marked::new(&[("gift.go", embedded), ("cart_linux.go", versions), ("cart_windows.go", versions)])
        .check("cart_linux.go:2", "Basket");
}

#[test]
fn a_class_takes_its_constructors_along_and_leaves_its_file() {
    let cart = "public class ‹«Cart»› {\n  «Cart»() {}\n  «Cart»(int n) {}\n}\n";
    Marked::new(&[("Cart.java", cart), ("Pay.java", "class Pay {\n  «Cart» it = new «Cart»(1);\n}\n")])
        .check("Cart", "Basket");
}
