// The dialog that adds a memory or changes one. Whatever goes wrong, it stays open with what was typed.
import { labelled, select, textInput, valuesOf } from "./address.js";
import { call } from "./api.js";
import { html } from "./dom.js";
import { badge, failure, notice, outcomeLine } from "./parts.js";
/** @import { Answers, ItemError, Memory, Page } from "./types.js" */

export const KINDS = ["note", "decision", "convention", "episode"];
/** @type {[string, string][]} */
export const SCOPES = [
  ["repository", "this repository"],
  ["user", "every repository"],
  ["team", "the checkout, for the team"],
];
const MAX_CANDIDATES = 5;

/**
 * @param {Page} page
 * @param {Memory} [memory] Without one, a new one is added.
 * @returns {Promise<Answers["memory_edit"] | undefined>} Nothing if the user gave up.
 */
export function editMemory({ root, signal }, memory) {
  const title = memory ? "Edit the memory" : "Add a memory";
  const hint = "One point, with its reason";
  const text = html("textarea", { id: "new-text", name: "new-text", rows: 7, placeholder: hint }, memory?.content);
  const symbols = html("textarea", { id: "new-ties", name: "new-ties", rows: 2, spellcheck: "false" });
  symbols.placeholder = "A name, a route, a file or FILE:LINE on each line";
  const ties = (memory?.ties ?? []).map(({ path, symbol, state }, index) => {
    const box = html("input", { type: "checkbox", name: `tie-${index}`, checked: true });
    return html("label", { class: "tie" }, box, html("code", {}, symbol ? `${symbol} in ${path}` : path), badge(state));
  });
  const [dialog, outcome] = [html("dialog", { class: "card", "aria-label": title }), outcomeLine()];
  const form = html(
    "form",
    { class: "stack" },
    html("h2", {}, title),
    labelled("Text", text),
    memory?.stale && notice("Changing the text also confirms the memory against today's code."),
    html(
      "div",
      { class: "bar" },
      labelled("Kind", select("new-kind", memory?.kind ?? "", KINDS)),
      !memory && labelled("Holds in", select("new-scope", "", SCOPES)),
      labelled("Tags", textInput("new-tags", memory?.tags.join(", ") ?? "", "Parted by commas"), true),
    ),
    ties.length > 0 && html("fieldset", {}, html("legend", {}, "Keep it tied to"), ties),
    memory?.scope !== "user" && labelled("Tie it to", symbols),
    outcome.element,
    html(
      "div",
      { class: "row" },
      html("button", { class: "primary" }, "Save"),
      html("button", { type: "button", click: () => dialog.close() }, "Cancel"),
    ),
  );
  dialog.append(form);
  const untouched = valuesOf(form);
  /** @type {Answers["memory_edit"] | undefined} */
  let saved;
  let isSaving = false;
  const isUntouched = () => JSON.stringify(valuesOf(form)) === JSON.stringify(untouched);

  const save = async () => {
    const answer = await send(root, memory, valuesOf(form), untouched);
    if (answer.errors?.length) return answer.errors.map(describeError);
    saved = answer;
    dialog.close();
    return [];
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    await outcome.show(save());
    isSaving = false;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    // Only Cancel throws away what was typed: neither Escape nor Back does.
    if (event.key === "Escape" && !isUntouched()) event.preventDefault();
  });
  signal.addEventListener("abort", () => isUntouched() && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(saved);
    });
  });
}

/**
 * An edit sends only what the user changed, so that a new tag does not pass for a look at the code.
 * @param {string} workspace_root
 * @param {Memory | undefined} memory
 * @param {Record<string, string>} values
 * @param {Record<string, string>} untouched
 * @returns {Promise<Answers["memory_edit"]>}
 */
async function send(workspace_root, memory, values, untouched) {
  /** @type {(text: string, separator: string) => string[]} */
  const items = (text, separator) =>
    text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  const [content, kind] = [values["new-text"], values["new-kind"]];
  const [tags, symbols] = [items(values["new-tags"], ","), items(values["new-ties"] ?? "", "\n")];
  if (!content.trim()) throw new Error("The memory is empty; give it some text.");
  if (!memory)
    return call("memory_store", { workspace_root, content, kind, tags, symbols, scope: values["new-scope"] });
  return call("memory_edit", {
    workspace_root,
    id: memory.id,
    if_updated_at: memory.updated_at,
    kind,
    ...(content !== untouched["new-text"] && { content }),
    ...(values["new-tags"] !== untouched["new-tags"] && { tags, clear_tags: true }),
    untie: memory.ties.filter((_, index) => !values[`tie-${index}`]).map(({ path, symbol }) => ({ path, symbol })),
    add_symbols: symbols,
  });
}

/** @type {(error: ItemError) => HTMLElement} */
function describeError({ item, message, candidates }) {
  const named = candidates
    .slice(0, MAX_CANDIDATES)
    .map((it) => `\n\`${it.path}:${it.start_line}\` ${it.qualified_name}`);
  return failure(`${item}: ${message}${named.join("")}`);
}
