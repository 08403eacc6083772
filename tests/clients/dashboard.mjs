// Uses one part of the dashboard in Chromium. tests/e2e/dashboard.rs runs it in a checkout with a daemon of its own.
// Usage: dashboard.mjs CHROMIUM CTX LINK PART
import assert from "node:assert/strict";

import { browser, link, page, trouble } from "./dashboard/harness.mjs";

try {
  // A part writes its files as it is imported, and so before the link opens the workspace.
  const { steps } = await import(`./dashboard/${process.argv[5]}.mjs`);
  await page.goto(link);
  await page.getByText("up to date").waitFor();
  for (const [name, step] of Object.entries(steps)) {
    console.log(name);
    await step();
    assert.deepEqual(trouble, []);
  }
} catch (error) {
  console.log(
    `--- the page said ---\n${(await page.locator("body").innerText()).slice(0, 6000)}\n${trouble.join("\n")}`,
  );
  throw error;
} finally {
  await browser.close();
}
