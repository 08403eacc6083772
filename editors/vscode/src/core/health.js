// What the status bar says about a checkout.
/** @import { Ctx } from "./ctx.js" */
import { counted, messageOf } from "./text.js";

/**
 * @typedef {object} Health
 * @property {"ready" | "busy" | "troubled" | "failed"} state
 * @property {string} brief A word or two, or none if all is well.
 * @property {string[]} lines
 */

/**
 * @param {Ctx} ctx
 * @param {string} root
 * @param {AbortSignal} [signal]
 * @returns {Promise<Health>}
 */
export async function health(ctx, root, signal) {
  try {
    const { version, model, problems, workspaces } = await ctx.ask(root, "status", [], { signal });
    const [{ files, branch, freshness, notes, unparsed }] = workspaces;
    const troubles = [...new Set([...problems, ...(freshness?.problems ?? [])])];
    const { pending_files = 0, pending_vectors = 0 } = freshness ?? {};
    const isEmbedding = model?.state === "fetching" || (model?.state === "ready" && pending_vectors > 0);
    const lines = [
      `ctxd ${version}: ${counted(files, "file")} in ${root}${branch && ` on ${branch}`}`,
      ...troubles,
      ...(pending_files ? [`${counted(pending_files, "file")} not indexed yet`] : []),
      ...(model?.state === "ready"
        ? []
        : [`Search is by words only: ${model?.detail || "the model is being fetched"}`]),
      ...(isEmbedding && pending_vectors
        ? [`${counted(pending_vectors, "chunk")} can be found only by words so far`]
        : []),
      ...(unparsed.length ? [`No parser, so no symbols: ${unparsed.map((it) => it.language).join(", ")}`] : []),
      ...notes,
    ];
    if (troubles.length) return { state: "troubled", brief: counted(troubles.length, "problem"), lines };
    if (pending_files) return { state: "busy", brief: "indexing", lines };
    return isEmbedding ? { state: "busy", brief: "embedding", lines } : { state: "ready", brief: "", lines };
  } catch (error) {
    return { state: "failed", brief: "no answer", lines: [messageOf(error)] };
  }
}
