use crate::lang::tests::{Fixture, check_linear, repeated};

#[test]
fn cycles_and_deep_nesting_end_in_leads() {
    let chain = format!("Node(){}.leaf()  # <leaf>\n", ".next()".repeat(400));
    let aliases: String = (1..2000).map(|n| format!("v{n} = v{}\n", n - 1)).collect();
    let nested = format!("x = {}Node().leaf(){}  # <leaf>\n", "[".repeat(600), "]".repeat(600));
    let node = "class Node:\n    def next(self) -> 'Node': ...\n    def leaf(self): ...\n";
    let fixture = Fixture::new(&[
        ("deep.py", format!("{node}{chain}{nested}v0 = Node()\n{aliases}v1999.leaf()  # <leaf?>\n").as_str()),
        ("a.py", "from b import *\nfrom b import thing\nclass A(B): ...\nthing.leaf()  # <leaf?>\n"),
        ("b.py", "from a import *\nfrom a import thing\nclass B(A): ...\nB().leaf()  # <leaf?>\n"),
    ]);
    fixture.check("Node.leaf", "leaf");
}

#[test]
fn annotations_and_descriptors_lose_no_call() {
    let source = r#"
import typing as t
from orm import models
from . import carts

Maybe = t.Optional[carts.Cart]

class Order:
    cart = models.ForeignKey(carts.Cart)

def pay(quoted: "t.Optional[list[carts.Cart]]", maybe: Maybe, carts: carts.Cart, order: Order):
    quoted[0].total()  # <cart>
    maybe.total()  # <cart>
    carts.total()  # <cart>
    order.cart.total()  # <cart?>

def convert(anything):
    t.cast("carts.Cart", anything).total()  # <cart>
"#;
    let cart = "class Cart:\n    def total(self): ...\n";
    Fixture::new(&[("shop/pay.py", source), ("shop/carts.py", cart)]).check("Cart.total", "cart");
}

#[test]
fn globals_of_libraries_loops_patterns_and_keywords() {
    let source = r#"
import os
from flask import g

@dataclass
class Cart:
    size: int
    def join(self): ...
def tax(): ...

def pay(carts: list[Cart], anything):
    g.cart.join()  # <join?>
    os.path.join()
    Cart(size=1)  # <size>
    last = ""
    for cart, _ in zip(carts, anything):
        last.join()  # <join?>
        cart.join()  # <join>
        last = cart
    next(iter(carts)).join()  # <join>
    {"a": Cart()}["a"].join()  # <join>
    match anything:
        case [tax]:
            tax()
"#;
    let fixture = Fixture::new(&[("pay.py", source)]);
    fixture.check("Cart.join", "join");
    fixture.check("Cart.size", "size");
    fixture.check("pay.py:9:tax", "tax");
}

#[test]
fn calls_of_a_constructor_that_do_not_spell_its_class() {
    let cart = r#"
class Cart:
    def __init__(self, size): ...
    @classmethod
    def open(cls):
        return cls(1)  # <made>
    def copy(self):
        type(self)(1)  # <made>
        return self.__class__(1)  # <made>

class Shop:
    cart_class: type[Cart] = Cart

Basket = Cart
"#;
    let till = r#"
from cart import Basket, Shop

class Till(Shop):
    def start(self):
        return self.cart_class(1)  # <made>
    @classmethod
    def open(cls):
        return cls()

Basket(1)  # <made>
"#;
    Fixture::new(&[("cart.py", cart), ("till.py", till)]).check("Cart.__init__", "made");
}

#[test]
fn what_typing_offers_is_known_by_its_import() {
    let source = r#"
import typing as anything
from typing import Optional as Maybe, cast as convert
from unittest.mock import MagicMock
from sqlalchemy import cast
from odd import Final, Mockingbird, Wrapper
from .compat import Annotated

class Cart:
    def total(self): ...

def pay(maybe: Maybe[Cart], noted: Annotated[Cart, 1], odd: Final[Cart], thing):
    maybe.total()  # <total>
    noted.total()  # <total>
    odd.total()  # <total?>
    anything.cast(Cart, thing).total()  # <total>
    convert("Cart", thing).total()  # <total>
    cast(Cart, thing).total()  # <total?>
    MagicMock().total()  # <total?>
    Wrapper(Cart()).total()  # <total?>
    Mockingbird().total()
"#;
    Fixture::new(&[("shop/pay.py", source), ("shop/compat.py", "from typing import Annotated\n")])
        .check("Cart.total", "total");
}

#[test]
fn a_star_import_gives_the_nearest_definition() {
    let fixture = Fixture::new(&[
        ("base.py", "def tax(): ...\ndef fee(): ...\n"),
        ("local.py", "from base import *\ndef tax(): ...\n"),
        ("shop.py", "from local import *\n"),
        ("pay.py", "from shop import tax, fee\ntax()  # <local>\nfee()  # <fee>\n"),
    ]);
    fixture.check("local.py:tax", "local");
    fixture.check("base.py:tax", "base");
    fixture.check("fee", "fee");
}

#[test]
fn a_long_run_of_assignments_costs_no_more_for_each() {
    check_linear("Query.step", "step", |count| {
        let run = repeated(count * 3, |_| "    q = q.step()  # <step>".into());
        vec![(
            "run.py".into(),
            format!("class Query:\n    def step(self) -> 'Query': ...\ndef run():\n    q = Query()\n{run}"),
        )]
    });
}

#[test]
fn many_star_imports_in_the_using_file_cost_no_more_for_each() {
    check_linear("part0.py:1", "first", |count| {
        let imports = repeated(count, |n| format!("from part{n} import *"));
        let calls = repeated(count, |n| format!("step{n}(step0())  # <first>"));
        let parts = (0..count).map(|n| (format!("part{n}.py"), format!("def step{n}(): ...\n")));
        parts.chain([("all.py".into(), imports + &calls)]).collect()
    });
}
