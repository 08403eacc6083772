// Runs test commands as a task. It is the only part of the extension that runs code of a checkout.
/** @import { TestRun } from "./core/types.js" */
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";

import { testScript } from "./core/tests.js";

export class TestRunner {
  /** @type {string | undefined} The folder of the scripts. They are kept, so that "Rerun Last Task" works. */
  #folder;

  /** @param {TestRun[]} runs */
  async run(runs) {
    if (!vscode.workspace.isTrusted) {
      const manage = "Manage Workspace Trust";
      const choice = await vscode.window.showWarningMessage(
        "Tests run this workspace's code, so it has to be trusted first.",
        manage,
      );
      if (choice) await vscode.commands.executeCommand("workbench.trust.manage");
      return;
    }
    this.#folder ??= mkdtempSync(path.join(tmpdir(), "ctxd-tests-"));
    const script = path.join(this.#folder, `${randomUUID().slice(0, 8)}.sh`);
    writeFileSync(script, testScript(runs));
    const execution = new vscode.ProcessExecution("bash", [script]);
    const task = new vscode.Task({ type: "ctxd" }, vscode.TaskScope.Workspace, "tests", "ctxd", execution, []);
    task.presentationOptions = { echo: false, clear: true };
    await vscode.tasks.executeTask(task);
  }

  dispose() {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
