// The rows that all answers share: places with their evidence, headed lists, and what an answer says about itself.
/** @import { Affected, Answer, Row } from "./types.js" */
import path from "node:path";

import { placeIn } from "./places.js";
import { counted, messageOf } from "./text.js";

/** A longer list starts collapsed, so that it does not push what was not seen out of sight. */
const MANY_ROWS = 15;

/** @type {Record<string, string>} */
const EVIDENCE = {
  observed: "a recorded test run executed it",
  resolved: "a language server said so",
  scoped: "it follows from scope, imports or a known receiver type",
  name: "only the spelling is the same, so check it",
  text: "a string names it, so it may be a dynamic call",
};

/** @param {string} evidence */
export function isLead(evidence) {
  return evidence === "name" || evidence === "text";
}

/** @param {string} evidence */
export function evidenceLabel(evidence) {
  return isLead(evidence) ? `${evidence} lead` : evidence;
}

/** @param {string} evidence */
export function explained(evidence) {
  return evidence in EVIDENCE ? `${evidenceLabel(evidence)}: ${EVIDENCE[evidence]}` : "";
}

/**
 * @param {string} separator
 * @param {...(string | false | 0)} parts
 */
export function joined(separator, ...parts) {
  return parts.filter(Boolean).join(separator);
}

/** @param {{ path: string, line: number }} place */
export function located({ path, line }) {
  return joined(":", path, line && String(line));
}

/**
 * What has become of a use, if the change did something to it.
 * @param {Affected} use
 */
function fate({ kind, via, dangling, now, misfit }) {
  if (dangling) return `${kind} of the old ${via.at(-1)}`;
  if (now) return `${kind} of the old ${via.at(-1)}, now of ${now}`;
  return misfit && `${via.at(-1)} now ${misfit}`;
}

/**
 * @param {string} root
 * @param {Affected} use
 * @returns {Row}
 */
export function useRow(root, use) {
  const evidence = joined(", ", evidenceLabel(use.evidence), use.rule);
  const way = use.reason || fate(use) || `${use.kind} of ${use.via.join(" > ")}`;
  const candidates = use.evidence === "name" && `It may mean ${counted(use.candidates, "definition")}.`;
  return {
    label: use.symbol || path.basename(use.path),
    // The evidence is first, since a narrow view cuts the end.
    description: joined(" · ", evidence, way, located(use)),
    detail: joined(
      "\n",
      located(use),
      use.text,
      way,
      explained(use.evidence),
      candidates,
      use.rule && `By the rule: ${use.rule}`,
    ),
    icon: isLead(use.evidence) ? "question" : use.dangling || use.misfit ? "error" : "references",
    place: placeIn(root, use.path, use.line, use.column),
    topic: use.symbol && use.handle ? { root, handle: use.handle } : undefined,
  };
}

/**
 * The rows, and a last one that counts those which the answer left out.
 * @param {Row[]} rows
 * @param {number} total
 * @returns {Row[]}
 */
export function withRest(rows, total) {
  const rest = {
    label: `${total - rows.length} more are not listed`,
    detail: "ctx impact --max-bytes N lists more.",
    icon: "ellipsis",
  };
  return total > rows.length ? [...rows, rest] : rows;
}

/**
 * A headed list, or nothing if it is empty.
 * @param {string} label
 * @param {Row[]} rows
 * @returns {Row[]}
 */
export function section(label, rows, total = rows.length) {
  const isCollapsed = rows.length > MANY_ROWS;
  return total ? [{ label, description: String(total), children: withRest(rows, total), isCollapsed }] : [];
}

/**
 * @param {string} label
 * @returns {Row}
 */
export function warning(label) {
  return { label, icon: "warning" };
}

/**
 * @param {string} label
 * @returns {Row}
 */
export function note(label) {
  return { label, icon: "info" };
}

/**
 * @param {unknown} error
 * @returns {Row}
 */
export function failure(error) {
  return { label: messageOf(error), icon: "error" };
}

/**
 * What makes the rest of an answer less than it looks, and so goes before it.
 * @param {string} root
 * @param {Pick<Answer, "errors" | "freshness">} answer
 * @returns {Row[]}
 */
export function caveats(root, { errors = [], freshness }) {
  const failed = errors.map(({ message, candidates }) => ({
    ...failure(message),
    children: candidates.map(({ qualified_name, path, start_line, handle }) => ({
      label: qualified_name,
      description: located({ path, line: start_line }),
      icon: "target",
      topic: { root, handle },
    })),
  }));
  const { pending_files = 0, changing_files = [], problems = [] } = freshness ?? {};
  const pending = pending_files ? [`Incomplete: ${counted(pending_files, "file")} not indexed yet`] : [];
  const changing = changing_files.map((file) => `Left out, as it keeps changing: ${file}`);
  return [...failed, ...[...pending, ...changing, ...problems].map(warning)];
}
