// The rows of a search in one checkout.
/** @import { Ctx } from "./ctx.js" */
/** @import { Row } from "./types.js" */
import path from "node:path";

import { placeIn } from "./places.js";
import { caveats, failure, located, note } from "./rows.js";

const HITS = 30;

/**
 * @param {Ctx} ctx
 * @param {string} root
 * @param {string} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ heading: string, rows: Row[] }>}
 */
export async function search(ctx, root, query, signal) {
  try {
    const answer = await ctx.ask(root, "search", [`--limit=${HITS}`, "-"], { signal, input: query });
    const hits = answer.hits.map((hit) => ({
      label: hit.symbol || path.basename(hit.path),
      description: located(hit),
      detail: (hit.lines.find(({ line }) => line === hit.line) ?? hit.lines[0])?.text.trim(),
      place: placeIn(root, hit.path, hit.line, hit.column),
    }));
    const nothing = hits.length ? [] : [note("Nothing was found.")];
    return {
      heading: { hybrid: "by meaning and words", lexical: "by words only" }[answer.mode] ?? answer.mode,
      rows: [...caveats(root, answer), ...hits, ...nothing, ...answer.notes.map(note)],
    };
  } catch (error) {
    return { heading: "failed", rows: [failure(error)] };
  }
}
