use crate::lang::tests::{Fixture, check_linear, repeated};

#[test]
fn a_field_is_used_by_a_shorthand_and_in_the_arguments_of_a_macro() {
    let source = r#"
pub struct Cart { pub total: u32 }
fn run(total: u32) {
    Cart { total }; // <total>
    vec![Cart { total }]; // <total>
    assert_eq!(first(), Cart { total: 1 }); // <total>
    assert!(if total == MAX { total } else { 0 } > 1);
}
"#;
    Fixture::new(&[("src/lib.rs", source)]).check("Cart.total", "total");
}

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

#[test]
fn a_dependency_goes_by_the_name_that_its_user_gives_it() {
    let workspace = "[workspace.dependencies]\nunits = { package = 'loom-units', path = 'measure' }\n";
    let weave = r#"
[package]
name = "weave"
[dependencies]
units.workspace = true
old = { package = "loom-units", version = "1" }
locks = { package = "parking_lot", version = "1" }
[target.'cfg(unix)'.dev-dependencies]
own-units = { package = "loom-units", path = "../measure" }
"#;
    let cloth = r#"
use own_units::Ell;
fn cut(held: locks::Mutex<Ell>) {
    units::ell(); // <ell>
    own_units::ell(); // <ell>
    old::ell();
    held.lock().halve(); // <halve>
}
"#;
    let fixture = Fixture::new(&[
        ("Cargo.toml", workspace),
        ("measure/Cargo.toml", "[package]\nname = 'loom-units'\n"),
        ("measure/src/lib.rs", "pub fn ell() {}\npub struct Ell;\nimpl Ell { pub fn halve(&self) {} }\n"),
        ("weave/Cargo.toml", weave),
        ("weave/src/lib.rs", cloth),
        ("dye/Cargo.toml", "[package]\nname = 'dye'\n[dependencies]\nunits = '1'\n"),
        ("dye/src/lib.rs", "fn mix() { units::ell(); }\n"),
    ]);
    fixture.check("ell", "ell");
    fixture.check("halve", "halve");
}

