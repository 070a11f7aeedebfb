// For a setter: whether a puzzle has exactly one solution, and given pieces that make it so.

import { Card } from "./card.js";
import { miniature } from "./diagram.js";
import { badge, button, byId, html, quiet, saveSvg } from "./dom.js";
import { revealPlacement } from "./editor.js";
import { touch } from "./footer.js";
import { change, edit, state } from "./state.js";

/** @import { Reply } from "./api.js" */
/** @import { Chart } from "./diagram.js" */
/** @import { Child } from "./dom.js" */
/** @import { Problem } from "./problem.js" */

/** A problem with any of these is taken for a puzzle. */
const PUZZLE_FIELDS = ["regions", "clue", "quota", "given"];

export const puzzle = new Card("puzzle");

/**
 * The composition that the user has asked for. It lapses when the problem changes.
 * @type {{seed: number, fewest: boolean, problem?: Problem} | undefined}
 */
let wanted;

/**
 * @param {number} seed
 * @param {boolean} fewest
 */
function compose(seed, fewest) {
  wanted = { seed, fewest };
  touch(puzzle);
  change({});
}

/**
 * A composed puzzle, with what is proved of it and the ways to go on.
 * @param {Reply[]} replies
 * @param {NonNullable<typeof wanted>} choice
 * @returns {Child[]}
 */
function composition([{ answer, views }], { seed, fewest }) {
  const [, given, solution, added] = views;
  const { clues, proved, task } = answer;
  const count = clues === 1 ? "1 clue" : `${clues} clues`;
  const verdict = proved ? "proved the fewest" : fewest ? "best found, not proved" : "none needless";
  const show =
    (/** @type {Record<string, any>} */ { chart, svg }, /** @type {string} */ caption) =>
    () =>
      revealPlacement({ chart, svg, caption });
  const keep = () => edit({ given: [state.given.trim(), added.squares].filter(Boolean).join(",") });
  const actions = [
    clues > 0 && button("Keep these clues", keep, { "data-key": "keep" }),
    clues > 0 && button("Another", () => compose(seed + 1, fewest), { "data-key": "another" }),
    !proved && !fewest && button("Find the fewest", () => compose(seed, true), { "data-key": "fewest" }),
    solution.chart?.cells && button("Show the solution", show(solution, "The only solution")),
    given.svg && button("Save SVG", () => saveSvg("puzzle", given.svg)),
  ];
  const label = `The puzzle: ${given.squares || "no pieces"}`;
  return [
    badge(`${count}, ${verdict}`, proved ? "good" : "neutral"),
    given.chart?.cells
      ? html("div", { class: "pair" }, miniature(given.chart, label, show(given, `The puzzle: ${task}`)))
      : quiet(given.squares),
    quiet(`One solution: ${task}.`),
    html("div", { class: "chips" }, ...actions),
  ];
}

/**
 * Two solutions side by side, with a ring round each piece that the other lacks.
 * @param {Reply[]} replies
 */
function differences(replies) {
  const solutions = replies.map(({ views }) => views[0]);
  if (!solutions.every(({ chart }) => chart?.cells)) return solutions.map(({ squares }) => quiet(squares));
  const choices = solutions.map(({ chart, svg, squares }, index) => {
    const [own, other] = /** @type {Chart[]} */ ([chart, solutions[1 - index].chart]);
    const ringed = own.cells
      .filter(({ kind }, cell) => kind !== undefined && kind !== other.cells[cell].kind)
      .map(({ square }) => square);
    const caption = `Solution ${index + 1}. A ring marks a piece that the other solution lacks.`;
    const show = () => revealPlacement({ chart, svg, caption, ringed });
    return miniature(own, `Solution ${index + 1}: ${squares || "no pieces"}`, show, { ringed });
  });
  return [html("div", { class: "pair" }, ...choices), quiet("Two solutions. The rings mark where they differ.")];
}

/**
 * A list that was cut short proves neither that there is no solution nor that there is only one.
 * @param {Reply[]} replies
 * @param {import("./api.js").Outcome} outcome
 * @returns {Child[]}
 */
function uniqueness(replies, { error }) {
  const mend = button("Compose", () => compose(0, false), { title: "Add given pieces that leave one solution" });
  if (replies.length > 1) return [badge("Not unique"), ...differences(replies), html("div", { class: "chips" }, mend)];
  if (!replies.length) return [badge("No solution")];
  const { chart, svg, squares } = replies[0].views[0];
  const show = () => revealPlacement({ chart, svg, caption: error ? "A solution" : "The only solution" });
  return [
    error ? badge("At least one solution") : badge("Unique", "good"),
    chart?.cells ? button("Show the solution", show, { class: "link" }) : quiet(squares),
  ];
}

/**
 * @param {Problem} problem
 * @param {boolean} hidesAnswers
 */
export function askPuzzle(problem, hidesAnswers) {
  const { fields, unknown } = problem;
  if (wanted && (wanted.problem ??= problem) !== problem) wanted = undefined;
  const [choice, views] = [wanted, ["chart", "svg", "squares"]];
  puzzle.root.hidden = !choice && (hidesAnswers || unknown === "k" || !PUZZLE_FIELDS.some((name) => fields[name]));
  if (puzzle.root.hidden) return puzzle.rest();
  if (!choice) return puzzle.run({ command: "list", fields: { ...fields, limit: "2" }, views }, uniqueness);
  const own = { ...fields, weights: "", seed: choice.seed > 0 && String(choice.seed), fewest: choice.fewest };
  puzzle.run({ command: "compose", fields: own, views }, (replies) => composition(replies, choice));
}

export function startPuzzle() {
  byId("compose").addEventListener("click", () => {
    compose(0, false);
    puzzle.root.scrollIntoView({ block: "center" });
  });
}
