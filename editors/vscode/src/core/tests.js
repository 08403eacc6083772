// The rows of the Tests view, and the script that runs its commands.
/** @import { Impact, Row, Selection, TestRun } from "./types.js" */
import path from "node:path";

import { placeIn } from "./places.js";
import { caveats, evidenceLabel, explained, isLead, joined, note, useRow, warning } from "./rows.js";
import { counted } from "./text.js";

/** With more test files than this, each starts collapsed. */
const FEW_FILES = 3;

/**
 * The files and commands are the selection's, which is never cut. The impact knows the single tests in those files.
 * @param {string} root
 * @param {Selection} selection
 * @param {Impact["tests"]} singles
 * @returns {Row[]}
 */
export function testRows(root, selection, singles) {
  const { tests, commands } = selection;
  const files = tests.map((file) => {
    const inFile = singles.filter((test) => test.path === file.path && test.symbol);
    return { ...fileRow(root, file, inFile), isCollapsed: tests.length > FEW_FILES };
  });
  return [
    ...caveats(root, selection),
    ...summary(selection),
    ...selection.everything_because.map((cause) => warning(`All are selected: ${cause}`)),
    ...selection.notes.map(note),
    ...commands.map((command) => ({ label: command, icon: "terminal", run: { root, commands: [command] } })),
    ...files,
  ];
}

/**
 * @param {string} root
 * @param {Selection["tests"][number]} file
 * @param {Impact["tests"]} singles
 * @returns {Row}
 */
function fileRow(root, file, singles) {
  // The selection may only have a lead to a file in which the impact knows a test.
  const { evidence, reason } = (isLead(file.evidence) && singles.find((test) => !isLead(test.evidence))) || file;
  return {
    label: path.basename(file.path),
    description: joined(" · ", evidence !== "none" && evidenceLabel(evidence), reason, file.path),
    detail: joined("\n", file.path, reason, explained(evidence)),
    icon: isLead(evidence) ? "question" : "file",
    place: placeIn(root, file.path),
    children: singles.map((test) => ({
      ...useRow(root, test),
      ...(!isLead(test.evidence) && { icon: "beaker" }),
      topic: undefined,
      run: test.command ? { root, commands: [test.command] } : undefined,
    })),
  };
}

/**
 * @param {Selection} selection
 * @returns {Row[]}
 */
function summary({ tests, total_test_files, total_subjects, everything_because, errors }) {
  const all = counted(total_test_files, "test file");
  if (tests.length)
    return [{ label: `${tests.length} of ${all} may run this`, description: "the likeliest first", icon: "checklist" }];
  if (total_subjects || everything_because.length) {
    return [note(`No way to this was found from any of ${all}. That does not make a change safe.`)];
  }
  return errors?.length ? [] : [note("Nothing that a test can run has changed.")];
}

/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * A bash script that shows and runs every command, and fails if any does. The commands go through a file because
 * VS Code expands `${…}` in a task's arguments, and the path of a test may hold that.
 * @param {TestRun[]} runs
 */
export function testScript(runs) {
  const steps = runs.flatMap(({ root, commands }) =>
    commands.flatMap((command) => [
      `printf '$ %s\\n' ${quoted(command)}`,
      `(cd ${quoted(root)} && eval ${quoted(command)}) || status=$?`,
    ]),
  );
  const notes = runs.flatMap(({ notes = [] }) => notes.map((note) => `printf 'ctxd: %s\\n' ${quoted(note)}`));
  return ["status=0", ...steps, ...notes, "exit $status", ""].join("\n");
}

/**
 * The commands as lines to paste. With several checkouts, each line says where it runs.
 * @param {TestRun[]} runs
 */
export function pastable(runs, isOneCheckout = true) {
  const lines = runs.flatMap(({ root, commands }) =>
    commands.map((it) => (isOneCheckout ? it : `(cd ${quoted(root)} && ${it})`)),
  );
  return lines.join("\n");
}
