use super::{check, check_query, edit};
use crate::support::Project;

const CART_C: &str = r#"#include "shop/cart.h"

static int clamp(int amount) { return amount; }

int total(struct cart *cart) {
    return clamp(cart->count); // <clamp> <count>
}

const struct ops cart_ops = {
    .total = total, // <total> <slot>
};
"#;

const CHECKOUT_C: &str = r#"#include <shop/cart.h>

static int clamp(int amount) { return 0; }

int pay(cart_t *cart, struct ops *ops) {
    total(cart); // <total>
    ops->total(cart); // <slot>
    dlsym(0, "total"); // <total"> <slot">
    return clamp(TWICE(cart[1].count)); // <twice> <count>
}
"#;

const CART_H: &str = r#"
#define TWICE(x) ((x) * 2)
typedef struct cart { int count; } cart_t;
struct order { int count; };
struct ops { int (*total)(struct cart *); };
int total(struct cart *cart);
"#;

#[test]
fn c_before_and_after_an_edit() {
    let project = Project::start().with_files(&[
        ("include/shop/cart.h", CART_H),
        ("src/cart.c", CART_C),
        ("src/checkout.c", CHECKOUT_C),
        ("src/report.c", "static int total(void) { return 1; }\nint report(void) { return total(); }\n"),
        ("tests/test_cart.c", "#include <shop/cart.h>\nvoid test_total(void) { total(0); } // <total> <tested>\n"),
    ]);
    let check_all = || {
        check(&project, "src/cart.c:5", "total");
        check(&project, "src/cart.c:clamp", "clamp");
        check(&project, "ops.total", "slot");
        check(&project, "include/shop/cart.h:3:count", "count");
        check(&project, "TWICE", "twice");
    };
    check_all();
    check_query(&project, "tests", "src/cart.c:5", "tested");

    project.write("src/report.c", "int total(struct cart *);\nint report(void) { return total(0); } // <total>\n");
    check_all();
}

const CART_HPP: &str = r#"#pragma once
namespace shop {
class Cart {
public:
    Cart(int size);
    virtual int total() const;
    int total(const char *currency, int rate = 1) const;
};
struct Order {
    int total() const { return cart.total(); } // <cart>
    Cart cart;
};
class Gift : public Cart { // <heir>
    int wrap() { return total("EUR"); } // <currency>
};
namespace detail { int tax(int amount); }
}
"#;

const CART_CPP: &str = r#"#include "cart.hpp"
namespace shop {
Cart::Cart(int size) {}
int Cart::total() const { return detail::tax(1); } // <tax>
int Cart::total(const char *currency, int rate) const { return total(); } // <cart>
int detail::tax(int amount) { return amount; }
}
"#;

const CHECKOUT_CPP: &str = r#"#include "cart.hpp"
using namespace shop;
int tax(int amount, int rate) { return 0; }

template <typename T> void pay(std::unique_ptr<Order> order, std::vector<Cart> &carts, T anything, std::ios meter) {
    order->total(); // <order>
    for (auto &cart : carts) cart.total("EUR"); // <currency>
    Cart local(1); // <made>
    local.total(); // <cart>
    shop::detail::tax(1); // <tax>
    tax(1, 2);
    meter.total();
    anything.total(); // <cart?> <order?> <currency?>
}
"#;

#[test]
fn cpp_before_and_after_an_edit() {
    let project = Project::start().with_files(&[
        ("cart.hpp", CART_HPP),
        ("cart.cpp", CART_CPP),
        ("checkout.cpp", CHECKOUT_CPP),
        (
            "tests/order_test.cpp",
            "#include \"../cart.hpp\"\nvoid adds(shop::Order o) { o.total(); } // <order> <tested>\n",
        ),
    ]);
    let check_all = || {
        check(&project, "cart.cpp:4", "cart");
        check(&project, "cart.cpp:5", "currency");
        check(&project, "cart.cpp:3", "made");
        check(&project, "cart.cpp:6", "tax");
        check(&project, "Order.total", "order");
    };
    check_all();
    check_query(&project, "implementations", "cart.hpp:3", "heir");

    edit(&project, "checkout.cpp", "unique_ptr<Order>", "unique_ptr<Gift>");
    edit(&project, "checkout.cpp", "order->total(); // <order>", "order->total(); // <cart>");
    check_all();
}
