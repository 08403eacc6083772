// Lists of places beside the source of the chosen one. The choice, and how far each list goes, are in the address.
import { graphLink, remember } from "./address.js";
import { html } from "./dom.js";
import { live } from "./live.js";
import { badge, lastPart } from "./parts.js";
import { sourcePane } from "./source.js";
/** @import { Attributes, Child } from "./dom.js" */
/** @import { Place } from "./source.js" */
/** @import { Page, Unseen } from "./types.js" */

const FIRST_ROWS = 20;
const MORE_ROWS = 100;

/**
 * @typedef {object} Row
 * @property {Place | undefined} place None for what was deleted.
 * @property {string} name
 * @property {string} [detail] Code.
 * @property {string} [remark] Words.
 * @property {Child[]} badges
 * @property {{ handle: string, path: string, symbol: string }} [target] What its link to the graph leads to.
 */

/** What a view draws its lists with. */
export class Places {
  /** @type {Map<string, Place>} Those of the latest drawing, in its order. */
  #all = new Map();
  /** @type {Map<string, number>} */
  #namesakes = new Map();
  #indexedAt = "";
  #isFirstDrawing = true;
  #page;
  #pane;
  #live;

  /**
   * @template {{ indexedAt: string }} Loaded
   * @param {Page} page
   * @param {() => Promise<Loaded>} load `indexedAt` is that of the answer's freshness.
   * @param {(loaded: Loaded, places: Places) => (Child | Child[])[]} draw
   * @param {RegExp} [words] To be marked in the source.
   * @returns {HTMLElement}
   */
  static follow(page, load, draw, words) {
    return new Places(page, load, draw, words).#live.element;
  }

