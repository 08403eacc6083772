// One window's use of ctxd: the program that was found, and the parts that follow the window's events.
/** @import { Health } from "./core/health.js" */
import * as vscode from "vscode";

import { Ctx, findProgram } from "./core/ctx.js";
import { health } from "./core/health.js";
import { messageOf, withoutLinks } from "./core/text.js";
import { roots, rootsByNearness } from "./folders.js";
import { LanguageClients } from "./language-clients.js";
import { StatusBar } from "./status-bar.js";
import { TestRunner } from "./test-runner.js";
import { Views } from "./views.js";
import { watchCheckouts } from "./watch.js";

export class Session {
  log = vscode.window.createOutputChannel("ctxd", { log: true });
  views = new Views(() => this.#ctx);
  statusBar = new StatusBar((signal) => this.#health(signal));
  runner = new TestRunner();
  #clients = new LanguageClients(this.log, () => this.statusBar.refresher.soon());
  /** @type {Ctx | undefined} */
  #ctx;
  #whyMissing = "";
  /** @type {vscode.Disposable | undefined} */
  #watcher;
  #listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("ctxd") && this.restart()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => Promise.all([this.views.turnTo({}), this.restart()])),
    // A new extension may bring a language.
    vscode.extensions.onDidChange(() => this.restart()),
    vscode.workspace.onDidSaveTextDocument(() => this.refresh()),
    vscode.workspace.onDidChangeTextDocument(() => this.views.markUnsaved()),
    vscode.workspace.onDidCloseTextDocument(() => this.views.markUnsaved()),
    vscode.window.onDidChangeActiveTextEditor(() => this.statusBar.refresher.soon()),
    // The user's `files.watcherExclude` may hide changes, and `ctx` may have been installed in the meantime.
    vscode.window.onDidChangeWindowState(
      ({ focused }) => focused && (this.#ctx ? this.#refreshSoon() : this.restart()),
    ),
  );

  /** The program, for a command that needs it and a folder. */
  ready() {
    if (!this.#ctx) throw new Error(this.#whyMissing);
    if (!roots().length) throw new Error("Open a folder first.");
    return this.#ctx;
  }

  /** Looks for the program again, and starts everything anew. */
  async restart() {
    try {
      this.#ctx = new Ctx(findProgram(String(vscode.workspace.getConfiguration("ctxd").get("path"))));
      this.#whyMissing = "";
    } catch (error) {
      this.#ctx = undefined;
      if (this.#whyMissing !== messageOf(error)) this.#sayMissing(messageOf(error));
    }
    vscode.commands.executeCommand("setContext", "ctxd.isMissing", !this.#ctx);
    this.#watcher?.dispose();
    this.#watcher = this.#ctx && watchCheckouts(() => this.views.outdate());
    await Promise.all([this.refresh(), this.#clients.restart(this.#ctx?.program)]);
  }

  async refresh() {
    this.views.markUnsaved();
    await Promise.all([this.views.refresher.now(), this.statusBar.refresher.now()]);
  }

  #refreshSoon() {
    this.views.outdate();
    this.statusBar.refresher.soon();
  }

  /** @param {string} why */
  async #sayMissing(why) {
    this.#whyMissing = why;
    const choice = await vscode.window.showErrorMessage(withoutLinks(why), "Open Settings");
    if (choice) await vscode.commands.executeCommand("ctxd.openSettings");
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Health | undefined>}
   */
  async #health(signal) {
    if (!this.#ctx) return { state: "failed", brief: "ctx not found", lines: [this.#whyMissing] };
    const [root] = rootsByNearness();
    if (!root) return undefined;
    const checkout = await health(this.#ctx, root, signal);
    if (!this.#clients.hasFailed || checkout.state === "failed") return checkout;
    const line = "ctx lsp is not running, so there is no navigation and no lens. The log says why.";
    return { state: "troubled", brief: "no language server", lines: [...checkout.lines, line] };
  }

  async stop() {
    this.#listeners.dispose();
    await this.#clients.restart(undefined);
    for (const part of [this.#watcher, this.views, this.statusBar, this.runner, this.log]) part?.dispose();
  }
}
