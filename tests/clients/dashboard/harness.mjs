// The browser, the checkout, and the moves that the parts share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { chromium } from "playwright-core";

const [executablePath, ctxProgram] = process.argv.slice(2);
export const link = process.argv[4];
export const root = process.cwd();
export const MARKUP = "<img src=x onerror=alert(1)>";
/** Only a test that is about to fail waits this long. */
const PATIENCE_MS = 120_000;

export const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
export const context = await browser.newContext({ colorScheme: "light", viewport: { width: 1400, height: 900 } });
context.setDefaultTimeout(PATIENCE_MS);

/** What no step may cause. */
export const trouble = [];
context.on("weberror", (error) => trouble.push(error.error().stack));
context.on("dialog", (dialog) => trouble.push(`a dialog: ${dialog.message()}`));
context.on("console", (message) => /Content Security Policy/.test(message.text()) && trouble.push(message.text()));
context.on("request", (request) => request.url().startsWith(new URL(link).origin) || trouble.push(request.url()));

export const page = await context.newPage();
export const region = (name) => page.getByRole("region", { name, exact: true });
export const rows = (name) => region(name).getByRole("listitem");
export const button = (name, within = page) => within.getByRole("button", { name, exact: typeof name === "string" });
export const control = (label, within = page) => within.getByLabel(label, { exact: true });
export const source = region("Source");
export const hits = page.getByRole("list", { name: "Hits" }).getByRole("listitem");

export const see = (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor();
export const gone = (locator) => locator.first().waitFor({ state: "hidden" });
export const focused = (locator) => locator.and(page.locator(":focus")).waitFor();

/** Goes to a view, and waits until its form is the one on the page. */
export async function visit(name) {
  const tab = page.getByRole("navigation").getByRole("link", { name });
  await navigating(() => tab.click(), new URL(await tab.getAttribute("href"), page.url()).href !== page.url());
}

/** Waits until `act` has made the view be drawn anew. */
export async function navigating(act, isExpected = true) {
  const heading = await page.locator("h1").elementHandle();
  await act();
  if (isExpected) await page.waitForFunction((old) => !old.isConnected, heading);
}

export async function submit(label, text) {
  await control(label).fill(text);
  await navigating(() => page.keyboard.press("Enter"));
}

export function choose(label, option) {
  return navigating(() => control(label).selectOption(option));
}

export async function count(locator, expected) {
  if (expected) await locator.nth(expected - 1).waitFor();
  await locator.nth(expected).waitFor({ state: "detached" });
}

export async function tabTo(locator) {
  await locator.waitFor();
  for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
    assert.ok(presses < 80, `Tab does not reach ${locator}`);
    await page.keyboard.press("Tab");
  }
}

/** Waits until the marked line of the source has this text, and can be seen. */
export async function marks(text) {
  await source.locator(".best", { hasText: text }).waitFor();
  await page.waitForFunction(() => {
    const [line, box] = [".source .best", ".source .code"].map((selector) => document.querySelector(selector));
    const { top, height } = line?.getBoundingClientRect() ?? {};
    return line?.contains(document.elementFromPoint(box.getBoundingClientRect().left + 20, top + height / 2));
  });
}

/**
 * Lets the page's calls of a tool pass until the function that this gives is called. That one waits for the call that is
 * under way, holds all later ones, and gives the function that releases them.
 */
export async function gate(tool) {
  let held, passing;
  await page.route(`**/${tool}`, async (route) => {
    await held;
    // The page may have dropped the call, or be closed.
    passing = route
      .fetch()
      .then((response) => route.fulfill({ response }))
      .catch(() => undefined);
  });
  return async () => {
    let release;
    held = new Promise((resolve) => (release = resolve));
    await passing;
    return release;
  };
}

export function ctx(...args) {
  return execFileSync(ctxProgram, args, { encoding: "utf8" });
}

export function git(...args) {
  return execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

/** Commits everything, and gives the start of the revision. */
export function commit() {
  git("add", "--all");
  git("commit", "--allow-empty", "--message", "next");
  return git("rev-parse", "HEAD").slice(0, 8);
}

/** In one step, so that the daemon never sees half of it. */
export function write(path, text) {
  mkdirSync(dirname(resolve(path)), { recursive: true });
  writeFileSync("../unfinished", text);
  renameSync("../unfinished", path);
}

export function replace(path, old, text) {
  const before = readFileSync(path, "utf8");
  assert.ok(before.includes(old), `${path} lacks ${old}`);
  write(path, before.replace(old, text));
}

export function numbered(length, line) {
  return Array.from({ length }, (_, index) => line(index)).join("");
}

/** A route whose handler calls `checkout`, and a page that asks for it. */
export function writeRoute() {
  write(
    "shop/api.py",
    `from fastapi import FastAPI
from shop.cart import checkout

app = FastAPI()


@app.post("/orders")
def place_order(cart):
    return checkout(cart)
`,
  );
  write("web/order.js", 'export function sendOrder() {\n  return fetch("/orders", { method: "POST" });\n}\n');
}
