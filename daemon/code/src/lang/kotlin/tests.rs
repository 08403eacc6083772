use crate::lang::tests::Fixture;

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"
package shop

class Cart {
    fun total(): Int { return 0 }
    fun show(): Int { return total() } // <cart>
}

class Order {
    fun total(): Int { return 1 }
}
"#;
    let uses = r#"
package till

import shop.Order

fun pay(order: Order) {
    order.total() // <order>
    find().total() // <cart?> <order?>
}
"#;
    let fixture = Fixture::new(&[("cart.kt", definitions), ("checkout.kt", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}

#[test]
fn new_is_a_method_like_any_other() {
    let source = "class Carts {\n    fun new() {}\n}\nfun open(carts: Carts) {\n    carts.new() // <new>\n}\n";
    Fixture::new(&[("Carts.kt", source)]).check("Carts.new", "new");
}
