// Installs the .vsix into code-server and uses it in Chromium, on the checkout of scripts/try-editors.
// Usage: vscode_editor.mjs VSIX SCREENSHOTS
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

const [vsix, screenshots] = process.argv.slice(2);
const root = process.cwd();
const data = path.join(homedir(), "code-server");
const MARKUP = "$(bug) <b>x</b> [y](command:workbench.action.quit)";
const git = (...args) => execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);

function write(file, text) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const setProgram = (program) => write(`${data}/Machine/settings.json`, JSON.stringify({ "ctxd.path": program }));
setProgram("/nowhere/ctx");
// VS Code takes its PATH from a login shell.
write(path.join(homedir(), ".profile"), `export PATH='${process.env.PATH}'\n`);
write(
  `${data}/User/settings.json`,
  JSON.stringify({
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": true,
    "files.autoSave": "off",
    "editor.quickSuggestions": { other: "off" },
    "terminal.integrated.gpuAcceleration": "off",
    "typescript.disableAutomaticTypeAcquisition": true,
    "security.workspace.trust.startupPrompt": "never",
  }),
);

// Neither the editor nor the browser may ask any other host.
const env = { ...process.env, PASSWORD: randomUUID(), EXTENSIONS_GALLERY: "{}" };
const folders = ["--user-data-dir", data, "--extensions-dir", `${data}/extensions`];
execFileSync("code-server", [...folders, "--install-extension", vsix], { env });
const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
const server = spawn("code-server", [...folders, ...offline, "--bind-addr", "127.0.0.1:0"], { env, detached: true });
process.on("exit", () => process.kill(-server.pid));
process.on("SIGINT", () => process.exit(1));
const address = await new Promise((resolve, reject) => {
  server.on("exit", () => reject(new Error("code-server ended")));
  createInterface(server.stdout).on(
    "line",
    (line) => /listening on http/.test(line) && resolve(line.match(/http:\S+/)[0]),
  );
});

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({
  viewport: { width: 1300, height: 800 },
  permissions: ["clipboard-read", "clipboard-write"],
});
page.setDefaultTimeout(120_000);

const see = (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor();
const gone = (text, within = page) =>
  within.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });
const shoot = (name, options) => page.screenshot({ ...options, path: path.join(screenshots, `${name}.png`) });
const pane = (title) => page.locator(".pane", { has: page.locator(".pane-header .title", { hasText: title }) });
const [impact, tests] = [pane("Impact"), pane("Tests")];
const row = (view, text) => view.getByRole("treeitem").filter({ hasText: text }).first();
const [statusBar, box, editor] = [".statusbar", ".quick-input-widget", ".editor-instance"].map((it) =>
  page.locator(it),
);
const notifications = page.locator(".notifications-toasts");

async function pick(key, text, label) {
  await page.keyboard.press(key);
  await box.getByRole("textbox").fill(text);
  await box.locator(".monaco-list-row.focused", { hasText: label }).waitFor();
  await page.keyboard.press("Enter");
}

const command = (title) => pick("F1", `>${title}`, title);

async function visit(file, line, column) {
  await pick("F1", `${file}:${line}:${column}`, path.basename(file));
  await isAt(path.basename(file), line);
}

async function isAt(name, line) {
  await page.locator(".tab.active", { hasText: name }).waitFor();
  await see(`Ln ${line}, `, statusBar);
}

