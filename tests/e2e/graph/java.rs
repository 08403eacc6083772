use super::{check, check_query, edit};
use crate::support::Project;

const CART: &str = r#"package shop.model;

public class Cart {
    private int total;
    public Cart() {}
    public Cart(int total) { this.total = total; }
    public int total() { return total; }
    public int total(String currency) { return total(); } // <cart>
    public int total(Order order) { return order.total(); } // <order>
    public static int tax(int amount) { return amount; }
}
"#;

const ORDER: &str = r#"package shop.model;

public class Order {
    public int total() { return 1; }
    public Cart cart() { return new Cart(1); } // <sized>
}

class Gift extends Cart { // <heir>
    int wrap() { return total("EUR" + 1); } // <currency>
}
"#;

const CHECKOUT: &str = r#"package shop;

import java.util.List;
import org.metrics.Meter;
import shop.model.*;
import static shop.model.Cart.tax;

class Checkout {
    private Order order;

    void pay(List<Cart> carts, Meter meter) throws Exception {
        order.total(); // <order>
        var thing = this.order.cart();
        thing.total(); // <cart>
        carts.get(0).total("EUR"); // <currency>
        carts.forEach(cart -> cart.total(order));
        new Cart();
        tax(1); // <tax>
        carts.stream().map(Cart::tax); // <tax>
        meter.total();
        meter.find("total") // <cart"> <order"> <currency">
            .total(); // <cart?> <order?> <currency?>
    }
}
"#;

const TEST: &str = r#"package shop.model;

class OrderTest {
    @Test void adds() { new Order().total(); } // <order> <tested>
}
"#;

#[test]
fn callers_before_and_after_an_edit() {
    let cart = "src/main/java/shop/model/Cart.java";
    let project = Project::start().with_files(&[
        (cart, CART),
        ("src/main/java/shop/model/Order.java", ORDER),
        ("src/main/java/shop/Checkout.java", CHECKOUT),
        ("src/test/java/shop/model/OrderTest.java", TEST),
    ]);
    let check_all = || {
        check(&project, &format!("{cart}:7"), "cart");
        check(&project, &format!("{cart}:8"), "currency");
        check(&project, &format!("{cart}:6"), "sized");
        check(&project, "Order.total", "order");
        check(&project, "Cart.tax", "tax");
    };
    check_all();
    check_query(&project, "implementations", &format!("{cart}:3"), "heir");
    check_query(&project, "tests", "Order.total", "tested");

    edit(&project, "src/main/java/shop/model/Order.java", "public Cart cart()", "public Order cart()");
    edit(&project, "src/main/java/shop/Checkout.java", "thing.total(); // <cart>", "thing.total(); // <order>");
    check_all();
}
