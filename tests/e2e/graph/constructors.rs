//! Calls of a constructor that do not spell its class.

use super::check;
use crate::support::{Json, Project};

#[test]
fn java() {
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
    let project = Project::start().with_files(&[("Cart.java", cart), ("Gift.java", gift)]);
    check(&project, "Cart.java:2:Cart", "one");
    check(&project, "Cart.java:3:Cart", "two");
    check(&project, "Gift.java:2:Gift", "gift");
    check(&project, "Gift.java:7:Size", "size");
    check(&project, "Gift.java:6:SMALL", "small");
    assert_eq!(project.json(&["graph", "callees", "Gift.java:2:Gift"]).column("edges", "evidence"), ["scoped"]);
}
