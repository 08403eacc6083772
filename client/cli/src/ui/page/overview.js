// The open workspaces, kept current, and the form that indexes a folder.
import { field, link } from "./address.js";
import { call } from "./api.js";
import { html } from "./dom.js";
import { live } from "./live.js";
import {
  badge,
  counted,
  empty,
  failure,
  figures,
  lastPart,
  message,
  moment,
  notice,
  outcomeLine,
  table,
} from "./parts.js";
import { beat, onBeat, pulse, stampOf } from "./pulse.js";
/** @import { Child } from "./dom.js" */
/** @import { BriefWorkspace, Page, Progress, Status, View, Workspace } from "./types.js" */

const MAX_LISTED_FILES = 500;
/** Language servers and git's index change without a word. */
const ASK_EVERY_MS = 5000;
/** @type {Record<string, string>} */
const ACTIVITIES = { text: "Indexing files", model: "Fetching the model", vectors: "Embedding chunks" };
/** @type {Record<string, string>} */
const SERVER_TONES = { ready: "good", loading: "accent", failed: "bad", missing: "warn" };

/** @type {View} */
export const overview = {
  title: "Workspaces",
  needsWorkspace: false,
  render(page) {
    const outcome = outcomeLine();
    /** @param {string} workspace_root */
    const close = (workspace_root) =>
      outcome.show(
        call("shutdown_workspace", { workspace_root })
          .then(beat)
          .then(() => []),
      );
    // The whole status looks at each work tree, so between two of them the brief one tells the progress.
    const list = live(page, {
      everyMs: ASK_EVERY_MS,
      stamp: () => (pulse.status?.workspaces ?? []).map(({ root }) => root + stampOf(root)).join(),
      load: () => call("workspace_status", {}, page.signal),
      draw: (status) => draw(status, close),
    });
    onBeat(list.redraw, page.signal);
    return [indexForm(page, outcome.show), outcome.element, list.element];
  },
};

/**
 * @param {Progress} progress
 * @returns {string}
 */
export function describeProgress({ phase, completed, total }) {
  const count = total ? `: ${completed.toLocaleString("en")} of ${total.toLocaleString("en")}` : "";
  return `${ACTIVITIES[phase] ?? phase}${count}`;
}

/** @type {(whole: Status<Workspace>, close: (root: string) => void) => (Child | Child[])[]} */
function draw(whole, close) {
  const { workspaces, problems, model } = pulse.status ?? whole;
  const cards = workspaces.map((brief) => {
    const workspace = whole.workspaces.find(({ root }) => root === brief.root);
    const hasDetails = workspace && !brief.root_missing && (brief.freshness.indexed_at || !brief.progress);
    return html(
      "section",
      { class: "card workspace", "aria-label": brief.root, "data-key": brief.root },
      heading(brief, close),
      state(brief, workspace),
      brief.progress && progressBar(brief.progress),
      hasDetails && details(workspace, brief, model),
    );
  });
  const none = empty("No workspace is open", "Index a folder above. Any ctx command or agent opens its own.");
  return [problems.map(failure), cards.length ? cards : none];
}

/** @type {(page: Page, show: (outcome: Promise<Child[]>) => void) => HTMLElement} */
function indexForm(page, show) {
  const form = html(
    "form",
    { class: "bar" },
    field(page, "folder", "Folder", { hint: page.root || "/path/to/checkout", isMain: true }),
    field(page, "under", "Only this subfolder", { hint: "all of it" }),
    html("label", { class: "check" }, html("input", { type: "checkbox", name: "rebuild" }), "Redo unchanged files"),
    html("button", { class: "primary" }, "Index"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const given = new FormData(form);
    const workspace_root = String(given.get("folder")).trim() || page.root;
    const indexed = call("index_workspace", {
      workspace_root,
      under: given.get("under"),
      rebuild: given.has("rebuild"),
    });
    show(indexed.then(({ root, files }) => [notice(`Indexed ${root}, which has ${counted(files, "file")}.`, "good")]));
  });
  return form;
}

/** @type {(workspace: BriefWorkspace, close: (root: string) => void) => HTMLElement} */
function heading({ root, root_missing }, close) {
  /** @type {(view: string, label: string) => Child} */
  const visit = (view, label) => !root_missing && html("a", { class: "button", href: link(view, { root }) }, label);
  return html(
    "div",
    { class: "heading" },
    html("div", {}, html("h2", {}, lastPart(root)), html("p", { class: "mono muted" }, root)),
    html(
      "div",
      { class: "row" },
      visit("search", "Search"),
      visit("changes", "Changes"),
      html("button", { click: () => close(root), title: "Free its memory. The index stays on disk." }, "Close"),
    ),
  );
}

