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
