// All that a view shows follows from the address, so that Back, reloading and a second tab work.
import { html, patch } from "./dom.js";
/** @import { Child } from "./dom.js" */
/** @import { Page } from "./types.js" */

/** @typedef {string | [value: string, label: string]} Option */

/**
 * @param {string} view
 * @param {Record<string, string>} params
 * @returns {string}
 */
export function link(view, params) {
  return `#/${view}?${new URLSearchParams(Object.entries(params).filter(([, value]) => value))}`;
}

/**
 * The handle says which symbol is meant. The name is for the user, and for when the handle has gone.
 * @param {string} root
 * @param {{ handle: string, path: string, symbol: string }} target
 * @returns {string}
 */
export function graphLink(root, { handle, path, symbol }) {
  return link("graph", { root, symbol: symbol || path, handle });
}

/**
 * Changes the address without a step in the history, and without drawing the view again.
 * @param {Page} page
 * @param {Record<string, string>} changes
 */
export function remember(page, changes) {
  for (const [name, value] of Object.entries(changes)) page.params.set(name, value);
  const target = link(page.view, { root: page.root, ...Object.fromEntries(page.params) });
  // The address changes a moment before the view hears of it.
  if (!page.signal.aborted && location.hash === page.address) {
    history.replaceState(null, "", target);
    page.address = location.hash;
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function valuesOf(form) {
  return Object.fromEntries(Array.from(new FormData(form), ([name, value]) => [name, String(value)]));
}

/**
 * A form whose fields are the view's parameters. Choosing from a list sends it.
 * @param {Page} page
 * @param {...Child} fields
 * @returns {HTMLFormElement}
 */
export function paramsForm(page, ...fields) {
  const form = html("form", { class: "bar", role: "search" }, fields);
  form.addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const target = link(page.view, { root: page.root, ...valuesOf(form) });
    if (location.hash === target) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = target;
  });
  return form;
}

/**
 * @param {string} label
 * @param {HTMLElement} control With an id.
 * @param {boolean} [isMain] It takes the room that is left.
 * @returns {HTMLElement}
 */
export function labelled(label, control, isMain = false) {
  return html("div", { class: isMain ? "field main" : "field" }, html("label", { for: control.id }, label), control);
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} hint
 * @returns {HTMLInputElement}
 */
export function textInput(name, value, hint) {
  return html("input", { id: name, name, value, placeholder: hint, spellcheck: "false", autocomplete: "off" });
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Option[]} options
 * @returns {HTMLSelectElement}
 */
export function select(name, value, options) {
  const control = html("select", { id: name, name });
  setOptions(control, options, value);
  return control;
}

/**
 * @param {HTMLSelectElement} control
 * @param {Option[]} options
 * @param {string} [value] It stays chosen, even if it is not among the options.
 */
export function setOptions(control, options, value = control.value) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option || "any"] : option));
  if (value && !pairs.some(([word]) => word === value)) pairs.push([value, value]);
  patch(control, [pairs.map(([word, label]) => html("option", { value: word, "data-key": word }, label))]);
  control.value = pairs.some(([word]) => word === value) ? value : pairs[0]?.[0];
}

/**
 * The main field of a view that is about one symbol. Until it is edited, the form also sends the symbol's handle.
 * @param {Page} page
 * @param {string} label
 * @returns {HTMLElement}
 */
export function symbolField(page, label) {
  const made = field(page, "symbol", label, {
    hint: "A name, Class.method, a route, a file or FILE:LINE",
    isMain: true,
  });
  const handle = html("input", { type: "hidden", name: "handle", value: page.params.get("handle") ?? "" });
  made.append(handle);
  made.addEventListener("input", () => (handle.value = ""));
  return made;
}

/**
 * A labelled text field, or a choice among `options`, that starts with the parameter of its name.
 * @param {Page} page
 * @param {string} name
 * @param {string} label
 * @param {{ hint?: string, isMain?: boolean, options?: Option[] }} [kind]
 * @returns {HTMLElement}
 */
export function field(page, name, label, { hint = "", isMain = false, options } = {}) {
  const value = page.params.get(name) ?? "";
  return labelled(label, options ? select(name, value, options) : textInput(name, value, hint), isMain);
}
