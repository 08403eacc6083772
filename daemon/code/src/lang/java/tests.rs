use crate::lang::tests::{Fixture, check_linear, repeated};

#[test]
fn method_references_maps_and_streams() {
    let source = r#"import java.util.*;
class Cart {
    void clear() {}
    void clear(int from) {}
    void total() {}
    Runnable clearing = this::clear; // <clear?>
    void pay(Map<String, Cart> named, List<Cart> all, java.util.function.Function<String, Cart> find) {
        named.forEach((name, cart) -> cart.total()); // <total>
        for (var entry : named.entrySet()) entry.getValue().total(); // <total>
        all.stream().findFirst().get().total(); // <total>
        find.apply("").total(); // <total>
    }
}
"#;
    let fixture = Fixture::new(&[("Cart.java", source)]);
    fixture.check("Cart.java:4:clear", "clear");
    fixture.check("Cart.total", "total");
}

#[test]
fn a_wrapper_is_known_by_its_package() {
    let shelf = "package shop;\nclass Shelf {\n    void get() {}\n    void total() {}\n}\n";
    let till = r#"package shop;
import dagger.Lazy;
import java.util.function.Supplier;
import org.odd.*;
class Till {
    void sum(Lazy<Shelf> lazy, Supplier<Shelf> supplier, List<Shelf> odd, java.util.List<Shelf> all) {
        lazy.get().total(); // <total?>
        supplier.get().total(); // <total>
        odd.get(0).total(); // <total?>
        all.get(0).total(); // <total>
    }
}
"#;
    let fixture = Fixture::new(&[("Shelf.java", shelf), ("Till.java", till)]);
    fixture.check("Shelf.total", "total");
    fixture.check("Shelf.get", "get");
}

#[test]
fn many_overloads_cost_no_more_for_each() {
    check_linear("Visitor.java:2", "first", |count| {
        let methods = repeated(count, |n| format!("void visit(N{n} node) {{}}"));
        let tag = |n| if n == 0 { "<first>" } else { "" };
        let nodes =
            repeated(count, |n| format!("class N{n} {{ void accept(Visitor v) {{ v.visit(this); }} }} // {}", tag(n)));
        let unknown =
            repeated(count, |n| format!("class U{n} {{ void f(Visitor v) {{ v.visit(find()); }} }} // <first?>"));
        vec![("Visitor.java".into(), format!("class Visitor {{\n{methods}}}\n{nodes}{unknown}"))]
    });
}

#[test]
fn many_overloads_are_told_apart_by_a_later_parameter() {
    check_linear("Visitor.java:2", "first", |count| {
        let methods = repeated(count, |n| format!("void visit(int depth, N{n} node) {{}}"));
        let tag = |n| if n == 0 { "<first>" } else { "" };
        let nodes =
            repeated(count, |n| format!("class N{n} {{ void f(Visitor v) {{ v.visit(1, this); }} }} // {}", tag(n)));
        vec![("Visitor.java".into(), format!("class Visitor {{\n{methods}}}\n{nodes}"))]
    });
}

#[test]
fn packages_overloads_and_static_imports() {
    let cart = r#"package shop.model;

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
    let order = r#"package shop.model;

public class Order {
    public int total() { return 1; }
    public Cart cart() { return new Cart(1); } // <sized>
}

class Gift extends Cart { // <heir>
    int wrap() { return total("EUR" + 1); } // <currency>
}
"#;
    let checkout = r#"package shop;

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
    let test = r#"package shop.model;

class OrderTest {
    @Test void adds() { new Order().total(); } // <order>
}
"#;
    let fixture = Fixture::new(&[
        ("src/main/java/shop/model/Cart.java", cart),
        ("src/main/java/shop/model/Order.java", order),
        ("src/main/java/shop/Checkout.java", checkout),
        ("src/test/java/shop/model/OrderTest.java", test),
    ]);
    let line = |number: u32| format!("src/main/java/shop/model/Cart.java:{number}");
    fixture.check(&line(7), "cart");
    fixture.check(&line(8), "currency");
    fixture.check(&line(6), "sized");
    fixture.check("Order.total", "order");
    fixture.check("Cart.tax", "tax");
    fixture.check_implementations(&line(3), "heir");
}

#[test]
fn calls_of_a_constructor_that_do_not_spell_its_class() {
    let cart = r#"class Cart {
    Cart(int size) { this(size, 0); } // <two>
    Cart(int size, int rate) {}
}
"#;
    let gift = r#"class Gift extends Cart {
    Gift() { super(1); } // <one>
    IntFunction<Cart> carts = Cart::new; // <one?> <two?>
    Supplier<Gift> gifts = Gift::new; // <gift>
    enum Size {
        SMALL(1); // <size>
        Size(int rank) {}
    }
    Size size = Size.SMALL; // <small>
}
"#;
    let fixture = Fixture::new(&[("Cart.java", cart), ("Gift.java", gift)]);
    fixture.check("Cart.java:2:Cart", "one");
    fixture.check("Cart.java:3:Cart", "two");
    fixture.check("Gift.java:2:Gift", "gift");
    fixture.check("Gift.java:7:Size", "size");
    fixture.check("Gift.java:6:SMALL", "small");
}

#[test]
fn a_call_through_an_interface_of_a_library_is_a_lead() {
    let source = r#"
class Job implements Runnable {
    public void run() {}
    void launch(Runnable job, Process other) {
        job.run(); // <run?>
        other.run();
    }
}
"#;
    Fixture::new(&[("Job.java", source)]).check("Job.run", "run");
}

#[test]
fn a_static_method_of_a_library_is_known_through_an_import_of_its_package() {
    let source = r#"
import java.util.*;
class Cart {
    void total() {}
    void pay(Cart cart) { Objects.requireNonNull(cart).total(); } // <total>
}
"#;
    Fixture::new(&[("Cart.java", source)]).check("Cart.total", "total");
}
