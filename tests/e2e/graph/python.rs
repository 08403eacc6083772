use super::{check, check_query, edit, marked};
use crate::support::{Json, Project};

const CART: &str = r#"
class Cart:
    def total(self):
        return 0

class Gift(Cart): ...  # <heir>

class Order:
    def total(self):
        return Cart().total()  # <cart>

def tax(amount):
    return amount
"#;

const CHECKOUT: &str = r#"
from shop import Basket
from .cart import Gift, Order, tax as _tax

def pay(order: Order, basket: Basket, anything):
    order.total()  # <order>
    basket.total()  # <cart>
    anything.total()  # <cart?> <order?>
    getattr(order, "total")()  # <cart"> <order">
    _tax(1)  # <tax>
    return map(_tax, [])  # <tax>
"#;

const TEST: &str =
    "from shop.cart import Cart\n\ndef test_total():\n    assert Cart().total() == 0  # <cart> <tested>\n";

fn shop() -> Project {
    Project::start().with_files(&[
        ("src/shop/__init__.py", "from .cart import Cart as Basket\n"),
        ("src/shop/cart.py", CART),
        ("src/shop/checkout.py", CHECKOUT),
        ("tests/test_cart.py", TEST),
    ])
}

#[test]
fn callers_before_and_after_an_edit() {
    let project = shop();
    let check_all = || {
        check(&project, "Cart.total", "cart");
        check(&project, "Order.total", "order");
        check(&project, "src/shop/cart.py:tax", "tax");
    };
    check_all();
    check_query(&project, "implementations", "Cart", "heir");
    check_query(&project, "tests", "Cart.total", "tested");

    // The re-export now names another class, which moves a call in a file that did not change.
    project.write("src/shop/__init__.py", "from .cart import Order as Basket\n");
    let callers = project.text(&["graph", "callers", "Order.total"]);
    assert!(callers.contains("7: basket.total()  # <cart>  [scoped]"), "{callers}");
    edit(&project, "src/shop/checkout.py", "basket.total()  # <cart>", "basket.total()  # <order>");
    check_all();
}

#[test]
fn the_sources_of_an_answer_hold_the_callers_before_and_after_an_edit() {
    let project = shop();
    let check_sources = |symbol: &str, tag: &str| {
        let answer = project.json(&["ask", &format!("What would break if I changed {symbol}?")]);
        assert_eq!(answer["sources"][0]["symbol"], symbol);
        let mut shown = Vec::new();
        for source in answer.list("sources") {
            let path = source["path"].as_str().unwrap();
            let [first, last] = ["start_line", "end_line"].map(|field| source[field].as_u64().unwrap() as usize);
            let file = std::fs::read_to_string(project.path(path)).unwrap();
            assert_eq!(source["text"], file.lines().collect::<Vec<_>>()[first - 1..last].join("\n"));
            shown.extend((first..=last).map(|line| format!("{path}:{line} ")));
        }
        let known = marked(&project, tag);
        let missing: Vec<_> = known.iter().filter(|it| !shown.iter().any(|place| it.starts_with(place))).collect();
        assert!(!known.is_empty() && missing.is_empty(), "{missing:?} in {answer:#}");
    };
    let check_all = || {
        [("Cart.total", "cart"), ("Order.total", "order"), ("tax", "tax")]
            .map(|(symbol, tag)| check_sources(symbol, tag))
    };
    check_all();
    edit(&project, "src/shop/cart.py", "class Cart:", "import os\n\n\nclass Cart:");
    edit(
        &project,
        "src/shop/checkout.py",
        "def pay(",
        "def refund(gift: Gift):\n    return gift.total()  # <cart>\n\ndef pay(",
    );
    edit(&project, "src/shop/checkout.py", "    _tax(1)  # <tax>\n", "");
    check_all();
}

#[test]
fn a_call_of_a_base_is_a_lead_to_its_override_unless_it_is_on_super() {
    let source = r#"
class Base:
    def run(self): ...
    def start(self):
        self.run()  # <base> <right?>
class Right(Base):
    def run(self):  # <overrides>
        super().run()  # <base>

def launch(job: Base, thing):
    if isinstance(job, Right):
        job.run()  # <right>
        [job.run() for job in [Base()]]  # <base> <right?>
    job.run()  # <base> <right?>
    thing = Base()
    thing.run()  # <base> <right?>
"#;
    let project = Project::start().with_files(&[("jobs.py", source)]);
    check(&project, "Base.run", "base");
    check(&project, "Right.run", "right");
    check_query(&project, "implementations", "Base.run", "overrides");
}
