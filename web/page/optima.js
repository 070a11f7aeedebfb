// The three optima: the most pieces, the fewest that cover, and the squares that the army can attack. Each asks a
// question that differs from the problem as it is stated, so each card says what it asked.

import { asked } from "./asked.js";
import { Card } from "./card.js";
import { miniature } from "./diagram.js";
import { button, byId, field, html, quiet, refill } from "./dom.js";
import { revealPlacement } from "./editor.js";
import { number } from "./maths.js";
import { statedArmy } from "./readings.js";
import { isCovering, rulesOf, typedRules, usesTargets } from "./rules.js";
import { change, state } from "./state.js";

/** @import { Question, Reply } from "./api.js" */
/** @import { Chart } from "./diagram.js" */
/** @import { Child } from "./dom.js" */
/** @import { Problem } from "./problem.js" */

export const OPTIMA = ["most", "fewest", "coverage"].map((id) => new Card(id));
const [most, fewest, coverage] = OPTIMA;

/** What `coverage` can look for: a label, and the switches that ask for it. @type {Record<string, [string, object]>} */
const COVERAGES = {
  attacked: ["Most squares attacked", {}],
  occupied: ["Most attacked or occupied", { occupied: true }],
  least: ["Fewest squares attacked", { least: true }],
  safe: ["Most safe squares", { safe: true }],
};
const VIEWS = ["chart", "svg"];

/** The reading that the user has chosen, if the army still has it, or else the likeliest. @param {Problem} problem */
export const chosenReading = ({ readings }) => readings.find(({ key }) => key === state.vary) ?? readings[0];

/**
 * An optimum with its status, or the reason why there is none.
 * @param {Reply["answer"]} answer
 * @returns {{status: string, content: Child[]}}
 */
function optimumText({ optimum, proved, bound }) {
  const status = proved ? "proved" : `best found; the bound is ${bound}`;
  const note = (/** @type {string} */ text) => html("span", { class: "quiet" }, text);
  if (optimum === null) return { status, content: [note(proved ? "No placement obeys the rules" : "None found yet")] };
  return { status, content: [number(String(optimum)), note(status)] };
}

/**
 * @param {Card} card
 * @param {string} title
 * @param {Question} question
 */
function askPieces(card, title, question) {
  byId(`${card.root.id}-title`).textContent = title;
  card.run(question, ([{ answer, views }]) => {
    const example = views[1];
    const { status, content } = optimumText(answer);
    const show = () => revealPlacement({ ...example, caption: `${title}: ${answer.optimum}, ${status}` });
    const link = example?.chart?.cells && button("Show", show, { class: "link", "aria-label": `Show: ${title}` });
    return [...content, link, asked(question.fields)];
  });
}

/**
 * The fields that the most and the fewest share, and their two titles.
 * @param {Problem} problem
 * @returns {{army: Question["fields"], titles: [string, string]}}
 */
function measure(problem) {
  const { fields, kinds, unknown, bareSizes } = problem;
  /** @type {[string, string]} */
  const ofK = ["Largest k", "Least k that covers"];
  if (unknown === "k") return { army: { army: fields.army }, titles: ofK };
  // The optimum is then the sum of the weights, so no number need vary.
  if (fields.weights)
    return { army: { army: statedArmy(kinds), ...bareSizes }, titles: ["Greatest weight", "Least weight"] };
  const { army } = chosenReading(problem);
  return { army: { army, ...bareSizes }, titles: /(^| )k /.test(army) ? ofK : ["Most that fit", "Fewest that cover"] };
}

/**
 * The fewest must cover the board, under any rules that are typed. But an army that must have pieces has a least
 * weight without that, as in the assignment problem.
 * @param {Problem} problem
 * @returns {Question["fields"]}
 */
function rulesOfFewest({ fields, kinds, targets }) {
  if (fields.weights && kinds.some(({ number }) => /^[1-9]/.test(number ?? ""))) return { rule: rulesOf(state).join() };
  const typed = typedRules(state).filter((rule) => rule !== "any");
  const rules = typed.some(isCovering) ? typed : [...typed, "cover"];
  return { rule: rules.join(), targets: rules.some(usesTargets) && targets };
}

/** @param {Problem} problem */
function askMostAndFewest(problem) {
  const { army, titles } = measure(problem);
  const fields = { ...problem.fields, ...army, "no-count": true };
  askPieces(most, titles[0], { command: "max", fields, views: VIEWS });
  askPieces(fewest, titles[1], { command: "min", fields: { ...fields, ...rulesOfFewest(problem) }, views: VIEWS });
}

/**
 * The squares that count and are not attacked.
 * @param {Chart} chart
 * @param {boolean} sparesOccupied
 */
function unattacked({ cells }, sparesOccupied) {
  const attacked = new Set(cells.flatMap(({ attacks }) => attacks ?? []));
  const counted = cells.some(({ target }) => target) ? cells.filter(({ target }) => target) : cells;
  return counted
    .filter(({ square, mark }) => !attacked.has(square) && !"#@".includes(mark))
    .filter(({ kind }) => kind === undefined || !sparesOccupied)
    .map(({ square }) => square);
}

/** The rules that demand a cover are what this answer measures, so they are left out. @param {Problem} problem */
function askCoverage({ fields, targets, kinds, unknown }) {
  const sort = Object.hasOwn(COVERAGES, state.coverage) ? state.coverage : "attacked";
  const [title, switches] = COVERAGES[sort];
  field("coverage-sort").value = sort;
  if (unknown || kinds.some(({ number }) => number === null || number.endsWith("..")))
    return coverage.rest(quiet("This needs an army with a number for each kind."));
  const rules = typedRules(state).map((rule) => (rule === "maximal" ? "peace" : rule));
  const kept = rules.some(isCovering) ? rules.filter((rule) => !isCovering(rule) && rule !== "minimal") : rules;
  const own = { ...fields, rule: kept.join(), targets, weights: "", ...switches, "no-count": true };
  coverage.run({ command: "coverage", fields: own, views: VIEWS }, ([{ answer, views }]) => {
    const example = views[1];
    const { status, content } = optimumText(answer);
    const words = html("div", { class: "words" }, ...content, asked({ ...own, rule: own.rule || "any" }));
    if (!example?.chart?.cells) return [words];
    const ringed = unattacked(example.chart, sort === "occupied" || sort === "safe");
    const key = ringed.length ? ". A ring marks a square that is not attacked" : "";
    const show = () => revealPlacement({ ...example, ringed, caption: `${title}: ${answer.optimum}, ${status}${key}` });
    return [words, miniature(example.chart, `Show: ${title}`, show, { ringed })];
  });
}

/** @param {Problem} problem */
export function askOptima(problem) {
  const { readings, unknown } = problem;
  byId("vary-row").hidden = readings.length < 2 || unknown === "k";
  byId("vary-title").textContent = `What varies in ${problem.fields.weights ? "" : "these two and in "}the polynomial`;
  refill(byId("vary"), ...readings.map(({ key, label }) => html("option", { value: key }, label)));
  field("vary").value = chosenReading(problem).key;
  askMostAndFewest(problem);
  askCoverage(problem);
}

export function startOptima() {
  const sorts = Object.entries(COVERAGES).map(([value, [label]]) => html("option", { value }, label));
  byId("coverage-sort").append(...sorts);
  byId("coverage-sort").addEventListener("change", () => change({ coverage: field("coverage-sort").value }));
  byId("vary").addEventListener("change", () => change({ vary: field("vary").value }));
}
