// Asks `ctx` about a topic of the views, and finds the topic at a cursor.
/** @import { Ctx } from "./ctx.js" */
/** @import { Place, Row, TestRun, Topic } from "./types.js" */
import { impactRows } from "./impact.js";
import { escapePath } from "./places.js";
import { caveats, failure } from "./rows.js";
import { testRows } from "./tests.js";

/** @typedef {{ name?: string, impact: Row[], tests: Row[], isPending: boolean }} Report */

/** @param {Topic} topic */
function argumentsOf({ handle, since }) {
  if (handle) return ["--", handle];
  return since ? [`--since=${since}`] : [];
}

/**
 * A failure takes the place of the rows, so that an old answer never stands for a new one.
 * @param {Ctx} ctx
 * @param {Topic} topic
 * @param {AbortSignal} [signal]
 * @returns {Promise<Report>}
 */
export async function report(ctx, topic, signal) {
  const { root } = topic;
  try {
    const [impact, selection] = await Promise.all([
      ctx.ask(root, "impact", argumentsOf(topic), { signal }),
      ctx.ask(root, "tests", argumentsOf(topic), { signal }),
    ]);
    return {
      name: topic.handle && (impact.subjects[0]?.symbol || impact.subjects[0]?.path),
      impact: impactRows(root, impact),
      tests: testRows(root, selection, impact.tests),
      isPending: [impact, selection].some(
        ({ freshness }) => freshness?.pending_files || freshness?.changing_files.length,
      ),
    };
  } catch (error) {
    return { impact: [failure(error)], tests: [failure(error)], isPending: false };
  }
}

/**
 * The commands for the files as they are now, which the view may not show yet.
 * @param {Ctx} ctx
 * @param {Topic} topic
 * @returns {Promise<TestRun>}
 */
export async function testCommands(ctx, topic) {
  const { commands, tests, errors = [], notes, freshness } = await ctx.ask(topic.root, "tests", argumentsOf(topic));
  if (errors.length) throw new Error(errors[0].message);
  if (tests.length && !commands.length)
    throw new Error(["No runner is known for the selected tests.", ...notes].join(" "));
  const warnings = caveats(topic.root, { freshness }).map((row) => row.label);
  return { root: topic.root, commands, notes: [...warnings, ...notes] };
}

/**
 * The symbol that the name at the cursor is known to mean, or else the innermost one around it, or else the file.
 * @param {Ctx} ctx
 * @param {string} root
 * @param {Place} cursor
 * @returns {Promise<Topic>}
 */
export async function topicAt(ctx, root, { file, line, column }) {
  const position = `${escapePath(file)}:${line}`;
  const [jump, at] = await Promise.all([
    ctx.ask(root, "jump", ["--", `${position}:${column}`]),
    ctx.ask(root, "at", ["--", position]),
  ]);
  const named = jump.results[0]?.destinations.find(
    ({ origin, evidence, is_inside }) =>
      origin === "workspace" && !is_inside && ["resolved", "scoped"].includes(evidence),
  );
  if (at.errors?.length) throw new Error(at.errors[0].message);
  const symbol = named?.symbol ?? at.contexts[0].symbols.at(-1);
  return { root, handle: symbol?.handle ?? escapePath(file) };
}
