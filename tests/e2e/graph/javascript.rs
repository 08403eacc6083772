use super::{check, check_query, edit};
use crate::support::Project;

const CART: &str = r#"
export interface Priced { total(): number }

export class Cart {
  static open = (): Cart => new Cart();
  total(): number { return 0 }
  copy(): this { return this }
}

export class Order<T> {
  constructor(private cart: Cart, public extra: T) {}
  total() { return this.cart.total() } // <cart>
}

export class Fee implements Priced { // <heir>
  total() { return 1 }
}

export default function tax(amount: number) { return amount }
"#;

const CHECKOUT: &str = r#"
import { Meter } from "metrics";
import * as shop from "@shop/index";
import { Order, type Priced } from "./shop/cart.js";
import vat from "./shop/cart";

export async function pay(order: Promise<Order<shop.Basket>>, priced: Priced[], anything: any) {
  const known = await order;
  known.total(); // <order>
  known.extra.total(); // <cart>
  shop.Basket.open().copy().total(); // <cart>
  priced.forEach((each) => each.total()); // <priced> <cart?> <order?>
  new Meter().total();
  anything.total(); // <cart?> <order?> <priced?>
  Reflect.get(known, "total"); // <cart"> <order"> <priced">
  vat(1); // <tax>
  return [1].map(shop.duty); // <tax>
}
"#;

#[test]
fn typescript_before_and_after_an_edit() {
    let project = Project::start().with_files(&[
        ("tsconfig.json", "{ // aliases\n\"compilerOptions\": {\"paths\": {\"@shop/*\": [\"./src/shop/*\"],}}}"),
        ("src/shop/index.ts", "export { Cart as Basket, default as duty } from './cart';\n"),
        ("src/shop/cart.ts", CART),
        ("src/checkout.ts", CHECKOUT),
        (
            "src/cart.test.ts",
            "import { Basket } from './shop';\ntest('empty', () => {\n  new Basket().total(); // <cart> <tested>\n});\n",
        ),
    ]);
    let check_all = || {
        check(&project, "Cart.total", "cart");
        check(&project, "Order.total", "order");
        check(&project, "Priced.total", "priced");
        check(&project, "tax", "tax");
    };
    check_all();
    check_query(&project, "implementations", "Priced", "heir");
    check_query(&project, "tests", "Cart.total", "tested");

    edit(&project, "src/checkout.ts", "Order<shop.Basket>", "Order<Priced>");
    edit(&project, "src/checkout.ts", "extra.total(); // <cart>", "extra.total(); // <priced> <cart?> <order?>");
    check_all();
}
