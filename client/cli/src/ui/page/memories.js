// Finding, confirming and deleting the memories that the chosen workspace sees.
import { field, graphLink, link, paramsForm, remember, setOptions } from "./address.js";
import { call } from "./api.js";
import { html, patch } from "./dom.js";
import { live } from "./live.js";
import { KINDS, SCOPES, editMemory } from "./memory-editor.js";
import { badge, caveats, counted, empty, moment, notice, outcomeLine } from "./parts.js";
/** @import { Child } from "./dom.js" */
/** @import { Answers, Memory, Page, View } from "./types.js" */

const PAGE_SIZE = 50;
/** Nothing tells when an agent stores a memory, or the user edits its file. */
const ASK_EVERY_MS = 2000;
/** @type {Record<string, string>} */
const TIE_TONES = { current: "good", changed: "warn", gone: "warn" };

/**
 * @typedef {object} Actions
 * @property {(memory: Memory) => void} edit
 * @property {(memory: Memory) => void} confirm
 * @property {(memory: Memory) => void} forget
 * @property {(id: string) => void} askToForget
 * @property {string} doomed The id of the memory that the user is being asked about.
 */

/** @type {View} */
export const memories = {
  title: "Memories",
  needsWorkspace: true,
  portable: ["query", "kind", "scope", "state"],
  render(page) {
    const form = paramsForm(
      page,
      field(page, "query", "Query", { hint: "Leave empty for the newest", isMain: true }),
      field(page, "kind", "Kind", { options: ["", ...KINDS] }),
      field(page, "tag", "Tag", { options: [""] }),
      field(page, "scope", "Holds in", { options: ["", ...SCOPES] }),
      field(page, "state", "State", { options: ["", ["outdated", "possibly outdated"]] }),
      html("button", { class: "primary" }, "Find"),
      html("button", { type: "button", click: () => edit() }, "Add a memory"),
    );
    const outcome = outcomeLine();
    outcome.element.classList.add("toast");

    /**
     * @param {string} done
     * @param {Promise<Answers["memory_edit"]>} change
     */
    const report = async (done, change) => {
      await outcome.show(change.finally(list.refresh).then((answer) => describeChange(page, done, answer)));
      outcome.element.append(html("button", { click: () => patch(outcome.element, []) }, "Dismiss"));
      // The button that was pressed may have gone with its memory.
      if (document.activeElement === document.body) list.element.querySelector("h2")?.focus({ preventScroll: true });
    };
    /** @param {Memory} [memory] */
    const edit = async (memory) => {
      const answer = await editMemory(page, memory);
      const isKnown = !memory && answer?.outcome === "updated";
      if (answer) report(isKnown ? "A memory had this text, and was updated." : "Saved.", Promise.resolve(answer));
    };
    /** @type {Actions} */
    const actions = {
      doomed: "",
      edit,
      confirm({ id, content, updated_at }) {
        const args = { workspace_root: page.root, id, content, if_updated_at: updated_at };
        report("Confirmed against today's code.", call("memory_edit", args));
      },
      forget: ({ id }) => report("Deleted.", call("memory_forget", { workspace_root: page.root, id })),
      askToForget(id) {
        actions.doomed = id;
        list.redraw();
      },
    };
    const list = live(page, {
      everyMs: ASK_EVERY_MS,
      async load() {
        const found = await find(page);
        if (document.activeElement !== form.tag) setOptions(form.tag, ["", ...found.summary.tags]);
        return found;
      },
      draw: (found) => draw(page, found, actions),
    });
    return [form, list.element, outcome.element];
  },
};

/**
 * @param {Page} page
 * @returns {Promise<Answers["memory_find"] & { offset: number }>}
 */
async function find(page) {
  const [query, kind, tag, scope, state] = ["query", "kind", "tag", "scope", "state"].map((it) => page.params.get(it));
  const offset = Number(page.params.get("offset"));
  const filters = { query, kind, scope, tags: tag ? [tag] : [], only_stale: state === "outdated" };
  const args = { workspace_root: page.root, ...filters, offset, limit: PAGE_SIZE, summarize: true };
  const found = await call("memory_find", args, page.signal);
  if (!offset || offset < found.total) return { ...found, offset };
  remember(page, { offset: String(Math.max(Math.ceil(found.total / PAGE_SIZE) - 1, 0) * PAGE_SIZE) });
  return find(page);
}

