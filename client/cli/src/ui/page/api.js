// Talks to `ctx ui`. Knows nothing of the page.
import { keepSession, noteVerdict, sessionToken } from "./session.js";
/** @import { Answers } from "./types.js" */

export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} status Of HTTP; 0 if nothing answered.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {string} token
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function post(path, token, body = {}, signal) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Failure("`ctx ui` does not answer. Start it again, and open the link that it prints.", 0);
  });
  noteVerdict(token, response.status !== 401);
  if (!response.ok) throw new Failure(await response.text(), response.status);
  return response;
}

/**
 * Trades a link's token for the session's.
 * @param {string} token
 * @returns {Promise<void>}
 */
export async function openSession(token) {
  keepSession(await (await post("api/session", token)).text());
}

/**
 * No other call starts the daemon.
 * @returns {Promise<{ root: string }>} The checkout of `ctx ui`, which is now open; empty if it has none.
 */
export async function startDaemon() {
  return (await post("api/start", sessionToken())).json();
}

/**
 * @template {keyof Answers} Tool
 * @param {Tool} tool
 * @param {Record<string, unknown>} args
 * @param {AbortSignal} [signal] Also stops the daemon's work.
 * @returns {Promise<Answers[Tool]>}
 */
export async function call(tool, args, signal) {
  return (await post(`api/tools/${tool}`, sessionToken(), args, signal)).json();
}
