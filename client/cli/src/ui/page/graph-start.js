// What the graph offers before a symbol is named: the checkout's routes, entry points and most used files.
import { graphLink } from "./address.js";
import { call } from "./api.js";
import { html } from "./dom.js";
import { live } from "./live.js";
import { caveats, empty, lastPart } from "./parts.js";
import { openWorkspace } from "./pulse.js";
/** @import { Child } from "./dom.js" */
/** @import { Answers, Definition, Page } from "./types.js" */

/** The size of the map as text, of which routes get a third. */
const MAP_BYTES = 24_000;
const MAX_FILES = 15;

/**
 * @param {Page} page
 * @returns {HTMLElement}
 */
export function startingPoints(page) {
  const { root, signal } = page;
  const load = () => call("repo_map", { workspace_root: root, max_bytes: MAP_BYTES }, signal);
  // The map takes seconds in a large checkout, and is not worth making again at each save.
  const stamp = () => String(Boolean(openWorkspace(root)?.freshness.pending_files && openWorkspace(root)?.progress));
  return live(page, { load, stamp, draw: (map) => draw(root, map) }).element;
}

/** @type {(root: string, map: Answers["repo_map"]) => (Child | Child[])[]} */
function draw(root, map) {
  /** @type {(definition: Pick<Definition, "qualified_name" | "handle" | "path">, aside: string) => HTMLElement} */
  const entry = ({ qualified_name: symbol, handle, path }, aside) =>
    html(
      "li",
      { class: "heading" },
      html("a", { class: "mono", href: graphLink(root, { symbol, handle, path }) }, symbol || path),
      html("span", { class: "muted" }, aside),
    );
  /** @type {(title: string, entries: HTMLElement[], total: number) => Child} */
  const list = (title, entries, total) =>
    entries.length > 0 &&
    html(
      "section",
      { class: "card", "aria-label": title },
      html(
        "h2",
        {},
        title,
        entries.length < total && html("span", { class: "muted" }, ` ${entries.length} of ${total}`),
      ),
      html("ul", { class: "rows" }, entries),
    );
  const routes = map.routes.map((route) => entry(route, lastPart(route.path)));
  const entryPoints = map.entry_points.map(({ symbol, rule }) => entry(symbol, rule));
  const files = map.files
    .slice(0, MAX_FILES)
    .map(({ path, users }) => entry({ qualified_name: "", handle: "", path }, `used by ${users}`));
  return [
    empty("Who calls it, what it calls, what tests it", "Name a symbol or a file, or start from one of these."),
    caveats(map),
    html(
      "div",
      { class: "columns" },
      list("Routes", routes, map.total_routes),
      list("Entry points", entryPoints, map.total_entry_points),
      list("Central files", files, map.total_files),
    ),
  ];
}
