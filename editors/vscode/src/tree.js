// Shows rows in one of the extension's views.
/** @import { Row } from "./core/types.js" */
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";

/** @type {Record<string, string>} */
const COLOURS = { error: "list.errorForeground", warning: "list.warningForeground" };

/** @implements {vscode.TreeDataProvider<Row>} */
export class Tree {
  /** @type {Row[]} */
  #rows = [];
  /** @type {vscode.EventEmitter<void>} */
  #changed = new vscode.EventEmitter();
  onDidChangeTreeData = this.#changed.event;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  /** @param {Row[]} rows */
  show(rows) {
    // Most writes change no row, and a redraw flickers.
    if (isDeepStrictEqual(rows, this.#rows)) return;
    this.#rows = rows;
    this.#changed.fire();
  }

  /** @param {Row} [row] */
  getChildren(row) {
    return row ? row.children : this.#rows;
  }

  /** @param {Row} row */
  getTreeItem(row) {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, row.children?.length ? (row.isCollapsed ? Collapsed : Expanded) : None);
    item.description = row.description;
    // A string, unlike a MarkdownString, is shown as it is.
    item.tooltip = row.detail ?? [row.label, row.description].join("\n").trim();
    if (row.icon)
      item.iconPath = new vscode.ThemeIcon(
        row.icon,
        row.icon in COLOURS ? new vscode.ThemeColor(COLOURS[row.icon]) : undefined,
      );
    if (row.place || row.topic)
      item.command = { title: "Open", command: row.place ? "ctxd.openRow" : "ctxd.followRow", arguments: [row] };
    item.contextValue = row.run ? "runnable" : row.topic && "symbol";
    return item;
  }
}
