use crate::lang::tests::Fixture;

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"
class Cart {
    func total() -> Int { return 0 }
}
extension Cart {
    func show() -> Int { return total() } // <cart>
}
struct Order {
    func total() -> Int { return 1 }
}
"#;
    let uses = r#"
func pay(order: Order) {
    order.total() // <order>
    let cart = Cart()
    cart.total() // <cart>
    find().total() // <cart?> <order?>
}
"#;
    let fixture = Fixture::new(&[("cart.swift", definitions), ("checkout.swift", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}
