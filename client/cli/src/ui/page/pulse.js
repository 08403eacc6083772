// Asks for the daemon's brief status again and again while the tab can be seen.
//
// A stream of events would not do. It would hold one of the six connections that a browser allows all its tabs, and
// the daemon learns of a commit only when it is asked something.
import { call } from "./api.js";
/** @import { Failure } from "./api.js" */
/** @import { BriefWorkspace, Status } from "./types.js" */

const PAUSE_MS = 500;
/** Where events cannot be trusted, each question has a whole checkout looked at. */
const SCAN_PAUSE_MS = 5000;
/** A slow daemon is left alone for this many times as long as it took. */
const PAUSE_FACTOR = 3;

/** The latest outcome: one of the two is set once the first has come. */
export const pulse = {
  /** @type {Status<BriefWorkspace> | undefined} */
  status: undefined,
  /** @type {Failure | undefined} */
  failure: undefined,
};

const beats = new EventTarget();
let [timer, latest] = [0, 0];

/**
 * Asks now, and goes on from there.
 * @returns {Promise<void>}
 */
export async function beat() {
  clearTimeout(timer);
  const [number, began] = [++latest, performance.now()];
  const outcome = await call("workspace_status", { brief: true }).then(
    (status) => ({ status, failure: undefined }),
    (failure) => ({ status: undefined, failure }),
  );
  if (number !== latest) return;
  Object.assign(pulse, outcome);
  const least = pulse.status?.workspaces.some(({ watch }) => watch === "scan") ? SCAN_PAUSE_MS : PAUSE_MS;
  const pause = Math.min(Math.max(least, PAUSE_FACTOR * (performance.now() - began)), SCAN_PAUSE_MS);
  if (!document.hidden) timer = window.setTimeout(beat, pause);
  beats.dispatchEvent(new Event("beat"));
}

document.addEventListener("visibilitychange", () => latest && !document.hidden && beat());

/**
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function onBeat(listener, signal) {
  beats.addEventListener("beat", listener, { signal });
}

/**
 * @param {string} root
 * @returns {BriefWorkspace | undefined}
 */
export function openWorkspace(root) {
  return pulse.status?.workspaces.find((workspace) => workspace.root === root);
}

/**
 * @param {string} root
 * @returns {string} Differs whenever an answer about the workspace may. Progress alone leaves it the same.
 */
export function stampOf(root) {
  const { freshness, branch, root_missing, project_settings } = openWorkspace(root) ?? {};
  const pending = [freshness?.pending_files, freshness?.pending_vectors].map(Boolean);
  const daemon = [pulse.status?.pid, pulse.status?.settings, pulse.status?.model.state];
  const index = [freshness?.revision, freshness?.indexed_at, freshness?.problems];
  return JSON.stringify([daemon, index, pending, branch, root_missing, project_settings]);
}
