use super::SHOP;
use crate::lang::tests::{Fixture, check_linear, repeated};

#[test]
fn many_partial_parts_cost_linear_work() {
    check_linear("Cart.Total", "cart", |size| {
        let part = |n| (format!("p{n}.cs"), format!("partial class Till {{ int F{n}() => cart.Total(); }} // <cart>"));
        let own = [("shop.cs", SHOP), ("Till.cs", "partial class Till { Cart cart; }")];
        (0..size).map(part).chain(own.map(|(path, text)| (path.into(), text.into()))).collect()
    });
}

#[test]
fn many_extensions_of_one_name_cost_linear_work() {
    check_linear("Maps0.ToDto", "first", |size| {
        let file = |n| {
            let tag = if n == 0 { "<first>" } else { "" };
            let text = format!(
                "class Row{n} {{ }}\nstatic class Maps{n} {{ public static int ToDto(this Row{n} row) => 0; }}\n\
                 class Page{n} {{ int F(Row{n} row) => row.ToDto(); }} // {tag}"
            );
            (format!("f{n}.cs"), text)
        };
        (0..size).map(file).collect()
    });
}

#[test]
fn long_chains_and_deep_nesting_keep_their_uses() {
    let chain = format!("carts{}.First().Total(); // <cart>", repeated(400, |_| ".Where(it => true)".into()));
    let nested = format!("{}cart.Total(){}; // <cart>", "(".repeat(600), ")".repeat(600));
    let source = format!("class Till {{ void Pay(List<Cart> carts, Cart cart) {{\n{chain}\n_ = {nested}\n}} }}");
    Fixture::new(&[("shop.cs", SHOP), ("a.cs", &source)]).check("Cart.Total", "cart");
}