  /**
   * @private
   * @param {Page} page
   * @param {() => Promise<any>} load
   * @param {(loaded: any, places: Places) => (Child | Child[])[]} draw
   * @param {RegExp} [words]
   */
  constructor(page, load, draw, words) {
    this.#page = page;
    this.#pane = sourcePane(page, () => this.#close(), words);
    this.#live = live(page, {
      load,
      draw: (loaded) => {
        [this.#all, this.#namesakes, this.#indexedAt] = [new Map(), new Map(), loaded.indexedAt];
        return draw(loaded, this);
      },
      onDrawn: () => this.#settle(),
    });
    this.#live.element.addEventListener("keydown", (event) => this.#move(event));
  }

  /**
   * Makes an element choose a place. Its first button stands for it on the keyboard.
   * @param {string} name Stays the same when the place moves to another line.
   * @param {Place} place
   * @returns {Attributes}
   */
  item(name, place) {
    const count = (this.#namesakes.get(name) ?? 0) + 1;
    const key = count > 1 ? `${name} ${count}` : name;
    this.#namesakes.set(name, count);
    this.#all.set(key, place);
    return { "data-key": key, "data-place": true, click: () => this.#choose(key) };
  }

  /**
   * @param {...(Child | Child[])} lists
   * @returns {HTMLElement}
   */
  split(...lists) {
    const pane = this.#all.size > 0 && html("div", { class: "pane", "data-own": true });
    return html("div", { class: "split" }, html("div", { class: "stack" }, ...lists), pane);
  }

  /**
   * @param {string} name Of the list's parameter, which `rowsWanted` reads.
   * @param {string} title
   * @param {Row[]} rows
   * @param {number} [total] If there are more than `rows`.
   * @returns {Child} Nothing for an empty list.
   */
  list(name, title, rows, total = rows.length) {
    if (!total) return false;
    const shown = rows.slice(0, rowsWanted(this.#page, name));
    const more =
      shown.length < total && this.more(name, shown.length, Math.min(total, shown.length + MORE_ROWS), total);
    return html(
      "section",
      { class: "card", "aria-label": title, "data-key": name },
      html("h2", {}, title, total > 1 && html("span", { class: "muted" }, ` ${total.toLocaleString("en")}`)),
      html("ul", { class: "rows" }, ...shown.map((row) => this.#row(name, row))),
      more,
    );
  }

  /**
   * The button that makes a list go on. The focus goes to the first new row.
   * @type {(name: string, shown: number, wanted: number, total: number) => HTMLElement}
   */
  more(name, shown, wanted, total) {
    /** @param {Event} event */
    const click = async ({ currentTarget: button }) => {
      const list = button instanceof Element ? button.previousElementSibling : null;
      remember(this.#page, { [name]: String(wanted) });
      this.#live.redraw();
      if (!list?.children[wanted - 1]) await this.#live.refresh();
      list?.children[shown]?.querySelector("button")?.focus();
    };
    return html("button", { class: "more", click }, `Show ${wanted - shown} more of ${total.toLocaleString("en")}`);
  }

  /** @type {(list: string, row: Row) => HTMLElement} */
  #row(list, { place, name, detail, remark, badges, target }) {
    const where = place && (place.line ? `${place.path}:${place.line}` : place.path);
    const label = [html("strong", {}, name), where !== name && html("span", { class: "place" }, where)];
    const graph = target?.handle && { href: graphLink(this.#page.root, target), "aria-label": `Graph of ${name}` };
    return html(
      "li",
      place ? this.item(`${list} ${place.path} ${name}`, place) : {},
      html(
        "div",
        { class: "heading" },
        html(place ? "button" : "div", { class: "plain" }, label),
        html("span", { class: "row" }, badges, graph && html("a", graph, "Graph")),
      ),
      detail && html("code", { class: "quote" }, detail),
      remark && html("p", { class: "remark" }, remark),
    );
  }

  /** @returns {HTMLElement[]} */
  #items() {
    return [...this.#live.element.querySelectorAll("[data-place]")].filter((item) => item instanceof HTMLElement);
  }

  /** @param {string} key */
  #choose(key) {
    remember(this.#page, { at: key });
    this.#settle(true);
    // On a narrow screen the pane has just opened, perhaps over the item.
    this.#chosenButton()?.scrollIntoView({ block: "nearest" });
  }

  #close() {
    this.#chosenButton()?.focus();
    remember(this.#page, { at: "" });
    this.#pane.element.classList.remove("asked");
  }

  #chosenButton() {
    return this.#items()
      .find((item) => item.ariaCurrent === "true")
      ?.querySelector("button");
  }

  /** Shows the chosen place, or else the first. */
  #settle(isChosenNow = false) {
    const [holder, asked] = [this.#live.element.querySelector(".pane"), this.#page.params.get("at") ?? ""];
    const [key, place] = [...this.#all].find(([key]) => key === asked) ?? [...this.#all][0] ?? [];
    if (!holder || !place) return;
    const isNew = !this.#pane.element.isConnected;
    if (isNew) holder.append(this.#pane.element);
    this.#pane.element.classList.toggle("asked", key === asked);
    for (const item of this.#items()) item.ariaCurrent = String(item.dataset.key === key);
    if (this.#isFirstDrawing && key === asked) {
      this.#chosenButton()?.scrollIntoView({ block: "center" });
      this.#chosenButton()?.focus();
    }
    this.#isFirstDrawing = false;
    this.#pane.show(place, this.#indexedAt, isChosenNow || isNew);
  }

  /**
   * Up and Down go through the places, Right into the source, and Escape back.
   * @param {KeyboardEvent} event
   */
  #move(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !(event.target instanceof Element)) return;
    const items = this.#items();
    const at = items.findIndex((item) => item.contains(/** @type {Element} */ (event.target)));
    const step = { ArrowUp: -1, ArrowDown: 1, ArrowRight: 0 }[event.key];
    if (event.key === "Escape" && this.#pane.element.contains(event.target)) this.#chosenButton()?.focus();
    if (at < 0 || step === undefined || !items[at + step]) return;
    event.preventDefault();
    items[at + step].click();
    if (step) this.#chosenButton()?.focus();
    else this.#pane.focus();
  }
}

/**
 * @param {Page} page
 * @param {string} list
 * @returns {number}
 */
export function rowsWanted(page, list) {
  return Number(page.params.get(list)) || FIRST_ROWS;
}

/**
 * @param {Unseen | null | undefined} unseen
 * @returns {Row[]} Where text that gives no edge spells a name.
 */
export function unseenRows(unseen) {
  return (unseen?.files ?? []).map(({ path, cause, total_lines, lines }) => ({
    place: { path, line: lines[0]?.line ?? 0, column: lines[0]?.column, lines },
    name: lastPart(path),
    detail: lines[0]?.text,
    badges: [total_lines > 1 && badge(`${total_lines} lines`), badge(cause.replaceAll("_", " "), "warn")],
  }));
}
