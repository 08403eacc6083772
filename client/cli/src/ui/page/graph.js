// Draws a symbol between its callers and tests and its callees. The style and label of a line give its evidence.
import { call } from "./api.js";
import { badge, caveats, empty, field, html, lastPart, later, link, notice, paramsForm, svg, table } from "./dom.js";
import { sourcePane } from "./source.js";
/** @import { Child } from "./dom.js" */
/** @import { Answer, Definition, Edge, Page, View } from "./types.js" */

/** The strongest first. */
const EVIDENCE = new Map([
  ["resolved", "a language server said so"],
  ["scoped", "follows from scope, imports or types"],
  ["name", "only the spelling is the same"],
  ["text", "named in a string"],
]);
const MAX_NODES = 8;
const MAX_UNSEEN_FILES = 50;
const [WIDTH, NODE_WIDTH, NODE_HEIGHT, ROW_HEIGHT, TITLE_HEIGHT, LABEL_ROOM] = [1240, 310, 42, 50, 34, 62];
const MAX_LABEL_CHARACTERS = 37;

/** @typedef {{ name: string, handle: string, path: string, evidence: string }} Neighbour */
/** @typedef {{ title: string, relation: string, total: number, edges: Edge[] }} Side */

/** @type {View} */
export const graph = {
  title: "Graph",
  needsWorkspace: true,
  render(page) {
    const symbol = field(page, "symbol", "Symbol", {
      hint: "A name, Class.method, a handle or FILE:LINE",
      isMain: true,
    });
    const form = paramsForm("graph", page, symbol, html("button", { class: "primary" }, "Draw"));
    const start = empty(
      "Who calls it, what it calls, what tests it",
      "Name a symbol, or follow Graph from a search hit.",
    );
    return [form, page.params.get("symbol") ? later(results(page)) : start];
  },
};

/**
 * @param {Page} page
 * @returns {Promise<Child[]>}
 */
async function results({ root, params }) {
  /** @param {string} query_type */
  const ask = (query_type) =>
    call("symbol_graph", { workspace_root: root, symbols: [params.get("symbol")], query_type });
  const answers = await Promise.all([ask("callers"), ask("tests"), ask("callees")]);
  const [callers, tests, callees] = answers;
  if (callers.errors?.length) return candidates(root, callers.errors[0]);

  const { symbol: subject, in_tests: inTests, unseen } = callers.subjects[0];
  const left = [
    {
      title: inTests ? "Callers, tests apart" : "Callers",
      relation: "caller",
      edges: callers.edges.filter((edge) => !edge.is_test),
      total: callers.total - inTests,
    },
    { title: "Tests", relation: "test", ...tests },
  ];
  const right = [{ title: "Callees", relation: "callee", ...callees }];
  const pane = sourcePane(root);
  pane.show({ ...subject, line: subject.start_line });
  const rows = [...left, ...right].flatMap(({ relation, edges }) =>
    edges.map((edge) => [
      relation,
      html(
        "button",
        { class: "plain", click: () => pane.show(edge) },
        html("strong", {}, neighbour(relation, edge).name),
        html("span", { class: "place" }, `${edge.path}:${edge.line}`),
      ),
      badge([edge.evidence, edge.candidates > 1 && `1 of ${edge.candidates}`, edge.rule].filter(Boolean).join(", "), edge.evidence),
    ]),
  );
  const unseenRows = unseen.files.slice(0, MAX_UNSEEN_FILES).map(({ path, cause, lines: [first] }) => [
    "spelling",
    html(
      "button",
      { class: "plain", click: () => pane.show({ path, line: first.line }) },
      html("strong", {}, first.text),
      html("span", { class: "place" }, `${path}:${first.line}`),
    ),
    badge(cause.replaceAll("_", " "), "warn"),
  ]);
  const reason = unseen.total_files
    ? "its name stands in text that could not be followed"
    : "it may be called dynamically, or from outside";
  return [
    html("figure", { class: "card" }, drawing(root, subject, left, right), legend()),
    callers.total === inTests &&
      notice(
        `No callers were found${inTests ? " outside tests" : ""}. That does not make it safe to change: ${reason}.`,
      ),
    ...caveats(...answers),
    html(
      "div",
      { class: "split" },
      html("div", { class: "card" }, table(["Is a", "Symbol and use", "Evidence"], [...rows, ...unseenRows])),
      pane.element,
    ),
  ];
}

/**
 * @param {string} root
 * @param {NonNullable<Answer["errors"]>[number]} error
 * @returns {Child[]}
 */
function candidates(root, error) {
  const rows = error.candidates.map(({ qualified_name, handle, kind, path, start_line }) => [
    html("a", { class: "mono", href: link("graph", { root, symbol: handle }) }, qualified_name),
    kind,
    html("code", {}, `${path}:${start_line}`),
  ]);
  return [
    notice(error.message),
    rows.length > 0 && html("div", { class: "card" }, table(["Symbol", "Kind", "Place"], rows)),
  ];
}

/**
 * @param {string} relation
 * @param {Edge} edge
 * @returns {Neighbour} The end of the edge that is not the subject.
 */
function neighbour(relation, edge) {
  const { evidence } = edge;
  if (relation === "callee")
    return { name: edge.target, handle: edge.target_symbol.handle, path: edge.target_symbol.path, evidence };
  return { name: edge.symbol || lastPart(edge.path), handle: edge.handle, path: edge.path, evidence };
}

