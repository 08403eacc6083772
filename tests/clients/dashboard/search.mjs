// Search, and the source pane that other views share.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

import {
  MARKUP,
  button,
  choose,
  control,
  count,
  ctx,
  focused,
  gate,
  hits,
  marks,
  navigating,
  numbered,
  page,
  see,
  source,
  submit,
  tabTo,
  write,
} from "./harness.mjs";

write(`${MARKUP}.js`, `const banner = "${MARKUP}";\n`);
write(
  "long.txt",
  numbered(5000, (n) => (n === 3500 ? `${"wide ".repeat(60)}haystackneedle\n` : `row ${n + 1}\n`)),
);
write("saved.py", "\ufeff# café\r\n\r\ndef on_windows():\r\n    pass\r\n");
for (let n = 0; n < 15; n++) write(`many/m${n}.py`, `def plenty_${n}():\n    return "plenty"\n`);
const second = resolve("../second");
write(`${second}/other.py`, "def add_tax_elsewhere(): pass\n");

const holdSearches = await gate("repo_search");
const inCart = hits.filter({ hasText: "Cart.total" }).first();
const isChosen = (hit) => hit.and(page.locator("[aria-current=true]")).waitFor();

export const steps = {
  async "search is usable by keyboard, and says why a hit ranked"() {
    await page.locator("main").focus();
    await page.keyboard.press("/");
    await focused(control("Query"));
    await page.keyboard.type("add_tax\n");
    await see(/^definition \+/, hits.first());
    await marks("def add_tax");
    await source.locator(".inside .keyword", { hasText: "def" }).waitFor();
    await tabTo(hits.first().getByRole("button"));
    await page.keyboard.press("ArrowDown");
    await isChosen(hits.nth(1));
    await page.keyboard.press("ArrowRight");
    await focused(control("Source text"));
    await page.keyboard.press("Escape");
    await focused(hits.nth(1).getByRole("button"));
  },

  async "Back returns to the chosen hit"() {
    await inCart.getByRole("link", { name: "Graph" }).click();
    await page.getByRole("group", { name: "Graph of Cart.total" }).waitFor();
    await page.goBack();
    await isChosen(inCart);
    await focused(inCart.getByRole("button"));
    await marks("return add_tax(10)");
  },

  async "the chosen hit follows an edit"() {
    write("shop/cart.py", `# one\n# two\n${readFileSync("shop/cart.py", "utf8")}`);
    await see("shop/cart.py:9", source);
    await marks("return add_tax(10)");
    await isChosen(inCart);
  },

  async "a hit that is opened before the list has caught up marks no other line"() {
    await hits.first().click();
    await marks("def add_tax");
    const release = await holdSearches();
    write("shop/cart.py", `# three\n${readFileSync("shop/cart.py", "utf8")}`);
    await inCart.click();
    await see("Files have changed since", source);
    assert.equal(await source.locator(".inside").count(), 0);
    release();
    await see("shop/cart.py:10", source);
    await marks("return add_tax(10)");
  },

  async "filters narrow a search, and Back widens it again"() {
    await submit("Under", "tests");
    await hits.first().filter({ hasText: "tests/test_cart.py" }).waitFor();
    assert.equal(await hits.filter({ hasText: "shop/prices.py" }).count(), 0);
    await page.goBack();
    await see("shop/prices.py", hits.first());
  },

  async "the language is one of the workspace's"() {
    await control("Language").locator("option[value=python]").waitFor({ state: "attached" });
    const offered = await control("Language").locator("option").allTextContents();
    assert.deepEqual(offered, ["any", "javascript", "python"]);
    await choose("Language", "javascript");
    await see("No hits");
    await choose("Language", "any");
  },

  async "the pane shows a hit deep in a file and far to the right, and goes to both ends"() {
    await submit("Query", "haystackneedle");
    await marks("haystackneedle");
    await see("5,000 lines", source);
    const [word, box] = await Promise.all([".best mark", ".code"].map((it) => source.locator(it).boundingBox()));
    assert.ok(box.x <= word.x && word.x + word.width <= box.x + box.width, "the word is out of sight");
    await control("Source text").press("End");
    await see(/^row 5000$/, source);
    await control("Source text").press("Home");
    await see(/^row 1$/, source);
  },

  async "a file with a BOM and CRLF has the same lines"() {
    await submit("Query", "on_windows");
    await marks("def on_windows");
    await see("4 lines", source);
  },

  async "the list goes on"() {
    await submit("Query", "plenty");
    await count(hits, 10);
    await button(/^Show 5 more/).click();
    await count(hits, 15);
    await focused(hits.nth(10).getByRole("button"));
  },

  async "file names, source and queries stay text"() {
    await submit("Query", MARKUP);
    await see(`${MARKUP}.js`, hits.first());
    await see(`const banner = "${MARKUP}";`, source);
    assert.equal(await page.locator("main img").count(), 0);
  },

  async "the query goes along to another workspace"() {
    ctx("-C", second, "index");
    await control("Query").fill("add_tax_elsewhere");
    await navigating(() => control("Workspace").selectOption(second));
    await see("other.py", hits.first());
    assert.equal(await control("Query").inputValue(), "add_tax_elsewhere");
  },
};