/** @type {(brief: BriefWorkspace, workspace?: Workspace) => HTMLElement} */
function state({ root_missing, freshness, branch, watch, progress }, workspace) {
  if (root_missing) return notice("This folder was deleted or moved. It is followed again if it comes back.", "bad");
  const { pending_files, revision, indexed_at } = freshness;
  const pending = indexed_at ? `${counted(pending_files, "file")} pending` : "first index";
  const isReading = progress?.phase === "text" && !indexed_at;
  return html(
    "p",
    { class: "row" },
    pending_files ? badge(pending, "warn") : badge("up to date", "good"),
    !isReading && badge(revision ? `${branch || "detached"} @ ${revision.slice(0, 8)}` : "no revision"),
    workspace?.dirty && workspace.freshness.revision === revision && badge("uncommitted changes"),
    badge(`watched by ${watch}`, watch === "scan" ? "warn" : ""),
    workspace?.trusted && badge("trusted", "accent"),
    indexed_at && html("span", { class: "muted" }, "Index last changed ", moment(indexed_at)),
  );
}

/** @type {(workspace: Workspace, brief: BriefWorkspace, model: Status<Workspace>["model"]) => Child[]} */
function details(workspace, brief, model) {
  const { files, bytes, chunks, language_servers: servers } = workspace;
  // The counts must be of one moment to add up.
  const now = brief.freshness.indexed_at === workspace.freshness.indexed_at ? brief : workspace;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const serverRows = servers.map(({ language, server, state, detail }) => [
    language,
    html("code", {}, server),
    badge(state, SERVER_TONES[state]),
    message(detail),
  ]);
  const ready = servers.filter(({ state }) => state === "ready").length;
  return [
    figures([
      ["Files", files],
      ["Size", size],
      ["Chunks", chunks],
      ["With a vector", now.embedded],
    ]),
    withoutVector(workspace, now, model),
    ...workspace.notes.map((note) => notice(note)),
    folded(
      `Language servers: ${ready} of ${servers.length} running`,
      ["Language", "Server", "State", "Detail"],
      serverRows,
    ),
    fileList("Skipped", workspace.skipped),
    fileList("Indexed in part", workspace.limited),
  ];
}

/** @type {(workspace: Workspace, now: BriefWorkspace, model: Status<Workspace>["model"]) => Child} */
function withoutVector({ chunks, data_chunks }, { embedded, freshness: { pending_vectors } }, model) {
  const why = model.state === "unavailable" ? `as there is no model (${model.detail})` : "for the reason below";
  /** @type {[number, string][]} */
  const causes = [
    [data_chunks, "in data, configuration and translations, which are never embedded"],
    [pending_vectors, "waiting to be embedded"],
    [chunks - embedded - data_chunks - pending_vectors, why],
  ];
  const told = causes.filter(([count]) => count > 0).map(([count, cause]) => `${counted(count, "chunk")} ${cause}`);
  return told.length > 0 && html("p", { class: "muted" }, message(`Found by words only: ${told.join("; ")}.`));
}

/** @type {(progress: Progress) => HTMLElement} */
function progressBar(progress) {
  const bar = html("progress", progress.total ? { max: progress.total, value: progress.completed } : {});
  return html("label", { class: "progress" }, describeProgress(progress), bar);
}

/** @type {(title: string, files: Workspace["skipped"]) => Child} */
function fileList(title, files) {
  const rows = files.slice(0, MAX_LISTED_FILES).map(({ path, reason }) => [html("code", {}, path), reason]);
  const rest = files.length - rows.length;
  const more = rest > 0 && message(`\`ctx status --all-files\` lists the other ${rest.toLocaleString("en")}.`);
  return folded(`${title}: ${counted(files.length, "file")}`, ["Path", "Reason"], rows, more);
}

/** @type {(title: string, headings: string[], rows: Child[][], more?: Child) => Child} */
function folded(title, headings, rows, more) {
  const list = html("div", { class: "scroll", tabindex: 0 }, table(headings, rows));
  return (
    rows.length > 0 && html("details", { "data-key": title.split(":")[0] }, html("summary", {}, title), list, more)
  );
}
