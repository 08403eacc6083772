// Who gets in, any number of tabs, and the frame around the views.
import assert from "node:assert/strict";

import { browser, button, context, hits, link, page, see, submit, visit, write } from "./harness.mjs";

export const steps = {
  async "the link leaves the address, and the tab stays signed in"() {
    assert.doesNotMatch(page.url(), /token/);
    await page.reload();
    await see("up to date");
  },

  async "a link of the page opens in a second tab"() {
    await visit("Search");
    await submit("Query", "add_tax");
    const opened = context.waitForEvent("page");
    await hits.first().getByRole("link", { name: "Graph" }).click({ button: "middle" });
    const second = await opened;
    await second.getByRole("group", { name: "Graph of add_tax" }).waitFor();
    await second.close();
  },

  async "another browser gets in neither by the spent link nor by the address"() {
    const stranger = await browser.newPage();
    for (const address of [page.url(), link]) {
      await stranger.goto("about:blank");
      await stranger.goto(address);
      await see("Each link works once", stranger);
      assert.equal(await stranger.evaluate(() => sessionStorage.getItem("session")), null);
    }
    await stranger.close();
  },

  async "the session is in no cookie, and in nothing that outlasts the tabs"() {
    assert.deepEqual(await context.storageState({ indexedDB: true }), { cookies: [], origins: [] });
  },

  async "seven tabs all follow a save, and the first still answers"() {
    const tabs = [];
    while (tabs.length < 6) {
      tabs.push(await context.newPage());
      await tabs.at(-1).goto(new URL(link).origin);
      await see("up to date", tabs.at(-1));
    }
    write("new.py", "def fresh_name(): pass\n");
    for (const tab of tabs) await see("uncommitted changes", tab);
    await submit("Query", "fresh_name");
    await see("new.py", hits.first());
    for (const tab of tabs) await tab.close();
  },

  async "a tab with the token of an earlier dashboard takes up the present one"() {
    const old = await context.newPage();
    await old.addInitScript(() => sessionStorage.setItem("session", "of-an-earlier-dashboard"));
    // A hidden tab of that dashboard does not know yet that its token is void, and has the last word.
    await page.evaluate(() => {
      const tabs = new BroadcastChannel("session");
      tabs.onmessage = ({ data }) => data.asks || tabs.postMessage({ token: "of-an-earlier-dashboard" });
    });
    await old.goto(new URL(link).origin);
    await see("up to date", old);
    await old.close();
  },

  async "the theme changes, and is remembered"() {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await button("Dark theme").click();
    await page.reload();
    await button("Light theme").waitFor();
    assert.notEqual(await background(), light);
  },
};
