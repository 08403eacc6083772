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
from odd import Final, LazyUser, Mockingbird, Wrapper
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
    LazyUser("name").total()  # <total?>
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

#[test]
fn re_exports_aliases_and_shadowed_names() {
    let cart = r#"
class Cart:
    def total(self):
        return 0

    def copy(self):
        return self

    def show(self):
        return self.total()  # <cart>

class Gift(Cart):  # <heir>
    def wrap(self):
        return super().total()  # <cart>

class Order:
    def __init__(self, cart: "Cart"):
        self.cart = cart

    def total(self):
        return self.cart.total()  # <cart>

def tax(amount):
    return amount
"#;
    let checkout = r#"
import requests
from typing import Optional
from shop import Basket, cart as carts
from .cart import Gift, Order, tax as _tax

def pay(order: Optional[Order], baskets: list[Basket], anything):
    order.total()  # <order>
    Gift().copy().total()  # <cart>
    for basket in baskets:
        basket.total()  # <cart>
    anything.total()  # <cart?> <order?>
    getattr(order, "total")()  # <cart"> <order">
    requests.Session().total()
    Order(None)  # <init>
    _tax(1)  # <tax>
    return map(carts.tax, [])  # <tax>

def shadowed(_tax):
    thing = Order(None)  # <init>
    thing = Gift()
    thing.total()  # <cart>
    return _tax(1)
"#;
    let test = r#"
from shop.cart import Cart

class Fake:
    def total(self):
        return 1

def test_total():
    assert Cart().total() == 0  # <cart>
    assert Fake().total() == 1  # <fake>
"#;
    let fixture = Fixture::new(&[
        ("src/shop/__init__.py", "from .cart import Cart as Basket\n"),
        ("src/shop/cart.py", cart),
        ("src/shop/checkout.py", checkout),
        ("tests/test_cart.py", test),
    ]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
    fixture.check("Fake.total", "fake");
    fixture.check("Order.__init__", "init");
    fixture.check("src/shop/cart.py:tax", "tax");
    fixture.check_implementations("Cart", "heir");
}

#[test]
fn an_override_is_found_in_the_order_of_the_mro() {
    let source = r#"
class Base:
    def run(self): ...
    def start(self):
        self.run()  # <base>
class Left(Base): ...
class Right(Base):
    def run(self):  # <overrides>
        super().run()  # <base>
class Both(Left, Right): ...
Both().run()  # <right>
"#;
    let fixture = Fixture::new(&[("jobs.py", source)]);
    fixture.check("Base.run", "base");
    fixture.check("Right.run", "right");
    fixture.check_implementations("Base.run", "overrides");
}

#[test]
fn tests_of_type_narrow_until_an_assignment() {
    let source = r#"
class Cart:
    def total(self): ...
class Gift(Cart):
    def total(self): ...
class Refused(ValueError):
    def show(self): ...

def asserted(cart: Cart, gift: Gift):
    assert isinstance(cart, Gift) and isinstance(gift, Cart)
    cart.total()  # <gift>
    gift.total()  # <gift>
    [cart.total() for cart in [Cart()]]  # <cart>

def left_early(cart: Cart, error: Exception):
    if cart:
        if not isinstance(cart, Gift):
            return
        cart.total()  # <gift>
    cart.total()  # <cart>
    isinstance(error, Refused) and error.show()  # <show>
    if isinstance(error, (Refused, KeyError)):
        error.show()  # <show>
    error.show()  # <show?>

def assigned(thing):
    if isinstance(thing, str):
        thing = Cart()
        thing.total()  # <cart>
    match thing:
        case Gift() as gift:
            gift.total()  # <gift>
            thing.total()  # <gift>
"#;
    let fixture = Fixture::new(&[("shop.py", source)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Gift.total", "gift");
    fixture.check("Refused.show", "show");
}

#[test]
fn a_call_through_a_base_of_a_library_is_a_lead() {
    let source = r#"
import threading
class Worker(threading.Thread):
    def go(self):
        self.prepare()  # <prepare?>
class Packer(Worker):
    def prepare(self): ...
    def start(self): ...
def launch(thread: threading.Thread, timer: threading.Event):
    thread.start()  # <start?>
    timer.start()
"#;
    let fixture = Fixture::new(&[("work.py", source)]);
    fixture.check("Packer.prepare", "prepare");
    fixture.check("Packer.start", "start");
}

#[test]
fn tuples_of_any_length_and_lists_of_keys_keep_their_items() {
    let source = r#"
from hints import Final, Optional
from compat import Tuple
class Cart:
    def add(self): ...
class Order:
    def add(self): ...
class Orders:
    def __iter__(self) -> list[Order]: ...

def run(carts: tuple[Cart, ...], paid: dict[Cart, Order], orders: Orders, odd: Final[Optional[Cart]]):
    carts[0].add()  # <cart>
    list(paid)[0].add()  # <cart>
    sorted(paid.values())[0].add()  # <order>
    tuple(orders)[0].add()  # <order>
    odd.add()  # <cart?>

def unpack(both: Tuple[Cart, Order]):
    cart, order = both
    order.add()  # <order>
"#;
    let fixture = Fixture::new(&[("shop.py", source), ("compat.py", "from typing import Tuple\n")]);
    fixture.check("Cart.add", "cart");
    fixture.check("Order.add", "order");
}

#[test]
fn the_portions_of_a_namespace_lie_in_several_projects() {
    let user = r#"
import corp.geo
from corp import geo, maps
from corp.geo import locate
from corp.cloud import storage
import redis
locate()  # <geo>
geo.locate()  # <geo>
corp.geo.locate()  # <geo>
maps.locate()  # <maps>
corp.maps.locate()  # <maps>
storage.locate()
redis.locate()
"#;
    let locate = "def locate(): ...\n";
    let fixture = Fixture::new(&[
        ("geo/pyproject.toml", "[project]\nname = 'corp-geo'\n"),
        ("geo/src/corp/geo/__init__.py", locate),
        ("geo/redis/server.py", ""),
        ("maps/setup.py", "setup(name='corp.maps')\n"),
        ("maps/corp/maps.py", locate),
        ("apps/api/main.py", user),
    ]);
    fixture.check("geo/src/corp/geo/__init__.py:locate", "geo");
    fixture.check("maps/corp/maps.py:locate", "maps");
}

#[test]
fn each_kind_of_manifest_names_its_source_roots() {
    for (manifest, text, path) in [
        ("pyproject.toml", "[tool.setuptools.packages.find]\nwhere = ['code']", "code/corp/geo.py"),
        ("pyproject.toml", "[tool.setuptools]\npackage-dir = {'' = 'code'}", "code/corp/geo.py"),
        ("pyproject.toml", "[tool.setuptools.package-dir]\ncorp = 'code'", "code/geo.py"),
        ("pyproject.toml", "[tool.poetry]\npackages = [{include = 'corp', from = 'code'}]", "code/corp/geo.py"),
        ("pyproject.toml", "[tool.hatch.build.targets.wheel]\npackages = ['code/corp']", "code/corp/geo.py"),
        ("pyproject.toml", "[tool.hatch.build.targets.wheel]\npackages = ['src/corp']", "src/corp/geo.py"),
        ("setup.cfg", "[options]\r\npackage_dir =\r\n    =code\r\n", "code/corp/geo.py"),
        ("setup.cfg", "[options.packages.find]\nwhere = code", "code/corp/geo.py"),
        ("setup.py", "setup(package_dir={\n'corp.geo': 'code'})", "code/__init__.py"),
    ] {
        let user = "from corp.geo import locate\nlocate()  # <geo>\n";
        let (manifest, path) = (format!("geo/{manifest}"), format!("geo/{path}"));
        Fixture::new(&[(&*manifest, text), (&path, "def locate(): ...\n"), ("api/main.py", user)])
            .check("locate", "geo");
    }
}

#[test]
fn a_search_path_serves_its_own_project_and_gives_others_leads() {
    let user = |tag| format!("from corp.geo import locate\nlocate()  # {tag}\n");
    let fixture = Fixture::new(&[
        ("geo/pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['code']".into()),
        ("geo/code/corp/geo.py", "def locate(): ...\n".into()),
        ("geo/tests/test_geo.py", user("<geo>")),
        ("api/main.py", user("<geo?>")),
    ]);
    fixture.check("locate", "geo");
}

#[test]
fn a_variable_is_another_name_for_a_function_until_it_is_assigned() {
    let source = r#"
def tax(): ...
def fee(): ...
class Cart:
    def total(self): ...
    sum = total  # <total>
duty = tax  # <tax>
def pay(cart: Cart, is_late, given=tax):  # <tax>
    charge = tax  # <tax>
    charge()  # <tax>
    if is_late:
        charge = fee
    charge()  # <tax>
    charge = fee
    charge()
    given()
    add = cart.total  # <total>
    add()  # <total>
    cart.sum()  # <total>
"#;
    let fixture = Fixture::new(&[("shop.py", source), ("till.py", "from shop import duty\nduty()  # <tax>\n")]);
    fixture.check("tax", "tax");
    fixture.check("Cart.total", "total");
}

const TOTALS: &str = "class Cart:\n    def total(self): ...\nclass Order:\n    def total(self): ...\n";

#[test]
fn a_parameter_has_the_type_that_all_callers_pass() {
    let source = r#"
from shop import *
__all__ = ["show"]
def show(cart, other=None):
    cart.total()  # <cart>
    other.total()  # <order>
    deeper([cart])
def deeper(carts):
    carts[0].total()  # <cart>
class Till:
    def __init__(self, cart):
        self.cart = cart
    def ring(self, order):
        self.cart.total()  # <cart>
        order.total()  # <order>
    @classmethod
    def open(cls):
        return cls(Cart())
class Kiosk(Till):
    def __init__(self):
        Till.__init__(self, Cart())
class Stall(Till): ...
show(Cart())
show(other=Order(), cart=Cart())
till = Stall(cart=Cart())
till.ring(Order())
isinstance(till, Till) and Till.ring(Till.open(), Order())
"#;
    let fixture = Fixture::new(&[("shop.py", TOTALS), ("till.py", source)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}

#[test]
fn a_caller_that_differs_or_is_not_known_leaves_a_lead() {
    let function = "def show(cart):\n    cart.total()  # <cart?>\nshow(Cart())\n";
    let method = "    def show(self, cart):\n        cart.total()  # <cart?>\nTill().show(Cart())\n";
    let made = "class Till:\n    def __init__(self, cart):\n        cart.total()  # <cart?>\nTill(Cart())\n";
    for source in [
        format!("{function}show(Order())"),
        format!("{function}show(load())"),
        format!("{function}show(*rest)"),
        format!("{function}show(**rest)"),
        format!("{function}map(show, rest)"),
        format!("{function}load().show(1)"),
        format!("{function}run('show')"),
        format!("{function}def again(other):\n    show(other)"),
        format!("@route('/')\n{function}"),
        function.replace("(cart):", "(cart=Order()):"),
        function.replace("(cart):", "(*rest, cart=None):"),
        function.replace("show(Cart())", "    show(cart)"),
        format!("class Till(Handler):\n{method}"),
        format!("class Base:\n    def show(self, cart): ...\nclass Till(Base):\n{method}"),
        format!("class Till:\n    def run(self, name):\n        getattr(self, name)(1)\n{method}"),
        format!("{made}register(Till)"),
        format!("@register\n{made}"),
        format!("{made}class Kiosk(Till): ...\nKiosk(Order())"),
        format!("{made}class Kiosk(Till):\n    def __init__(self):\n        super().__init__(Order())"),
    ] {
        let fixture = Fixture::new(&[("shop.py", TOTALS), ("till.py", &format!("from shop import *\n{source}\n"))]);
        assert_eq!(fixture.uses("Cart.total").0.iter().filter(|it| it.ends_with(" name")).count(), 1, "{source}");
        fixture.check("Cart.total", "cart");
    }
    let test = "from till import *\ndef test_show():\n    show(Cart())\n";
    let only_tested = format!("from shop import *\n{}", function.replace("show(Cart())", ""));
    Fixture::new(&[("shop.py", TOTALS), ("till.py", &only_tested), ("tests/test_till.py", test)])
        .check("Cart.total", "cart");
}

#[test]
fn the_types_of_arguments_cost_no_more_for_each_function() {
    check_linear("Cart.total", "cart", |count| {
        let apart = repeated(count, |n| format!("def show{n}(cart):\n    cart.total()  # <cart>\nshow{n}(Cart())"));
        let chain =
            repeated(count, |n| format!("def step{n}(cart):\n    step{}(cart)\n    cart.total()  # <cart?>", n + 1));
        vec![("shop.py".into(), format!("{TOTALS}{apart}{chain}"))]
    });
}

#[test]
fn an_unknown_wrapper_gives_leads() {
    let shop = "def tax(): ...\nvat = partial(tax, 1)  # <tax>\nduty = cached(vat)\nloop = again(loop, tax)  # <tax>\n";
    let till = "from shop import duty, vat\nvat()  # <tax?>\nduty()  # <tax?>\nduty.clear()\n";
    Fixture::new(&[("shop.py", shop), ("till.py", till)]).check("tax", "tax");
}

#[test]
fn a_module_of_a_declared_namespace_hides_no_library_from_its_neighbours() {
    let user = "import random\nfrom plugs import random as own\nrandom.choice()\nown.choice()  # <choice>\n";
    let fixture = Fixture::new(&[
        ("pyproject.toml", "[tool.poetry]\npackages = [{include = 'plugs'}]"),
        ("plugs/random.py", "def choice(): ...\n"),
        ("plugs/formats/json/__init__.py", "def dumps(): ...\n"),
        ("plugs/play.py", &format!("{user}import json\njson.dumps()\n")),
    ]);
    fixture.check("choice", "choice");
    fixture.check("dumps", "dumps");
}

#[test]
fn a_stub_has_the_names_that_its_module_does_not_spell() {
    let user = "from cart_pb2 import Cart\nCart()  # <cart>\n";
    Fixture::new(&[("cart_pb2.py", "build(globals())\n"), ("cart_pb2.pyi", "class Cart: ...\n"), ("till.py", user)])
        .check("Cart", "cart");
}

#[test]
fn every_item_of_a_list_counts() {
    let source = r#"
from shop import *
def show(all):
    for it in all:
        it.total()  # <cart> <order>
show([Cart(), Order()])
for it in [Cart(), Cart(), Order()]:
    it.total()  # <cart> <order>
"#;
    let fixture = Fixture::new(&[("shop.py", TOTALS), ("till.py", source)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}

#[test]
fn an_item_that_is_not_known_may_be_anything() {
    let many = "Cart(), ".repeat(40);
    for items in ["Cart(), other".to_owned(), format!("{many}Order()")] {
        let source =
            format!("from shop import *\ndef show(other):\n  for it in [{items}]:\n    it.total()  # <order?>\n");
        Fixture::new(&[("shop.py", TOTALS), ("till.py", &source)]).check("Order.total", "order");
    }
}
