use super::{check, check_query, edit};
use crate::support::Project;

const CART: &str = r#"
pub struct Cart;
pub struct Order;
impl Cart { pub fn total(&self) {} }
impl Order { pub fn total(&self) {} }
impl crate::Priced for Cart {} // <impl>

#[cfg(test)]
mod tests {
    #[test]
    fn starts_empty() {
        super::Cart.total(); // <cart> <tested>
    }
}
"#;

const LIB: &str = r#"
mod cart;
pub use cart::{Cart as Basket, Order};
pub trait Priced {}

pub fn pay(orders: &[std::sync::Arc<Order>]) {
    if let Some(thing) = orders.first() { thing.total(); } // <order>
    orders.iter().map(|order| order.total()); // <order>
}
"#;

#[test]
fn callers_before_and_after_an_edit() {
    let project = Project::start().with_files(&[("src/lib.rs", LIB), ("src/cart.rs", CART)]);
    let check_all = || {
        check(&project, "Cart.total", "cart");
        check(&project, "Order.total", "order");
    };
    check_all();
    check_query(&project, "implementations", "Priced", "impl");
    check_query(&project, "tests", "Cart.total", "tested");

    edit(&project, "src/lib.rs", "std::sync::Arc<Order>", "Box<Basket>");
    edit(&project, "src/lib.rs", "// <order>", "// <cart>");
    check_all();
}
