// Shows numbered lines, and the pane with the whole file of a hit or an edge.
import { call } from "./api.js";
import { html, patch } from "./dom.js";
import { coloured, tokenize } from "./highlight.js";
import { counted, failure, notice } from "./parts.js";
import { beat } from "./pulse.js";
/** @import { Token } from "./highlight.js" */
/** @import { Page } from "./types.js" */

/** As in the style sheet. */
const LINE_PIXELS = 20;
const BLOCK_LINES = 200;
/** In a longer file a block is filled only when it comes near, and so the browser's own Find sees only those. */
const MAX_EAGER_LINES = 3000;
const TO_THE_END = 2 ** 32 - 1;

/**
 * @typedef {object} Place
 * @property {string} path
 * @property {number} line Zero for the whole file.
 * @property {number} [start_line]
 * @property {number} [end_line]
 * @property {number} [column]
 * @property {{ line: number, text: string }[]} [lines] What the answer says is there; perhaps trimmed and clipped.
 */

/**
 * @typedef {object} Pane
 * @property {HTMLElement} element
 * @property {() => void} focus
 * @property {(place: Place, indexedAt: string, isChosenNow: boolean) => Promise<void>} show
 */

/**
 * @param {number | string} number
 * @param {(Node | string)[]} pieces
 * @param {string} [emphasis]
 * @returns {HTMLElement}
 */
export function codeLine(number, pieces, emphasis = "") {
  return html("div", { class: `line ${emphasis}`, "data-number": number }, html("code", {}, pieces));
}

/**
 * @param {Place} place
 * @param {Token[][]} lines
 * @returns {boolean} Whether the lines that an answer quoted still stand where it said.
 */
function standsAsQuoted({ lines: quotes = [] }, lines) {
  /** @param {number} line */
  const textOf = (line) => (lines[line - 1] ?? []).map(({ text }) => text).join("");
  const told = quotes.map(({ line, text }) => ({ line, text: text.replace(/^\s*…|…\s*$/g, "").trim() }));
  return told.some(({ text }) => text) && told.every(({ line, text }) => textOf(line).includes(text));
}

/**
 * @param {Page} page
 * @param {() => void} onClose
 * @param {RegExp} [words]
 * @returns {Pane}
 */
export function sourcePane(page, onClose, words) {
  const [title, size, warning] = [html("h2", { class: "mono" }), html("span", { class: "muted" }), html("div")];
  const box = html("div", { class: "code", tabindex: 0, role: "group", "aria-label": "Source text" });
  const close = html("button", { class: "quiet close", click: onClose }, "Close");
  const heading = html("div", { class: "heading" }, title, size, close);
  const element = html("section", { class: "card source", "aria-label": "Source" }, heading, warning, box);
  let [wanted, drawn, drawnLine] = ["", "", 0];
  /** @type {IntersectionObserver | undefined} */
  let nearing;

  /** @type {(lines: Token[][], place?: Place) => void} */
  function fill(lines, place) {
    const { line = 0, start_line = line, end_line = line } = place ?? {};
    /** @param {Element} block */
    const fillBlock = (block) => {
      if (block.firstChild) return;
      const first = blocks.findIndex((other) => other === block) * BLOCK_LINES;
      const rows = lines.slice(first, first + BLOCK_LINES).map((tokens, index) => {
        const number = first + index + 1;
        const emphasis = number === line ? "inside best" : start_line <= number && number <= end_line ? "inside" : "";
        return codeLine(number, coloured(tokens, words), emphasis);
      });
      block.append(...rows);
    };
    const blocks = Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, index) => {
      const block = html("div", { class: "block" });
      block.style.height = `${Math.min(BLOCK_LINES, lines.length - index * BLOCK_LINES) * LINE_PIXELS}px`;
      return block;
    });
    nearing?.disconnect();
    nearing = new IntersectionObserver(
      (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && fillBlock(target)),
      { root: box, rootMargin: "2000px" },
    );
    blocks.forEach((block, index) => {
      if (lines.length <= MAX_EAGER_LINES || index === Math.floor((line - 1) / BLOCK_LINES)) fillBlock(block);
      else nearing?.observe(block);
    });
    box.replaceChildren(html("div", {}, blocks));
  }

  /** @param {Place} place */
  function scrollToHit({ line, start_line = line, column = 0 }) {
    const seen = Math.min(box.clientHeight, Math.max(innerHeight - box.getBoundingClientRect().top, 6 * LINE_PIXELS));
    const [start, hit] = [start_line, line].map((number) => (number - 1) * LINE_PIXELS);
    box.scrollTop = Math.max(start - Math.min(3 * LINE_PIXELS, seen / 4), hit - seen / 2);
    const code = box.querySelector(".best code");
    const mark = code?.querySelector("mark");
    const widthOfOne = code instanceof HTMLElement ? code.offsetWidth / (code.textContent.length || 1) : 0;
    const right = mark ? mark.offsetLeft + mark.offsetWidth : (column + 20) * widthOfOne;
    box.scrollLeft = right > box.clientWidth ? right - box.clientWidth / 2 : 0;
  }

  return {
    element,
    focus: () => box.focus(),
    async show(place, indexedAt, isChosenNow) {
      const asked = JSON.stringify([place, indexedAt]);
      if (asked === wanted && !isChosenNow) return;
      wanted = asked;
      const ranges = [{ file: place.path, start_line: 1, end_line: TO_THE_END }];
      const args = { workspace_root: page.root, ranges, output_mode: "plain_text" };
      const answer = await call("smart_read", args, page.signal).catch((/** @type {Error} */ error) => error);
      if (wanted !== asked) return;
      const text = answer instanceof Error ? undefined : answer.ranges[0]?.excerpt.text;
      if (answer instanceof Error || text === undefined) {
        [wanted, drawn, title.textContent, size.textContent] = ["", "", place.path, ""];
        patch(warning, [failure(answer instanceof Error ? answer : answer.errors?.[0]?.message)]);
        return box.replaceChildren();
      }
      const lines = tokenize(place.path, text);
      // Line numbers hold only for the version of the file that the answer was made from.
      const isCurrent = answer.freshness?.indexed_at === indexedAt || standsAsQuoted(place, lines);
      const isSameFile = drawn.startsWith(`${place.path}\n`);
      const drawing = [place.path, isCurrent, place.line, place.start_line, place.end_line, text].join("\n");
      title.textContent = isCurrent && place.line ? `${place.path}:${place.line}` : place.path;
      size.textContent = counted(lines.length, "line");
      patch(warning, [!isCurrent && notice("Files have changed since this was found. Looking again…")]);
      if (!isCurrent) beat();
      if (drawing !== drawn) fill(lines, isCurrent ? place : undefined);
      if (isChosenNow || !isSameFile || place.line !== drawnLine) scrollToHit(place);
      [drawn, drawnLine] = [drawing, place.line];
    },
  };
}
