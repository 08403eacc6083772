// The impact of uncommitted work and of a branch.
import assert from "node:assert/strict";

import {
  button,
  choose,
  commit,
  context,
  count,
  ctx,
  focused,
  git,
  gone,
  marks,
  numbered,
  page,
  region,
  replace,
  rows,
  see,
  submit,
  visit,
  write,
  writeRoute,
} from "./harness.mjs";

writeRoute();
write("busy/log.py", "def record(): pass\n");
write("busy/users.py", `from busy.log import record\n${numbered(30, (n) => `def user_${n}(): record()\n`)}`);
write("shop/one.py", "def save():\n    return 1\n");
write("shop/two.py", "def save():\n    return 2\n");
write("shop/saver.py", "from shop.two import save\n\n\ndef save_all():\n    save()\n");
const first = commit();

const drawing = page.getByRole("group", { name: "Impact" });
const node = (name) => drawing.getByRole("link", { name });

export const steps = {
  async "a clean checkout says so"() {
    ctx("memory", "store", "Tax comes last.", "--symbol", "add_tax");
    await visit("Changes");
    await see(`No code has changed since ${first}`);
  },

  async "a save shows what it breaks, and where"() {
    replace("shop/prices.py", "(amount)", "(amount, rate)");
    await node("signature add_tax").waitFor();
    await node("Cart.total, broken, uses add_tax").waitFor();
    await count(rows("Still broken"), 2);
    const broken = rows("Still broken").filter({ hasText: "Cart.total" });
    await see("needs 1 argument more", broken);
    await broken.click();
    await marks("return add_tax(10)");
    await see("Tax comes last.", region("Memories of this code"));
  },

  async "what is reached is drawn, through routes too"() {
    await node(/^checkout, scoped, uses Cart.total/).waitFor();
    await node(/^place_order, scoped, uses checkout/).waitFor();
    await choose("Steps", "5");
    await node(/^POST \/orders, fastapi route, uses place_order/).waitFor();
    await see("scoped, fetch", rows("Reached through them").filter({ hasText: "sendOrder" }));
  },

  async "the tests come with their command"() {
    await button("Tests, in 1 file: 1").click();
    await focused(button(/^test_total/, region("Tests")));
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await button("Copy").click();
    await button("Copied").waitFor();
    const [command] = JSON.parse(ctx("--json", "impact")).commands;
    assert.match(command, /pytest/);
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), command);
  },

  async "what is mended leaves the list"() {
    replace("shop/cart.py", "add_tax(10)", "add_tax(10, 2)");
    await count(rows("Still broken"), 1);
    replace("tests/test_cart.py", "add_tax(10)", "add_tax(10, 2)");
    await gone(region("Still broken"));
    await see("Types and generated constructors are not checked");
  },

  async "a commit empties it, and the branch still has it all"() {
    git("switch", "--create", "feature");
    await see(`No code has changed since ${commit()}`);
    await submit("Since", "nowhere");
    await see("names no commit", page.getByRole("alert"));
    await submit("Since", "main");
    await see(`Changed since ${first}`);
    await node("signature add_tax").waitFor();
  },

  async "the uses of a deleted symbol are all listed"() {
    await submit("Since", "");
    write("busy/log.py", "LEVEL = 1\n");
    await see("deleted", rows("Changed").filter({ hasText: "record" }));
    await button("Show 11 more of 31", region("Still broken")).click();
    await count(rows("Still broken"), 31);
    git("restore", ".");
    await see("No code has changed");
  },

  async "no line is guessed between namesakes, and code without a test is marked"() {
    replace("shop/two.py", "2", "22");
    await node(/^save_all, scoped, uses save/).waitFor();
    await see("no known test", rows("Changed"));
    replace("shop/one.py", "1", "11");
    await count(rows("Changed"), 2);
    await count(drawing.locator(".edge"), 0);
    await see("save_all", region("Direct uses"));
  },

  async "the graph leads to the impact of a change that is yet to be made"() {
    await visit("Graph");
    await submit("Symbol", "checkout");
    await page.getByRole("link", { name: "Impact" }).click();
    await see("checkout", region("Changing"));
    await node(/^sendOrder, fetch, uses POST/).waitFor();
  },
};
