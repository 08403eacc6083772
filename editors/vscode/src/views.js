// The Impact and Tests views. Both are about one topic, and ask again when files change, but only while one is visible.
/** @import { Ctx } from "./core/ctx.js" */
/** @import { Topic } from "./core/types.js" */
import { Refresher } from "./core/refresher.js";
import { counted } from "./core/text.js";
import { report } from "./core/topic.js";
import { nameOf, roots, unsaved } from "./folders.js";
import { Tree } from "./tree.js";

const PENDING_PAUSE_MS = 1000;

export class Views {
  impact = new Tree("ctxd.impactView");
  tests = new Tree("ctxd.testsView");
  refresher = new Refresher((signal) => this.#refresh(signal));
  #trees = [this.impact, this.tests];
  #ctx;
  /** @type {Partial<Topic>} Without a root, it is about every checkout. */
  #topic = {};

  /** @param {() => Ctx | undefined} ctx */
  constructor(ctx) {
    this.#ctx = ctx;
    for (const { view } of this.#trees) view.onDidChangeVisibility(({ visible }) => visible && this.refresher.now());
  }

  /** @returns {Topic[]} */
  get topics() {
    const { root } = this.#topic;
    return (root ? [root] : roots()).map((root) => ({ ...this.#topic, root }));
  }

  /** @param {Partial<Topic>} topic */
  turnTo(topic) {
    this.#topic = topic;
    for (const tree of this.#trees) tree.show([]);
    return this.refresher.now();
  }

  /** Says that the rows may be outdated, until they are not. */
  outdate() {
    this.#describe(true);
    this.refresher.soon();
  }

  /**
   * @param {boolean} isUpdating
   * @param {string} [name]
   */
  #describe(isUpdating, name) {
    const { handle, since } = this.#topic;
    const topic = handle ? `of ${name || "a symbol"}` : since ? `since ${since}` : "of uncommitted work";
    for (const { view } of this.#trees) view.description = isUpdating ? "updating…" : topic;
  }

  markUnsaved() {
    const count = unsaved().length;
    // A view's message may hold links, so it names no file.
    for (const { view } of this.#trees)
      view.message = count ? `Not seen: the edits in ${counted(count, "unsaved file")}.` : undefined;
  }

  /** @param {AbortSignal} signal */
  async #refresh(signal) {
    const ctx = this.#ctx();
    const { topics } = this;
    this.#describe(Boolean(ctx));
    if (!ctx || !this.#trees.some(({ view }) => view.visible)) {
      // Rows that were kept would be outdated when the views come back.
      for (const tree of this.#trees) tree.show([]);
      return;
    }
    const reports = await Promise.all(topics.map((topic) => report(ctx, topic, signal)));
    if (signal.aborted) return;
    for (const part of /** @type {const} */ (["impact", "tests"])) {
      const checkouts = reports.map((it, at) => ({
        label: nameOf(topics[at].root),
        detail: topics[at].root,
        icon: "repo",
        children: it[part],
      }));
      this[part].show(checkouts.length === 1 ? checkouts[0].children : checkouts);
    }
    this.#describe(this.refresher.isDue, reports[0]?.name);
    if (reports.some((it) => it.isPending)) this.refresher.soon(PENDING_PAUSE_MS);
  }

  dispose() {
    this.refresher.dispose();
    for (const { view } of this.#trees) view.dispose();
  }
}
