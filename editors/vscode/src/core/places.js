// From the editor's folders and positions to ctxd's roots, paths and byte columns, and back.
/** @import { Place } from "./types.js" */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/**
 * A folder that is gone keeps its name, and `ctx` will say that it is gone.
 * @param {string} file
 */
export function real(file) {
  return existsSync(file) ? realpathSync(file) : file;
}

/**
 * The folder of git's own files, if `folder` is the top of a work tree.
 * @param {string} folder
 * @returns {string | undefined}
 */
export function gitFolder(folder) {
  const git = path.join(folder, ".git");
  if (existsSync(path.join(git, "HEAD"))) return git;
  try {
    return path.resolve(
      folder,
      readFileSync(git, "utf8")
        .replace(/^gitdir:/, "")
        .trim(),
    );
  } catch {
    return undefined;
  }
}

/**
 * The root that `ctx` takes when it is run in `folder`, so that the editor and agents share one index.
 * @param {string} folder
 * @returns {string}
 */
export function rootOf(folder) {
  const start = real(folder);
  for (let above = start; above !== path.dirname(above); above = path.dirname(above)) {
    if (gitFolder(above)) return above === real(homedir()) ? start : above;
  }
  return start;
}

/**
 * @param {string} file
 * @param {string} folder
 */
export function isInside(file, folder) {
  return path.relative(folder, file).split(path.sep)[0] !== "..";
}

/**
 * The path by which the editor knows a file, where one of its folders was opened through a link.
 * @param {string} file
 * @param {string[]} folders
 */
export function asOpened(file, folders) {
  const folder = folders.find((it) => isInside(file, real(it)));
  return folder ? path.join(folder, path.relative(real(folder), file)) : file;
}

/** @param {string} file */
export function escapePath(file) {
  const hex = (/** @type {string} */ character) => character.charCodeAt(0).toString(16).padStart(2, "0");
  return file.replaceAll("\\", "\\\\").replace(/[^ -~\u0080-\uffff]/g, (control) => `\\x${hex(control)}`);
}

/**
 * @param {string} root
 * @param {string} escaped A path of an answer.
 * @returns {Place}
 */
export function placeIn(root, escaped, line = 0, column = 0) {
  const file = escaped.replace(/\\\\|\\x([0-7][0-9a-f])/g, (_, hex) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : "\\",
  );
  return { file: path.resolve(root, file), line, column };
}

/**
 * @param {string} text A line.
 * @param {number} character In UTF-16 units from 0.
 */
export function columnOf(text, character) {
  return Buffer.byteLength(text.slice(0, character)) + 1;
}

/**
 * @param {string} text A line.
 * @param {number} column In bytes from 1. If it is unknown, the end of the indentation is taken.
 */
export function characterOf(text, column) {
  return column ? Buffer.from(text).toString("utf8", 0, column - 1).length : text.length - text.trimStart().length;
}
