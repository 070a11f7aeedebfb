// The card of rook theory, which stands under the polynomial of plain rooks.

import { Card } from "./card.js";
import { button, byId, html, quiet } from "./dom.js";
import { BOARD, PROBLEM, SIZES, SWITCHES } from "./fields.js";
import { typeset } from "./maths.js";
import { rulesOf } from "./rules.js";
import { change, load, state } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { Problem } from "./problem.js" */

export const rookTheory = new Card("rook-theory");

/** Whether the army is peaceful rooks, on open and closed cells in rows and columns. @param {Problem} problem */
function isPlain({ fields, kinds, chart }) {
  const others = [...PROBLEM, ...SWITCHES].filter((name) => ![...BOARD, ...SIZES, "army", "rule"].includes(name));
  return (
    String(kinds.map(({ name }) => name)) === "rook" &&
    String(rulesOf(state)) === "peace" &&
    others.every((name) => !fields[name]) &&
    /^(torus:|cylinder:)?\d+x\d+$/.test(chart.shape) &&
    Boolean(chart.cells?.every(({ mark, given }) => ".#".includes(mark) && !given))
  );
}

/** A polynomial in q, as the command writes it. @param {string[]} coefficients */
function inQ(coefficients) {
  const terms = coefficients.flatMap((coefficient, power) => {
    const factors = [coefficient !== "1" && coefficient, power > 0 && (power > 1 ? `q^${power}` : "q")];
    return coefficient === "0" ? [] : factors.filter(Boolean).join("*") || "1";
  });
  return terms.join(" + ") || "0";
}

/**
 * @param {import("./api.js").Reply[]} replies
 * @returns {Child[]}
 */
function numbers([{ answer }]) {
  const { side, increasing_board: heights, equivalent_boards: boards } = answer;
  const board = `ferrers:${heights}`;
  const open = button(board, () => load({ board, army: "rooks", tab: "polynomial" }), { class: "link" });
  const equivalents = `Ferrers boards with these rook numbers: ${boards}.`;
  const analogues = (/** @type {string} */ title, /** @type {string[][] | undefined} */ all) =>
    all ? [quiet(title), ...all.map((polynomial, k) => typeset(`${k}: ${inQ(polynomial)}`))] : [];
  return [
    quiet("Rook numbers"),
    typeset(answer.rook_numbers.join(", ")),
    quiet(`Hit numbers, in the square of side ${side}`),
    typeset(answer.hit_numbers.join(", ")),
    quiet(`Factorial polynomial, for n = ${side}`),
    typeset(answer.factorial_polynomial),
    html("p", { class: "squares" }, equivalents, ...(heights?.length ? [" The increasing one is ", open] : [])),
    ...analogues("q-rook numbers", answer.q_rook_numbers),
    ...analogues("q-hit numbers", answer.q_hit_numbers),
  ];
}

/**
 * @param {Problem} problem
 * @param {boolean} showsPolynomial
 */
export function askRookTheory(problem, showsPolynomial) {
  rookTheory.root.hidden = !showsPolynomial || !isPlain(problem);
  if (rookTheory.root.hidden) return rookTheory.rest();
  byId("q-analogues").setAttribute("aria-pressed", String(Boolean(state.q)));
  const board = Object.fromEntries(BOARD.map((name) => [name, problem.fields[name]]));
  rookTheory.run({ command: "rooks", fields: { ...board, ...problem.bareSizes, q: Boolean(state.q) } }, numbers);
}

export function startRookTheory() {
  byId("q-analogues").addEventListener("click", () => change({ q: state.q ? "" : "1" }));
}
