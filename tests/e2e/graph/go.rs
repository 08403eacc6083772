use super::{check, check_query, edit};
use crate::support::{Json, Project};

const CART: &str = r#"package cart

type Priced interface {
	Total() int
}

type Cart struct{} // <heir>
type Gift struct{ *Cart }
type Order struct{ Carts map[string]*Cart }

func Open() (*Cart, error) { return &Cart{}, nil }

func Total() int { return 0 }
"#;

const TOTALS: &str = r#"package cart

func (c *Cart) Total() int { return Total() } // <free> <method>

func (o Order) Total(rate int) int {
	for _, c := range o.Carts {
		c.Total() // <cart>
	}
	return 0
}
"#;

const MAIN: &str = r#"package main

import (
	carts "example.com/shop/cart"
	"example.org/metrics"
)

func pay(priced carts.Priced, meter *metrics.Meter) {
	thing, _ := carts.Open()
	thing.Total() // <cart>
	carts.Gift{}.Total() // <cart>
	carts.Order{}.Total(1) // <order>
	carts.Total() // <free>
	priced.Total() // <priced> <cart?>
	meter.Total()
	metrics.Lookup("Total"). // <cart"> <order"> <free"> <priced">
		Total() // <cart?> <order?> <priced?>
}
"#;

#[test]
fn callers_before_and_after_an_edit() {
    let project = Project::start().with_files(&[
        ("go.mod", "module example.com/shop\n"),
        ("cart/cart.go", CART),
        ("cart/totals.go", TOTALS),
        (
            "cart/cart_test.go",
            "package cart\n\nfunc TestOrder(t *testing.T) {\n\tOrder{}.Total(1) // <order> <tested>\n}\n",
        ),
        ("main.go", MAIN),
    ]);
    let check_all = || {
        check(&project, "cart/totals.go:3", "cart");
        check(&project, "Order.Total", "order");
        check(&project, "Priced.Total", "priced");
        check(&project, "cart/cart.go:13", "free");
    };
    check_all();
    check_query(&project, "implementations", "Priced", "heir");
    check_query(&project, "implementations", "Priced.Total", "method");
    check_query(&project, "tests", "Order.Total", "tested");

    edit(&project, "cart/cart.go", "Open() (*Cart,", "Open() (*Order,");
    edit(&project, "main.go", "thing.Total() // <cart>", "thing.Total() // <order>");
    check_all();
}

#[test]
fn generic_functions_are_called_however_they_parse() {
    let source = r#"package sums

func Sum[T any](all ...T) {}

func use(size Size) {
	Sum[int](1) // <sum>
	Sum[Size](size) // <sum>
	Sum[Size](size, size) // <sum>
	Sum(1) // <sum>
}
"#;
    let project = Project::start().with_files(&[("sums.go", source)]);
    check(&project, "Sum", "sum");
    assert_eq!(project.json(&["graph", "callers", "Sum"]).column("edges", "kind"), ["call"; 4]);
}