/**
 * @param {Side} side
 * @returns {Neighbour[]} Each once, with its strongest evidence, and the strongest first.
 */
function neighbours({ relation, edges }) {
  /** @param {Neighbour} found */
  const rank = (found) => [...EVIDENCE.keys()].indexOf(found.evidence);
  const all = edges.map((edge) => neighbour(relation, edge)).sort((a, b) => rank(a) - rank(b));
  return all.filter((found, index) => all.findIndex(({ handle }) => handle === found.handle) === index);
}

/**
 * @param {string} root
 * @param {Definition} subject
 * @param {Side[]} left
 * @param {Side[]} right
 * @returns {SVGElement}
 */
function drawing(root, subject, left, right) {
  /** @param {Side} side */
  const heightOf = (side) => TITLE_HEIGHT + Math.min(neighbours(side).length, MAX_NODES) * ROW_HEIGHT;
  const heights = [left, right].map((sides) => sides.reduce((sum, side) => sum + heightOf(side), 0));
  const height = Math.max(...heights, 2 * ROW_HEIGHT);
  const [centreX, centreY] = [(WIDTH - NODE_WIDTH) / 2, (height + TITLE_HEIGHT - ROW_HEIGHT + NODE_HEIGHT) / 2];

  const columns = [left, right].flatMap((sides, column) => {
    const x = column ? WIDTH - NODE_WIDTH - 1 : 1;
    let top = (height - heights[column]) / 2;
    return sides.map((side) => {
      const all = neighbours(side);
      const nodes = all.slice(0, MAX_NODES).flatMap((found, row) => {
        const y = top + TITLE_HEIGHT + row * ROW_HEIGHT + NODE_HEIGHT / 2;
        const label = `${side.relation} ${found.name}, evidence ${found.evidence}`;
        const box = svg(
          "a",
          { href: link("graph", { root, symbol: found.handle }), "aria-label": label },
          node(x, y, found),
        );
        return [
          column
            ? arrow(centreX + NODE_WIDTH, centreY, x, y, found.evidence, true)
            : arrow(x + NODE_WIDTH, y, centreX, centreY, found.evidence, false),
          box,
        ];
      });
      const title = svg("text", { x, y: top + TITLE_HEIGHT - 10, class: "title" }, sideTitle(side, all.length));
      top += heightOf(side);
      return svg("g", { "data-relation": side.relation }, title, nodes);
    });
  });
  const head = svg("path", { d: "M0 0L8 4L0 8z" });
  const marker = { id: "head", markerWidth: 8, markerHeight: 8, refX: 8, refY: 4, markerUnits: "userSpaceOnUse" };
  const centre = node(centreX, centreY, { name: subject.qualified_name || lastPart(subject.path), path: subject.path });
  return svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${height}`,
      role: "group",
      "aria-label": `Graph of ${subject.qualified_name}`,
    },
    svg("defs", {}, svg("marker", marker, head)),
    columns,
    svg("g", { class: "subject" }, centre),
  );
}

/**
 * @param {Side} side
 * @param {number} count Of the symbols among the edges that came.
 * @returns {string}
 */
function sideTitle({ title, total, edges }, count) {
  if (!total) return `${title}: none found`;
  if (total > edges.length) return `${title}: ${total} uses; the first ${edges.length} are listed below`;
  return count > MAX_NODES ? `${title}: ${MAX_NODES} of ${count}; all are listed below` : `${title}: ${count}`;
}

/**
 * @param {number} x Of its left edge.
 * @param {number} y Of its middle.
 * @param {{ name: string, path: string }} symbol
 * @returns {SVGElement[]}
 */
function node(x, y, { name, path }) {
  /** @param {string} text */
  const clipped = (text) => (text.length > MAX_LABEL_CHARACTERS ? `…${text.slice(1 - MAX_LABEL_CHARACTERS)}` : text);
  return [
    svg("title", {}, `${name}\n${path}`),
    svg("rect", { x, y: y - NODE_HEIGHT / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 7 }),
    svg("text", { x: x + 11, y: y - 3, class: "name" }, clipped(name)),
    svg("text", { x: x + 11, y: y + 13, class: "path" }, clipped(path)),
  ];
}

/**
 * A line from left to right, with a straight stretch for its label beside the neighbour.
 * @type {(x1: number, y1: number, x2: number, y2: number, evidence: string, isLabelAtEnd: boolean) => SVGElement}
 */
function arrow(x1, y1, x2, y2, evidence, isLabelAtEnd) {
  const [from, to] = isLabelAtEnd ? [x1, x2 - LABEL_ROOM] : [x1 + LABEL_ROOM, x2 - 12];
  const middle = (from + to) / 2;
  const d = `M${x1} ${y1}H${from}C${middle} ${y1} ${middle} ${y2} ${to} ${y2}H${x2}`;
  const label = isLabelAtEnd ? { x: to + 2, y: y2 - 7 } : { x: x1 + 7, y: y1 - 7 };
  return svg(
    "g",
    { class: `edge ${evidence}` },
    svg("path", { d, "marker-end": "url(#head)" }),
    svg("text", label, evidence),
  );
}

/** @returns {HTMLElement} */
function legend() {
  const entries = [...EVIDENCE].map(([evidence, meaning]) => {
    const sample = svg("svg", { width: 30, height: 10, class: `edge ${evidence}` }, svg("path", { d: "M0 5H30" }));
    return html("span", { class: "row" }, sample, html("strong", {}, evidence), meaning);
  });
  return html("figcaption", { class: "row muted" }, entries);
}
