// Tells when an answer about the window's checkouts may have changed, whoever wrote the files.
import path from "node:path";
import * as vscode from "vscode";

import { gitFolder } from "./core/places.js";
import { roots } from "./folders.js";

/**
 * @param {() => void} onChange
 * @returns {vscode.Disposable}
 */
export function watchCheckouts(onChange) {
  /**
   * @param {string} folder
   * @param {string} glob
   */
  const watch = (folder, glob) => {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(folder), glob));
    // Git's own files change at every `git status`.
    const tell = (/** @type {vscode.Uri} */ uri) =>
      path.relative(folder, uri.fsPath).split(path.sep).includes(".git") || onChange();
    for (const on of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) on(tell);
    return watcher;
  };
  const watchers = roots().flatMap((root) => {
    const git = gitFolder(root);
    // A commit changes no file of the work tree, but adds to the log of HEAD.
    return [watch(root, "**"), ...(git ? [watch(git, "HEAD"), watch(path.join(git, "logs"), "HEAD")] : [])];
  });
  return vscode.Disposable.from(...watchers);
}
