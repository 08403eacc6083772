// The frame of the page: signing in, the address, the header, and what to show when there is no daemon.
import { link, setOptions, valuesOf } from "./address.js";
import { call, openSession, startDaemon } from "./api.js";
import { changes } from "./changes.js";
import { html, patch } from "./dom.js";
import { graph } from "./graph.js";
import { memories } from "./memories.js";
import { describeProgress, overview } from "./overview.js";
import { empty, lastPart, message, outcomeLine } from "./parts.js";
import { beat, onBeat, openWorkspace, pulse } from "./pulse.js";
import { search } from "./search.js";
import { whenOffered } from "./session.js";
import { settings } from "./settings.js";
/** @import { Page, View } from "./types.js" */

/** @type {Map<string, View>} */
const VIEWS = new Map(Object.entries({ workspaces: overview, search, graph, changes, memories, settings }));
/** The workspace that this tab last showed. */
const ROOT_KEY = "root";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const chooser = /** @type {HTMLSelectElement} */ (find("#workspace"));
const outcome = outcomeLine();

/** @type {{ page: Page, view: View, leave: AbortController, wasOpen: boolean } | undefined} */
let shown;
/** The address has changed while there was no daemon to ask. */
let isDrawDue = true;

function draw() {
  isDrawDue = !pulse.status;
  if (!pulse.status) return;
  const [, asked = "", query] = /^#\/(\w+)\??(.*)/.exec(location.hash) ?? [];
  const [name, params] = [VIEWS.has(asked) ? asked : "workspaces", new URLSearchParams(query)];
  const root = params.get("root") || sessionStorage.getItem(ROOT_KEY) || (pulse.status.workspaces[0]?.root ?? "");
  const [view, leave] = [VIEWS.get(name) ?? overview, new AbortController()];
  const page = { view: name, root, params, address: location.hash, signal: leave.signal };
  const focused = name === shown?.page.view ? document.activeElement?.id : "";
  shown?.leave.abort();
  shown = { page, view, leave, wasOpen: false };
  sessionStorage.setItem(ROOT_KEY, root);

  document.title = [params.get("query") ?? params.get("symbol"), view.title, "ctxd"].filter(Boolean).join(" · ");
  const lacking = empty("No workspace is open", html("a", { href: link("workspaces", {}) }, "Index a folder"));
  const content = view.needsWorkspace && !root ? [lacking] : view.render(page);
  find("main").replaceChildren(html("h1", { class: "unseen" }, view.title), ...content);
  drawFrame();
  const start = view.needsWorkspace ? find(".main input") : null;
  (document.getElementById(focused ?? "") ?? start ?? find("main")).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function drawFrame() {
  const { page, view } = shown ?? {};
  const root = page?.root ?? "";
  const links = [...VIEWS].map(([target, { title }]) =>
    html("a", { href: link(target, { root }), "aria-current": target === page?.view && "page" }, title),
  );
  patch(find("nav"), links);

  const roots = [...new Set([...(pulse.status?.workspaces ?? []).map((open) => open.root), root])].filter(Boolean);
  /** @type {(path: string) => [string, string]} */
  const option = (path) => {
    const isAmbiguous = roots.some((other) => other !== path && lastPart(other) === lastPart(path));
    return [path, isAmbiguous ? path : lastPart(path)];
  };
  // Setting the value again would undo the user's moves in the open list.
  if (chooser.title !== root || roots.sort().join() !== Array.from(chooser.options, ({ value }) => value).join()) {
    setOptions(chooser, roots.sort().map(option), root);
  }
  chooser.title = root;
  chooser.hidden = view === overview || !pulse.status || !roots.length;

  const [text, tone] = activity();
  patch(find("#activity"), [text]);
  find("#activity").className = tone;
  find("main").hidden = !pulse.status;
  patch(find("#trouble"), [trouble()]);
}

/** @returns {[text: string, tone: string]} */
function activity() {
  if (!pulse.status) return [pulse.failure?.status === 503 ? "Stopped" : "Not connected", "bad"];
  const busy = pulse.status.workspaces.find(({ progress }) => progress)?.progress;
  return busy ? [describeProgress({ ...busy, total: 0 }), "accent"] : ["Watching", "good"];
}

/** @returns {HTMLElement | undefined} Why the view is not shown, or does not follow its workspace. */
function trouble() {
  /** @type {(label: string, act: () => Promise<unknown>) => HTMLElement} */
  const remedy = (label, act) => {
    const click = () =>
      outcome.show(
        act()
          .finally(beat)
          .then(() => []),
      );
    return html("button", { class: "primary", click }, label);
  };
  /** @type {(kind: string, text: string, button?: HTMLElement) => HTMLElement} */
  const banner = (kind, text, button) =>
    html("div", { class: `notice heading ${kind}`, role: "alert", "data-key": text }, message(text), button);

  if (pulse.failure?.status === 503) {
    return banner("bad", "The daemon is not running. Any `ctx` command starts it.", remedy("Start it", startDaemon));
  }
  // Another tab may be about to let this one in.
  if (pulse.failure) return banner("bad waiting", pulse.failure.message);
  if (!shown?.view.needsWorkspace) return undefined;
  const { root } = shown.page;
  const workspace = openWorkspace(root);
  shown.wasOpen ||= Boolean(workspace);
  if (workspace?.root_missing) return banner("bad", `The folder ${root} was deleted or moved.`);
  if (workspace || !shown.wasOpen) return undefined;
  const open = remedy("Open it", () => call("workspace_status", { workspace_root: root, brief: true }));
  return banner("warn", "This workspace is closed, so what you see may be out of date.", open);
}

/** What was typed goes along, but nothing that only the other workspace has. */
function switchWorkspace() {
  const form = document.querySelector("main form[role=search]");
  const values = Object.entries(form instanceof HTMLFormElement ? valuesOf(form) : {});
  const kept = values.filter(([name]) => shown?.view.portable?.includes(name));
  location.hash = link(shown?.page.view ?? "workspaces", { root: chooser.value, ...Object.fromEntries(kept) });
}

/** @param {KeyboardEvent} event */
function goToSearch(event) {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, dialog");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping || !shown) return;
  event.preventDefault();
  if (shown.view === search) find(".main input")?.focus();
  else location.hash = link("search", { root: shown.page.root });
}

function startTheme() {
  /** @param {string} theme */
  const apply = (theme) => {
    document.documentElement.dataset.theme = theme;
    find("#theme").title = find("#theme").ariaLabel = theme === "dark" ? "Light theme" : "Dark theme";
  };
  apply(localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
  find("#theme").addEventListener("click", () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", other);
    apply(other);
  });
}

/** @returns {Promise<never[]>} */
async function signIn() {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!token) return [];
  history.replaceState(null, "", "/");
  // The link may be spent while this tab or another has the session. If none has, the next call says so.
  const isIn = await openSession(token).then(
    () => true,
    () => false,
  );
  if (isIn) sessionStorage.setItem(ROOT_KEY, (await startDaemon()).root);
  return [];
}

startTheme();
find("#trouble").after(outcome.element);
chooser.addEventListener("change", switchWorkspace);
addEventListener("keydown", goToSearch);
addEventListener("hashchange", () => {
  // Pasting a new link into this tab changes only the fragment, which loads nothing.
  if (location.hash.startsWith("#token=")) return location.reload();
  patch(outcome.element, []);
  draw();
});
onBeat(() => {
  const hasGotWorkspace = shown?.view.needsWorkspace && !shown.page.root && pulse.status?.workspaces.length;
  if (pulse.status && (isDrawDue || hasGotWorkspace)) draw();
  else drawFrame();
});
whenOffered(beat);
outcome.show(signIn()).then(beat);
