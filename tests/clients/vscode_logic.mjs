// The part of the VS Code extension that needs no editor, against the real `ctx` and the checkout of tests/e2e/vscode.rs.
// Usage: vscode_logic.mjs CTX ROOT SCRATCH
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, test } from "node:test";

import { Ctx, findProgram } from "../../editors/vscode/src/core/ctx.js";
import { health } from "../../editors/vscode/src/core/health.js";
import { asOpened, characterOf, columnOf, gitFolder, rootOf } from "../../editors/vscode/src/core/places.js";
import { Refresher } from "../../editors/vscode/src/core/refresher.js";
import { caveats, section } from "../../editors/vscode/src/core/rows.js";
import { search } from "../../editors/vscode/src/core/search.js";
import { pastable, testScript } from "../../editors/vscode/src/core/tests.js";
import { withoutIcons, withoutLinks } from "../../editors/vscode/src/core/text.js";
import { report, testCommands, topicAt } from "../../editors/vscode/src/core/topic.js";

const [program, root, scratch] = process.argv.slice(2);
const ctx = new Ctx(program);
const git = (...args) => execFileSync("git", ["-C", root, ...args], { stdio: "pipe" });
const cursor = (file, line, column) => topicAt(ctx, root, { file: path.resolve(root, file), line, column });

function write(file, text) {
  mkdirSync(path.dirname(path.resolve(root, file)), { recursive: true });
  writeFileSync(path.resolve(root, file), text);
}

/** The rows as the view draws them. */
function drawn(rows, indent = "") {
  const line = ({ label, description }) => `${indent}${label}${description ? ` | ${description}` : ""}\n`;
  return rows.map((row) => line(row) + drawn(row.children ?? [], `${indent}  `)).join("");
}

function find(rows, ...labels) {
  const row = rows.find(({ label }) => label.startsWith(labels[0]));
  assert.ok(row, `no ${labels[0]} in:\n${drawn(rows)}`);
  return labels.length > 1 ? find(row.children, ...labels.slice(1)) : row;
}

function holds(rows, lines) {
  assert.ok(drawn(rows).includes(lines), `no\n${lines}\nin:\n${drawn(rows)}`);
}

const environment = { ...process.env };
afterEach(() => {
  Object.assign(process.env, environment);
  process.chdir(root);
  git("reset", "--hard");
  git("clean", "-fd");
});

test("the impact of a symbol has its uses, their evidence, and what was not seen", async () => {
  write("shop/other.py", "def pay(thing):\n    return thing.total()\n");
  write("shop/report.pl", "print $cart->total();\n");
  const { impact, tests } = await report(ctx, await cursor("shop/cart.py", 5, 9));
  holds(
    impact,
    `\
Cart.total | shop/cart.py:5
Direct uses | 2
  checkout | scoped · call of Cart.total · shop/cart.py:11
  pay | name lead · call of Cart.total · shop/other.py:2
`,
  );
  assert.deepEqual(find(impact, "Direct uses", "checkout").place, {
    file: `${root}/shop/cart.py`,
    line: 11,
    column: 17,
  });
  const unseen = find(impact, "Not seen").children.flatMap((spot) => spot.children);
  assert.deepEqual(find(unseen, "shop/report.pl").place, { file: `${root}/shop/report.pl`, line: 1, column: 14 });
  assert.deepEqual(find(tests, "test_cart.py", "test_total").run.commands, [
    "python3 -m pytest tests/test_cart.py::test_total",
  ]);

  const next = await report(ctx, find(impact, "Direct uses", "checkout").topic);
  holds(next.impact, "No use outside tests was found. That does not make a change safe.");
  holds(next.tests, "No way to this was found from any of 1 test file. That does not make a change safe.");
});

test("the impact of uncommitted work follows saves", async () => {
  assert.equal(drawn((await report(ctx, { root })).impact), "No code has changed.\n");
  write("shop/prices.py", "def add_tax(amount, rate):\n    return amount * rate\n");
  const { impact, tests } = await report(ctx, { root });
  holds(impact, "Still broken | 2\n  Cart.total | scoped · add_tax now needs 1 argument more · shop/cart.py:7\n");
  holds(impact, "Changed | 1\n  add_tax | signature · shop/prices.py:1\n");
  holds(impact, "Reached through them | 1\n  checkout | scoped · call of Cart.total > add_tax · shop/cart.py:11\n");
  holds(tests, "1 of 1 test file may run this");

  write("shop/prices.py", "def with_tax(amount):\n    return amount * 1.2\n");
  write("notes.html", "{{ add_tax(1) }}\n");
  const renamed = (await report(ctx, { root, since: "main" })).impact;
  holds(renamed, "  Cart.total | scoped · call of the old add_tax · shop/cart.py:7\n");
  holds(renamed, "  with_tax | renamed, was add_tax · shop/prices.py:1\n");
});

