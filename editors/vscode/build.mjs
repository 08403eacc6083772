// Bundles the extension and packs it. scripts/build-vsix installs what this needs, and runs it.
// Usage: build.mjs FILE.vsix
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const here = import.meta.dirname;
const packagePath = path.resolve(process.argv[2]);
const stage = mkdtempSync(path.join(tmpdir(), "ctxd-vsix-"));

/**
 * The licence of a bundled package, which has to go with its code.
 * @param {string} folder
 */
function licenceOf(folder) {
  const file = readdirSync(path.join(here, folder)).find((name) => /^licen[sc]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file`);
  return `===== ${path.basename(folder)}\n\n${readFileSync(path.join(here, folder, file), "utf8")}`;
}

try {
  const { metafile } = await build({
    absWorkingDir: here,
    entryPoints: ["src/extension.js"],
    outfile: path.join(stage, "extension.cjs"),
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const bundled = new Set(
    Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const own = ["MIT", "APACHE"].map((name) => readFileSync(path.join(here, `../../LICENSE-${name}`), "utf8"));
  const preface =
    "ctxd is under the MIT or the Apache-2.0 licence, at your choice. Those of the bundled packages follow.\n";
  writeFileSync(path.join(stage, "LICENSE.txt"), [preface, ...own, ...[...bundled].map(licenceOf)].join("\n"));
  for (const file of ["package.json", "README.md", "icon.svg"])
    copyFileSync(path.join(here, file), path.join(stage, file));
  writeFileSync(path.join(stage, ".vscodeignore"), "");
  mkdirSync(path.dirname(packagePath), { recursive: true });
  await createVSIX({ cwd: stage, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true });
}
