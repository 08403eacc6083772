//! With the real language servers, which know the types that syntax does not.

use super::Marked;
use crate::support::{Project, assert_contains};

fn served<'a>(files: &'a [(&'a str, &'a str)]) -> Marked<'a> {
    Marked::within(Project::start().with_language_servers(), files)
}

#[test]
fn a_server_settles_leads_and_what_it_does_not_load_is_changed_too() {
    let shop = r#"package shop
import "slices"
type Cart struct{}
// ‹total› adds up.
func (Cart) «total»() int { return 1 }
type Order struct{}
func (Order) total() int { return 2 }
func run(carts []Cart, orders []Order) int {
	for it := range slices.Values(carts) { _ = "🎉"; return it.«total»() }
	for it := range slices.Values(orders) { return it.total() }
	return 0
}
"#;
    let other = "package shop\nfunc late(cart Cart) int { return cart.«total»() }\n";
    let files = [("go.mod", "module shop\n\ngo 1.23\n"), ("shop.go", shop), ("late_plan9.go", other)];
    let notes = served(&files).check("Cart.total", "sum")["notes"].to_string();
    assert_contains(&notes, "uses that only the language server found: 1");
    assert_contains(&notes, "uses that only syntax found: 1");
}

#[test]
fn a_server_s_refusal_stands() {
    let shop = "package shop\nimport \"flag\"\ntype Flag struct{ flag.Value }\nfunc (Flag) Get() any { return 1 }\nvar _ flag.Getter = Flag{}\n";
    served(&[("go.mod", "module shop\n\ngo 1.23\n"), ("shop.go", shop)]).check_refusal(
        "Flag.Get",
        "Take",
        "gopls refuses",
    );
}

#[test]
fn a_server_finds_keys_and_shorthands_of_types_that_syntax_does_not_follow() {
    let shop = r#"
export interface Cart { «total»: number }
export function run(carts: Promise<Cart>[], total: number) {
  const all = new Map<string, Cart>([["a", { «total→sum: total» }]]);
  return Promise.race(carts).then((it) => it.«total»);
}
"#;
    served(&[("tsconfig.json", "{}"), ("shop.ts", shop)]).check("Cart.total", "sum");
}
