// Shows the JSON of `explain` as nested lists of boards, with its legend and its sums.

import { button, html, quiet } from "./dom.js";
import { typeset } from "./maths.js";
import { painted, treeBoard } from "./tree-board.js";

/** @import { Kind } from "./diagram.js" */
/** @typedef {{kind: number, cell: string}} Placed */
/** @typedef {{board: string, placed: Placed[], text: string, repeated: string | null}} Branch */
/**
 * @typedef {object} Board
 * @property {string} name
 * @property {string} route
 * @property {string[]} rows
 * @property {string} step
 * @property {string | null} cell
 * @property {Branch[]} branches
 * @property {string} step_text
 * @property {string | null} wanted_text
 * @property {string} polynomial_text
 */
/** @typedef {{mark: string, kinds: number[], meaning: string, colour: string}} Key */
/**
 * @typedef {object} Explanation
 * @property {Board[]} boards
 * @property {Key[]} legend
 * @property {{square: string, file: string, rank: number, x: number}[][]} layout
 * @property {boolean} hexagonal
 * @property {string[]} notes
 * @property {{left: string, sides: string[]}[]} sums
 */

/** A formula that ends in a line to write on. @param {string} start */
function withBlank(start) {
  const line = typeset(start);
  line.append(html("span", { class: "blank", role: "img", "aria-label": "a blank" }));
  return line;
}

/**
 * @param {Explanation} explanation
 * @param {Kind[]} kinds
 * @param {boolean} isWorksheet
 * @param {(board: Board, square: string) => void} choose Hears the cell that is picked on a board.
 */
export function tree(explanation, kinds, isWorksheet, choose) {
  const boards = new Map(explanation.boards.map((board) => [board.name, board]));
  /** @type {Map<string, HTMLElement>} */
  const headings = new Map();
  const label = (/** @type {Branch | undefined} */ branch) =>
    branch && html("span", { class: "branch" }, `${branch.text}: `);

  /** @param {Branch} branch */
  function repeated(branch) {
    const link = button(branch.board, () => headings.get(branch.board)?.focus(), { class: "link" });
    return html("li", {}, html("p", { class: "step" }, label(branch), link, `, ${branch.repeated}`));
  }

  /**
   * @param {Board} board
   * @param {Branch} [branch] The branch that leads to it.
   * @returns {HTMLElement}
   */
  function item(board, branch) {
    const words = `${board.wanted_text ? ` with ${board.wanted_text}` : ""}, ${board.step_text}`;
    const heading = html("p", { class: "step", tabindex: -1 }, label(branch), html("b", {}, board.name), words);
    headings.set(board.name, heading);
    const isGiven = board.step === "given";
    const placed = (branch ?? (isGiven ? board.branches[0] : undefined))?.placed ?? [];
    const cells = treeBoard(explanation, board, placed, kinds, isGiven ? undefined : (square) => choose(board, square));
    const left = `C(${board.name}) = `;
    const value = isWorksheet ? withBlank(left) : typeset(left + board.polynomial_text);
    const below = board.branches.map((own) =>
      own.repeated ? repeated(own) : item(/** @type {Board} */ (boards.get(own.board)), own),
    );
    return html(
      "li",
      { "data-route": board.route },
      heading,
      html("div", { class: "worked" }, cells, value),
      below.length > 0 && html("ul", {}, ...below),
    );
  }

  return html("div", { class: "tree" }, html("ul", {}, item(explanation.boards[0])));
}

/** @param {Explanation} explanation */
export function legend({ legend, notes }) {
  const entry = (/** @type {Key} */ key) =>
    html("span", {}, painted(html("span", { "aria-hidden": "true" }), key), key.meaning);
  return html("div", { class: "tree-legend" }, html("p", { class: "keys" }, ...legend.map(entry)), ...notes.map(quiet));
}

/**
 * @param {Explanation} explanation
 * @param {boolean} isWorksheet Whether the last side of each equation is a blank.
 */
export function sums({ sums }, isWorksheet) {
  const lines = sums.flatMap(({ left, sides }) => [
    html("dt", {}, typeset(left)),
    html(
      "dd",
      {},
      ...sides.map((side, place) =>
        isWorksheet && place === sides.length - 1 ? withBlank("= ") : typeset(`= ${side}`),
      ),
    ),
  ]);
  return html("div", {}, html("dl", { class: "tree-sums" }, ...lines));
}
