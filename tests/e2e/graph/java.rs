use super::{check, check_query, edit};
use crate::support::{Json, Project};

const ORDER: &str = r#"class Order {
    int total() { return 1; }
    Cart cart() { return new Cart(1); }
}
"#;

const GIFT: &str = r#"class Gift extends Cart { // <heir>
    Gift() { super(1); }
    void pay(Order order) {
        var thing = order.cart();
        thing.total(); // <cart>
    }
}
"#;

#[test]
fn callers_before_and_after_an_edit() {
    let test = "class OrderTest {\n    @Test void adds() { new Order().total(); } // <order> <tested>\n}\n";
    let project = Project::start().with_files(&[
        ("Cart.java", "class Cart {\n    Cart(int size) {}\n    int total() { return 0; }\n}\n"),
        ("Order.java", ORDER),
        ("Gift.java", GIFT),
        ("OrderTest.java", test),
    ]);
    let check_all = || {
        check(&project, "Cart.total", "cart");
        check(&project, "Order.total", "order");
    };
    check_all();
    check_query(&project, "implementations", "Cart.java:1", "heir");
    check_query(&project, "tests", "Order.total", "tested");
    assert_eq!(project.json(&["graph", "callees", "Gift.java:2:Gift"]).column("edges", "evidence"), ["scoped"]);

    edit(&project, "Order.java", "Cart cart()", "Order cart()");
    edit(&project, "Gift.java", "// <cart>", "// <order>");
    check_all();
}
