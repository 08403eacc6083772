use super::{check, check_query, edit};
use crate::support::Project;

const CART: &str = r#"package cart

type Priced interface{ Total() int }
type Cart struct{}
type Order struct{}

func Open() (*Cart, error) { return &Cart{}, nil }
func (c *Cart) Total() int { return 0 } // <method>
func (o Order) Total(rate int) int { return 0 }
"#;

const MAIN: &str = r#"package main

import "example.com/shop/cart"

func pay(priced cart.Priced) {
	thing, _ := cart.Open()
	thing.Total() // <cart>
	priced.Total() // <priced> <cart?>
}
"#;

#[test]
fn callers_before_and_after_an_edit() {
    let test = "package cart\n\nfunc TestOrder(t *testing.T) {\n\tOrder{}.Total(1) // <order> <tested>\n}\n";
    let project = Project::start().with_files(&[
        ("go.mod", "module example.com/shop\n"),
        ("cart/cart.go", CART),
        ("cart/cart_test.go", test),
        ("main.go", MAIN),
    ]);
    let check_all = || {
        check(&project, "Cart.Total", "cart");
        check(&project, "Order.Total", "order");
        check(&project, "Priced.Total", "priced");
    };
    check_all();
    check_query(&project, "implementations", "Priced.Total", "method");
    check_query(&project, "tests", "Order.Total", "tested");

    edit(&project, "cart/cart.go", "Open() (*Cart,", "Open() (*Order,");
    edit(&project, "main.go", "thing.Total() // <cart>", "thing.Total() // <order>");
    check_all();
}
