// The checkouts of the window, and the way from a place in one to an editor.
/** @import { Place } from "./core/types.js" */
import path from "node:path";
import * as vscode from "vscode";

import { asOpened, characterOf, columnOf, isInside, real, rootOf } from "./core/places.js";

export function folders() {
  return (vscode.workspace.workspaceFolders ?? []).filter((folder) => folder.uri.scheme === "file");
}

/** Folders of one checkout share a root. */
export function roots() {
  return [...new Set(folders().map((folder) => rootOf(folder.uri.fsPath)))];
}

/**
 * The innermost of the window's checkouts that holds a file.
 * @param {vscode.Uri | undefined} uri
 */
export function rootHolding(uri) {
  if (uri?.scheme !== "file") return undefined;
  const holders = roots().filter((root) => isInside(real(uri.fsPath), root));
  return holders.sort((a, b) => b.length - a.length).at(0);
}

/** That of the active editor comes first. */
export function rootsByNearness() {
  const active = rootHolding(vscode.window.activeTextEditor?.document.uri);
  return active ? [...new Set([active, ...roots()])] : roots();
}

/** @param {string} root */
export function nameOf(root) {
  return folders().find((folder) => real(folder.uri.fsPath) === root)?.name ?? path.basename(root);
}

/** The files whose edits `ctx` cannot see yet. */
export function unsaved() {
  return vscode.workspace.textDocuments.filter((document) => document.isDirty && rootHolding(document.uri));
}

/**
 * @param {vscode.TextEditor} editor
 * @returns {Place}
 */
export function cursorOf({ document, selection }) {
  const { line, character } = document.getWordRangeAtPosition(selection.active)?.start ?? selection.active;
  return { file: real(document.uri.fsPath), line: line + 1, column: columnOf(document.lineAt(line).text, character) };
}

/**
 * @param {Place} place
 * @param {vscode.TextDocumentShowOptions} [options]
 */
export async function open({ file, line, column }, options) {
  const uri = vscode.Uri.file(
    asOpened(
      file,
      folders().map((folder) => folder.uri.fsPath),
    ),
  );
  const document = await vscode.workspace.openTextDocument(uri);
  const { lineNumber, text } = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const position = new vscode.Position(lineNumber, characterOf(text, column));
  await vscode.window.showTextDocument(document, {
    ...options,
    selection: line ? new vscode.Range(position, position) : undefined,
  });
}
