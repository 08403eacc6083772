// Finds the `ctx` program and asks it. No shell is involved, so every argument stays text.
/** @import { Answers } from "./types.js" */
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/** @param {string} file */
function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The absolute path of the program that the setting names. Relative paths are never tried, as they could name a file
 * of a checkout. An editor that was started from a desktop often lacks cargo's folder on its PATH.
 * @param {string} setting
 * @returns {string}
 */
export function findProgram(setting) {
  const name = (setting.trim() || "ctx").replace(/^~(?=\/)/, homedir);
  if (process.platform !== "linux")
    throw new Error("ctxd runs on Linux only. Open the folder over WSL, SSH or in a container.");
  if (path.isAbsolute(name)) {
    if (isProgram(name)) return name;
    throw new Error(`The setting ctxd.path names ${name}, which is no program.`);
  }
  if (name.includes("/")) throw new Error(`The setting ctxd.path is ${name}. Give an absolute path, or a bare name.`);
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".cargo/bin")];
  const found = folders
    .filter(path.isAbsolute)
    .map((folder) => path.join(folder, name))
    .find(isProgram);
  if (found) return found;
  throw new Error(`The program ${name} is neither on PATH nor in ~/.cargo/bin. Install ctxd, or set ctxd.path.`);
}

export class Ctx {
  /** @param {string} program */
  constructor(program) {
    this.program = program;
  }

  /**
   * An answer that found nothing, or whose items failed, is an answer too.
   * @template {keyof Answers} Command
   * @param {string} root
   * @param {Command} command
   * @param {string[]} [args]
   * @param {{ signal?: AbortSignal, input?: string }} [options]
   * @returns {Promise<Answers[Command]>}
   */
  ask(root, command, args = [], { signal, input } = {}) {
    return new Promise((resolve, reject) => {
      const options = { cwd: "/", signal, maxBuffer: Infinity };
      const child = execFile(
        this.program,
        ["--json", "-C", root, command, ...args],
        options,
        (error, stdout, stderr) => {
          try {
            resolve(JSON.parse(stdout));
          } catch {
            const complaint = stderr.trim().replace(/^ctx: /, "");
            reject(new Error(complaint || error?.message || `${this.program} printed no JSON. Is it ctxd's ctx?`));
          }
        },
      );
      // A program that ends without reading has its own complaint.
      child.stdin?.on("error", () => {}).end(input);
    });
  }
}
