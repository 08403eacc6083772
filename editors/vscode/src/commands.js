// What each command does. package.json gives them their titles and places.
/** @import { Row, Topic } from "./core/types.js" */
/** @import { Session } from "./session.js" */
/** @import { Tree } from "./tree.js" */
import * as vscode from "vscode";

import { pastable } from "./core/tests.js";
import { withoutIcons } from "./core/text.js";
import { testCommands, topicAt } from "./core/topic.js";
import { cursorOf, open, rootHolding, roots, unsaved } from "./folders.js";
import { hasNavigation } from "./language-clients.js";
import { pickHit } from "./search-box.js";

const MENU = {
  search: "$(search) Search by Meaning",
  changes: "$(git-compare) Show Impact of Uncommitted Work",
  runTests: "$(run-all) Run Selected Tests",
  toggleNavigation: "$(symbol-method) Toggle Navigation for This Language",
  restart: "$(refresh) Restart Language Server",
  showLog: "$(output) Show Log",
  openSettings: "$(gear) Open Settings",
};

function activeEditor() {
  const editor = vscode.window.activeTextEditor;
  const root = rootHolding(editor?.document.uri);
  if (!editor || !root) throw new Error("Put the cursor in a file of one of the open folders first.");
  return { editor, root };
}

/**
 * Whether the documents are saved now. A line of an unsaved buffer may be another one on the disk.
 * @param {vscode.TextDocument[]} documents
 */
async function areSaved(documents) {
  const dirty = documents.filter((document) => document.isDirty);
  if (!dirty.length) return true;
  const choice = await vscode.window.showWarningMessage("ctxd answers this from saved files.", { modal: true }, "Save");
  return Boolean(choice) && (await Promise.all(dirty.map((document) => document.save()))).every(Boolean);
}

/**
 * @param {Session} session
 * @returns {Record<string, (argument?: any) => unknown>}
 */
export function commands(session) {
  const { views, runner } = session;

  /**
   * @param {Partial<Topic>} topic
   * @param {Tree} tree
   */
  async function show(topic, tree) {
    session.ready();
    await Promise.all([
      views.turnTo(topic),
      vscode.commands.executeCommand(`${tree.id}.focus`, { preserveFocus: true }),
    ]);
  }

  /**
   * @param {Tree} tree
   * @param {Topic | vscode.Uri} [argument] A lens passes its symbol, and the editor's menu a URI.
   */
  async function showSymbol(tree, argument) {
    if (argument && "handle" in argument) return show(argument, tree);
    const { editor, root } = activeEditor();
    if (await areSaved([editor.document])) await show(await topicAt(session.ready(), root, cursorOf(editor)), tree);
  }

  async function selectedRuns() {
    const runs = await Promise.all(views.topics.map((topic) => testCommands(session.ready(), topic)));
    if (runs.some((run) => run.commands.length)) return runs;
    vscode.window.showInformationMessage("No test is selected. The Tests view says why.");
    return undefined;
  }

  return {
    async search() {
      const editor = vscode.window.activeTextEditor;
      const place = await pickHit(
        session.ready(),
        editor?.document.getText(editor.selection).replace(/\s+/g, " ").trim() ?? "",
      );
      if (place) await open(place);
    },
    impact: (argument) => showSymbol(views.impact, argument),
    tests: (argument) => showSymbol(views.tests, argument),
    changes: () => show({}, views.impact),
    async changesSince() {
      const since = await vscode.window.showInputBox({
        prompt: "A branch, tag or commit to compare with",
        placeHolder: "main",
      });
      if (since?.trim()) await show({ since: since.trim() }, views.impact);
    },
    async runTests() {
      const runs = (await areSaved(unsaved())) && (await selectedRuns());
      if (runs) await runner.run(runs);
    },
    async copyTestCommand() {
      const runs = await selectedRuns();
      if (!runs) return;
      await vscode.env.clipboard.writeText(pastable(runs, roots().length === 1));
      vscode.window.setStatusBarMessage("The test command is copied.", 3000);
    },
    runRow: (/** @type {Row} */ { run }) => run && runner.run([run]),
    openRow: (/** @type {Row} */ { place }) => place && open(place, { preserveFocus: true }),
    followRow: (/** @type {Row} */ { topic }) => topic && views.turnTo(topic),
    refresh: () => session.refresh(),
    async toggleNavigation() {
      const { uri, languageId } = activeEditor().editor.document;
      const settings = vscode.workspace.getConfiguration("ctxd", { uri, languageId });
      const wanted = !hasNavigation(uri, languageId);
      await settings.update("navigation", wanted, vscode.ConfigurationTarget.Global, true);
      if (hasNavigation(uri, languageId) !== wanted)
        throw new Error("This workspace's own settings decide ctxd.navigation. Change it there.");
      vscode.window.showInformationMessage(`ctxd's navigation is ${wanted ? "on" : "off"} for ${languageId}.`);
    },
    openSettings: () => vscode.commands.executeCommand("workbench.action.openSettings", "@ext:ctxd.ctxd"),
    showLog: () => session.log.show(),
    restart: () => session.restart(),
    async menu() {
      await session.statusBar.refresher.now();
      const actions = Object.entries(MENU).map(([name, label]) => ({ label, command: `ctxd.${name}` }));
      const lines = session.statusBar.lines.map((line) => ({ label: withoutIcons(line), command: "" }));
      const separator = { label: "status", kind: vscode.QuickPickItemKind.Separator, command: "" };
      const picked = await vscode.window.showQuickPick([...actions, separator, ...lines], { placeHolder: "ctxd" });
      if (picked?.command) await vscode.commands.executeCommand(picked.command);
    },
  };
}
