// Draws how a change spreads: what changed, what uses that, and so on, one column for each step.
import { graphLink } from "./address.js";
import { diagram, isLead } from "./diagram.js";
import { lastPart } from "./parts.js";
/** @import { Box, Line } from "./diagram.js" */
/** @import { Affected, Impact, Subject } from "./types.js" */

const MAX_STEPS = 4;
const MAX_NODES = 6;
/** Tests are many, and must leave room for the code that users meet. */
const MAX_TESTS = 2;

/**
 * @typedef {object} Spot A symbol in one column.
 * @property {Box} box
 * @property {string[]} names What a way may call it.
 * @property {Affected[]} uses Its uses of the column before; none for what changed.
 * @property {number} rank Lower is drawn first.
 */
const RANKS = { broken: 0, perhaps: 1, known: 2, lead: 3, test: 4 };

/**
 * @param {string} root
 * @param {Impact} impact
 * @returns {HTMLElement}
 */
export function impactDiagram(root, { subjects, affected, tests, review }) {
  const broken = [...(review?.broken ?? []), ...(review?.maybe_broken ?? [])];
  const uses = [...broken, ...affected.filter(({ kind }) => kind !== "import"), ...tests];
  const areTests = new Set(tests);
  /** @param {Spot} spot */
  const weight = ({ names }) =>
    uses.reduce((sum, use) => sum + (names.includes(use.via.at(-1) ?? "") ? (isBroken(use) ? uses.length : 1) : 0), 0);
  let before = subjects.map((subject) => changedSpot(root, subject)).map((spot) => ({ ...spot, rank: -weight(spot) }));
  let drawn = before.toSorted((a, b) => a.rank - b.rank).slice(0, MAX_NODES);
  const columns = [column(review ? "Changed" : "Changing", drawn, before)];
  /** @type {Line[]} */
  const lines = [];

  for (let step = 1; step <= MAX_STEPS; step++) {
    /** @type {Map<string, Affected[]>} */
    const bySymbol = new Map();
    for (const use of uses.filter(({ via }) => via.length === step)) {
      bySymbol.set(use.handle, [...(bySymbol.get(use.handle) ?? []), use]);
    }
    const all = [...bySymbol.values()].map((own) => userSpot(root, own, areTests.has(own[0])));
    const joined = all
      .toSorted((a, b) => a.rank - b.rank)
      .map((spot) => ({ spot, from: linesTo(spot, before, drawn) }));
    const fitting = joined.filter(({ spot, from }) => from.length || spot.rank === RANKS.broken);
    const [code, ofTests] = [false, true].map((is) => fitting.filter(({ spot }) => (spot.rank === RANKS.test) === is));
    const chosen = [...code.slice(0, MAX_NODES - Math.min(ofTests.length, MAX_TESTS)), ...ofTests].slice(0, MAX_NODES);
    if (!chosen.length) break;
    /** @param {{ from: Line[] }} entry */
    const row = ({ from }) => drawn.findIndex(({ box }) => box === from[0]?.from);
    lines.push(...chosen.flatMap(({ from }) => from));
    [before, drawn] = [all, chosen.sort((a, b) => row(a) - row(b)).map(({ spot }) => spot)];
    columns.push(column(step === 1 ? "Uses it" : `${step} steps away`, drawn, all));
  }
  return diagram("Impact", columns, lines);
}

/** @type {(title: string, drawn: Spot[], all: Spot[]) => { title: string, boxes: Box[] }[]} */
function column(title, drawn, all) {
  return [{ title: drawn.length < all.length ? `${title}: some` : title, boxes: drawn.map(({ box }) => box) }];
}

/** @type {(use: Affected) => boolean} */
function isBroken({ dangling, misfit }) {
  return dangling || Boolean(misfit);
}

/**
 * A way names symbols and not their files. Where namesakes would both fit, no line is drawn.
 * @type {(spot: Spot, before: Spot[], drawn: Spot[]) => Line[]}
 */
function linesTo(spot, before, drawn) {
  const lines = spot.uses.flatMap(({ via: [name, ...rest], evidence }) => {
    /** @param {Spot} other */
    const fits = ({ names, uses }) =>
      uses.length
        ? uses.some(({ via }) => via.join() === rest.join()) &&
          names.some((own) => name === own || (rest.includes(own) && name.endsWith(`.${own}`)))
        : names.includes(name);
    const [used, ...others] = before.filter(fits);
    return !others.length && drawn.includes(used) ? [{ from: used.box, to: spot.box, evidence }] : [];
  });
  return lines.filter(({ from }, index) => lines.findIndex((line) => line.from === from) === index);
}

/** @type {(root: string, subject: Subject) => Spot} */
function changedSpot(root, subject) {
  const { symbol, path, handle, change, was } = subject;
  const [name, href] = [symbol || lastPart(path), handle && graphLink(root, subject)];
  const box = { name, path, tag: change, tone: "changed", label: `${change} ${name}`.trim(), href: href || undefined };
  return { box, names: change === "renamed" ? [symbol, was] : [symbol || path], uses: [], rank: 0 };
}

/** @type {(root: string, uses: Affected[], isTest: boolean) => Spot} */
function userSpot(root, uses, isTest) {
  const [use] = uses;
  const { symbol, path, evidence, rule } = use;
  const sound = isTest ? "test" : isLead(evidence) ? "lead" : "known";
  const sort = isBroken(use) ? (isLead(evidence) ? "perhaps" : "broken") : sound;
  const [tag, tone] = {
    broken: ["broken", "bad"],
    perhaps: ["perhaps broken", "warn"],
    known: [rule || evidence, evidence],
    lead: [`${evidence} lead`, evidence],
    test: ["test", "good"],
  }[sort];
  const name = symbol || lastPart(path);
  const box = { name, path, tag, tone, label: `${name}, ${tag}, uses ${use.via[0]}`, href: graphLink(root, use) };
  return { box, names: [symbol || path], uses, rank: RANKS[sort] };
}