test("a change that cannot be followed does not read as no change", async () => {
  write("page.pl", "print add_tax(1);\n");
  const { impact, tests } = await report(ctx, { root });
  holds(impact, "Files have changed, but none that could be followed.\nNot seen");
  holds(tests, "All are selected: ");
  assert.equal((await testCommands(ctx, { root })).commands.length, 1);
});

test("a symbol whose handle is outdated offers its successor, and runs no tests", async () => {
  const topic = await cursor("shop/prices.py", 1, 5);
  write("shop/prices.py", "def add_tax(amount, rate=1.2):\n    return amount * rate\n");
  const [failed] = (await report(ctx, topic)).impact;
  assert.equal(failed.icon, "error");
  await assert.rejects(testCommands(ctx, topic), { message: failed.label });
  holds((await report(ctx, find(failed.children, "add_tax").topic)).impact, "add_tax | shop/prices.py:1\nDirect uses");
});

test("a memory is shown as one, and says when it may be outdated", async () => {
  const store = ["--json", "-C", root, "memory", "store", "Tax comes last.", "--symbol", "Cart.total"];
  const { id } = JSON.parse(execFileSync(program, store)).memory;
  const topic = await cursor("shop/cart.py", 5, 9);
  const row = find((await report(ctx, topic)).impact, "Memories", "Tax comes last.");
  assert.match(readFileSync(row.place.file, "utf8"), /Tax comes last/);
  write("shop/cart.py", readFileSync(`${root}/shop/cart.py`, "utf8").replace("10", "11"));
  find((await report(ctx, topic)).impact, "Memories", "Possibly outdated: Tax comes last.");
  execFileSync(program, ["-C", root, "memory", "forget", id]);
});

test("the cursor means the name under it, else the symbol around it, else the file", async () => {
  const subject = async (...place) => (await report(ctx, await cursor(...place))).impact[0].label;
  assert.equal(await subject("shop/cart.py", 7, 16), "add_tax");
  assert.equal(await subject("shop/cart.py", 7, 9), "Cart.total");
  assert.equal(await subject("shop/cart.py", 11, 12), "checkout");
  assert.equal(await subject("shop/cart.py", 2, 1), "cart.py");
  write(".env", "KEY=1\n");
  await assert.rejects(cursor(".env", 1, 1), /secret/);
});

test("places survive odd names, a BOM, CRLF and text that is not ASCII", async () => {
  const file = "shop/a\\x41 \t é.py";
  const line = 'def fee(): return ("é🛒", add_tax(1))';
  write(file, `\ufefffrom shop.prices import add_tax\r\n${line}\r\n`);
  const topic = await cursor(file, 2, columnOf(line, line.indexOf("add_tax")));
  const { place } = find((await report(ctx, topic)).impact, "Direct uses", "fee");
  assert.deepEqual(
    [place.file, place.line, characterOf(line, place.column)],
    [`${root}/${file}`, 2, line.indexOf("add_tax")],
  );
});

test("search says how it searched, and takes any text as a query", async () => {
  const { heading, rows } = await search(ctx, root, "what the customer pays");
  assert.equal(heading, "by words only");
  assert.deepEqual([rows[0].label, rows[0].place.file], ["Cart.total", `${root}/shop/cart.py`]);
  for (const query of ["--help add_tax", "$(add_tax); 'x"]) find((await search(ctx, root, query)).rows, "add_tax");
  holds((await search(ctx, root, "zzzqqq")).rows, "Nothing was found.");
  assert.equal((await search(ctx, root, "x ".repeat(100_000))).rows[0].icon, "error");
});

test("the script runs the selected tests whatever they are called, and fails if one does", async () => {
  const test = (expected) => `require("node:assert").equal(require("./fee.js").fee(), ${expected});\n`;
  const name = "it's ${env:HOME} $(echo x).test.js";
  write("web/package.json", '{"scripts": {"test": "node --test"}}');
  write("web/fee.js", "function fee() { return 1; }\nmodule.exports = { fee };\n");
  const run = async (expected) => {
    write(
      `web/${name}`,
      `const { fee } = require("./fee.js");\nrequire("node:test")("the fee", () => { fee(); ${test(expected)} });\n`,
    );
    const commands = await testCommands(ctx, await cursor("web/fee.js", 1, 10));
    const after = { root, commands: ["echo after"], notes: ["it's $HOME"] };
    return [testScript([commands, after]), pastable([commands], false)].map((script) =>
      spawnSync("bash", ["-c", script], { cwd: "/", encoding: "utf8" }),
    );
  };
  for (const { status, stdout } of await run(1)) assert.deepEqual([status, /pass 1\n/.test(stdout)], [0, true], stdout);
  const [failed] = await run(2);
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /\$ echo after\nafter\n(ctxd: .*\n)*ctxd: it's \$HOME\n$/);
});

