// The graph of a symbol, a file and a route.
import assert from "node:assert/strict";

import {
  button,
  control,
  count,
  focused,
  marks,
  numbered,
  page,
  region,
  replace,
  rows,
  see,
  submit,
  tabTo,
  visit,
  write,
  writeRoute,
} from "./harness.mjs";

writeRoute();
write("busy/log.py", "def record(): pass\n");
write("busy/users.py", `from busy.log import record\n${numbered(130, (n) => `def user_${n}(): record()\n`)}`);
write("busy/twin.py", "def user_0(): pass\n");

const drawing = (name) => page.getByRole("group", { name: `Graph of ${name}`, exact: true });
const node = (name, label) => drawing(name).getByRole("link", { name: label });

export const steps = {
  async "it starts from the routes, and edges name their rule"() {
    await visit("Graph");
    await region("Routes").getByRole("link", { name: "POST /orders" }).click();
    await node("POST /orders", "caller sendOrder, evidence scoped, fetch").waitFor();
    await node("POST /orders", "callee place_order, evidence scoped, fastapi route").waitFor();
  },

  async "a symbol stands between its callers, tests and callees"() {
    await submit("Symbol", "no_such_symbol");
    await see("no symbol or file has this name");
    await submit("Symbol", "Cart.total");
    await node("Cart.total", "caller checkout, evidence scoped").waitFor();
    await node("Cart.total", /^test test_total/).waitFor();
    await tabTo(node("Cart.total", /^callee add_tax/));
    await page.keyboard.press("Enter");
    await drawing("add_tax").waitFor();
  },

  async "the field shows the name, also where a handle was typed"() {
    assert.equal(await control("Symbol").inputValue(), "add_tax");
    await submit("Symbol", new URLSearchParams(page.url().split("?")[1]).get("handle"));
    await drawing("add_tax").waitFor();
    assert.equal(await control("Symbol").inputValue(), "add_tax");
  },

  async "it follows a save, even one that outdates the handle"() {
    replace("shop/prices.py", "(amount)", "(amount, rate=0)");
    write("shop/quote.py", "from shop.prices import add_tax\n\nQUOTE = add_tax(5)\nprint(add_tax(6))\n");
    await see("rate=0", region("Definition"));
    await node("add_tax", /^caller quote.py/).waitFor();
  },

  async "a file's node opens its importers and imports"() {
    await node("add_tax", /^caller quote.py/).click();
    await node("quote.py", /^import /).click();
    await node("prices.py", /^importer quote.py/).waitFor();
    await submit("Symbol", "shop/cart.py");
    await node("cart.py", /^importer api.py/).waitFor();
    await node("cart.py", /^import /).waitFor();
    await see("Cart.total", region("Defined in it"));
    await rows("Importers").filter({ hasText: "shop/api.py" }).click();
    await marks("from shop.cart import checkout");
  },

  async "no caller does not read as safe"() {
    await submit("Symbol", "sendOrder");
    await see("does not make it safe to change");
  },

  async "an ambiguous name offers its candidates"() {
    await submit("Symbol", "user_0");
    await rows("Candidates").filter({ hasText: "busy/users.py" }).getByRole("link").click();
    await node("user_0", /^callee record/).click();
  },

  async "a long list goes on to its end, and Back returns to the chosen row"() {
    await count(rows("Callers"), 20);
    await button("Show 100 more of 130").click();
    await button("Show 10 more of 130").click();
    await count(rows("Callers"), 130);
    await rows("Callers").last().getByRole("link").click();
    await drawing("user_129").waitFor();
    await page.goBack();
    await focused(rows("Callers").last().getByRole("button"));
    await marks("def user_129()");
  },
};
