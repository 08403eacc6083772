use crate::lang::tests::Fixture;
use crate::model::EdgeKind;

#[test]
fn channels_map_keys_and_a_package_that_is_not_named_after_its_folder() {
    let main = r#"package main

import "example.com/shop/v"

func pay(queue chan *carts.Cart, seen map[*carts.Cart]bool) {
	for cart := range queue { cart.Total() } // <cart>
	for cart := range seen { cart.Total() } // <cart>
}
"#;
    let cart = "package carts\ntype Cart struct{}\nfunc (c *Cart) Total() {}\n";
    let fixture = Fixture::new(&[("go.mod", "module example.com/shop\n"), ("v/cart.go", cart), ("main.go", main)]);
    fixture.check("Cart.Total", "cart");
}

#[test]
fn packages_embedding_and_interfaces() {
    let cart = r#"package cart

type Priced interface {
	Total() int
}

type Cart struct{} // <heir>
type Gift struct{ *Cart }
type Order struct{ Carts map[string]*Cart }

func Open() (*Cart, error) { return &Cart{}, nil }

func Total() int { return 0 }
"#;
    let totals = r#"package cart

func (c *Cart) Total() int { return Total() } // <free> <method>

func (o Order) Total(rate int) int {
	for _, c := range o.Carts {
		c.Total() // <cart>
	}
	return 0
}
"#;
    let main = r#"package main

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
	priced.Total() // <priced>
	meter.Total()
	metrics.Lookup("Total"). // <cart"> <order"> <free"> <priced">
		Total() // <cart?> <order?> <priced?>
}
"#;
    let fixture = Fixture::new(&[
        ("go.mod", "module example.com/shop\n"),
        ("cart/cart.go", cart),
        ("cart/totals.go", totals),
        ("cart/cart_test.go", "package cart\n\nfunc TestOrder(t *testing.T) {\n\tOrder{}.Total(1) // <order>\n}\n"),
        ("main.go", main),
    ]);
    fixture.check("cart/totals.go:3", "cart");
    fixture.check("Order.Total", "order");
    fixture.check("Priced.Total", "priced");
    fixture.check("cart/cart.go:13", "free");
    fixture.check_implementations("Priced", "heir");
    fixture.check_implementations("Priced.Total", "method");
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
    let fixture = Fixture::new(&[("sums.go", source)]);
    fixture.check("Sum", "sum");
    assert_eq!(fixture.kinds("Sum"), [EdgeKind::Call; 4]);
}

#[test]
fn a_call_through_an_interface_of_a_library_is_a_lead() {
    let source = r#"package shop
import ("io"; "os")
type Till struct{}
func (Till) Close() {}
func shut(closer io.ReadCloser, file *os.File) {
	closer.Close() // <close?>
	file.Close()
}
"#;
    Fixture::new(&[("till.go", source)]).check("Till.Close", "close");
}
