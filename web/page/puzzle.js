// For a setter: whether a puzzle has exactly one solution.

import { Card } from "./card.js";
import { miniature } from "./diagram.js";
import { badge, button, html, quiet } from "./dom.js";
import { revealPlacement } from "./editor.js";

/** @import { Reply } from "./api.js" */
/** @import { Chart } from "./diagram.js" */
/** @import { Child } from "./dom.js" */
/** @import { Problem } from "./problem.js" */

/** A problem with any of these is taken for a puzzle. */
const PUZZLE_FIELDS = ["regions", "clue", "quota", "given"];

export const puzzle = new Card("puzzle");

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
  if (replies.length > 1) return [badge("Not unique"), ...differences(replies)];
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
export function askPuzzle({ fields, unknown }, hidesAnswers) {
  puzzle.root.hidden = hidesAnswers || unknown === "k" || !PUZZLE_FIELDS.some((name) => fields[name]);
  if (puzzle.root.hidden) return puzzle.rest();
  puzzle.run({ command: "list", fields: { ...fields, limit: "2" }, views: ["chart", "svg", "squares"] }, uniqueness);
}