/** @type {(page: Page, found: Awaited<ReturnType<typeof find>>, actions: Actions) => (Child | Child[])[]} */
function draw({ root, params }, found, actions) {
  const { total, memories, summary, offset } = found;
  const range = memories.length < total ? `${offset + 1}–${offset + memories.length} of ` : "";
  const among = total < summary.total ? `, among ${summary.total.toLocaleString("en")}` : "";
  const outdated = { href: link("memories", { root, state: "outdated" }), class: "badge warn" };
  /** @type {(label: string, to: number) => Child} */
  const turn = (label, to) => {
    const href = link("memories", { ...Object.fromEntries(params), root, offset: to > 0 ? String(to) : "" });
    return to > -PAGE_SIZE && to < total && html("a", { class: "button", href, "data-key": label }, label);
  };
  const none = summary.total
    ? empty("No memory fits", "Try other words or fewer filters.")
    : empty("Nothing is remembered yet", "Add what the code does not show. Agents do so with memory_store.");
  return [
    html(
      "div",
      { class: "row" },
      html("h2", { tabindex: -1 }, `${range}${counted(total, "memory", "memories")}${among}`),
      summary.stale > 0 && html("a", outdated, `${summary.stale.toLocaleString("en")} possibly outdated`),
      html("span", { class: "muted" }, "What someone wrote down, not facts about today's code."),
    ),
    caveats(found),
    total
      ? html("ul", { class: "stack", "aria-label": "Memories" }, ...memories.map((it) => card(root, it, actions)))
      : none,
    html("div", { class: "pager row" }, turn("Previous", offset - PAGE_SIZE), turn("Next", offset + PAGE_SIZE)),
  ];
}

/** @type {(root: string, memory: Memory, actions: Actions) => HTMLElement} */
function card(root, memory, actions) {
  const ties = memory.ties.map((tie) => {
    const name = tie.symbol ? `${tie.symbol} in ${tie.path}` : tie.path;
    const code = tie.handle ? html("a", { class: "mono", href: graphLink(root, tie) }, name) : html("code", {}, name);
    return html("p", { class: "row" }, badge(tie.state, TIE_TONES[tie.state]), code);
  });
  const facts = html(
    "p",
    { class: "row" },
    badge(memory.kind, "accent"),
    memory.stale && badge("possibly outdated", "warn"),
    memory.scope === "user" && badge("every repository"),
    memory.scope === "team" && badge(`from the checkout${memory.author && `, by ${memory.author}`}`),
    memory.tags.map((tag) => html("a", { class: "badge", href: link("memories", { root, tag }) }, `#${tag}`)),
    html("span", { class: "muted" }, moment(memory.updated_at)),
  );
  /** @type {(key: string, label: string, click: () => void, kind?: string) => HTMLElement} */
  const button = (key, label, click, kind = "") => html("button", { "data-key": key, class: kind, click }, label);
  // Keep takes the place of Delete, and so its focus. A second click then deletes nothing.
  const buttons =
    actions.doomed === memory.id
      ? [
          button("forget", "Delete for good", () => actions.forget(memory), "danger"),
          button("ask", "Keep", () => actions.askToForget("")),
        ]
      : [
          memory.stale && button("confirm", "Still holds", () => actions.confirm(memory)),
          button("edit", "Edit", () => actions.edit(memory)),
          button("ask", "Delete", () => actions.askToForget(memory.id)),
        ];
  return html(
    "li",
    { class: "card", "data-key": memory.id },
    html("div", { class: "heading" }, facts, html("div", { class: "row" }, buttons)),
    html("p", { class: "prose" }, memory.content),
    ties,
  );
}

/** @type {(page: Page, done: string, answer: Answers["memory_edit"]) => Child[]} */
function describeChange({ root }, done, { notes = [], similar }) {
  const others = similar.map(({ id, content }) => {
    const more = html("a", { href: link("memories", { root, query: id }) }, "A similar memory");
    return html("p", { class: "notice brief" }, more, `, which this may replace: ${content}`);
  });
  return [notice(done, "good"), ...notes.map((note) => notice(note)), ...others];
}
