// The impact of uncommitted work, of a branch, or of changing one symbol: what is broken, what is reached, and the
// tests to run. It follows saves.
import { field, link, paramsForm, symbolField } from "./address.js";
import { call } from "./api.js";
import { impactDiagram } from "./changes-diagram.js";
import { isLead } from "./diagram.js";
import { html } from "./dom.js";
import { badge, caveats, counted, empty, evidenceBadge, figures, lastPart, message, notice } from "./parts.js";
import { Places, rowsWanted, unseenRows } from "./places.js";
/** @import { Child } from "./dom.js" */
/** @import { Row } from "./places.js" */
/** @import { Affected, Impact, Page, Subject, View } from "./types.js" */

const LISTS = ["broken", "perhaps", "direct", "reached", "tests"];
/** The daemon gives each list one entry for this many bytes of the budget. */
const BYTES_PER_ENTRY = 40;
const MIN_BYTES = 8000;

/** @type {View} */
export const changes = {
  title: "Changes",
  needsWorkspace: true,
  portable: ["depth"],
  render(page) {
    const { root, params, signal } = page;
    const symbol = params.get("symbol");
    const hint = "HEAD, for uncommitted work; main, for a whole branch";
    const depths = ["1", "2", "5", "10"].map((steps) => /** @type {[string, string]} */ ([steps, steps]));
    const form = paramsForm(
      page,
      symbol ? symbolField(page, "If this changes") : field(page, "since", "Since", { hint, isMain: true }),
      field(page, "depth", "Steps", { options: depths.toSpliced(2, 0, ["", "3"]) }),
      html("button", { class: "primary" }, "Show"),
      symbol && html("a", { class: "button", href: link("changes", { root }) }, "Uncommitted work"),
    );
    const load = async () => {
      const entries = Math.max(...LISTS.map((list) => rowsWanted(page, list)));
      const args = {
        workspace_root: root,
        depth: Number(params.get("depth")),
        max_bytes: Math.max(MIN_BYTES, 2 * entries * BYTES_PER_ENTRY),
      };
      /** @param {string | null} named */
      const ask = (named) =>
        call("impact", named ? { ...args, symbols: [named] } : { ...args, since: params.get("since")?.trim() }, signal);
      let impact = await ask(params.get("handle") || symbol);
      if (impact.errors?.length && params.get("handle")) impact = await ask(symbol);
      return { impact, indexedAt: impact.freshness?.indexed_at ?? "" };
    };
    return [form, Places.follow(page, load, ({ impact }, places) => draw(page, impact, places))];
  },
};

/** @type {(page: Page, impact: Impact, places: Places) => (Child | Child[])[]} */
function draw({ root }, impact, places) {
  const { review, subjects, affected, tests } = impact;
  if (impact.errors?.length) return impact.errors.map((error) => notice(`${error.item}: ${error.message}`));
  if (!subjects.length) {
    const nothing = impact.has_uncompared_changes
      ? empty(`Files have changed since ${base(impact)}`, "None of them could be followed.")
      : empty(`No code has changed since ${base(impact)}`, "Save a file, or name a branch to compare with.");
    return [nothing, blindSpots(impact), caveats(impact)];
  }
  const untested = new Map(review?.untested.map(({ subject, open_ended }) => [subject, open_ended]));
  const changed = subjects.map((subject, index) => subjectRow(subject, untested.get(index)));
  const [direct, reached] = [true, false].map((isDirect) => affected.filter((it) => (it.distance === 1) === isDirect));
  return [
    summary(impact),
    caveats(impact),
    impactDiagram(root, impact),
    places.split(
      places.list("broken", "Still broken", review?.broken.map(useRow) ?? [], review?.total_broken),
      places.list("perhaps", "Perhaps broken", review?.maybe_broken.map(useRow) ?? [], review?.total_maybe_broken),
      places.list("spelled", "Gone, but still spelled", unseenRows(review?.spelled_still)),
      places.list("changed", review ? "Changed" : "Changing", changed),
      blindSpots(impact),
      tiedMemories(root, impact),
      places.list("direct", "Direct uses", direct.map(useRow), impact.total_direct),
      places.list("reached", "Reached through them", reached.map(useRow), impact.total_reached),
      places.list("tests", "Tests", tests.map(useRow), Math.max(impact.total_tests, tests.length)),
      places.list("unseen", "Spelled without an edge", unseenRows(impact.unseen)),
    ),
  ];
}

/** @type {(impact: Impact) => string} */
function base({ base, repositories }) {
  return base.slice(0, 8) || (repositories.length ? "each repository's base" : "the repository began");
}

