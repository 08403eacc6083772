use crate::lang::tests::{Fixture, check_linear, repeated};

#[test]
fn wrappers_iterators_and_blanket_traits_keep_the_receiver() {
    let source = r#"
use std::sync::{Arc, Mutex};
pub struct Cart;
impl Cart { fn total(&self) {} }
pub struct Carts;
impl Iterator for Carts { type Item = Cart; }
pub trait Audit { fn audit(&self) {} }
impl<T> Audit for T {}
pub trait Shout { fn shout(&self); }
impl Shout for str { fn shout(&self) {} }

fn run<I: IntoIterator<Item = Cart>>(shared: Arc<Mutex<Cart>>, carts: Carts, more: I, odd: web::State<Cart>, s: String) {
    shared.lock().unwrap().total(); // <cart>
    carts.filter(|cart| cart.total()); // <cart>
    for cart in more { cart.total(); } // <cart>
    store().get::<Cart>().unwrap().total(); // <cart>
    odd.total(); // <cart?>
    Cart.audit(); // <audit>
    s.shout(); // <shout?>
}
"#;
    let fixture = Fixture::new(&[("src/lib.rs", source)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Audit.audit", "audit");
    fixture.check("src/lib.rs:10:shout", "shout");
}

#[test]
fn what_a_wrapper_holds_keeps_its_methods_of_usual_names() {
    let source = r#"
use axum::Json;
pub struct Cart;
impl Cart { fn len(&self) {} }
pub struct Refused;
impl Refused { fn len(&self) {} }

fn run(boxed: Box<[Cart]>, all: Vec<Cart>, cell: RefCell<Cart>, json: Json<Cart>, paid: Result<Cart, Refused>) {
    boxed[0].len(); // <cart>
    all.len();
    all.remove(0).len(); // <cart>
    cell.get_mut().len(); // <cart>
    json.len(); // <cart>
    let Json(inner) = json;
    inner.len(); // <cart>
    for (_, cart) in all.iter().zip(boxed) { cart.len(); } // <cart>
    all.iter().fold(0, |sum, cart| cart.len()); // <cart>
    paid.map_or_else(
        |error| error.len(), // <refused>
        |cart| cart.len(), // <cart>
    );
    paid.map_err(|_| Cart).unwrap_err().len(); // <cart>
}
"#;
    let fixture = Fixture::new(&[("src/lib.rs", source)]);
    fixture.check("Cart.len", "cart");
    fixture.check("Refused.len", "refused");
}

#[test]
fn attributes_formats_and_renamed_crates_name_code() {
    let main = r#"
extern crate shop as till;
use till::LIMIT;
struct Options {
    #[arg(long, default_value_t = LIMIT)] // <limit>
    limit: u32,
}
fn main() {
    println!("at most {LIMIT:>4}"); // <limit>
    println!("{{LIMIT}}");
    assert_eq!(template(), "{LIMIT}");
    till::LIMIT; // <limit>
}
"#;
    let fixture = Fixture::new(&[
        ("Cargo.toml", "[package]\nname = \"shop\"\n"),
        ("src/lib.rs", "pub const LIMIT: u32 = 1;\n"),
        ("src/main.rs", main),
    ]);
    fixture.check("LIMIT", "limit");
}

#[test]
fn a_macro_is_followed_by_its_definition_or_its_import() {
    let source = r#"
use std::task::ready;
use odd::ok;
struct Cart;
impl Cart { fn total(&self) {} }
macro_rules! attempt {
    ($e:expr) => { match $e { Ok(value) => value, Err(error) => return Err(error) } };
}
macro_rules! tri {
    ($e:expr) => { audit($e) };
}
fn run(paid: Result<Cart, ()>, polled: std::task::Poll<Cart>) {
    attempt!(paid).total(); // <total>
    ready!(polled).total(); // <total>
    vec![Cart][0].total(); // <total>
    tri!(paid).total(); // <total?>
    ok!(paid).total(); // <total?>
}
"#;
    Fixture::new(&[("src/lib.rs", source)]).check("Cart.total", "total");
}

#[test]
fn a_wrapper_is_known_by_its_crate() {
    let source = r#"
struct Cart;
impl Cart { fn total(&self) {} }
mod standard {
    use std::cell::*;
    fn run(cart: Ref<super::Cart>, all: std::collections::HashSet<super::Cart>) {
        cart.total(); // <total>
        all.iter().for_each(|cart| cart.total()); // <total>
    }
}
mod other {
    use engine::prelude::*;
    fn run(cart: Ref<super::Cart>, bits: engine::Bitset<super::Cart>, paid: engine::Outcome<super::Cart>) {
        cart.total(); // <total?>
        bits.get(0).unwrap().total(); // <total?>
        paid?.total(); // <total>
    }
}
"#;
    Fixture::new(&[("src/lib.rs", source)]).check("Cart.total", "total");
}

#[test]
fn many_namesakes_cost_no_more_for_each() {
    let tag = |n| if n == 0 { "<first>" } else { "" };
    check_linear("S0.new", "first", |count| {
        let item = |n| {
            format!(
                "struct S{n};\nimpl S{n} {{ fn new() {{}} }}\nfn f{n}() {{ Vec::new(); S{n}::new(); }} // {}",
                tag(n)
            )
        };
        vec![("src/lib.rs".into(), repeated(count, item))]
    });
    check_linear("S0.run", "first", |count| {
        let item = |n| {
            format!(
                "struct S{n};\nimpl Job for S{n} {{ fn run(&self) {{}} }}\nfn f{n}(s: S{n}) {{ s.run(); }} // {}",
                tag(n)
            )
        };
        vec![("src/lib.rs".into(), format!("trait Job {{ fn run(&self); }}\n{}", repeated(count, item)))]
    });
    check_linear("src/lib.rs:3:from", "first", |count| {
        let item = |n| {
            format!(
                "struct S{n};\nimpl From<S{n}> for Error {{ fn from(s: S{n}) {{}} }}\nfn f{n}(s: S{n}) {{ Error::from(s); }} // {}",
                tag(n)
            )
        };
        vec![("src/lib.rs".into(), format!("struct Error;\n{}", repeated(count, item)))]
    });
}

#[test]
fn a_root_that_passes_on_modules_which_import_it_costs_no_more_for_each() {
    check_linear("step0", "first", |count| {
        let modules = repeated(count, |n| format!("mod part{n};\npub use part{n}::*;"));
        let calls = repeated(count, |_| "step0(); // <first>".into());
        let part = |n| format!("use crate::*;\npub fn step{n}() {{\nstep0(); // <first>\n}}\n");
        let parts = (0..count).map(|n| (format!("src/part{n}.rs"), part(n)));
        parts.chain([("src/lib.rs".into(), format!("{modules}fn all() {{\n{calls}}}\n"))]).collect()
    });
}

#[test]
fn modules_re_exports_traits_and_other_crates() {
    let lib = r#"
mod cart;
pub mod checkout;

pub use cart::{Cart as Basket, tax};

pub trait Priced {
    fn price(&self) -> u32;
    fn doubled(&self) -> u32 {
        self.price() * 2 // <priced>
    }
}
"#;
    let cart = r#"
#[derive(Clone, Default)]
pub struct Cart { pub total: u32 }
pub struct Order(pub Cart);

impl Cart {
    pub fn open() -> Result<Self, ()> { Ok(Self::default()) }
    pub fn total(&self) -> u32 { self.total }
}

impl Order {
    pub fn total(&self) -> u32 { self.0.total() } // <cart>
}

impl crate::Priced for Cart { // <impl>
    fn price(&self) -> u32 { tax(self.total()) } // <cart> <tax> <price>
}

pub fn tax(amount: u32) -> u32 { amount }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_empty() {
        assert_eq!(Cart::default().total(), 0); // <cart>
    }
}
"#;
    let checkout = r#"
use std::sync::Arc;
use crate::{Basket, Priced, cart::Order};

pub fn pay(orders: &[Arc<Order>], priced: &dyn Priced, meter: metrics::Meter) -> Result<(), ()> {
    let thing = Basket::open()?;
    println!("{}", thing.clone().total()); // <cart>
    thing.doubled(); // <doubled>
    if let Some(thing) = orders.first() {
        thing.total(); // <order>
    }
    orders.iter().map(|order| order.total()); // <order>
    [1].map(super::tax); // <tax>
    priced.price(); // <priced>
    meter.total();
    plugins::load("total") // <cart"> <order">
        .total(); // <cart?> <order?>
    Ok(())
}
"#;
    let fixture = Fixture::new(&[
        ("shop/Cargo.toml", "[package]\nname = \"my-shop\"\n"),
        ("shop/src/lib.rs", lib),
        ("shop/src/cart.rs", cart),
        ("shop/src/checkout.rs", checkout),
        (
            "till/src/main.rs",
            "use my_shop::tax as vat;\nfn tax() {}\nfn main() {\n    vat(1); // <tax>\n    tax();\n}\n",
        ),
    ]);
    fixture.check("shop/src/cart.rs:8:total", "cart");
    fixture.check("Order.total", "order");
    fixture.check("shop/src/cart.rs:tax", "tax");
    fixture.check("Priced.price", "priced");
    fixture.check("doubled", "doubled");
    fixture.check_implementations("Priced", "impl");
    fixture.check_implementations("Priced.price", "price");
}

#[test]
fn a_call_through_a_trait_of_a_library_is_a_lead() {
    let source = r#"
struct Carts;
impl Iterator for Carts { fn next(&mut self) {} }
fn first(carts: Box<dyn Iterator<Item = u8>>, bytes: Vec<u8>) {
    carts.next(); // <next?>
    bytes.iter().next();
}
"#;
    Fixture::new(&[("src/lib.rs", source)]).check("src/lib.rs:3:next", "next");
}

#[test]
fn an_unknown_wrapper_gives_leads_however_it_is_made_or_nested() {
    let source = r#"
use engine::{Arc, Lazy, Parsed, Task, Wrapper};
struct Cart;
impl Cart { fn len(&self) {} }

async fn run(nested: Arc<Box<Cart>>, task: Task<Option<Cart>>, parsed: Parsed<Cart, u8>, cart: Cart) {
    Arc::new(Cart).len(); // <len?>
    Arc::new(Box::new(Cart)).len(); // <len?>
    Lazy::new(|| Cart).len(); // <len?>
    Wrapper(Cart).len(); // <len?>
    nested.len(); // <len?>
    task.await?.len(); // <len?>
    parsed?.len(); // <len?>
    if let Ok(first) = parsed { first.len(); } // <len?>
    Wrapper::new(1).len();
    std::io::BufReader::new(cart).len();
    Option::Some(Cart).unwrap().len(); // <len>
    Clone::clone(&cart).len(); // <len>
}
"#;
    Fixture::new(&[("src/lib.rs", source)]).check("Cart.len", "len");
}
