// Columns of symbols with lines between neighbouring columns. The style of a line gives its evidence. On a narrow
// screen the columns stand below each other, and the nodes alone say it.
import { html, svg } from "./dom.js";

/** The strongest first. */
export const EVIDENCE = new Map([
  ["resolved", "a language server said so"],
  ["scoped", "follows from scope, imports or types"],
  ["name", "only the spelling is the same"],
  ["text", "named in a string"],
]);
/** In pixels, as in the style sheet, so that the lines need no measuring. A row is a node and the gap below it. */
const [TITLE_HEIGHT, NODE_HEIGHT, ROW_HEIGHT] = [32, 46, 54];
const [WIDE_GUTTER, NARROW_GUTTER] = [80, 40];

/**
 * @typedef {object} Box
 * @property {string} name
 * @property {string} path
 * @property {string} tag A word or two, such as its evidence.
 * @property {string} tone
 * @property {string} label All of it, for those who cannot see the drawing.
 * @property {string} [href]
 */
/** @typedef {{ title: string, boxes: Box[] }} Group */
/** @typedef {{ from: Box, to: Box, evidence: string }} Line From a column to the next. */

/**
 * @param {string} evidence
 * @returns {boolean}
 */
export function isLead(evidence) {
  return evidence === "name" || evidence === "text";
}

/**
 * @param {string} label
 * @param {Group[][]} columns
 * @param {Line[]} lines
 * @returns {HTMLElement}
 */
export function diagram(label, columns, lines) {
  /** @param {Group[]} groups */
  const heightOf = (groups) => groups.reduce((sum, { boxes }) => sum + TITLE_HEIGHT + boxes.length * ROW_HEIGHT, 0);
  const height = Math.max(...columns.map(heightOf));
  /** @type {Map<Box, { column: number, y: number }>} */
  const places = new Map();
  columns.forEach((groups, column) => {
    let top = (height - heightOf(groups)) / 2;
    for (const { boxes } of groups) {
      top += TITLE_HEIGHT;
      boxes.forEach((box, row) => places.set(box, { column, y: top + row * ROW_HEIGHT + NODE_HEIGHT / 2 }));
      top += boxes.length * ROW_HEIGHT;
    }
  });
  const width = columns.length > 3 ? NARROW_GUTTER : WIDE_GUTTER;
  const parts = columns.flatMap((groups, column) => {
    const arrows = lines.flatMap(({ from, to, evidence }) => {
      const [start, end] = [places.get(from), places.get(to)];
      return start && end?.column === column ? [arrow(width, start.y, end.y, evidence)] : [];
    });
    const gutter = column > 0 && svg("svg", { width, height, "aria-hidden": "true" }, arrows);
    return [gutter, html("div", { class: "column" }, groups.map(group))];
  });
  const drawing = html("div", { class: "diagram", role: "group", "aria-label": label }, parts);
  return html("figure", { class: "card" }, drawing, legend(new Set(lines.map(({ evidence }) => evidence))));
}

/**
 * @param {Group} group
 * @returns {HTMLElement}
 */
function group({ title, boxes }) {
  const nodes = boxes.map(({ name, path, tag, tone, label, href }) =>
    html(
      href ? "a" : "div",
      { class: `node ${tone}`, href: href ?? false, "aria-label": Boolean(href) && label, title: `${label}\n${path}` },
      nameLine(name),
      html("span", {}, html("em", {}, tag), clippable(path)),
    ),
  );
  return html("div", {}, html("p", { class: "title" }, title), nodes);
}

/**
 * A route keeps its method, however little room there is.
 * @type {(name: string) => HTMLElement}
 */
function nameLine(name) {
  const [, method, rest = name] = /^([A-Z]+) (\/.*)/.exec(name) ?? [];
  return html("strong", {}, method, clippable(rest));
}

/** @type {(text: string) => HTMLElement} */
function clippable(text) {
  return html("span", { class: "clipped" }, html("bdi", {}, text));
}

/** @type {(tip: number, y1: number, y2: number, evidence: string) => SVGElement} */
function arrow(tip, y1, y2, evidence) {
  const neck = tip - 7;
  return svg(
    "g",
    { class: `edge ${evidence}` },
    svg("path", { d: `M0 ${y1}C${neck * 0.6} ${y1} ${neck * 0.3} ${y2} ${neck} ${y2}` }),
    svg("polygon", { points: `${neck},${y2 - 4} ${tip},${y2} ${neck},${y2 + 4}` }),
  );
}

/**
 * @param {Set<string>} used
 * @returns {HTMLElement | false}
 */
function legend(used) {
  const entries = [...EVIDENCE].flatMap(([evidence, meaning]) => {
    const sample = svg("svg", { width: 30, height: 10, class: `edge ${evidence}` }, svg("path", { d: "M0 5H30" }));
    return used.has(evidence) ? [html("span", { class: "row" }, sample, html("strong", {}, evidence), meaning)] : [];
  });
  return entries.length > 0 && html("figcaption", { class: "row muted" }, entries);
}
