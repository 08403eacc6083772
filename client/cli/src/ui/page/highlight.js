// Colours comments, strings, numbers and common keywords, and marks a query's words. It is a reading aid made of one
// regular expression, and parses nothing.
import { html } from "./dom.js";

/** @typedef {{ text: string, kind?: string }} Token */

const MAX_COLOURED_CHARACTERS = 1_000_000;
const KEYWORDS = `abstract and as assert async await break case catch class const continue def default defer del do elif
  else end enum except export extends false False final finally fn for from fun func function if impl implements import
  in interface is lambda let loop match mod mut namespace new nil None not null or override package pass private protected
  pub public raise return self static struct super switch this throw trait true True try type typedef use using val var
  void where while with yield`.split(/\s+/);

const HASH_COMMENTS = /\.(pyi?|rb|sh|bash|exs?|toml|ya?ml)$/;
const SLASH_COMMENTS = /\.(rs|[cm]?[jt]sx?|go|java|[ch](c|h|pp|xx)?|cs|php|kts?|swift|scala|zig|proto)$/;
const STOP_WORDS = new Set("and are does for from how the what when where which with".split(" "));

/**
 * @param {string} path
 * @returns {RegExp | undefined} Each group is named after its class in the style sheet.
 */
function grammar(path) {
  const comment = HASH_COMMENTS.test(path) ? /#.*/ : SLASH_COMMENTS.test(path) && /\/\/.*|\/\*[^]*?\*\//;
  if (!comment) return undefined;
  // In Rust a lone quote opens a lifetime.
  const single = path.endsWith(".rs") ? /'(?:\\.|[^'\\\n])'/ : /'(?:\\.|[^'\\\n])*'/;
  const string = /"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"|`(?:\\[^]|[^`\\])*`/;
  const parts = [
    `(?<comment>${comment.source})`,
    `(?<string>${string.source}|${single.source})`,
    `(?<keyword>\\b(?:${KEYWORDS.join("|")})\\b)`,
    /(?<number>\b\d[\w.]*)/.source,
    /(?<call>\b[A-Za-z_]\w*(?=\())/.source,
  ];
  return new RegExp(parts.join("|"), "g");
}

/**
 * @param {string} query
 * @returns {RegExp | undefined} Matches the words worth marking.
 */
export function wordsOf(query) {
  const words = query.match(/[\p{L}\p{N}_]{3,}/gu)?.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  return words?.length ? new RegExp(`(${words.sort((a, b) => b.length - a.length).join("|")})`, "iu") : undefined;
}

/**
 * @param {string} text
 * @param {RegExp} [words]
 * @returns {(Node | string)[]}
 */
export function marked(text, words) {
  return words ? text.split(words).map((piece, index) => (index % 2 ? html("mark", {}, piece) : piece)) : [text];
}

/**
 * @param {string} path
 * @param {string} text
 * @returns {Token[][]} The pieces of each line.
 */
export function tokenize(path, text) {
  /** @type {Token[][]} */
  const lines = [[]];
  /** @type {(piece: string, kind?: string) => void} */
  const add = (piece, kind) => {
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push({ text: part, kind });
    });
  };
  const plain = text.replace(/\r{0,2}\n|\r/g, "\n").replace(/\n$/, "");
  const tokens = plain.length <= MAX_COLOURED_CHARACTERS && grammar(path);
  let done = 0;
  for (const found of tokens ? plain.matchAll(tokens) : []) {
    add(plain.slice(done, found.index));
    add(found[0], Object.entries(found.groups ?? {}).find(([, value]) => value)?.[0]);
    done = found.index + found[0].length;
  }
  add(plain.slice(done));
  return lines;
}

/**
 * @param {Token[]} line
 * @param {RegExp} [words]
 * @returns {Node[]}
 */
export function coloured(line, words) {
  return line.map(({ text, kind }) => html("span", { class: kind ?? false }, marked(text, words)));
}
