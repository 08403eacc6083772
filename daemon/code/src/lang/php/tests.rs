use crate::lang::tests::Fixture;

#[test]
fn calls_are_followed_by_scope_and_name() {
    let definitions = r#"<?php
namespace Shop;
class Cart {
    function total() { return 0; }
    function show() { return $this->total(); } // <cart>
}
class Order { function total() { return 1; } }
"#;
    let uses = r#"<?php
use Shop\Order;
function pay(Order $order, $anything) {
    $order->total(); // <order>
    $anything->total(); // <cart?> <order?>
}
"#;
    let fixture = Fixture::new(&[("cart.php", definitions), ("checkout.php", uses)]);
    fixture.check("Cart.total", "cart");
    fixture.check("Order.total", "order");
}

#[test]
fn new_is_a_method_like_any_other() {
    let source = "<?php\nclass Carts { static function new() {} }\nCarts::new(); // <new>\n";
    Fixture::new(&[("carts.php", source)]).check("Carts.new", "new");
}
