// The rows of the Impact view, from an answer of `ctx impact`.
/** @import { Affected, Impact, Review, Row, Subject, Unseen } from "./types.js" */
import path from "node:path";

import { placeIn } from "./places.js";
import { caveats, joined, located, note, section, useRow, warning, withRest } from "./rows.js";

/** @type {Record<string, string>} */
const CHANGE_ICONS = {
  "": "target",
  added: "diff-added",
  deleted: "diff-removed",
  moved: "diff-renamed",
  renamed: "diff-renamed",
};

/**
 * @param {string} root
 * @param {Impact} impact
 * @returns {Row[]}
 */
export function impactRows(root, impact) {
  const { subjects, affected, review, total_direct, total_reached } = impact;
  const uses = (/** @type {Affected[]} */ list) => list.map((use) => useRow(root, use));
  const listed = subjects.map((subject) => subjectRow(root, subject));
  const noUses = note("No use outside tests was found. That does not make a change safe.");
  return [
    ...caveats(root, impact),
    ...(review ? reviewRows(root, impact, review) : []),
    ...(review ? section("Changed", listed) : listed),
    ...(subjects.length && !total_direct ? [noUses] : []),
    ...section("Direct uses", uses(affected.filter((use) => use.distance === 1)), total_direct),
    ...section("Reached through them", uses(affected.filter((use) => use.distance > 1)), total_reached),
    ...section(
      "Not seen",
      impact.blind_spots.map((spot) => blindSpotRow(root, spot, impact.unseen)),
    ),
    ...section("Memories", impact.memories.map(memoryRow)),
    ...impact.notes.map(note),
  ];
}

/**
 * @param {string} root
 * @param {Impact} impact
 * @param {Review} review
 * @returns {Row[]}
 */
function reviewRows(root, { subjects, has_uncompared_changes }, review) {
  if (!subjects.length) {
    return [
      has_uncompared_changes
        ? warning("Files have changed, but none that could be followed.")
        : note("No code has changed."),
    ];
  }
  const uses = (/** @type {Affected[]} */ list) => list.map((use) => useRow(root, use));
  const untested = review.untested.map(({ subject, open_ended }) =>
    subjectRow(root, subjects[subject], open_ended ? "one may, through a lead or a long way" : ""),
  );
  const unchecked =
    "No known use has a name that is gone or the wrong arguments. Types and generated constructors are not checked.";
  const spelled = review.spelled_still;
  return [
    ...(review.total_broken
      ? []
      : [{ ...note("No known use is broken"), description: "types are not checked", detail: unchecked }]),
    ...section("Still broken", uses(review.broken), review.total_broken),
    ...section("Perhaps broken, by spelling alone", uses(review.maybe_broken), review.total_maybe_broken),
    ...section("Gone, but still spelled in", spelled ? unseenRows(root, spelled) : [], spelled?.total_files),
    ...section("No test is known to reach", untested),
  ];
}

/**
 * @param {string} root
 * @param {Subject} subject
 * @returns {Row}
 */
function subjectRow(root, subject, remark = "") {
  const { symbol, line, change, was } = subject;
  const isDeletedFile = change === "deleted" && !symbol;
  return {
    label: symbol || path.basename(subject.path),
    description: joined(" · ", joined(", was ", change, was), remark, located(subject)),
    icon: CHANGE_ICONS[change] ?? "diff-modified",
    place: isDeletedFile ? undefined : placeIn(root, subject.path, line),
    topic: change && symbol && subject.handle ? { root, handle: subject.handle } : undefined,
  };
}

/**
 * @param {string} root
 * @param {string} spot
 * @param {Unseen | null} unseen
 * @returns {Row}
 */
function blindSpotRow(root, spot, unseen) {
  const children = unseen?.summary === spot ? withRest(unseenRows(root, unseen), unseen.total_files) : [];
  return { label: spot, icon: "eye-closed", children };
}

/**
 * @param {string} root
 * @param {Unseen} unseen
 * @returns {Row[]}
 */
function unseenRows(root, unseen) {
  return unseen.files.map(({ path, cause, total_lines, lines }) => ({
    label: path,
    description: joined(" · ", cause.replaceAll("_", " "), total_lines > 1 && `${total_lines} lines`, lines[0]?.text),
    detail: lines.map(({ line, text }) => `${line}: ${text}`).join("\n"),
    icon: "file",
    place: placeIn(root, path, lines[0]?.line, lines[0]?.column),
  }));
}

/**
 * @param {Impact["memories"][number]} memory
 * @returns {Row}
 */
function memoryRow({ content, kind, stale, file }) {
  return {
    label: `${stale ? "Possibly outdated: " : ""}${content.split("\n")[0]}`,
    description: kind,
    detail: content,
    icon: "note",
    place: placeIn("/", file),
  };
}
