use crate::lang::tests::Fixture;

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"
namespace Shop;
class Cart {
    public int total() { return 0; }
    int show() { return total(); } // <cart>
}
class Order { public int total() { return 1; } }
"#;
    let uses = r#"
using Shop;
class Checkout {
    void pay(Order order, dynamic anything) {
        order.total(); // <order>
        var cart = new Cart();
        cart.total(); // <cart>
        anything.total(); // <cart?> <order?>
    }
}
"#;
    let fixture = Fixture::new(&[("cart.cs", definitions), ("checkout.cs", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}
