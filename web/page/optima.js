// The three optima: the most pieces, the fewest that cover, and the squares that the army can attack. Each asks a
// question that differs from the problem as it is stated, so each card says what it asked.

import { Card } from "./card.js";
import { miniature } from "./diagram.js";
import { button, byId, field, html, quiet, refill } from "./dom.js";
import { revealPlacement } from "./editor.js";
import { number } from "./maths.js";
import { statedArmy } from "./readings.js";
import { isCovering, rulesOf, typedRules } from "./rules.js";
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

/** Says what a card asked. @param {Question["fields"]} fields */
const asked = ({ army, rule }) =>
  html("p", { class: "quiet asked" }, `${army}; ${rule === "any" ? "no rule" : rule || rulesOf(state).join()}`);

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

/** With weights the optimum is their sum, so the army keeps its numbers. @param {Problem} problem */
function askMostAndFewest(problem) {
  const { fields, classes, kinds, unknown, bareSizes } = problem;
  const isWeighted = Boolean(fields.weights);
  const varied = isWeighted ? statedArmy(kinds) : chosenReading(problem).army;
  const army = unknown === "k" ? { army: fields.army } : { army: varied, ...bareSizes };
  const hasK = unknown === "k" || /(^| )k /.test(varied);
  const rule = fields.rule || (unknown === "min" ? "cover" : "");
  const own = { ...fields, ...army, rule, "no-count": true };
  const largest = isWeighted ? "Greatest weight" : hasK ? "Largest k" : "Most that fit";
  askPieces(most, largest, { command: "max", fields: own, views: VIEWS });

  // An army that must have pieces has a least weight under any rules, as in the assignment problem.
  const isAssignment = isWeighted && kinds.some(({ number }) => /^[1-9]/.test(number ?? ""));
  const typed = typedRules(state).filter((rule) => rule !== "any");
  const covering = typed.some(isCovering) ? typed : [...typed, "cover"];
  const least = isAssignment
    ? { ...own, rule: rulesOf(state).join() }
    : { ...own, rule: covering.join(), targets: covering.join() !== "maximal" && classes.targets };
  const title = isWeighted ? "Least weight" : hasK ? "Least k that covers" : "Fewest that cover";
  askPieces(fewest, title, { command: "min", fields: least, views: VIEWS });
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
function askCoverage({ fields, classes, kinds, unknown }) {
  const sort = Object.hasOwn(COVERAGES, state.coverage) ? state.coverage : "attacked";
  const [title, switches] = COVERAGES[sort];
  field("coverage-sort").value = sort;
  if (unknown || kinds.some(({ number }) => number === null || number.endsWith("..")))
    return coverage.rest(quiet("This needs an army with a number for each kind."));
  const rules = typedRules(state).map((rule) => (rule === "maximal" ? "peace" : rule));
  const kept = rules.some(isCovering) ? rules.filter((rule) => !isCovering(rule) && rule !== "minimal") : rules;
  const own = { ...fields, rule: kept.join(), targets: classes.targets, weights: "", ...switches, "no-count": true };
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
