// Adding, editing, confirming, filtering and deleting memories.
import assert from "node:assert/strict";

import {
  MARKUP,
  button,
  choose,
  control,
  count,
  ctx,
  focused,
  gone,
  navigating,
  page,
  replace,
  see,
  submit,
  visit,
  write,
} from "./harness.mjs";

const cards = page.getByRole("list", { name: "Memories" }).getByRole("listitem");
const [card, dialog] = [cards.filter({ hasText: "Tax comes last" }), page.getByRole("dialog")];
const stored = () => JSON.parse(ctx("--json", "memory", "find", "Tax comes last")).memories[0];
const heading = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
const follow = (name) => navigating(() => page.getByRole("link", { name }).click());

async function save() {
  await button("Save", dialog).click();
  await gone(dialog);
  await see("Saved.");
}

export const steps = {
  async "a memory is added, and a mistake loses nothing"() {
    await visit("Memories");
    await see("Nothing is remembered yet");
    await button("Add a memory").click();
    await focused(control("Text"));
    await page.keyboard.type(`Tax comes last / always. ${MARKUP}`);
    await page.keyboard.press("Escape");
    await control("Kind", dialog).selectOption("decision");
    await control("Tags").fill("pricing, tax");
    await control("Tie it to").fill("Cart.total\nno_such_symbol");
    await page.keyboard.press("Control+Enter");
    await see("no_such_symbol", dialog.getByRole("alert"));
    await control("Tie it to").fill("Cart.total\ncheckout");
    await save();
    await heading("1 memory");
    await see("Cart.total in shop/cart.py", card);
    const { content, kind, tags } = stored();
    assert.deepEqual([content, kind, tags], [`Tax comes last / always. ${MARKUP}`, "decision", ["pricing", "tax"]]);
    assert.equal(await page.locator("main img").count(), 0);
  },

  async "a save marks it as outdated, and new tags do not confirm it"() {
    replace("shop/cart.py", "add_tax(10)", "add_tax(11)");
    await see("possibly outdated", card);
    await see("1 possibly outdated");
    await button("Edit", card).click();
    await control("Tags").fill("");
    await dialog.getByRole("checkbox", { name: /^checkout/ }).uncheck();
    await control("Tie it to").fill("add_tax");
    await save();
    await see("add_tax in shop/prices.py", card);
    const { tags, stale, ties } = stored();
    assert.deepEqual([tags, stale, ties.map(({ symbol }) => symbol)], [[], true, ["Cart.total", "add_tax"]]);
  },

  async "it is confirmed"() {
    await button("Still holds", card).click();
    await see("Confirmed");
    await gone(page.locator(".badge", { hasText: "possibly outdated" }));
    assert.equal(stored().stale, false);
  },

  async "an edit does not overwrite another's"() {
    await button("Edit", card).click();
    await control("Text").fill("Tax comes last, says the page.");
    ctx("memory", "edit", stored().id, "Tax comes last, says the terminal.");
    await button("Save", dialog).click();
    await see("changed by someone else", dialog);
    assert.equal(await control("Text").inputValue(), "Tax comes last, says the page.");
    await button("Cancel", dialog).click();
    await see("says the terminal", card);
    await button("Edit", card).click();
    await control("Text").fill("Tax comes last, says the page.");
    await save();
    await see("says the page", card);
  },

  async "those that others store appear, and pages go past 100"() {
    const time = (n) => new Date(Date.UTC(2020, 0, 1 + n)).toISOString();
    const memories = Array.from({ length: 100 }, (_, n) => ({
      content: `Lesson ${n}.`,
      kind: n < 3 ? "convention" : "note",
      scope: n === 50 ? "user" : "repository",
      tags: n % 10 ? [] : ["round"],
      created_at: time(n),
      updated_at: time(n),
    }));
    write("../export.json", JSON.stringify({ format: 1, memories }));
    ctx("memory", "import", "../export.json");
    await heading("1–50 of 101 memories");
    await follow("Next");
    await heading("51–100 of 101 memories");
    await follow("Next");
    await heading("101–101 of 101 memories");
    await see("Lesson 0.", cards);
  },

  async "one is deleted only when confirmed, and the counts follow"() {
    for (const name of ["Delete", "Keep", "Delete"]) await button(name, cards).click();
    await focused(button("Keep"));
    await button("Delete for good").click();
    await see("Deleted.");
    await heading("51–100 of 100 memories");
    assert.equal(JSON.parse(ctx("--json", "memory", "list")).total, 100);
  },

  async "they are filtered by kind, tag, scope, state and words"() {
    replace("shop/prices.py", "1.2", "1.25");
    const filters = [
      ["Kind", "convention", "2 memories"],
      ["Tag", "round", "9 memories"],
      ["Holds in", "every repository", "1 memory"],
      ["State", "possibly outdated", "1 memory"],
    ];
    for (const [label, option, found] of filters) {
      await choose(label, option);
      await heading(`${found}, among 100`);
      await choose(label, "any");
    }
    await submit("Query", "tax");
    await count(cards, 1);
    await see("possibly outdated", card);
  },
};
