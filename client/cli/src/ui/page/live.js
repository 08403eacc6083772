// A part of the page that asks its question again whenever the answer may have changed.
import { Failure } from "./api.js";
import { html, patch } from "./dom.js";
import { failure } from "./parts.js";
import { onBeat, openWorkspace, pulse, stampOf } from "./pulse.js";
/** @import { Child } from "./dom.js" */
/** @import { Page } from "./types.js" */

/** Asking only because time has passed takes at most one part in this many of the daemon's time. */
const IDLE_FACTOR = 20;
/** While files keep changing, the daemon rests as long as it worked, up to this. */
const MAX_REST_MS = 2000;

/**
 * @template Loaded
 * @typedef {object} Question
 * @property {() => Promise<Loaded>} load
 * @property {(loaded: Loaded) => (Child | Child[])[]} draw
 * @property {() => void} [onDrawn]
 * @property {number} [everyMs] For an answer that can change while the stamp does not.
 * @property {() => string} [stamp] For a question that is not about the page's workspace.
 */

/** @typedef {{ element: HTMLElement, refresh: () => Promise<void>, redraw: () => void }} Live */

/**
 * @template Loaded
 * @param {Page} page
 * @param {Question<Loaded>} question
 * @returns {Live} `refresh` ends when an answer is shown that was asked for after it was called.
 */
export function live(page, { load, draw, onDrawn, everyMs = Infinity, stamp }) {
  const element = html("div", { class: "stack live" }, html("p", { class: "muted waiting" }, "Working…"));
  const stampNow = stamp ?? (() => stampOf(page.root));
  /** @type {() => (Child | Child[])[]} */
  let content = () => [];
  /** @type {Promise<void> | undefined} */
  let queued;
  let last = Promise.resolve();
  let [askedAt, isLoading, endedAt, tookMs] = ["", true, 0, 0];

  function redraw() {
    if (page.signal.aborted || !endedAt) return;
    patch(element, content());
    onDrawn?.();
  }

  async function ask() {
    const began = performance.now();
    [queued, askedAt, isLoading] = [undefined, stampNow(), true];
    content = await load().then(
      (loaded) => () => draw(loaded),
      (error) => {
        // Only a refusal would come again.
        if (error instanceof Failure && error.status !== 400) askedAt = "";
        return () => [failure(error)];
      },
    );
    [isLoading, endedAt] = [false, performance.now()];
    tookMs = endedAt - began;
    element.ariaBusy = String(askedAt !== stampNow());
    redraw();
  }

  function refresh() {
    return (queued ??= last = last.then(ask, ask));
  }

  onBeat(() => {
    // Asking would open a workspace again that was closed.
    if (!pulse.status || (!stamp && !openWorkspace(page.root))) return;
    const isOutdated = askedAt !== stampNow();
    if (isOutdated) element.ariaBusy = "true";
    const restMs = isOutdated ? Math.min(tookMs, MAX_REST_MS) : Math.max(everyMs, IDLE_FACTOR * tookMs);
    if (!isLoading && performance.now() >= endedAt + restMs) refresh();
    else if (!isLoading) element.ariaBusy = String(isOutdated);
  }, page.signal);

  element.ariaBusy = "true";
  refresh();
  return { element, refresh, redraw };
}
