use crate::lang::tests::Fixture;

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
