//! Dry runs, accepted leftovers, memories and the bridge.

use serde_json::json;

use super::{leftovers, read};
use crate::support::{CTX_MCP, Json, Mcp, Project, assert_contains};

const PAY: &str =
    "from shop import Cart\ndef pay(cart: Cart, a, b):\n    cart.total(), a.total(), b.total()\n    # total\n";

fn shop() -> Project {
    Project::start().with_files(&[("shop.py", "class Cart:\n    def total(self): ...\n"), ("pay.py", PAY)])
}

#[test]
fn a_dry_run_shows_the_diff_and_its_leftovers_can_be_accepted() {
    let project = shop();
    let preview = project.json(&["rename", "Cart.total", "sum", "--dry-run"]);
    assert_eq!(preview.column("files", "path"), ["pay.py", "shop.py"]);
    assert_contains(preview["diff"].as_str().unwrap(), "+    cart.sum(), a.total(), b.total()");
    assert_eq!(preview.column("leftovers", "cause"), ["lead", "lead", "comment"]);
    assert_eq!(read(&project, "pay.py"), PAY);

    assert!(project.run(&["rename", "Cart.total", "sum", "--accept", "pay.py:1"]).code > 0);
    let second = format!("pay.py:3:{}", preview["leftovers"][1]["column"]);
    let answer = project.json(&["rename", "Cart.total", "sum", "--accept", &second, "--accept", "pay.py:4"]);
    assert_contains(&read(&project, "pay.py"), "cart.sum(), a.total(), b.sum()\n    # sum\n");
    assert_eq!(leftovers(&answer), ["pay.py:3"]);
}

#[test]
fn leftovers_can_be_accepted_after_the_rename() {
    let project = shop();
    let answer = project.json(&["rename", "Cart.total", "sum"]);
    let first = format!("pay.py:3:{}", answer["leftovers"][0]["column"]);
    let handle = answer["symbols"][0]["symbol"]["handle"].as_str().unwrap();
    let rest = project.json(&["rename", handle, "sum", "--former-name", "total", "--accept", &first]);
    assert_contains(&read(&project, "pay.py"), "cart.sum(), a.sum(), b.total()\n    # total\n");
    assert_eq!(rest.column("leftovers", "cause"), ["lead", "comment"]);
}

#[test]
fn an_accepted_definition_takes_its_uses_along() {
    let source = "class Cart { total = 1 }\ninterface Priced { total: number }\nconst f = (it: Priced) => it.total;\n";
    let project = Project::start().with_files(&[("shop.ts", source)]);
    let preview = project.json(&["rename", "Cart.total", "sum", "--dry-run"]);
    assert_eq!(preview.column("leftovers", "cause")[..], ["namesake"]);
    project.ctx(&["rename", "Cart.total", "sum", "--accept", "shop.ts:2"]);
    assert_eq!(read(&project, "shop.ts"), source.replace("total", "sum"));
}

#[test]
fn a_leftover_that_an_accepted_definition_brings_can_be_accepted_too() {
    let source = "class Cart { total = 1 }\ninterface Priced { total: number }\nclass Bill { total = 2 }\n";
    let project = Project::start().with_files(&[("shop.ts", source)]);
    let rename = ["rename", "Cart.total", "sum", "--accept", "shop.ts:2"];
    assert_eq!(leftovers(&project.json(&[&rename[..], &["--dry-run"]].concat())), ["shop.ts:3"]);
    project.ctx(&[&rename[..], &["--accept", "shop.ts:3"]].concat());
    assert_eq!(read(&project, "shop.ts"), source.replace("total", "sum"));
}

#[test]
fn a_memory_follows_the_new_name() {
    let project = shop();
    project.ctx(&["memory", "store", "Rounds half to even.", "--symbol", "Cart.total"]);
    assert_contains(&project.ctx(&["rename", "Cart", "Basket"]), "memories that followed the new name: 1");
    assert_contains(&project.ctx(&["memory", "find", "rounds"]), "Basket.total");
}

#[test]
fn a_bridge_renames_only_with_edits() {
    let (project, arguments) = (shop(), json!({"symbol": "Cart.total", "new_name": "sum"}));
    assert!(!project.mcp().request("tools/list", json!({})).to_string().contains("rename_symbol"));
    let mut bridge = Mcp::start(project.command(CTX_MCP).arg("--edits"));
    assert_contains(&bridge.call("rename_symbol", arguments), "Leftovers to check (2 lead, 1 comment)");
    assert_contains(&read(&project, "shop.py"), "def sum");
}
