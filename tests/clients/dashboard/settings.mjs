// The settings in force: the user's and the checkout's.
import { readFileSync } from "node:fs";

import { button, ctx, gone, page, region, replace, see, visit, write } from "./harness.mjs";

const file = `${process.env.CTXD_HOME}/config.toml`;
const [own, checkout] = [region("Yours, with the defaults"), region("This checkout's")];

export const steps = {
  async "a changed file is noticed, and once reloaded it shows after a change of page too"() {
    await visit("Settings");
    await see("idle_minutes = 30", own);
    write(file, `${readFileSync(file, "utf8")}\n[index]\nidle_minutes = 41\n`);
    await see("The file has changed", own);
    await button("Reload the file").click();
    await see("Reloaded.");
    await gone(own.getByText("The file has changed"));
    await visit("Search");
    await visit("Settings");
    await see("idle_minutes = 41", own);
  },

  async "a reload from the terminal shows"() {
    replace(file, "41", "42");
    ctx("workspace", "reload");
    await see("idle_minutes = 42", own);
  },

  async "a broken file is named, and the old values stay"() {
    replace(file, "idle_minutes", "idle_minuets");
    await button("Reload the file").click();
    await see("unknown field idle_minuets", own.getByRole("alert"));
    await see("idle_minutes = 42", own);
  },

  async "the checkout's file shows as it is saved, and so does a mistake in it"() {
    await see("It sets nothing", checkout);
    write(".ctxd.toml", 'exclude = ["dist/"]\n');
    await see('exclude = ["dist/"]', checkout);
    write(".ctxd.toml", "offline = true\n");
    await see("the earlier settings still apply", checkout.getByRole("alert"));
    await see('exclude = ["dist/"]', checkout);
    await page.reload();
    await see('exclude = ["dist/"]', checkout);
  },
};
