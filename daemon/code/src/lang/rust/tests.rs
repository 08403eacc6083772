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
