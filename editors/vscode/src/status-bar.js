// The status bar item: how the active editor's checkout is doing. It asks on a timer only while indexing goes on.
/** @import { Health } from "./core/health.js" */
import * as vscode from "vscode";

import { Refresher } from "./core/refresher.js";

const BUSY_PAUSE_MS = 2000;
const ICONS = { ready: "check", busy: "sync~spin", troubled: "warning", failed: "error" };

export class StatusBar {
  #item = vscode.window.createStatusBarItem("ctxd", vscode.StatusBarAlignment.Right);
  /** @type {string[]} */
  lines = [];

  /** @param {(signal: AbortSignal) => Promise<Health | undefined>} ask */
  constructor(ask) {
    this.#item.name = "ctxd";
    this.#item.command = "ctxd.menu";
    this.refresher = new Refresher(async (signal) => {
      const health = await ask(signal);
      if (!signal.aborted) this.#show(health);
    });
  }

  /** @param {Health | undefined} health */
  #show(health) {
    if (!health) return this.#item.hide();
    const { state, brief, lines } = health;
    const isBad = state === "failed" || state === "troubled";
    this.lines = lines;
    this.#item.text = `$(${ICONS[state]}) ctxd${brief && `: ${brief}`}`;
    this.#item.tooltip = lines.join("\n");
    this.#item.backgroundColor = isBad ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.#item.show();
    if (state === "busy") this.refresher.soon(BUSY_PAUSE_MS);
  }

  dispose() {
    this.refresher.dispose();
    this.#item.dispose();
  }
}