/** @type {(impact: Impact) => HTMLElement} */
function summary(impact) {
  const { review, total_tests, total_test_files } = impact;
  /** @type {(list: string, name: string, count: number, tone?: string) => Parameters<typeof figures>[0][number]} */
  const tile = (list, name, count, tone) => [name, count, count ? tone : "", count > 0 && (() => goTo(list))];
  const tiles = [
    tile("direct", "Direct uses", impact.total_direct),
    tile("reached", "Reached", impact.total_reached),
    tile("tests", `Tests, in ${counted(total_test_files, "file")}`, total_tests),
    tile("Blind spots", "Blind spots", impact.blind_spots.length, "warn"),
  ];
  if (review) {
    tiles.unshift(
      tile("changed", `Changed since ${base(impact)}`, impact.subjects.length),
      tile("broken", "Broken", review.total_broken, "bad"),
      tile("perhaps", "Perhaps broken", review.total_maybe_broken, "warn"),
    );
  }
  const doubt = review
    ? !review.total_broken &&
      "No known use has a name that is gone or the wrong arguments. Types and generated constructors are not checked."
    : !impact.total_direct && "No use outside tests was found. That does not make a change safe.";
  const words = doubt && html("p", { class: "muted" }, doubt);
  const attributes = { class: "card", "aria-label": "Summary", "data-key": "summary" };
  return html("section", attributes, figures(tiles), words, commands(impact));
}

/** @param {string} key Of a section. */
function goTo(key) {
  const section = document.querySelector(`section[data-key="${key}"]`);
  section?.scrollIntoView();
  /** @type {HTMLElement | null | undefined} */ (section?.querySelector("button, [tabindex]"))?.focus();
}

/** @type {(title: string, ...content: (Child | Child[])[]) => HTMLElement} */
function card(title, ...content) {
  return html("section", { class: "card", "aria-label": title, "data-key": title }, html("h2", {}, title), ...content);
}

/** @type {(impact: Impact) => Child[]} */
function commands({ commands, total_tests, tests_left_out }) {
  const rows = commands.map((command) => {
    /** @param {Event} event */
    const click = async ({ currentTarget: button }) => {
      const isCopied = await navigator.clipboard.writeText(command).then(
        () => true,
        () => false,
      );
      if (button instanceof Element) button.textContent = isCopied ? "Copied" : "Not allowed";
    };
    const text = html("code", { class: "command", tabindex: 0 }, command);
    return html(
      "div",
      { class: "heading" },
      text,
      html("button", { click, title: "To be run in the root", "data-key": command, "data-own": true }, "Copy"),
    );
  });
  const lacking = total_tests ? "No runner is known for these tests." : "No test is known to reach this.";
  const leftOut = `${commands.length ? "This leaves out" : "Not looked for"}: ${tests_left_out.join("; ")}`;
  const gap = tests_left_out.length > 0 && html("p", { class: "muted remark" }, message(leftOut));
  return [...rows, !rows.length && notice(lacking), gap];
}

/** @type {(impact: Impact) => Child} */
function blindSpots({ blind_spots }) {
  const spots = blind_spots.map((spot) => html("li", {}, message(spot)));
  return spots.length > 0 && card("Blind spots", html("ul", { class: "bullets", tabindex: -1 }, spots));
}

/** @type {(root: string, impact: Impact) => Child} */
function tiedMemories(root, { memories }) {
  const items = memories.map(({ id, content, kind, stale }) => {
    const more = html("a", { href: link("memories", { root, query: id }) }, kind);
    const facts = html("p", { class: "row" }, more, stale && badge("possibly outdated", "warn"));
    return html("li", {}, facts, html("p", { class: "prose brief" }, content));
  });
  return items.length > 0 && card("Memories of this code", html("ul", { class: "rows" }, items));
}

/**
 * @param {Subject} subject
 * @param {boolean} [mayBeTested] Absent if a test is known to reach it.
 * @returns {Row}
 */
function subjectRow(subject, mayBeTested) {
  const { symbol, path, line, handle, change, was } = subject;
  return {
    place: handle ? { path, line } : undefined,
    name: symbol || (line ? `top level of ${lastPart(path)}` : path),
    remark: was ? `was ${was}` : handle || !symbol ? "" : `was in ${path}`,
    badges: [
      mayBeTested !== undefined &&
        badge(mayBeTested ? "no known test, though one may run it" : "no known test", "warn"),
      change && badge(change, "accent"),
    ],
    target: subject,
  };
}

/** @type {(use: Affected) => Row} */
function useRow(use) {
  const { path, line, column, text, symbol } = use;
  return {
    place: { path, line, column, lines: [{ line, text }] },
    name: symbol || lastPart(path),
    detail: text,
    remark: use.reason || describe(use),
    badges: [Boolean(use.dangling || use.misfit) && brokenBadge(use), evidenceBadge(use)],
    target: use,
  };
}

/** @type {(use: Affected) => HTMLElement} */
function brokenBadge({ evidence }) {
  return isLead(evidence) ? badge("perhaps broken", "warn") : badge("broken", "bad");
}

/** @type {(use: Affected) => string} */
function describe({ kind, via, dangling, now, misfit }) {
  const way = via.join(" › ");
  if (dangling) return `${kind} of the old ${way}`;
  if (now) return `${kind} of the old ${way}, now of ${now}`;
  return misfit ? `${kind} of ${way}, which now ${misfit}` : `${kind} of ${way}`;
}
