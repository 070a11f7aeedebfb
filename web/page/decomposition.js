// The tab that works a polynomial out by hand. A student picks the cells to split on, and may hide the answers.

import { FORMAT_VIEWS, copyButton, copyMenu } from "./copying.js";
import { button, html, quiet, saveFile, saveSvg } from "./dom.js";
import { typeset } from "./maths.js";
import { change, edit, state } from "./state.js";
import { legend, sums, tree } from "./tree.js";

/** @import { Refusal, Reply } from "./api.js" */
/** @import { Card } from "./card.js" */
/** @import { Problem } from "./problem.js" */
/** @import { Board, Explanation } from "./tree.js" */

const HINT = "Click a cell on any board to split there.";
const STALE = "The cells that you chose do not fit this problem, so Bezzel has chosen its own.";

/** The last problem whose chosen cells were refused, with those cells, as JSON. */
let refused = "";
let showsStale = false;

/**
 * The choices after a click, in the words of `--cell`. Those on the board and below it give way to the new one.
 * A board is named by its route, which a choice elsewhere in the tree does not change.
 * @param {string} choices
 * @param {Explanation} explanation
 * @param {Board} board
 * @param {string} square
 */
function withChoice(choices, { boards }, board, square) {
  if (board === boards.find(({ step }) => step !== "given")) return square;
  const isReplaced = (/** @type {string} */ choice) => [".", ":"].some((end) => choice.startsWith(board.route + end));
  const kept = choices.split(/,(?![^(]*\))/).filter((choice) => choice && !isReplaced(choice));
  return [...kept, `${board.route}:${square}`].join();
}

/** The buttons that save or copy the steps. A form that is past its limits is left out. @param {Reply["views"][0]} forms */
const exports = ({ svg, latex }) =>
  html(
    "div",
    { class: "tree-tools" },
    svg && button("Save the tree as SVG", () => saveSvg("decomposition", svg)),
    latex && copyButton("Copy the steps as LaTeX", latex),
    latex && button("Save the LaTeX", () => saveFile("decomposition.tex", `${latex}\n`, "application/x-tex")),
  );

/** The buttons that change the tree. */
function controls() {
  const toggle = () => change({ worksheet: state.worksheet ? "" : "1" });
  return html(
    "div",
    { class: "tree-tools" },
    button("Hide the answers", toggle, { "aria-pressed": String(Boolean(state.worksheet)), "data-key": "worksheet" }),
    // It is never `disabled`, because it would then lose the focus.
    button("Start again", () => edit({ cell: "" }), { "aria-disabled": String(!state.cell), "data-key": "restart" }),
  );
}

/**
 * @param {Problem} problem
 * @param {Card} card
 */
export function decomposition(problem, card) {
  const key = JSON.stringify([problem.fields, state.cell]);
  // Refused choices stay in the state, so they come back if the edit of the problem is undone.
  const isStale = key === refused;
  const cell = isStale ? "" : state.cell;
  const worksheet = Boolean(state.worksheet);
  const fields = { ...problem.fields, cell, worksheet };
  // The note on refused choices may come or go while the question stays the same.
  if (isStale !== showsStale) card.drop();
  showsStale = isStale;
  const render = (/** @type {Reply[]} */ [{ answer, views }]) => {
    /** @type {(board: Board, square: string) => void} */
    const choose = (board, square) => edit({ cell: withChoice(cell, answer, board, square) });
    return [
      controls(),
      quiet(isStale ? `${STALE} ${HINT}` : HINT),
      tree(answer, problem.kinds, worksheet, choose),
      legend(answer),
      html("h3", {}, "The sums"),
      sums(answer, worksheet),
      !worksheet && html("div", { class: "tree-answer" }, typeset(views[1].text)),
      !worksheet && copyMenu(views[1]),
      exports(views[0]),
    ];
  };
  /** @param {Refusal} [refusal] */
  const askWithoutChoices = (refusal) => {
    if (!cell || !["cell", "depth"].includes(refusal?.field ?? "")) return false;
    refused = key;
    queueMicrotask(() => decomposition(problem, card));
    return true;
  };
  card.run({ command: "explain", fields, views: [...FORMAT_VIEWS, "svg"] }, render, askWithoutChoices);
}
