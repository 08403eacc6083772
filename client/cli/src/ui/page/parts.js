// The small pieces that the views share.
import { html, patch } from "./dom.js";
/** @import { Child } from "./dom.js" */
/** @import { Answer } from "./types.js" */

/**
 * @param {string} text One of the daemon's messages, which put commands and keys between backticks.
 * @returns {HTMLElement}
 */
export function message(text) {
  const pieces = text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
  return html("span", {}, pieces);
}

/**
 * @param {unknown} error
 * @returns {HTMLElement}
 */
export function failure(error) {
  const text = error instanceof Error ? error.message : String(error);
  return html("p", { class: "notice bad", role: "alert" }, message(text));
}

/**
 * @param {string} text
 * @param {string} [tone] good or bad; it is a warning without one
 * @returns {HTMLElement}
 */
export function notice(text, tone = "") {
  return html("p", { class: `notice ${tone}` }, message(text));
}

/**
 * A place for what came of the user's last action.
 * @returns {{ element: HTMLElement, show: (outcome: Promise<Child[]>) => Promise<void> }}
 */
export function outcomeLine() {
  const element = html("div", { class: "stack outcome", role: "status" });
  return {
    element,
    async show(outcome) {
      patch(element, [html("p", { class: "muted waiting" }, "Working…")]);
      patch(element, await outcome.catch((error) => [failure(error)]));
    },
  };
}

/**
 * @param {string} title
 * @param {Child} text
 * @returns {HTMLElement}
 */
export function empty(title, text) {
  return html("div", { class: "empty" }, html("h2", {}, title), html("p", {}, text));
}

/**
 * @param {string} text
 * @param {string} [tone] good, warn, bad, accent or a kind of evidence
 * @returns {HTMLElement}
 */
export function badge(text, tone = "") {
  return html("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {{ evidence: string, candidates: number, rule: string }} edge
 * @returns {HTMLElement} Why the edge is believed, and the framework's rule that made it.
 */
export function evidenceBadge({ evidence, candidates, rule }) {
  return badge([evidence, candidates > 1 && `1 of ${candidates}`, rule].filter(Boolean).join(", "), evidence);
}

/**
 * What answers could not see, each once.
 * @param {...Answer} answers
 * @returns {HTMLElement[]}
 */
export function caveats(...answers) {
  const texts = answers.flatMap(({ notes = [], freshness }) => [
    ...notes,
    ...(freshness?.problems ?? []),
    freshness?.pending_files ? `Incomplete: ${counted(freshness.pending_files, "file")} not indexed yet.` : "",
    freshness?.changing_files.length ? `Left out as changing: ${freshness.changing_files.join(", ")}` : "",
  ]);
  return [...new Set(texts)].filter(Boolean).map((text) => notice(text));
}

/**
 * @param {number} count
 * @param {string} noun
 * @param {string} [plural]
 * @returns {string}
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/**
 * @param {string} time RFC 3339
 * @returns {HTMLElement}
 */
export function moment(time) {
  const text = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return html("time", { datetime: time }, text);
}

/**
 * @param {[name: string, value: number | string, tone?: string, click?: false | (() => void)][]} entries
 * @returns {HTMLElement}
 */
export function figures(entries) {
  const tiles = entries.map(([name, value, tone = "", click]) => {
    const text = value.toLocaleString("en");
    const figure = click ? html("button", { click, "aria-label": `${name}: ${text}` }, text) : text;
    return html("div", { class: `tile ${tone}` }, html("dt", {}, name), html("dd", {}, figure));
  });
  return html("dl", { class: "figures" }, tiles);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @returns {HTMLElement}
 */
export function table(headings, rows) {
  const head = headings.map((heading) => html("th", { scope: "col" }, heading));
  const body = rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell))));
  return html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body));
}

/**
 * @param {string} path
 * @returns {string}
 */
export function lastPart(path) {
  return path.split("/").pop() || path;
}
