// Search with filters: the hits, why each ranked, and the source of the chosen one.
import { field, graphLink, paramsForm, setOptions } from "./address.js";
import { call } from "./api.js";
import { html } from "./dom.js";
import { marked, wordsOf } from "./highlight.js";
import { badge, caveats, counted, empty, notice } from "./parts.js";
import { Places } from "./places.js";
import { stampOf } from "./pulse.js";
import { codeLine } from "./source.js";
/** @import { Child } from "./dom.js" */
/** @import { Answers, Hit, Page, View } from "./types.js" */

const [FIRST_HITS, MORE_HITS, MAX_HITS] = [10, 30, 200];
/** @type {Record<string, string>} */
const SIGNALS = {
  text: "The query's words are in this chunk",
  identifiers: "The names that the query spells as code are in this chunk",
  meaning: "This chunk is close to the query in meaning",
  file_text: "The query's words are in this file",
  file_meaning: "This file is close to the query in meaning",
  path: "The file's or folder's name matches",
  definition: "It defines a name of the query",
  phrase: "The words stand together",
  frame: "A frame of the stack trace lies here",
  owner: "The query names its type",
  substance: "It is a function that uses many names",
  called: "A function that matches the query calls it",
  legacy: "Old and vendored code ranks lower",
  role: "Tests, docs and generated files rank lower",
  hint: "The checkout's .ctxd.toml promotes or demotes it",
  repeat: "A better hit is in the same file",
};

/**
 * They come with the whole status, which looks at each work tree.
 * @type {Map<string, { stamp: string, languages: string[] }>}
 */
const languagesByRoot = new Map();

/** @type {View} */
export const search = {
  title: "Search",
  needsWorkspace: true,
  portable: ["query", "mode"],
  render(page) {
    const { root, params, signal } = page;
    const form = paramsForm(
      page,
      field(page, "query", "Query", { hint: 'A question, an identifier or a "quoted phrase"', isMain: true }),
      field(page, "under", "Under", { hint: "any folder" }),
      field(page, "language", "Language", { options: ["", ...(languagesByRoot.get(root)?.languages ?? [])] }),
      field(page, "mode", "Mode", { options: ["hybrid", "lexical", "semantic"] }),
      html("button", { class: "primary" }, "Search"),
    );
    offerLanguages(page, form.language);
    form.language.addEventListener("focus", () => offerLanguages(page, form.language));
    const [query, under, language, mode] = ["query", "under", "language", "mode"].map((name) => params.get(name) ?? "");
    if (!query) {
      return [
        form,
        empty("Search by meaning and by words", "Ask in plain words, or paste a name or an error message."),
      ];
    }
    const load = async () => {
      const limit = Number(params.get("limit")) || FIRST_HITS;
      const args = { workspace_root: root, query, under, language, mode, limit, explain: true };
      const answer = await call("repo_search", args, signal);
      return { answer, limit, indexedAt: answer.freshness?.indexed_at ?? "" };
    };
    const words = wordsOf(query);
    return [form, Places.follow(page, load, (found, places) => draw(root, found, places, words), words)];
  },
};

/** @type {(page: Page, control: HTMLSelectElement) => Promise<void>} */
async function offerLanguages({ root, signal }, control) {
  const stamp = stampOf(root);
  if (languagesByRoot.get(root)?.stamp === stamp) return;
  // What is wrong with the workspace shows in the search's own answer.
  const status = await call("workspace_status", { workspace_root: root }, signal).catch(() => undefined);
  const languages = status?.workspaces[0]?.languages;
  if (!languages) return;
  languagesByRoot.set(root, { stamp, languages });
  setOptions(control, ["", ...languages]);
}

/**
 * @param {string} root
 * @param {{ answer: Answers["repo_search"], limit: number }} found
 * @param {Places} places
 * @param {RegExp} [words]
 * @returns {(Child | Child[])[]}
 */
function draw(root, { answer, limit }, places, words) {
  const { hits, total, mode, freshness } = answer;
  const waiting = freshness?.pending_vectors ?? 0;
  const doubts = [...caveats(answer), waiting > 0 && notice("Some chunks can be found only by words so far.")];
  if (!hits.length) return [doubts, empty(`No hits (${mode})`, "Try other words or fewer filters.")];
  const best = Math.max(...hits.map(gain));
  const items = hits.map((hit) => {
    const attributes = { class: "card hit", ...places.item(`${hit.path} ${hit.symbol}`.trim(), hit) };
    return html("li", attributes, heading(root, hit), snippet(hit, words), why(hit, best));
  });
  const wanted = Math.min(limit + MORE_HITS, total, MAX_HITS);
  const more = hits.length === limit && wanted > limit && places.more("limit", limit, wanted, total);
  return [
    html(
      "p",
      { class: "row muted" },
      html("span", { role: "status" }, `Best ${hits.length} of ${counted(total, "hit")}, ${mode}`),
      html("span", { class: "keys" }, "In the list, ↑ and ↓ choose, → goes to the source, and Esc comes back."),
    ),
    doubts,
    places.split(html("ol", { class: "stack", "aria-label": "Hits" }, items), more),
  ];
}

/**
 * @param {string} root
 * @param {Hit} hit
 * @returns {HTMLElement}
 */
function heading(root, hit) {
  const place = `${hit.path}:${hit.start_line}-${hit.end_line}`;
  const name = html(
    "button",
    { class: "plain" },
    html("strong", {}, hit.symbol),
    html("span", { class: "muted" }, place),
  );
  return html(
    "div",
    { class: "heading" },
    name,
    html(
      "span",
      { class: "row" },
      hit.kind === "route" && badge("route", "accent"),
      hit.found_by.map((retriever) => badge(retriever)),
      html("a", { href: graphLink(root, hit) }, "Graph"),
    ),
  );
}

/**
 * @param {Hit} hit
 * @param {RegExp} [words]
 * @returns {HTMLElement}
 */
function snippet(hit, words) {
  const lines = hit.lines.filter(({ text }) => text.trim());
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)));
  return html(
    "div",
    { class: "code" },
    lines.map(({ line, text }) => codeLine(line, marked(text.slice(indent), words))),
  );
}

/**
 * @param {Hit} hit
 * @returns {number} The sum of the signals that raised its score.
 */
function gain(hit) {
  return hit.signals.reduce((sum, { value }) => sum + Math.max(value, 0), 0);
}

/**
 * @param {Hit} hit
 * @param {number} best The gain that fills the bar.
 * @returns {HTMLElement}
 */
function why(hit, best) {
  const signals = hit.signals.filter(({ value }) => Math.abs(value) >= 0.005);
  const parts = signals.map(({ name, value }) => {
    const part = html("i", { "data-signal": name });
    part.style.width = `${(100 * Math.max(value, 0)) / best}%`;
    return part;
  });
  const labels = signals.map(({ name, value }) => {
    const text = `${name.replace("_", " ")} ${value > 0 ? "+" : "−"}${Math.abs(value).toFixed(2)}`;
    return html("span", { "data-signal": name, title: SIGNALS[name] ?? name }, text);
  });
  return html(
    "div",
    { class: "why" },
    html("div", { class: "meter", "aria-hidden": "true" }, parts),
    html("p", { class: "row" }, html("strong", {}, `score ${hit.score.toFixed(2)}`), labels),
  );
}
