use super::{check, check_query, edit};
use crate::support::Project;

const LIB: &str = r#"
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

const CART: &str = r#"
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
        assert_eq!(Cart::default().total(), 0); // <cart> <tested>
    }
}
"#;

const CHECKOUT: &str = r#"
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

#[test]
fn callers_before_and_after_an_edit() {
    let project = Project::start().with_files(&[
        ("shop/Cargo.toml", "[package]\nname = \"my-shop\"\n"),
        ("shop/src/lib.rs", LIB),
        ("shop/src/cart.rs", CART),
        ("shop/src/checkout.rs", CHECKOUT),
        (
            "till/src/main.rs",
            "use my_shop::tax as vat;\nfn tax() {}\nfn main() {\n    vat(1); // <tax>\n    tax();\n}\n",
        ),
    ]);
    let check_all = || {
        check(&project, "shop/src/cart.rs:8:total", "cart");
        check(&project, "Order.total", "order");
        check(&project, "shop/src/cart.rs:tax", "tax");
        check(&project, "Priced.price", "priced");
        check(&project, "doubled", "doubled");
    };
    check_all();
    check_query(&project, "implementations", "Priced", "impl");
    check_query(&project, "implementations", "Priced.price", "price");
    check_query(&project, "tests", "shop/src/cart.rs:8:total", "tested");

    edit(&project, "shop/src/checkout.rs", "Arc<Order>", "Box<Basket>");
    edit(&project, "shop/src/checkout.rs", "; // <order>", "; // <cart>");
    check_all();
}