#[test]
fn an_attribute_says_where_the_file_of_a_module_is() {
    let motor = r#"
#[path = "hw/brass.rs"]
/// Lets the water in.
#[allow(dead_code)]
pub mod valve;
#[cfg_attr(unix, path = "hw/unix.rs")]
pub mod port;
mod inner { #[path = "deep.rs"] pub mod pipe; }
#[path = "hw"]
mod parts { pub mod unix; }
pub fn stop() {
    valve::open(); // <brass>
    port::open(); // <unix> <port>
    inner::pipe::open(); // <deep>
    parts::unix::open(); // <unix>
}
"#;
    let open = "pub fn open() {}\n";
    let fixture = Fixture::new(&[
        ("src/lib.rs", "pub mod motor;\nfn start() {}\n"),
        ("src/motor.rs", motor),
        ("src/motor/valve.rs", open),
        ("src/motor/port.rs", open),
        ("src/motor/inner/deep.rs", open),
        ("src/hw/unix.rs", open),
        ("src/hw/brass.rs", "mod seal;\npub fn open() {\n    super::stop(); // <stop>\n}\n"),
        ("src/hw/seal.rs", "fn press() {\n    super::open(); // <brass>\n    crate::start(); // <start>\n}\n"),
    ]);
    fixture.check("src/hw/brass.rs:open", "brass");
    fixture.check("src/motor/valve.rs:open", "undeclared");
    fixture.check("src/hw/unix.rs:open", "unix");
    fixture.check("src/motor/port.rs:open", "port");
    fixture.check("src/motor/inner/deep.rs:open", "deep");
    fixture.check("stop", "stop");
    fixture.check("start", "start");
}

#[test]
fn files_that_name_each_other_by_their_paths_have_no_crate() {
    let file = |other| format!("#[path = \"{other}.rs\"] mod other;\nfn run() {{ crate::missing(); }}\n");
    let fixture = Fixture::new(&[("a.rs", file("b")), ("b.rs", file("a")), ("c.rs", "fn missing() {}".into())]);
    assert!(fixture.uses("missing").0.iter().all(|line| line.ends_with(" name")));
}

#[test]
fn a_name_that_a_macro_binds_is_no_function() {
    let source = r#"
struct Cart;
impl Cart { fn total(&self) {} }
struct Boxed { next: Cart }
fn next() {}
async fn fetch() -> Option<Cart> {}
async fn run(carts: Vec<Cart>, boxed: Boxed) {
    tokio::select! {
        biased;
        Some(next) = fetch(), if ready() => next.total(), // <total>
        next = next() => { drop(next) } // <next>
        _ = wait() => next(), // <next>
        mut next = wait() => if ready() { drop(next) } else { drop(next) }
        (_, next) = wait() => drop(next),
        else => next(), // <next>
    }
    select! { recv(orders) -> next => drop(next), default => () }
    assert!(matches!(fetch(), Some(next) | Other { field: next, .. } if next.is_new()));
    assert!(matches!(fetch(), None if next())); // <next>
    all!(move |(next, _)| next.is_new(), 1);
    all!(|next| 1, next()); // <next>
    all!(1 | next() | 2); // <next>
    run! { for next in carts { next.total(); } } // <total>
    run! { if let Boxed { next } = boxed { next.total() } } // <total>
    run! { if let Some(next) = fetch() {} else { next() } } // <next>
    run! { match fetch() { Some(next) => next.total(), None => () } } // <total>
    run! { match fetch() { Some(next) => (), None => next() } } // <next>
    run! { let (next, _): (u8, u8) = pair(); drop(next); }
    run! { let next = || next(); } // <next>
    map! { next => 1 } // <next>
    with!(boxed, mut next => { drop(next) });
    each!(next in carts => drop(next));
    with!(next => drop(next), next()); // <next>
}
#[instrument(fields(id = next.id))]
fn traced(Json(next): Json<Order>) {}
#[guarded(by = next)] // <next>
fn guarded(order: Order) {}
macro_rules! make { () => { fn made(next: u8) { drop(next) } } }
"#;
    let fixture = Fixture::new(&[("src/lib.rs", source)]);
    fixture.check("src/lib.rs:5:next", "next");
    fixture.check("Cart.total", "total");
}

#[test]
fn odd_tokens_in_a_macro_lose_no_call() {
    for odd in ["let a = ", "for a in ", "|a| ", "match ", "if let a = ", "fn a() ", "let a = if let b = "] {
        let source = format!("fn last() {{}}\nfn run() {{ odd!({} last() {{}}); }} // <last>\n", odd.repeat(3_000));
        Fixture::new(&[("src/lib.rs", source)]).check("last", "last");
    }
}

#[test]
fn a_name_that_the_root_gives_to_a_crate_is_known_in_all_its_modules() {
    let fixture = Fixture::new(&[
        ("measure/Cargo.toml", "[package]\nname = 'loom-units'\n"),
        ("measure/src/lib.rs", "pub fn ell() {}\n"),
        ("weave/src/lib.rs", "extern crate loom_units as units;\nmod cloth;\n"),
        ("weave/src/cloth.rs", "fn cut() {\n    units::ell(); // <ell>\n}\n"),
        ("dye/src/lib.rs", "fn mix() { units::ell(); }\n"),
    ]);
    fixture.check("ell", "ell");
}

#[test]
fn a_parameter_of_a_property_test_is_no_function() {
    let source = "fn size() {}\nfn check() {}
        proptest! {
            #[test]
            fn holds(size in 0..9, other in any::<u8>()) {
                check(size); // <check>
            }
        }";
    let fixture = Fixture::new(&[("src/lib.rs", source)]);
    fixture.check("size", "none");
    fixture.check("check", "check");
}
