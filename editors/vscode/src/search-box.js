// Search by meaning in a quick pick, over every checkout of the window.
/** @import { Ctx } from "./core/ctx.js" */
/** @import { Place } from "./core/types.js" */
import * as vscode from "vscode";

import { Refresher } from "./core/refresher.js";
import { search } from "./core/search.js";
import { withoutIcons } from "./core/text.js";
import { nameOf, rootsByNearness } from "./folders.js";

const TYPING_PAUSE_MS = 120;

/** @typedef {vscode.QuickPickItem & { place?: Place }} Item */

/**
 * @param {Ctx} ctx
 * @param {string} root
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {Promise<Item[]>}
 */
async function itemsOf(ctx, root, query, signal) {
  const { heading, rows } = await search(ctx, root, query, signal);
  const items = rows.map(({ label, description, detail, icon, place }) => ({
    label: withoutIcons(label),
    description: description && withoutIcons(description),
    detail: detail && withoutIcons(detail),
    iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
    alwaysShow: true,
    place,
  }));
  return [{ label: withoutIcons(`${nameOf(root)}, ${heading}`), kind: vscode.QuickPickItemKind.Separator }, ...items];
}

/**
 * @param {Ctx} ctx
 * @param {string} query What the box starts with.
 * @returns {Promise<Place | undefined>}
 */
export function pickHit(ctx, query) {
  const roots = rootsByNearness();
  /** @type {vscode.QuickPick<Item>} */
  const box = vscode.window.createQuickPick();
  // Without this, which the API's types lack, VS Code would sort the hits by how their labels match the query.
  Object.assign(box, { sortByLabel: false });
  box.placeholder = "Describe the code, name it, or paste an error message";
  box.value = query;
  const refresher = new Refresher(async (signal) => {
    const asked = box.value.trim() ? roots : [];
    const items = await Promise.all(asked.map((root) => itemsOf(ctx, root, box.value, signal)));
    if (signal.aborted) return;
    box.items = items.flat();
    box.activeItems = box.items.filter((item) => item.place).slice(0, 1);
    box.busy = false;
  });
  /** @type {NodeJS.Timeout | undefined} */
  let pause;
  const stop = () => {
    clearTimeout(pause);
    refresher.dispose();
  };
  const ask = () => {
    stop();
    box.busy = true;
    pause = setTimeout(() => refresher.now(), TYPING_PAUSE_MS);
  };
  return new Promise((resolve) => {
    box.onDidChangeValue(ask);
    box.onDidAccept(() => {
      const place = box.selectedItems[0]?.place;
      if (!place) return;
      resolve(place);
      box.hide();
    });
    box.onDidHide(() => {
      stop();
      box.dispose();
      resolve(undefined);
    });
    box.show();
    ask();
  });
}
