// Every view with long names, on a phone, a narrow window and a wide one.
import assert from "node:assert/strict";

import {
  button,
  commit,
  ctx,
  gone,
  link,
  marks,
  navigating,
  numbered,
  page,
  replace,
  root,
  source,
  write,
  writeRoute,
} from "./harness.mjs";

const LONG = "a_name_that_goes_on".repeat(5);
writeRoute();
const users = numbered(6, (n) => `def ${LONG}_${n}():\n    return add_tax(${n})  # ${LONG}\n`);
write(`${LONG}/${LONG}.py`, `from shop.prices import add_tax\n${users}`);
write(`${LONG}.bin`, "\0");
write(".ctxd.toml", `exclude = ["${LONG}.log"]\n`);
commit();
ctx("memory", "store", LONG + LONG, "--symbol", "add_tax", "--symbol", `${LONG}_1`, "--tag", LONG.slice(0, 60));
replace("shop/prices.py", "(amount)", "(amount, rate)");

/** Each with what shows that it has loaded. */
const VIEWS = [
  ["workspaces?", "details"],
  ["search?query=add_tax", ".hit"],
  ["graph?", ".rows"],
  ["graph?symbol=add_tax", ".diagram"],
  ["changes?", ".diagram"],
  ["memories?", "li.card"],
  ["settings?", ".facts"],
];

/** Runs in the page. Gives the boxes that overflow, and the controls that cannot be seen when they have the focus. */
function faults() {
  const boxes = [document.documentElement, ...document.querySelectorAll("header, nav, .card")];
  const controls = [...document.querySelectorAll("a, button, input, select, textarea, summary, [tabindex='0']")].filter(
    (control) => control.checkVisibility() && control.closest(document.querySelector("dialog") ? "dialog" : "body"),
  );
  // Forwards the focus may slip under the sheet with the source, and backwards under the header.
  const hidden = [...controls, ...controls.toReversed()].filter((control) => {
    control.focus();
    const { left, right, top, bottom } = control.getClientRects()[0];
    const onTop = document.elementFromPoint((left + right) / 2, Math.min((top + bottom) / 2, top + 20));
    return left < 0 || right > innerWidth || !control.contains(onTop);
  });
  const overflowing = boxes.filter((box) => box.scrollWidth > box.clientWidth);
  return [...overflowing, ...hidden].map((element) => element.outerHTML.slice(0, 200));
}

async function check(where) {
  assert.deepEqual(await page.evaluate(faults), [], where);
}

async function atWidth(width) {
  await page.setViewportSize({ width, height: 700 });
  for (const [view, sign] of VIEWS) {
    await navigating(() => page.goto(`${new URL(link).origin}/#/${view}&root=${root}`));
    await page.locator(sign).first().waitFor();
    await gone(page.locator("[aria-busy=true]"));
    if (sign === "details") await page.getByText("Skipped").click();
    const use = page.locator("[data-place]", { hasText: "add_tax(0)" }).first();
    if (sign === ".hit" || sign === ".diagram") {
      await use.getByRole("button").click();
      await marks("add_tax(0)");
    }
    await check(`${view} at ${width} px`);
    if (sign === ".hit" && width < 1000) {
      await button("Close", source).click();
      await gone(source);
    }
    if (sign === "li.card") {
      await button("Edit").click();
      await check(`the dialog at ${width} px`);
      await button("Cancel").click();
    }
  }
}

export const steps = Object.fromEntries([390, 900, 1400].map((width) => [`at ${width} px`, () => atWidth(width)]));