test("a failure takes the place of the answer, and names its cause", async () => {
  const gone = `${scratch}/gone`;
  for (const [topic, cause] of [
    [{ root, since: "--no-such" }, /--no-such/],
    [{ root: gone }, /cannot use -C/],
  ]) {
    const { impact, tests } = await report(ctx, topic);
    assert.deepEqual([impact.length, impact[0].icon, tests[0].icon], [1, "error", "error"]);
    assert.match(impact[0].label, cause);
  }
  assert.equal((await health(ctx, gone)).state, "failed");
  await assert.rejects(new Ctx("/bin/true").ask(root, "status"), /printed no JSON/);
});

test("the status names the checkout, and what search cannot do", async () => {
  await report(ctx, { root });
  const { state, lines } = await health(ctx, root);
  assert.equal(state, "ready");
  assert.ok(lines[0].endsWith(`: 3 files in ${root} on main`), lines[0]);
  assert.match(lines[1], /^Search is by words only: /);
});

test("what is pending or cut is said", () => {
  const freshness = { pending_files: 2, changing_files: ["a.py"], problems: ["the disk is full"] };
  assert.equal(
    drawn(caveats(root, { freshness })),
    "Incomplete: 2 files not indexed yet\nLeft out, as it keeps changing: a.py\nthe disk is full\n",
  );
  assert.equal(drawn(section("Uses", [{ label: "a" }], 3)), "Uses | 3\n  a\n  2 more are not listed\n");
});

test("a folder has the root that ctx takes there, also in a worktree and through a link", () => {
  const [link, tree] = [`${scratch}/link`, `${scratch}/tree`];
  symlinkSync(`${root}/shop`, link);
  git("worktree", "add", "--detach", tree);
  for (const cwd of [root, link, `${tree}/tests`]) {
    assert.equal(rootOf(cwd), JSON.parse(execFileSync(program, ["--json", "status"], { cwd })).workspaces[0].root);
  }
  assert.equal(rootOf(scratch), scratch);
  assert.equal(gitFolder(tree), `${root}/.git/worktrees/tree`);
  assert.equal(asOpened(`${root}/shop/cart.py`, [link]), `${link}/cart.py`);
  assert.equal(asOpened(`${root}/shopping.py`, [link]), `${root}/shopping.py`);
});

test("the program is never taken from the current folder", () => {
  process.chdir(path.dirname(program));
  Object.assign(process.env, { HOME: scratch, PATH: ".:" });
  assert.throws(() => findProgram("ctx"), /ctx is neither on PATH nor in ~\/.cargo\/bin/);
  assert.throws(() => findProgram("./ctx"), /Give an absolute path/);
  assert.throws(() => findProgram(scratch), /is no program/);
  mkdirSync(`${scratch}/.cargo/bin`, { recursive: true });
  symlinkSync(program, `${scratch}/.cargo/bin/ctx`);
  for (const setting of ["", "ctx", "~/.cargo/bin/ctx"])
    assert.equal(findProgram(setting), `${scratch}/.cargo/bin/ctx`);
  process.env.PATH = path.dirname(program);
  assert.equal(findProgram("ctx"), program);
});

test("icons and links in a checkout's text stay text", () => {
  assert.equal(withoutIcons("$(bug) $(sync~spin) $(a b)"), "\\$(bug) \\$(sync~spin) $(a b)");
  assert.doesNotMatch(withoutLinks("no [file](command:workbench.action.quit).py"), /\]\(/);
});

test("changes during a run lead to one more, and a dropped run is told so", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const runs = [];
  const refresher = new Refresher((signal) => new Promise((finish) => runs.push({ signal, finish })));
  const [first, second] = [refresher.now(), refresher.now()];
  assert.deepEqual([runs[0].signal.aborted, runs[1].signal.aborted], [true, false]);
  refresher.soon();
  refresher.soon();
  runs[0].finish();
  await first;
  context.mock.timers.runAll();
  assert.deepEqual([runs.length, refresher.isDue], [2, true]);
  runs[1].finish();
  await second;
  context.mock.timers.runAll();
  assert.deepEqual([runs.length, refresher.isDue], [3, false]);
});

test("the manifest and the code name the same commands", () => {
  const read = (file) => readFileSync(new URL(`../../editors/vscode/${file}`, import.meta.url), "utf8");
  const { commands, menus, keybindings } = JSON.parse(read("package.json")).contributes;
  for (const { command } of [commands, keybindings, ...Object.values(menus)].flat()) {
    assert.match(read("src/commands.js"), new RegExp(`^    (async )?${command.replace("ctxd.", "")}[:(]`, "m"));
  }
});
