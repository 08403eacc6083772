// The entry point. What lies in core/ knows `ctx` and nothing of VS Code, so that tests can run it in plain Node.
import * as vscode from "vscode";

import { commands } from "./commands.js";
import { messageOf, withoutLinks } from "./core/text.js";
import { Session } from "./session.js";

/** @type {Session | undefined} */
let session;

/** @param {vscode.ExtensionContext} context */
export function activate(context) {
  session = new Session();
  for (const [name, run] of Object.entries(commands(session))) {
    const command = vscode.commands.registerCommand(`ctxd.${name}`, async (argument) => {
      try {
        await run(argument);
      } catch (error) {
        vscode.window.showErrorMessage(withoutLinks(`ctxd: ${messageOf(error)}`));
      }
    });
    context.subscriptions.push(command);
  }
  session.restart();
}

export function deactivate() {
  return session?.stop();
}