const steps = {
  async "a missing ctx is explained, and found once the setting is right"() {
    await page.goto(`${address}login`);
    await page.locator("input[type=password]").fill(env.PASSWORD);
    await Promise.all([page.waitForURL((url) => !url.pathname.includes("login")), page.keyboard.press("Enter")]);
    await page.goto(`${address}?folder=${root}`);
    await see("ctxd.path names /nowhere/ctx, which is no program", notifications);
    await see("ctxd: ctx not found", statusBar);
    await page.locator(".activitybar").getByLabel("ctxd").first().click();
    await see("Set the Path");
    await shoot("missing");
    // A program that is there, and has no `ctx lsp`.
    write(`${data}/old-ctx`, '#!/bin/sh\n[ "$1" != lsp ] && exec ctx "$@"\n');
    chmodSync(`${data}/old-ctx`, 0o755);
    setProgram(`${data}/old-ctx`);
    await see("ctxd: no language server", statusBar);
    setProgram("ctx");
    await see("No code has changed.", impact);
    await see(/^\s*ctxd$/, statusBar);
    await command("Notifications: Clear All Notifications");
  },

  async "search finds code by meaning, best first"() {
    await page.keyboard.press("Control+Alt+/");
    await box.getByRole("textbox").fill("government levy on a purchase");
    await see("by meaning and words", box);
    await shoot("search");
    await page.keyboard.press("Enter");
    await page.locator(".tab.active", { hasText: "prices.py" }).waitFor();

    // VS Code's own order would put the labels that match first.
    const { hits } = JSON.parse(execFileSync("ctx", ["--json", "search", "total"]));
    await command("ctxd: Search by Meaning");
    await box.getByRole("textbox").fill("total");
    await see("by meaning and words", box);
    const labels = await box.locator(".monaco-list-row .quick-input-list-row:first-child .label-name").allInnerTexts();
    assert.deepEqual(
      labels.slice(0, 4),
      hits.slice(0, 4).map((hit) => hit.symbol || path.basename(hit.path)),
    );
    await page.keyboard.press("Escape");
  },

  async "the views follow a save, and say what is unsaved"() {
    await visit("shop/prices.py", 1, 19);
    await page.keyboard.type(", rate");
    await see("Not seen: the edits in 1 unsaved file.", impact);
    await page.keyboard.press("Control+s");
    await see("Still broken", impact);
    await gone("unsaved file", impact);
    await row(impact, "now needs 1 argument more").click();
    await isAt("cart.py", 6);
    await see("Col 23", statusBar);
  },

  async "tests run only once the workspace is trusted"() {
    await command("ctxd: Run Selected Tests");
    await see("has to be trusted first", notifications);
    await notifications.getByRole("button", { name: "Manage Workspace Trust" }).click();
    await page
      .getByRole("button", { name: /^Trust( Ctrl|$)/ })
      .first()
      .click();
    await gone("Restricted Mode", statusBar);
    await page.keyboard.press("Escape");
    await visit("shop/prices.py", 1, 1);
    // The picture of docs/editors.md, with a wider side bar.
    const side = await page.locator(".part.sidebar").boundingBox();
    await page.mouse.move(side.x + side.width, 400);
    await page.mouse.down();
    await page.mouse.move(600, 400, { steps: 3 });
    await page.mouse.up();
    await see("1 use", editor);
    await impact.hover({ position: { x: 300, y: 390 } });
    await see("of uncommitted work", impact);
    await impact.locator(".codicon-tree-item-loading").first().waitFor({ state: "detached" });
    await shoot("changes", { clip: { x: 0, y: 35, width: 1190, height: 590 } });
    await command("ctxd: Run Selected Tests");
    await see("1 failed");
    await shoot("tests");
    await command("ctxd: Copy Test Command");
    await see("is copied", statusBar);
    assert.match(await page.evaluate("navigator.clipboard.readText()"), /^python3 -m pytest tests\S*$/);
  },

  async "the views follow another program's write and a commit"() {
    write("shop/prices.py", readFileSync("shop/prices.py", "utf8").replace(", rate", ", rate=1.2"));
    await see("No known use is broken", impact);
    await row(tests, "test_total").hover();
    await row(tests, "test_total").getByRole("button", { name: "Run" }).click();
    await see("1 passed");
    await command("View: Hide Panel");
    await gone("updating", impact);
    git("commit", "-qam", "second");
    await see("No code has changed.", impact);
    await command("ctxd: Show Impact of Changes Since…");
    await box.getByPlaceholder("main").fill("HEAD~1");
    await page.keyboard.press("Enter");
    await row(impact, "signature").waitFor();
  },

  async "the symbol at the cursor has its impact and memory"() {
    await visit("shop/cart.py", 6, 25);
    await command("Insert Line Above");
    await visit("shop/cart.py", 7, 25);
    await command("ctxd: Show Impact of Symbol");
    await page.locator(".monaco-dialog-box").getByRole("button", { name: "Save" }).click();
    await see(/^of add_tax$/, tests);
    await see("Tax is added last", impact);
    await shoot("symbol");
    git("checkout", "-q", "shop/cart.py");
    await row(impact, "shop/cart.py:6").waitFor();
  },

  async "text from the checkout stays text"() {
    write("shop/odd.py", `def label():\n    return "${MARKUP} zebra"\n`);
    write("shop/$(bug) <b>.py", "from shop.prices import add_tax\n");
    await see("$(bug) <b>.py", impact);
    await command("ctxd: Search by Meaning");
    await box.getByRole("textbox").fill("zebra");
    await see(MARKUP, box);
    await page.keyboard.press("Escape");
    git("clean", "-fq");
  },

  async "a lens opens the views"() {
    await visit("shop/cart.py", 9, 1);
    await editor.locator(".codelens-decoration a", { hasText: "use" }).last().click();
    await row(impact, "No use outside tests was found").waitFor();
    await editor.locator(".codelens-decoration a", { hasText: "1 test" }).last().click();
    await row(tests, "test_total").waitFor();
    await shoot("lens");
  },

  async "definition, hover, references and call hierarchy"() {
    await visit("shop/cart.py", 6, 25);
    await command("Show or Focus Hover");
    await see("that the state takes", editor);
    await see("after every discount", editor);
    await shoot("hover");
    await page.keyboard.press("Escape");
    await page.keyboard.press("F12");
    await isAt("prices.py", 1);
    await visit("shop/cart.py", 5, 10);
    await page.keyboard.press("Shift+Alt+F12");
    await see("3 results in 2 files");
    await visit("shop/cart.py", 5, 11);
    await page.keyboard.press("Shift+Alt+H");
    await row(pane("Callers Of").or(page.locator(".part.sidebar")), "checkout").waitFor();
    await shoot("hierarchy");
  },

  async "rename changes every file"() {
    await visit("shop/prices.py", 1, 6);
    await page.keyboard.press("F2");
    await editor.locator(".rename-box input").fill("with_tax");
    await page.keyboard.press("Enter");
    await see("with_tax", editor.locator(".view-lines"));
    await command("ctxd: Show Impact of Uncommitted Work");
    await row(impact, "renamed, was add_tax").waitFor();
    await see("No known use is broken", impact);
    assert.match(readFileSync("shop/cart.py", "utf8"), /\("é🛒", with_tax\(10\)\)/);
  },

  async "navigation can be turned off for one language, which keeps its lenses"() {
    await visit("shop/cart.py", 10, 18);
    await command("ctxd: Toggle Navigation for This Language");
    await see("navigation is off for python", notifications);
    await visit("till.c", 3, 30);
    await see("1 use", editor);
    await page.keyboard.press("F12");
    await isAt("till.c", 1);
    await visit("shop/cart.py", 10, 18);
    await see("1 test", editor);
    await page.keyboard.press("Shift+F10");
    await see("Show Impact of Symbol");
    assert.equal(await page.getByRole("menuitem", { name: "Go to Definition" }).count(), 0);
    await shoot("no-navigation");
    await page.keyboard.press("Escape");
  },

  async "a language that VS Code serves itself starts without navigation, and has lenses"() {
    write("fee.ts", "export function fee() {}\nfee();\n");
    await row(impact, "call of fee").click();
    await isAt("fee.ts", 2);
    await see("1 use", editor);
    await command("ctxd: Toggle Navigation for This Language");
    await see("navigation is on for typescript", notifications);
  },

  async "a stopped daemon comes back"() {
    execFileSync("ctx", ["stop"]);
    await statusBar.getByText(/^\s*ctxd/).click();
    await see(`in ${root} on main`, box);
    await shoot("menu");
    await page.keyboard.press("Escape");
  },

  async "each checkout of a window has its own rows, hits and navigation"() {
    const second = path.resolve("../post");
    write(`${second}/mail.rb`, "def frank(letter)\n  letter\nend\n\ndef deliver\n  frank(1)\nend\n");
    git("init", "-q", second);
    // A workspace has no say in which program runs.
    const settings = { "ctxd.path": "/nowhere/ctx" };
    const setFolders = (...all) =>
      write("../both.code-workspace", JSON.stringify({ folders: all.map((path) => ({ path })), settings }));
    setFolders(root);
    await page.goto(`${address}?workspace=${path.resolve("../both.code-workspace")}`);
    await see(/^\s*ctxd/, statusBar);
    await command("ctxd: Show Impact of Uncommitted Work");
    await row(impact, "renamed, was add_tax").waitFor();
    setFolders(root, second);
    await row(impact, /^shop$/).waitFor();
    await command("ctxd: Search by Meaning");
    await box.getByRole("textbox").fill("deliver");
    await see("shop, by", box);
    await page.keyboard.press("PageDown");
    await page.keyboard.press("PageDown");
    await see("post, by", box);
    await page.keyboard.press("Escape");
    await visit("mail.rb", 6, 4);
    await editor.locator(".codelens-decoration a", { hasText: "1 use" }).waitFor();
    await page.keyboard.press("F12");
    await isAt("mail.rb", 1);
    await shoot("two-checkouts");
    await editor.locator(".codelens-decoration a", { hasText: "1 use" }).click();
    await row(impact, "call of frank").waitFor();
  },
};

try {
  for (const [name, step] of Object.entries(steps)) {
    await step();
    console.log(`ok: ${name}`);
  }
} catch (error) {
  await shoot("failure");
  console.error(error);
  process.exitCode = 1;
}
await browser.close();
process.exit();
