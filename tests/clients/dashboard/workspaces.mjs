// The overview, and what every view does when its workspace or the daemon goes.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { resolve } from "node:path";

import {
  button,
  commit,
  control,
  ctx,
  gate,
  git,
  gone,
  hits,
  page,
  region,
  root,
  see,
  submit,
  visit,
  write,
} from "./harness.mjs";

write("logo.bin", "\0\x01\x02\0");
write("prices.json", '{"tax": 20}\n');
commit();
const [second, failpoints] = [resolve("../second"), process.env.CTXD_FAILPOINTS];
write(`${second}/other.py`, "def other(): pass\n");

const holdSearches = await gate("repo_search");
const card = region(root);
const pid = () => JSON.parse(ctx("--json", "status")).pid;

async function index(label, text) {
  await control(label).fill(text);
  await page.keyboard.press("Enter");
}

export const steps = {
  async "a save is followed, and an open list stays open"() {
    await card.getByText("Skipped: 1 file").click();
    await see("binary", card);
    await see("Watching");
    write("new.py", "fresh = 1\n");
    await see("uncommitted changes", card);
    assert.equal(await card.getByRole("definition").first().textContent(), "5");
    assert.ok(await card.getByText("binary").isVisible(), "the open list was closed");
  },

  async "the chunks without a vector are accounted for"() {
    const { chunks } = JSON.parse(ctx("--json", "status")).workspaces[0];
    await see("1 chunk in data, configuration and translations", card);
    await see(`${chunks - 1} chunks as there is no model`, card);
  },

  async "a commit and a new branch are followed"() {
    const revision = commit();
    await see(`main @ ${revision}`, card);
    await gone(card.getByText("uncommitted changes"));
    git("switch", "--create", "feature");
    await see(`feature @ ${revision}`, card);
  },

  async "a first index shows its progress, and no date"() {
    await index("Folder", `${second}/nowhere`);
    await see("nowhere", page.getByRole("alert"));
    // The first workspace's writer must not be the one that is held.
    await button("Close", card).click();
    await gone(card);
    write(`${failpoints}/writer.hold`, "");
    await index("Folder", second);
    await see("first index", region(second));
    await region(second).getByRole("progressbar").waitFor();
    assert.doesNotMatch(await region(second).innerText(), /1970|1969|up to date|last changed/);
    rmSync(`${failpoints}/writer.hold`, { force: true });
    rmSync(`${failpoints}/writer.held`, { force: true });
    await see("which has 1 file");
    await see("Index last changed", region(second));
    await gone(page.getByRole("progressbar"));
  },

  async "a subfolder is indexed"() {
    await control("Folder").fill("");
    await index("Only this subfolder", "shop");
    await see(`Indexed ${root}`);
  },

  async "a deleted folder is not up to date, and may come back"() {
    rmSync(second, { recursive: true });
    await see("This folder was deleted or moved", region(second));
    assert.doesNotMatch(await region(second).innerText(), /up to date/);
    write(`${second}.new/back.py`, "def back(): pass\n");
    renameSync(`${second}.new`, second);
    await see("up to date", region(second));
    await button("Close", region(second)).click();
    await gone(region(second));
  },

  async "a view says that its workspace was closed, and opens it on request"() {
    await visit("Search");
    await submit("Query", "add_tax");
    await see("shop/prices.py", hits.first());
    // A question that is still on its way would open the workspace again.
    await control("Language").locator("option[value=python]").waitFor({ state: "attached" });
    await page.locator(".source .best").waitFor();
    const release = await holdSearches();
    ctx("workspace", "shutdown");
    await see("This workspace is closed");
    await button("Open it").click();
    await gone(page.getByText("This workspace is closed"));
    release();
  },

  async "a stopped daemon stays stopped until the user starts it"() {
    await visit("Workspaces");
    await see("up to date", card);
    const before = pid();
    ctx("stop");
    await see("The daemon is not running");
    await gone(page.getByText("up to date"));
    await page.reload();
    await see("The daemon is not running");
    await button("Start it").click();
    await see("up to date", card);
    assert.notEqual(pid(), before);
  },

  async "a daemon that another client starts is followed"() {
    ctx("stop");
    await see("Stopped");
    pid();
    await see("up to date", card);
  },
};
