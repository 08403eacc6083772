use super::{check, check_query, edit};
use crate::support::Project;

#[test]
fn c_before_and_after_an_edit() {
    let project = Project::start().with_files(&[
        ("include/shop/cart.h", "int total(int count);\n"),
        ("src/cart.c", "#include \"shop/cart.h\"\nint total(int count) { return count; }\n"),
        ("src/report.c", "static int total(void) { return 1; }\nint report(void) { return total(); }\n"),
        ("tests/test_cart.c", "#include <shop/cart.h>\nvoid test_total(void) { total(0); } // <total> <tested>\n"),
    ]);
    check(&project, "src/cart.c:2", "total");
    check_query(&project, "tests", "src/cart.c:2", "tested");

    project.write("src/report.c", "int total(int);\nint report(void) { return total(0); } // <total>\n");
    check(&project, "src/cart.c:2", "total");
}

#[test]
fn cpp_before_and_after_an_edit() {
    let header = r#"namespace shop {
struct Cart {
    virtual int total() const;
    int total(const char *currency) const;
};
struct Order { int total() const { return 0; } };
class Gift : public Cart {}; // <heir>
}
"#;
    let bodies = r#"#include "cart.hpp"
int shop::Cart::total() const { return 0; }
int shop::Cart::total(const char *currency) const { return total(); } // <cart>
"#;
    let checkout = r#"#include "cart.hpp"
using namespace shop;
void pay(std::unique_ptr<Order> order, Gift gift) {
    order->total(); // <order>
    gift.total("EUR"); // <currency>
}
"#;
    let project =
        Project::start().with_files(&[("cart.hpp", header), ("cart.cpp", bodies), ("checkout.cpp", checkout)]);
    let check_all = || {
        check(&project, "cart.cpp:2", "cart");
        check(&project, "cart.cpp:3", "currency");
        check(&project, "Order.total", "order");
    };
    check_all();
    check_query(&project, "implementations", "cart.hpp:2", "heir");

    edit(&project, "checkout.cpp", "unique_ptr<Order>", "unique_ptr<Gift>");
    edit(&project, "checkout.cpp", "// <order>", "// <cart>");
    check_all();
}
