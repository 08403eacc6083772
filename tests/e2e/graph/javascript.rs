use super::{check, check_query, edit};
use crate::support::Project;

const CART: &str = r#"
export interface Priced { total(): number }
export class Cart { total() { return 0 } }
export class Order<T> {
  constructor(public extra: T) {}
  total() { return 1 }
}
"#;

const CHECKOUT: &str = r#"
import { Cart, Order, type Priced } from "./cart";

export function pay(order: Order<Cart>) {
  order.extra.total(); // <cart>
}
"#;

#[test]
fn typescript_before_and_after_an_edit() {
    let test = "import { Cart } from './cart';\ntest('empty', () => {\n  new Cart().total(); // <cart> <tested>\n});\n";
    let project = Project::start().with_files(&[("cart.ts", CART), ("checkout.ts", CHECKOUT), ("cart.test.ts", test)]);
    let check_all = || {
        check(&project, "Cart.total", "cart");
        check(&project, "Order.total", "order");
        check(&project, "Priced.total", "priced");
    };
    check_all();
    check_query(&project, "tests", "Cart.total", "tested");

    edit(&project, "checkout.ts", "Order<Cart>", "Order<Priced>");
    edit(&project, "checkout.ts", "// <cart>", "// <priced> <cart?> <order?>");
    check_all();
}
